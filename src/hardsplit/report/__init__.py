"""From results to sentences, tables and a page. Nothing here needs a corpus or a model."""
