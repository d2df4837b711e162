"""Word lists from the data files beside this one, and word forms from the spaCy pipeline."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

_VERB_ENDINGS = (("ies", "y"), ("ied", "y"), ("s", ""), ("es", ""))
_CLOSED = ("determiners", "prepositions", "auxiliaries", "conjunctions", "pronouns")
# The base forms that the pipeline's own tables leave ambiguous or out.
_BASES = {"is": "be", "am": "be", "are": "be", "was": "be", "were": "be", "has": "have"}
_BASES |= {"does": "do", "founded": "found", "found": "find", "born": "bear", "left": "leave"}
_SINGULARS = {"people": "person", "children": "child", "feet": "foot", "men": "man"}


@cache
def _data() -> dict[str, Any]:
    import yaml

    # The base loader reads every scalar as text, so "no" and "on" stay words.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    data: dict[str, Any] = {}
    for name in ("english.yaml", "proper_names.yaml"):
        data |= yaml.load((files(__package__) / name).read_text(encoding="utf-8"), loader)
    return data


@cache
def words(*lists: str) -> frozenset[str]:
    """The union of the named lists."""
    return frozenset(word for name in lists for word in _data()[name])


@cache
def table(name: str) -> Mapping[str, Any]:
    found: Mapping[str, Any] = _data()[name]
    return found


@cache
def classes(name: str) -> Mapping[str, str]:
    """Each word of a table of lists, with the name of its list."""
    return {word: key for key, members in table(name).items() for word in members}


@lru_cache(maxsize=20_000)
def is_function_word(word: str) -> bool:
    return word in words(*_CLOSED)


def third_person(verb: str) -> str:
    if verb in ("be", "have"):
        return "is" if verb == "be" else "has"
    if verb.endswith(("s", "sh", "ch", "x", "z", "o")):
        return verb + "es"
    if verb.endswith("y") and verb[-2:-1] not in "aeiou":
        return verb[:-1] + "ies"
    return verb + "s"


def singular(noun: str) -> str:
    if noun in _SINGULARS:
        return _SINGULARS[noun]
    if len(noun) < 4 or not noun.endswith("s") or noun.endswith(("ss", "us", "is", "ics")):
        return noun
    if noun.endswith("ies") and len(noun) > 4:
        return noun[:-3] + "y"
    return noun[:-2] if noun.endswith(("sses", "ches", "shes", "xes")) else noun[:-1]


class Lexicon:
    """What a word can be, whatever the tagger made of it in one sentence."""

    def __init__(
        self, index: Mapping[str, Iterable[str]], irregular: Mapping[str, Sequence[str]]
    ) -> None:
        self._index = {pos: frozenset(index.get(pos, ())) for pos in ("noun", "verb", "adj", "adv")}
        self._verbs, self._irregular = self._index["verb"], irregular
        self.verb = lru_cache(maxsize=20_000)(self._verb)

    def _verb(self, word: str) -> str | None:
        """The base form, if the word can be a verb."""
        if word in _BASES:
            return _BASES[word]
        if word in self._irregular:
            return self._irregular[word][0]
        if word in self._verbs and not word.endswith("ed"):
            return word
        return next((base for base in _stems(word) if base in self._verbs), None) or (
            word if word in self._verbs else None
        )

    def base(self, word: str) -> str:
        """The base form of a word that is used as a verb, known or not."""
        return self.verb(word) or next(iter(_stems(word)[-1:]), word)

    def is_a(self, pos: str, word: str) -> bool:
        return word in self._index[pos] or (pos == "noun" and singular(word) in self._index[pos])

    def knows(self, word: str) -> bool:
        known = any(self.is_a(pos, word) for pos in self._index)
        return known or is_function_word(word) or self.verb(word) is not None


def _stems(word: str) -> list[str]:
    """Possible base forms. The last is the best guess for a verb that no table has."""
    for ending in ("ed", "ing"):
        if word.endswith(ending) and not word.endswith("ied"):
            stem = word.removesuffix(ending)
            doubled = [stem[:-1]] if stem[-1:] == stem[-2:-1] else []
            return [stem + "e", stem, *doubled, stem]
    stems = [word.removesuffix(old) + new for old, new in _VERB_ENDINGS if word.endswith(old)]
    return stems + stems[:1]
