"""Run a plan with a progress bar, and end a command with its results and exit code."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import typer

from hardsplit.cli.exits import GATE_FAILED, TRIALS_MISSING
from hardsplit.cli.gates import GateFlags
from hardsplit.cli.terminal import progress, say, show_tables
from hardsplit.engine.plan import Plan
from hardsplit.engine.results import StudyResults
from hardsplit.engine.run import Predictions, list_jobs, run
from hardsplit.engine.study import Study
from hardsplit.pipeline import announced_plan, conclude
from hardsplit.report import score_tables
from hardsplit.report.change_tables import change_tables
from hardsplit.report.comparison_tables import comparison_tables
from hardsplit.report.forecast_tables import forecast_tables, suspect_tables
from hardsplit.report.remedy_tables import improvement_table
from hardsplit.report.slice_tables import slice_tables
from hardsplit.report.summary import summarise
from hardsplit.report.table import Table


def run_and_finish(
    study: Study, output: Path, inputs: Sequence[Path], gates: GateFlags, *, dry_run: bool = False
) -> None:
    """Take a study from its plan to the command's exit."""
    plan = announced_plan(study, output, inputs)
    gates.check_plan(plan)
    if dry_run:
        list_trials(plan)
    else:
        finish(conclude(plan, run_with_progress(plan), output, inputs), output, gates)


def list_trials(plan: Plan) -> None:
    """Print each trial and whether it is cached."""
    rows = [[job.trial.title, job.trial.key, job.state()] for job in list_jobs(plan)]
    pending = sum(state == "pending" for *_, state in rows)
    show_tables([Table("Trials", ["Trial", "Folder", "State"], rows, text_columns=3)])
    say(f"{len(rows) - pending} cached, {pending} pending.")


def run_with_progress(plan: Plan, *, train: bool = True, evaluate: bool = True) -> Predictions:
    """`run`, with its progress on standard error."""
    study = plan.study
    with progress("test sets" if study.is_stress_test else "trials") as update:
        shown = replace(study, execution=replace(study.execution, on_progress=update))
        return run(replace(plan, study=shown), train=train, evaluate=evaluate)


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
