"""Turn each tool's JSON into one kind of record: a text or tokens, spans or tags, and metadata."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hardsplit.core.errors import HardsplitError
from hardsplit.formats.mentions import Repairs
from hardsplit.formats.options import name_label

_TEXT_KEYS = ("text", "data", "content", "sentence")
_TOKEN_KEYS = ("tokens", "words")
_TAG_KEYS = ("ner_tags", "ner", "tags", "labels", "label")
_SPAN_KEYS = ("spans", "label", "labels", "entities", "annotations", "ents")
_NOT_SPANS = (*_TOKEN_KEYS, "predictions", "relations", "drafts", "options", "versions")
_ANNOTATOR_KEYS = ("_annotator_id", "_session_id", "completed_by", "user")
OWN_KEYS = ("sentence_starts", "spaces_known", "token_attributes")


class TextSpan(NamedTuple):
    """Character offsets as the tool wrote them, and the text that it says they cover."""

    start: int
    end: int
    label: str
    text: str | None = None


@dataclass(slots=True)
class Record:
    """One annotation of one text, whichever tool wrote it."""

    where: str
    text: str | None
    tokens: list[Any] | None = None
    tags: list[Any] | None = None
    spans: list[TextSpan] = field(default_factory=list)
    meta: dict[str, Any] = field(default_factory=dict)
    own: dict[str, Any] = field(default_factory=dict)  # the values of OWN_KEYS
    task: Hashable = None  # the same for annotations of one text by several annotators


def to_records(value: Any, where: str, labels: Sequence[str], repairs: Repairs) -> Iterator[Record]:
    """Yield a record for each annotation in one JSON value that counts as gold."""
    if isinstance(value, list) and [*map(type, value)] == [str, dict]:  # spaCy 2's pairs
        value = {"text": value[0], **value[1]}
    if not isinstance(value, dict):
        message = 'expected an object with "text" and its spans, or "tokens" and "ner_tags".'
        raise HardsplitError(message, where=where)
    item = {key.strip().lower(): member for key, member in value.items() if member is not None}
    answer = str(item.pop("answer", "accept")).strip().lower()
    if answer not in ("accept", "reject", "ignore"):
        raise HardsplitError(
            f"the answer {answer[:40]!r} is not accept, reject or ignore.", where=where
        )
    if isinstance(item.get("data"), dict):
        yield from _label_studio_records(item, where, labels, repairs)
    elif answer != "accept":
        repairs.add("left out an example whose answer is not 'accept'", where)
    else:
        yield _flat_record(item, where, labels)


def _flat_record(item: dict[str, Any], where: str, labels: Sequence[str]) -> Record:
    text = _take(item, _TEXT_KEYS, str)
    tokens = _take(item, _TOKEN_KEYS, list)
    if text is None and tokens is None:
        raise HardsplitError('there is no "text" and there are no "tokens".', where=where)
    tag_keys = [key for key in _TAG_KEYS if tokens and _holds(item.get(key), str | int)]
    tags = _take(item, tag_keys, list)
    span_keys = [key for key in item if key not in _NOT_SPANS and _holds_spans(key, item[key])]
    raw_spans = [span for key in span_keys for span in item.pop(key)]
    own = {key: item.pop(key) for key in OWN_KEYS if key in item}
    nested = _take(item, ("meta", "metadata"), dict) or {}
    meta = item | nested
    _name_annotator(meta, [meta, *(span for span in raw_spans if isinstance(span, dict))])
    task_id = item.get("_input_hash", item.get("id") if "annotation_id" in item else None)
    task = None if task_id is None else (str(task_id), text)
    spans = [span for raw in raw_spans for span in _read_spans(raw, where, labels)]
    return Record(where, text, tokens, tags, spans, meta, own, task)


def _label_studio_records(
    task: dict[str, Any], where: str, labels: Sequence[str], repairs: Repairs
) -> Iterator[Record]:
    data = dict(task["data"])
    strings = [key for key, value in data.items() if isinstance(value, str)]
    text = _take(data, strings if len(strings) == 1 else (*_TEXT_KEYS, "ner"), str)
    if text is None:
        raise HardsplitError('name the field of "data" that holds the text "text".', where=where)
    annotations = task.get("annotations", task.get("completions", []))
    if annotations != [] and not _holds(annotations, dict):
        raise HardsplitError('"annotations" must be a list of objects.', where=where)
    identity = object()
    done = [annotation for annotation in annotations if not annotation.get("was_cancelled")]
    if not done:
        repairs.add("left out a task that has no finished annotation", where)
    for annotation in [each for each in done if each.get("ground_truth")] or done:
        results = annotation.get("result") or []
        if results != [] and not _holds(results, dict):
            raise HardsplitError('"result" must be a list of objects.', where=where)
        values = [result.get("value") for result in results]
        regions = [value for value in values if isinstance(value, dict) and "labels" in value]
        meta = {key: task[key] for key in ("id",) if key in task} | data
        meta |= _take(meta, ("meta", "meta_info"), dict) or {}
        _name_annotator(meta, [annotation])
        spans = [span for region in regions for span in _read_spans(region, where, labels)]
        yield Record(where, text, spans=spans, meta=meta, task=identity)


def _read_spans(raw: Any, where: str, names: Sequence[str]) -> Iterator[TextSpan]:
    if isinstance(raw, list) and len(raw) >= 3:
        raw = {"start": raw[0], "end": raw[1], "label": raw[2]}
    span = {key.lower(): value for key, value in raw.items()} if isinstance(raw, dict) else {}
    start = _offset(_take(span, ("start", "start_offset", "start_char", "begin"), object))
    end = _offset(_take(span, ("end", "end_offset", "end_char"), object))
    label = _take(span, ("label", "labels", "type", "entity_group", "entity", "tag"), object)
    labels = label if isinstance(label, list) else [label]
    if start is None or end is None or not _holds(labels, str | int):
        message = f"{str(raw)[:80]} is not a span. It needs a start, an end and a label."
        raise HardsplitError(message, where=where)
    for label in labels:
        if isinstance(label, int):
            label = name_label(label, names, "labels are integer ids", where)
        yield TextSpan(start, end, label.strip(), _take(span, ("text",), str))


def _offset(value: Any) -> int | None:
    text = str(value).strip().removesuffix(".0")
    return int(text) if text.isdecimal() and len(text) < 12 else None


def _take(item: dict[str, Any], keys: Sequence[str], kind: type) -> Any:
    """Remove and return the first of `keys` whose value is of that kind."""
    return next((item.pop(k) for k in keys if k in item and isinstance(item[k], kind)), None)


def _holds(value: Any, kind: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, kind) for v in value)


def _holds_spans(key: str, value: Any) -> bool:
    if not isinstance(value, list) or key in _SPAN_KEYS:
        return isinstance(value, list)
    if _holds(value, dict):
        return bool({"start", "start_offset"} & value[0].keys()) and len(value[0]) > 2
    return _holds(value, list) and [*map(type, value[0])] == [int, int, str]


def _name_annotator(meta: dict[str, Any], sources: Sequence[Mapping[str, Any]]) -> None:
    for who in (source[key] for source in sources for key in _ANNOTATOR_KEYS if key in source):
        meta.setdefault("annotator", who.get("id") if isinstance(who, dict) else who)
