"""The ways to say a predicate: its name, its phrase, and what the ontology adds."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from graphmem.answer.english import (
    among,
    english,
    inflects,
    is_past,
    kind_named,
    phrasal,
    senses,
    singular,
    stem,
)
from graphmem.answer.question import Role
from graphmem.graph.catalog import PREDICATE, Catalog, Definition
from graphmem.ontology import Ontology, Predicate

_WORD = re.compile(r"[^\W_]+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_AGENTS = ("person", "organization")
_RIVALS = 500
_ASIDE = re.compile(r"\(.*?\)")


class Wording(NamedTuple):
    text: str
    terms: tuple[str, ...]
    """Its content words."""
    subject: Role
    object: Role
    """What the fact's two ends are to those words."""
    own: bool
    """It is the predicate's name or phrase."""


class Relation(NamedTuple):
    name: str
    wordings: tuple[Wording, ...]
    subject_kinds: tuple[str, ...]
    object_kinds: tuple[str, ...]
    mutual: bool
    locates: bool
    """It says where its subject is."""
    placed: bool
    """Its object follows "in" or "at", so it can answer "where"."""
    classifies: bool


class Vocabulary:
    """What an ontology and a namespace's predicates say about words."""

    def __init__(self, ontology: Ontology, catalog: Catalog) -> None:
        self._ontology = ontology
        self.catalog = catalog
        self._relations: dict[str, Relation] = {}
        said = [*catalog.all(PREDICATE)]
        said += [w for p in ontology for w in (p.name, *p.wordings, *p.inverse_wordings)]
        self.verbs = [" ".join(words) for p in ontology if _is_verb(words := _words(p.name))]
        """The ontology's predicates that an idiom could stand for."""
        self._stems = {stem(term) for text in said for term in _terms(_words(text))[:1]}

    def relation(self, predicate: str) -> Relation:
        if predicate not in self._relations:
            definition = self.catalog.definition(predicate) or Definition(predicate, "many")
            self._relations[predicate] = _describe(definition, self._ontology)
        return self._relations[predicate]

    @cached_property
    def rivals(self) -> list[Relation]:
        """What else a phrase could mean: the ontology's predicates, and the namespace's."""
        own = sorted(definition.name for definition in self.catalog.definitions())[:_RIVALS]
        names = dict.fromkeys([*(predicate.name for predicate in self._ontology), *own])
        return [self.relation(name) for name in names]

    @cached_property
    def compounds(self) -> set[tuple[str, ...]]:
        """The predicates' names of two words, such as "head of sales"."""
        own = (w for relation in self.rivals for w in relation.wordings if w.own)
        return {wording.terms for wording in own if len(wording.terms) == 2}

    def names_a_relation(self, word: str) -> bool:
        return stem(word) in self._stems or bool(senses(word))

    def kind(self, noun: str) -> str | None:
        """The kind of thing that a noun stands for, unless it is a relation such as "capital"."""
        if kind := kind_named(noun):
            return kind
        kind = self._ontology.kind_of(singular(noun))
        return kind if kind in _AGENTS and not self.names_a_relation(noun) else None


def _describe(definition: Definition, ontology: Ontology) -> Relation:
    name = _words(_HUMP.sub(" ", definition.name))
    wordings = [*_named(name), *_phrased(definition.phrase)]
    own = [term for wording in wordings for term in wording.terms]
    subject_kind = object_kind = None
    for predicate, inverse in reversed(_models(definition.name, name, ontology)):
        subject_kind, object_kind = predicate.subject_kind, predicate.object_kind
        if inverse:
            subject_kind, object_kind = object_kind, subject_kind
        for said in (predicate.name, *predicate.wordings):
            wordings += _between(_words(said), inverse)
        for said in predicate.inverse_wordings:
            wordings += _between(_words(said), not inverse)
    if len(name) == 1 and kind_named(name[0]) == "place":
        wordings += [w for said in english().whereabouts for w in _between(_words(said), False)]
    object_kind = object_kind or _kind_at_end(name)
    forward = [w.text for w in wordings if w.object is Role.OBLIQUE]
    mutual = any(inflects(term, "mutual") for term in own) or name[-1:] == ["with"]
    return Relation(
        definition.name,
        tuple(dict.fromkeys(wordings)),
        (subject_kind,) if subject_kind else (),
        (object_kind,) if object_kind else _AGENTS if name[-1:] == ["by"] else (),
        mutual=mutual,
        locates=name in (["in"], ["is", "in"]) or any(inflects(t, "locating") for t in own[:1]),
        placed=not mutual
        and any(text.endswith((" in", " at", " from", " to")) for text in forward),
        classifies=name == ["is", "a"] or any(inflects(term, "classifying") for term in own),
    )


