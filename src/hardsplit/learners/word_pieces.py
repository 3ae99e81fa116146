"""Words as a Hugging Face tokenizer's pieces, in windows that fit the model."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from hardsplit.core.errors import HardsplitError


class Window(NamedTuple):
    """A stretch of a sentence's pieces, and the part of it that no window sees better."""

    start: int
    end: int
    judged: range


def windows(pieces: int, room: int) -> list[Window]:
    """Windows that overlap by half, so that a piece has a quarter of one on either side."""
    starts = [*range(0, pieces - room, max(1, room // 2)), max(0, pieces - room)]
    middles = ((left + room + right) // 2 for left, right in pairwise(starts))
    edges = [0, *middles, pieces]
    return [
        Window(start, min(pieces, start + room), range(edges[number], edges[number + 1]))
        for number, start in enumerate(starts)
    ]


def batches_by_length(lengths: Sequence[int], size: int) -> Iterator[list[int]]:
    """The indices of sequences of like length, which with their padding have at most `size`."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > size:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


class WordPieces:
    """Needs no `word_ids`, which slow tokenizers lack.

    With `is_split_into_words`, fast and slow ones alike cut each word on its own, so each distinct
    word is cut once.
    """

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self._known: dict[str, list[int]] = {}
        self.learn(["a"])
        self._probe = tokenizer(["a"], is_split_into_words=True)
        bare, whole = self._known["a"], self._probe["input_ids"]
        places = [i for i in range(len(whole)) if bare and whole[i : i + len(bare)] == bare]
        # Without its files, a tokenizer still loads, and then knows only its special tokens.
        if not places or len(tokenizer) <= len(set(tokenizer.all_special_ids)):
            raise HardsplitError("its tokenizer has no vocabulary. Save that beside the model.")
        self.before = places[0]  # special tokens, such as [CLS]
        self._rest = places[0] + len(bare)
        self.specials = len(whole) - len(bare)

    def learn(self, words: Iterable[str]) -> None:
        """Cut the new ones among `words`."""
        if new := sorted(set(words).difference(self._known)):
            options = {"is_split_into_words": True, "add_special_tokens": False, "verbose": False}
            cut = self._tokenizer([[word] for word in new], **options)["input_ids"]
            self._known.update(zip(new, cut, strict=True))

    def of(self, word: str) -> list[int]:
        """The pieces of a word that was learnt. White space has none."""
        return [] if word.isspace() else self._known[word]

    def inputs(self, sequences: Sequence[list[int]]) -> dict[str, list[list[int]]]:
        """The model's arguments, with special tokens, and padding on the right."""
        longest = max(map(len, sequences))
        found: dict[str, list[list[int]]] = {}
        probe = {"attention_mask": [1] * len(self._probe["input_ids"]), **self._probe}
        for name in probe.keys() & {"input_ids", "attention_mask", "token_type_ids"}:
            values, is_ids = probe[name], name == "input_ids"
            padding = (self._tokenizer.pad_token_id or 0) if is_ids else 0
            found[name] = [
                values[: self.before]
                + (ids if is_ids else [values[self.before]] * len(ids))
                + values[self._rest :]
                + [padding] * (longest - len(ids))
                for ids in sequences
            ]
        return found
