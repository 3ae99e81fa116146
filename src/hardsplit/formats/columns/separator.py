"""Find what separates a file's columns, and how to split a line on it."""

import csv
import re
from collections.abc import Callable, Sequence
from functools import partial

from hardsplit.core.tags import is_tag

_QUOTED_CELL = re.compile(r'"([^"]|"")*"')


def find_separator(lines: Sequence[str]) -> tuple[str, Callable[[str], list[str]]]:
    """The separator that most lines have, and a function that splits a line into cells."""
    uses = {mark: sum(mark in line.strip(" ") for line in lines) for mark in "\t ,;|"}
    uses[" "] -= sum(", " in line and not line.startswith(",") for line in lines)  # "word, O"
    separator = "\t" if uses["\t"] * 2 > len(lines) else max(uses, key=uses.__getitem__)
    if separator == " ":
        return separator, _split_on_spaces
    if separator == "\t" and not _is_quoted(lines):
        return separator, _split_on_tabs
    return separator, partial(_split_quoted, separator)


def splits_plainly(split: Callable[[str], list[str]]) -> bool:
    """Whether quotation marks mean nothing to it."""
    return split in (_split_on_spaces, _split_on_tabs)


def _split_on_spaces(line: str) -> list[str]:
    cells = line.replace("\t", " ").split(" ")  # other white space can be a token
    return list(filter(None, cells)) if "" in cells else cells


def _split_on_tabs(line: str) -> list[str]:
    return line.rstrip("\t ").split("\t") if "\t" in line else _split_on_spaces(line)


def _split_quoted(separator: str, line: str) -> list[str]:
    line = line.rstrip(separator + " ")
    if line.count('"') == 1:  # a quotation mark as a token, written bare
        return line.split(separator)
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _is_quoted(lines: Sequence[str]) -> bool:
    """Whether a spreadsheet has put quotation marks around the cells of a file with tabs."""
    cells = [cell for line in lines for cell in line.split("\t") if '"' in cell]
    return all(map(_QUOTED_CELL.fullmatch, cells)) and any(
        re.search('[",;]', cell[1:-1]) or is_tag(cell[1:-1]) for cell in cells
    )
