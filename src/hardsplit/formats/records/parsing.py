"""The JSON values in a file, each with its line."""

import json
import re
from collections.abc import Iterator
from typing import Any

from hardsplit.core.errors import HardsplitError
from hardsplit.formats.text import MAX_NESTING, File, read_lines

MAX_JSON_LINE_CHARACTERS = 1_000_000_000  # a .json export is often one line
_decode = json.JSONDecoder(strict=False).raw_decode
_GAP = re.compile(r"[\s,]*")
_LIST_OF_RECORDS = re.compile(r'\s*\[(?!\s*")')
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_TOO_DEEP = f"values are nested deeper than the limit of {MAX_NESTING} levels."


def read_values(path: File, encoding: str) -> Iterator[tuple[Any, str]]:
    """Yield the members of a JSON list, or the values that follow each other in JSONL."""
    lines = enumerate(read_lines(path, encoding, limit=MAX_JSON_LINE_CHARACTERS), 1)
    for number, line in lines:
        text = line.strip()
        if text and not (text.startswith("{") and text.rstrip(",").endswith("}")):
            text = "\n".join([text, *(rest for _, rest in lines)]).rstrip()  # not one to a line
        yield from parse_values(text, path, number)


def parse_values(text: str, path: File, first_line: int) -> Iterator[tuple[Any, str]]:
    """Yield the members of the list in a text, or the values that follow each other in it."""
    opening = _LIST_OF_RECORDS.match(text) if text.endswith("]") else None
    position, stop = (opening.end(), len(text) - 1) if opening else (0, len(text))
    line, counted = first_line, 0
    while (position := _skip_gap(text, position)) < stop:
        line += text.count("\n", counted, position)
        counted, where = position, f"{path}:{line}"
        try:
            value, position = _decode(text, position)
            if _ESCAPED_SURROGATE.search(text, counted, position):
                json.dumps(value, ensure_ascii=False).encode()
        except json.JSONDecodeError as error:
            message = f"this is not valid JSON ({error.msg}, column {error.colno}). Mend the line."
            raise HardsplitError(message, where=f"{path}:{first_line + error.lineno - 1}") from None
        except UnicodeEncodeError:
            message = "a text holds half of a surrogate pair, such as a cut emoji. Remove it."
            raise HardsplitError(message, where=where) from None
        except ValueError:
            raise HardsplitError("a number is too long to read.", where=where) from None
        except RecursionError:
            raise HardsplitError(_TOO_DEEP, where=where) from None
        brackets = text.count("[", counted, position) + text.count("{", counted, position)
        if brackets > MAX_NESTING and _is_too_deep(value):
            raise HardsplitError(_TOO_DEEP, where=where)
        yield value, where


def _skip_gap(text: str, position: int) -> int:
    match = _GAP.match(text, position)
    return match.end() if match else position


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_NESTING):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
        if not level:
            return False
    return True
