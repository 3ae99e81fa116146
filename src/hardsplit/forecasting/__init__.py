"""Forecast a model's score on text without labels, and choose which of that text to label."""
