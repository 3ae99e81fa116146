"""spaCy's `ner` component, with a batch's transitions taken in one compiled loop."""

import random
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import ENT_IOB, ENT_TYPE, IS_SPACE, ORTH, SENT_START
from spacy.ml.tb_framework import forward as transition_model
from spacy.pipeline import EntityRecognizer
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import NumpyOps, set_dropout_rate

from hardsplit.core.compiled import Array
from hardsplit.formats.spacy_docs import encoding
from hardsplit.speedups import kernels
from hardsplit.speedups.transitions import (
    BEGIN,
    IN,
    LAST,
    MISSING,
    OUT,
    UNIT,
    Scorer,
    Steps,
    Tags,
    Tokens,
    follow_oracle,
    take_steps,
)

_HIDDEN_DROPOUT = 0.1  # fixed in spaCy, whatever [training] dropout says
ADDED_VARIANCE = 0.05  # at most, by sampling, as a share of the steps' squared gradients
_KINDS = {"B": BEGIN, "I": IN, "L": LAST, "U": UNIT, "O": OUT}
_OWN = [ORTH, ENT_IOB, IS_SPACE, SENT_START]
_GOLD = [ORTH, ENT_IOB, ENT_TYPE]


class _Batch(NamedTuple):
    words: Array
    ends: Array  # of the documents
    tokens: Tokens


