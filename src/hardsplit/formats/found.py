"""What every reader takes and gives, and how several annotations of one text become one."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace

from hardsplit.core.corpus import Original
from hardsplit.core.document import Document
from hardsplit.core.errors import HardsplitError
from hardsplit.formats.mentions import Repairs
from hardsplit.formats.options import ReadOptions

NOT_ANNOTATED = "nobody has annotated"
NOTHING_MORE = Original()


@dataclass(frozen=True)
class Reading:
    """One reading of a corpus: the user's options, and what the caller wants."""

    options: ReadOptions
    repairs: Repairs = field(default_factory=Repairs)
    keeps_originals: bool = False
    takes_predictions: bool = False


@dataclass(slots=True)
class Found:
    """One annotation of one text."""

    document: Document
    format: str
    original: Original = NOTHING_MORE
    task: Hashable = None  # the same for annotations of one text by several annotators
    why_not_gold: str = NOT_ANNOTATED  # ends "a text that", if the document is not annotated
    doubt: str = ""  # why a document without mentions may just be untouched


def merge_tasks(annotations: Iterable[Found], reading: Reading) -> list[Found]:
    """Keep one annotation of each task, with the originals of all that count."""
    kept: dict[Hashable, Found] = {}
    for found in annotations:
        key = found.task or len(kept)
        earlier = kept.setdefault(key, found)
        if earlier is found or not found.document.annotated:
            continue
        if not earlier.document.annotated:
            kept[key] = found
            continue
        chosen = _choose(earlier, found, reading)
        texts = earlier.original.texts + found.original.texts
        fuller = chosen.original if chosen.original.texts else earlier.original
        kept[key] = replace(chosen, original=replace(fuller, texts=texts))
    return list(kept.values())


def _choose(first: Found, last: Found, reading: Reading) -> Found:
    ours, theirs = first.document, last.document
    if (ours.words, ours.mentions) == (theirs.words, theirs.mentions):
        return first
    if first.doubt or last.doubt:
        message = "passed over an empty annotation of a text that another annotator labelled"
        reading.repairs.add(message, (ours if first.doubt else theirs).where)
        return last if first.doubt else first
    rule = reading.options.disagreement
    if rule == "error":
        other = f" (the other is at {ours.where})" if ours.where != theirs.where else ""
        raise HardsplitError(
            f"this task has several annotations that disagree{other}. Settle them in your tool, "
            "or keep one annotator's with --disagreement first or --disagreement last.",
            where=theirs.where,
        )
    reading.repairs.add(f"kept the {rule} of annotations that disagree", theirs.where)
    return last if rule == "last" else first
