"""`compare`: two models, or their predictions, on one gold set."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from platform import python_version
from typing import TYPE_CHECKING, TypeAlias

from hardsplit.core.corpus import Corpus
from hardsplit.core.errors import HardsplitError, located
from hardsplit.core.groups import Grouping, find_groups
from hardsplit.core.invocation import COMMAND
from hardsplit.core.memory import without_collection
from hardsplit.diagnostics.change import measure_change
from hardsplit.diagnostics.slices import Tested, check_fields
from hardsplit.engine.excerpts import Quoter
from hardsplit.engine.results import Example, Rates, Row, Scores, Signature, StudyResults
from hardsplit.formats import ReadOptions, Source, read_predictions
from hardsplit.learners.protocols import Text, scored_spans
from hardsplit.scoring.alignment import align
from hardsplit.scoring.counts import Scored, count_matches
from hardsplit.scoring.label_map import relabel, relabel_gold
from hardsplit.statistics.intervals import Sample, f_interval

if TYPE_CHECKING:  # two files are compared without importing spaCy
    from hardsplit.learners.finished import ModelSource

System: TypeAlias = "ModelSource | Source"


@dataclass(frozen=True, kw_only=True)
class Contest:
    """What the user asks `compare` for."""

    name: str  # of the gold set
    gold: Corpus
    old: System
    new: System
    train: Corpus | None = None
    by: Sequence[str] = ()
    label_map: Mapping[str, str] = field(default_factory=dict)
    reading: ReadOptions | None = None
    gpu: int = -1


def compare_systems(contest: Contest, *, examples: bool = True) -> StudyResults:
    """A row for each system, and the change between them. `examples` quotes what changed."""
    gold = relabel_gold(contest.gold, contest.label_map)
    by, groups = check_fields(gold, contest.by), find_groups(gold, Grouping())
    notes = [f"{reason}." for reason in groups.reasons]
    with ExitStack() as models:  # the first one's cache stays until the second is done too
        found = [
            _predict(system, role, gold, contest, notes, models)
            for role, system in (("old", contest.old), ("new", contest.new))
        ]
    names = [name for name, *_ in found]
    if names[0] == names[1]:
        names = [f"{names[0]} (old)", f"{names[1]} (new)"]
    old, new = (Tested(gold, scored, groups.numbers, contest.train) for _, scored, _ in found)
    with without_collection():
        changed = list(_changed(old, new, contest.name, names[1])) if examples else []
    return StudyResults(
        rows=[_row(contest.name, *each) for each in zip(names, (old, new), strict=True)],
        comparisons=[],
        change=measure_change(old, new, names, by),
        notes=list(dict.fromkeys(notes)),
        signature=Signature(
            corpora={contest.name: gold.digest if examples else ""},
            conditions={},
            seeds=[],
            configs={name: own for name, (*_, own) in zip(names, found, strict=True)},
            versions={"hardsplit": version("hardsplit"), "python": python_version()},
            label_map=dict(contest.label_map) or None,
            command=COMMAND.get(),
        ),
        examples=changed,
    )


def _predict(
    system: System, role: str, gold: Corpus, contest: Contest, notes: list[str], models: ExitStack
) -> tuple[str, Scored, str | None]:
    """A system's name, its mentions and its version."""
    if callable(system) or (isinstance(system, str | Path) and _names_model(Path(system))):
        from hardsplit.learners.finished import FinishedModel, open_model

        name, opened = models.enter_context(
            open_model(system, lang=gold.lang, gpu=contest.gpu, label_map=contest.label_map)
        )
        with located(name):
            model = FinishedModel(name, opened, gold.labels, contest.label_map)
        scored = scored_spans(gold, model.predict([*map(Text.of, gold)]))
        notes += [f"{name}: {note}" for note in model.notes]
        return name, scored, model.version
    name = Path(system).name if isinstance(system, str | Path) else role
    with located(name):
        aligned = align(gold, read_predictions(system, contest.gold, contest.reading))
    if contest.label_map:
        aligned = [relabel(own, contest.label_map) for own in aligned]
    labels = {mention.label for own in aligned for mention in own}
    if labels and labels.isdisjoint(gold.labels):
        raise HardsplitError(
            f"its labels ({', '.join(sorted(labels))}) are not the gold file's "
            f"({', '.join(gold.labels)}). Map them with --label-map THEIRS=OURS.",
            where=name,
        )
    return name, Scored(aligned, count_matches(gold, aligned)), None


def _names_model(path: Path) -> bool:
    """Anything but a file, or a folder of files that is no saved model."""
    if path.is_dir():
        return any((path / name).is_file() for name in ("config.cfg", "config.json"))
    is_file_name = path.suffix[1:].isalpha() and ":" not in path.name and path.parent.exists()
    return not (path.is_file() or is_file_name)


def _row(dataset: str, name: str, run: Tested) -> Row:
    low, high = f_interval([Sample(run.groups, run.counts)])
    rates = Rates(**run.scored.counts.total().rates())
    scores = Scores(**dict(rates), f_low=low, f_high=high, repeats=1, runs=[])
    return Row(
        dataset=dataset,
        config=name,
        condition="standard",
        kind="untouched",
        missing=False,
        scores=scores,
        details={},
    )


def _changed(old: Tested, new: Tested, dataset: str, name: str) -> Iterator[Example]:
    """The gold mentions that only the new model finds ("fixed"), or only the old one."""
    pairs = zip(old.gold, old.scored.mentions, new.scored.mentions, strict=True)
    for document, before, after in pairs:
        found = set(after)
        if not (changed := found.symmetric_difference(before).intersection(document.mentions)):
            continue
        then, now = Quoter(document, before), Quoter(document, after)
        for mention in sorted(changed):
            text, gold, predicted, focus = now.quote(mention)
            yield Example(
                text=text,
                gold=gold,
                predicted=predicted,
                focus=focus,
                before=then.excerpt(mention),
                dataset=dataset,
                config=name,
                condition="standard",
                kind="fixed" if mention in found else "broken",
                label=mention.label,
            )
