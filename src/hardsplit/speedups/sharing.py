"""The trials of an audit share their documents, so a worker makes each one's `Example` once."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import Any
from unittest.mock import patch

from confection import Config
from spacy import util
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Corpus, Example, initialize
from spacy.vocab import Vocab

from hardsplit.core.memory import without_collection
from hardsplit.formats.subsets import SUBSET_SUFFIX, Subset

_LONGEST_SHARED = 20_000  # tokens; spaCy may refuse a longer text, which a trial need not train on


class _Shared:
    """A vocabulary, and a file's documents and examples in it."""

    def __init__(self) -> None:
        self.vocab: Vocab | None = None
        self.count = 0
        self.docs: dict[int, Doc] = {}  # by number
        self.examples: dict[int, Example] = {}  # by the id of the gold Doc


_current: ContextVar[tuple[Path, _Shared] | None] = ContextVar("shared", default=None)


@lru_cache(maxsize=2)
def _shared(source: Path, settings: str) -> _Shared:
    return _Shared()


@contextmanager
def shared_examples(config: Config, train: Path) -> Iterator[None]:
    """Within this, `init_nlp` goes on with the vocabulary and the examples of an earlier training.

    Nothing in the config may change either of them.
    """
    if train.suffix != SUBSET_SUFFIX:
        yield
        return
    source, own = Subset.read(train).source, config.interpolate()
    settings = [own["nlp"][key] for key in ("lang", "tokenizer", "vectors")]
    settings += [value for key, value in own["initialize"].items() if key != "components"]
    shared = _shared(source, json.dumps(settings))
    token = _current.set((source, shared))
    load = partial(
        util.load_model_from_config, vocab=True if shared.vocab is None else shared.vocab
    )
    try:
        with patch.object(initialize, "load_model_from_config", load):
            yield
    finally:
        _current.reset(token)


class _SubsetCorpus(Corpus):
    def __init__(self, subset: Subset, **options: Any) -> None:
        super().__init__(subset.source, **options)
        self._subset, self._made = subset, dict[int, Example]()

    def __call__(self, nlp: Language) -> Iterator[Example]:
        source, shared = _current.get() or (None, _Shared())
        is_shared, wanted = source == self._subset.source, set(self._subset.numbers)
        shared = shared if is_shared else _Shared()
        if shared.vocab is None:
            stored = DocBin().from_disk(self.path)
            docs = enumerate(stored.get_docs(nlp.vocab))
            with without_collection():
                shared.docs = {n: doc for n, doc in docs if is_shared or n in wanted}
                # All at once, so that the vocabulary does not depend on which trials came before.
                for doc in shared.docs.values() if is_shared else ():
                    if len(doc) <= _LONGEST_SHARED:
                        shared.examples[id(doc)] = super()._make_example(nlp, doc, False)
            shared.vocab, shared.count = nlp.vocab, len(stored)
        self._subset.check(shared.count)
        self._docs, self._made = shared.docs, shared.examples
        return super().__call__(nlp)

    def read_docbin(self, vocab: Vocab, locs: Iterable[str | Path]) -> Iterator[Doc]:
        docs = (self._docs[number] for number in self._subset.numbers)
        return islice(filter(len, docs), self.limit if self.limit >= 1 else None)

    def _make_example(self, nlp: Language, reference: Doc, gold_preproc: bool) -> Example:
        made = None if gold_preproc else self._made.get(id(reference))
        return super()._make_example(nlp, reference, gold_preproc) if made is None else made


def read_corpus(
    path: Path | None,
    gold_preproc: bool = False,
    max_length: int = 0,
    limit: int = 0,
    augmenter: Callable[..., Any] | None = None,
) -> Callable[[Language], Iterable[Example]]:
    """`spacy.Corpus.v1`, which also reads hardsplit's subset files."""
    options: dict[str, Any] = {"gold_preproc": gold_preproc, "max_length": max_length}
    options |= {"limit": limit, "augmenter": augmenter}
    if path is not None and Path(path).suffix == SUBSET_SUFFIX:
        return _SubsetCorpus(Subset.read(Path(path)), **options)
    reader: Corpus = util.registry.readers.get("spacy.Corpus.v1")(path, **options)
    return reader
