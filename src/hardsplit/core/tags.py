"""Per-token tags (IO, IOB1, IOB2, BIOES, BILOU) to mentions and back."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import zip_longest

from hardsplit.core.document import Mention
from hardsplit.core.errors import HardsplitError

OUTSIDE = frozenset({"O", "o"})
_PREFIXED = re.compile(r"(?P<role>[BIESLUMbieslum])[-_](?P<label>\S.*)")
# The prefixes of a well-formed mention in each scheme.
SCHEMES = {"iob2": "BI*", "ioe2": "I*E", "iobes": "S|BI*E", "bilou": "U|BI*L"}
_SUFFIXED = re.compile(r"(?P<label>\S{2,})-(?P<role>[BI])")


@lru_cache(maxsize=4096)
def parse_tag(tag: str) -> tuple[str, str] | None:
    """The role (B, I, E, ...) and label of a tag that has both."""
    match = _PREFIXED.fullmatch(tag) or _SUFFIXED.fullmatch(tag)
    return (match["role"].upper(), match["label"]) if match else None


def is_tag(text: str) -> bool:
    """Whether this is O, or a prefix with a label."""
    return text in OUTSIDE or parse_tag(text) is not None


def decode_tags(
    tags: Sequence[str],
    where: Callable[[int], str],
    *,
    bare_labels: bool = False,
    scheme: str | None = None,
) -> list[Mention]:
    """Read mentions as conlleval does: a stray `I-` starts one. `where` locates a token.

    Nested tags, such as B-ORG#B-LOC, give overlapping mentions. With a `scheme`, a mention whose
    tags break it is left out.
    """
    joined = "".join(tags)
    is_nested = "#" in joined or "|" in joined
    if not (is_nested or scheme):
        return _decode_level(tags, where, bare_labels)
    levels = zip_longest(*map(_unstack, tags), fillvalue="O") if is_nested else [tags]
    return [
        mention
        for level in levels
        for mention in _decode_level(level, where, bare_labels)
        if scheme is None
        or re.fullmatch(SCHEMES[scheme], _roles(level[mention.start : mention.end]))
    ]


def _roles(tags: Sequence[str]) -> str:
    return "".join((parse_tag(tag) or tag)[0] for tag in tags)


def _unstack(tag: str) -> list[str]:
    levels = re.split("[#|]", tag)
    return levels if all(map(is_tag, levels)) else [tag]


def _decode_level(
    tags: Sequence[str], where: Callable[[int], str], bare_labels: bool
) -> list[Mention]:
    mentions: list[Mention] = []
    open_end = -1  # where the last mention ends, if it may go on
    for position, tag in enumerate(tags):
        if tag in OUTSIDE:
            continue
        parsed = parse_tag(tag) or (_parse_bare(tag) if bare_labels else None)
        if parsed is None and tag in ("-", "_"):
            raise HardsplitError(
                f"the tag {tag!r} marks a token that was not annotated, so the annotation is "
                "partial and cannot be gold. Label every token.",
                where=where(position),
            )
        if parsed is None:
            raise HardsplitError(
                f"{tag[:60]!r} is not a tag. Write O, or a prefix and a label such as B-PER.",
                where=where(position),
            )
        role, label = parsed
        if role in "IMEL" and position == open_end and mentions[-1].label.lower() == label.lower():
            mentions[-1] = Mention(mentions[-1].start, position + 1, mentions[-1].label)
        else:
            mentions.append(Mention(position, position + 1, label))
        open_end = position + 1 if role in "BIM" else -1
    return mentions


def _parse_bare(tag: str) -> tuple[str, str] | None:
    if tag in ("B", "I"):
        return tag, "ENTITY"
    return ("I", tag) if tag[:1].isalpha() and not tag.endswith("-") else None


def encode_tags(mentions: Iterable[Mention], length: int) -> list[str]:
    """One IOB2 tag for each token."""
    tags = ["O"] * length
    for start, end, label in mentions:
        tags[start:end] = [f"B-{label}", *[f"I-{label}"] * (end - start - 1)]
    return tags
