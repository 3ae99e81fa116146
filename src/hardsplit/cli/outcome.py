"""End a command with its results and exit code."""

from collections.abc import Iterator
from pathlib import Path

import typer

from hardsplit.cli.exits import GATE_FAILED, TRIALS_MISSING
from hardsplit.cli.gates import GateFlags
from hardsplit.cli.terminal import say, show_findings, show_tables
from hardsplit.engine.results import StudyResults
from hardsplit.report import score_tables
from hardsplit.report.change_tables import change_tables, changed_name_tables
from hardsplit.report.comparison_tables import external_tables
from hardsplit.report.forecast_tables import forecast_tables
from hardsplit.report.remedy_tables import cost_tables, curve_tables, improvement_table
from hardsplit.report.slice_tables import field_tables
from hardsplit.report.summary import findings, has_drops
from hardsplit.report.table import Table


def finish(results: StudyResults, folder: Path, gates: GateFlags) -> None:
    """Print results that are saved in `folder`, and exit as they and the gates demand."""
    breaches = gates.breaches(results.rows)
    show_results(results, folder)
    for breach in breaches:
        say(f"Check failed: {breach}", error=True)
    if any(row.missing for row in results.rows):
        say("Some results are missing, as their trials failed or have not run.", error=True)
        raise typer.Exit(TRIALS_MISSING)
    if breaches:
        raise typer.Exit(GATE_FAILED)


def show_results(results: StudyResults, folder: Path | None) -> None:
    """Print the main table, the findings, and where the rest is."""
    if results.change and not folder:  # no page will list them
        show_tables(changed_name_tables(results.change, most=5))
    show_tables(_tables(results))
    show_findings(findings(results))
    if folder:
        say("")
        say(f"Report: {folder / 'report.html'}")


def _tables(results: StudyResults) -> Iterator[Table]:
    """The verb's main table, and those that the user asked for with an option or a study."""
    rows = results.rows
    if results.change:
        whole, *parts = change_tables(results.change)
        yield from (*parts, whole)
        return
    if results.improvement:
        yield improvement_table(results.improvement)
        return
    if any(row.published for row in rows):
        yield from score_tables.blog_tables(rows)
        yield from score_tables.published_tables(rows)
    for tables in (field_tables, external_tables, curve_tables, cost_tables):
        yield from tables(rows)
    for group in score_tables.by_model(rows).values():
        if has_drops(group) or not any(row.forecast for row in rows):
            yield from score_tables.drop_tables(group)
    yield from forecast_tables(rows, differences=False)
