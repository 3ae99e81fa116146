"""The files in a folder or a zip, and the reader that each one's marks call for."""

import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path, PurePosixPath

from hardsplit.core.errors import HardsplitError
from hardsplit.formats.columns.reader import read_columns
from hardsplit.formats.found import Found, Reading
from hardsplit.formats.records import lines, tables, webanno
from hardsplit.formats.records.documents import to_documents
from hardsplit.formats.records.reader import TOOL_NAMES, read_json, read_rows
from hardsplit.formats.subsets import SUBSET_SUFFIX, Subset
from hardsplit.formats.text import File, read_lines

MAX_ZIP_BYTES = 1_000_000_000  # once unpacked
MAX_ZIP_FILES = 100_000
_MARKED_LINES = 20  # a format's marks are looked for in this many
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_JSON_START = re.compile(r'\[?\s*\{\s*"[^"]*"\s*:')
_SUFFIXES = {".spacy": "spacy", ".ann": "brat", ".parquet": "hugging-face"}
_BESIDE_CORPORA = re.compile(
    r"(README|LICEN[CS]E)([-_][^.]*)?(\.txt|\.rst)?"
    r"|(?i:(readme|licen[cs]e)(\.txt|\.rst|\.html|\.pdf)?|.*\.(md|conf)|split\.json"
    r"|dataset_(infos?|dict)\.json|thumbs\.db|desktop\.ini)"
)


@contextmanager
def opened(path: Path) -> Iterator[Mapping[str, File]]:
    """The files to read, by their names inside a folder or a zip. A lone file's name is empty."""
    if not path.exists():
        raise HardsplitError("there is no such file or folder. Check the path.", where=str(path))
    if path.is_dir():
        files = sorted(file for file in path.rglob("*") if file.is_file())
        yield _with_data({file.relative_to(path).as_posix(): file for file in files})
    elif path.suffix.lower() != ".zip":
        yield {"": path}
    else:
        try:
            with zipfile.ZipFile(path) as archive:
                yield _with_data(_members(archive, path))
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
            message = f"this zip cannot be read ({error}). Download it again, or unpack it."
            raise HardsplitError(message, where=str(path)) from None


def files_behind(path: Path) -> list[Path]:
    """Every file that reading `path` may open, but for the source of a subset file."""
    if path.is_dir():
        return sorted(filter(Path.is_file, path.rglob("*")))
    others = [*map(path.with_suffix, (".txt", ".ann")), *map(path.with_name, tables.INFO_FILES)]
    return [path, *filter(Path.is_file, others)]


def _members(archive: zipfile.ZipFile, path: Path) -> dict[str, File]:
    members = [member for member in archive.infolist() if not member.is_dir()]
    # zipfile never reads past the size that a member declares.
    if len(members) > MAX_ZIP_FILES or sum(m.file_size for m in members) > MAX_ZIP_BYTES:
        raise HardsplitError(
            f"this zip is over the limit of {MAX_ZIP_FILES:,} files and {MAX_ZIP_BYTES:,} unpacked "
            "bytes. Unpack it, and give the folder.",
            where=str(path),
        )
    if any(member.flag_bits & 1 for member in members):
        raise HardsplitError("this zip has a password. Unpack it first.", where=str(path))
    root = zipfile.Path(archive)
    return {name: root / name for name in sorted(member.filename for member in members)}


def _with_data(files: Mapping[str, File]) -> dict[str, File]:
    """A brat document is read once, through its .ann file."""
    return {
        name: file
        for name, file in files.items()
        if not any(part.startswith((".", "__MACOSX")) for part in PurePosixPath(name).parts)
        and not _BESIDE_CORPORA.fullmatch(file.name)
        and not (name.endswith(".txt") and name.removesuffix(".txt") + ".ann" in files)
    }


def read_file(file: File, reading: Reading, *, beside_brat: bool = False) -> Iterable[Found]:
    """The annotations in one file. With `beside_brat`, a .txt file is a brat document."""
    options, suffix = reading.options, file.suffix.lower()
    if suffix == ".zip":
        message = "a zip is read only if it is named itself. Unpack it, or give its path."
        raise HardsplitError(message, where=str(file))
    name = _SUFFIXES.get(suffix) or options.input_format
    if not name and suffix == ".txt" and (beside_brat or lines.sibling(file, ".ann").is_file()):
        name = "brat"
    if name == "spacy":
        from hardsplit.formats.spacy_docs.decoding import read_docbin

        return read_docbin(file, reading)
    if suffix == SUBSET_SUFFIX and isinstance(file, Path):
        return _read_subset(Subset.read(file), reading)
    if suffix == ".parquet":
        return read_rows(tables.parquet_rows(file), reading)
    if name == "brat":
        return to_documents(lines.read_brat(file, options), reading, file)
    if suffix in _JSON_SUFFIXES and name in (None, *TOOL_NAMES):
        return read_json(file, reading)
    return _read_text(file, name, reading)


def _read_subset(subset: Subset, reading: Reading) -> list[Found]:
    from hardsplit.formats.spacy_docs.decoding import read_docbin

    found = list(read_docbin(subset.source, reading))
    subset.check(len(found))
    return [replace(found[number]) for number in subset.numbers]


def _read_text(file: File, name: str | None, reading: Reading) -> Iterable[Found]:
    options = reading.options
    start = list(islice(read_lines(file, options.encoding), _MARKED_LINES))
    filled = [line for line in start if line.strip()]
    if name in (None, "label-studio") and (header := tables.find_csv_header(start)):
        return read_rows(tables.csv_rows(file, options.encoding, *header), reading)
    if name in TOOL_NAMES or (not name and _JSON_START.match("".join(filled[:3]).lstrip())):
        return read_json(file, reading)
    for own, is_marked, read in (
        ("webanno", webanno.is_webanno, webanno.read_webanno),
        ("pubtator", lines.is_pubtator, lines.read_pubtator),
        ("spacy-iob", lines.is_spacy_iob, lines.read_spacy_iob),
    ):
        if name == own or (not name and filled and is_marked(filled)):
            return to_documents(read(file, options), reading, file)
    return read_columns(file, reading)
