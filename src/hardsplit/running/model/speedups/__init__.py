"""Faster ways to compute what spaCy and thinc compute on a CPU."""
