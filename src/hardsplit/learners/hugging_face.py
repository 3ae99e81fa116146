"""Predict with a Hugging Face token-classification model, sentence by sentence."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, chain
from typing import Any

import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer

from hardsplit.core.document import Document, Mention
from hardsplit.core.errors import HardsplitError, located
from hardsplit.core.tags import decode_tags, parse_tag
from hardsplit.formats.language import blank_pipeline
from hardsplit.learners.protocols import Text, TextSpan
from hardsplit.learners.word_pieces import Window, WordPieces, batches_by_length, windows

_CPU_BATCH, _GPU_BATCH = 1024, 8192  # pieces, with their padding
_LONGEST_WHOLE = 512  # pieces; a longer sentence is read in several windows
_WINDOW = 126  # pieces; most models learnt from short sentences, and do worse on long windows
_UNNAMED = re.compile(r"LABEL_\d+")  # what transformers calls a class that has no name
_FOR_NO_WORD = re.compile(r"\[\w+\]|</?\w+>|_*(PAD|CLS|SEP|IGN|IGNORE)_*|-100|", re.IGNORECASE)
_Tagged = list[tuple[str, float]]


class TokenClassifier:
    """A word gets the tag of its first piece. Sentences that come again are not run again.

    `tag_names` names the classes that the model has no names for, as in {"LABEL_1": "B-PER"}.
    """

    def __init__(
        self, name: str, lang: str, gpu: int, *, tag_names: Mapping[str, str] | None = None
    ) -> None:
        with located(name):
            device = _device(gpu)
            tokenizer, self._model = _load(name, device)
            self._pieces = WordPieces(tokenizer)
            self._tags = _word_tags(self._model.config, tag_names or {})
        self._room = _most_pieces(tokenizer, self._model.config) - self._pieces.specials
        self._batch_size = _CPU_BATCH if device == "cpu" else _GPU_BATCH
        self._name, self._lang = name, lang
        self.version: str | None = getattr(self._model.config, "_commit_hash", None)
        self._known: dict[tuple[str, ...], list[tuple[Mention, float]]] = {}
        self.labels = frozenset(m.label for tag in self._tags.values() for m in self._decode([tag]))

    def predict(self, texts: Sequence[Text]) -> list[list[TextSpan]]:
        """The mentions of each text."""
        documents = [self._tokenised(text) for text in texts]
        sentences = {d.words[start:end] for d in documents for start, end in d.sentences()}
        new = sorted(sentences - self._known.keys())
        self._pieces.learn(chain.from_iterable(new))
        for words, tagged in zip(new, self._tag(new), strict=True):
            self._known[words] = list(self._mentions(words, tagged))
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

    def _mentions(self, words: Sequence[str], tagged: _Tagged) -> Iterator[tuple[Mention, float]]:
        """A mention is as sure as the least sure of its words and their two neighbours.

        A word without pieces, such as a line break, does not end a mention.
        """
        pieces = [len(self._pieces.of(word)) for word in words]
        read = [number for number, count in enumerate(pieces) if count]
        firsts = list(accumulate(pieces, initial=0))
        own = [tagged[firsts[number]] for number in read]
        for start, end, label in self._decode([tag for tag, _ in own]):
            sure = min(probability for _, probability in own[max(0, start - 1) : end + 1])
            yield Mention(read[start], read[end - 1] + 1, label), sure

    def _decode(self, tags: Sequence[str]) -> list[Mention]:
        return decode_tags(tags, lambda _: self._name, bare_labels=True)

    def _tag(self, sentences: Sequence[Sequence[str]]) -> list[_Tagged]:
        """The tag of each piece of each sentence, with its probability."""
        ids = [[piece for word in words for piece in self._pieces.of(word)] for words in sentences]
        parts = [(n, window) for n, own in enumerate(ids) if own for window in self._windows(own)]
        lengths = [end - start + self._pieces.specials for _, (start, end, _) in parts]
        tagged = [[("O", 1.0)] * len(own) for own in ids]
        for indices in batches_by_length(lengths, self._batch_size):
            batch = [parts[index] for index in indices]
            rows = self._classify([ids[number][start:end] for number, (start, end, _) in batch])
            for (number, (start, _, judged)), row in zip(batch, rows, strict=True):
                for piece in judged:
                    tagged[number][piece] = row[self._pieces.before + piece - start]
        return tagged

    def _windows(self, ids: Sequence[int]) -> list[Window]:
        return windows(len(ids), self._room if len(ids) <= self._room else min(self._room, _WINDOW))

    def _classify(self, sequences: Sequence[list[int]]) -> list[_Tagged]:
        inputs = self._pieces.inputs(sequences)
        tensors = {key: torch.tensor(own, device=self._model.device) for key, own in inputs.items()}
        with torch.inference_mode():
            logits = self._model(**tensors).logits[..., list(self._tags)]
            sure, best = (each.tolist() for each in logits.float().softmax(-1).max(-1))
        tags = list(self._tags.values())
        return [
            [(tags[number], probability) for number, probability in zip(*row, strict=True)]
            for row in zip(best, sure, strict=True)
        ]


def _device(gpu: int) -> str:
    if gpu < 0:
        return "cpu"
    if gpu < torch.cuda.device_count():
        return f"cuda:{gpu}"
    if gpu == 0 and torch.backends.mps.is_available():
        return "mps"
    count = torch.cuda.device_count()
    raise HardsplitError(
        f"there is no GPU {gpu}, as torch finds {count}. Give --gpu -1 for the CPU."
    )


def _load(name: str, device: str) -> tuple[Any, Any]:
    # A checkpoint's own type can be half precision, which a CPU is slow at.
    dtype = torch.float32 if device == "cpu" else "auto"
    try:
        tokenizer = AutoTokenizer.from_pretrained(name, add_prefix_space=True)
        model, loading = AutoModelForTokenClassification.from_pretrained(
            name, dtype=dtype, output_loading_info=True
        )
    except (OSError, ValueError, ImportError) as error:
        cause = " ".join(str(error).split())[:300]
        raise HardsplitError(f"it cannot be loaded ({cause})") from None
    # transformers would fill in a missing head at random, or take that of another task.
    declared = model.config.architectures or ["TokenClassification"]
    if loading["missing_keys"] or not any("TokenClassification" in each for each in declared):
        raise HardsplitError("it is not a token-classification model. Give one fine-tuned for NER.")
    return tokenizer, model.eval().to(device)


def _word_tags(config: Any, tag_names: Mapping[str, str]) -> dict[int, str]:
    """The classes that a word can have. PAD is for padding, and X for a word's later pieces."""
    names = dict(config.id2label)
    if all(map(_UNNAMED.fullmatch, names.values())):
        names |= {int(n): name for name, n in (config.label2id or {}).items() if int(n) in names}
    names = {n: tag_names.get(x, x) if _UNNAMED.fullmatch(x) else x for n, x in names.items()}
    if all(map(_UNNAMED.fullmatch, names.values())):
        raise HardsplitError(
            f"its {len(names)} classes have no names, only LABEL_0 and so on. Give each its tag, "
            "as in --label-map LABEL_0=O,LABEL_1=B-PER, or under id2label in its config.json."
        )
    has_prefixes = any(map(parse_tag, names.values()))
    return {
        number: name
        for number, name in names.items()
        if not _FOR_NO_WORD.fullmatch(name) and not (name == "X" and has_prefixes)
    }


def _most_pieces(tokenizer: Any, config: Any) -> int:
    """Many tokenizers state no limit, and RoBERTa's positions start at 2."""
    positions = getattr(config, "max_position_embeddings", None) or 0
    limits = [tokenizer.model_max_length, *[positions - 2] * (positions > 2)]
    return int(min(_LONGEST_WHOLE, *limits))
