"""Records that come as the rows of a table: Hugging Face's parquet, and Label Studio's CSV."""

import csv
import json
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from hardsplit.core.errors import HardsplitError
from hardsplit.formats.records.keys import Rows
from hardsplit.formats.records.parsing import parse_values, read_values
from hardsplit.formats.text import MAX_LINE_CHARACTERS, File, beside, read_lines

_LABEL_STUDIO_HEADINGS = {"annotation_id", "annotator"}
INFO_FILES = ("dataset_info.json", "dataset_infos.json")


def parquet_rows(file: File) -> Rows:
    """The rows of a parquet file, and the label names in its metadata."""
    try:
        import pyarrow
        from pyarrow.parquet import ParquetFile
    except ImportError:
        message = 'reading parquet needs pyarrow. Install it: pip install "hardsplit[parquet]".'
        raise HardsplitError(message, where=str(file)) from None
    broken = HardsplitError("this is not a whole parquet file. Download it again.", where=str(file))

    def values() -> Iterator[tuple[Any, str]]:
        try:
            with file.open("rb") as stream:
                batches = ParquetFile(stream).iter_batches(1000)
                rows = (row for batch in batches for row in batch.to_pylist())
                for number, row in enumerate(rows, 1):
                    # Dates and the like become text, as in JSON.
                    yield json.loads(json.dumps(row, default=str)), f"{file}, row {number}"
        except (pyarrow.ArrowException, OSError):
            raise broken from None

    def label_names(key: str) -> Sequence[str]:
        with file.open("rb") as stream:
            metadata = ParquetFile(stream).schema_arrow.metadata or {}
        text = metadata.get(b"huggingface", b"").decode(errors="replace")
        found = (_class_names(value, key) for value, _ in parse_values(text, file, 1))
        return next(found, ()) or names_beside(file, key)

    return Rows(file, values, label_names)


def names_beside(file: File, key: str) -> Sequence[str]:
    """The label names in a dataset_info.json in the same folder, as `datasets` writes it."""
    for name in INFO_FILES:
        if (info := beside(file, name)).is_file():
            return next((_class_names(value, key) for value, _ in read_values(info, "utf-8")), ())
    return ()


def _class_names(info: Any, key: str) -> tuple[str, ...]:
    """The names of a column's ClassLabel, which each version of `datasets` wraps in its own way."""

    def search(value: Any, inside: bool) -> Iterator[tuple[str, ...]]:
        if isinstance(value, list):
            value = dict.fromkeys(["feature"], value[0]) if value else {}
        if not isinstance(value, dict):
            return
        if inside and isinstance(value.get("names"), list):
            yield tuple(map(str, value["names"]))
        for name, member in value.items():
            yield from search(member, inside or name.lower() == key)

    found = set(search(info, False))
    return found.pop() if len(found) == 1 else ()  # configurations may differ


def find_csv_header(lines: Sequence[str]) -> tuple[int, str] | None:
    """How many lines stand above Label Studio's header, and its separator."""
    for number, line in enumerate(lines):
        for separator in ",;\t" if "annotation_id" in line.lower() else "":
            if {
                cell.strip(' "').lower() for cell in line.split(separator)
            } >= _LABEL_STUDIO_HEADINGS:
                return number, separator
    return None


def csv_rows(file: File, encoding: str, skipped: int, separator: str) -> Rows:
    """The rows of Label Studio's CSV or TSV export. Its cells of regions are JSON."""

    def values() -> Iterator[tuple[Any, str]]:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
        lines = islice(read_lines(file, encoding, keep_ends=True), skipped, None)
        reader = csv.reader(lines, delimiter=separator, strict=True)
        line = skipped + 1
        try:
            header = [heading.strip() for heading in next(reader)]
            line = skipped + reader.line_num + 1
            for row in reader:
                if any(row[len(header) :]):
                    raise csv.Error("it has more cells than the header")
                if "".join(row).strip():
                    cells = (_cell(cell, file, line) for cell in row)
                    yield dict.fromkeys(header) | dict(zip(header, cells)), f"{file}:{line}"  # noqa: B905
                line = skipped + reader.line_num + 1
        except csv.Error as error:
            message = f"this row cannot be read ({error}). Export the file again, best as JSON."
            raise HardsplitError(message, where=f"{file}:{line}") from None

    return Rows(file, values)


def _cell(text: str, file: File, line: int) -> Any:
    if text.strip() == "[]" or text.lstrip().startswith('[{"'):
        return [value for value, _ in parse_values(text.strip(), file, line)]
    return text if text.strip() else None
