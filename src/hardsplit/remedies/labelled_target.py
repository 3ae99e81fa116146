"""A spaCy reader that repeats a few labelled sentences of the target among the training data."""

from collections.abc import Iterator
from pathlib import Path

from spacy.language import Language
from spacy.training import Corpus, Example

from hardsplit.components.spans_reader import Reader

_MOST_REPEATS = 5
_LARGEST_SHARE = 0.25  # of the source's tokens, beyond which the sentences need no repeating


def labelled_target(source: Reader, labelled: Path) -> Reader:
    """Read `source`, and then the `.spacy` file `labelled` up to five times.

    Without the repeats, a few thousand tokens would drown in a large training set.
    """

    def read(nlp: Language) -> Iterator[Example]:
        tokens = 0
        for example in source(nlp):
            tokens += len(example)
            yield example
        own = list(Corpus(labelled)(nlp))
        repeats = round(_LARGEST_SHARE * tokens / max(1, sum(map(len, own))))
        for _ in range(min(_MOST_REPEATS, max(1, repeats))):
            yield from (example.copy() for example in own)

    return read
