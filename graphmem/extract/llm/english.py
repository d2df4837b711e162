"""The prompt and the word lists in english.yaml, and text as words."""

import re
import unicodedata
from functools import cache
from importlib.resources import files

from graphmem.model import Record

# Scripts without spaces are read a character at a time. A number keeps its separators, so that
# "1.5" supports neither "1" nor "15".
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
WORD = re.compile(rf"[{_UNSPACED}]|\d+(?:[.,]\d+)*|(?:[^\W\d_{_UNSPACED}]|[\u0300-\u036f])+")
_THOUSANDS = re.compile(r",(?=\d{3})")


class English(Record):
    instructions: str
    second_try: str
    unnamed_speaker: str
    first_person: frozenset[str]
    other_pronouns: frozenset[str]
    fillers: frozenset[str]


@cache
def english() -> English:
    import yaml

    text = (files(__package__) / "english.yaml").read_text(encoding="utf-8")
    return English.model_validate(yaml.safe_load(text))


def words(text: str) -> list[str]:
    """One for each match of `WORD`, in a form that ignores case and Unicode's variants."""
    return [
        _THOUSANDS.sub("", unicodedata.normalize("NFKC", word).casefold())
        for word in WORD.findall(text)
    ]


def stems(text: str) -> set[str]:
    from Stemmer import Stemmer

    # A stemmer is cheap to make, and threads cannot share one.
    meant = [word for word in words(text) if word not in english().fillers]
    return set(Stemmer("english", 0).stemWords(meant))
