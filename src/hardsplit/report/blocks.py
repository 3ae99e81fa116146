"""The parts that a page is made of. `templates/blocks.html` shows each; a `str` is a paragraph."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from hardsplit.report.plots import Plot
from hardsplit.report.table import Table

Topic = Literal["data", "score", "drops", "why", "next", "errors", "repeat"]
Block: TypeAlias = "str | Heading | Bullets | Advice | Fold | Quotes | Plot | Table"

# The reader's questions in their order, each with its short name.
QUESTIONS: Mapping[Topic, tuple[str, str]] = {
    "data": ("Data", "Can I trust this data?"),
    "score": ("Score", "What will I score?"),
    "drops": ("Drops", "Which drops are real?"),
    "why": ("Why", "Why does the model fail?"),
    "next": ("Next", "What should I do?"),
    "errors": ("Errors", "Show me the errors"),
    "repeat": ("Repeat", "How do I repeat this?"),
}


@dataclass(frozen=True)
class Finding:
    """A short answer to one question. The section of that topic holds its evidence."""

    topic: Topic
    text: str
    command: str = ""

    @property
    def name(self) -> str:
        """The short name of its question."""
        return QUESTIONS[self.topic][0]


@dataclass(frozen=True)
class Heading:
    """A title inside a section."""

    text: str


@dataclass(frozen=True)
class Bullets:
    """A list of sentences."""

    items: Sequence[str]


@dataclass(frozen=True)
class Advice:
    """Something to do, why, and the commands that do it."""

    title: str
    text: str
    commands: Sequence[str]


@dataclass(frozen=True)
class Fold:
    """Blocks that the reader can open and close."""

    title: str
    blocks: Sequence[Block]
    is_open: bool = False


@dataclass(frozen=True)
class Quotes:
    """The most frequent errors that pass some filters, with a link to all that do."""

    title: str
    filters: Mapping[str, str]


@dataclass(frozen=True)
class Section:
    """The answer to one question. `title` replaces the usual question."""

    topic: Topic
    blocks: Sequence[Block]
    title: str = ""
