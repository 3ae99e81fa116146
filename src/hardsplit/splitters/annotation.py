"""Lemmas, features or vectors for splits that need them, from a pipeline on the gold tokens."""

from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from hardsplit.core.corpus import Corpus
from hardsplit.core.errors import UnsuitableCorpusError
from hardsplit.core.split import Split
from hardsplit.formats.language import likelier_language, locate_pipeline
from hardsplit.speedups import untested_versions
from hardsplit.splitters.assembly import make_splits
from hardsplit.splitters.methods.held_out import NEEDED_ATTRIBUTE
from hardsplit.splitters.spec import SplitSpec


def split_corpus(corpus: Corpus, spec: SplitSpec, seed: int) -> list[Split]:
    """Like `make_splits`, after annotating the corpus if the splitter needs that."""
    pipeline = annotating_pipeline(corpus, spec)
    vectors = spec.method.options.get("features") == "vectors"
    annotated = (
        _annotate(corpus, pipeline, "vectors" if vectors else NEEDED_ATTRIBUTE[spec.method.name])
        if pipeline
        else None
    )
    return make_splits(corpus, spec, seed, annotated=annotated)


def annotating_pipeline(corpus: Corpus, spec: SplitSpec) -> Path | None:
    """The pipeline's folder, or None if the split has what it needs."""
    if spec.method.options.get("features") == "vectors" and corpus.vectors is None:
        return locate_pipeline(spec.pipeline or _usual_pipeline(corpus, "lg"))
    needed = NEEDED_ATTRIBUTE.get(spec.method.name)
    if needed is None or any(needed in document.attributes for document in corpus):
        return None
    try:
        return locate_pipeline(spec.pipeline or _usual_pipeline(corpus, "sm"))
    except UnsuitableCorpusError as error:
        raise UnsuitableCorpusError(
            f"the corpus has no {'lemmas' if needed == 'LEMMA' else 'morphological features'}, "
            f"and {error} The option is pipeline=NAME."
        ) from None


def _usual_pipeline(corpus: Corpus, size: str) -> str:
    lang = corpus.lang
    if other := likelier_language(corpus):
        raise UnsuitableCorpusError(
            f"a pipeline for '{lang}' would annotate it wrongly, as its text looks like '{other}'. "
            f"Set --lang {other}, or name a pipeline."
        )
    return f"{lang}_core_{'web' if lang in ('en', 'zh') else 'news'}_{size}"


@lru_cache(maxsize=1)
def _annotate(corpus: Corpus, pipeline: Path, needed: str) -> Corpus:
    import spacy
    from spacy.tokens import Doc

    from hardsplit.speedups.pipeline import speed_up
    from hardsplit.speedups.ruler import morphology_by_rules

    unused = ["ner", "parser", "senter", *["lemmatizer"] * (needed != "LEMMA")]
    nlp = spacy.load(pipeline, exclude=unused)
    bare = (Doc(nlp.vocab, words=list(document.words)) for document in corpus)
    if needed == "vectors":
        if not nlp.vocab.vectors_length:
            raise UnsuitableCorpusError(f"{pipeline.name} has no vectors. Set another pipeline.")
        return replace(corpus, vectors=np.array([doc.vector for doc in bare]))
    if not untested_versions():
        speed_up(nlp)
    documents, names = [], ["LEMMA", "POS"] if needed == "LEMMA" else [needed]
    text = cache(nlp.vocab.strings.__getitem__)
    rule = morphology_by_rules(nlp) if needed == "MORPH" else None
    for document, doc in zip(corpus, nlp.pipe(bare, batch_size=32), strict=True):
        values = {name: rule(doc) if rule else doc.to_array(name).tolist() for name in names}
        attributes = {name: tuple(map(text, own)) for name, own in values.items()}
        documents.append(replace(document, attributes=attributes))
    return replace(corpus, documents=documents)
