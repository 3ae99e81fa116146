"""Hold out whole annotators, sources or genres (Geva et al. 2019)."""

import numpy as np
from scipy.sparse import csr_array

from hardsplit.core.corpus import Corpus, Indices
from hardsplit.core.errors import UnsuitableCorpusError, unknown_name
from hardsplit.core.groups import field_counts
from hardsplit.registry import splitter
from hardsplit.splitters.selection import Selection, lowest, untied

USUAL_FIELDS = ("source", "genre", "annotator", "author", "domain", "file")


@splitter("group")
def group(
    corpus: Corpus,
    *,
    size: float,
    rng: np.random.Generator,
    field: str | None = None,
    values: tuple[str, ...] = (),
) -> Selection:
    """Random values of `field`, or the given ones. `by=FIELD` also keeps them whole in dev."""
    field = field or _usual_field(corpus)
    counts, names = field_counts(corpus, field)
    if len(names) == 1:
        raise UnsuitableCorpusError(
            f"all documents are in one group by {field}, so none can be held out. "
            "Choose another field."
        )
    for value in values:
        if value.casefold() not in names:
            raise unknown_name(f"value of {field}", value, names)
    if values:
        held = np.unique([names.index(value.casefold()) for value in values])
    else:
        held = _draw(counts, corpus, size, rng)
    # A row with several values, such as a text that two sources share, follows the held one.
    test = counts[:, held].sum(axis=1) > 0
    details = {"field": field, "values": sorted(names[column] for column in held)}
    return Selection(test, details, follows_size=not values)


def _draw(counts: csr_array, corpus: Corpus, size: float, rng: np.random.Generator) -> Indices:
    """Values in random order, except that those far too large for test come last."""
    sizes = counts.sum(axis=0)
    wanted = size * sizes.sum()
    ranks = untied(np.where(sizes > 2 * wanted, sizes, 0), rng)
    return lowest(ranks, sizes, wanted, spare=2 if corpus.grouped_by else 1)


def _usual_field(corpus: Corpus) -> str:
    for name in (*corpus.grouped_by, *USUAL_FIELDS):
        if name.casefold() in corpus.field_names:
            return name
    raise UnsuitableCorpusError(
        f"the corpus has no field called {', '.join(USUAL_FIELDS)}. Name one with --set field=NAME "
        f"(it has {', '.join(corpus.field_names) or 'no metadata'})."
    )
