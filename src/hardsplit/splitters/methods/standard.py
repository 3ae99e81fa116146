"""The partition that the corpus came with."""

from hardsplit.core.corpus import Corpus
from hardsplit.core.errors import UnsuitableCorpusError
from hardsplit.registry import splitter
from hardsplit.splitters.selection import Selection


@splitter("standard")
def standard(corpus: Corpus) -> Selection:
    """The corpus's own test set, and its dev set if it has one."""
    if "test" not in corpus.standard:
        raise UnsuitableCorpusError(
            "the corpus has no standard split. Give its parts with --train, --dev and --test, "
            "or give each document a field 'split' that is train, dev or test."
        )
    return Selection(corpus.standard["test"], dev=corpus.standard.get("dev"))