class CompiledNer(EntityRecognizer):  # type: ignore[misc]
    """Leaves to spaCy the batches with preset mentions or new labels."""

    @classmethod
    def replacing(cls, pipe: Any) -> Any:
        """One with the same model if the pipe is the usual greedy NER, or else the pipe."""
        if type(pipe) is not EntityRecognizer or pipe.model._func is not transition_model:
            return pipe
        _, lower, upper = pipe.model.layers
        if (
            not isinstance(pipe.model.ops, NumpyOps)
            or (upper.name, lower.get_dim("nF"), pipe.cfg["beam_width"]) != ("linear", 3, 1)
            or lower.get_dim("nP") < 2
            or pipe.cfg.get("incorrect_spans_key") is not None
            or pipe._multitasks
        ):
            return pipe
        own = cls(pipe.vocab, pipe.model, pipe.name, pipe.moves, scorer=pipe.scorer)
        own.cfg, own._describe_moves = pipe.cfg, cache(own._list_moves)  # moves are only added
        own.set_error_handler(pipe.get_error_handler())
        return own

    def predict(self, docs: Any) -> Any:
        """Each token's ENT_IOB and ENT_TYPE."""
        docs = [docs] if isinstance(docs, Doc) else docs
        if (batch := self._batch(docs)) is None:
            return super().predict(docs)
        moves, labels = self._moves()
        unknown = Tags(*np.zeros((2, len(batch.words)), np.intp))
        steps, _ = self._parse(docs, batch, unknown, _runs(batch.ends, 0), is_train=False)
        opens, is_out = np.isin(moves.kinds, (BEGIN, UNIT)), moves.kinds == OUT
        iob = np.select([opens, is_out], [encoding.BEGIN, encoding.OUTSIDE], encoding.INSIDE)
        types = np.array([*labels], np.uint64)[moves.labels]
        return np.stack([iob.astype(np.uint64), types], axis=1)[steps.moves]

    def set_annotations(self, docs: Sequence[Doc], predicted: Any) -> None:
        """Set `doc.ents` from what `predict` gave."""
        if not isinstance(predicted, np.ndarray):
            super().set_annotations(docs, predicted)
            return
        ends = np.cumsum([len(doc) for doc in docs])
        arrays: list[Array] = np.split(predicted, ends[:-1])
        for doc, own in zip(docs, arrays, strict=True):
            doc.from_array([ENT_IOB, ENT_TYPE], own)

    def update(
        self, examples: Sequence[Example], *, drop: float = 0.0, sgd: Any = None, losses: Any = None
    ) -> Any:
        """Add one batch's gradients."""
        docs = [example.predicted for example in examples]
        batch = self._batch(docs)
        gold = batch and self._gold(examples, batch)
        runs = self._gold_runs(batch, gold) if batch and gold else ()
        if not (batch and gold and len(runs)):
            return super().update(examples, drop=drop, sgd=sgd, losses=losses)
        set_dropout_rate(self.model, drop)
        steps, backprop = self._parse(docs, batch, gold, runs, is_train=True)
        backprop()
        if sgd not in (None, False):
            self.finish_update(sgd)
        losses = {} if losses is None else losses
        losses[self.name] = losses.get(self.name, 0.0) + np.vdot(steps.d_scores, steps.d_scores)
        return losses

    def _moves(self) -> tuple[Tags, dict[int, int]]:
        """The model's moves, and the number of each label by its hash."""
        found: tuple[Tags, dict[int, int]] = self._describe_moves(self.moves.n_moves)
        return found

    def _list_moves(self, count: int) -> tuple[Tags, dict[int, int]]:
        names = [self.moves.get_class_name(move) for move in range(count)]
        hashes = [self.vocab.strings[name[2:]] for name in names]
        labels = {key: number for number, key in enumerate(sorted({0, *hashes}))}
        kinds = [_KINDS.get(name[0], MISSING) for name in names]
        return Tags(np.array(kinds), np.array([labels[key] for key in hashes])), labels

    def _batch(self, docs: Sequence[Doc]) -> _Batch | None:
        if not any(map(len, docs)) or self.model.attrs["unseen_classes"]:
            return None
        words, preset, is_space, starts = np.concatenate([doc.to_array(_OWN) for doc in docs]).T
        if preset.any():
            return None
        ends = np.cumsum([len(doc) for doc in docs])
        is_last = np.zeros(len(words), bool)
        is_last[ends - 1] = True
        return _Batch(
            words, ends, Tokens(is_space > 0, is_last, ~is_last & (np.roll(starts, -1) != 1))
        )

    def _gold(self, examples: Sequence[Example], batch: _Batch) -> Tags | None:
        """Read by position where an example is fully annotated on the same tokens."""
        arrays = [(e.y if len(e.y) == len(e.x) else e.x).to_array(_GOLD) for e in examples]
        words, iob, types = np.concatenate(arrays).T
        is_inside, is_last = iob == encoding.INSIDE, batch.tokens.is_last
        goes_on = np.roll(is_inside, -1) & ~is_last
        kinds = np.where(is_inside, np.where(goes_on, IN, LAST), np.where(goes_on, BEGIN, UNIT))
        kinds[iob == encoding.OUTSIDE] = OUT
        is_unusual = (
            (words != batch.words) | (iob == encoding.MISSING) | ((types == 0) != (kinds == OUT))
        )
        is_unusual |= is_inside & (np.roll(is_last, 1) | (np.roll(types, 1) != types))
        for index in np.unique(np.searchsorted(batch.ends, np.flatnonzero(is_unusual), "right")):
            tags = [tag or "-" for tag in examples[index].get_aligned_ner()]
            own = slice(batch.ends[index] - len(tags), batch.ends[index])
            kinds[own] = [_KINDS.get(tag[0], MISSING) for tag in tags]
            types[own] = np.array([self.vocab.strings[tag[2:]] for tag in tags], np.uint64)
        known = np.array([*self._moves()[1]], np.uint64)
        labels = np.minimum(np.searchsorted(known, types), len(known) - 1)
        return Tags(kinds, labels) if (known[labels] == types).all() else None

    def _gold_runs(self, batch: _Batch, gold: Tags) -> Array:
        """Long documents are cut, and the stretches without any annotation left out."""
        cut = self.cfg["update_with_oracle_cut_size"]
        length = int(random.uniform(cut // 2, cut * 2)) if cut >= 1 else 0
        runs, moves = _runs(batch.ends, length), self._moves()[0]
        if not follow_oracle(runs, moves, batch.tokens, gold, np.empty_like(moves.kinds)):
            return runs[:0]
        return runs[np.logical_or.reduceat(gold.kinds != MISSING, runs[:, 0])]

    def _parse(
        self, docs: Sequence[Doc], batch: _Batch, gold: Tags, runs: Array, *, is_train: bool
    ) -> tuple[Steps, Callable[[], None]]:
        tok2vec, lower, upper = self.model.layers
        vectors, backprop_vectors = tok2vec(docs, is_train=is_train)
        _, units, pieces, width = lower.get_param("W").shape
        roles = lower.get_param("W").transpose(0, 3, 2, 1).reshape(3, width, pieces * units).copy()
        as_next = vectors @ roles[0]
        as_next += lower.get_param("b").T.ravel()
        none_open = lower.get_param("pad")[0, 1:].sum(axis=0).T.ravel()
        top, moves = (upper.get_param("W"), upper.get_param("b")), self._moves()[0]
        scorer = Scorer(vectors, as_next, roles[1:], none_open, *top)
        count, classes = int((runs[:, 1] - runs[:, 0]).sum()), len(scorer.bias)
        masks = _masks(count, units, _HIDDEN_DROPOUT * is_train)
        steps = Steps(
            tokens=np.empty((count, 3), np.intp),
            hidden=np.empty((count, units), "f"),
            pieces=np.empty((count, units), "u1"),
            moves=np.empty(count, np.intp),
            d_scores=np.empty((count, classes), "f"),
        )
        scratch = np.empty(pieces * units, "f"), np.empty(classes, "f"), np.empty(classes, np.intp)
        take_steps(runs, moves, batch.tokens, gold, scorer, masks, steps, *scratch, is_train)

        def backprop() -> None:
            taken, d_scores = sample_steps(steps.d_scores)
            ids = steps.tokens[taken]
            upper.inc_grad("b", d_scores.sum(axis=0))
            upper.inc_grad("W", d_scores.T @ steps.hidden[taken])
            d_hidden = (d_scores @ scorer.weights) * masks[taken]
            d_pieces = lower.ops.backprop_maxout(d_hidden, steps.pieces[taken].astype("i"), pieces)
            d_pieces = d_pieces.reshape(len(ids), units * pieces)
            lower.inc_grad("b", d_pieces.sum(axis=0).reshape(units, pieces))
            lower.inc_grad("pad", ((ids < 0).astype("f").T @ d_pieces).reshape(1, 3, units, pieces))
            # As in spaCy, a role without a token counts as the batch's last token here.
            d_weights = d_pieces.T @ vectors[ids.T]
            lower.inc_grad("W", d_weights.reshape(3, units, pieces, width))
            d_roles = d_pieces @ lower.get_param("W").reshape(3, -1, width)
            filled, d_vectors = np.flatnonzero(ids.T >= 0), np.zeros_like(vectors)
            to = ids.T.ravel()[filled] * width
            kernels.add_rows(d_vectors.ravel(), to, d_roles.ravel(), filled * width, width)
            backprop_vectors(d_vectors)

        return steps, backprop


def sample_steps(d_scores: Array) -> tuple[Array, Array]:
    """The steps to propagate back, and their gradients, whose expected sum is the true one.

    Most steps are already right and have almost no gradient. One below a threshold is taken with
    a probability in proportion to its size, and scaled up (Katharopoulos and Fleuret 2018).
    """
    sizes = np.sqrt(np.vecdot(d_scores, d_scores), dtype="d")
    threshold = ADDED_VARIANCE * (sizes @ sizes) / (sizes.sum() or 1)
    taken = np.flatnonzero(sizes > threshold * np.random.random(len(sizes)))
    return taken, d_scores[taken] * np.maximum(1, threshold / sizes[taken, None]).astype("f")


def _runs(ends: Array, length: int) -> Array:
    """Each document, or stretches that start every `length` tokens and take one step more."""
    runs = [
        (first, min(first + length + 1, end) if length else end, -1, 0)
        for start, end in zip([0, *ends[:-1].tolist()], ends.tolist(), strict=True)
        for first in range(start, end, length or max(end, 1))
    ]
    return np.array(runs, np.intp)


def _masks(count: int, units: int, rate: float) -> Array:
    masks, rows, seed = np.zeros((count, units), "f"), np.arange(count), 0
    if rate:
        seed = int(np.random.randint(2**31))
    ones = np.ones((1, units), "f")
    kernels.add_with_dropout(masks, rows, ones, np.zeros_like(rows), rows, seed, float(rate))
    return masks
