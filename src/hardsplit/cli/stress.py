"""`stress`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from hardsplit.cli.flags import (
    By,
    Code,
    Known,
    LabelMap,
    Output,
    Perturbations,
    Seed,
    Settings,
    Speedups,
    pairs,
)
from hardsplit.cli.gates import GateFlags
from hardsplit.cli.input_flags import ReadFlags


def stress(
    *,
    model: Annotated[
        str, Argument(help="A spaCy pipeline, a Hugging Face model or file.py:function.")
    ],
    test: Annotated[Path, Argument(help="Labelled text that the model has not trained on.")],
    output: Output,
    perturbations: Perturbations = None,
    settings: Settings = None,
    label_map: LabelMap = None,
    train: Known = None,
    by: By = None,
    repeats: Annotated[int, Option(help="Draws of each perturbation.")] = 1,
    seed: Seed = 0,
    gpu: Annotated[int, Option(help="The GPU to use; -1 for none.")] = -1,
    code: Code = None,
    speedups: Speedups = True,
    gates: GateFlags,
    reading: ReadFlags,
) -> None:
    """Score a trained model on perturbed text, with no training.

    Example: hardsplit stress en_core_web_sm test.conll --set origin=IN,VN -o out
    """
    from hardsplit.cli.running import run_and_finish
    from hardsplit.engine.study import Dataset, stress_study
    from hardsplit.formats import dataset_name
    from hardsplit.learners.finished import open_model
    from hardsplit.registry import import_code

    import_code(code or ())
    dataset = Dataset(
        dataset_name(test),
        reading.read(test, purpose="gold"),
        label_map=pairs(label_map, "--label-map", commas=True),
        trained_on=reading.read(train, purpose="gold") if train else None,
        by=by or (),
    )
    options = pairs(settings, "--set")
    with open_model(
        model, lang=dataset.corpus.lang, gpu=gpu, speedups=speedups, label_map=dataset.label_map
    ) as (name, opened):
        study = stress_study(
            dataset, name, opened, perturbations, options, repeats=repeats, seed=seed
        )
        run_and_finish(study, output, [test, *([train] if train else [])], gates)
