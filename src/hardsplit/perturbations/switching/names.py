"""Tell the names in a mention from pronouns, roles, ranks and descriptions."""

from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from string import punctuation

from hardsplit.core.corpus import Corpus
from hardsplit.core.document import Document, Mention
from hardsplit.formats.language import stop_words
from hardsplit.perturbations.switching.common_words import (
    ALSO_GIVEN_NAMES,
    DETERMINERS,
    PRONOUNS,
    ROLES,
)
from hardsplit.perturbations.switching.name_parts import JOINING_WORDS, SUFFIXES, SURNAME_TITLES

_DESCRIBED = 0.1  # above this share of pronouns and phrases, the corpus labels more than names


def _plain(word: str) -> str:
    return word.removesuffix("'s").removesuffix("’s").strip(punctuation + "’").casefold()


def _is_role(word: str) -> bool:
    last = _plain(word).rpartition("-")[2]
    plurals = (last.removesuffix("s"), last.replace("men", "man")) if word.islower() else ()
    if word.istitle() and last in ALSO_GIVEN_NAMES:
        return False
    return not ROLES.isdisjoint((last, *plurals))


class NameFinder:
    """Judges a word by its case, its place in the mention, and its other uses in the corpus."""

    def __init__(self, corpus: Corpus, labels: Container[str], given: Container[str]) -> None:
        self._given = given
        self._function_words = PRONOUNS | DETERMINERS | stop_words(corpus.lang)
        mentions = [d.words[a:b] for d in corpus for a, b, label in d.mentions if label in labels]
        inside = Counter(word for words in mentions for word in words)
        everywhere = Counter(word for document in corpus for word in document.words)
        self._ordinary = {w for w, n in everywhere.items() if w.islower() and n > 2 * inside[w]}
        phrases = sum(self._is_phrase(words) or words[0].lower() in PRONOUNS for words in mentions)
        self._describes = phrases > _DESCRIBED * len(mentions)

    def persons(
        self, document: Document, mentions: Sequence[Mention]
    ) -> Mapping[Mention, tuple[str, ...]]:
        """The mentions that name someone, each with its other words left blank."""
        phrases = {mention: document.words[mention.start : mention.end] for mention in mentions}
        is_cased = any(
            not word.islower() for ws in phrases.values() for word in ws if word.isalpha()
        )
        known = {
            _plain(word)
            for words in phrases.values()
            for word, is_name in zip(words, self._judge(words, set(), is_cased), strict=True)
            if is_name
        }
        found = {}
        for mention, words in phrases.items():
            names = self._judge(words, known, is_cased)
            if any(names):
                found[mention] = tuple(_blanked(words, names))
        return found

    def is_named(self, words: Sequence[str]) -> bool:
        """Whether the mention of a place or an organisation is a name, unlike "the city"."""
        telling = [w for w in words if _plain(w) not in self._function_words or w[1:].isupper()]
        if any(not word.islower() and any(map(str.isalpha, word)) for word in telling):
            is_opening = self._describes and len(words) == 1 and words[0].istitle()
            return not (is_opening and words[0].lower() in self._ordinary)
        return bool(telling) and not self._describes and not self._is_phrase(words)

    def _is_phrase(self, words: Sequence[str]) -> bool:
        """Whether it starts as "the minister" does, and not as "de Vries" or "A. Moreno" do."""
        first, *rest = words
        if first.lower() not in DETERMINERS or not rest or rest[0] == ".":
            return False
        is_article = first.lower() == "the" or (first.islower() and first not in JOINING_WORDS)
        return (
            is_article or _is_role(rest[0]) or (rest[0].islower() and rest[0] not in JOINING_WORDS)
        )

    def _judge(self, words: Sequence[str], known: set[str], is_cased: bool) -> list[bool]:
        """Whether each word is a name. `known` has the names in the document's other mentions."""
        is_phrase = self._is_phrase(words)
        names: list[bool] = []
        for index, word in enumerate(words):
            plain, follows_name = _plain(word), bool(index) and names[-1]
            is_word = any(map(str.isalpha, plain)) and word not in ("'s", "’s")
            if not is_word or (is_phrase and not index) or (index and plain in SUFFIXES):
                is_name = False
            elif word.startswith("@"):
                is_name = True
            elif "of" in words[:index]:  # "the Duke of Velmora"
                is_name = plain in known
            elif _is_role(word):  # but "Ana King" and "Mr King" are names
                is_last = index == len(words) - 1
                is_titled = is_last and index > 0 and _plain(words[index - 1]) in SURNAME_TITLES
                is_name = follows_name or is_titled or (len(words) == 1 and plain in known)
                is_name &= not (word.islower() or is_phrase)
            elif word.islower():
                is_name = not is_phrase and self._is_lower_name(words, plain, known, is_cased)
            else:
                is_name = (plain in known and plain not in PRONOUNS) or self._is_capital_name(
                    words, index, follows_name
                )
            names.append(is_name)
        return names

    def _is_capital_name(self, words: Sequence[str], index: int, follows_name: bool) -> bool:
        plain, after = _plain(words[index]), words[index + 1 :]
        if len(words) == 1 and plain in self._function_words:  # "He", but not "Will"
            return plain in self._given and plain not in PRONOUNS
        if follows_name or (index and _is_role(words[index - 1])):
            return True
        if self._is_phrase(words):  # "the late Ana Moreno", but not "the French envoy"
            return bool(after) and all(w[0].isupper() and not _is_role(w) for w in after)
        if not self._describes:
            return True
        is_modifier = bool(after) and after[0].islower() and after[0].isalpha()  # "Irish cooks"
        if is_modifier and after[0] not in self._function_words and after[0] not in JOINING_WORDS:
            return False
        # The first word of a sentence has a capital anyway.
        is_common = plain in self._ordinary or plain in self._function_words
        return bool(index) or not is_common or (bool(after) and after[0][0].isupper())

    def _is_lower_name(
        self, words: Sequence[str], plain: str, known: set[str], is_cased: bool
    ) -> bool:
        """Tweets have names in lower case. A corpus that labels descriptions has few."""
        if plain in self._function_words or plain in JOINING_WORDS or plain in SUFFIXES:
            return False
        has_given = any(_plain(word) in self._given for word in words if not _is_role(word))
        if self._describes:
            return not is_cased and has_given and plain not in self._ordinary
        is_marked = has_given or not all(map(str.islower, filter(str.isalpha, words)))
        return plain in known or is_marked or (not is_cased and plain not in self._ordinary)


def _blanked(words: Sequence[str], names: Sequence[bool]) -> Iterator[str]:
    """What stands between the names stays, if it shows which of them is the surname."""
    last = max(index for index, is_name in enumerate(names) if is_name)
    for index, (word, is_name) in enumerate(zip(words, names, strict=True)):
        joins = word.lower() in JOINING_WORDS or not any(map(str.isalpha, word))
        is_kept = is_name or (joins and index < last and word.lower() not in ("the", "of"))
        yield word if is_kept else ""
