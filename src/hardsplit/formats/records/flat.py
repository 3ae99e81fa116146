"""Tools that write one flat object for each annotation.

They are Prodigy, doccano, Hugging Face, GLiNER and CLUENER. A plain text with its spans, and
hardsplit's own JSONL, are read in the same way.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from hardsplit.core.corpus import Original
from hardsplit.core.document import Mention
from hardsplit.core.errors import HardsplitError
from hardsplit.formats.found import NOT_ANNOTATED
from hardsplit.formats.records.documents import Record
from hardsplit.formats.records.keys import (
    TOKEN_KEYS,
    Item,
    Keys,
    holds,
    only_key,
    take,
    usual_span_keys,
)
from hardsplit.formats.records.spans import SPAN_FIELDS, TextSpan, members, read_span, span_fields

_ANNOTATOR_KEYS = ("_annotator_id", "_session_id", "completed_by", "user")
_TOKEN_FIELDS = frozenset(("text", "start", "end", "id", "ws"))
_PRODIGY_KEYS = ("_input_hash", "_task_hash", "_view_id")
_VERDICTS = ("accept", "reject", "ignore")
_VIEWS_WITHOUT_SPANS = ("classification", "choice", "text", "text_input", "html", "binary")


def read_plain(item: Item, keys: Keys, where: str) -> Iterator[Record]:
    """A text with its spans, or tokens with their tags."""
    yield flat_record(item, keys, where, keys.gold)


def flat_record(
    item: Item, keys: Keys, where: str, gold: str | None, *, finished: bool = False
) -> Record:
    """The labels are under `gold`. Without them, only a `finished` annotation is gold."""
    item = {key: value for key, value in item.items() if value is not None}
    record = Record(where=where, text=keys.take_text(item), tokens=keys.take_tokens(item))
    if record.text is None and record.tokens is None:
        raise keys.no_text(item, where)
    has_labels, labels = gold in item, item.pop(gold or "", [])
    if record.tokens is not None and holds(labels, str | int | None):
        record.tags, record.tag_names, labels = labels, keys.names(gold or ""), []
        if gold == "ner_tags" and record.text is not None and holds(item.get("spans"), dict | list):
            labels = item.pop("spans")  # they must agree
    elif keys.chosen is None and not finished and (others := usual_span_keys(item)):
        rivals = ({gold: labels} if gold and has_labels else {}) | {k: item.pop(k) for k in others}
        read = {frozenset(s[:3] for s in _spans(v, keys, k, where)) for k, v in rivals.items()}
        if len(read) > 1:
            only_key(list(rivals), where)
        has_labels, labels = True, next(iter(rivals.values()))
    if item.get("spans") == []:
        del item["spans"]
    record.spans = _spans(labels, keys, gold or "", where)
    record.why_not_gold = "" if has_labels or finished else NOT_ANNOTATED
    record.sentence_starts = item.pop("sentence_starts", [])
    record.spaces_known = item.pop("spaces_known", True) is not False
    record.attributes = item.pop("token_attributes", {})
    nested = take(item, ("meta", "metadata"), dict) or {}
    record.meta = item | nested
    spans = [span_fields(raw) for raw in members(labels) or ()]
    name_annotator(record.meta, [record.meta, *spans])
    if keys.reading.keeps_originals:
        record.original = Original(rest=other_fields(spans, record.tokens or ()))
    return record


def _spans(value: Any, keys: Keys, key: str, where: str) -> list[TextSpan]:
    listed = members(value)
    if listed is None:
        raise HardsplitError(f'"{key}" must be a list of spans or of tags.', where=where)
    kept = [raw for raw in listed if _verdict(span_fields(raw)) in (None, "accept")]
    if len(kept) < len(listed):
        keys.reading.repairs.add("left out the rejected spans of an example", where)
    return [span for raw in kept for span in read_span(raw, keys.names(key), where)]


def other_fields(spans: Sequence[Mapping[str, Any]], tokens: Sequence[Any]) -> tuple[str, ...]:
    """In words, the fields of spans and tokens that a document has no place for."""
    of_spans = {key for span in spans for key in span} - SPAN_FIELDS
    of_tokens = {key for token in tokens if isinstance(token, dict) for key in token}
    return (
        *(f"the spans' {key}" for key in sorted(of_spans)),
        *(f"the tokens' {key}" for key in sorted(of_tokens - _TOKEN_FIELDS)),
    )


def name_annotator(meta: dict[str, Any], sources: Sequence[Mapping[str, Any]]) -> None:
    """Give the metadata the field "annotator", from the tool's user id."""
    for who in (source[key] for source in sources for key in _ANNOTATOR_KEYS if key in source):
        meta.setdefault("annotator", who.get("id") if isinstance(who, dict) else who)


