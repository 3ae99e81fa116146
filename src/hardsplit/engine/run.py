"""From a plan to its predictions: train what is not cached, several trials at a time."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace

from hardsplit.engine.dispatch import Dispatcher, Failure, check_gpus
from hardsplit.engine.jobs import Job, group_jobs, texts_of
from hardsplit.engine.plan import Cell, Evaluation, Plan
from hardsplit.engine.trial_store import TrialStore
from hardsplit.learners.protocols import scored_spans
from hardsplit.scoring.counts import Scored

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Predictions:
    """What a plan's models found, by the key of each evaluation that has run."""

    scored: Mapping[tuple[str, str], Scored]
    failures: Sequence[Failure] = ()
    train_seconds: Mapping[str, float | None] = field(default_factory=dict)  # by trial

    def cells(self, plan: Plan) -> list[Cell]:
        """The plan's cells, with tuning decided by these predictions."""
        return list(plan.chosen_cells(self._f))

    def _f(self, evaluation: Evaluation) -> float | None:
        found = self.scored.get(evaluation.key)
        return None if found is None else found.counts.total().f


def run(
    plan: Plan, *, train: bool = True, evaluate: bool = True, started: Dispatcher | None = None
) -> Predictions:
    """Do what is left of a plan. A trial that fails does not stop the others.

    :param train: If false, only the models that are there are used.
    :param evaluate: If false, only the predictions that are stored are returned.
    :param started: The dispatcher that gave some of the trials a head start.
    """
    if plan.study.is_stress_test:
        return _predict_in_memory(plan)
    store = TrialStore(plan.study.workspace)
    with nullcontext(started) if started else Dispatcher(plan.study) as dispatcher:
        if train or evaluate:
            _prepare(plan, store, dispatcher.early, train)
            # Tuning decides which trials come next, so it is always scored.
            if tuning := plan.tuning_evaluations():
                _do(group_jobs(tuning, store), plan, dispatcher, train, True)
            announced = plan.cells if len(plan.cells) > 1 else ()
            _do(
                group_jobs(_final(plan, store), store, announced), plan, dispatcher, train, evaluate
            )
    failures = list(dispatcher.failures.values())
    for failure in failures:
        logger.error("The trial %s failed: %s See %s", failure.trial, failure.cause, failure.log)
    evaluations = [*plan.tuning_evaluations(), *_final(plan, store)]
    seconds = {each.trial.key: store.seconds(each.trial) for each in evaluations}
    return Predictions(_stored(evaluations, store), failures, seconds)


def list_jobs(plan: Plan) -> list[Job]:
    """The plan's trials, as far as tuning has decided them."""
    store = TrialStore(plan.study.workspace)
    return group_jobs([*plan.tuning_evaluations(), *_final(plan, store)], store)


def _predict_in_memory(plan: Plan) -> Predictions:
    """A finished model has no fingerprint, so nothing of it can be cached."""
    evaluations = {each.key: each for cell in plan.cells for each in cell.all_evaluations()}
    scored = {}
    for key, evaluation in evaluations.items():
        with evaluation.trial.learner.load(plan.study.workspace, gpu=-1) as model:
            scored[key] = scored_spans(evaluation.test.corpus, model.predict(texts_of(evaluation)))
        if on_progress := plan.study.execution.on_progress:
            on_progress(len(scored), len(evaluations))
    return Predictions(scored)


def _prepare(plan: Plan, store: TrialStore, early: set[str], train: bool) -> None:
    jobs = list_jobs(plan)
    pending = sum(job.trial.key in early or job.state() == "pending" for job in jobs) * train
    logger.info("Trials: %d cached, %d to train.", len(jobs) - pending, pending)
    if pending:
        check_gpus(plan.study.execution)
        trials = (each.trial for cell in plan.cells for each in cell.all_evaluations())
        tuning = (each.trial for each in plan.tuning_evaluations())
        store.reserve(plan.study.name, {trial.key for trial in (*trials, *tuning)})


def _do(jobs: list[Job], plan: Plan, dispatcher: Dispatcher, train: bool, evaluate: bool) -> None:
    wanted = {"pending": train, "to evaluate": evaluate, "cached": False}
    dispatcher.add(replace(job, evaluates=evaluate) for job in jobs if wanted[job.state()])
    dispatcher.finish(plan.study.execution.on_progress)


def _stored(evaluations: Iterable[Evaluation], store: TrialStore) -> dict[tuple[str, str], Scored]:
    distinct = {evaluation.key: evaluation for evaluation in evaluations}
    return {key: found for key, each in distinct.items() if (found := store.load(each))}


def _final(plan: Plan, store: TrialStore) -> list[Evaluation]:
    cells = Predictions(_stored(plan.tuning_evaluations(), store)).cells(plan)
    return [evaluation for cell in cells for evaluation in cell.all_evaluations()]
