"""spaCy's attribute ruler tries every rule on every token, though most tokens repeat."""

from collections.abc import Callable
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import AttributeRuler
from spacy.tokens import Doc

_PREDICTED: list[Any] = ["TAG", "POS", "MORPH"]
_OF_ONE_TOKEN = {*_PREDICTED, "ORTH", "TEXT", "LOWER", "IS_SPACE", "DEP"}  # no parser runs


def morphology_by_rules(nlp: Language) -> Callable[[Doc], list[int]] | None:
    """Take over a last component that gives each token its features whatever its neighbours.

    The function returns the MORPH values that the ruler would have set. With any other pipeline,
    nothing changes and there is no function.
    """
    name, ruler = nlp.pipeline[-1] if nlp.pipeline else ("", None)
    if type(ruler) is not AttributeRuler or any(
        "token.dep" in nlp.get_pipe_meta(each).assigns for each in nlp.pipe_names
    ):
        return None
    every: list[Any] = ruler.patterns
    rules = [rule for rule in every if "MORPH" in map(str.upper, rule["attrs"])]
    patterns = [pattern for rule in rules for pattern in rule["patterns"]]
    if not all(len(each) == 1 and each[0].keys() <= _OF_ONE_TOKEN for each in patterns):
        return None
    nlp.disable_pipe(name)
    known: dict[tuple[int, ...], int] = {}

    def morphology(doc: Doc) -> list[int]:
        tokens = [*map(tuple, doc.to_array(["ORTH", *_PREDICTED]).tolist())]
        if new := [token for token in dict.fromkeys(tokens) if token not in known]:
            values: Any = np.array(new, np.uint64)[:, 1:].copy()
            listed = Doc(doc.vocab, words=[word for word, *_ in new]).from_array(_PREDICTED, values)
            known.update(zip(new, ruler(listed).to_array("MORPH").tolist(), strict=True))
        return [known[token] for token in tokens]

    return morphology
