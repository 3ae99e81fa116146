"""What a model and a learner are, and the one way in which a model is shown a test set."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

from hardsplit.core.corpus import Corpus
from hardsplit.core.document import Document, Mention
from hardsplit.scoring.alignment import as_error
from hardsplit.scoring.counts import Scored, count_matches

MODEL = "model-best"  # in a trial's folder


class Text(NamedTuple):
    """All that a model may know of a test document. None of it depends on the gold mentions."""

    text: str
    words: tuple[str, ...] | None  # only if the corpus came as tokens, without their spacing
    sentence_starts: tuple[int, ...]  # in characters
    where: str = ""  # its file and line, for messages

    @classmethod
    def of(cls, document: Document) -> "Text":
        """A reader cuts running text wherever a mention needs it, so those tokens stay hidden."""
        offsets = document.offsets()
        words = document.words if document.spaces is None else None
        starts = tuple(offsets[start] for start in document.sentence_starts)
        return cls(document.text(), words, starts, document.where)


class TextSpan(NamedTuple):
    """A predicted mention, in characters."""

    start: int
    end: int
    label: str
    confidence: float | None = None  # from 0 to 1, if the model has one
    exact: bool = False  # whether it is wrong if it starts or ends inside a gold token


class Model(Protocol):
    """Anything that finds mentions in text."""

    @property
    def labels(self) -> Collection[str]:
        """The labels that it is known to predict."""

    @property
    def version(self) -> str | None:
        """Which one it is among the models of its name, if it says."""

    def predict(self, texts: Sequence[Text]) -> list[list[TextSpan]]:
        """The mentions of each text."""


@dataclass(frozen=True)
class TrainingData:
    """What one training gets: two files and a seed. They are `.spacy` unless it reads subsets."""

    train: Path
    dev: Path
    seed: int


class Learner(Protocol):
    """Anything that makes a model from a training set and a seed."""

    @property
    def name(self) -> str:
        """What the results call it."""

    @property
    def fingerprint(self) -> str | None:
        """A hash of all that changes its models, besides the data. None if it needs no training."""

    @property
    def version(self) -> str | None:
        """What the results record of it: its fingerprint, or a finished model's version."""

    @property
    def needs(self) -> "Needs":
        """What a process must have in order to run it."""

    @property
    def notes(self) -> Sequence[str]:
        """What a reader of its scores should know."""

    def recipe(self, data: TrainingData) -> Mapping[str, bytes]:
        """Files that let the user repeat the training without hardsplit, by name."""

    def train(
        self, data: TrainingData, folder: Path, *, gpu: int, on_progress: Callable[[float], None]
    ) -> None:
        """Train, and save the model as `folder / MODEL`. `on_progress` takes the share done."""

    def load(self, folder: Path, *, gpu: int) -> AbstractContextManager[Model]:
        """The model that `train` saved in `folder`."""


@dataclass(frozen=True, kw_only=True)
class Needs:
    """What a learner asks of the process that runs it."""

    code: tuple[Path, ...] = ()  # the user's files, to import first
    libraries: tuple[str, ...] = ()  # whose versions change its models
    gigabytes: int = 1
    blas: bool = False  # whether it multiplies matrices
    reads_subsets: bool = False  # whether its sets can be subset files
    saves_model: bool = True  # if not, a trial is evaluated as soon as it has trained


def on_gold_tokens(spans: Sequence[TextSpan], document: Document) -> list[Mention]:
    """Each span as the gold tokens that it touches, which is how `spacy evaluate` aligns them."""
    starts, mentions = document.offsets() if spans else [], []
    for start, end, label, _, exact in spans:
        first, last = bisect_right(starts, start) - 1, bisect_left(starts, end) - 1
        mention = Mention(first, last + 1, label)
        fits = (start, end) == (starts[first], starts[last] + len(document.words[last]))
        mentions.append(as_error(mention, document) if exact and not fits else mention)
    return mentions


def scored_spans(gold: Corpus, spans: Sequence[Sequence[TextSpan]]) -> Scored:
    """A model's spans in each document, put on the gold tokens and counted."""
    mentions = [on_gold_tokens(own, document) for own, document in zip(spans, gold, strict=True)]
    sure = [span.confidence for own in spans for span in own if span.confidence is not None]
    is_sure_of_all = len(sure) == sum(map(len, spans))
    return Scored(
        mentions, count_matches(gold, mentions), sure if sure and is_sure_of_all else None
    )
