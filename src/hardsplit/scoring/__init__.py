"""Compare predicted mentions with gold ones."""
