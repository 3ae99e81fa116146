"""Which key of a file's records holds the text, and which the gold labels.

The key of the labels is settled once for the file. So a record without it was not annotated, and
no other key is taken for gold in its place.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias, TypeVar

from hardsplit.core.errors import HardsplitError
from hardsplit.formats.found import Reading
from hardsplit.formats.records.spans import holds_numbered_spans, holds_spans, members, span_fields
from hardsplit.formats.text import File

Item: TypeAlias = dict[str, Any]  # a JSON object, with its keys in lower case
Answer = TypeVar("Answer")

TEXT_KEYS = ("text", "data", "content", "sentence")
TOKEN_KEYS = ("tokens", "words")
SPAN_KEYS = ("spans", "label", "labels", "entities", "annotations", "ents")
_TAG_KEYS = ("ner_tags", "ner", "tags", "labels", "label")
_NEVER_LABELS = (*TOKEN_KEYS, "relations", "options", "versions", "sentences", "sents")
_FROM_A_MODEL = re.compile(
    r"pred(?!icate)|suggest|model|draft|reject|candidate|silver|weak|pseudo|machine|llm|gpt"
    r"|(?<![a-z])(auto|pre[-_]?(annot|label)|output|system)"
)


def to_item(value: Any) -> Item | None:
    """An object, or one of spaCy 2's pairs of a text and its annotations."""
    if isinstance(value, list) and [*map(type, value)] == [str, dict]:
        value = {"text": value[0], **value[1]}
    if not isinstance(value, dict):
        return None
    return {key.strip().lower(): member for key, member in value.items()}


@dataclass(frozen=True)
class Rows:
    """The values in one file. `values` starts anew each time, and gives each with its place."""

    file: File
    values: Callable[[], Iterable[tuple[Any, str]]]
    label_names: Callable[[str], Sequence[str]] = lambda key: ()


@dataclass
class Keys:
    """What all the records of one file have in common. Each answer is looked up once."""

    rows: Rows
    reading: Reading
    _answers: dict[object, Any] = field(default_factory=dict)

    def items(self) -> Iterator[tuple[Item, str]]:
        """The file's objects from the start."""
        return ((item, where) for value, where in self.rows.values() if (item := to_item(value)))

    def first(self, ask: Callable[[Item], Answer | None]) -> Answer | None:
        """The first answer that any record gives."""
        if ask not in self._answers:
            self._answers[ask] = next(filter(None, (ask(item) for item, _ in self.items())), None)
        answer: Answer | None = self._answers[ask]
        return answer

    def names(self, key: str) -> Sequence[str]:
        """The names of integer labels: the user's, or else those in the file's metadata."""
        if key not in self._answers:
            self._answers[key] = self.reading.options.labels or self.rows.label_names(key)
        names: Sequence[str] = self._answers[key]
        return names

    @cached_property
    def chosen(self) -> str | None:
        """The key that the user named with --spans-key."""
        key = self.reading.options.spans_key
        return None if key is None else key.strip().lower()

    @cached_property
    def gold(self) -> str | None:
        """The key that holds this file's gold spans or tags, if any does."""
        if self.chosen is not None and any(self.chosen in item for item, _ in self.items()):
            return self.chosen
        if self.chosen is not None and not self.reading.takes_predictions:
            message = f"no record has the key {self.chosen!r}, which --spans-key names."
            raise HardsplitError(message, where=str(self.rows.file))
        return self.first(_usual_key) or self._unusual_key()

    def _unusual_key(self) -> str | None:
        places: dict[str, str] = {}
        models: dict[str, str] = {}
        empty: dict[str, str] = {}
        for item, where in self.items():
            for key, value in item.items():
                if key in SPAN_KEYS and members(value) == []:
                    empty.setdefault(key, where)
                elif key not in _NEVER_LABELS and holds_spans(value):
                    (models if _is_from_a_model(key, value) else places).setdefault(key, where)
        if not self.reading.takes_predictions:
            empty = {key: where for key, where in empty.items() if key not in models}
        if self.reading.takes_predictions and not places and "spans" not in empty:
            places = models
        elif places and "spans" in empty:
            places = {"spans": empty["spans"], **places}
        return only_key(list(places), max(places.values(), default="")) or next(iter(empty), None)

    def take_text(self, item: Item, usual: Sequence[str] = TEXT_KEYS) -> str | None:
        """Remove and return the text."""
        key = self.reading.options.text_key
        if key is not None:
            named = [name for name in item if name.strip().lower() == key.strip().lower()]
            usual = [*named, *usual] if self.reading.takes_predictions else named
        text: str | None = take(item, usual, str)
        return text

    def take_tokens(self, item: Item) -> list[Any] | None:
        """Remove and return the tokens."""
        key = (self.reading.options.text_key or "").strip().lower()
        usable = [name for name in (key, *TOKEN_KEYS) if not _lacks_text(item.get(name))]
        tokens: list[Any] | None = take(item, usable, list)
        return tokens

    def no_text(self, item: Mapping[str, Any], where: str) -> HardsplitError:
        """The error for a record whose text was not found."""
        key = self.reading.options.text_key
        lacks = 'there is no "text" and there are no "tokens"'
        others = [name for name, value in item.items() if isinstance(value, str)]
        return HardsplitError(
            f"{lacks if key is None else f'there is no text under {key!r}'}. Name the key of the "
            f"text with --text-key. Keys with text here: {', '.join(others[:20]) or 'none'}.",
            where=where,
        )


def only_key(keys: Sequence[str], where: str) -> str | None:
    """The one key that holds spans. Several are the user's to choose from."""
    if len(keys) > 1:
        message = f"{' and '.join(keys)} each hold spans. Choose the gold ones with --spans-key."
        raise HardsplitError(message, where=where)
    return keys[0] if keys else None


def take(item: dict[str, Any], keys: Sequence[str], kind: type) -> Any:
    """Remove and return the first of `keys` whose value is of that kind."""
    return next((item.pop(k) for k in keys if k in item and isinstance(item[k], kind)), None)


def holds(value: Any, kind: Any) -> bool:
    """Whether this is a list of such values, and not empty."""
    return isinstance(value, list) and bool(value) and all(isinstance(v, kind) for v in value)


def usual_span_keys(item: Item) -> list[str]:
    """The keys that tools use for gold, as far as they hold spans that no model has scored."""
    others = (key for key in SPAN_KEYS[1:] if key in item and holds_numbered_spans(item[key]))
    spans = item.get("spans")
    has_spans = holds(spans, dict | list) or holds_numbered_spans(spans)
    return ["spans"] * has_spans + [key for key in others if not _is_from_a_model(key, item[key])]


def _lacks_text(tokens: Any) -> bool:
    return holds(tokens, dict) and "text" not in tokens[0]


def _usual_key(item: Item) -> str | None:
    tokens = next((item[key] for key in TOKEN_KEYS if isinstance(item.get(key), list)), None)
    if tokens and holds(item.get("ner_tags"), str | int):
        return "ner_tags"
    tags = [
        key
        for key in _TAG_KEYS
        if tokens and holds(item.get(key), str | int) and len(item[key]) == len(tokens)
    ]
    return next(iter(usual_span_keys(item) or tags), None)


def _is_from_a_model(key: str, spans: Any) -> bool:
    has_scores = all(span_fields(s).get("score") is not None for s in members(spans) or ())
    return has_scores or _FROM_A_MODEL.search(key) is not None
