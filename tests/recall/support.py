"""A user's own embedder, which is quick, and short ways to read a recall."""

import re
import zlib

import numpy as np

_TABLE = np.random.default_rng(0).standard_normal((4096, 64))


class WordEmbedder:
    """A text's vector is the sum of a fixed random vector for each word."""

    def __init__(self, name="words", synonyms=None, fail_after=None):
        self.name, self.synonyms, self.fail_after = name, synonyms or {}, fail_after
        self.texts, self.calls = [], 0

    def embed(self, texts):
        self.calls += 1
        if self.fail_after is not None and self.calls > self.fail_after:
            raise RuntimeError("the model fell over")
        self.texts += texts
        return [self._vector(text) for text in texts]

    def _vector(self, text):
        words = (self.synonyms.get(word, word) for word in re.findall(r"\w+", text.lower()))
        return _TABLE[[zlib.crc32(word.encode()) % len(_TABLE) for word in words]].sum(axis=0)


def fact(subject, predicate, object, **more):
    return {"subject": subject, "predicate": predicate, "object": object, **more}


def ids(recalled):
    return [item.id for item in recalled]


def ranking(found):
    """What must be the same on any store."""
    return [(f.text, f.score) for f in found.facts], [(e.passage, e.score) for e in found.episodes]
