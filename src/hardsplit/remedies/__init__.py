"""Changes to a config that raise its score on unfamiliar text.

Every spaCy process imports this, so the remedies themselves are imported only when they are used.
"""

from spacy.language import Language

from hardsplit.components.recognizer import NER_FACTORY, Recognizer

SECOND_OPINION = "hardsplit_second_opinion"


@Language.factory(
    SECOND_OPINION, default_config={"model_share": 0.25, "threshold": 0.28}, **NER_FACTORY
)
def make_second_opinion(
    nlp: Language, name: str, model_share: float, threshold: float
) -> Recognizer:
    """The factory of `hardsplit_second_opinion`.

    :param model_share: The weight of the earlier components' mentions in the vote, from 0 to 1.
    :param threshold: The share of the vote that a span needs to become a mention.
    """
    from hardsplit.remedies.second_opinion import SecondOpinion

    return SecondOpinion(name, model_share=model_share, threshold=threshold)
