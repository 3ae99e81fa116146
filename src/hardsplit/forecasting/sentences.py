"""A target's sentences as they go to an annotation tool, and found again when they come back."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Literal, NamedTuple, TypedDict

from hardsplit.core.corpus import Corpus
from hardsplit.core.document import Document, Mention
from hardsplit.core.errors import HardsplitError
from hardsplit.core.hashing import digest
from hardsplit.store.atomic import json_bytes
from hardsplit.store.manifest import read_stored

SELECTION_FORMAT = 1
TO_LABEL_FILE, SELECTION_FILE = "to-label.jsonl", "selection.json"
LABEL_STUDIO_FILE = "to-label.label-studio.json"
_LONGEST_WHOLE_RECORD = 150  # tokens; a longer one that marks no sentences is cut at full stops
_SENTENCE_END = re.compile(r"[.!?。！？]+|\s*\n\s*")
Purpose = Literal["estimate", "training"]


class ToLabel(TypedDict):
    """One line of `to-label.jsonl`. It has no spans, which would sway the labels."""

    id: object
    text: str
    meta: dict[str, object]


class Sentence(NamedTuple):
    """A stretch of one of the target's documents."""

    document: int
    start: int
    end: int


@dataclass(frozen=True)
class Selection:
    """What `select` chose, and why."""

    purpose: str
    weights: Mapping[str, float]  # how many sentences each stands for, by `text_key`

    @classmethod
    def read(cls, folder: Path) -> "Selection | None":
        """The selection that was made in `folder`, if any."""
        if not (path := folder / SELECTION_FILE).is_file():
            return None
        stored = read_stored(path, SELECTION_FILE, SELECTION_FORMAT)
        try:
            return cls(stored["purpose"], {k: float(v) for k, v in stored["weights"].items()})
        except (KeyError, TypeError, ValueError, AttributeError):
            raise HardsplitError("this selection is incomplete.", where=str(path)) from None


def sentences_of(corpus: Corpus) -> Iterator[Sentence]:
    """Every sentence that has some text."""
    for number, document in enumerate(corpus):
        for start, end in document.sentences():
            cuts = []
            if end - start > _LONGEST_WHOLE_RECORD:
                ends = enumerate(document.words[start : end - 1], start + 1)
                cuts = [place for place, word in ends if _SENTENCE_END.fullmatch(word)]
            for first, last in pairwise([start, *cuts, end]):
                if _letters(document.words[first:last]):
                    yield Sentence(number, first, last)


def text_key(words: Sequence[str]) -> str:
    """The same for one text however a tool spaces or tokenises it."""
    return digest(_letters(words))[:16]


def in_letters(words: Sequence[str], mentions: Sequence[Mention], first: int = 0) -> list[Mention]:
    """Mentions in letters from the start of `words`, which begin at token number `first`."""
    offsets = list(accumulate((len(_letters([word])) for word in words), initial=0))
    return [
        Mention(
            offsets[start - first], offsets[end - first] if end - first <= len(words) else -1, label
        )
        for start, end, label in mentions
        if 0 <= start - first < len(words)
    ]


def selection_files(
    corpus: Corpus, chosen: Mapping[Sentence, float], purpose: Purpose
) -> tuple[list[ToLabel], dict[str, bytes]]:
    """The records to label, and the files of `select`. A text chosen twice is labelled once."""
    records, weights = dict[str, ToLabel](), dict[str, float]()
    for (number, start, end), weight in chosen.items():
        key = text_key(corpus[number].words[start:end])
        records.setdefault(key, _record(corpus[number], number, start, end))
        weights[key] = weights.get(key, 0) + weight
    stored = {"format": SELECTION_FORMAT, "purpose": purpose, "weights": weights}
    return list(records.values()), {
        TO_LABEL_FILE: b"".join(map(json_bytes, records.values())),
        LABEL_STUDIO_FILE: json_bytes([{"data": record} for record in records.values()]),
        SELECTION_FILE: json_bytes(stored),
    }


def _record(document: Document, number: int, start: int, end: int) -> ToLabel:
    meta = json.loads(json_bytes(document.named_meta()))
    own_id = meta.pop("id", None)
    text = document.text(start, end).strip()
    return {"id": number if own_id is None else own_id, "text": text, "meta": meta}


def _letters(words: Sequence[str]) -> str:
    return "".join("".join(words).split())
