"""Which labels an entity switch works on, and what kind of name each holds."""

from collections.abc import Container, Iterator, Sequence

from hardsplit.core.corpus import Corpus
from hardsplit.core.errors import HardsplitError, UnsuitableCorpusError, unknown_name
from hardsplit.core.labels import KINDS, kind_of
from hardsplit.perturbations.switching.drawing import main_script


def find_targets(
    corpus: Corpus, labels: Sequence[str], lists: Sequence[str]
) -> tuple[dict[str, str], dict[str, str]]:
    """The kind of each label to switch, and the file for each that has a list."""
    files = {}
    for entry in lists:
        label, _, file = entry.partition(":")
        if not file:
            raise HardsplitError(
                f"lists={entry} lacks a label. Write LABEL:FILE, as in ORG:orgs.txt."
            )
        files[_in_corpus(label, corpus)] = file
    kinds = {label: kind_of(label) or "listed" for label in files}
    for entry in labels:
        label, _, kind = entry.partition(":")
        label = _in_corpus(label, corpus)
        if kind and kind_of(kind) is None:
            raise unknown_name("kind of name", kind, KINDS)
        kinds[label] = kind_of(kind or label) or kinds.get(label, "")
        if not kinds[label]:
            raise HardsplitError(
                f"say what {label} holds: labels={label}:person, :place or :organisation. "
                f"Or bring names for it: lists={label}:FILE."
            )
    kinds = kinds or {label: "person" for label in corpus.labels if kind_of(label) == "person"}
    if not kinds:
        raise UnsuitableCorpusError(
            f"there is no person label among {', '.join(corpus.labels) or 'no labels'}. "
            "Name it with --set labels=LABEL:person."
        )
    return kinds, files


def mention_words(corpus: Corpus, labels: Container[str]) -> Iterator[str]:
    """The tokens of the mentions with those labels."""
    for document in corpus:
        for start, end, label in document.mentions:
            if label in labels:
                yield from document.words[start:end]


def script_of_mentions(corpus: Corpus, labels: Container[str]) -> str:
    """The script that most of those mentions are in."""
    return main_script(mention_words(corpus, labels))


def _in_corpus(label: str, corpus: Corpus) -> str:
    spellings = {known.casefold(): known for known in corpus.labels}
    if label.casefold() not in spellings:
        raise UnsuitableCorpusError(str(unknown_name("label", label, corpus.labels)))
    return spellings[label.casefold()]
