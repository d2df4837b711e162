"""The word lists of `english.yaml`, and the forms of a word."""

import threading
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

import Stemmer

_stemming = threading.Lock()  # A stemmer keeps state between calls.


class English(NamedTuple):
    classes: dict[str, frozenset[str]]
    function_words: frozenset[str]
    kinds: dict[str, str]
    synonyms: list[list[str]]
    contrasts: list[str]
    sizes: dict[str, int]
    phrasal: dict[str, str]
    whereabouts: list[str]
    past: dict[str, str]
    forms: dict[str, str]
    unstemmed: dict[str, str]


@cache
def english() -> English:
    import yaml

    text = (files(__package__) / "english.yaml").read_text(encoding="utf-8")
    data = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    classes = {name: frozenset(words.split()) for name, words in data["classes"].items()}
    function = ("determiners", "prepositions", "be", "do", "asking", "joiners", "silent")
    return English(
        classes,
        frozenset().union(*(classes[name] for name in function)),
        {noun: kind for kind, nouns in data["kinds"].items() for noun in nouns.split()},
        [group.split() for group in data["synonyms"]],
        data["contrasts"].split(),
        {noun: size for size, nouns in enumerate(data["sizes"]) for noun in nouns.split()},
        data["phrasal"],
        data["whereabouts"],
        {form: line.split()[0] for line in data["irregular"] for form in line.split()[1:]},
        data["forms"],
        {form: word for word, forms in data["unstemmed"].items() for form in forms.split()},
    )


def among(word: str, name: str) -> bool:
    """Whether this very word is in a class."""
    return word in english().classes[name]


def inflects(word: str, name: str) -> bool:
    """Whether a form of the word is in a class."""
    return stem(word) in _stems(name)


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    if word in english().unstemmed:
        return english().unstemmed[word]
    word = english().past.get(word) or english().forms.get(word, word)
    with _stemming:
        return str(_stemmer().stemWord(word))


def is_past(word: str) -> bool:
    return word in english().past or (len(word) > 3 and word.endswith("ed") and word[-3] != "e")


def is_doer(noun: str) -> bool:
    """Whether a noun names whoever does its verb: "founder", "supervisor"."""
    return noun.removesuffix("s").endswith(("er", "or")) or among(noun, "doers")


@lru_cache(maxsize=20_000)
def is_light(word: str) -> bool:
    return inflects(word, "light") or among(word, "hedges")


@lru_cache(maxsize=20_000)
def is_vague(word: str) -> bool:
    return kind_named(word) is not None or is_light(word)


def is_abstract(noun: str) -> bool:
    """Whether a noun names a tie rather than who has it: "citizenship", not "citizen"."""
    return noun.endswith(("ship", "ity", "ion", "ence", "ment", "place", "origin"))


def singular(noun: str) -> str:
    return noun[:-3] + "y" if noun.endswith("ies") else noun.removesuffix("s")


def kind_named(noun: str) -> str | None:
    return english().kinds.get(noun) or english().kinds.get(singular(noun))


def place_size(noun: str) -> int | None:
    """0 for a town, 1 for a country and 2 for a continent."""
    return english().sizes.get(singular(noun))


def phrasal(verb: str, particle: str) -> str | None:
    """The one verb that these two words mean."""
    pairs = ((words.split(), meaning) for words, meaning in english().phrasal.items())
    return next((m for (v, p), m in pairs if p == particle and stem(v) == stem(verb)), None)


def senses(word: str) -> frozenset[int]:
    """The groups of synonyms that hold the word."""
    return _senses().get(stem(word), frozenset())


@cache
def _stemmer() -> Stemmer.Stemmer:
    return Stemmer.Stemmer("english")


@cache
def _stems(name: str) -> frozenset[str]:
    return frozenset(map(stem, english().classes[name]))


@cache
def _senses() -> dict[str, frozenset[int]]:
    groups = [*english().synonyms, *([word] for word in english().contrasts)]
    found: dict[str, frozenset[int]] = {}
    for number, group in enumerate(groups):
        for word in group:
            found[stem(word)] = found.get(stem(word), frozenset()) | {number}
    return found
