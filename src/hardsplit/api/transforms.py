"""Split and perturb `Doc`s."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from spacy.tokens import Doc

from hardsplit.core.errors import HardsplitError
from hardsplit.core.memory import without_collection
from hardsplit.formats import ReadOptions, Source, read_corpus
from hardsplit.formats.spacy_docs.encoding import to_docs
from hardsplit.perturbations import perturb_corpus, perturbation_method
from hardsplit.splitters import split_corpus, split_spec
from hardsplit.splitters.description import split_notes
from hardsplit.store.manifest import to_manifest

logger = logging.getLogger(__name__)


@dataclass(frozen=True, repr=False)
class SplitDocs:
    """The user's own `Doc` objects, in parts.

    :param train: The training set.
    :param dev: The set that checkpoints are picked on.
    :param test: The test set.
    :param tune: Empty unless `tune=True` was given.
    :param details: What the splitter reports, such as a threshold.
    :param manifest: What `split.json` would hold.
    """

    train: list[Doc]
    dev: list[Doc]
    test: list[Doc]
    tune: list[Doc]
    details: Mapping[str, Any]
    manifest: Mapping[str, Any]

    def __repr__(self) -> str:
        return f"SplitDocs({self.manifest['method']}: {self.details['documents']})"


class PerturbedDocs(list[Doc]):
    """New `Doc`s. `changed_mentions` and `changed_documents` count what changed."""

    changed_mentions: int
    changed_documents: int


def split(
    docs: Iterable[Doc],
    method: str = "random",
    *,
    seed: int = 0,
    reading: ReadOptions | None = None,
    **options: Any,
) -> SplitDocs:
    """Divide `Doc`s into train, dev and test.

    :param docs: The `Doc`s to divide.
    :param method: The splitter's name, such as "entity-disjoint".
    :param seed: The same seed gives the same result.
    :param reading: Where the mentions are, and what to do where they overlap.
    :param options: Those of `--set`, and `test_size` and `dev_size`.
    """
    found = folds(docs, method, seed=seed, reading=reading, **options)
    if len(found) > 1:
        raise HardsplitError(f"{method} gives {len(found)} folds. Call hardsplit.folds() for them.")
    return found[0]


def folds(
    docs: Iterable[Doc],
    method: str = "kfold",
    *,
    seed: int = 0,
    reading: ReadOptions | None = None,
    **options: Any,
) -> list[SplitDocs]:
    """Like `split`, for methods that give several folds.

    :param docs: The `Doc`s to divide.
    :param method: The splitter's name, such as "entity-disjoint".
    :param seed: The same seed gives the same result.
    :param reading: Where the mentions are, and what to do where they overlap.
    :param options: Those of `--set`, and `test_size` and `dev_size`.
    """
    spec, own = split_spec(method, options), _listed(docs)
    corpus = read_corpus(own, reading, purpose="text")  # each Doc goes into some part
    if options.get("features") == "vectors" and own[0].vocab.vectors_length:
        corpus = replace(corpus, vectors=np.array([doc.vector for doc in own]))
    splits = split_corpus(corpus, spec, seed)
    for note in split_notes(splits, method):
        logger.warning("%s", note)
    return [
        SplitDocs(
            **{
                part: [own[index] for index in each.indices.get(part, ())]
                for part in ("train", "dev", "test", "tune")
            },
            details=each.details,
            manifest=to_manifest(each),
        )
        for each in splits
    ]


@without_collection()
def perturb(
    docs: Iterable[Doc],
    method: str = "entity-switch",
    *,
    seed: int = 0,
    train: Source | None = None,
    reading: ReadOptions | None = None,
    **options: Any,
) -> PerturbedDocs:
    """Rewritten copies, with annotations and `user_data`. The given `Doc`s stay as they are.

    :param docs: The `Doc`s to rewrite.
    :param method: The perturbation's name, such as "typos".
    :param seed: The same seed gives the same result.
    :param train: The training set, which "unseen-swap" needs.
    :param reading: Where the mentions are, and what to do where they overlap.
    :param options: Those of `--set`.
    """
    chosen, own = perturbation_method(method, options), _listed(docs)
    known = None if train is None else read_corpus(train, reading)
    done = perturb_corpus(read_corpus(own, reading, purpose="text"), chosen, seed, train=known)
    copies = PerturbedDocs(to_docs(done.corpus.documents, own[0].vocab))
    copies.changed_mentions = done.changed_mentions.total()
    copies.changed_documents = done.changed_documents
    return copies


def _listed(docs: Iterable[Doc]) -> list[Doc]:
    own = list(docs) if isinstance(docs, Iterable) else [docs]
    if not all(isinstance(doc, Doc) for doc in own):
        raise HardsplitError("expected a list of spaCy Docs. hardsplit.read(PATH) gives one.")
    return own
