"""The greedy loop of spaCy's NER, with its rules for valid moves and its dynamic oracle.

A move is a kind and a label. A state is a token, the start of the open mention or -1, and that
mention's label. Labels are numbered from 1.
"""

from typing import NamedTuple

import numpy as np

from hardsplit.core.compiled import Array, compiled, inner

MISSING, BEGIN, IN, LAST, UNIT, OUT = range(6)
_INVALID = 9000


class Tags(NamedTuple):
    """A kind and a label for each move of a model, or for each token's gold move."""

    kinds: Array
    labels: Array


class Tokens(NamedTuple):
    """What the rules ask about the tokens of a batch."""

    is_space: Array
    is_last: Array  # of its document
    continues: Array  # whether another token of its sentence follows


class Scorer(NamedTuple):
    """The model above its token vectors."""

    vectors: Array  # of the tokens
    as_next: Array  # what each token adds to the hidden layer's pieces when it is the next one
    as_open: Array  # weights for the first and the last token of the open mention
    none_open: Array  # what stands in for those two
    weights: Array  # moves × units
    bias: Array


class Steps(NamedTuple):
    """What the loop records, in a row for each step."""

    tokens: Array  # in the three roles: the next one, and the open mention's first and last
    hidden: Array
    pieces: Array
    moves: Array
    d_scores: Array


@inner
def _is_valid(kind: int, label: int, open_label: int, is_space: bool, continues: bool) -> bool:
    if open_label:
        return label == open_label and (kind == LAST or (kind == IN and continues))
    return kind == OUT or (
        label > 0 and not is_space and (kind == UNIT or (kind == BEGIN and continues))
    )


@inner
def _cost(kind: int, is_gold_label: bool, gold: int, following: int, is_lost: bool) -> int:
    """The errors that a move adds. `is_lost` says that the open mention is wrong already."""
    if gold == MISSING:
        return 0
    if kind == BEGIN:
        return 1 if gold != BEGIN else 0 if is_gold_label else 2
    if kind == UNIT:
        return int(gold != UNIT or not is_gold_label)
    if kind == OUT:
        return int(gold in (BEGIN, UNIT))
    if kind == LAST:
        return int(gold == IN and not is_lost)
    if gold == UNIT:
        return int(following != OUT)
    may_go_on = following in (OUT, MISSING) and (gold == OUT or is_lost)
    return int(gold in (LAST, OUT) and not may_go_on)


@inner
def _set_costs(
    costs: Array, moves: Tags, tokens: Tokens, gold: Tags, token: int, start: int, label: int
) -> None:
    own, own_label = gold.kinds[token], gold.labels[token]
    following = OUT if tokens.is_last[token] else gold.kinds[token + 1]
    is_lost = start >= 0 and (gold.kinds[start] not in (BEGIN, UNIT) or gold.labels[start] != label)
    is_space, continues = tokens.is_space[token], tokens.continues[token]
    for move in range(len(costs)):
        kind, costs[move] = moves.kinds[move], _INVALID
        if _is_valid(kind, moves.labels[move], label, is_space, continues):
            costs[move] = _cost(kind, moves.labels[move] == own_label, own, following, is_lost)


@compiled
def follow_oracle(runs: Array, moves: Tags, tokens: Tokens, gold: Tags, costs: Array) -> bool:
    """Give each run that starts inside a document the state that moves without cost lead to.

    A run is its first token, its end, and the state's start and label. Returns whether there
    were such moves.
    """
    token, start, label = 0, -1, 0
    for run in runs:
        if run[0] == 0 or tokens.is_last[run[0] - 1]:
            token, start, label = run[0], -1, 0
        while token < run[0]:
            _set_costs(costs, moves, tokens, gold, token, start, label)
            move = 0
            while costs[move]:
                move += 1
                if move == len(costs):
                    return False
            if moves.kinds[move] != IN:
                start, label = (
                    (token, moves.labels[move]) if moves.kinds[move] == BEGIN else (-1, 0)
                )
            token += 1
        run[2], run[3] = start, label
    return True


@compiled
def take_steps(
    runs: Array, moves: Tags, tokens: Tokens, gold: Tags, scorer: Scorer, masks: Array,
    steps: Steps, sums: Array, scores: Array, costs: Array, is_train: bool,
) -> None:  # fmt: skip
    """Take the best valid move at each token. `sums`, `scores` and `costs` are scratch space."""
    weights, none_open, step = scorer.weights, scorer.none_open, 0
    units = weights.shape[1]
    pieces = len(sums) // units
    for run in runs:
        start, label = run[2], run[3]
        for token in range(run[0], run[1]):
            last = token - 1 if start >= 0 else -1
            steps.tokens[step, 0], steps.tokens[step, 1], steps.tokens[step, 2] = token, start, last
            as_next = scorer.as_next[token]
            for k in range(len(sums)):
                sums[k] = as_next[k] + (none_open[k] if start < 0 else np.float32(0))
            if start >= 0:
                first, latest = scorer.vectors[start], scorer.vectors[last]
                for i in range(len(first)):
                    a, b, x, y = scorer.as_open[0, i], scorer.as_open[1, i], first[i], latest[i]
                    for k in range(len(sums)):
                        sums[k] += a[k] * x + b[k] * y
            hidden, chosen, mask = steps.hidden[step], steps.pieces[step], masks[step]
            for k in range(units):
                hidden[k], chosen[k] = sums[k], 0
            for piece in range(1, pieces):
                values = sums[piece * units :]
                for k in range(units):
                    chosen[k] = piece if values[k] > hidden[k] else chosen[k]
                    hidden[k] = values[k] if values[k] > hidden[k] else hidden[k]
            for k in range(units):
                hidden[k] *= mask[k]
            _set_costs(costs, moves, tokens, gold, token, start, label)
            best = -1
            for move in range(len(scores)):
                score, own = scorer.bias[move], weights[move]
                for k in range(units):
                    score += own[k] * hidden[k]
                scores[move] = score
                if costs[move] != _INVALID and (best < 0 or score > scores[best]):
                    best = move
            if is_train:
                _log_loss(scores, costs, steps.d_scores[step])
            steps.moves[step] = best
            if moves.kinds[best] != IN:
                start, label = (
                    (token, moves.labels[best]) if moves.kinds[best] == BEGIN else (-1, 0)
                )
            step += 1


@inner
def _log_loss(scores: Array, costs: Array, d_scores: Array) -> None:
    """The gradient that moves all probability to the cheapest moves, if they cost at most 1."""
    least, top, top_gold = _INVALID, scores[0], scores[0]
    for move in range(len(scores)):
        top = max(top, scores[move])
        if costs[move] < least or (costs[move] == least and scores[move] > top_gold):
            least, top_gold = costs[move], scores[move]
    total = gold_total = np.float32(0)
    for move in range(len(scores)):
        d_scores[move] = np.exp(scores[move] - top)
        total += d_scores[move]
        scores[move] = np.exp(scores[move] - top_gold) if costs[move] == least else 0
        gold_total += scores[move]
    for move in range(len(scores)):
        d_scores[move] = d_scores[move] / total - scores[move] / gold_total if least <= 1 else 0