def is_prodigy(item: Item) -> bool:
    """Prodigy adds hashes to each task, and a verdict to each answer."""
    return any(key in item for key in _PRODIGY_KEYS) or _verdict(item) is not None


def read_prodigy(item: Item, keys: Keys, where: str) -> Iterator[Record]:
    """Only an accepted example that was labelled as a whole is gold."""
    verdict, view = _verdict(item), item.get("_view_id")
    answer = item.pop("answer", None)
    if answer is not None and verdict is None:
        message = f"the answer {str(answer)[:40]!r} is not accept, reject or ignore."
        raise HardsplitError(message, where=where)
    spans = item["spans"] if holds(item.get("spans"), dict) else []
    is_binary = view in ("ner", "spans") or (view is None and any("rank" in s for s in spans))
    if is_binary and not keys.reading.takes_predictions:
        raise HardsplitError(
            "these are binary decisions on suggested spans, as ner.teach asks for, so the "
            "annotation is partial: the text may hold mentions that nobody was asked about. "
            "Complete it with Prodigy's ner.silver-to-gold or ner.correct.",
            where=where,
        )
    gold = keys.chosen or ("spans" if "_task_hash" in item else keys.gold)
    record = flat_record(item, keys, where, gold, finished=True)
    if verdict in ("reject", "ignore"):
        record.why_not_gold = "was rejected or ignored"
    elif (verdict is None and keys.first(_verdict) is not None) or (
        view in _VIEWS_WITHOUT_SPANS and not spans
    ):
        record.why_not_gold = NOT_ANNOTATED
    if item.get("_input_hash") is not None:
        record.task = str(keys.rows.file), str(item["_input_hash"]), record.text
    yield record


def _verdict(item: Mapping[str, Any]) -> str | None:
    answer = item.get("answer")
    verdict = answer.strip().lower() if isinstance(answer, str) else None
    return verdict if verdict in _VERDICTS else None


def is_doccano(item: Item) -> bool:
    """doccano numbers its examples, and writes comments or labels of its own form."""
    label = item.get("label")
    has_labels = label == [] or holds(label, list) or {"entities", "relations"} <= item.keys()
    has_comments = isinstance(item.get("comments"), list) and "spans" not in item
    return "id" in item and (has_comments or (has_labels and type(item["id"]) is int))


def read_doccano(item: Item, keys: Keys, where: str) -> Iterator[Record]:
    """An export by user repeats each example, with its id, in each annotator's file."""
    record = flat_record(item, keys, where, keys.gold)
    if "id" in item:
        record.task = "doccano", str(item["id"]), record.text or str(record.tokens)
    record.doubt = "doccano writes an untouched one alike (export only the approved ones)"
    yield record


def is_hugging_face(item: Item) -> bool:
    """A row of a token classification dataset has tokens, and no text for spans to lie in."""
    return "text" not in item and any(isinstance(item.get(key), list) for key in TOKEN_KEYS)


def is_gliner(item: Item) -> bool:
    """GLiNER has its own key for the tokens."""
    return isinstance(item.get("tokenized_text"), list)


def read_gliner(item: Item, keys: Keys, where: str) -> Iterator[Record]:
    """Spans count tokens, and include their end."""
    item["tokens"] = item.pop("tokenized_text", None)
    record = flat_record(item, keys, where, keys.chosen or "ner")
    record.token_spans = [Mention(span.start, span.end + 1, span.label) for span in record.spans]
    record.spans = []
    yield record


def is_cluener(item: Item) -> bool:
    """CLUENER's label maps each type to its mentions, and each mention to its offsets."""
    label = item.get("label")
    return (
        isinstance(label, dict)
        and not usual_span_keys(item)
        and all(isinstance(mentions, dict) for mentions in label.values())
        and all(holds(places, list) for mentions in label.values() for places in mentions.values())
    )


def read_cluener(item: Item, keys: Keys, where: str) -> Iterator[Record]:
    """Offsets include their end."""
    if is_cluener(item):
        item["label"] = [
            {"start": place[0], "end": place[1] + 1, "label": label, "text": text}
            if [*map(type, place)] == [int, int]
            else {text: place}
            for label, mentions in item["label"].items()
            for text, places in mentions.items()
            for place in places
        ]
    yield flat_record(item, keys, where, "label")
