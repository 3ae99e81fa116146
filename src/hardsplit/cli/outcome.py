"""Run a study's trials, and end a command with its results and exit code."""

from collections.abc import Sequence
from pathlib import Path

import typer

from hardsplit.cli.exits import GATE_FAILED, TRIALS_MISSING
from hardsplit.cli.flag_groups import GateFlags, RunFlags
from hardsplit.cli.terminal import progress, say, show_tables
from hardsplit.reporting.output import formats, score_tables
from hardsplit.reporting.output.table import Table
from hardsplit.reporting.results import Results
from hardsplit.running.studies import StudyRun


def list_trials(run: StudyRun) -> None:
    jobs = run.jobs()
    rows = [[job.trial.title, job.trial.key, job.state(run.store)] for job in jobs]
    pending = sum(job.needs_training(run.store) for job in jobs)
    show_tables([Table("Trials", ["Trial", "Folder", "State"], rows, text_columns=3)])
    say(f"{len(jobs) - pending} cached, {pending} pending.")


def run_trials(run: StudyRun, flags: RunFlags, *, evaluate: bool = True) -> None:
    jobs = run.jobs()
    pending = sum(job.needs_training(run.store) for job in jobs)
    say(f"Trials: {len(jobs) - pending} cached, {pending} to train.", error=True)
    with progress("trials") as update:
        run.run(flags.execution(update), evaluate=evaluate)
    for failure in run.failures:
        say(f"The trial {failure.trial} failed: {failure.cause} See {failure.log}", error=True)


def finish(
    results: Results,
    folder: Path,
    inputs: Sequence[Path],
    gates: GateFlags,
    *,
    failed: bool = False,
) -> None:
    results.save(folder, inputs=inputs)
    show_tables(score_tables.beside_baseline_tables(results.rows))
    show_tables(formats.comparing_tables(results))
    show_tables(score_tables.drop_tables(results.rows))
    say("")
    say(f"Report: {folder / 'report.html'}")
    for paragraph in results.summary():
        say("")
        say(paragraph)
    breaches = gates.breaches(results.rows)
    for breach in breaches:
        say(f"Check failed: {breach}", error=True)
    if failed or any(row["missing"] for row in results.rows):
        say("Some results are missing, as their trials failed or have not run.", error=True)
        raise typer.Exit(TRIALS_MISSING)
    if breaches:
        raise typer.Exit(GATE_FAILED)
