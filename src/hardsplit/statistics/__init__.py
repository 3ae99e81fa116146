"""Intervals and verdicts, from per-document counts."""
