"""Run a plan with a progress bar."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from hardsplit.cli.gates import GateFlags
from hardsplit.cli.outcome import finish
from hardsplit.cli.terminal import progress, say, show_tables
from hardsplit.engine.plan import Plan
from hardsplit.engine.run import Predictions, list_jobs, run
from hardsplit.engine.study import Study
from hardsplit.pipeline import announced_plan, conclude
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
