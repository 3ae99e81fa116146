"""The sets of documents that trials use, and the splits behind them, cached under `corpus/`."""

import json
import re
import threading
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from hardsplit.core.corpus import Corpus, Indices
from hardsplit.core.hashing import digest
from hardsplit.core.split import Split
from hardsplit.formats.subsets import SUBSET_SUFFIX, Subset
from hardsplit.splitters import SplitSpec, split_corpus
from hardsplit.splitters.annotation import annotating_pipeline
from hardsplit.store.atomic import json_bytes
from hardsplit.store.fingerprints import package_fingerprint, path_fingerprint
from hardsplit.store.manifest import from_manifest, to_manifest
from hardsplit.store.outputs import write_recorded, written_by_us

KEY_LENGTH = 16
SET_FILE = re.compile(rf".*-(?P<key>[0-9a-f]{{{KEY_LENGTH}}})\.(spacy|subset)")
_writing_whole = threading.Lock()  # every worker's thread needs that file first


def corpus_folder(workspace: Path, *names: str) -> Path:
    """The folder for a dataset, or for one of its conditions."""
    return workspace.joinpath("corpus", *map(safe_name, names))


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
    whole: "DocumentSet | None" = None  # the dataset, if these are some of its documents

    @cached_property
    def key(self) -> str:
        """A hash of the documents, and of the code that writes them."""
        writer = package_fingerprint("hardsplit.formats.spacy_docs.encoding")
        return digest(self.corpus.document_digests, self.corpus.has_overlaps, writer)[:KEY_LENGTH]

    @property
    def path(self) -> Path:
        """Where `write` puts the `.spacy` file."""
        return self.stem.with_name(f"{self.stem.name}-{self.key}.spacy").resolve()

    @property
    def tokens(self) -> int:
        """Its size, with copies counted each time."""
        return int(self.corpus.lengths.sum())

    def stored(self, as_subset: bool) -> Path:
        """Its subset file if that is wanted and it can have one, or else its `.spacy` file."""
        return self.path.with_suffix(SUBSET_SUFFIX) if as_subset and self.whole else self.path

    def write(self, as_subset: bool = False) -> None:
        """Write the file, unless it is there and whole."""
        from hardsplit.formats.spacy_docs.encoding import docbin_bytes

        path = self.stored(as_subset)
        if self.whole and path != self.path:
            with _writing_whole:
                self.whole.write()
            write_recorded(path, Subset(self.whole.path, self.numbers.tolist()).to_bytes(path))
        elif not written_by_us(path):
            write_recorded(path, docbin_bytes(self.corpus, metadata=False))


def stored_splits(corpus: Corpus, spec: SplitSpec, seed: int, folder: Path) -> list[Split]:
    """Like `split_corpus`, with each fold's manifest a line of a file in `folder`."""
    module = spec.method.function.__module__
    pipeline = annotating_pipeline(corpus, spec)
    key = digest(
        corpus.digest,
        {part: list(indices) for part, indices in corpus.standard.items()},
        [corpus.lang, spec.method.registered_name, spec.arguments(), seed],
        pipeline and path_fingerprint(pipeline),
        package_fingerprint("hardsplit.splitters", module),
    )
    path = folder / f"splits-{key[:KEY_LENGTH]}.jsonl"
    # A user's splitter can depend on anything, so it is always run.
    if module.startswith("hardsplit.") and written_by_us(path):
        content = path.read_bytes()
    else:
        content = b"".join(json_bytes(to_manifest(s)) for s in split_corpus(corpus, spec, seed))
        write_recorded(path, content)
    return [from_manifest(json.loads(line)) for line in content.splitlines()]
