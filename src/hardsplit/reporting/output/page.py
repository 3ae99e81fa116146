"""`report.html`: one file that needs no network."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import cycle
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from hardsplit.reporting.output import cause_tables, formats, plots, score_tables
from hardsplit.reporting.output.table import Marked
from hardsplit.reporting.output.wording import Row, by_model, listed

if TYPE_CHECKING:
    from hardsplit.reporting.results import Results

_MENTION = '<mark style="background:{bg}">{text}<small>{label}</small></mark>'
_FILTERS = {
    "dataset": "Dataset",
    "config": "Config",
    "condition": "Split",
    "label": "Label",
    "kind": "Error",
}
_environment = Environment(
    loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)
_environment.tests["marked"] = lambda cell: isinstance(cell, Marked)


def render_page(results: Results) -> str:
    rows, examples = results.rows, results.examples
    labels = sorted({label for row in rows for label in row.get("labels", ())})
    colours = dict(zip((str(escape(label)).upper() for label in labels), cycle(plots.PALETTE)))
    choices = {key: list(dict.fromkeys(e[key] for e in examples)) for key in _FILTERS}
    return _environment.get_template("report.html").render(
        title=listed(list(results.signature["corpora"])),
        results=results,
        models=[_model(title, group) for title, group in by_model(rows).items()],
        splits=_split_plots(rows),
        blog_tables=list(score_tables.beside_baseline_tables(rows)),
        comparing_tables=list(formats.comparing_tables(results)),
        filters={
            key: (_FILTERS[key], values)
            for key, values in choices.items()
            if key in ("condition", "label", "kind") or len(values) > 1
        },
        displacy=partial(_displacy, colours),
        signature=formats.signature_lines(results.signature),
    )


def render_fragment(results: Results) -> str:
    """The sentences and the main tables, for a notebook."""
    tables = [*score_tables.drop_tables(results.rows), *formats.comparing_tables(results)]
    return _environment.get_template("notebook.html").render(results=results, tables=tables)


def _model(title: str, rows: Sequence[Row]) -> dict[str, Any]:
    judged = [row for row in rows if "verdict" in row]
    novel = [row for row in rows if "novelty" in row]
    names = [row["condition"] for row in judged]
    return {
        "title": title,
        "drop_plot": judged
        and plots.interval_plot(names, judged, "Drop in F, with its 95% interval"),
        "drop_tables": list(score_tables.drop_tables(rows)),
        "origin_plots": [_origin_plot(row) for row in rows if "origins" in row],
        "novelty_plot": novel and plots.novelty_plot(novel),
        "cause_tables": [*cause_tables.novelty_tables(rows), *cause_tables.error_tables(rows)],
        "labels": {
            row["condition"]: [cause_tables.label_table(row), cause_tables.confusion_table(row)]
            for row in rows
            if "labels" in row
        },
    }


def _origin_plot(row: Row) -> str:
    names = [origin["origin"] + " (own)" * origin["home"] for origin in row["origins"]]
    label = f"Drop in F on {listed(row['details']['changed_labels'])}, by origin"
    return plots.interval_plot(names, [origin["switched"] for origin in row["origins"]], label)


def _split_plots(rows: Sequence[Row]) -> dict[str, list[str]]:
    """Train against test. The sets are the same for every config."""
    splits: dict[str, dict[str, Row]] = {}
    for row in rows:
        if row["kind"] == "split" and "sets" in row:
            splits.setdefault(row["dataset"], {})[row["condition"]] = row
    return {
        dataset: [plot(list(found.values())) for plot in (plots.length_plot, plots.label_plot)]
        for dataset, found in splits.items()
    }


def _displacy(colours: dict[str, str], text: str, mentions: Sequence[Any]) -> Markup:
    from spacy.displacy.render import EntityRenderer

    # displaCy escapes the text, but not the labels.
    spans = [{"start": start, "end": end, "label": escape(label)} for start, end, label in mentions]
    renderer = EntityRenderer({"colors": colours, "template": _MENTION})
    return Markup(renderer.render_ents(text, spans, None))
