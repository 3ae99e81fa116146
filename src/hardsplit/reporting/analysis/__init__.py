"""From stored counts to the rows of `results.json`."""
