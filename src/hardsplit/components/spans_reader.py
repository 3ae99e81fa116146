"""A corpus reader that gives a pipeline the gold mentions in the span groups that it writes."""

from collections.abc import Callable, Iterable, Iterator

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from hardsplit.core.outputs import span_keys
from hardsplit.core.overlaps import SPANS_KEY

Reader = Callable[[Language], Iterable[Example]]


@registry.readers("hardsplit.spans_reader.v1")  # type: ignore[untyped-decorator]
def configure_spans_reader(reader: Reader) -> Reader:
    """Put the gold mentions under each key that the pipeline writes.

    reader: Gives examples with their mentions in `doc.spans["sc"]`, or else in `doc.ents`.
    """

    def read(nlp: Language) -> Iterator[Example]:
        keys = set(span_keys(nlp).values())
        for example in reader(nlp):
            gold = example.reference
            if SPANS_KEY in gold.spans or gold.has_annotation("ENT_IOB"):
                mentions = list(gold.spans.get(SPANS_KEY, gold.ents))
                for key in keys:
                    gold.spans[key] = mentions
            yield example

    return read
