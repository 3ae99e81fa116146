"""`score` and `compare`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, echo

from hardsplit.cli.exits import GATE_FAILED
from hardsplit.cli.flags import By, Code, Json, Known, LabelMap, pairs
from hardsplit.cli.input_flags import ReadFlags
from hardsplit.core.errors import HardsplitError

_System = Annotated[str, Argument(help="A model, file.py:function or a file of predictions.")]


def score(
    *,
    gold: Annotated[Path, Argument()],
    predicted: Annotated[
        Path | None,
        Argument(help="Leave it out if GOLD's last two columns are gold and predicted."),
    ] = None,
    train: Known = None,
    by: By = None,
    label_map: LabelMap = None,
    as_json: Json = False,
    reading: ReadFlags,
) -> None:
    """Score a file of predictions against the gold file.

    Example: hardsplit score test.conll predicted.conll --train train.conll
    """
    from hardsplit.diagnostics.scorecard import score_sources

    mapping = pairs(label_map, "--label-map", commas=True)
    found = score_sources(gold, predicted, train, by or (), mapping, reading.options())
    if as_json:
        echo(json.dumps(found, indent=2))
        return
    from hardsplit.cli.terminal import show_tables
    from hardsplit.report.scorecard_tables import score_tables

    show_tables(score_tables(found))


def compare(
    *,
    gold: Annotated[Path, Argument(help="Labelled text that neither model has trained on.")],
    old: _System,
    new: _System,
    train: Known = None,
    by: By = None,
    label_map: LabelMap = None,
    fail_if_worse: Annotated[
        bool, Option("--fail-if-worse", help="Exit with 3 if NEW is clearly worse.")
    ] = False,
    as_json: Json = False,
    markdown: Annotated[
        bool, Option("--markdown", help="Print a short summary for a pull request.")
    ] = False,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="DIR", help="A folder for the report.")
    ] = None,
    gpu: Annotated[int, Option(help="The GPU to use; -1 for none.")] = -1,
    code: Code = None,
    reading: ReadFlags,
) -> None:
    """Say whether a new model is better than an old one, and where it is worse.

    Example: hardsplit compare test.conll old-model new-model --fail-if-worse
    """
    import sys
    from contextlib import redirect_stdout

    from hardsplit.cli.outcome import show_results
    from hardsplit.cli.terminal import say
    from hardsplit.comparing import run_comparison
    from hardsplit.engine.comparison import Contest
    from hardsplit.formats import dataset_name
    from hardsplit.registry import import_code
    from hardsplit.report import markup

    if as_json and markdown:
        raise HardsplitError("give either --json or --markdown. -o DIR writes both.")
    with redirect_stdout(sys.stderr):  # whatever a model prints
        import_code(code or ())
        contest = Contest(
            name=dataset_name(gold),
            gold=reading.read(gold, purpose="gold"),
            old=old,
            new=new,
            train=reading.read(train, purpose="gold") if train else None,
            by=by or (),
            label_map=pairs(label_map, "--label-map", commas=True),
            reading=reading.options(),
            gpu=gpu,
        )
        inputs = [gold, Path(old), Path(new), *([train] if train else [])]
        results = run_comparison(contest, output, inputs, examples=output is not None)
    change = results.change
    assert change is not None
    if as_json:
        echo(json.dumps(asdict(change), indent=2))
    elif markdown:
        echo(markup.change_summary(change), nl=False)
    else:
        show_results(results, output)
    if fail_if_worse and change.verdict == "worse":
        say("Check failed: the new model is worse.", error=True)
        raise Exit(GATE_FAILED)
