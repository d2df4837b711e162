"""The one tokeniser of keyword search, for stored text and queries alike."""

import re
import unicodedata
from collections.abc import Iterable

import Stemmer

from graphmem.recall.english import base_forms

# Thai, Lao, Burmese, Khmer, kana, Han and Hangul: a space does not end every word there.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30ff\u3400-\u9fff\uac00-\ud7af"
_ASCII_WORD = re.compile(r"[a-z0-9]+(?:\+\+|#(?![a-z0-9]))?")
_WORD = re.compile(
    rf"([{_UNSPACED}]+)|((?:[^\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])+(?:\+\+|#(?!\w))?"
    r"|[\u2600-\u27bf\U0001f300-\U0001faff])"
)
_ACCENTS = re.compile("[\u0300-\u036f]")


def words(text: str) -> list[str]:
    """Without case or accents. A script without spaces gives its characters and their pairs."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    found = []
    for run, word in _WORD.findall(unicodedata.normalize("NFC", plain)):
        if word:
            found.append(word)
        else:
            found += [*run, *(run[at : at + 2] for at in range(len(run) - 1))]
    return found


def stems(some: Iterable[str]) -> list[str]:
    # A stemmer is not for sharing between threads, and its cache would outlive an erasure.
    bases = base_forms()
    return list(Stemmer.Stemmer("english", 0).stemWords([bases.get(word, word) for word in some]))
