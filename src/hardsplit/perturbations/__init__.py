"""Rewrites of test documents, and the shared piece that applies them."""

from hardsplit.perturbations import methods
from hardsplit.perturbations.applying import Perturbed, perturb_corpus, perturbation_method
from hardsplit.perturbations.edits import Edit

__all__ = ["Edit", "Perturbed", "methods", "perturb_corpus", "perturbation_method"]
