"""`compare` from start to end. It stands apart from `pipeline`, which must import spaCy."""

import logging
from collections.abc import Sequence
from pathlib import Path

from hardsplit.engine.comparison import Contest, compare_systems
from hardsplit.engine.results import StudyResults
from hardsplit.report.files import check_output_folder, save_results
from hardsplit.report.markup import change_summary

logger = logging.getLogger(__name__)
SUMMARY_FILE = "summary.md"


def run_comparison(
    contest: Contest, output: Path | None, inputs: Sequence[Path] = (), *, examples: bool = True
) -> StudyResults:
    """Compare two systems, and save the results and their summary in `output` if given."""
    if output:
        check_output_folder(output, inputs, [SUMMARY_FILE])
    results = compare_systems(contest, examples=examples)
    for note in results.notes:
        logger.warning("%s", note)
    if output and results.change:
        summary = change_summary(results.change).encode()
        save_results(results, output, inputs, {SUMMARY_FILE: summary})
    return results
