"""`score`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, echo

from hardsplit.cli.flags import Json, Known
from hardsplit.cli.input_flags import ReadFlags


def score(
    *,
    gold: Annotated[Path, Argument()],
    predicted: Annotated[Path, Argument()],
    train: Known = None,
    as_json: Json = False,
    reading: ReadFlags,
) -> None:
    """Score a file of predictions against the gold file.

    Example: hardsplit score test.conll predicted.conll --train train.conll
    """
    from hardsplit.cli.terminal import show_tables
    from hardsplit.diagnostics.scorecard import score_corpus
    from hardsplit.formats import read_predictions
    from hardsplit.report.scorecard_tables import score_tables

    known = reading.read(train, purpose="gold") if train else None
    labelled = reading.read(gold, purpose="gold")
    found = score_corpus(labelled, read_predictions(predicted, labelled, reading.options()), known)
    if as_json:
        echo(json.dumps(found, indent=2))
    else:
        show_tables(score_tables(found))
