"""spaCy components and training helpers. Every spaCy process imports this, so it stays light."""

from hardsplit.components.batcher import configure_batcher
from hardsplit.components.crf import CrfRecognizer
from hardsplit.components.lookup import LookupRecognizer
from hardsplit.components.span_scorer import build_span_scorer
from hardsplit.components.spans_reader import configure_spans_reader

__all__ = [
    "CrfRecognizer",
    "LookupRecognizer",
    "build_span_scorer",
    "configure_batcher",
    "configure_spans_reader",
]
