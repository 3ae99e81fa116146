"""Groups: documents that stay on one side of every split and count as one piece of evidence."""

import re
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from scipy.sparse import block_array, csr_array, hstack
from scipy.sparse.csgraph import connected_components

from hardsplit.core.corpus import Corpus, Counts, Indices, count_features, number_values
from hardsplit.core.document import Document
from hardsplit.core.duplicates import copy_clusters, near_duplicate_clusters, renumbered
from hardsplit.core.errors import UnsuitableCorpusError, unknown_name
from hardsplit.core.joining import join_documents
from hardsplit.core.memory import without_collection
from hardsplit.core.neighbours import find_passages

_DOCUMENT_FIELD = re.compile(
    r"(source|parent|orig(inal)?)?[ _.-]?"
    r"((doc(ument)?|article|story|paper)([ _.-]?(id|idx|key|no|number|name|url))?|ur[li])|pmid|doi"
)
_FEWEST_FIELD_VALUES = 5
_LARGEST_JOINED_SHARE = 0.05


@dataclass(frozen=True)
class Grouping:
    """The rules that form groups."""

    by: tuple[str, ...] = ()  # metadata fields; they replace the search for documents
    near_duplicates: bool | None = None  # True: all similar texts; False: exact copies only
    auto_groups: bool = True  # find copies, and the documents that sentences came from


@dataclass(frozen=True, eq=False)
class Groups:
    """The groups of one corpus."""

    corpus: Corpus
    numbers: Indices  # each document's group, in order of first appearance
    copies: Indices  # a number for each document that its copies share
    by: tuple[str, ...] = ()  # the fields that the user named
    fields: tuple[str, ...] = ()  # those, or the one that was found
    reasons: tuple[str, ...] = ()  # what was found without being asked for, as sentences

    @cached_property
    def rows(self) -> list[Indices]:
        """The documents of each group."""
        ends = np.cumsum(np.bincount(self.numbers))[:-1]
        return np.split(np.argsort(self.numbers, kind="stable"), ends)

    @cached_property
    def units(self) -> Corpus:
        """The corpus as splitters see it, with each group merged into one row."""
        corpus, numbers = self.corpus, self.numbers
        if not self.fields and numbers[-1] == len(corpus) - 1:
            return corpus
        standard, claimed = {}, np.empty(0, np.intp)
        for part in ("test", "dev", "train"):  # a group that touches test goes to test
            if part in corpus.standard:
                standard[part] = np.setdiff1d(numbers[corpus.standard[part]], claimed).tolist()
                claimed = np.union1d(claimed, standard[part])
        vectors = corpus.vectors
        if vectors is not None:
            places = numbers, np.arange(len(numbers))
            vectors = csr_array((np.ones(len(numbers)), places)) @ vectors
        with without_collection():
            members = [[corpus[index] for index in row.tolist()] for row in self.rows]
            merged = [*map(join_documents, members)]
        return Corpus(merged, corpus.lang, standard, members, self.by, vectors)

    def documents(self, chosen: Indices) -> Indices:
        """The documents of the chosen groups, as often as each was chosen."""
        times = np.bincount(chosen, minlength=len(self.units))
        return np.arange(len(self.numbers)).repeat(times[self.numbers])

    def within_standard_parts(self) -> "Groups":
        """These groups, cut where the corpus's own partition cuts them."""
        parts = np.zeros(len(self.numbers), np.intp)
        for number, indices in enumerate(self.corpus.standard.values()):
            parts[list(indices)] = number
        numbers = renumbered(self.numbers * (1 + parts.max()) + parts)
        return replace(self, numbers=numbers, copies=np.arange(len(numbers)))


