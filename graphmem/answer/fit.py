"""What it costs to read some of a question's words as one hop. Lower is better.

A hop needs a word that names it, and every word needs explaining: by the relation, or as a
description of one of its ends. What stays unexplained is a part of the question that the path
does not answer.
"""

from collections.abc import Iterable, Sequence
from math import inf
from typing import NamedTuple

from graphmem.answer.english import inflects, is_doer, kind_named, stem
from graphmem.answer.meaning import Meanings, Vectors, likeness, ramp
from graphmem.answer.mentions import tokenize
from graphmem.answer.question import Question, Role, Word
from graphmem.answer.relations import Relation, Wording
from graphmem.names import VALUE, is_literal
from graphmem.rows import EntityRow

LIMIT = 1.0
"""The most that one hop may cost."""

_HOP = 0.1
_BACKWARDS = 0.1
_BORROWED = 0.95
"""A wording from the ontology, beside the predicate's own."""
_NAMES_A_HOP = 0.4
_SORT_ALONE = 0.45
_PHRASE_TOKENS = 4
_NOUN_ROLES = (Role.OWNER, Role.HOLDER)
_AS_VERB = {Role.OWNER: Role.DONE, Role.HOLDER: Role.DOER}
_SORTS = ("person", "organization", "place", VALUE)


class Hop(NamedTuple):
    relation: Relation
    forward: bool
    near: EntityRow
    far: EntityRow

    @property
    def far_kinds(self) -> set[str]:
        usual = self.relation.object_kind if self.forward else self.relation.subject_kind
        return {kind for kind in (usual, self.far.kind) if kind in _SORTS}


class _Match(NamedTuple):
    support: float
    """How surely the words name the relation, in this direction."""
    credits: dict[int, float]
    """How far it explains each word, by the word's place."""


class Fitter:
    """Scores hops for one question."""

    def __init__(self, question: Question, meanings: Meanings) -> None:
        self._question = question
        self._meanings = meanings
        self._words = sorted([*question.left, *question.right], key=lambda word: word.at)
        self._phrases = self._runs()
        self._vectors: Vectors = {}
        self._matches: dict[tuple[str, bool, tuple[int, ...]], _Match] = {}
        self._alike: dict[tuple[str, str], float] = {}
        self._learn([*(word.text for word in self._words), *self._phrases.values()])

    def prepare(self, relations: Iterable[Relation], entities: Iterable[EntityRow] = ()) -> None:
        """Embed in one batch what the next costs will need."""
        wordings = [wording for relation in relations for wording in relation.wordings]
        texts = [text for wording in wordings for text in (wording.text, *wording.terms)]
        self._learn([*texts, *(entity.name for entity in entities)])

    def relevance(self, relation: Relation) -> float:
        """Whether any part of the question could name the relation."""
        parts = [[word] for word in self._words]
        parts += [[word for word in self._words if word.at in run] for run in self._phrases]
        found = (self._match(relation, way, part) for part in parts for way in (True, False))
        where = 0.6 * (relation.locates and self._question.asking == "where")
        return max([where, *(match.support for match in found)])

    def shares_a_word(self, relation: Relation) -> bool:
        """A rougher `relevance`, which embeds nothing."""
        terms = {term for wording in relation.wordings for term in wording.terms}
        return any(likeness(word.text, term) for word in self._words for term in terms)

    def cost(self, hop: Hop, words: Sequence[Word], *, last: bool) -> float:
        if len({word.phrase for word in words if _makes_a_hop(word)}) > 1:
            return inf
        match = self._match(hop.relation, hop.forward, words)
        support, unexplained = match.support, 0.0
        named = support >= _NAMES_A_HOP
        for word in words:
            credit = match.credits.get(word.at, 0.0) if named else 0.0
            if word.text == "where":
                credit = self._where(hop, words)
                support = max(support, 0.6 * (hop.forward and hop.relation.locates))
            elif not word.verb:
                sort = self._sort(word, hop)
                credit = max(credit, sort, _in_name(word, hop))
                if hop.forward and not word.optional:
                    support = max(support, _SORT_ALONE * (sort >= 0.7))
            unexplained += _weight(word, hop, named) * (1 - credit)
        if support < _NAMES_A_HOP:
            return inf
        cost = _HOP + _BACKWARDS * (not hop.forward) + 0.8 * (1 - support) + unexplained
        return cost + (self._wrong_answer(hop) if last else 0.0)

    def _learn(self, texts: Iterable[str]) -> None:
        self._vectors |= self._meanings.vectors(t for t in texts if t not in self._vectors)

    def _cosine(self, one: str, other: str) -> float:
        return float(self._vectors[one] @ self._vectors[other])

    def _runs(self) -> dict[tuple[int, ...], str]:
        """Short runs of words, which may mean more together: "passed away"."""
        runs = {}
        for side in (self._question.left[::-1], self._question.right):
            for index, first in enumerate(side):
                for end in range(index + 1, len(side)):
                    if side[end].at - first.at < _PHRASE_TOKENS and not first.asked:
                        text = " ".join(self._question.tokens[first.at : side[end].at + 1])
                        runs[tuple(word.at for word in side[index : end + 1])] = text
        return runs

    def _likeness(self, word: str, term: str) -> float:
        if (known := self._alike.get((word, term))) is None:
            known = likeness(word, term)
            if known is None:
                known = 0.75 * ramp(self._cosine(word, term), 0.45, 0.75)
            self._alike[word, term] = known
        return known

    def _match(self, relation: Relation, forward: bool, words: Sequence[Word]) -> _Match:
        key = relation.name, forward, tuple(word.at for word in words)
        if key not in self._matches:
            usable = [word for word in words if word.text != "where"]
            usable = _without_second_cue(usable)
            support, credits = 0.0, dict[int, float]()
            for wording in relation.wordings if usable else ():
                match = self._match_wording(relation, wording, forward, usable)
                support = max(support, match.support)
                if match.support >= _NAMES_A_HOP:
                    for at, credit in match.credits.items():
                        credits[at] = max(credit, credits.get(at, 0.0))
            self._matches[key] = _Match(support, credits)
        return self._matches[key]

    def _match_wording(
        self, relation: Relation, wording: Wording, forward: bool, words: list[Word]
    ) -> _Match:
        table = [[self._likeness(word.text, term) for word in words] for term in wording.terms]
        credits = {word.at: max(row[i] for row in table) for i, word in enumerate(words)}
        weights = [0.3 if _is_vague(term) else 1.0 for term in wording.terms]
        support = sum(w * max(row) for w, row in zip(weights, table, strict=True)) / sum(weights)
        for run, text in self._phrases.items():
            if all(at in credits for at in run) and max(credits[at] for at in run) < 0.8:
                close = 0.75 * ramp(self._cosine(text, wording.text), 0.35, 0.65)
                support = max(support, close)
                credits |= {at: max(credits[at], close) for at in run}
        cue = max(words, key=lambda word: credits[word.at] - 0.3 * _is_vague(word.text))
        if not relation.mutual:
            support *= _agreement(cue, wording, forward)
        return _Match(support * (1.0 if wording.own else _BORROWED), credits)

    def _sort(self, word: Word, hop: Hop) -> float:
        """How well a noun describes where the hop arrives."""
        close = ramp(self._cosine(word.text, hop.far.name), 0.25, 0.6)
        if (kind := kind_named(word.text)) is None:
            return 0.0 if word.relational else 0.7 * close
        if kind == "any" or kind in hop.far_kinds:
            return 0.7 + 0.2 * close
        return 0.0 if hop.far_kinds else 0.4 + 0.4 * close

    def _where(self, hop: Hop, words: Sequence[Word]) -> float:
        if "place" in hop.far_kinds or (hop.forward and hop.relation.locates):
            return 1.0
        # "Where does Ila work?" is answered by her employer; "Where is her employer?" is not.
        if any(_makes_a_hop(word) for word in words) or hop.far_kinds == {"person"}:
            return 0.0
        return 0.9 if hop.forward and hop.relation.placed else 0.6 * (not is_literal(hop.far.name))

    def _wrong_answer(self, hop: Hop) -> float:
        """The cost of an answer that is not the sort of thing that was asked for."""
        asking, literal = self._question.asking, is_literal(hop.far.name)
        if asking == "when":
            return 0.0 if any(character.isdigit() for character in hop.far.name) else inf
        if asking == "how" and {"many", "much"} & set(self._question.tokens):
            return 0.0 if any(character.isdigit() for character in hop.far.name) else inf
        if asking in ("who", "whom", "whose"):
            return inf if literal else 0.4 * (hop.far_kinds == {"place"})
        return 0.0


