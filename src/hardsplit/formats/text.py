"""Text files as lines, and the limits on what is read."""

import re
import zipfile
from collections.abc import Iterator
from io import StringIO
from itertools import chain
from pathlib import Path
from typing import TypeAlias, cast

from hardsplit.core.errors import HardsplitError

File: TypeAlias = Path | zipfile.Path

MAX_LINE_CHARACTERS = 50_000_000
MAX_DOCUMENT_TOKENS = 500_000
MAX_DOCUMENT_CHARACTERS = 5_000_000
MAX_NESTING = 100
_BATCH_CHARACTERS = 8192
_NO_TEXT = re.compile("[\0\udc80-\udcff]")
_CONTROL_BYTE = re.compile(rb"[\x01-\x08\x0e-\x1f]")
_BINARY_MARKS = (b"PK\x03", b"\x1f\x8b", b"%PDF", b"PAR1", b"\x89PNG")


def read_lines(
    path: File, encoding: str, *, limit: int = MAX_LINE_CHARACTERS, keep_ends: bool = False
) -> Iterator[str]:
    """The lines of a file, without byte order marks and, by default, line ends."""
    return chain.from_iterable(_batches_of_lines(path, encoding, limit, keep_ends))


def _batches_of_lines(
    path: File, encoding: str, limit: int, keep_ends: bool
) -> Iterator[list[str]]:
    number = 0
    try:
        newline = "" if keep_ends else None
        # Bytes that are no text are let through, so that the message can name their line.
        with path.open("r", encoding=encoding, errors="surrogateescape", newline=newline) as file:
            while text := file.read(_BATCH_CHARACTERS):
                text += file.readline(limit + 1)
                if ("\0" in text or not text.isascii()) and (fault := _NO_TEXT.search(text)):
                    number += text.count("\n", 0, fault.start())
                    raise UnicodeError
                if keep_ends:
                    lines = [*StringIO(text if number else text.removeprefix("\ufeff"), newline="")]
                else:
                    lines = text.removesuffix("\n").split("\n")
                    lines = [line.strip("\ufeff") for line in lines] if "\ufeff" in text else lines
                if len(lines[-1]) > limit:  # the others are shorter than a batch
                    message = f"the line is over the limit of {limit:,} characters."
                    raise HardsplitError(message, where=f"{path}:{number + len(lines)}")
                number += len(lines)
                yield lines
    except UnicodeError:
        if _is_binary(path):
            raise HardsplitError(
                "this is a binary file, not text. The binary formats that can be read are .spacy, "
                ".parquet and .zip, under those names. Unpack the file, or save it as text.",
                where=str(path),
            ) from None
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
