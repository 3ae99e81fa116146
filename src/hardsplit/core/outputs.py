"""Where a spaCy pipeline writes its mentions: in `doc.ents`, or in groups of `doc.spans`."""

from typing import Any, NamedTuple

from spacy.language import Language
from spacy.pipeline import SpanCategorizer, SpanFinder, SpanRuler

from hardsplit.core.overlaps import SPANS_KEY


class Outputs(NamedTuple):
    """Where a pipeline puts the mentions that it finds."""

    components: list[Any]
    keys: list[str]  # of `doc.spans`
    ents: bool


def span_keys(nlp: Language) -> dict[str, str]:
    """The key of `doc.spans` that each component writes, by its name."""
    keys = {
        name: getattr(pipe, "key", nlp.get_pipe_config(name).get("spans_key", SPANS_KEY))
        for name, pipe in nlp.pipeline
        if "doc.spans" in nlp.get_pipe_meta(name).assigns
    }
    return {name: key for name, key in keys.items() if isinstance(key, str)}


def outputs_of(nlp: Language) -> Outputs:
    """A span categorizer has the last word, as other components may only suggest spans to it."""
    keys = span_keys(nlp)
    of_ents = [
        name
        for name, pipe in nlp.pipeline
        if "doc.ents" in nlp.get_pipe_meta(name).assigns
        or (isinstance(pipe, SpanRuler) and pipe.annotate_ents)
    ]
    final = {key for name, key in keys.items() if isinstance(nlp.get_pipe(name), SpanCategorizer)}
    of_spans = [
        name
        for name, key in keys.items()
        if (key in final if final else name not in of_ents)
        and not isinstance(nlp.get_pipe(name), SpanFinder)  # its spans have no label
    ]
    names = of_spans if final else [*of_spans, *of_ents]
    # A custom component need not declare what it writes.
    written = sorted({keys[name] for name in of_spans}) if names else [SPANS_KEY]
    return Outputs([*map(nlp.get_pipe, names)], written, ents=not final)
