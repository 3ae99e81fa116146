"""Run a plan with a progress bar."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from typer import Exit

from hardsplit.cli.gates import GateFlags
from hardsplit.cli.outcome import finish
from hardsplit.cli.terminal import progress, say, show_tables
from hardsplit.engine.forecast_study import Request
from hardsplit.engine.plan import Plan
from hardsplit.engine.run import Predictions, first_scores, list_jobs, run
from hardsplit.engine.study import Study
from hardsplit.pipeline import announced_plan, conclude, run_improvement
from hardsplit.report.table import Table, interval, points
from hardsplit.statistics.intervals import Sample, f_interval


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


def run_with_progress(plan: Plan, *, train: bool = True, evaluate: bool = True) -> Predictions:
    """`run`, with its progress on standard error."""
    study = plan.study
    is_long = len(plan.cells) > 1 and evaluate and not study.is_stress_test
    finished = first_scores(plan) if is_long else tuple
    with progress("test sets" if study.is_stress_test else "trials") as update:

        def on_progress(done: float, total: int) -> None:
            for cell, scored in finished() if done < total else ():
                groups = cell.groups[cell.evaluations[0].test.numbers]
                low, high = f_interval([Sample(groups, scored.counts.by_document())])
                say(
                    f"First run of {cell.dataset}, {cell.config}, {cell.condition}: F is "
                    f"{points(scored.counts.total().f)} (95% interval {interval(low, high)}).",
                    error=True,
                )
            update(done, total)

        shown = replace(study, execution=replace(study.execution, on_progress=on_progress))
        return run(replace(plan, study=shown), train=train, evaluate=evaluate)
