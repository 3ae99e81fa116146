"""`forecast` and `select`."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from hardsplit.cli.flag_groups import ModelFlags, RunFlags
from hardsplit.cli.flags import By, LabelMap, Output, Seed, Settings, pairs
from hardsplit.cli.gates import GateFlags
from hardsplit.cli.input_flags import ReadFlags

if TYPE_CHECKING:
    from hardsplit.engine.study import Study

_Files = list[Path] | None


@dataclass
class SourceFlags:
    """The new text, and the model with the labelled text that it knows."""

    targets: Annotated[
        list[Path], Argument(metavar="TARGET...", help="The new text: files or folders to pool.")
    ]
    train: Annotated[_Files, Option(metavar="FILE", help="The labelled training data.")] = None
    dev: Annotated[_Files, Option(metavar="FILE", help="A dev set, beside --test.")] = None
    test: Annotated[
        _Files, Option(metavar="FILE", help="Labelled text that the model has not trained on.")
    ] = None
    model: Annotated[
        str, Option(metavar="NAME|PATH", help="A trained model, in place of --config.")
    ] = ""
    label_map: LabelMap = None
    settings: Settings = None
    seed: Seed = 0

    def paths(self) -> list[Path]:
        """Every file that was named."""
        return [
            path for own in (self.targets, self.train, self.dev, self.test) for path in own or ()
        ]

    def study(
        self,
        output: Path,
        models: ModelFlags,
        running: RunFlags,
        reading: ReadFlags,
        by: list[str] | None = None,
        labelled: _Files = None,
    ) -> AbstractContextManager["Study"]:
        """The study that trains or opens the model, and predicts on the target."""
        from hardsplit.engine.forecast_study import forecast_study

        return forecast_study(
            self.targets,
            train=self.train or None,
            dev=self.dev or None,
            test=self.test or None,
            model=self.model or None,
            choice=models.choice(configs=()),
            labelled=labelled or None,
            by=by or (),
            label_map=pairs(self.label_map, "--label-map", commas=True),
            options=pairs(self.settings, "--set"),
            reading=reading.options(),
            workspace=output,
            seed=self.seed,
            execution=running.execution(),
        )


def forecast(
    *,
    source: SourceFlags,
    output: Output,
    labelled: Annotated[
        _Files, Option(metavar="FILE", help="Sentences of the target that you have labelled.")
    ] = None,
    by: By = None,
    fail_under: Annotated[
        float | None,
        Option(min=0, max=1, metavar="F", help="Exit with 3 if the forecast is lower (0 to 1)."),
    ] = None,
    models: ModelFlags,
    running: RunFlags,
    reading: ReadFlags,
) -> None:
    """Forecast a model's score on new text that has no labels.

    \b
    Example:
      hardsplit forecast new.txt --train corpus.conll -o out
      hardsplit forecast new.txt --model my-model --train train.conll --test test.conll -o out
    """
    from hardsplit.cli.running import run_and_finish

    gates = GateFlags(fail_under, gate_on="" if fail_under is None else "forecast")
    with source.study(output, models, running, reading, by, labelled) as study:
        inputs = [*source.paths(), *(labelled or ())]
        run_and_finish(study, output, inputs, gates, dry_run=running.dry_run)


def select(
    *,
    source: SourceFlags,
    output: Output,
    purpose: Annotated[
        Literal["estimate", "training"],
        Option(help="To narrow the forecast's range, or to train on."),
    ],
    tokens: Annotated[int, Option(min=1, help="How much text you will label.")],
    models: ModelFlags,
    running: RunFlags,
    reading: ReadFlags,
) -> None:
    """Choose the sentences of new text that are most worth labelling.

    Example: hardsplit select new.txt --train corpus.conll --purpose estimate --tokens 2000 -o out
    """
    from hardsplit.cli.running import list_trials, run_with_progress
    from hardsplit.cli.terminal import say
    from hardsplit.forecasting.sentences import TO_LABEL_FILE
    from hardsplit.pipeline import announced_plan, select_sentences

    with source.study(output, models, running, reading) as study:
        plan = announced_plan(study, None)
        if running.dry_run:
            list_trials(plan)
            return
        predictions = run_with_progress(plan)
        records = select_sentences(plan, predictions, purpose, tokens, output, source.paths())
    say(f"Wrote {len(records):,} sentences to {output / TO_LABEL_FILE}")
    if purpose == "estimate":
        say(
            f"Label them, then give the export to `hardsplit forecast --labelled FILE -o {output}`."
        )
    else:
        say("Label them, then give the export to `hardsplit improve --labelled FILE`.")
