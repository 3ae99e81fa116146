"""Predict with a Hugging Face token-classification model, sentence by sentence."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer

from hardsplit.core.document import Document, Mention
from hardsplit.core.errors import HardsplitError
from hardsplit.core.tags import decode_tags
from hardsplit.formats.language import blank_pipeline
from hardsplit.learners.protocols import Text, TextSpan

_BATCH_SENTENCES = 32
_LONGEST_WINDOW = 512  # word pieces; a longer sentence is read in several windows


class TokenClassifier:
    """A word gets the tag of its first piece. Sentences that come again are not run again."""

    def __init__(self, name: str, lang: str, gpu: int) -> None:
        try:
            self._tokenizer: Any = AutoTokenizer.from_pretrained(name, add_prefix_space=True)
            self._model: Any = AutoModelForTokenClassification.from_pretrained(name)
        except (OSError, ValueError) as error:
            cause = str(error).strip().splitlines()[0]
            raise HardsplitError(f"it cannot be loaded ({cause})", where=name) from None
        if not any("TokenClassification" in a for a in self._model.config.architectures or ()):
            raise HardsplitError("it is not a token-classification model.", where=name)
        self._model.eval().to("cpu" if gpu < 0 else f"cuda:{gpu}")
        self._name, self._lang = name, lang
        self._known: dict[tuple[str, ...], list[tuple[Mention, float]]] = {}
        tags = self._model.config.id2label.values()
        self.labels = frozenset(mention.label for tag in tags for mention in self._decode([tag]))

    def predict(self, texts: Sequence[Text]) -> list[list[TextSpan]]:
        """The mentions of each text."""
        documents = [self._tokenised(text) for text in texts]
        sentences = {d.words[start:end] for d in documents for start, end in d.sentences()}
        new = sorted(sentences - self._known.keys(), key=lambda words: (len(words), words))
        for first in range(0, len(new), _BATCH_SENTENCES):
            batch = new[first : first + _BATCH_SENTENCES]
            self._known.update(zip(batch, map(self._mentions, self._tag(batch)), strict=True))
        return [self._spans(document) for document in documents]

    def _tokenised(self, text: Text) -> Document:
        if text.words:
            document = Document(text.words)
        else:
            tokens = blank_pipeline(self._lang).tokenizer(text.text)
            spaces = bytes(bool(token.whitespace_) for token in tokens)
            document = Document(tuple(token.text for token in tokens), spaces=spaces)
        offsets = document.offsets()
        starts = {0, *(bisect_left(offsets, start) for start in text.sentence_starts)}
        return replace(document, sentence_starts=tuple(sorted(starts - {len(document)})))

    def _spans(self, document: Document) -> list[TextSpan]:
        words, offsets = document.words, document.offsets()
        return [
            TextSpan(offsets[first + start], offsets[last] + len(words[last]), label, confidence)
            for first, stop in document.sentences()
            for (start, end, label), confidence in self._known[words[first:stop]]
            for last in [first + end - 1]
        ]

    def _mentions(self, tagged: Sequence[tuple[str, float]]) -> list[tuple[Mention, float]]:
        """A mention is as sure as the least sure of its words and their two neighbours."""
        return [
            (mention, min(sure for _, sure in tagged[max(0, mention.start - 1) : mention.end + 1]))
            for mention in self._decode([tag for tag, _ in tagged])
        ]

    def _decode(self, tags: Sequence[str]) -> list[Mention]:
        return decode_tags(tags, lambda _: self._name, bare_labels=True)

    def _tag(self, sentences: Sequence[tuple[str, ...]]) -> list[list[tuple[str, float]]]:
        windows = self._tokenizer(
            [list(words) for words in sentences],
            is_split_into_words=True,
            truncation=True,
            max_length=min(_LONGEST_WINDOW, self._tokenizer.model_max_length),
            return_overflowing_tokens=True,
            padding=True,
            return_tensors="pt",
        )
        owners = windows.pop("overflow_to_sample_mapping").tolist()
        with torch.inference_mode():
            logits = self._model(**windows.to(self._model.device)).logits
            sure, best = (each.tolist() for each in logits.softmax(-1).max(-1))
        tags: list[dict[int, tuple[str, float]]] = [{} for _ in sentences]
        for window, owner in enumerate(owners):
            pieces = zip(windows.word_ids(window), best[window], sure[window], strict=True)
            for word, number, probability in pieces:
                tags[owner].setdefault(word, (self._model.config.id2label[number], probability))
        return [
            [found.get(word, ("O", 1.0)) for word in range(len(words))]
            for words, found in zip(sentences, tags, strict=True)
        ]
