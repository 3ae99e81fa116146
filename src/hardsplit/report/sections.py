"""The sections of `report.html`: for each of the reader's questions, the evidence."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from hardsplit.diagnostics.change import Change
from hardsplit.engine.results import Row, Signature, StudyResults
from hardsplit.report import cause_tables, causes, origins, plots, score_tables, summary, trust
from hardsplit.report.advice import next_steps, placeholder_sentence
from hardsplit.report.blocks import Advice, Block, Bullets, Fold, Heading, Quotes, Section
from hardsplit.report.change_tables import (
    change_causes,
    change_power,
    change_tables,
    change_verdict,
    changed_name_tables,
)
from hardsplit.report.comparison_tables import config_tables, external_tables
from hardsplit.report.conditions import explain
from hardsplit.report.forecast_tables import forecast_reasons, forecast_tables, suspect_tables
from hardsplit.report.remedy_tables import cost_tables, curve_tables, improvement_table
from hardsplit.report.slice_tables import field_tables, weak_tables
from hardsplit.report.table import Table

_SCALE = "Scores run from 0 to 100. P is precision, R is recall, and F is their harmonic mean."
_NO_FORECAST = "These scores are for the test sets here. They are no forecast for new text."
_DROPS = (
    "Each condition has one control: random splits with as much training text for a split, and the "
    "untouched test set for a perturbation. "
    "A drop is the control's F minus the condition's. It is real, with the verdict “harder”, if "
    "chance is unlikely to explain it. “Unclear” does not mean that there is no drop: its interval "
    "shows how large it may be."
)
_BLOG = (
    "Papers, and the blog post that hardsplit reproduces, set a hard split beside the standard "
    "one. That gap also comes from the amount of training text, and from how easy the standard "
    "split happens to be. These tables are for such comparisons, and they give no verdict."
)
_NO_EVIDENCE = (
    "A gain on a hard split is no evidence of a gain on your own text. Only labelled sentences of "
    "that text can show one."
)


def sections(results: StudyResults) -> list[Section]:
    """Some are empty. The page adds the list of errors to the section `errors`."""
    data, repeat = (
        Section("data", [*_data(results)]),
        Section("repeat", [*_repeat(results.signature)]),
    )
    if results.change:
        return [data, *_change(results.change), repeat]
    advice = Section("next", [*_next(results)])
    if results.improvement:
        return [
            data,
            Section("score", [improvement_table(results.improvement), _SCALE]),
            advice,
            repeat,
        ]
    suspects = [Fold(table.title, [table]) for table in suspect_tables(results.examples)]
    return [
        data,
        Section("score", [*_score(results)]),
        Section("drops", [*_drops(results.rows)]),
        Section("why", [*_why(results)]),
        advice,
        Section("errors", suspects),
        repeat,
    ]


def _fold(title: str, blocks: Iterable[Block]) -> list[Block]:
    found = list(blocks)
    return [Fold(title, found)] if found else []


def _data(results: StudyResults) -> Iterator[Block]:
    if size := " ".join(trust.size_sentences(results)):
        yield size
    if results.notes:
        yield Bullets(trust.warnings_first(results.notes))
    yield from _fold("What the training and test sets hold", trust.set_tables(results.rows))


def _score(results: StudyResults) -> Iterator[Block]:
    rows = results.rows
    for row in rows:
        if row.forecast:
            yield " ".join(forecast_reasons(row.forecast))
            yield from forecast_tables([row])
            yield from filter(None, [plots.time_plot(row.forecast)])
    yield from score_tables.rate_tables(rows)
    yield _SCALE if any(row.forecast for row in rows) else f"{_SCALE} {_NO_FORECAST}"
    explained = [f"{row.condition}: {text}" for row in rows if (text := explain(row))]
    if explained:
        yield Bullets(list(dict.fromkeys(explained)))
    yield from external_tables(rows)
    yield from config_tables(results.comparisons)
    yield from field_tables(rows)


def _drops(rows: Sequence[Row]) -> Iterator[Block]:
    groups = {
        title: own for title, own in score_tables.by_model(rows).items() if summary.has_drops(own)
    }
    if not groups:
        return
    yield _DROPS
    for title, group in groups.items():
        if len(groups) > 1:
            yield Heading(title)
        lines = [
            plots.drop_line(r.condition, r.versus_control, explain(r))
            for r in group
            if r.versus_control
        ]
        if lines:
            lines.sort(key=lambda line: -line.value)
            yield plots.Plot("The drop in F, with its 95% interval", lines)
        yield from score_tables.drop_tables(group)
    blog = [
        *score_tables.published_tables(rows),
        *score_tables.beside_baseline_tables(rows),
        *score_tables.gap_tables(rows, readings=False),
    ]
    if blog and any(r.published or (r.kind, r.condition) == ("split", "standard") for r in rows):
        yield Fold("For papers: the scores beside the standard split", [_BLOG, *blog])


def _why(results: StudyResults) -> Iterator[Block]:
    groups = score_tables.by_model(row for row in results.rows if row.breakdown)
    for title, group in groups.items():
        if len(groups) > 1:
            yield Heading(title)
        worst, real = causes.worst_row(group), causes.real_drops(group)
        for row in sorted(real, key=lambda row: row is not worst):
            blocks = [
                explain(row),
                " ".join(causes.cause_sentences(row)),
                *_evidence(row, causes.worst_label(row)),
            ]
            yield Fold(f"Why the score falls on {row.condition}", blocks, row is worst)
        for row in (row for row in group if row.origins):
            yield Fold("Which countries' names hurt", [*_origins(row)], is_open=True)
        yield from weak_tables(group)
        rest = [row for row in group if all(row is not other for other in real)]
        yield from _fold(
            f"The labels and errors of {'the other conditions' if real else 'each condition'}",
            (
                Fold(row.condition, [explain(row), *_evidence(row, None)], len(rest) == 1)
                for row in rest
            ),
        )
        tables = [*cause_tables.novelty_tables(group), *cause_tables.error_tables(group)]
        yield from _fold("Unseen names and kinds of error, side by side", tables)


def _evidence(row: Row, label: str | None) -> Iterator[Block]:
    assert row.breakdown is not None
    yield from filter(None, [causes.cause_table(row)])
    yield cause_tables.label_table(row.breakdown)
    filters = {"dataset": row.dataset, "config": row.config, "condition": row.condition}
    if label:
        filters["label"] = label
    yield Quotes(f"Frequent errors on {label}" if label else "Frequent errors", filters)
    yield Fold("Which labels are confused", [cause_tables.confusion_table(row.breakdown.confusion)])


def _origins(row: Row) -> Iterator[Block]:
    yield " ".join(origins.origin_sentences(row))
    if drops := origins.drops_from_home(row):
        yield plots.drop_plot("The drop in F, with its 95% interval", drops)
    yield from origins.origin_tables([row])


def _next(results: StudyResults) -> Iterator[Block]:
    steps = next_steps(results)
    yield from steps
    yield from filter(None, [placeholder_sentence([c for step in steps for c in step.commands])])
    if steps and any(row.kind == "split" and row.versus_control for row in results.rows):
        yield _NO_EVIDENCE
    yield from curve_tables(results.rows)
    yield from cost_tables(results.rows)


def _change(change: Change) -> Iterator[Section]:
    whole, *parts = change_tables(change)
    yield Section(
        "score", [" ".join(change_verdict(change)), whole, _SCALE], "Is the new model better?"
    )
    causes = " ".join(change_causes(change))
    names = (Fold(table.title, [table]) for table in changed_name_tables(change))
    yield Section("why", [causes, *parts, *names], "Where do the models differ?")
    yield Section("next", [" ".join(change_power(change))], "Do I need more test data?")
    yield Section("errors", [], "Show me what changed")


def _repeat(signature: Signature) -> Iterator[Block]:
    if signature.command:
        yield Advice("", "Run this in the folder where it first ran.", [signature.command])
    else:
        yield "No command was recorded: these results come from Python or an earlier release."
    pairs = (f"{theirs}={ours}" for theirs, ours in (signature.label_map or {}).items())
    body = [
        *(["Corpus hash", name, value] for name, value in signature.corpora.items()),
        *(["Model version", name, value or "unknown"] for name, value in signature.configs.items()),
        ["Label map", "", ", ".join(pairs)],
        ["Seeds", "", ", ".join(map(str, signature.seeds))],
        *(
            ["Options", name, json.dumps(own, ensure_ascii=False, default=str)]
            for name, own in signature.conditions.items()
            if own
        ),
        *(["Software", name, value] for name, value in signature.versions.items()),
    ]
    table = Table("How the numbers were made", ["What", "Of", "Value"], [r for r in body if r[2]])
    yield replace(table, text_columns=3, wraps=True)
