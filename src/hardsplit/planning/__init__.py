"""From a study to its splits, controls and trials."""
