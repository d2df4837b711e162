"""How close two words or phrases are: by form, by the lists of synonyms, then by embedding."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA

from graphmem.answer.english import is_doer, senses, stem
from graphmem.embed.protocol import Embedder

_KEPT = 20_000
Vectors = dict[str, NDArray[np.float32]]


class Meanings:
    """One namespace's embedder, and the vectors of the short texts that it has seen."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._vectors: Vectors = {}

    def vectors(self, texts: Iterable[str]) -> Vectors:
        known = self._vectors
        if len(known) > _KEPT:
            # A new table rather than an emptied one, which another thread may be reading.
            known = self._vectors = {}
        wanted = list(dict.fromkeys(texts))
        if missing := [text for text in wanted if text not in known]:
            made = np.asarray(self._embedder.embed(missing), dtype=np.float32)
            made = made / np.maximum(np.linalg.norm(made, axis=1, keepdims=True), 1e-9)
            known.update(zip(missing, made, strict=True))
        return {text: known[text] for text in wanted}


@lru_cache(maxsize=100_000)
def likeness(word: str, term: str) -> float | None:
    """From 0 to 1 by what is known of the two words. None leaves it to their vectors."""
    if word == term:
        return 1.0
    if stem(word) == stem(term):
        return 0.95
    if _derives(word, term) or _derives(term, word):
        return 0.9
    if min(len(word), len(term)) >= 7 and word[:2] == term[:2] and OSA.distance(word, term) == 1:
        return 0.9
    if senses(word) & senses(term):
        return 0.8
    # Embeddings put "born" beside "died" and "mother" beside "father".
    return 0.0 if senses(word) and senses(term) else None


def _derives(noun: str, verb: str) -> bool:
    return is_doer(noun) and len(noun) > 5 and stem(noun.removesuffix("s")[:-2]) == stem(verb)


def ramp(value: float, low: float, high: float) -> float:
    return min(1.0, max(0.0, (value - low) / (high - low)))
