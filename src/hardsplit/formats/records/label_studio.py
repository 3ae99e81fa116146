"""Label Studio's exports: whole tasks in JSON, and flat rows in JSON-MIN and CSV."""

from collections.abc import Iterator
from typing import Any

from hardsplit.core.corpus import Original
from hardsplit.core.errors import HardsplitError
from hardsplit.formats.found import NOT_ANNOTATED
from hardsplit.formats.records.documents import Record
from hardsplit.formats.records.flat import flat_record, name_annotator
from hardsplit.formats.records.keys import TEXT_KEYS, Item, Keys, holds, take
from hardsplit.formats.records.spans import read_span

_ROW_FIELDS = """
id annotator annotation_id created_at updated_at lead_time agreement was_cancelled
""".split()
_REST = Original(rest=("Label Studio's predictions, relations, choices and annotation details",))


def is_label_studio(item: Item) -> bool:
    """A task has its fields under "data", and a flat row has the id of its annotation."""
    return _is_task(item) or "annotation_id" in item


def _is_task(item: Item) -> bool:
    is_exported = "annotations" in item or "completions" in item or "text" not in item
    return isinstance(item.get("data"), dict) and is_exported


def read_label_studio(item: Item, keys: Keys, where: str) -> Iterator[Record]:
    """Submitted annotations are gold. Predictions, drafts and skipped tasks are not."""
    if isinstance(item.get("data"), dict) and "annotation_id" not in item:
        yield from _read_task(item, keys, where)
        return
    strings = [k for k, value in item.items() if isinstance(value, str) and k not in _ROW_FIELDS]
    if len(strings) == 1 and keys.reading.options.text_key is None:
        item["text"] = item.pop(strings[0])
    record = flat_record(item, keys, where, keys.gold, finished=True)
    if item.get("annotation_id") in (None, "") or item.get("was_cancelled") in (True, "True"):
        record.why_not_gold = NOT_ANNOTATED
    if item.get("id") is not None:
        record.task = str(keys.rows.file), str(item["id"]), record.text
    yield record


def _read_task(task: Item, keys: Keys, where: str) -> Iterator[Record]:
    annotations = task.get("annotations") or task.get("completions") or []
    if annotations != [] and not holds(annotations, dict):
        raise HardsplitError('"annotations" must be a list of objects.', where=where)
    if any(each.get("result") and not holds(each["result"], dict) for each in annotations):
        raise HardsplitError('"result" must be a list of objects.', where=where)
    data = dict(task["data"])
    strings = [key for key, value in data.items() if isinstance(value, str)]
    usual = strings if len(strings) == 1 else (*TEXT_KEYS, "ner")
    targets = _targets(task) or keys.first(_targets) or []
    text = keys.take_text(data, [*targets, *usual])
    if text is None:
        raise keys.no_text(data, where)
    meta = {key: task[key] for key in ("id",) if task.get(key) is not None} | data
    meta |= take(meta, ("meta", "meta_info"), dict) or {}
    done = [each for each in annotations if not (each.get("was_cancelled") or each.get("skipped"))]
    if not done:
        yield Record(where=where, text=text, meta=meta, why_not_gold=NOT_ANNOTATED)
    identity = object()
    for annotation in [each for each in done if each.get("ground_truth")] or done:
        own = dict(meta)
        name_annotator(own, [annotation])
        regions = _chosen(_regions(annotation), data, keys, where)
        spans = [s for region in regions for s in read_span(region["value"], keys.names(""), where)]
        yield Record(where=where, text=text, spans=spans, meta=own, task=identity, original=_REST)


def _regions(annotation: Any) -> list[dict[str, Any]]:
    """The labelled stretches of text. A taxonomy labels only those that have no other label."""
    results = annotation.get("result") if isinstance(annotation, dict) else None
    placed = [
        result
        for result in (results if holds(results, dict) else None) or ()
        if isinstance(result.get("value"), dict)
    ]
    labelled = {str(each["value"].get("start")) for each in placed if "labels" in each["value"]}
    return [
        each
        for each in placed
        if {"labels", "hypertextlabels", "paragraphlabels"} & each["value"].keys()
        or (
            {"taxonomy", "start"} <= each["value"].keys()
            and str(each["value"]["start"]) not in labelled
        )
    ]


def _targets(task: Item) -> list[str]:
    """The names of the tags that show the labelled texts. They are often those of the fields."""
    annotations = task.get("annotations") or task.get("completions")
    listed = annotations if isinstance(annotations, list) else []
    regions = (region for annotation in listed for region in _regions(annotation))
    return list(dict.fromkeys(str(region.get("to_name")) for region in regions))


def _has_several_targets(task: Item) -> bool:
    return len(_targets(task)) > 1


def _chosen(
    regions: list[dict[str, Any]], other_fields: dict[str, Any], keys: Keys, where: str
) -> list[dict[str, Any]]:
    """The regions of the control that --spans-key names, in the text that is read."""
    if keys.chosen is not None:
        regions = [r for r in regions if str(r.get("from_name")).lower() == keys.chosen]
    targets = {str(region.get("to_name")) for region in regions}
    if keys.reading.options.text_key is not None and keys.first(_has_several_targets):
        return [r for r in regions if str(r.get("to_name")) not in other_fields]
    if len(targets) > 1:
        raise HardsplitError(
            f"regions lie in several texts: {', '.join(sorted(targets))}. Choose one field with "
            "--text-key, or one control with --spans-key.",
            where=where,
        )
    return regions
