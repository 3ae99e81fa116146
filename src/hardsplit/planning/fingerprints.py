"""Hashes of whatever, besides data and config, decides how a training turns out."""

import inspect
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from modulefinder import ModuleFinder
from pathlib import Path
from typing import Any

from hardsplit.core.errors import HardsplitError
from hardsplit.core.hashing import digest, file_digest, files_digest
from hardsplit.core.template import PACKAGE
from hardsplit.formats.language import locate_pipeline

_LIBRARIES = ("spacy", "thinc", "numpy", "python-crfsuite")
_TRANSFORMER_LIBRARIES = ("spacy-transformers", "transformers", "torch")
_TRAINING_SOURCES = ("components", "running/model")
_FILE_KEYS = {"source", "path", "vectors", "init_tok2vec", "base_model", "name"}
_LARGE_FILE_BYTES = 50_000_000


def library_versions(*, transformers: bool = False) -> dict[str, str]:
    versions = {}
    for library in _LIBRARIES + _TRANSFORMER_LIBRARIES * transformers:
        with suppress(PackageNotFoundError):
            versions[library] = version(library)
    return versions


@cache
def environment_fingerprint() -> str:
    """The libraries, and the part of hardsplit that trains."""
    sources = [
        file for name in _TRAINING_SOURCES for file in sorted((PACKAGE / name).rglob("*.py"))
    ]
    return digest(library_versions(), files_digest(sources))


def path_fingerprint(path: Path) -> str:
    """A file's or folder's content. Size and time stand in for that of large files."""
    files = sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]
    stats = [(file, file.stat()) for file in files]
    return digest(
        [
            (stat.st_size, stat.st_mtime_ns)
            if stat.st_size > _LARGE_FILE_BYTES
            else file_digest(file)
            for file, stat in stats
        ]
    )


def code_files(code: Iterable[Path]) -> list[Path]:
    """The user's files, and the modules of theirs that these import."""
    files = set()
    for path in code:
        folders = [
            str(path.parent),
            *filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep)),
        ]
        finder = ModuleFinder(folders, excludes=["hardsplit"])
        finder.run_script(str(path))
        found = (getattr(module, "__file__", None) for module in finder.modules.values())
        files |= {Path(file).resolve() for file in found if file}
    return sorted(files)


def references(section: Mapping[str, Any], *, is_paths: bool = False) -> Iterator[str]:
    """Fingerprints of the files, pipelines and outside functions that a config names."""
    for key, value in section.items():
        if isinstance(value, Mapping):
            yield from references(value, is_paths=key == "paths")
        elif not isinstance(value, str) or not value:
            continue
        elif key.startswith("@") or key == "factory":
            yield from _source_of("factories" if key == "factory" else key[1:], value)
        elif is_paths or key in _FILE_KEYS:
            with suppress(HardsplitError, OSError):
                yield path_fingerprint(
                    Path(value) if Path(value).exists() else locate_pipeline(value)
                )


def _source_of(registry_name: str, name: str) -> Iterator[str]:
    from spacy.util import registry

    with suppress(TypeError, ValueError, OSError):
        function = registry.get(registry_name, name)
        if function.__module__.partition(".")[0] not in ("spacy", "thinc", "hardsplit"):
            yield file_digest(Path(inspect.getfile(function)))
