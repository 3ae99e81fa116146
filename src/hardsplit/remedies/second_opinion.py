"""A spaCy component that puts a model's mentions to a vote with a quick tagger.

On unfamiliar text a model misses names, and labels one name in several ways. The tagger is trained
not to lean on words that it knows, a span needs less than half of the vote, and all the
occurrences of a name, in the document and in the target, vote together.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Corpus, Example
from spacy.util import minibatch

from hardsplit.components.pieces import on_model_tokens
from hardsplit.components.recognizer import Recognizer
from hardsplit.core.corpus import Floats, Indices
from hardsplit.core.document import Document, Mention
from hardsplit.forecasting.features import Tokens, both, feature_groups
from hardsplit.forecasting.tagger import Opinion, Tagger, encode, look_up

_DROPOUT = {"word": 0.25, "letters": 0.05, "shape": 0.0, "context": 0.0}
_NAME_SHARE = 0.7  # of a span's vote comes from all the occurrences of its name
_LONGEST_NAME = 7  # tokens, unless the model found it
_LIKELY_START, _LIKELY_SPAN = 0.02, 0.05


class _Table(NamedTuple):
    """A row of sums for each of some sorted keys, after a row of zeros for all other keys."""

    keys: Indices
    rows: Floats

    @classmethod
    def of(cls, keys: Indices, values: Floats) -> "_Table":
        distinct, numbers = np.unique(keys, return_inverse=True)
        rows = np.zeros((1 + len(distinct), values.shape[1]))
        np.add.at(rows, 1 + numbers, values)
        return cls(distinct, rows)

    def at(self, keys: Indices) -> Floats:
        return self.rows[look_up(self.keys, keys)]


class SecondOpinion(Recognizer):
    """Replaces `doc.ents` with the spans that win the vote. See its factory for the settings."""

    def __init__(self, name: str, *, model_share: float, threshold: float) -> None:
        self.name, self._model_share, self._threshold = name, model_share, threshold
        self.labels: tuple[str, ...] = ()

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        target: Path | None = None,
    ) -> None:
        """Learn from the examples, and from the text of the `.spacy` file `target`."""
        docs = (on_model_tokens(example) for example in get_examples())
        known = [_document(doc) for doc in docs if len(doc) and doc.has_annotation("ENT_IOB")]
        text = [_document(each.predicted) for each in Corpus(target)(nlp)] if target and nlp else []
        self.labels = tuple(sorted({m.label for document in known for m in document.mentions}))
        tokens = Tokens([*known, *text])
        inner, taught = ~tokens.is_first, slice(tokens.offsets[len(known)])
        uses = np.column_stack([tokens.is_capitalised, np.ones(len(tokens))])
        self._capitals = _Table.of(tokens.word[inner], uses[inner])
        groups = feature_groups(tokens, tokens.capital_shares)
        spans = tokens.spans(0, [document.mentions for document in known], self.labels)
        self._tagger = Tagger.fit(
            [column[taught] for name in _DROPOUT for column in groups[name]],
            [rate for name, rate in _DROPOUT.items() for _ in groups[name]],
            encode(spans, taught.stop),
            len(self.labels),
        )
        self._names = _Table(np.empty(0, np.intp), np.zeros((1, 1 + len(self.labels))))
        if text:
            _, names, votes = self._candidates(Tokens(text), np.empty((0, 3), np.intp))
            keys, sums = _Table.of(names, np.column_stack([votes, np.ones(len(votes))]))
            # The target may vouch for a name. Letting it vote names down lost more than it gave.
            is_kept = sums[:, :-1].max(axis=1) >= self._threshold * sums[:, -1]
            self._names = _Table(keys[is_kept[1:]], sums[is_kept])

    def find(self, doc: Doc) -> list[Span]:
        """The mentions in `doc`."""
        return self._vote([doc])[0]

    def __call__(self, doc: Doc) -> Doc:
        """Set `doc.ents`."""
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Set each one's `doc.ents`. They do not depend on the other documents of its batch."""
        for batch in minibatch(docs, max(batch_size, 128)):
            if filled := [doc for doc in batch if len(doc)]:
                for doc, spans in zip(filled, self._vote(filled), strict=True):
                    doc.set_ents(spans)
            yield from batch

    def _vote(self, docs: Sequence[Doc]) -> list[list[Span]]:
        if not self.labels:
            raise ValueError(f"The component '{self.name}' is untrained. Call nlp.initialize().")
        documents = [*map(_document, docs)]
        tokens = Tokens(documents)
        own = [[m for m in each.mentions if m.label in self.labels] for each in documents]
        predicted = tokens.spans(0, own, self.labels)
        spans, names, votes = self._candidates(tokens, predicted)
        owners = np.searchsorted(tokens.offsets, spans[:, 0], side="right") - 1
        by_model = {(start, end): label for start, end, label in predicted.tolist()}
        model = np.eye(1 + len(self.labels))[[by_model.get((*s,), -1) for s in spans.tolist()]]
        votes = (1 - self._model_share) * votes + self._model_share * model[:, :-1]
        keys = both(names, owners)
        pooled = _Table.of(keys, np.column_stack([votes, np.ones(len(votes))])).at(keys)
        pooled += self._names.at(names)
        votes = (1 - _NAME_SHARE) * votes + _NAME_SHARE * pooled[:, :-1] / pooled[:, -1:]
        # Labels that the tagger never learnt, such as a rule's, stay as they are.
        found = [[span for span in doc.ents if span.label_ not in self.labels] for doc in docs]
        is_taken, best = np.zeros(len(tokens), bool), votes.max(axis=1)
        for offset, kept in zip(tokens.offsets, found, strict=False):
            for span in kept:
                is_taken[offset + span.start : offset + span.end] = True
        for row in np.argsort(-best, kind="stable")[: (best >= self._threshold).sum()].tolist():
            if not is_taken[slice(*spans[row])].any():
                is_taken[slice(*spans[row])] = True
                start, end = (spans[row] - tokens.offsets[owners[row]]).tolist()
                label = self.labels[votes[row].argmax()]
                found[owners[row]].append(Span(docs[owners[row]], start, end, label))
        return [sorted(each) for each in found]

    def _candidates(self, tokens: Tokens, predicted: Indices) -> tuple[Indices, Indices, Floats]:
        """Each occurrence of a likely name: its bounds, its name and the tagger's probabilities."""
        capitals, uses = self._capitals.at(tokens.word).T
        groups = feature_groups(tokens, np.where(uses, capitals / np.maximum(uses, 1), np.nan))
        tags = self._tagger.probabilities([column for name in _DROPOUT for column in groups[name]])
        opinion = Opinion(tags, tokens.is_start)
        is_start = opinion.starts.sum(axis=1) > _LIKELY_START
        ends = tokens.offsets[1:].repeat(np.diff(tokens.offsets))
        lengths, places = predicted[:, 1] - predicted[:, 0], np.arange(len(tokens))
        names, found = tokens.is_capitalised.astype(np.intp), []
        for length in range(1, max(_LONGEST_NAME, lengths.max(initial=0)) + 1):
            names = both(names, np.roll(tokens.word, 1 - length))
            fits = places + length <= ends
            tried = np.flatnonzero(is_start & fits & (length <= _LONGEST_NAME))
            likely = opinion.of_spans(np.column_stack([tried, tried + length])).sum(axis=1)
            wanted = names[np.r_[tried[likely > _LIKELY_SPAN], predicted[lengths == length, 0]]]
            is_named = np.isin(names, wanted) | (look_up(self._names.keys, names) > 0)
            starts = np.flatnonzero(fits & is_named)
            found.append(np.column_stack([starts, starts + length, names[starts]]))
        rows = np.vstack(found)
        return rows[:, :2], rows[:, 2], opinion.of_spans(rows[:, :2])

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """The trained tagger and its tables."""
        content = BytesIO()
        if self.labels:
            parts: list[Any] = [self.labels, *self._capitals, *self._names, self._tagger.weights]
            np.savez(content, *parts, *self._tagger.values)
        return content.getvalue()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        """Take over what `to_bytes` gave."""
        if data:
            labels, *parts = np.load(BytesIO(data)).values()
            self.labels = tuple(labels.tolist())
            self._capitals, self._names = _Table(*parts[:2]), _Table(*parts[2:4])
            self._tagger = Tagger(parts[5:], parts[4])
        return self


def _document(doc: Doc) -> Document:
    """Without sentence starts, which new text does not have."""
    mentions = (Mention(span.start, span.end, span.label_) for span in doc.ents)
    return Document(tuple(token.text for token in doc), tuple(mentions))
