"""Whole jobs on corpora, which both the Python API and the command line call."""
