"""Files on disk: written whole or not at all, and never over someone else's."""
