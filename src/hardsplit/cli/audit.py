"""`audit`, and the commands that work on its folder."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from hardsplit.cli.flag_groups import ModelFlags, RunFlags
from hardsplit.cli.flags import By, LabelMap, Output, Perturbations, Seed, Settings, Targets, pairs
from hardsplit.cli.gates import GateFlags
from hardsplit.cli.input_flags import InputFlags, ReadFlags
from hardsplit.core.invocation import COMMAND

_Folder = Annotated[Path, Argument(metavar="DIR")]


def audit(
    *,
    corpus: InputFlags,
    output: Output,
    models: ModelFlags,
    splits: Annotated[
        str | None, Option(metavar="A,B", help="By default, the usual ones that fit.")
    ] = None,
    perturbations: Perturbations = None,
    settings: Settings = None,
    repeats: Annotated[int, Option(help="Trainings for each split.")] = 3,
    seed: Seed = 0,
    controls: Annotated[bool, Option(help="Train random splits of the same size.")] = True,
    learning_curve: Annotated[
        bool, Option("--learning-curve", help="Also say what twice the training data would give.")
    ] = False,
    external: Annotated[
        list[Path] | None, Option(metavar="FILE", help="A sample from elsewhere.")
    ] = None,
    label_map: LabelMap = None,
    targets: Targets = None,
    by: By = None,
    running: RunFlags,
    gates: GateFlags,
    reading: ReadFlags,
) -> None:
    """Train on harder splits and report how far the score falls.

    \b
    Example:
      hardsplit audit export.jsonl -o out
      hardsplit audit corpus.conll --config crf --splits length --set threshold=40 -o out
    """
    from hardsplit.cli.outcome import finish
    from hardsplit.cli.running import run_to_results
    from hardsplit.engine.reruns import Rerun
    from hardsplit.engine.study import Dataset, audit_study, read_external
    from hardsplit.forecasting.targets import read_target
    from hardsplit.formats import dataset_name

    inputs = [*corpus.paths(), *(external or ()), *(targets or ())]
    rerun = Rerun(output, [COMMAND.get(), reading.options()], inputs, models.choice())
    if (results := rerun.results()) is None:
        with rerun.listening():
            dataset = Dataset(
                dataset_name(corpus.paths()),
                corpus.read(reading),
                read_external(external or (), reading.options()),
                pairs(label_map, "--label-map", commas=True),
                target=read_target(targets, reading.options()) if targets else None,
                by=by or (),
            )
            study = audit_study(
                dataset,
                models.choice(),
                splits,
                perturbations,
                pairs(settings, "--set"),
                workspace=output,
                repeats=repeats,
                seed=seed,
                controls=controls,
                learning_curve=learning_curve,
                execution=running.execution(),
            )
            results = run_to_results(study, output, inputs, gates, dry_run=running.dry_run)
        rerun.remember(study, results)
    finish(results, output, gates)


def report(*, folder: _Folder, gates: GateFlags) -> None:
    """Build the tables and report.html again from results.json.

    Example: hardsplit report out --max-drop 0.1
    """
    from hardsplit.cli.outcome import finish
    from hardsplit.engine.results import StudyResults
    from hardsplit.report.files import save_report

    results = StudyResults.read(folder)
    save_report(results, folder)
    finish(results, folder, gates)


def clean(
    folder: _Folder,
    models: Annotated[
        bool, Option("--models", help="Also remove the current trials' models.")
    ] = False,
) -> None:
    """Remove the trials that no results in an audit's folder or a project use.

    Example: hardsplit clean out --models
    """
    from hardsplit.cli.terminal import say
    from hardsplit.engine.results import RESULTS_FILE, StudyResults
    from hardsplit.engine.trial_store import TrialStore

    stored = [*folder.glob(RESULTS_FILE), *folder.glob(f"metrics/*/{RESULTS_FILE}")]
    in_use = {key for path in stored for key in StudyResults.read(path.parent).trial_keys()}
    say(f"Freed {TrialStore(folder).clean(in_use, models=models) / 1e6:,.1f} MB.")
