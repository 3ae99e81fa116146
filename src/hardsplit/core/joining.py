"""Make one document of several."""

from collections.abc import Sequence
from itertools import accumulate, chain

from hardsplit.core.document import Document, Mention


def join_documents(parts: Sequence[Document]) -> Document:
    """Put documents end to end. The first value of each metadata field is kept."""
    if len(parts) == 1:
        return parts[0]
    placed = list(zip(accumulate(map(len, parts), initial=0), parts, strict=False))
    spaces_known = any(part.spaces is not None for part in parts)
    blanks = {name: type(values[0])() for p in parts for name, values in p.attributes.items()}
    groups = {name for part in parts for name in part.span_groups or ()}
    lines = [line for part in parts for line in part.lines or [part.where.rpartition(":")[2]]]
    return Document(
        words=tuple(chain.from_iterable(part.words for part in parts)),
        mentions=tuple(
            Mention(start + offset, end + offset, label)
            for offset, part in placed
            for start, end, label in part.mentions
        ),
        sentence_starts=tuple(s + offset for offset, part in placed for s in part.sentence_starts),
        spaces=b"".join(part.trailing_spaces() for part in parts) if spaces_known else None,
        meta={key: value for part in reversed(parts) for key, value in part.meta.items()},
        attributes={
            name: tuple(
                chain.from_iterable(p.attributes.get(name, [blank] * len(p)) for p in parts)
            )
            for name, blank in blanks.items()
        },
        span_groups={
            name: tuple(
                span._replace(start=span.start + offset, end=span.end + offset)
                for offset, part in placed
                for span in (part.span_groups or {}).get(name, ())
            )
            for name in sorted(groups)
        }
        or None,
        where=parts[0].where,
        lines=tuple(map(int, lines)) if all(str(line).isdecimal() for line in lines) else (),
        annotated=all(part.annotated for part in parts),
    )
