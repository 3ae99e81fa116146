"""Subset files: the numbers of some documents of a `.spacy` file, in place of a copy of them."""

import json
import os
from pathlib import Path
from typing import NamedTuple

from hardsplit.core.errors import HardsplitError
from hardsplit.store.atomic import json_bytes

SUBSET_SUFFIX = ".subset"


class Subset(NamedTuple):
    """Documents of `source`, counted from 0, in the order and as often as they are wanted."""

    source: Path
    numbers: list[int]

    @classmethod
    def read(cls, path: Path) -> "Subset":
        """What the file at `path` says."""
        try:
            stored = json.loads(path.read_bytes())
            return cls((path.parent / stored["source"]).resolve(), [*map(int, stored["numbers"])])
        except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
            message = "this is not a subset file as hardsplit writes them. Run the audit again."
            raise HardsplitError(message, where=str(path)) from None

    def to_bytes(self, path: Path) -> bytes:
        """The content of a file at `path`, which can move together with its source."""
        source = Path(os.path.relpath(self.source, path.parent)).as_posix()
        return json_bytes({"source": source, "numbers": self.numbers})

    def check(self, documents: int) -> None:
        """Raise unless a source with so many documents has them all."""
        if not all(0 <= number < documents for number in self.numbers):
            message = "a subset file names a document that this file lacks. Run the audit again."
            raise HardsplitError(message, where=str(self.source))
