"""The public API. Each name is also available as `hardsplit.NAME`."""

from hardsplit.api.audits import audit, stress
from hardsplit.api.corpora import convert, inspect, read, write
from hardsplit.api.cross_validation import CrossValidator
from hardsplit.api.forecasts import forecast, select
from hardsplit.api.improving import improve
from hardsplit.api.results import Results
from hardsplit.api.scoring import compare, score
from hardsplit.api.transforms import PerturbedDocs, SplitDocs, folds, perturb, split
from hardsplit.core.corpus import Corpus
from hardsplit.core.document import Document, Mention
from hardsplit.core.errors import HardsplitError
from hardsplit.engine.study import Execution
from hardsplit.formats import ReadOptions
from hardsplit.perturbations import Edit
from hardsplit.registry import perturbation, splitter
from hardsplit.splitters import Selection

__all__ = [
    "Corpus",
    "CrossValidator",
    "Document",
    "Edit",
    "Execution",
    "HardsplitError",
    "Mention",
    "PerturbedDocs",
    "ReadOptions",
    "Results",
    "Selection",
    "SplitDocs",
    "audit",
    "compare",
    "convert",
    "folds",
    "forecast",
    "improve",
    "inspect",
    "perturb",
    "perturbation",
    "read",
    "score",
    "select",
    "split",
    "splitter",
    "stress",
    "write",
]
