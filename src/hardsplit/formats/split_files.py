"""Write splits as a folder of corpora, each with its manifest."""

from collections.abc import Sequence
from pathlib import Path

from hardsplit.core.corpus import Corpus
from hardsplit.core.split import Split
from hardsplit.formats.originals import can_give_back, original_bytes
from hardsplit.formats.writing import corpus_bytes, report_losses
from hardsplit.store.atomic import json_bytes
from hardsplit.store.manifest import to_manifest
from hardsplit.store.outputs import LEDGER, write_outputs, written_by_us

_NAMES = ("train", "tune", "dev", "test", "split")


def write_splits(
    corpus: Corpus, splits: Sequence[Split], folder: Path, suffix: str, inputs: Sequence[Path] = ()
) -> None:
    """Write each part as a file that ends in `suffix`, and never over one of the `inputs`.

    If that is the format that the corpus came in, the parts hold the user's own records.
    """
    suffix = f".{suffix.lstrip('.')}"
    gives_back = can_give_back(corpus, suffix)
    files = {}
    for split in splits:
        own = folder if len(splits) == 1 else folder / f"fold-{split.fold}"
        for part, indices in split.indices.items():
            path, chosen = own / f"{part}{suffix}", corpus.select(indices)
            files[path] = (
                original_bytes(chosen, suffix) if gives_back else corpus_bytes(chosen, path)
            )
        files[own / "split.json"] = json_bytes(to_manifest(split))
    earlier = [
        path.parent
        for path in (folder / "split.json", *folder.glob("fold-*/split.json"))
        if written_by_us(path)
    ]
    write_outputs(files, inputs=inputs)
    if not gives_back:
        report_losses(corpus, suffix)
    for own in earlier:
        _remove_leftovers(own, {path.resolve() for path in (*files, *inputs)})


def _remove_leftovers(folder: Path, kept: set[Path]) -> None:
    """Parts of an earlier split would pass for parts of the new one."""
    for path in (path for name in _NAMES for path in folder.glob(f"{name}.*")):
        if path.resolve() not in kept and written_by_us(path):
            path.unlink()
    if [path.name for path in folder.iterdir()] == [LEDGER]:
        (folder / LEDGER).unlink()
        folder.rmdir()
