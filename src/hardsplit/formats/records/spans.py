"""The ways in which JSON spells a span."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from hardsplit.core.errors import HardsplitError
from hardsplit.formats.options import name_label

_STARTS = ("start", "start_offset", "start_char", "begin")
_ENDS = ("end", "end_offset", "end_char")
_LABELS = ("label", "labels", "type", "entity_group", "entity", "tag", "taxonomy")
SPAN_FIELDS = frozenset(
    (*_STARTS, *_ENDS, *_LABELS, "text", "kb_id", "token_start", "token_end", "answer")
)


class TextSpan(NamedTuple):
    """Character offsets as the tool wrote them, and the text that it says they cover."""

    start: int
    end: int
    label: str
    text: str | None = None
    kb_id: str = ""


def members(value: Any) -> list[Any] | None:
    """A list as it is, or the rows of an object of parallel lists, as Hugging Face writes one."""
    if isinstance(value, dict) and value and all(isinstance(v, list) for v in value.values()):
        if len({*map(len, value.values())}) > 1:
            return None
        return [dict(zip(value, row, strict=True)) for row in zip(*value.values(), strict=True)]
    return value if isinstance(value, list) else None


def holds_spans(value: Any) -> bool:
    """Whether this is a list that starts with a start, an end and a label."""
    listed = members(value)
    if not listed or not isinstance(listed[0], dict | list):
        return False
    start, end, label = _parts(span_fields(listed[0]))
    return start is not None and end is not None and bool(label) and _offset(label) is None


def holds_numbered_spans(value: Any) -> bool:
    """Like `holds_spans`, where the label may also be an integer id."""
    listed = members(value)
    return bool(listed) and None not in _parts(span_fields((listed or [None])[0]))


def span_fields(raw: Any) -> dict[str, Any]:
    """A span as an object with lower-case keys."""
    if isinstance(raw, list) and len(raw) >= 3:
        is_label_first = isinstance(raw[0], str) and _offset(raw[0]) is None
        order = ("label", "start", "end") if is_label_first else ("start", "end", "label")
        return dict(zip(order, raw, strict=False))
    return {key.lower(): value for key, value in raw.items()} if isinstance(raw, dict) else {}


def read_span(raw: Any, names: Sequence[str], where: str) -> Iterator[TextSpan]:
    """Yield a span for each of its labels. `names` are those of integer labels."""
    span = span_fields(raw)
    start, end, label = _parts(span)
    labels = label if isinstance(label, list) else [label]
    # A label from a taxonomy is a path.
    labels = ["/".join(map(str, each)) if isinstance(each, list) else each for each in labels]
    is_labelled = bool(labels) and all(isinstance(each, str | int) for each in labels)
    if start is None or end is None or not is_labelled:
        message = f"{str(raw)[:80]} is not a span. It needs a start, an end and a label."
        raise HardsplitError(message, where=where)
    text = span.get("text") if isinstance(span.get("text"), str) else None
    for label in labels:
        if isinstance(label, int):
            label = name_label(label, names, "labels are integer ids", where)
        yield TextSpan(start, end, label.strip(), text, str(span.get("kb_id") or ""))


def _parts(span: Mapping[str, Any]) -> tuple[int | None, int | None, Any]:
    start, end, label = (
        next((span[key] for key in keys if span.get(key) is not None), None)
        for keys in (_STARTS, _ENDS, _LABELS)
    )
    return _offset(start), _offset(end), label


def _offset(value: Any) -> int | None:
    text = str(value).strip().removesuffix(".0")
    return int(text) if text.isdecimal() and len(text) < 12 else None
