"""Whether some of a question's words name a relation, and in which direction."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from graphmem.answer.english import among, is_abstract, is_doer, is_vague, phrasal
from graphmem.answer.meaning import Meanings, Vectors, likeness, ramp
from graphmem.answer.question import Question, Role, Word
from graphmem.answer.relations import Relation, Wording

NAMES_A_HOP = 0.4
"""The least support that counts."""

_BORROWED = 0.95
"""A wording from the ontology, beside the predicate's own."""
_GUESSED = 0.75
"""The most that an embedding alone can show."""
_IDIOM = 0.3
_RUN_TOKENS = 4
_NOUN_ROLES = (Role.OWNER, Role.HOLDER)
_AS_VERB = {Role.OWNER: Role.DONE, Role.HOLDER: Role.DOER}

Idioms = dict[tuple[int, ...], str]


class Match(NamedTuple):
    support: float
    """How surely the words name the relation, from 0 to 1."""
    credits: dict[int, float]
    """How far it explains each word, by the word's place."""
    cue: Word | None
    """The word that names it most."""


NO_MATCH = Match(0.0, {}, None)


class Matcher:
    """Matches relations with one question."""

    def __init__(self, question: Question, meanings: Meanings, predicates: Sequence[str]) -> None:
        self._question = question
        self._meanings = meanings
        self._words = [word for word in question.words if word.text != "where"]
        self._runs = _runs(question)
        self._vectors: Vectors = {}
        self._matches: dict[tuple[str, tuple[Word, ...]], dict[bool, Match]] = {}
        self._alike: dict[tuple[str, str], float] = {}
        self._relevance: dict[str, float] = {}
        self.learn([*(word.text for word in question.words), *self._runs.values()])
        self._idioms = self._read_idioms(predicates) if self._runs else {}

    def learn(self, texts: Iterable[str]) -> None:
        """Embed in one batch what `cosine` will need."""
        self._vectors |= self._meanings.vectors(t for t in texts if t not in self._vectors)

    def learn_relations(self, relations: Iterable[Relation]) -> None:
        wordings = [wording for relation in relations for wording in relation.wordings]
        self.learn(text for wording in wordings for text in (wording.text, *wording.terms))

    def cosine(self, one: str, other: str) -> float:
        return float(self._vectors[one] @ self._vectors[other])

    def nearest(self, texts: Sequence[str], others: Sequence[str]) -> dict[str, float]:
        """Each text's cosine with the nearest of the others."""
        if not texts or not others:
            return dict.fromkeys(texts, 0.0)
        rows, columns = (np.array([self._vectors[t] for t in each]) for each in (texts, others))
        return dict(zip(texts, (rows @ columns.T).max(axis=1).tolist(), strict=True))

    def relevance(self, relation: Relation) -> float:
        """How well any part of the question could name the relation."""
        if relation.name not in self._relevance:
            found = (
                self._cover(wording, self._words, self._idioms) for wording in relation.wordings
            )
            self._relevance[relation.name] = max((match.support for match in found), default=0.0)
        return self._relevance[relation.name]

    def shares_a_word(self, relation: Relation) -> bool:
        """A rougher `relevance`, which embeds nothing."""
        terms = {term for wording in relation.wordings for term in wording.terms}
        return any(likeness(word.text, term) for word in self._words for term in terms)

    def match(self, relation: Relation, forward: bool, words: Sequence[Word]) -> Match:
        if not words or self.relevance(relation) < NAMES_A_HOP:
            return NO_MATCH
        key = relation.name, tuple(words)
        if key not in self._matches:
            # A hop has one verb: "visited the firm" is no way of saying the "works" beside it.
            verbs = {word.at for word in words if word.verb and not is_vague(word.text)}
            idioms = {run: meant for run, meant in self._idioms.items() if verbs <= set(run)}
            covers = [
                (wording, self._cover(wording, words, idioms)) for wording in relation.wordings
            ]
            self._matches[key] = {way: _directed(relation, covers, way) for way in (True, False)}
        return self._matches[key][forward]

    def _read_idioms(self, predicates: Sequence[str]) -> Idioms:
        """For each run, the predicate that it is nearest to, if it is near any."""
        self.learn(predicates)
        idioms = {}
        for run, text in self._runs.items():
            close, nearest = max(((self.cosine(text, p), p) for p in predicates), default=(0, ""))
            if close >= _IDIOM:
                idioms[run] = nearest
        return idioms

    def _cover(self, wording: Wording, words: Sequence[Word], idioms: Idioms) -> Match:
        """How much of a wording the words say, whatever the direction."""
        if not words:
            return NO_MATCH
        table = [[self._likeness(word.text, term) for word in words] for term in wording.terms]
        credits = {word.at: max(row[i] for row in table) for i, word in enumerate(words)}
        weights = term_weights(wording)
        support = sum(w * max(row) for w, row in zip(weights, table, strict=True)) / sum(weights)
        for run, meant in idioms.items():
            if _says(meant, wording) and all(credits.get(at, 1.0) < 0.8 for at in run):
                support = max(support, 0.6)
                credits |= dict.fromkeys(run, _GUESSED)
        cue = max(words, key=lambda word: credits[word.at] - 0.3 * is_vague(word.text))
        if cue.verb and self._lacks_preposition(wording):
            return NO_MATCH
        return Match(support * (1.0 if wording.own else _BORROWED), credits, cue)

    def _lacks_preposition(self, wording: Wording) -> bool:
        """To work under someone, or with them, is not just to work."""
        last = wording.text.split()[-1]
        if len(wording.terms) > 1 or not among(last, "telling") or last in self._question.tokens:
            return False
        return self._question.asking != "when"

    def _likeness(self, word: str, term: str) -> float:
        if (known := self._alike.get((word, term))) is None:
            known = likeness(word, term)
            if known is None:
                # Below about 0.7 lie mere neighbours: a dentist and a doctor, a cat and a dog.
                known = _GUESSED * ramp(self.cosine(word, term), 0.6, 0.82)
            self._alike[word, term] = known
        return known


