"""Run a plan with a progress bar."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from typer import Exit

from hardsplit.cli.gates import GateFlags
from hardsplit.cli.outcome import finish
from hardsplit.cli.terminal import progress, say, show_tables
from hardsplit.engine.dispatch import Dispatcher
from hardsplit.engine.forecast_study import Request
from hardsplit.engine.plan import Plan
from hardsplit.engine.results import StudyResults
from hardsplit.engine.run import Predictions, list_jobs, run
from hardsplit.engine.study import Study
from hardsplit.pipeline import announced_plan, conclude, run_improvement
from hardsplit.report.table import Table


def run_and_finish(
    study: Study, output: Path, inputs: Sequence[Path], gates: GateFlags, *, dry_run: bool = False
) -> None:
    """Take a study from its plan to the command's exit."""
    finish(run_to_results(study, output, inputs, gates, dry_run=dry_run), output, gates)


def run_to_results(
    study: Study, output: Path, inputs: Sequence[Path], gates: GateFlags, *, dry_run: bool
) -> StudyResults:
    """Plan, run and save a study. A `dry_run` lists its trials and exits."""
    with Dispatcher(study) as dispatcher:
        plan = announced_plan(study, output, inputs, None if dry_run else dispatcher)
        gates.check_plan(plan)
        if dry_run:
            list_trials(plan)
            raise Exit
        predictions = run_with_progress(plan, started=dispatcher)
    return conclude(plan, predictions, output, inputs)


def improve_and_finish(
    study: Study, request: Request, inputs: Sequence[Path], *, dry_run: bool = False
) -> None:
    """Take `improve` from its study to the command's exit."""

    def runner(plan: Plan) -> Predictions:
        if dry_run:
            list_trials(plan)
            raise Exit
        return run_with_progress(plan)

    finish(run_improvement(study, request, inputs, runner), study.workspace, GateFlags())


def list_trials(plan: Plan) -> None:
    """Print each trial and whether it is cached."""
    rows = [[job.trial.title, job.trial.key, job.state()] for job in list_jobs(plan)]
    pending = sum(state == "pending" for *_, state in rows)
    show_tables([Table("Trials", ["Trial", "Folder", "State"], rows, text_columns=3)])
    say(f"{len(rows) - pending} cached, {pending} pending.")


def run_with_progress(
    plan: Plan, *, train: bool = True, evaluate: bool = True, started: Dispatcher | None = None
) -> Predictions:
    """`run`, with its progress on standard error."""
    study = plan.study
    with progress("test sets" if study.is_stress_test else "trials") as update:
        shown = replace(study, execution=replace(study.execution, on_progress=update))
        return run(replace(plan, study=shown), train=train, evaluate=evaluate, started=started)
