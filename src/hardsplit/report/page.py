"""`report.html`: one file that needs no network."""

from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from hardsplit.core.memory import without_collection
from hardsplit.engine.results import StudyResults
from hardsplit.report import markup, score_tables
from hardsplit.report.blocks import QUESTIONS, Finding, Section
from hardsplit.report.change_tables import change_tables
from hardsplit.report.comparison_tables import comparison_tables
from hardsplit.report.error_index import ErrorIndex, index_errors
from hardsplit.report.forecast_tables import forecast_tables
from hardsplit.report.remedy_tables import improvement_table
from hardsplit.report.sections import sections
from hardsplit.report.summary import findings
from hardsplit.report.table import Marked, listed, points

_environment = Environment(
    loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)
_environment.tests["marked"] = lambda cell: isinstance(cell, Marked)
_environment.filters |= {
    "kind": lambda block: type(block).__name__,
    "points": points,
    "csv": markup.csv_table,
    "latex": markup.latex_table,
}


def render_page(results: StudyResults) -> str:
    """The content of `report.html`."""
    with without_collection():
        errors = index_errors(results.examples, is_change=results.change is not None)
    title = listed(list(results.signature.corpora))
    return render_shell(title, findings(results), sections(results), errors)


def render_shell(
    title: str, found: Sequence[Finding], parts: Sequence[Section], errors: ErrorIndex | None = None
) -> str:
    """A page with the findings on top, and those of the sections that have something to show."""
    shown = [part for part in parts if part.blocks or (errors and part.topic == "errors")]
    return _environment.get_template("report.html").render(
        title=title, findings=found, sections=shown, errors=errors, questions=QUESTIONS
    )


def render_fragment(results: StudyResults) -> str:
    """The findings and the main tables, for a notebook."""
    if results.change:
        tables = [*change_tables(results.change)]
    elif results.improvement:
        tables = [improvement_table(results.improvement)]
    else:
        rows = results.rows
        tables = [
            *forecast_tables(rows),
            *score_tables.drop_tables(rows),
            *comparison_tables(results),
        ]
    template = _environment.get_template("notebook.html")
    return template.render(findings=findings(results), tables=tables)
