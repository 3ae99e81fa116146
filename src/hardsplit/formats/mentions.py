"""Make mentions fit for training, without losing one silently."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from hardsplit.core.document import Document, Mention
from hardsplit.core.errors import HardsplitError
from hardsplit.core.overlaps import first_overlap, in_order, longest
from hardsplit.formats.options import ReadOptions

logger = logging.getLogger(__name__)


class Repairs:
    """Counts what reading changed or left out, to report each kind once with its first place."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self._first_places: dict[str, str] = {}

    def add(self, what: str, where: str) -> None:
        """Count one repair."""
        self.counts[what] += 1
        self._first_places.setdefault(what, where)

    def report(self) -> None:
        """Log each kind of repair."""
        for what, count in self.counts.items():
            others = f" (and {count - 1:,} more)" if count > 1 else ""
            logger.warning("%s: %s%s.", self._first_places[what], what, others)


def tidy_mentions(
    words: Sequence[str],
    mentions: Iterable[Mention],
    options: ReadOptions,
    repairs: Repairs,
    where: str,
) -> tuple[Mention, ...]:
    """Sort mentions, trim blank tokens from their edges, and settle overlaps."""
    trimmed = set()
    for mention in mentions:
        start, end, label = mention
        while start < end and words[start].isspace():
            start += 1
        while start < end and words[end - 1].isspace():
            end -= 1
        if start == end or not label:
            message = f"a mention has no {'text' if label else 'label'}. Remove it or mend it."
            raise HardsplitError(message, where=where)
        if (start, end, label) != mention:
            repairs.add("trimmed white space from the edge of a mention", where)
        trimmed.add(Mention(start, end, label))
    ordered = in_order(trimmed)
    if options.overlaps == "keep" or (clash := first_overlap(ordered)) is None:
        return ordered
    if options.overlaps == "error":
        first, second = (" ".join(words[start:end]) for start, end, _ in clash)
        raise HardsplitError(
            f'overlapping spans: "{first}" and "{second}". Mend them, or read them with '
            "--overlaps keep or --overlaps longest.",
            where=where,
        )
    kept = longest(ordered)
    for _ in range(len(ordered) - len(kept)):
        repairs.add("left out a mention that overlaps a longer one", where)
    return tuple(kept)


def unify_label_case(documents: list[Document], repairs: Repairs) -> list[Document]:
    """Give labels that differ only in letter case their most common spelling."""
    spellings = Counter(mention.label for document in documents for mention in document.mentions)
    usual = {label.casefold(): label for label, _ in reversed(spellings.most_common())}
    if len(usual) == len(spellings):
        return documents

    def respell(mention: Mention, where: str) -> Mention:
        label = usual[mention.label.casefold()]
        if label != mention.label:
            repairs.add(f"read the label {mention.label} as {label}", where)
        return mention._replace(label=label)

    return [
        replace(d, mentions=in_order(respell(m, d.where) for m in d.mentions)) for d in documents
    ]
