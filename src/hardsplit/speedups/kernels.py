"""The loops of a maxout layer with normalisation and dropout. Each makes one pass over memory."""

import numpy as np

from hardsplit.core.compiled import Array, compiled


@compiled
def add_rows(target: Array, to: Array, source: Array, start: Array, width: int) -> None:
    """Add stretches of `width` numbers of one flat array to those of another."""
    for i in range(len(to)):
        sums, row = target[to[i] : to[i] + width], source[start[i] : start[i] + width]
        for k in range(width):
            sums[k] += row[k]


@compiled
def normed_maxout(pieces: Array, bias: Array, normed: Array, which: Array, scale: Array) -> None:
    """Take each unit's best piece, and give each row a mean of 0 and a variance of 1."""
    width = normed.shape[1]
    for n in range(len(normed)):
        row, own, chosen = normed[n], pieces[n], which[n]
        for k in range(width):
            row[k] = own[k] + bias[k]
            chosen[k] = 0
        for piece in range(1, len(bias) // width):
            values, offsets = own[piece * width :], bias[piece * width :]
            for k in range(width):
                value = values[k] + offsets[k]
                chosen[k] = piece if value > row[k] else chosen[k]
                row[k] = value if value > row[k] else row[k]
        mean = variance = np.float32(0)
        for k in range(width):
            mean += row[k]
        mean /= np.float32(width)
        for k in range(width):
            row[k] -= mean
            variance += row[k] * row[k]
        scale[n] = factor = np.float32(1 / np.sqrt(variance / width + 1e-8))
        for k in range(width):
            row[k] *= factor


@compiled
def backprop_normed_maxout(
    d_normed: Array, rows: Array, normed: Array, which: Array, scale: Array, d_pieces: Array
) -> None:
    """The gradient of the pieces, for some `rows` of the layer."""
    width = normed.shape[1]
    for i in range(len(rows)):
        gradient, row, chosen, factor = d_normed[i], normed[rows[i]], which[rows[i]], scale[rows[i]]
        mean = along = np.float32(0)
        for k in range(width):
            mean += gradient[k]
            along += gradient[k] * row[k]
        mean /= np.float32(width)
        along /= np.float32(width)
        for piece in range(d_pieces.shape[1] // width):
            own = d_pieces[i][piece * width :]
            for k in range(width):
                value = (gradient[k] - mean - row[k] * along) * factor
                own[k] = value if chosen[k] == piece else np.float32(0)


@compiled
def add_with_dropout(
    target: Array, to: Array, source: Array, rows: Array, tokens: Array, seed: int, rate: float
) -> None:
    """Add `rows` of `source` to rows of `target`, each under the dropout mask of its token.

    A mask is a hash of the seed and the token, so the backward pass draws the same one.
    """
    width, least, kept = source.shape[1], np.uint32(rate * 2**32), np.float32(1 / (1 - rate))
    for i in range(len(rows)):
        sums, row, first = target[to[i]], source[rows[i]], np.uint32(seed + tokens[i] * width)
        for k in range(width):
            bits = np.uint32(np.uint32(first + np.uint32(k)) * np.uint32(0x9E3779B1))
            bits = np.uint32(np.uint32(bits ^ (bits >> np.uint32(15))) * np.uint32(0x85EBCA6B))
            bits = np.uint32(np.uint32(bits ^ (bits >> np.uint32(13))) * np.uint32(0xC2B2AE35))
            sums[k] += row[k] * (kept if bits >= least else np.float32(0))
