"""End a command with its results and exit code."""

from pathlib import Path

import typer

from hardsplit.cli.exits import GATE_FAILED, TRIALS_MISSING
from hardsplit.cli.gates import GateFlags
from hardsplit.cli.terminal import say, show_tables
from hardsplit.engine.results import StudyResults
from hardsplit.report import score_tables
from hardsplit.report.change_tables import change_tables
from hardsplit.report.comparison_tables import comparison_tables
from hardsplit.report.forecast_tables import forecast_tables, suspect_tables
from hardsplit.report.remedy_tables import improvement_table
from hardsplit.report.slice_tables import slice_tables
from hardsplit.report.summary import summarise


def finish(results: StudyResults, folder: Path, gates: GateFlags) -> None:
    """Print results that are saved in `folder`, and exit as they and the gates demand."""
    breaches = gates.breaches(results.rows)
    if results.change:
        show_tables(change_tables(results.change))
    elif results.improvement:
        show_tables([improvement_table(results.improvement)])
    else:
        show_tables(score_tables.beside_baseline_tables(results.rows))
        show_tables(comparison_tables(results))
        show_tables(slice_tables(results.rows))
        show_tables(score_tables.drop_tables(results.rows))
        show_tables(suspect_tables(results.examples, most=5))
        show_tables(forecast_tables(results.rows))
    say("")
    say(f"Report: {folder / 'report.html'}")
    for paragraph in summarise(results):
        say("")
        say(paragraph)
    for breach in breaches:
        say(f"Check failed: {breach}", error=True)
    if any(row.missing for row in results.rows):
        say("Some results are missing, as their trials failed or have not run.", error=True)
        raise typer.Exit(TRIALS_MISSING)
    if breaches:
        raise typer.Exit(GATE_FAILED)