def _is_vague(word: str) -> bool:
    return kind_named(word) is not None or inflects(word, "light")


def _makes_a_hop(word: Word) -> bool:
    return word.relational and not _is_vague(word.text)


def _without_second_cue(words: list[Word]) -> list[Word]:
    """In "Who manages Ila's manager?" the noun is one hop, so the verb must be another."""
    if not any(_makes_a_hop(word) for word in words):
        return words
    return [word for word in words if not word.verb or inflects(word.text, "light")]


def _weight(word: Word, hop: Hop, named: bool) -> float:
    """The cost of leaving a word wholly unexplained."""
    if word.text == "where":
        return 1.0
    if word.optional or inflects(word.text, "light"):
        return 0.1
    if kind_named(word.text):
        return 1.0 if word.relational and hop.far_kinds else 0.5
    if word.asked and named:
        return 0.6
    return 1.5 if word.proper else 1.0


def _in_name(word: Word, hop: Hop) -> float:
    if word.relational:
        return 0.0
    names = (token.text.casefold() for token in tokenize(hop.near.name))
    return 0.9 * (stem(word.text) in map(stem, names))


def _agreement(cue: Word, wording: Wording, forward: bool) -> float:
    """Whether the known end plays the same part in the question as in the wording."""
    near, far = (wording.subject, wording.object)[:: 1 if forward else -1]
    role = cue.role
    if (role in _NOUN_ROLES) != (near in _NOUN_ROLES):
        noun = cue.text if role in _NOUN_ROLES else wording.terms[-1]
        if not is_doer(noun):
            return 0.95 if forward else 0.3
        role, near, far = (_AS_VERB.get(each, each) for each in (role, near, far))
    elif role in _NOUN_ROLES and all(stem(cue.text) != stem(term) for term in wording.terms):
        # A "citizen" and a "citizenship" are opposite ends.
        if not (is_doer(cue.text) and is_doer(wording.terms[-1])):
            return 1.0 if role is near else 0.85 if forward else 0.0
    if role is near:
        return 1.0
    if role is far:
        return 0.0
    # The wording has no such part, as with "Ila died" and "died in".
    if role is Role.OBLIQUE:
        return 0.9 if near is Role.DONE else 0.5
    return 0.8 if far is Role.OBLIQUE else 0.3
