"""The steps of a study. Each does what it needs of the earlier ones, or finds it cached."""

from dataclasses import replace
from pathlib import Path

from hardsplit.cli.flag_groups import ModelFlags, RunFlags
from hardsplit.cli.gates import GateFlags
from hardsplit.cli.terminal import say, show_tables
from hardsplit.core.errors import HardsplitError
from hardsplit.engine.sets import DatasetSets
from hardsplit.engine.study import Study
from hardsplit.engine.study_file import StudyFile
from hardsplit.engine.workspace import corpus_folder, safe_name
from hardsplit.formats import write_corpus
from hardsplit.report.table import Table
from hardsplit.store import download


def fetch(file: StudyFile) -> None:
    """Download what the study needs of the project's assets."""
    downloads = download.declared_downloads(Path("project.yml"), file.inputs())
    for each in downloads:
        say(f"{each.path}: {download.fetch(each)}")
    if not downloads:
        say("This study needs no download.")


def convert(file: StudyFile, study: Study) -> None:
    """Write each dataset's own parts as `.spacy` files."""
    for dataset in study.datasets:
        corpus = dataset.corpus
        for part, indices in (corpus.standard or {"all": range(len(corpus))}).items():
            path = corpus_folder(study.workspace, dataset.name) / f"{part}.spacy"
            write_corpus(corpus.select(indices), path, inputs=file.inputs())
            say(f"{path}: {len(indices):,} documents")


def split(study: Study) -> None:
    """Write the splits and their controls."""
    for dataset in study.datasets:
        sets, body = DatasetSets(dataset, study), []
        for name, partitions in sets.partitions.items():
            for each in (each for own in partitions for each in own.with_companions()):
                for documents in (each.train, each.dev, each.test):
                    documents.write()
            first = partitions[0]
            sizes = (f"{len(part.corpus):,}" for part in (first.train, first.dev, first.test))
            body.append([name, str(len(partitions)), *sizes])
        title = f"Documents in {corpus_folder(study.workspace, dataset.name)}"
        show_tables([Table(title, ["Split", "Runs", "Train", "Dev", "Test"], body)])
        for note in dict.fromkeys(sets.notes):
            say(note, error=True)


def perturb(study: Study) -> None:
    """Write the perturbed test sets."""
    for dataset in study.datasets:
        sets = DatasetSets(dataset, study)
        known = len(sets.notes)
        for name, perturbed in sets.perturbed.items():
            for own in (perturbed.sets, *perturbed.by_origin.values()):
                for documents in own:
                    documents.write()
            changed = perturbed.details["changed_mentions"][0]
            say(f"{perturbed.sets[0].stem.parent}: {name} changed {changed:,} mentions")
        for note in sets.notes[known:]:
            say(note, error=True)


def improve(file: StudyFile, models: ModelFlags, running: RunFlags) -> None:
    """Train the study's config with the remedies, into a folder for each dataset."""
    from hardsplit.cli.running import improve_and_finish
    from hardsplit.engine.forecast_study import improvement_study

    settings = file.settings
    for name, dataset in file.datasets.items():
        study, request = improvement_study(
            dataset.files or None,
            train=dataset.train or None,
            dev=dataset.dev or None,
            test=dataset.test or None,
            target=dataset.target or None,
            labelled=dataset.labelled or None,
            choice=models.choice(settings.configs, settings.code, speedups=settings.speedups),
            label_map=dataset.label_map,
            reading=dataset,
            workspace=Path("training", "improved", safe_name(name)),
            seed=settings.seed,
            execution=running.execution(),
        )
        improve_and_finish(study, request, file.inputs(), dry_run=running.dry_run)


def run(
    step: str,
    file: StudyFile,
    study: Study,
    models: ModelFlags,
    running: RunFlags,
    gates: GateFlags,
) -> None:
    """Train, evaluate or report. After a failure, go on to report what there is."""
    from hardsplit.cli.outcome import finish
    from hardsplit.cli.running import list_trials, run_and_finish, run_with_progress
    from hardsplit.engine.plan import make_plan
    from hardsplit.learners.choice import choose_learners
    from hardsplit.pipeline import announced_plan, conclude
    from hardsplit.report.files import check_output_folder

    folder, inputs, settings = Path("metrics", study.name), file.inputs(), file.settings
    check_output_folder(folder, inputs)
    choice = models.choice(settings.configs, settings.code, speedups=settings.speedups)
    languages = {dataset.corpus.lang for dataset in study.datasets}
    learners = {lang: choose_learners(choice, lang, study.workspace) for lang in languages}
    study = replace(study, learners=learners, execution=running.execution())
    if step == "all":
        run_and_finish(study, folder, inputs, gates, dry_run=running.dry_run)
        return
    plan = announced_plan(study, None) if step == "report" else make_plan(study)
    gates.check_plan(plan)
    if running.dry_run:
        list_trials(plan)
        return
    predictions = run_with_progress(plan, train=step != "report", evaluate=step == "evaluate")
    if step == "report" and not predictions.scored:
        raise HardsplitError("nothing is evaluated yet. Run the train and evaluate steps first.")
    if step == "train" and (failures := predictions.failures):
        predictions = replace(run_with_progress(plan, train=False), failures=failures)
    if step == "report" or predictions.failures:
        finish(conclude(plan, predictions, folder, inputs), folder, gates)