def _kind_at_end(words: list[str]) -> str | None:
    """`birth_city` leads to a city, but `head_of_school` does not lead to a school."""
    return kind_named(words[-1]) if words and words[-2:-1] != ["of"] else None


def _is_verb(words: list[str]) -> bool:
    return bool(_terms(words)) and (is_past(words[0]) or words[0].endswith("s"))


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def _models(name: str, words: list[str], ontology: Ontology) -> list[tuple[Predicate, bool]]:
    """The ontology's predicates that this one is, or is a wording of, and whether inverted."""
    if exact := ontology.predicate(name):
        return [(exact, False)]
    if not _terms(words):
        return []  # A bare "in" is a wording of too many.
    said = " ".join(words)
    noun = said.removeprefix("has ")
    # A bare noun names the object: `employer` reads "the object is the employer of the subject".
    tries = [(said, False), (f"{noun} of", True)]
    if len(words) > 1 and _kind_at_end(words):
        tries += [(" ".join(words[:-1]) + ending, False) for ending in ("", " in", " at")]
    for wording, flipped in tries:
        if readings := ontology.lookup(wording):
            return [(reading.predicate, reading.inverse != flipped) for reading in readings]
    return []


def _named(words: list[str]) -> Iterator[Wording]:
    terms = _terms(words)
    if not terms:
        return
    ends_open = among(words[-1], "prepositions")
    verbal = is_past(terms[0]) or (terms[0].endswith("s") and words[0] != "has")
    if ends_open or verbal:
        yield from _between(words, False, own=True)
    if not ends_open and not is_past(terms[0]):
        # `tags` may be a verb or a noun; the question shows which.
        yield Wording(" ".join(words), terms, Role.OWNER, Role.HOLDER, True)


def _phrased(phrase: str | None) -> Iterator[Wording]:
    if phrase is None or "{subject}" not in phrase or "{object}" not in phrase:
        return
    inverse = phrase.index("{object}") < phrase.index("{subject}")
    before, between, *_ = re.split(r"\{(?:subject|object)\}", _ASIDE.sub("", phrase))
    words = _words(between)
    if _terms(_words(before)) or words[:1] in (["s"], ["has"]):
        # "The colour of X is Y", "X's colour is Y", "X has the colour Y".
        terms = _terms([word for word in _words(before) + words if word != "s"])
        roles = (Role.HOLDER, Role.OWNER) if inverse else (Role.OWNER, Role.HOLDER)
        if terms:
            yield Wording(" ".join(terms), terms, *roles, True)
    else:
        yield from _between(words, inverse, own=True)


def _terms(words: list[str]) -> tuple[str, ...]:
    if len(words) > 1 and (verb := phrasal(*words[:2])):
        words = [verb + "s", *words[2:]]
    return tuple(word for word in words if word not in english().function_words)


def _between(words: list[str], inverse: bool, *, own: bool = False) -> Iterator[Wording]:
    """Words that stand between the two ends; with `inverse` the object comes first."""
    if not (terms := _terms(words)):
        return
    verb = terms[0].endswith("s") and not terms[0].endswith("ss") and words[1:2] != ["of"]
    preposition = next((word for word in words if among(word, "prepositions")), None)
    if is_past(terms[0]):
        roles = Role.DONE, Role.DOER if preposition == "by" else Role.OBLIQUE
        if preposition is None:
            roles = Role.DOER, Role.DONE
    elif verb or stem(words[0]) == stem("has"):
        roles = Role.DOER, Role.OBLIQUE if preposition else Role.DONE
    elif preposition:
        roles = Role.HOLDER, Role.OWNER
    else:
        roles = Role.OWNER, Role.HOLDER
    text = " ".join(w for w in words if not among(w, "be") and not among(w, "determiners"))
    subject, object = roles[::-1] if inverse else roles
    yield Wording(text, terms, subject, object, own)
