"""Text files as lines, and the limits on what is read."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias, cast

from hardsplit.core.errors import HardsplitError

File: TypeAlias = Path | zipfile.Path

MAX_LINE_CHARACTERS = 50_000_000
MAX_DOCUMENT_TOKENS = 500_000
MAX_DOCUMENT_CHARACTERS = 5_000_000
MAX_NESTING = 100
_CONTROL_BYTE = re.compile(rb"[\x01-\x08\x0e-\x1f]")
_BINARY_MARKS = (b"PK\x03", b"\x1f\x8b", b"%PDF", b"PAR1", b"\x89PNG")


def read_lines(
    path: File, encoding: str, *, limit: int = MAX_LINE_CHARACTERS, keep_ends: bool = False
) -> Iterator[str]:
    """Yield the lines of a file, without byte order marks and, by default, line ends."""
    number = 0
    try:
        with path.open("r", encoding=encoding, newline="" if keep_ends else None) as file:
            while line := file.readline(limit + 1):
                if "\0" in line:
                    raise UnicodeError
                number += 1
                if len(line) > limit:
                    message = f"the line is over the limit of {limit:,} characters."
                    raise HardsplitError(message, where=f"{path}:{number}")
                if not keep_ends:
                    yield line.strip("\n\ufeff")
                else:
                    yield line.removeprefix("\ufeff") if number == 1 else line
    except UnicodeError as error:
        if _is_binary(path):
            raise HardsplitError(
                "this is a binary file, not text. The binary formats that can be read are .spacy, "
                ".parquet and .zip, under those names. Unpack the file, or save it as text.",
                where=str(path),
            ) from None
        if isinstance(error, UnicodeDecodeError):
            number += error.object[: error.start].count(b"\n")
        raise HardsplitError(
            f"this is not {encoding} text. Name its encoding with --encoding, such as "
            "--encoding cp1252 or --encoding utf-16.",
            where=f"{path}:{number + 1}",
        ) from None
    except LookupError:
        raise HardsplitError(f"--encoding {encoding} is not a known text encoding.") from None


def _is_binary(path: File) -> bool:
    """Only picks the message for a file that cannot be decoded."""
    with path.open("rb") as file:
        start = file.read(4096)
    if start.startswith((b"\xff\xfe", b"\xfe\xff")):  # UTF-16
        return False
    has_controls = len(set(_CONTROL_BYTE.findall(start))) > 2 or b"\0" * 4 in start
    return has_controls or start.startswith(_BINARY_MARKS)


def beside(file: File, name: str) -> File:
    """The file of that name in the same folder."""
    return cast(File, file.parent) / name


def check_document_size(size: int, limit: int, unit: str, where: str) -> None:
    """Refuse a document of more than `limit` tokens or characters."""
    if size > limit:
        message = f"the document is over the limit of {limit:,} {unit}. Break it into parts."
        raise HardsplitError(message, where=where)
