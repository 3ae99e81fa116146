"""A linear-chain tagger, trained by averaged passive-aggressive updates (Crammer et al. 2006).

It learns as crfsuite's `pa` does by default, from features that are numbers instead of names.
"""

from collections.abc import Sequence
from io import BytesIO
from typing import NamedTuple, Self

import numpy as np

from hardsplit.core.compiled import Array, compiled, inner

_LARGEST_STEP = 1.0


class Features(NamedTuple):
    """The 32-bit keys of all tokens' features, and how many each token has."""

    keys: Array
    counts: Array

    def offsets(self) -> Array:
        """Where each token's keys start, and where the last one's end."""
        return np.append(0, np.cumsum(self.counts, dtype=np.intp))


class _Weights(NamedTuple):
    """A column for each tag. The first rows are for the tag after it, the others for features."""

    table: Array
    keys: Array  # of each row
    slots: Array  # a hash table of keys and their rows, in which row 0 marks a free slot

    @classmethod
    def of(cls, table: Array, keys: Array, used: int) -> "_Weights":
        weights = cls(table, keys, np.zeros((2 ** (len(keys).bit_length() + 1), 2), np.uint32))
        _index(weights.slots, keys, table.shape[1], used)
        return weights


class LinearChain:
    """Weights for pairs of adjacent tags, and for the features that an update has touched."""

    def __init__(self, tags: Sequence[str], keys: Array, table: Array) -> None:
        self.tags, self._weights = tags, _Weights.of(table, keys, len(keys))

    @classmethod
    def fit(
        cls, features: Features, tags: Sequence[str], ends: Array, passes: int, seed: int
    ) -> Self:
        """Learn from sequences that end at the tokens `ends`."""
        names = sorted({*tags}, key=lambda tag: (tag != "O", tag))  # a tie goes to the first
        gold = np.fromiter(map({name: n for n, name in enumerate(names)}.get, tags), np.intp)
        offsets, starts, rng = features.offsets(), np.append(0, ends), np.random.default_rng(seed)
        order = np.concatenate([rng.permutation(len(ends)) for _ in range(passes)])
        scratch = _scratch(np.diff(starts).max(), len(names))
        table, sums = np.zeros((2, len(names), len(names)), "f")
        keys, used, time = np.zeros(len(names), np.uint32), len(names), 0
        while time < len(order):  # it stops when the table may become full
            more = len(keys) + np.diff(offsets[starts]).max()
            table, sums = (np.pad(each, ((0, more), (0, 0))) for each in (table, sums))
            weights = _Weights.of(table, keys := np.pad(keys, (0, more)), used)
            text = features.keys, offsets, gold, starts, order
            used, time = _train(weights, np.zeros_like(table), sums, *text, used, time, *scratch)
        return cls(names, keys[:used], table[:used] - sums[:used] / np.float32(len(order) + 1))

    def tag(self, features: Features) -> list[str]:
        """The best tags of one sequence."""
        scratch = _scratch(len(features.counts), len(self.tags))
        _decode(self._weights, features.keys, features.offsets(), *scratch)
        return [self.tags[tag] for tag in scratch[-1].tolist()]

    def to_bytes(self) -> bytes:
        """Its arrays."""
        content = BytesIO()
        for array in (np.array(self.tags), self._weights.keys, self._weights.table):
            np.save(content, array)
        return content.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """What `to_bytes` gave."""
        content = BytesIO(data)
        tags, keys, table = (np.load(content) for _ in range(3))
        if table.shape != (len(keys), len(tags)) or len(keys) < len(tags):
            raise ValueError("The model of hardsplit_crf is damaged. Train it again.")
        return cls(tags.tolist(), keys, table)


def _scratch(length: int, tags: int) -> tuple[Array, Array]:
    return np.empty((length, tags), "f"), np.empty(length, np.intp)


@inner
def _slot(slots: Array, key: int) -> int:
    """Where a key is, or else where it belongs."""
    slot = key & (len(slots) - 1)
    while slots[slot, 1] and slots[slot, 0] != key:
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@compiled
def _index(slots: Array, keys: Array, start: int, end: int) -> None:
    for row in range(start, end):
        slot = _slot(slots, keys[row])
        slots[slot, 0], slots[slot, 1] = keys[row], row


@compiled
def _decode(weights: _Weights, keys: Array, offsets: Array, totals: Array, best: Array) -> None:
    """Viterbi's algorithm. `totals` gets the score of the best path to each token and tag."""
    table, _, slots = weights
    length, tags = len(offsets) - 1, table.shape[1]
    for token in range(length):
        for tag in range(tags):
            before = np.float32(0)
            if token:
                before = totals[token - 1, 0] + table[tag, 0]
                for earlier in range(1, tags):
                    before = max(before, totals[token - 1, earlier] + table[tag, earlier])
            totals[token, tag] = before
        for feature in range(offsets[token], offsets[token + 1]):
            row = slots[_slot(slots, keys[feature]), 1]
            if row:
                for tag in range(tags):
                    totals[token, tag] += table[row, tag]
    for token in range(length - 1, -1, -1):
        top = np.float32(0)
        for tag in range(tags):
            value = totals[token, tag]
            if token < length - 1:
                value += table[best[token + 1], tag]
            if tag == 0 or value > top:
                top, best[token] = value, tag


@compiled
def _train(
    weights: _Weights, changes: Array, sums: Array, keys: Array, offsets: Array, gold: Array,
    starts: Array, order: Array, used: int, first: int, totals: Array, best: Array,
) -> tuple[int, int]:  # fmt: skip
    """Go on from the time `first`, and return the rows used and the time reached.

    `sums` weights each update by its time, from which the average of the weights follows.
    """
    table, row_keys, slots = weights
    touched, moves = [(0, 0)], [np.float32(0)]
    for time in range(first, len(order)):
        start, end = starts[order[time]], starts[order[time] + 1]
        if used + offsets[end] - offsets[start] > len(table):
            return used, time
        _decode(weights, keys, offsets[start : end + 1], totals, best)
        right, errors = gold[start:end], 0
        for token in range(end - start):
            errors += best[token] != right[token]
        if not errors:
            continue
        touched.clear()
        moves.clear()
        for path, sign in ((right, 1), (best[: end - start], -1)):
            for token in range(end - start):
                if token:
                    changes[path[token], path[token - 1]] += sign
                    touched.append((path[token], path[token - 1]))
                if best[token] == right[token]:
                    continue
                for feature in range(offsets[start + token], offsets[start + token + 1]):
                    slot = _slot(slots, keys[feature])
                    if not slots[slot, 1]:
                        slots[slot, 0] = row_keys[used] = keys[feature]
                        slots[slot, 1], used = used, used + 1
                    changes[slots[slot, 1], path[token]] += sign
                    touched.append((slots[slot, 1] + 0, path[token]))
        loss, norm = np.sqrt(errors), 0.0
        for row, tag in touched:
            move, changes[row, tag] = changes[row, tag], 0
            moves.append(move)
            loss -= move * table[row, tag]
            norm += move * move
        step = min(_LARGEST_STEP, loss / norm) if norm else 0.0
        for index, (row, tag) in enumerate(touched):
            table[row, tag] += step * moves[index]
            sums[row, tag] += step * moves[index] * (time + 1)
    return used, len(order)
