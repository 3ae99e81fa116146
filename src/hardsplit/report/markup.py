"""Tables as Markdown, LaTeX and CSV. Users' text stays text in each."""

import csv
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from io import StringIO

from hardsplit.diagnostics.change import Change
from hardsplit.engine.results import Signature, StudyResults
from hardsplit.report import cause_tables, score_tables
from hardsplit.report.change_tables import (
    change_causes,
    change_power,
    change_tables,
    change_verdict,
)
from hardsplit.report.comparison_tables import comparison_tables
from hardsplit.report.forecast_tables import forecast_tables
from hardsplit.report.remedy_tables import improvement_table
from hardsplit.report.slice_tables import field_tables, weak_tables
from hardsplit.report.summary import summarise
from hardsplit.report.table import Marked, Table

_MARKDOWN_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "|": r"\textbar{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "[": "{[}",
    "*": "{*}",
    "±": r"$\pm$",
    "↓": r"$\downarrow$",
    "–": "--",
    "→": r"$\rightarrow$",
}


def _all_tables(results: StudyResults) -> Iterator[Table]:
    rows = results.rows
    if results.change:
        yield from change_tables(results.change)
        return
    if results.improvement:
        yield improvement_table(results.improvement)
        return
    yield from forecast_tables(rows)
    yield from score_tables.drop_tables(rows)
    yield from score_tables.blog_tables(rows)
    yield from comparison_tables(results)
    yield from field_tables(rows)
    yield from weak_tables(rows)
    yield from cause_tables.novelty_tables(rows)
    yield from cause_tables.error_tables(rows)
    yield from cause_tables.label_tables(rows)


def _signature_lines(signature: Signature) -> list[str]:
    return [
        f"{key}: {json.dumps(value, ensure_ascii=False, default=str)}"
        for key, value in signature.to_json().items()
    ]


def markdown(results: StudyResults) -> str:
    """The content of `tables.md`."""
    blocks = ["# Results", "\n".join(f"- {_markdown_text(each)}" for each in summarise(results))]
    if results.notes:
        blocks += ["## Notes", "\n".join(f"- {_markdown_text(note)}" for note in results.notes)]
    for table in _all_tables(results):
        blocks += [
            f"## {_markdown_text(table.title)}",
            markdown_table(table),
            _markdown_text(table.note),
        ]
    blocks += [
        "## Signature",
        "\n".join(f"- {_markdown_text(line)}" for line in _signature_lines(results.signature)),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def change_summary(change: Change) -> str:
    """The content of `summary.md`, for a pull request. It quotes nothing of the corpus."""
    sentences = *change_verdict(change), *change_causes(change), *change_power(change)
    headline, *rest = map(_markdown_text, sentences)
    whole, *parts = change_tables(change)
    blocks = [f"**{headline}**", " ".join(rest), markdown_table(whole)]
    blocks += ["<details><summary>By label and slice</summary>", *map(markdown_table, parts)]
    return "\n\n".join([*blocks, "</details>"]) + "\n"


def markdown_table(table: Table) -> str:
    """One table, without its title and note."""

    def line(cells: Sequence[str]) -> str:
        texts = (
            f"**{_markdown_text(c)}**" if isinstance(c, Marked) else _markdown_text(c)
            for c in cells
        )
        return f"| {' | '.join(texts)} |"

    rule = ["---" if column < table.text_columns else "---:" for column in range(len(table.header))]
    return "\n".join(map(line, [table.header, rule, *table.rows]))


def _markdown_text(text: str) -> str:
    escaped = re.sub(r"([\\`*_\[\]|~$#])", r"\\\1", " ".join(text.split()))
    return escaped.translate(str.maketrans(_MARKDOWN_ENTITIES))


def latex(results: StudyResults) -> str:
    """The content of `tables.tex`."""
    lines = [f"% {_latex_text(line)}" for line in _signature_lines(results.signature)]
    return "\n\n".join(["\n".join(lines), *map(latex_table, _all_tables(results))]) + "\n"


def latex_table(table: Table) -> str:
    """One table, with its title and note as the caption."""
    columns = "l" * table.text_columns + "r" * (len(table.header) - table.text_columns)
    caption = _latex_text(f"{table.title}. {table.note}")
    lines = [r"\begin{table}[htbp]", r"\centering", rf"\caption{{{caption}}}"]
    lines += [rf"\begin{{tabular}}{{{columns}}}", r"\hline", _latex_row(table.header), r"\hline"]
    lines += [*map(_latex_row, table.rows), r"\hline", r"\end{tabular}", r"\end{table}"]
    return "\n".join(lines)


def _latex_row(cells: Sequence[str]) -> str:
    texts = (
        rf"\textbf{{{_latex_text(c)}}}" if isinstance(c, Marked) else _latex_text(c) for c in cells
    )
    return " & ".join(texts) + r" \\"


def _latex_text(text: str) -> str:
    return " ".join(text.split()).translate(str.maketrans(_LATEX))


def flat_rows(results: StudyResults) -> list[dict[str, object]]:
    """Each row's single values, by their keys in `results.json`."""
    rows = (row.to_json() for row in results.rows)
    return [{k: v for k, v in row.items() if not isinstance(v, dict | list)} for row in rows]


def csv_text(records: Sequence[Mapping[str, object]]) -> str:
    """A line for each record. Text that a spreadsheet would run starts with an apostrophe."""
    output = StringIO()
    columns = dict.fromkeys(key for record in records for key in record)
    writer = csv.DictWriter(output, columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: _no_formula(value) for key, value in r.items()} for r in records)
    return output.getvalue()


def csv_table(table: Table) -> str:
    """One table as it is shown. A signed number stays a number, and no cell has a tab."""

    def cell(text: str) -> object:
        return text if re.fullmatch(r"[+-]\d+\.\d+", text) else _no_formula(" ".join(text.split()))

    output = StringIO()
    csv.writer(output, lineterminator="\n").writerows(
        map(cell, r) for r in (table.header, *table.rows)
    )
    return output.getvalue()


def _no_formula(value: object) -> object:
    return (
        f"'{value}" if isinstance(value, str) and re.match(r"\s*[=+\-@]|[\t\r]", value) else value
    )
