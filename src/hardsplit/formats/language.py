"""spaCy pipelines by language code or by name. spaCy is imported only when one is needed."""

from __future__ import annotations

import logging
import pkgutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from runpy import run_path
from typing import TYPE_CHECKING, NoReturn

from hardsplit.core.corpus import Corpus
from hardsplit.core.errors import HardsplitError, UnsuitableCorpusError, unknown_name
from hardsplit.core.hashing import digest
from hardsplit.store.cache import cached_extract

if TYPE_CHECKING:
    from spacy.language import Language

logger = logging.getLogger(__name__)

MULTILINGUAL = "xx"
_RUNNING_TEXT = 0.2  # at least this share of a language's prose is its stop words
_SAMPLED_TOKENS = 100_000
_MOSTLY_ALIGNED = 0.05
_SAMPLED_DOCUMENTS = 200


@cache
def blank_pipeline(lang: str) -> Language:
    """A pipeline that has only the language's tokenizer.

    It is the multilingual one if spaCy lacks the language or a package that its tokenizer needs.
    In the second case it serves text that is already in tokens, and refuses to cut any other.
    """
    import spacy

    code = _spacy_code(lang)
    try:
        return spacy.blank(code)
    except ImportError as error:
        nlp = spacy.blank(MULTILINGUAL)
        nlp.tokenizer = _MissingTokenizer(f"--lang {lang} needs a tokenizer for this text. {error}")
        return nlp


@dataclass(frozen=True)
class _MissingTokenizer:
    message: str

    def __call__(self, text: str) -> NoReturn:
        raise HardsplitError(self.message)


@cache
def _spacy_code(lang: str) -> str:
    """The code of spaCy's language, or of its multilingual one for any other in ISO 639."""
    import pycountry
    import spacy.lang

    with suppress(ImportError):
        return str(spacy.util.get_lang_class(lang).lang)
    known = [module.name for module in pkgutil.iter_modules(spacy.lang.__path__) if module.ispkg]
    code = lang.replace("_", "-").partition("-")[0].lower()
    language = pycountry.languages.get(alpha_2=code) or pycountry.languages.get(alpha_3=code)
    if language is None:
        raise unknown_name("language", lang, known)
    if (short := getattr(language, "alpha_2", None)) in known:
        return str(short)
    logger.warning("spaCy lacks %s (%s), so its multilingual defaults serve.", language.name, lang)
    return MULTILINGUAL


def locate_pipeline(name: str) -> Path:
    """The folder of an installed or saved pipeline."""
    from spacy.util import get_package_path, is_package

    if (Path(name) / "config.cfg").is_file():
        return Path(name)
    if name.isidentifier() and is_package(name):
        for config in get_package_path(name).glob("*/config.cfg"):
            return config.parent
    raise UnsuitableCorpusError(
        f"the spaCy pipeline '{name}' is neither installed nor a folder with a config.cfg. "
        f"Install it (python -m spacy download {name}) or give its folder."
    )


@cache
def stop_words(lang: str) -> set[str]:
    """spaCy's stop words for a language. They are cached, as importing spaCy takes a second."""

    def extract() -> list[str]:
        from spacy.util import get_lang_class

        return sorted(get_lang_class(_spacy_code(lang)).Defaults.stop_words)

    return set(cached_extract(f"stop-words-{digest(lang)[:8]}", "spacy", extract))


def language_notes(corpus: Corpus) -> list[str]:
    """Signs that the corpus is read in the wrong language."""
    notes = []
    if other := likelier_language(corpus):
        notes.append(f"The text is read as '{corpus.lang}' but looks like '{other}'. Set --lang.")
    if (share := _share_inside_tokens(corpus)) > _MOSTLY_ALIGNED:
        notes.append(
            f"{share:.0%} of the mentions start or end inside a token of spaCy's tokenizer for "
            f"'{corpus.lang}', so a model that uses it cannot find them. Check --lang."
        )
    return notes


def _share_inside_tokens(corpus: Corpus) -> float:
    written = [d for d in corpus if d.spaces is not None and d.mentions]
    missed = []
    for document in written[:: 1 + len(written) // _SAMPLED_DOCUMENTS]:
        doc, offsets = blank_pipeline(corpus.lang).tokenizer(document.text()), document.offsets()
        for start, end, _ in document.mentions:
            last = offsets[end - 1] + len(document.words[end - 1])
            missed.append(doc.char_span(offsets[start], last) is None)
    return sum(missed) / max(1, len(missed))


def likelier_language(corpus: Corpus) -> str | None:
    """Another language than the corpus's, if its stop words fit the text far better."""
    corpus = corpus.select(range(0, len(corpus), 1 + int(corpus.lengths.sum()) // _SAMPLED_TOKENS))
    counts, words = corpus.word_counts
    shares = dict(zip(words, counts.sum(axis=0) / max(1, corpus.lengths.sum()), strict=True))

    def coverage(stops: Iterable[str]) -> float:
        return float(sum(shares.get(word, 0) for word in set(stops) if word.isalpha()))

    own = coverage(stop_words(corpus.lang))
    if own >= _RUNNING_TEXT or not stop_words(corpus.lang):
        return None
    fits = {lang: coverage(stops) for lang, stops in _all_stop_words().items()}
    best = max(fits, key=fits.__getitem__)
    return best if fits[best] >= max(_RUNNING_TEXT, 2 * own) else None


@cache
def _all_stop_words() -> dict[str, set[str]]:
    import spacy.lang

    # Importing each language's package would take seconds.
    files = sorted(Path(spacy.lang.__path__[0]).glob("*/stop_words.py"))
    return {file.parent.name: run_path(str(file))["STOP_WORDS"] for file in files}
