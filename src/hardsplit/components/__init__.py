"""spaCy components and training helpers. Every spaCy process imports this, so it stays light."""

from hardsplit.components.batcher import configure_batcher
from hardsplit.components.crf import CrfRecognizer
from hardsplit.components.lookup import LookupRecognizer

__all__ = ["CrfRecognizer", "LookupRecognizer", "configure_batcher"]
