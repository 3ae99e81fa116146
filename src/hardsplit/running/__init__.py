"""From trials to predictions and counts, on this machine or on a cluster."""
