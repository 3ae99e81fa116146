"""Where a study keeps its corpora and trials, and the sets of documents that trials use."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from hardsplit.core.corpus import Corpus, Indices
from hardsplit.core.hashing import digest
from hardsplit.store.atomic import write_atomically

KEY_LENGTH = 16


@dataclass(frozen=True)
class Workspace:
    root: Path

    @property
    def training(self) -> Path:
        return self.root / "training"

    def corpus(self, *names: str) -> Path:
        return self.root.joinpath("corpus", *map(safe_name, names))


def safe_name(name: str) -> str:
    """One harmless path component. Different names stay different."""
    plain = re.sub(r"[^A-Za-z0-9_-]+", "-", name)[:60]
    return plain if plain == name and name else f"{plain}-{digest(name)[:6]}"


@dataclass(frozen=True, eq=False)
class DocumentSet:
    """Documents to train or test on, stored under the hash of their content."""

    corpus: Corpus
    numbers: Indices  # in the dataset; a perturbed document keeps its number
    stem: Path

    @cached_property
    def key(self) -> str:
        return digest(self.corpus.document_digests)[:KEY_LENGTH]

    @property
    def path(self) -> Path:
        return self.stem.with_name(f"{self.stem.name}-{self.key}.spacy")

    @property
    def tokens(self) -> int:
        return int(self.corpus.lengths.sum())

    def write(self) -> None:
        from hardsplit.formats.spacy_docs.encoding import docbin_bytes

        if not self.path.exists():
            write_atomically(self.path, docbin_bytes(self.corpus, gold_tokens=True))
