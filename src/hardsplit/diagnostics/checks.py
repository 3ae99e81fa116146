"""Find the sentences that leak between parts or contradict each other."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from typing_extensions import TypedDict

from hardsplit.core.corpus import Corpus
from hardsplit.core.memory import without_collection
from hardsplit.diagnostics.sentences import Quote, Sentence, sentences_of

_MOST_PLACES = 10  # quoted for one finding

Group = list[Sentence]


class Repeated(TypedDict):
    """A sentence that stands in several places."""

    count: int
    places: list[Quote]


class MissedName(TypedDict):
    """A name that is labelled in most places, and the places where it is not."""

    name: str
    label: str
    labelled: int
    unlabelled: int
    places: list[Quote]


def repeats(sentences: Sequence[Sentence]) -> list[Group]:
    """The sentences that have the same tokens, those with most mentions and tokens first."""
    groups: defaultdict[tuple[str, ...], Group] = defaultdict(list)
    for sentence in sentences:
        groups[sentence.words].append(sentence)
    repeated = (group for group in groups.values() if len(group) > 1)
    return sorted(repeated, key=lambda group: (-len(group[0].mentions), -len(group[0].words)))


def shared(groups: Sequence[Group]) -> list[Group]:
    """The repeats that lie in several parts of the standard split."""
    return [group for group in groups if len({each.part for each in group}) > 1]


def conflicting(groups: Sequence[Group]) -> list[Group]:
    """The repeats that are labelled in several ways."""
    return [group for group in groups if len({each.mentions for each in group}) > 1]


def quoted(group: Group) -> Repeated:
    """The first place of each part and each labelling is among those quoted."""
    seen: Counter[object] = Counter()
    ranks = []
    for each in group:
        ranks.append(seen[each.part, each.mentions])
        seen[each.part, each.mentions] += 1
    order = sorted(sorted(range(len(group)), key=ranks.__getitem__)[:_MOST_PLACES])
    differing = {m for each in group for m in set(each.mentions) ^ set(group[0].mentions)}
    focus = min((mention.start for mention in differing), default=0)
    return {"count": len(group), "places": [group[index].quote(focus) for index in order]}


def missed_names(sentences: Sequence[Sentence]) -> list[MissedName]:
    """The clearest first. A name that is part of another mention does not count as missed."""
    labels: defaultdict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for start, end, label in sentence.mentions:
            labels[sentence.words[start:end]][label] += 1
    lengths: defaultdict[str, set[int]] = defaultdict(set)
    for name, counts in labels.items():
        if counts.total() > 1:
            lengths[name[0]].add(len(name))
    missed: defaultdict[tuple[str, ...], list[tuple[Sentence, int]]] = defaultdict(list)
    for sentence in sentences:
        taken = {i for start, end, _ in sentence.mentions for i in range(start, end)}
        for start, word in enumerate(sentence.words):
            for length in lengths.get(word, ()):
                name = sentence.words[start : start + length]
                is_name = len(name) == length and name in labels
                if is_name and taken.isdisjoint(range(start, start + length)):
                    missed[name].append((sentence, start))
    found: list[MissedName] = [
        {
            "name": places[0][0].shown(places[0][1], places[0][1] + len(name)),
            "label": labels[name].most_common(1)[0][0],
            "labelled": labels[name].total(),
            "unlabelled": len(places),
            "places": [sentence.quote(start) for sentence, start in places[:_MOST_PLACES]],
        }
        for name, places in missed.items()
        if labels[name].total() > len(places)
    ]
    return sorted(found, key=lambda each: -each["labelled"] / each["unlabelled"])


@without_collection()
def leak_notes(corpus: Corpus) -> list[str]:
    """In a sentence each, what an audit should say of the corpus before its verdicts."""
    sentences = sentences_of(corpus)
    groups, notes = repeats(sentences), []
    for part, source in (("test", "train"), ("test", "dev"), ("dev", "train")):
        leaks = [
            each
            for group in shared(groups)
            if any(each.part == source for each in group)
            for each in group
            if each.part == part
        ]
        if leaks:
            own = [each for each in sentences if each.part == part]
            leaked, mentions = (sum(len(each.mentions) for each in s) for s in (leaks, own))
            notes.append(
                f"{len(leaks):,} of {len(own):,} {part} sentences also stand in {source}, with "
                f"{leaked:,} of the {mentions:,} {part} mentions."
            )
    if conflicts := len(conflicting(groups)):
        subject = "1 sentence is" if conflicts == 1 else f"{conflicts:,} sentences are"
        notes.append(f"{subject} labelled in more than one way.")
    return [*notes[:-1], f"{notes[-1]} hardsplit inspect lists them."] if notes else []
