"""What a reader of the scores should know where mentions overlap."""

from collections.abc import Mapping, Sequence

from hardsplit.core.corpus import Corpus
from hardsplit.diagnostics.inspection import count_overlapping
from hardsplit.learners.protocols import Learner

UNCALIBRATED = (
    "The forecast's range was calibrated on corpora without overlapping mentions, so it may be "
    "too narrow here. A labelled sample of the target corrects it."
)


def overlap_notes(corpora: Mapping[str, Corpus], learners: Sequence[Learner]) -> list[str]:
    """The share of the mentions that `doc.ents` has no room for, and the learners that it limits.

    A learner may say with `only_ents` whether its models are limited in that way.
    """
    shares = []
    for name, corpus in corpora.items():
        if corpus.has_overlaps and (count := count_overlapping(corpus)):
            total = sum(len(document.mentions) for document in corpus)
            shares.append(f"{count / total:.1%} in {name} ({count:,} of {total:,})")
    if not shares:
        return []
    note = f"Some mentions are nested in or overlap a longer one: {', '.join(shares)}."
    only_ents = {learner.name: getattr(learner, "only_ents", None) for learner in learners}
    if names := [name for name, is_limited in only_ents.items() if is_limited]:
        note += (
            f" A model that only writes doc.ents ({', '.join(names)}) trains on the longest spans "
            "and is scored on all, so it cannot find that share. The spancat config can."
        )
    elif None in only_ents.values():
        note += " All are scored, and a model that only writes doc.ents cannot find that share."
    return [note]
