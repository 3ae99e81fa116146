"""A study from start to end: plan, run, analyse, render. Every interface calls this."""

import logging
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from hardsplit.core.errors import HardsplitError
from hardsplit.engine.analysis import analyse
from hardsplit.engine.dispatch import Dispatcher
from hardsplit.engine.forecast import Forecaster
from hardsplit.engine.forecast_study import Request
from hardsplit.engine.improvement import CONFIG_FILE, improve
from hardsplit.engine.plan import Cell, Plan, make_plan
from hardsplit.engine.results import StudyResults
from hardsplit.engine.run import Predictions, run
from hardsplit.engine.study import Study
from hardsplit.engine.trial_store import TrialStore
from hardsplit.engine.workspace import safe_name
from hardsplit.forecasting.sentences import Purpose, ToLabel, selection_files
from hardsplit.formats import corpus_bytes
from hardsplit.learners.protocols import MODEL
from hardsplit.report.files import check_output_folder, save_results
from hardsplit.store.outputs import write_outputs

logger = logging.getLogger(__name__)
PREDICTIONS_FILE = "predictions.spacy"


def run_study(study: Study, output: Path | None, inputs: Sequence[Path] = ()) -> StudyResults:
    """Run a study, and save its results in `output` if given, never over one of its `inputs`."""
    with Dispatcher(study) as dispatcher:
        plan = announced_plan(study, output, inputs, dispatcher)
        predictions = run(plan, started=dispatcher)
    return conclude(plan, predictions, output, inputs)


def announced_plan(
    study: Study,
    output: Path | None,
    inputs: Sequence[Path] = (),
    dispatcher: Dispatcher | None = None,
) -> Plan:
    """Check `output`, plan, and say what will limit the answer. A `dispatcher` starts meanwhile."""
    if output:
        has_target = any(dataset.target for dataset in study.datasets)
        check_output_folder(output, inputs, [PREDICTIONS_FILE] * has_target)
    if dispatcher:
        dispatcher.warm_up()
    plan = make_plan(study, dispatcher.head_start if dispatcher else None)
    for note in plan.notes:
        logger.warning("%s", note)
    return plan


def conclude(
    plan: Plan, predictions: Predictions, output: Path | None, inputs: Sequence[Path] = ()
) -> StudyResults:
    """Analyse what has run, and save it in `output` if given."""
    results = analyse(plan, predictions)
    for learners in plan.study.learners.values():
        for note in (note for learner in learners for note in learner.notes):
            logger.warning("%s", note)
    if output:
        save_results(results, output, inputs, _target_predictions(plan, predictions))
    if output and not plan.study.is_stress_test and not any(row.missing for row in results.rows):
        TrialStore(plan.study.workspace).reserve(plan.study.name, ())
    return results


def run_improvement(
    study: Study,
    request: Request,
    inputs: Sequence[Path] = (),
    runner: Callable[[Plan], Predictions] = run,
) -> StudyResults:
    """Train with the remedies, and save the model that is kept in the study's workspace."""
    check_output_folder(study.workspace, inputs, [CONFIG_FILE, f"{MODEL}/{CONFIG_FILE}"])
    improved = improve(announced_plan(study, None), request, runner)
    save_results(improved.results, study.workspace, inputs, improved.files)
    TrialStore(study.workspace).reserve(study.name, ())
    return improved.results


def select_sentences(
    plan: Plan,
    predictions: Predictions,
    purpose: Purpose,
    tokens: int,
    output: Path,
    inputs: Sequence[Path] = (),
) -> list[ToLabel]:
    """Choose at most so many tokens of the target to label, and write them into `output`."""
    _, forecaster = next(_forecasters(plan, predictions), (None, None))
    if forecaster is None:
        raise HardsplitError("the model's training failed, so nothing can be selected.")
    if not (chosen := forecaster.select(purpose, tokens, plan.study.seed)):
        raise HardsplitError(f"no sentence of the target fits into {tokens} tokens. Allow more.")
    records, files = selection_files(forecaster.target.corpus, chosen, purpose)
    write_outputs({output / name: content for name, content in files.items()}, inputs=inputs)
    return records


def _forecasters(plan: Plan, predictions: Predictions) -> Iterator[tuple[Cell, Forecaster]]:
    datasets = {dataset.name: dataset for dataset in plan.study.datasets}
    for cell in (cell for cell in predictions.cells(plan) if cell.kind == "forecast"):
        if forecaster := Forecaster.of(cell, datasets[cell.dataset], predictions):
            yield cell, forecaster


def _target_predictions(plan: Plan, predictions: Predictions) -> dict[str, bytes]:
    """A file for each model's predictions on the target. The first model's has the plain name."""
    files: dict[str, bytes] = {}
    for cell, each in _forecasters(plan, predictions):
        own = f"predictions-{safe_name(f'{cell.dataset}-{cell.config}')}.spacy"
        name = own if files else PREDICTIONS_FILE
        files[name] = corpus_bytes(each.predicted_target(), Path(name))
    return files
