"""Overlapping mentions in spaCy: all of them in `doc.spans["sc"]`, the longest in `doc.ents`."""

from collections.abc import Sequence
from dataclasses import replace

from hardsplit.core.document import Document, GroupedSpan, Mention
from hardsplit.core.overlaps import SPANS_KEY, first_overlap, longest

# A span group that is never written as one. It keeps `doc.ents` where those are not the longest.
OWN_ENTS = "doc.ents"


def group_mentions(document: Document, name: str) -> tuple[Mention, ...]:
    """The members of one span group, without their ids."""
    return tuple(Mention(*span[:3]) for span in (document.span_groups or {}).get(name, ()))


def group_overlaps(documents: Sequence[Document]) -> bool:
    """Whether some document has overlapping spans under "sc"."""
    return any(first_overlap(group_mentions(d, SPANS_KEY)) for d in documents if d.span_groups)


def group_holds_ents(documents: Sequence[Document]) -> bool:
    """Whether "sc" has all that `doc.ents` has, and so is no other layer of annotation."""
    return all({*group_mentions(d, SPANS_KEY)}.issuperset(d.mentions) for d in documents)


def from_group(read: Document, mentions: tuple[Mention, ...]) -> Document:
    """The document with the `mentions` that "sc" gave. The group stays only for its ids."""
    groups, kept = dict(read.span_groups or {}), set(mentions)
    spans = tuple(span for span in groups.pop(SPANS_KEY, ()) if span[:3] in kept)
    if any(span.kb_id or span.id for span in spans):
        groups[SPANS_KEY] = spans
    if read.mentions and read.mentions != longest(mentions) and kept.issuperset(read.mentions):
        groups[OWN_ENTS] = tuple(GroupedSpan(*mention, "", "") for mention in read.mentions)
    return replace(read, mentions=mentions, span_groups=groups or None)


def for_spacy(document: Document, *, as_spans: bool, own_ents: bool = True) -> Document:
    """The document with what `doc.ents` gets as its mentions, and perhaps all of them in "sc"."""
    if not (as_spans or document.span_groups):
        return document
    groups = dict(document.span_groups or {})
    ents = longest(document.mentions)
    if groups.pop(OWN_ENTS, None) and own_ents:
        ents = group_mentions(document, OWN_ENTS)
    if as_spans and (document.annotated or document.mentions):
        known = {span[:3]: span for span in groups.get(SPANS_KEY, ())}
        groups[SPANS_KEY] = tuple(
            known.get(m) or GroupedSpan(*m, "", "") for m in document.mentions
        )
    return replace(document, mentions=tuple(ents), span_groups=groups or None)
