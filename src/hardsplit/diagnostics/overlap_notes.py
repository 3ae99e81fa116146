"""What a reader of the scores should know where mentions overlap."""

from collections.abc import Mapping

from hardsplit.core.corpus import Corpus
from hardsplit.diagnostics.inspection import count_overlapping

UNCALIBRATED = (
    "The forecast's range was calibrated on corpora without overlapping mentions, so it may be "
    "too narrow here. A labelled sample of the target corrects it."
)


def overlap_notes(corpora: Mapping[str, Corpus], only_ents: Mapping[str, bool | None]) -> list[str]:
    """The share of the mentions that `doc.ents` has no room for, and the learners that it limits.

    `only_ents` says for each learner's name whether it is limited in that way, if that is known.
    """
    shares = []
    for name, corpus in corpora.items():
        if corpus.has_overlaps and (count := count_overlapping(corpus)):
            total = sum(len(document.mentions) for document in corpus)
            shares.append(f"{count / total:.1%} in {name} ({count:,} of {total:,})")
    if not shares:
        return []
    note = f"Some mentions are nested in or overlap a longer one: {', '.join(shares)}."
    if names := [name for name, is_limited in only_ents.items() if is_limited]:
        note += (
            f" A model that only writes doc.ents ({', '.join(names)}) trains on the longest spans "
            "and is scored on all, so it cannot find that share. The spancat config can."
        )
    elif None in only_ents.values():
        note += " All are scored, and a model that only writes doc.ents cannot find that share."
    return [note]