@lru_cache(maxsize=4)
def find_groups(corpus: Corpus, grouping: Grouping) -> Groups:
    """Group a corpus's documents by their fields or their neighbours, and with their copies."""
    copies = _find_copies(corpus, grouping)
    first_copies = np.unique(copies, return_index=True)[1]
    reasons = []
    if repeated := len(corpus) - len(first_copies):
        reasons.append(
            f"Copies stay together: {repeated:,} of {len(corpus):,} documents repeat an earlier "
            "one exactly or nearly"
        )
    numbers, fields = copies, grouping.by
    if fields:
        links = hstack([field_counts(corpus, name).matrix for name in fields], format="csr")
        numbers = _join_by_copies(_linked_rows(links), copies)
    elif grouping.auto_groups and (found := _document_field(corpus)):
        numbers, fields = _join_by_copies(found[1], copies), (found[0],)
        reasons.append(f"Records with the same {fields[0]} stay together, as one document")
    elif grouping.auto_groups and all(len(document.sentence_starts) == 1 for document in corpus):
        passages = find_passages([corpus[index] for index in first_copies.tolist()])
        if passages is not None:
            numbers = passages[copies]  # a copy joins the passage of its first occurrence
            reasons.append(
                "The corpus marks no documents, but neighbouring sentences share names far above "
                f"chance. They stay together, in {passages.max() + 1:,} passages"
            )
    return Groups(corpus, renumbered(numbers), copies, grouping.by, fields, tuple(reasons))


def field_value(document: Document, name: str, corpus: Corpus) -> str:
    """A document's value of a metadata field, which every document of `corpus` must have."""
    key = name.strip().casefold()
    if (value := document.fields().get(key)) is not None:
        return value
    if key not in corpus.field_names:
        raise UnsuitableCorpusError(str(unknown_name("metadata field", name, corpus.field_names)))
    message = f"this document has no {name}, though others have. Give each document one."
    raise UnsuitableCorpusError(message, where=document.where)


def field_counts(corpus: Corpus, name: str) -> Counts:
    """Which values of a metadata field each row has. Letter case makes no difference."""
    return count_features(
        [[field_value(d, name, corpus).casefold() for d in row] for row in corpus.originals()]
    )


def _find_copies(corpus: Corpus, grouping: Grouping) -> Indices:
    if grouping.near_duplicates:
        return renumbered(near_duplicate_clusters([document.words for document in corpus]))
    if not grouping.auto_groups:
        return np.arange(len(corpus))
    return copy_clusters(corpus) if grouping.near_duplicates is None else corpus.text_numbers


def _document_field(corpus: Corpus) -> tuple[str, Indices] | None:
    """The field that names each record's document, and a number for each document."""
    found = []
    for name in filter(_DOCUMENT_FIELD.fullmatch, corpus.field_names):
        values = (d.fields().get(name, "").casefold() or index for index, d in enumerate(corpus))
        numbers = number_values(values)[0]
        sizes = np.bincount(numbers)
        # A value that most records share names the dataset, not a document.
        if len(sizes) >= _FEWEST_FIELD_VALUES and 1 < sizes.max() <= len(corpus) / 2:
            found.append((name, numbers))
    return min(found, key=lambda each: each[1].max(), default=None)


def _linked_rows(incidence: csr_array) -> Indices:
    """Number the sets of rows that are connected through shared columns."""
    graph = block_array([[None, incidence], [incidence.T, None]])
    return renumbered(connected_components(graph, directed=False)[1][: incidence.shape[0]])


def _join_by_copies(groups: Indices, copies: Indices) -> Indices:
    """Join groups that share copies, unless that makes one so large that it skews the splits.

    A line that every article repeats would otherwise join them all. A split leaves the copies
    that stay apart out of its training set.
    """
    from scipy.cluster.hierarchy import DisjointSet

    sizes = np.bincount(groups)
    shared: dict[int, set[int]] = {}
    for index in np.flatnonzero(np.bincount(copies)[copies] > 1).tolist():
        shared.setdefault(int(copies[index]), set()).add(int(groups[index]))
    joined = DisjointSet(range(len(sizes)))
    for holders in sorted(shared.values(), key=len):
        roots = list({joined[group] for group in holders})
        if (total := sizes[roots].sum()) <= _LARGEST_JOINED_SHARE * len(groups):
            for root in roots[1:]:
                joined.merge(roots[0], root)
            sizes[joined[roots[0]]] = total
    return np.array([joined[group] for group in range(len(sizes))])[groups]
