"""A study: datasets × splits × perturbations × learners × repeats."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from hardsplit.core.corpus import Corpus
from hardsplit.core.errors import HardsplitError, UnsuitableCorpusError, unknown_name
from hardsplit.diagnostics.slices import check_fields
from hardsplit.forecasting.targets import Target
from hardsplit.formats import ReadOptions, Source, read_corpus
from hardsplit.learners.protocols import Learner, Model
from hardsplit.perturbations import perturbation_method
from hardsplit.registry import Method, Registry, as_names, import_code, perturbation, splitter
from hardsplit.scoring.label_map import DROPPED, relabel_corpus
from hardsplit.splitters import SplitSpec, split_spec
from hardsplit.splitters.spec import GROUPING_OPTIONS, SHARED_OPTIONS

if TYPE_CHECKING:  # spaCy is imported only once there is something to train
    from hardsplit.learners.spacy_config import ConfigChoice

MAX_REPEATS = 1000
USUAL_SPLITS = ("wasserstein", "length", "morph", "entity-disjoint", "divergence", "group", "date")
USUAL_PERTURBATIONS = ("entity-switch", "unseen-swap", "lowercase", "uppercase", "typos")
CURVE_SPLITS = ("random", "entity-disjoint")

Options = Mapping[str, object]  # as the user typed them: `KEY` or `NAME.KEY`
Names = str | Sequence[str] | None  # a list, a text with commas, or None for the usual ones


@dataclass(frozen=True)
class Dataset:
    """A corpus, and what goes with it."""

    name: str
    corpus: Corpus
    external: Mapping[str, Corpus] = field(default_factory=dict)  # samples from elsewhere
    label_map: Mapping[str, str] = field(default_factory=dict)  # from their labels to ours
    published: Mapping[str, Mapping[str, float]] = field(default_factory=dict)  # by condition
    trained_on: Corpus | None = None  # in a stress test, the model's own training set
    target: Target | None = None  # new text to forecast the baseline's score on
    by: Sequence[str] = ()  # metadata fields to give each value's scores for

    def __post_init__(self) -> None:
        object.__setattr__(self, "by", check_fields(self.corpus, self.by))


@dataclass(frozen=True)
class Conditions:
    """The splits and perturbations of a study, by the names that its results give them."""

    splits: Mapping[str, SplitSpec]
    perturbations: Mapping[str, Method]
    optional: frozenset[str] = frozenset()  # left out where a corpus lacks the means

    def __post_init__(self) -> None:
        for name, count in Counter([*self.splits, *self.perturbations]).items():
            if count > 1:
                message = f"a split and a perturbation are both called {name}. Rename one."
                raise HardsplitError(message)


@dataclass(frozen=True, kw_only=True)
class Execution:
    """Where trials run.

    :param jobs: How many trials run at once. By default, as many as cores and memory allow.
    :param gpus: The GPUs to use, each with one trial at a time.
    :param scheduler: The address of a dask scheduler to send the trials to.
    :param on_progress: Called with the number of trials done, fractions included, and of all.
    """

    jobs: int | None = None
    gpus: Sequence[int] = ()
    scheduler: str | None = None
    on_progress: Callable[[float, int], None] | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1:
            raise HardsplitError(f"jobs is {self.jobs}. It must be 1 or more.")


@dataclass(frozen=True, kw_only=True)
class Study:
    """All that the user asks for. The command line, the API and the project only build one."""

    datasets: Sequence[Dataset]
    conditions: Conditions
    learners: Mapping[str, Sequence[Learner]]  # for each language of the datasets
    workspace: Path  # holds the corpora and the trials
    name: str = "audit"  # among the studies that share the workspace
    repeats: int = 3
    seed: int = 0
    controls: bool = True
    learning_curve: bool = False  # on `CURVE_SPLITS`
    is_stress_test: bool = False  # the models are finished, and each corpus is all test
    seeks_drops: bool = True  # false for the one model behind `forecast`, `select` or `improve`
    model_labels: Mapping[str, str] = field(default_factory=dict)  # their label map, as given
    execution: Execution = field(default_factory=Execution)

    def __post_init__(self) -> None:
        if not 1 <= self.repeats <= MAX_REPEATS:
            raise HardsplitError(f"repeats is {self.repeats}. It must be from 1 to {MAX_REPEATS}.")

    @property
    def seeds(self) -> list[int]:
        """A seed for each repeat. Studies with different seeds share none."""
        return [(self.seed * MAX_REPEATS + repeat) % 2**32 for repeat in range(self.repeats)]


def audit_study(
    dataset: Dataset,
    choice: "ConfigChoice",
    splits: Names,
    perturbations: Names,
    options: Options,
    *,
    workspace: Path,
    repeats: int,
    seed: int,
    controls: bool,
    execution: Execution,
    learning_curve: bool = False,
) -> Study:
    """The study of one corpus under the chosen configs."""
    from hardsplit.learners.choice import choose_learners

    import_code(choice.code)
    corpus = dataset.corpus
    return Study(
        datasets=[dataset],
        conditions=choose_conditions(corpus, splits, perturbations, options, learning_curve),
        learners={corpus.lang: choose_learners(choice, corpus.lang, workspace)},
        workspace=workspace,
        repeats=repeats,
        seed=seed,
        controls=controls,
        learning_curve=learning_curve,
        execution=execution,
    )


def stress_study(
    dataset: Dataset,
    name: str,
    model: Model,
    perturbations: Names,
    options: Options,
    *,
    repeats: int,
    seed: int,
) -> Study:
    """The study whose learner returns a finished model. `dataset.label_map` maps its labels."""
    from hardsplit.learners.finished import FinishedModel

    known = {*model.labels, *dataset.corpus.labels}
    known |= {name for name in dataset.label_map if name.startswith("LABEL_")}  # unnamed classes
    for label in dataset.label_map.keys() - known if model.labels else ():
        raise unknown_name("label in the label map", label, known)
    dropped = {label: new for label, new in dataset.label_map.items() if new == DROPPED}
    gold = relabel_corpus(dataset.corpus, dropped)
    if not gold.labels:
        raise UnsuitableCorpusError("the test set has no mentions to score.")
    return Study(
        datasets=[replace(dataset, corpus=gold, label_map={})],
        conditions=choose_conditions(gold, ["standard"], perturbations, options),
        learners={gold.lang: [FinishedModel(name, model, gold.labels, dataset.label_map)]},
        workspace=Path(),
        repeats=repeats,
        seed=seed,
        controls=False,
        is_stress_test=True,
        model_labels=dataset.label_map,
    )


def choose_conditions(
    corpus: Corpus, splits: Names, perturbations: Names, options: Options, curve: bool = False
) -> Conditions:
    """Conditions from names and loose options. Where no names are given, try the usual ones."""
    usual = baseline_of(corpus), *USUAL_SPLITS
    splits, perturbations = as_names(splits), as_names(perturbations)
    split_names = _short_names(
        splitter, [*(usual if splits is None else splits), *CURVE_SPLITS * curve]
    )
    perturbation_names = _short_names(
        perturbation, USUAL_PERTURBATIONS if perturbations is None else perturbations
    )
    taken = {name: [*splitter.option_names(name), *SHARED_OPTIONS] for name in split_names}
    taken |= {name: perturbation.option_names(name) for name in perturbation_names}
    own = _distribute(options, taken)
    optional = {*USUAL_SPLITS} if splits is None else set()
    optional |= {*USUAL_PERTURBATIONS} if perturbations is None else set()
    # Whoever sets an option of one condition wants that condition.
    optional -= {name for name in optional if own[name].keys() - {*SHARED_OPTIONS}}
    return Conditions(
        {name: split_spec(name, own[name]) for name in split_names},
        {name: perturbation_method(name, own[name]) for name in perturbation_names},
        frozenset(optional),
    )


def baseline_of(corpus: Corpus) -> str:
    """The split that others stand beside, and whose models perturbations reuse."""
    return "standard" if "test" in corpus.standard else "random"


def read_external(sources: Sequence[Source], options: ReadOptions | None) -> dict[str, Corpus]:
    """Samples from elsewhere, named after their files."""
    samples = {}
    for number, source in enumerate(sources, 1):
        name = Path(source).name if isinstance(source, str | Path) else f"sample {number}"
        name = f"{name} ({number})" if name in samples else name
        samples[name] = read_corpus(source, options, purpose="gold")
    return samples


def _short_names(registry: Registry, names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(registry.short_name(name) for name in names))


def _distribute(options: Options, taken: Mapping[str, Sequence[str]]) -> dict[str, Options]:
    """An option is `NAME.KEY` for one condition, or `KEY` for all that take it."""
    own: dict[str, dict[str, object]] = {name: {} for name in taken}
    for full_key, value in sorted(options.items(), key=lambda item: "." in item[0]):
        name, _, key = full_key.rpartition(".")
        key = key.replace("-", "_")
        if name and name not in taken:
            raise unknown_name("split or perturbation of this audit", name, taken)
        takers = [name] if name else [each for each in taken if key in taken[each]]
        if not takers:
            raise unknown_name("option", key, {known for keys in taken.values() for known in keys})
        if key == "values" and len(takers) > 1:
            raise HardsplitError(f"say whose values these are: {takers[0]}.values={value}.")
        for taker in takers:
            own[taker][key] = value
            if taker == "standard" and key in GROUPING_OPTIONS:
                own[taker]["keep_parts"] = not name  # its control and intervals get the groups
    return dict(own)
