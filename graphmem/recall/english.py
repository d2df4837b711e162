"""The word lists of `english.yaml`."""

from functools import cache
from importlib.resources import files

import yaml


@cache
def _lists() -> dict[str, str]:
    text = (files("graphmem.recall") / "english.yaml").read_text(encoding="utf-8")
    return dict(yaml.load(text, yaml.BaseLoader))


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(_lists()[name].split())


@cache
def phrases(name: str) -> list[list[str]]:
    return [phrase.split() for phrase in _lists()[name].split(",")]


@cache
def base_forms() -> dict[str, str]:
    return {form: base for base, *forms in phrases("irregular") for form in forms}


def is_past(word: str) -> bool:
    if word in listed("past") or (word in base_forms() and not word.endswith(("en", "es"))):
        return True
    return len(word) > 4 and word.endswith("ed") and not word.endswith("eed")
