"""Argilla's exports: version 1's token classification, and the span questions of 1 and 2."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, NamedTuple

from hardsplit.core.corpus import Original
from hardsplit.formats.found import NOT_ANNOTATED
from hardsplit.formats.records.documents import Record
from hardsplit.formats.records.flat import flat_record
from hardsplit.formats.records.keys import Item, Keys, holds, only_key
from hardsplit.formats.records.spans import holds_spans, members

_OF_A_QUESTION = (".responses", ".suggestion", "-suggestion")
_NOT_SUBMITTED = "has no submitted annotation"


class _Response(NamedTuple):
    value: Any
    user: Any
    status: Any


def is_argilla(item: Item) -> bool:
    """Argilla keeps people's annotations apart from a model's."""
    return _is_token_classification(item) or _has_questions(item)


def _is_token_classification(item: Item) -> bool:
    return "annotation_agent" in item or {"annotation", "prediction", "tokens"} <= item.keys()


def _has_questions(item: Item) -> bool:
    is_nested = isinstance(item.get("fields"), dict) and "responses" in item
    return is_nested or "_server_id" in item or any(key.endswith(_OF_A_QUESTION) for key in item)


def read_argilla(item: Item, keys: Keys, where: str) -> Iterator[Record]:
    """Validated annotations and submitted responses are gold."""
    if _has_questions(item):
        yield from _read_responses(item, keys, where)
        return
    record = flat_record(item, keys, where, keys.chosen or "annotation", finished=True)
    if item.get(keys.chosen or "annotation") is None:
        record.why_not_gold = NOT_ANNOTATED
    elif str(item.get("status") or "validated").lower() != "validated":
        record.why_not_gold = "was not validated"
    yield record


def _read_responses(item: Item, keys: Keys, where: str) -> Iterator[Record]:
    questions = _responses(item)
    question = keys.chosen
    if question is None:
        only_key(_span_questions(item), where)
        question = (keys.first(_span_questions) or keys.first(_empty_questions) or [""])[0]
    fields = item["fields"] if isinstance(item.get("fields"), dict) else {}
    plain = {
        key: value
        for key, value in item.items()
        if key not in ("fields", "responses", "suggestions", "vectors", *questions)
        and not any(mark in key for mark in _OF_A_QUESTION)
    } | {key.lower(): value for key, value in fields.items()}
    if len(fields) == 1 and keys.reading.options.text_key is None:
        plain["text"] = plain.pop(next(iter(fields)).lower())
    # A nested export has no status for each response, so that only the record's shows a draft.
    fallback = "submitted" if item.get("status") in (None, "completed") else "draft"
    done = [
        response
        for response in questions.get(question, ())
        if (response.status or fallback) == "submitted"
    ]
    identity = object()
    for response in [*done] if done else [None]:
        own = {"spans": response.value or [], "annotator": response.user} if response else {}
        record = flat_record(plain | own, keys, where, "spans", finished=True)
        record.task, record.why_not_gold = identity, "" if response else _NOT_SUBMITTED
        record.original = Original(rest=("Argilla's suggestions and other responses",))
        yield record


def _responses(item: Item) -> dict[str, list[_Response]]:
    """Each question's responses, from a nested or a flattened record."""
    nested = item["responses"] if isinstance(item.get("responses"), dict) else {}
    listed = {key.lower(): members(value) for key, value in nested.items()}
    listed |= {key: members(value) for key, value in item.items() if f"{key}-suggestion" in item}
    found = {
        question: [_Response(r.get("value"), r.get("user_id"), r.get("status")) for r in responses]
        for question, responses in listed.items()
        if responses and holds(responses, dict)
    }
    for key in (key for key in item if key.endswith(".responses")):
        columns = (members(item.get(key + part)) or [] for part in ("", ".users", ".status"))
        found[key.removesuffix(".responses")] = [_Response(*row) for row in zip_longest(*columns)]
    return found


def _span_questions(item: Item) -> list[str]:
    return [q for q, found in _responses(item).items() if any(holds_spans(r.value) for r in found)]


def _empty_questions(item: Item) -> list[str]:
    return [q for q, found in _responses(item).items() if any(r.value == [] for r in found)]
