"""A spaCy corpus reader, so that plain `spacy train` can train on a named split."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from json import dumps, loads
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from hardsplit.core.corpus import Corpus
from hardsplit.core.errors import HardsplitError, unknown_name
from hardsplit.core.split import Split
from hardsplit.formats import ReadOptions, read_corpus
from hardsplit.formats.spacy_docs.encoding import to_docs
from hardsplit.splitters import split_corpus, split_spec


def split_reader(
    files: list[str],
    method: str,
    part: str,
    seed: int = 0,
    fold: int = 0,
    options: dict[str, Any] | None = None,
) -> Callable[[Language], Iterator[Example]]:
    """Read one part (train, dev, tune or test) of a split of the pooled files.

    As with spaCy's own reader, text is tokenised by the pipeline, and bare tokens are kept.
    """

    def read(nlp: Language) -> Iterator[Example]:
        corpus, splits = _split(tuple(files), str(nlp.lang), method, dumps(options or {}), seed)
        if not 0 <= fold < len(splits):
            raise HardsplitError(f"fold is {fold}. It must be from 0 to {len(splits) - 1}.")
        if part not in splits[fold].indices:
            raise unknown_name("part", part, splits[fold].indices)
        documents = corpus.select(splits[fold].indices[part]).documents
        for gold in to_docs(documents, nlp.vocab, as_spans=corpus.has_overlaps):
            if gold.has_unknown_spaces:
                yield Example(Doc(nlp.vocab, words=[token.text for token in gold]), gold)
            else:
                yield Example(nlp.make_doc(gold.text), gold)

    return read


@lru_cache(maxsize=1)
def _split(
    files: tuple[str, ...], lang: str, method: str, options: str, seed: int
) -> tuple[Corpus, list[Split]]:
    corpus = read_corpus(files, ReadOptions(lang=lang))
    return corpus, split_corpus(corpus, split_spec(method, loads(options)), seed)
