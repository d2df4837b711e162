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
    past: dict[str, str]
    plurals: dict[str, str]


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
        {form: line.split()[0] for line in data["irregular"] for form in line.split()[1:]},
        data["plurals"],
    )


def among(word: str, name: str) -> bool:
    """Whether this very word is in a class."""
    return word in english().classes[name]


def inflects(word: str, name: str) -> bool:
    """Whether a form of the word is in a class."""
    return stem(word) in _stems(name)


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    word = english().past.get(word) or english().plurals.get(word, word)
    with _stemming:
        return str(_stemmer().stemWord(word))


def is_past(word: str) -> bool:
    return word in english().past or (len(word) > 3 and word.endswith("ed") and word[-3] != "e")


def is_doer(noun: str) -> bool:
    """Whether a noun names whoever does its verb: "founder", "supervisor"."""
    return noun.removesuffix("s").endswith(("er", "or"))


def kind_named(noun: str) -> str | None:
    kinds = english().kinds
    singular = noun[:-3] + "y" if noun.endswith("ies") else noun.removesuffix("s")
    return kinds.get(noun) or kinds.get(singular)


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
