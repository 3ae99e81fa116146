"""Outputs under names that the user chose.

Each folder has a hidden list of the files that hardsplit wrote there, with their hashes. A file
that is not on the list, or has changed since, belongs to the user and is never replaced.
"""

import hashlib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from hardsplit.core.errors import HardsplitError
from hardsplit.core.hashing import file_digest
from hardsplit.store.atomic import write_atomically

LEDGER = ".hardsplit-written"


def written_by_us(path: Path) -> bool:
    """Whether hardsplit wrote this file, and it is neither edited nor damaged."""
    return path.is_file() and _is_listed(path, file_digest(path))


def check_writable(paths: Iterable[Path], *, inputs: Iterable[Path] = ()) -> None:
    """Raise if writing to any of `paths` would destroy an input or a file of the user's."""
    sources = {source.resolve() for source in inputs}
    for path in paths:
        if sources & {path.resolve(), *path.resolve().parents}:
            message = "this is an input, or inside one. Choose another output path."
            raise HardsplitError(message, where=str(path))
        if blocker := next((parent for parent in path.parents if parent.is_file()), None):
            message = "this is a file, not a folder. Choose another output path."
            raise HardsplitError(message, where=str(blocker))
        if path.exists() and not written_by_us(path):
            raise HardsplitError(
                "it exists, and hardsplit did not write it or it has changed since. "
                "Move it away or choose another output path.",
                where=str(path),
            )


def write_outputs(files: Mapping[Path, bytes], *, inputs: Iterable[Path] = ()) -> None:
    """Write all the files, or none if one is not ours to replace."""
    changed = [p for p in files if not (p.is_file() and p.read_bytes() == files[p])]
    check_writable(changed, inputs=inputs)
    for path in changed:
        write_recorded(path, files[path])


def write_recorded(path: Path, content: bytes) -> None:
    """Write a file whatever was there, and list it as hardsplit's."""
    path.parent.mkdir(parents=True, exist_ok=True)
    content_hash = hashlib.sha256(content).hexdigest()
    if not _is_listed(path, content_hash):
        with path.with_name(LEDGER).open("ab") as ledger:
            ledger.write(_entry(path, content_hash))
    write_atomically(path, content)


def recorded_files(folder: Path) -> set[Path]:
    """The files that hardsplit has ever written into a folder."""
    lines = folder.joinpath(LEDGER).read_bytes().splitlines()
    return {folder / os.fsdecode(name) for line in lines if (name := line.partition(b"  ")[2])}


def _entry(path: Path, content_hash: str) -> bytes:
    return os.fsencode(f"{content_hash}  {path.name}\n")


def _is_listed(path: Path, content_hash: str) -> bool:
    ledger = path.with_name(LEDGER)
    return ledger.is_file() and _entry(path, content_hash) in ledger.read_bytes()
