"""A study from start to end: plan, run, analyse, render. Every interface calls this."""

import logging
from collections.abc import Sequence
from pathlib import Path

from hardsplit.engine.analysis import analyse
from hardsplit.engine.plan import Plan, make_plan
from hardsplit.engine.results import StudyResults
from hardsplit.engine.run import Predictions, run
from hardsplit.engine.study import Study
from hardsplit.engine.trial_store import TrialStore
from hardsplit.report.files import check_output_folder, save_results

logger = logging.getLogger(__name__)


def run_study(study: Study, output: Path | None, inputs: Sequence[Path] = ()) -> StudyResults:
    """Run a study, and save its results in `output` if given, never over one of its `inputs`."""
    plan = announced_plan(study, output, inputs)
    return conclude(plan, run(plan), output, inputs)


def announced_plan(study: Study, output: Path | None, inputs: Sequence[Path] = ()) -> Plan:
    """Before anything trains, check `output` and say what will limit the answer."""
    if output:
        check_output_folder(output, inputs)
    plan = make_plan(study)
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
        save_results(results, output, inputs)
    if output and not plan.study.is_stress_test and not any(row.missing for row in results.rows):
        TrialStore(plan.study.workspace).reserve(plan.study.name, ())
    return results
