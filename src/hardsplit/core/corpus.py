"""A sequence of documents, with the arrays that splitters work on."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, count
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from hardsplit.core.document import Document
from hardsplit.core.hashing import digest
from hardsplit.core.overlaps import first_overlap

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Indices: TypeAlias = NDArray[np.intp]
Floats: TypeAlias = NDArray[np.float64]


class Counts(NamedTuple):
    """A sparse documents × features matrix, and what each column counts."""

    matrix: csr_array
    columns: list[Any]


def number_values(values: Iterable[Hashable]) -> tuple[Indices, list[Any]]:
    """Number the distinct values in order of first appearance."""
    numbers: defaultdict[Hashable, int] = defaultdict(count().__next__)
    return np.fromiter(map(numbers.__getitem__, values), np.intp), list(numbers)


def count_features(rows: Sequence[Sequence[Hashable]]) -> Counts:
    """Count how often each feature occurs in each row."""
    from scipy.sparse import csr_array

    ids, columns = number_values(chain.from_iterable(rows))
    ends = np.cumsum([0, *map(len, rows)])
    matrix = csr_array((np.ones(len(ids), np.int32), ids, ends), shape=(len(rows), len(columns)))
    matrix.sum_duplicates()
    return Counts(matrix, columns)


def merge_columns(counts: Counts, targets: Sequence[Sequence[Hashable]]) -> Counts:
    """Count each column towards each of its targets."""
    mapping = count_features(targets)
    return Counts(counts.matrix @ mapping.matrix, mapping.columns)


@dataclass(frozen=True, slots=True, kw_only=True)
class Original:
    """What a file held for one document, beyond what models learn from."""

    texts: tuple[str, ...] = ()  # its JSON records, or its lines as one text
    suffixes: tuple[str, ...] = ()  # of the files that can take the texts as they are
    layout: Hashable = None  # texts can share a file only if this is the same
    frame: tuple[str, str] | None = None  # what stands before and after them in such a file
    attributes: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)  # such as HEAD
    cats: Mapping[str, float] | None = None
    rest: tuple[str, ...] = ()  # in words, what only the texts hold


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """The documents that a splitter or a perturbation works on, with arrays that describe them.

    :param documents: One for each row.
    :param lang: A spaCy language code.
    :param standard: The indices of the parts that the corpus came with.
    :param members: If each row is a group, the documents that it merges.
    :param grouped_by: The fields that the user grouped by.
    :param vectors: A row of features for each document, if the user has them.
    :param formats: The format that each of its files was read as.
    :param as_read: What the files held for each document, if that was kept to be written back.
    :param left_out: The positions, among all texts in its files, of those that were not gold.
    :param from_overlapping: Whether it is a part of a corpus in which mentions overlap.
    """

    documents: Sequence[Document]
    lang: str = "en"
    standard: Mapping[str, Sequence[int]] = field(default_factory=dict)
    members: Sequence[Sequence[Document]] | None = None
    grouped_by: Sequence[str] = ()
    vectors: Any = None
    formats: Mapping[str, str] = field(default_factory=dict)
    as_read: Sequence[Original] = ()
    left_out: Sequence[int] = ()
    from_overlapping: bool = False

    def __len__(self) -> int:
        return len(self.documents)

    def __iter__(self) -> Iterator[Document]:
        return iter(self.documents)

    def __getitem__(self, index: int) -> Document:
        return self.documents[index]

    def select(self, indices: Iterable[int]) -> Corpus:
        """A corpus of some documents.

        :param indices: Which ones, in the order wanted.
        """
        chosen = list(indices)
        as_read = [self.as_read[index] for index in chosen] if self.as_read else ()
        documents = [self.documents[index] for index in chosen]
        return Corpus(documents, self.lang, as_read=as_read, from_overlapping=self.has_overlaps)

    def originals(self) -> Sequence[Sequence[Document]]:
        """The documents that each row stands for: itself, unless rows are groups."""
        return self.members or [(document,) for document in self.documents]

    @cached_property
    def sizes(self) -> Indices:
        """How many documents each row stands for."""
        if self.members is None:
            return np.ones(len(self), np.intp)
        return np.fromiter(map(len, self.members), np.intp)

    @cached_property
    def lengths(self) -> Indices:
        """Each row's tokens."""
        return np.fromiter(map(len, self.documents), np.intp)

    @cached_property
    def word_counts(self) -> Counts:
        """Counts of lower-cased words."""
        cased = count_features([document.words for document in self])
        return merge_columns(cased, [(word.lower(),) for word in cased.columns])

    @cached_property
    def mention_counts(self) -> Counts:
        """Counts of (lower-cased text, label) pairs."""
        return count_features([[(d.surface(m).lower(), m.label) for m in d.mentions] for d in self])

    @cached_property
    def exact_mention_counts(self) -> Counts:
        """Counts of (text, label) pairs, which is what makes a mention seen."""
        return count_features([[*map(d.identity, d.mentions)] for d in self])

    @cached_property
    def seen_mentions(self) -> frozenset[tuple[str, str]]:
        """The text and label of each mention: what a model trained on this corpus has seen."""
        return frozenset(d.identity(mention) for d in self for mention in d.mentions)

    @cached_property
    def text_numbers(self) -> Indices:
        """A number for each document, shared by those that differ at most in case and spacing."""
        texts = ("".join("".join(d.words).split()).casefold() for d in self)
        return number_values(text or index for index, text in enumerate(texts))[0]

    def distinct_tokens(self, indices: Indices) -> int:
        """The tokens of some documents, with each text counted once.

        :param indices: Which documents.
        """
        first = np.unique(self.text_numbers[indices], return_index=True)[1]
        return int(self.lengths[indices[first]].sum())

    @cached_property
    def label_counts(self) -> Counts:
        """Counts of each label's mentions."""
        return count_features([[mention.label for mention in d.mentions] for d in self])

    @cached_property
    def labels(self) -> list[str]:
        """The labels that occur, in order."""
        return sorted({mention.label for document in self for mention in document.mentions})

    @cached_property
    def has_overlaps(self) -> bool:
        """Whether mentions overlap in it, or in the corpus that it was selected from."""
        return self.from_overlapping or any(first_overlap(d.mentions) for d in self)

    @cached_property
    def field_names(self) -> list[str]:
        """The lower-cased names of the metadata fields."""
        return sorted({name for document in self if document.meta for name in document.fields()})

    @property
    def document_digests(self) -> list[str]:
        """Each document's hash."""
        return [document.digest for document in self]

    @cached_property
    def digest(self) -> str:
        """A hash of the documents, their order and their metadata."""
        return digest(self.document_digests, [d.fields() if d.meta else {} for d in self])
