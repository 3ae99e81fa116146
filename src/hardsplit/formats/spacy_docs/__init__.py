"""spaCy's `Doc` and `.spacy` files. Both go through token arrays, which is quickest."""