def _runs(question: Question) -> dict[tuple[int, ...], str]:
    """A verb and the few words after it, which may mean more together: "come into being"."""
    runs = {}
    for side in (question.left[::-1], question.right):
        for index, first in enumerate(side):
            for end in range(index + 1, len(side)) if first.verb else ():
                word = side[end]
                if word.verb or word.relational or word.proper or word.at - first.at >= _RUN_TOKENS:
                    break
                text = " ".join(question.tokens[first.at : word.at + 1])
                runs[tuple(each.at for each in side[index : end + 1])] = text
    return runs


def _says(predicate: str, wording: Wording) -> bool:
    """Whether the wording has that predicate's verb, or a synonym."""
    words = predicate.split()
    return bool(likeness(phrasal(words[0], words[-1]) or words[0], wording.terms[0]))


@lru_cache(maxsize=4096)
def term_weights(wording: Wording) -> list[float]:
    """An "account contact" is more a contact than an account."""
    compound = wording.subject in _NOUN_ROLES and " ".join(wording.terms) in wording.text
    head = next((term for term in reversed(wording.terms) if not is_vague(term)), None)
    return [
        0.3 if is_vague(term) else 0.6 if compound and term != head else 1.0
        for term in wording.terms
    ]


def _directed(relation: Relation, covers: list[tuple[Wording, Match]], forward: bool) -> Match:
    """The closest wordings decide the direction, so a loose one cannot turn "manages" around."""
    best = max(match.support for _, match in covers)
    if best < NAMES_A_HOP:
        return NO_MATCH
    closest = [(w, m, m.cue) for w, m in covers if m.support >= best - 0.11 and m.cue]
    same_sort = [(w, m, cue) for w, m, cue in closest if cue.verb != (w.subject in _NOUN_ROLES)]
    support, cue = max(
        (match.support * (1.0 if relation.mutual else agreement(cue, wording, forward)), cue.at)
        for wording, match, cue in same_sort or closest
    )
    if support < NAMES_A_HOP:
        return NO_MATCH
    credits: dict[int, float] = {}
    for _, match in covers:
        if match.support >= NAMES_A_HOP:
            credits |= {at: max(c, credits.get(at, 0.0)) for at, c in match.credits.items()}
    return Match(support, credits, next(word for _, _, word in closest if word.at == cue))


def agreement(cue: Word, wording: Wording, forward: bool) -> float:
    """Whether the known end plays the same part in the question as in the wording."""
    near, far = (wording.subject, wording.object)[:: 1 if forward else -1]
    role, term = cue.role, wording.terms[-1]
    if role is Role.UNCLEAR:
        return 0.9
    if (role in _NOUN_ROLES) != (near in _NOUN_ROLES):
        if not is_doer(cue.text if role in _NOUN_ROLES else term):
            return 0.95 if forward else 0.3
        role, near, far = (_AS_VERB.get(each, each) for each in (role, near, far))
    elif role in _NOUN_ROLES and _may_be_opposite(cue.text, wording):
        return 0.9 * (forward == (role is Role.OWNER))
    if role is near:
        return 1.0
    if role is far:
        return 0.0
    # The wording has no such part, as with "Ila died" and "died in".
    if role is Role.OBLIQUE:
        return 0.9 if near is Role.DONE else 0.5
    return 0.85 if far is Role.OBLIQUE else 0.3


def _may_be_opposite(noun: str, wording: Wording) -> bool:
    """A "citizen" and a "citizenship" are the two ends of one fact."""
    return wording.subject is Role.HOLDER and is_abstract(noun) and noun not in wording.terms
