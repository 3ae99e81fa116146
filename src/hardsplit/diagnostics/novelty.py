"""Seen, partial and new mentions (Taillé et al. 2020), and what they explain of a fall."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from hardsplit.core.corpus import Corpus
from hardsplit.core.document import Document, Mention
from hardsplit.formats.language import stop_words
from hardsplit.scoring.counts import PredictedMentions

NOVELTY_KINDS = ("seen", "partial", "new")


class Memory:
    """The mentions of a training set."""

    def __init__(self, train: Corpus) -> None:
        self._mentions = train.seen_mentions
        ignored = stop_words(train.lang)
        self._words = {
            (word, label)
            for text, label in self._mentions
            for word in text.split(" ")
            if word.lower() not in ignored and any(map(str.isalnum, word))
        }

    def kind(self, document: Document, mention: Mention) -> str:
        """Whether a test mention is seen, partial or new."""
        text, label = identity = document.identity(mention)
        if identity in self._mentions:
            return "seen"
        return "partial" if any((w, label) in self._words for w in text.split(" ")) else "new"


@dataclass(frozen=True)
class KindRecall:
    """The gold mentions of one kind: their share of all, and the recall on them."""

    share: float
    recall: float | None  # None if there are none of this kind


@dataclass(frozen=True)
class RecallFall:
    """A fall in recall, split exactly into a change of mix and a change within kinds."""

    total: float
    more_unseen: float
    same_kind: float


def count_novelty(
    memory: Memory, gold: Corpus, predictions: PredictedMentions
) -> Counter[tuple[str, bool]]:
    """Counts of gold mentions by (kind, whether it was found)."""
    return Counter(
        (memory.kind(document, mention), mention in found)
        for document, found in zip(gold, map(set, predictions), strict=True)
        for mention in document.mentions
    )


def recall_by_kind(runs: Sequence[Counter[tuple[str, bool]]]) -> dict[str, KindRecall]:
    """Averaged so that the sum of share × recall is the runs' mean recall."""

    def mean_share(kind: str, is_found: bool) -> float:
        return sum(run[kind, is_found] / max(1, run.total()) for run in runs) / len(runs)

    shares = {kind: mean_share(kind, True) + mean_share(kind, False) for kind in NOVELTY_KINDS}
    return {
        kind: KindRecall(share, mean_share(kind, True) / share if share else None)
        for kind, share in shares.items()
    }


def clean_f(precision: float, kinds: Mapping[str, KindRecall]) -> float | None:
    """F with the recall on mentions that are not seen (Babl et al. 2025)."""
    unseen = [kinds["partial"], kinds["new"]]
    if not (share := sum(kind.share for kind in unseen)):
        return None
    recall = sum(kind.share * (kind.recall or 0) for kind in unseen) / share
    return 2 * precision * recall / (precision + recall) if recall else 0.0


def explain_fall(
    control: Mapping[str, KindRecall], condition: Mapping[str, KindRecall]
) -> RecallFall:
    """How much of the fall in recall comes from more unseen mentions."""
    mix = within = 0.0
    for kind in NOVELTY_KINDS:
        before, after = control[kind], condition[kind]
        recalls = [side.recall for side in (before, after) if side.recall is not None] or [0.0]
        mix += (before.share - after.share) * (recalls[0] + recalls[-1]) / 2
        within += (before.share + after.share) / 2 * (recalls[0] - recalls[-1])
    return RecallFall(mix + within, mix, within)
