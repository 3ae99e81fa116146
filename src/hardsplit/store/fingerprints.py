"""Hashes of files and of code, which decide whether a cached result is stale."""

import ast
import os
from collections.abc import Iterable, Iterator
from functools import cache
from modulefinder import ModuleFinder
from pathlib import Path

from hardsplit.core.hashing import digest, file_digest
from hardsplit.core.template import PACKAGE

_LARGE_FILE_BYTES = 50_000_000
_METHOD_DECORATORS = ("splitter", "perturbation")
_DEFINITIONS = ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef


def path_fingerprint(path: Path) -> str:
    """A file's or folder's content. Size and time stand in for that of large files."""
    files = sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]
    found: list[object] = []
    for file in files:
        stat = file.stat()
        is_large = stat.st_size > _LARGE_FILE_BYTES
        content = (stat.st_size, stat.st_mtime_ns) if is_large else file_digest(file)
        found.append((file.relative_to(path).as_posix(), content))
    return digest(found)


@cache
def package_fingerprint(*modules: str) -> str:
    """The code of some modules of hardsplit, and of all its modules that they import."""
    sources: dict[str, str] = {}
    pending = list(modules)
    while pending:
        name = pending.pop()
        stem = PACKAGE.parent.joinpath(*name.split("."))
        path = next(filter(Path.is_file, [stem.with_suffix(".py"), stem / "__init__.py"]), None)
        if path and name not in sources:
            tree = _without_prose(path)
            sources[name] = ast.unparse(tree)
            pending += (each for each in _imports(tree) if each.startswith("hardsplit."))
    return digest(sources)


def code_files(code: Iterable[Path]) -> list[Path]:
    """The user's files, and the modules of theirs that these import."""
    files = set()
    for path in code:
        on_path = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
        finder = ModuleFinder([str(path.parent), *on_path], excludes=["hardsplit"])
        finder.run_script(str(path))
        found = (getattr(module, "__file__", None) for module in finder.modules.values())
        files |= {Path(file).resolve() for file in found if file}
    return sorted(files)


def training_code_fingerprint(code: Iterable[Path]) -> list[str]:
    """All of the user's code that could change a training.

    Comments, splitters and perturbations are left out: a trial's key has the documents they give.
    """
    found = []
    for path in code_files(code):
        if path.suffix != ".py":
            found.append(file_digest(path))
            continue
        tree = _without_prose(path)
        tree.body = [statement for statement in tree.body if not _is_method(statement)]
        if not all(isinstance(each, ast.Import | ast.ImportFrom) for each in tree.body):
            found.append(digest(ast.unparse(tree)))
    return sorted(found)


def strings_in(code: Path) -> list[str]:
    """The string literals of a Python file."""
    constants = (node for node in ast.walk(_without_prose(code)) if isinstance(node, ast.Constant))
    return sorted({node.value for node in constants if isinstance(node.value, str)})


def paths_in(code: Path) -> list[Path]:
    """The files and folders that a Python file names, from here or from its own folder."""
    paths = (folder / text for text in strings_in(code) for folder in (Path(), code.parent))
    return sorted({path.resolve() for path in paths if os.path.exists(path)})  # noqa: PTH110


def _without_prose(path: Path) -> ast.Module:
    tree = ast.parse(path.read_bytes())
    for node in ast.walk(tree):
        if isinstance(node, _DEFINITIONS) and ast.get_docstring(node) is not None:
            del node.body[0]
    return tree


def _imports(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module:
            yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))


def _is_method(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.FunctionDef) and any(
        isinstance(call, ast.Call)
        and ast.unparse(call.func).removeprefix("hardsplit.") in _METHOD_DECORATORS
        for call in statement.decorator_list
    )
