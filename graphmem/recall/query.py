"""A query as it was understood: its words, the entities that it names, and its vector."""

import re
from dataclasses import dataclass

import numpy as np

from graphmem.graph.catalog import MERGED, NAME
from graphmem.graph.spelling import loose_key
from graphmem.recall.columns import Array
from graphmem.recall.english import is_past, listed, phrases
from graphmem.recall.scope import Scope
from graphmem.recall.words import stems, words

Span = tuple[int, int]
"""A half-open stretch of time."""

_MOST_TERMS = 64
_LONGEST_NAME = 8
_WORDS_READ_FOR_NAMES = 200
_POSSESSIVE = re.compile(r"(?<=\w)['’]s\b")
_PUNCTUATION = ".,;:!?\"'()[]“”‘’"


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    words: list[str]
    terms: list[str]
    """The stems that carry its topic."""
    vector: Array | None
    entities: list[int]
    centre: list[int]
    """The entities that the caller asked about."""
    periods: list[Span]
    """The times that it names, for passages."""

    @property
    def is_past(self) -> bool:
        return any(map(is_past, self.words))

    @property
    def asks_time(self) -> bool:
        starts = (self.words[:4], self.words[1:5])
        return any(s[: len(p)] == p for p in phrases("asks_time") for s in starts)


def topic_terms(scope: Scope, text: str) -> list[str]:
    """Stop words count only in a query that has no other stored word."""
    found, stop_words = words(text), listed("stop_words")

    def frequency(term: str) -> int:
        return scope.facts.frequency(term) + scope.passages.frequency(term)

    content = [word for word in found if word not in stop_words]
    terms = [term for term in dict.fromkeys(stems(content or found)) if frequency(term)]
    return sorted(terms, key=frequency)[:_MOST_TERMS]


def named_entities(scope: Scope, text: str) -> list[int]:
    """The entities whose names or aliases are in the text. The longest name at a place wins."""
    tokens = text.split()[:_WORDS_READ_FOR_NAMES]
    found: list[int] = []
    start = 0
    while start < len(tokens):
        for end in range(min(len(tokens), start + _LONGEST_NAME), start, -1):
            if entities := _called(scope, " ".join(tokens[start:end]).strip(_PUNCTUATION)):
                found += entities
                break
        start = end
    return list(dict.fromkeys(found))


def _called(scope: Scope, phrase: str) -> list[int]:
    facts, catalog, commit = scope.index.facts, scope.view.catalog, scope.view.commit
    if phrase.lower() in listed("stop_words") and not (phrase.isupper() and len(phrase) > 1):
        return []
    for name in dict.fromkeys([phrase, _POSSESSIVE.sub("", phrase)]):
        numbers = list(facts.names.get(loose_key(name) or "", ()))
        if catalog.all(NAME) or catalog.all(MERGED):
            known = [name, *(facts.entity_ids[number] for number in numbers)]
            ids = (id for one in known for id in catalog.entity_ids(one, commit))
            numbers = [facts.entities[id] for id in ids if id in facts.entities]
        if numbers := [number for number in numbers if _known_by(scope, number, commit)]:
            return numbers
    return []


def _known_by(scope: Scope, entity: int, commit: int) -> bool:
    facts = scope.index.facts
    first = facts.edges.next_values(entity, np.zeros(1, np.int64))[0]
    return bool(facts.created[first] <= commit)
