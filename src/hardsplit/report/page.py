"""`report.html`: one file that needs no network."""

from collections.abc import Sequence
from functools import partial
from itertools import cycle
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from hardsplit.diagnostics.inspection import Contents
from hardsplit.engine.results import Origin, Row, StudyResults
from hardsplit.report import cause_tables, markup, plots, score_tables
from hardsplit.report.change_tables import change_tables
from hardsplit.report.comparison_tables import comparison_tables
from hardsplit.report.forecast_tables import forecast_tables, suspect_tables
from hardsplit.report.slice_tables import slice_tables
from hardsplit.report.summary import summarise
from hardsplit.report.table import Marked, listed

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


def render_page(results: StudyResults) -> str:
    """The content of `report.html`."""
    rows = results.rows
    examples = [example for example in results.examples if example.probability is None]
    labels = sorted({label for row in rows if row.breakdown for label in row.breakdown.labels})
    colours = dict(zip((str(escape(label)).upper() for label in labels), cycle(plots.PALETTE)))
    choices = {key: list(dict.fromkeys(getattr(e, key) for e in examples)) for key in _FILTERS}
    return _environment.get_template("report.html").render(
        title=listed(list(results.signature.corpora)),
        results=results,
        summary=summarise(results),
        forecast_tables=list(forecast_tables(rows)),
        forecast_plots=[
            plots.time_plot(r.forecast) for r in rows if r.forecast and r.forecast.periods
        ],
        suspect_tables=list(suspect_tables(results.examples)),
        examples=examples,
        models=[_model(title, group) for title, group in score_tables.by_model(rows).items()],
        splits=_split_plots(rows),
        blog_tables=list(score_tables.beside_baseline_tables(rows)),
        comparing_tables=[
            *(change_tables(results.change) if results.change else ()),
            *comparison_tables(results),
            *slice_tables(rows),
        ],
        filters={
            key: (_FILTERS[key], values)
            for key, values in choices.items()
            if key in ("condition", "label", "kind") or len(values) > 1
        },
        displacy=partial(_displacy, colours),
        signature=markup.signature_lines(results.signature),
    )


def render_fragment(results: StudyResults) -> str:
    """The sentences and the main tables, for a notebook."""
    tables = [
        *forecast_tables(results.rows),
        *score_tables.drop_tables(results.rows),
        *comparison_tables(results),
    ]
    template = _environment.get_template("notebook.html")
    return template.render(summary=summarise(results), tables=tables)


def _model(title: str, rows: Sequence[Row]) -> dict[str, object]:
    drops = {row.condition: row.versus_control for row in rows if row.versus_control}
    novelty = {row.condition: row.seen for row in rows if row.seen}
    return {
        "title": title,
        "drop_plot": drops and plots.interval_plot(drops, "Drop in F, with its 95% interval"),
        "drop_tables": list(score_tables.drop_tables(rows)),
        "origin_plots": [_origin_plot(row, row.origins) for row in rows if row.origins],
        "novelty_plot": novelty and plots.novelty_plot(novelty),
        "cause_tables": [*cause_tables.novelty_tables(rows), *cause_tables.error_tables(rows)],
        "labels": {
            row.condition: [
                cause_tables.label_table(own),
                cause_tables.confusion_table(own.confusion),
            ]
            for row in rows
            if (own := row.breakdown)
        },
    }


def _origin_plot(row: Row, origins: Sequence[Origin]) -> str:
    drops = {each.origin + " (own)" * each.home: each.switched.versus_untouched for each in origins}
    label = f"Drop in F on {listed(row.details['changed_labels'])}, by origin"
    return plots.interval_plot(drops, label)


def _split_plots(rows: Sequence[Row]) -> dict[str, list[str]]:
    """Train against test. The sets are the same for every config."""
    sets: dict[str, dict[str, Contents]] = {}
    for row in rows:
        for part, contents in row.breakdown.sets.items() if row.breakdown else ():
            if row.kind == "split":
                sets.setdefault(row.dataset, {})[f"{row.condition}, {part}"] = contents
    return {name: [plots.length_plot(own), plots.label_plot(own)] for name, own in sets.items()}


def _displacy(
    colours: dict[str, str], text: str, mentions: Sequence[tuple[int, int, str]]
) -> Markup:
    from spacy.displacy.render import EntityRenderer

    # displaCy escapes the text, but not the labels.
    spans: list[dict[str, Any]]
    spans = [{"start": start, "end": end, "label": escape(label)} for start, end, label in mentions]
    renderer = EntityRenderer({"colors": colours, "template": _MENTION})
    # displaCy cannot nest mentions, so those that overlap get the text once more.
    lines: list[list[dict[str, Any]]] = [[]]
    for span in sorted(spans, key=lambda span: (span["start"], -span["end"])):
        line = next((own for own in lines if not own or own[-1]["end"] <= span["start"]), None)
        if line is None:
            lines.append(line := [])
        line.append(span)
    return Markup("".join(renderer.render_ents(text, line, None) for line in lines))
