"""`improve`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from hardsplit.cli.flag_groups import ModelFlags, RunFlags
from hardsplit.cli.flags import LabelMap, Output, Seed, pairs
from hardsplit.cli.input_flags import InputFlags, ReadFlags

_Files = list[Path] | None


def improve(
    *,
    corpus: InputFlags,
    output: Output,
    targets: Annotated[
        _Files, Option("--target", metavar="FILE", help="The new text, without labels.")
    ] = None,
    labelled: Annotated[
        _Files, Option(metavar="FILE", help="Sentences of the target that you have labelled.")
    ] = None,
    label_map: LabelMap = None,
    seed: Seed = 0,
    models: ModelFlags,
    running: RunFlags,
    reading: ReadFlags,
) -> None:
    """Train a config with the remedies that raise its score on new text.

    Example: hardsplit improve corpus.conll --target new.txt --labelled export.jsonl -o better
    """
    from hardsplit.cli.running import improve_and_finish
    from hardsplit.engine.forecast_study import improvement_study

    study, request = improvement_study(
        corpus.files or None,
        train=corpus.train or None,
        dev=corpus.dev or None,
        test=corpus.test or None,
        target=targets or None,
        labelled=labelled or None,
        choice=models.choice(),
        label_map=pairs(label_map, "--label-map", commas=True),
        reading=reading.options(),
        workspace=output,
        seed=seed,
        execution=running.execution(),
    )
    inputs = [*corpus.paths(), *(targets or ()), *(labelled or ())]
    improve_and_finish(study, request, inputs, dry_run=running.dry_run)
