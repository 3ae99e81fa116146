"""Test on the latest documents."""

import numpy as np

from hardsplit.core.corpus import Corpus
from hardsplit.core.dates import DateOrder, parse_dates
from hardsplit.core.errors import UnsuitableCorpusError
from hardsplit.core.groups import field_value
from hardsplit.registry import splitter
from hardsplit.splitters.selection import Selection, lowest_share


@splitter("date")
def date(
    corpus: Corpus, *, size: float, field: str = "date", order: DateOrder | None = None
) -> Selection:
    """Dev is the stretch before test. Equal dates stay together; a group has its latest date."""
    if not corpus.field_names:
        raise UnsuitableCorpusError(f"the corpus has no dates. Give each document a '{field}'.")
    rows = [{field_value(d, field, corpus): d.where for d in row} for row in corpus.originals()]
    moments = parse_dates({text: where for row in rows for text, where in row.items()}, order)
    latest = np.array([max(moments[text] for text in row) for row in rows], "datetime64[s]")
    if (distinct := len(np.unique(latest))) < 3:
        raise UnsuitableCorpusError(
            f"the corpus has only {distinct} different date(s); train, dev and test need three."
        )
    ranks = -latest.astype(np.int64)
    test = lowest_share(corpus, ranks, size)
    span = {"test_from": latest[test].min(), "test_to": latest[test].max()}
    details = {name: str(moment).removesuffix("T00:00:00") for name, moment in span.items()}
    return Selection(test, details, dev_ranks=ranks)
