"""spaCy's JSON: `Doc.to_json()`, and the training files of version 2."""

from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from hardsplit.core.corpus import Original
from hardsplit.core.errors import HardsplitError
from hardsplit.core.overlaps import SPANS_KEY
from hardsplit.formats.found import NOT_ANNOTATED
from hardsplit.formats.records.documents import Record
from hardsplit.formats.records.flat import flat_record, other_fields
from hardsplit.formats.records.keys import Item, Keys, holds
from hardsplit.formats.records.spans import read_span


def is_spacy_json(item: Item) -> bool:
    """A `Doc`'s tokens have offsets but no text. Training files have paragraphs of sentences."""
    tokens = item.get("tokens")
    first = tokens[0] if isinstance(tokens, list) and tokens else None
    return has_paragraphs(item) or (
        isinstance(first, dict) and "text" not in first and "start" in first
    )


def has_paragraphs(item: Item) -> bool:
    """Whether this is a document of a training file."""
    paragraphs = item.get("paragraphs")
    return holds(paragraphs, dict) and "sentences" in item["paragraphs"][0] and "text" not in item


def read_spacy_json(item: Item, keys: Keys, where: str) -> Iterator[Record]:
    """spaCy leaves out "ents" or "ner" where they were never set."""
    if has_paragraphs(item):
        yield from (_read_paragraph(each, item, where) for each in item["paragraphs"])
        return
    tokens, sentences = _objects(item.pop("tokens", []), where), item.pop("sents", None) or []
    text, offsets = item.get("text"), [token.get(k) for token in tokens for k in ("start", "end")]
    starts: list[Any] = [sentence.get("start") for sentence in _objects(sentences, where)]
    if not isinstance(text, str) or not all(type(each) is int for each in (*offsets, *starts)):
        raise HardsplitError('a Doc needs its "text", and offsets for each token.', where=where)
    item["tokens"] = [text[token["start"] : token["end"]] for token in tokens] or None
    groups = item.pop("spans") if isinstance(item.get("spans"), dict) else {}
    group = keys.reading.options.span_group
    if group is None and _holds_ents(groups.get(SPANS_KEY), item.get("ents", []), where):
        item["ents"] = groups.pop(SPANS_KEY)
    elif group is None and groups.get(SPANS_KEY):
        message = f"read ents, and not the other spans that --span-group {SPANS_KEY} would read"
        keys.reading.repairs.add(message, where)
    elif group and (group != "ents" or group in groups):
        item["ents"] = groups.get(group)
    record = flat_record(item, keys, where, keys.chosen or "ents")
    record.sentence_offsets = starts
    rest = (*record.original.rest, *other_fields([], tokens), *["span groups"] * bool(groups))
    record.original = Original(rest=rest)
    yield record


def _holds_ents(spans: Any, ents: Any, where: str) -> bool:
    """Whether a span group has all the `ents`, and so is no other layer of annotation."""
    if not isinstance(spans, list) or not isinstance(ents, list):
        return False
    group, own = (
        {span[:3] for raw in each for span in read_span(raw, (), where)} for each in (spans, ents)
    )
    return group >= own


def _read_paragraph(paragraph: dict[str, Any], item: Item, where: str) -> Record:
    sentences = [
        found
        for sentence in _objects(paragraph.get("sentences"), where)
        if (found := _objects(sentence.get("tokens"), where))
    ]
    tokens = [token for sentence in sentences for token in sentence]
    tags = [token.get("ner", "-") for token in tokens]
    words = [token.get("orth") for token in tokens]
    text = paragraph.get("raw")
    if not isinstance(text, str) and tokens and all("space" in token for token in tokens):
        text = "".join(f"{token.get('orth')}{' ' * bool(token['space'])}" for token in tokens)
    others = [{key: 0 for key in token if key not in ("orth", "ner", "space")} for token in tokens]
    return Record(
        where=where,
        text=text if isinstance(text, str) else None,
        tokens=words,
        tags=tags,
        sentence_starts=list(accumulate(map(len, sentences[:-1]))),
        meta={key: value for key, value in item.items() if key != "paragraphs"},
        why_not_gold=NOT_ANNOTATED if all(tag in ("-", None, "") for tag in tags) else "",
        original=Original(
            rest=(*other_fields([], others), *["cats"] * bool(paragraph.get("cats")))
        ),
    )


def _objects(value: Any, where: str) -> list[dict[str, Any]]:
    if value != [] and not holds(value, dict):
        raise HardsplitError("sentences and tokens must be lists of objects.", where=where)
    return list(value)
