"""All that `inspect` lists about a corpus, each with its file and line."""

from collections.abc import Sequence

from typing_extensions import TypedDict

from hardsplit.core.corpus import Corpus
from hardsplit.diagnostics import checks
from hardsplit.diagnostics.sentences import Quote, Sentence, sentences_of

MOST_RANKED_TOKENS = 500_000  # unless the user asks
FEWEST_RANKED_MENTIONS = 30
_ALWAYS_LISTED = 0.05  # of the sentences, even if the model prefers the labels that they have


class LabelError(Quote):
    """A sentence whose labels a model doubts."""

    score: float
    suggestion: str


class Findings(TypedDict):
    """Each list is cut to a limit, and `findings` has its whole length."""

    findings: dict[str, int]
    shared_sentences: list[checks.Repeated]
    conflicting_sentences: list[checks.Repeated]
    missed_names: list[checks.MissedName]
    label_errors: list[LabelError]
    not_ranked: str | None  # why there are no `label_errors`


def find_problems(corpus: Corpus, limit: int, rank: bool | None) -> Findings:
    """With `rank` as None, label errors are ranked unless the corpus is large."""
    sentences = sentences_of(corpus)
    groups = checks.repeats(sentences)
    shared, conflicting = checks.shared(groups), checks.conflicting(groups)
    names = checks.missed_names(sentences)
    reason = _why_not_ranked(sentences, rank)
    doubted, errors = (0, []) if reason else _label_errors(sentences, limit)
    return {
        "findings": {
            "shared_sentences": len(shared),
            "conflicting_sentences": len(conflicting),
            "missed_names": len(names),
            "label_errors": doubted,
        },
        "shared_sentences": [*map(checks.quoted, shared[:limit])],
        "conflicting_sentences": [*map(checks.quoted, conflicting[:limit])],
        "missed_names": names[:limit],
        "label_errors": errors,
        "not_ranked": reason,
    }


def _why_not_ranked(sentences: Sequence[Sentence], rank: bool | None) -> str | None:
    if rank is False:
        return "Label errors were not ranked, as asked."
    labelled = [len(each.mentions) for each in sentences if each.mentions]
    if sum(labelled) < FEWEST_RANKED_MENTIONS or len(labelled) < 5:
        return f"Ranking label errors needs {FEWEST_RANKED_MENTIONS} mentions in 5 sentences."
    if rank is None and sum(len(each.words) for each in sentences) > MOST_RANKED_TOKENS:
        return f"Label errors in over {MOST_RANKED_TOKENS:,} tokens are ranked only with --rank."
    return None


def _label_errors(sentences: Sequence[Sentence], limit: int) -> tuple[int, list[LabelError]]:
    from hardsplit.diagnostics.label_errors import cross_validate, rank_corrections

    ranked = rank_corrections(sentences, cross_validate(sentences))
    count = max(sum(each.score > 0 for each in ranked), round(_ALWAYS_LISTED * len(sentences)))
    errors: list[LabelError] = []
    for score, index, old, new in ranked[: min(count, limit)]:
        sentence = sentences[index]
        before, after = (
            m and f"[{sentence.shown(m.start, m.end)}|{m.label or 'a rare label'}]"
            for m in (old, new)
        )
        change = f"change {before} to {after}" if after else f"remove {before}"
        focus = min(m.start for m in (old, new) if m)
        suggestion = change if before else f"add {after}"
        errors.append({**sentence.quote(focus), "score": round(score, 2), "suggestion": suggestion})
    return min(count, len(ranked)), errors
