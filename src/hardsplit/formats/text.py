"""Text files as lines, and the limits on what is read."""

from collections.abc import Iterator
from pathlib import Path

from hardsplit.core.errors import HardsplitError

MAX_LINE_CHARACTERS = 50_000_000
MAX_DOCUMENT_TOKENS = 500_000
MAX_DOCUMENT_CHARACTERS = 5_000_000
MAX_NESTING = 100


def read_lines(path: Path, encoding: str, *, limit: int = MAX_LINE_CHARACTERS) -> Iterator[str]:
    """Yield the lines of a file, without line ends and byte order marks."""
    number = 0
    try:
        with path.open(encoding=encoding) as file:
            while line := file.readline(limit + 1):
                if "\0" in line:
                    raise UnicodeError
                number += 1
                if len(line) > limit:
                    message = f"the line is over the limit of {limit:,} characters."
                    raise HardsplitError(message, where=f"{path}:{number}")
                yield line.strip("\n\ufeff")
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            number += error.object[: error.start].count(b"\n")
        raise HardsplitError(
            f"this is not {encoding} text. Name its encoding with --encoding, such as "
            "--encoding cp1252 or --encoding utf-16.",
            where=f"{path}:{number + 1}",
        ) from None
    except LookupError:
        raise HardsplitError(f"--encoding {encoding} is not a known text encoding.") from None


def check_document_size(size: int, limit: int, unit: str, where: str) -> None:
    """Refuse a document of more than `limit` tokens or characters."""
    if size > limit:
        message = f"the document is over the limit of {limit:,} {unit}. Break it into parts."
        raise HardsplitError(message, where=where)
