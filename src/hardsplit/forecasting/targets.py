"""A target as a study holds it: its text, the parts to forecast, and any sentences with labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from hardsplit.core.corpus import Corpus
from hardsplit.core.dates import parse_dates
from hardsplit.core.document import Document
from hardsplit.core.errors import HardsplitError, unknown_name
from hardsplit.forecasting.reading import as_target, read_text
from hardsplit.forecasting.sentences import Selection, Sentence, sentences_of, text_key
from hardsplit.formats import ReadOptions, Source, read_corpus
from hardsplit.scoring.label_map import DROPPED, complete_label_map, relabel_corpus

_MOST_VALUES = 50  # of a field, the commonest
_MOST_PERIODS, _PERIOD_TOKENS = 24, 1000


class Labelled(NamedTuple):
    """A document with labels, its place in the target, and how many it stands for."""

    gold: Document
    sentence: Sentence
    weight: float


@dataclass(frozen=True)
class Target:
    """The user's new text, without mentions."""

    corpus: Corpus
    sampled_from: int | None = None  # the number of documents, if `corpus` is only a sample
    slices: Mapping[str, Mapping[str, Sequence[int]]] = field(default_factory=dict)  # by field
    periods: Mapping[str, Sequence[int]] = field(default_factory=dict)  # in order of time
    labelled: Sequence[Labelled] = ()
    strays: Sequence[Document] = ()  # labelled text that is not in `corpus`; numbered after it
    notes: Sequence[str] = ()

    @property
    def text(self) -> Corpus:
        """All that the model must read."""
        return Corpus([*self.corpus, *self.strays], self.corpus.lang)


def read_target(source: Source, options: ReadOptions | None, by: Sequence[str] = ()) -> Target:
    """Read a target, to be forecast as a whole, by each field in `by`, by file and over time."""
    corpus, count = read_text(source, options or ReadOptions())
    fields = [name.strip().casefold() for name in by]
    for name in fields:
        if name not in corpus.field_names:
            raise unknown_name("field of the target", name, corpus.field_names)
    slices = {name: _slices(corpus, name) for name in dict.fromkeys([*fields, "file"])}
    if "file" not in fields and not 1 < len(slices["file"]) < _MOST_VALUES:
        del slices["file"]
    notes, periods = [], {}
    try:
        periods = _periods(corpus)
    except HardsplitError as error:
        notes.append(f"There is no forecast over time, as a date cannot be read: {error}")
    if count > len(corpus):
        notes.append(f"The forecast is made on {len(corpus):,} random documents of {count:,}.")
    return Target(corpus, count if count > len(corpus) else None, slices, periods, notes=notes)


def read_labelled(
    source: Source, options: ReadOptions | None, labels: Sequence[str], label_map: Mapping[str, str]
) -> Corpus:
    """Read an annotation tool's export, and match its labels to the source's `labels`.

    One that matches none stays as it is, unless `label_map` drops it.
    """
    # The keys that the user named are those of the other files, not of the export.
    export = replace(options or ReadOptions(), text_key=None, spans_key=None, input_format=None)
    gold = read_corpus(source, export)
    if not gold.labels:
        raise HardsplitError("the labelled sentences have no mentions. Give the tool's export.")
    guessed = complete_label_map(label_map, gold.labels, labels)
    return relabel_corpus(
        gold, {k: v for k, v in guessed.items() if v != DROPPED or k in label_map}
    )


def with_labels(
    target: Target,
    source: Source,
    options: ReadOptions | None,
    folder: Path | None,
    labels: Sequence[str],
    label_map: Mapping[str, str],
) -> Target:
    """Add labelled sentences: those that `select` chose in `folder`, or else a random sample."""
    gold = read_labelled(source, options, labels, label_map)
    keys, corpus = [text_key(document.words) for document in gold], target.corpus
    selection = Selection.read(folder) if folder else None
    chosen = selection.weights if selection else {}
    if selection and 2 * sum(key in chosen for key in keys) >= len(keys):
        weights, note = _selected(selection, keys)
    else:
        weight = max(1.0, corpus.lengths.sum() / gold.lengths.sum())
        weights = [float(weight)] * len(keys)
        note = f"The {len(keys):,} labelled documents are taken to be a random sample."
    wholes = (Sentence(number, 0, len(document)) for number, document in enumerate(corpus))
    places: dict[str, Sentence] = {}
    for sentence in (*sentences_of(corpus), *wholes):
        words = corpus[sentence.document].words[sentence.start : sentence.end]
        places.setdefault(text_key(words), sentence)
    labelled, strays = [], list[Document]()
    for document, key, weight in zip(gold, keys, weights, strict=True):
        if weight and key in places:
            labelled.append(Labelled(document, places[key], weight))
        elif weight:
            strays.append(text := as_target(document, corpus.lang))
            place = Sentence(len(corpus) + len(strays) - 1, 0, len(text))
            labelled.append(Labelled(document, place, weight + 1))  # it settles none of the target
    return replace(target, labelled=labelled, strays=strays, notes=[*target.notes, note])


def _selected(selection: Selection, keys: Sequence[str]) -> tuple[list[float], str]:
    if selection.purpose != "estimate":
        raise HardsplitError(
            "these sentences were selected for training. They are the hardest ones, and would "
            "give too low a score. Label those of `select --purpose estimate`."
        )
    left = dict(selection.weights)
    weights = [left.pop(key, 0.0) for key in keys]
    count = len(selection.weights)
    note = f"{count - len(left):,} of the {count:,} selected sentences are labelled."
    if others := weights.count(0.0):
        note += f" {others:,} others are not used, as they are repeats or were not selected."
    return weights, note


def _slices(corpus: Corpus, name: str) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    spellings: dict[str, str] = {}
    for number, document in enumerate(corpus):
        if value := document.fields().get(name):
            found.setdefault(spellings.setdefault(value.casefold(), value), []).append(number)
    commonest = sorted(found, key=lambda value: -len(found[value]))[:_MOST_VALUES]
    return {value: found[value] for value in sorted(commonest)}


def _periods(corpus: Corpus) -> dict[str, list[int]]:
    """The documents of each day, week, month or year: the shortest that are few and full enough."""
    dated = {n: text for n, d in enumerate(corpus) if (text := d.fields().get("date"))}
    moments = parse_dates({text: corpus[n].where for n, text in dated.items()}, None)
    most = min(_MOST_PERIODS, corpus.lengths[[*dated]].sum() / _PERIOD_TOKENS)
    periods: dict[str, list[int]] = {}
    for pattern in ("%Y-%m-%d", "%G-W%V", "%Y-%m", "%Y"):
        names = {text: moment.strftime(pattern) for text, moment in moments.items()}
        if len({*names.values()}) < 2:
            continue
        periods = {name: [] for name in sorted({*names.values()})}
        for number, text in dated.items():
            periods[names[text]].append(number)
        if len(periods) <= most:
            break
    return periods
