"""The hops that lead on from some entities, read in bounded numbers."""

from collections import Counter
from collections.abc import Iterable

from graphmem.answer.english import kind_named
from graphmem.answer.fit import Hop
from graphmem.answer.matching import NAMES_A_HOP, Matcher
from graphmem.answer.mentions import entities_by_id
from graphmem.answer.question import Question
from graphmem.answer.relations import Relation, Vocabulary
from graphmem.graph.records import is_forgotten
from graphmem.graph.view import View
from graphmem.rows import EntityRow, FactRow

EDGES = 50
"""The most facts that one read takes from an entity."""
_SLOTS = 6
"""The most predicates that are read apart on an entity with more facts than that."""
_PREDICATES = 2000

Edge = tuple[FactRow, Hop]


class Edges:
    """Reads each entity once for one question."""

    def __init__(
        self, view: View, question: Question, matcher: Matcher, vocabulary: Vocabulary
    ) -> None:
        self._view = view
        self._question = question
        self._matcher = matcher
        self._relation = vocabulary.relation
        self._slots: list[str] | None = None
        self._known: dict[str, list[Edge]] = {}

    def leaving(self, ends: Iterable[EntityRow]) -> dict[str, list[Edge]]:
        """By the id of the near end."""
        if new := {end.id: end for end in ends if end.id not in self._known}:
            self._known |= self._hops(new)
        return self._known

    def _hops(self, ends: dict[str, EntityRow]) -> dict[str, list[Edge]]:
        edges = [(row, way) for way in (True, False) for row in self._read(list(ends), way)]
        relations = {row.predicate: self._relation(row.predicate) for row, _ in edges}
        self._matcher.learn_relations(relations.values())
        # A forward hop can also be named by where it leads: "Which city is Ila in?"
        wanted = {name for name, r in relations.items() if self._relevance(r) >= NAMES_A_HOP}
        edges = [(row, forward) for row, forward in edges if forward or row.predicate in wanted]
        fars = entities_by_id(self._view, [_ends(*edge)[1] for edge in edges])
        self._matcher.learn(["city", "country", *(far.name for far in fars.values())])
        hops: dict[str, list[Edge]] = {id: [] for id in ends}
        for row, forward in edges:
            near, far = _ends(row, forward)
            if far in fars:
                hop = Hop(relations[row.predicate], forward, ends[near], fars[far])
                hops[near].append((row, hop))
        return hops

    def _read(self, ids: list[str], forward: bool) -> list[FactRow]:
        """A few facts of each entity, and of a crowded one also a few of each likely predicate."""
        rows = self._rows(ids, forward, None)
        counts = Counter(_ends(row, forward)[0] for row in rows)
        if crowded := [id for id, count in counts.items() if count >= EDGES]:
            for predicate in self._likely_predicates():
                rows += self._rows(crowded, forward, predicate)
        unique = {row.id: row for row in rows}.values()
        return [row for row in unique if not is_forgotten(row, self._view.commit)]

    def _rows(self, ids: list[str], forward: bool, predicate: str | None) -> list[FactRow]:
        # Forgotten facts count towards the limit, so they must count towards a crowd too.
        return self._view.rows(
            subject_ids=ids if forward else None,
            object_ids=None if forward else ids,
            predicate=predicate,
            limit=EDGES,
            forgotten=True,
        )

    def _likely_predicates(self) -> list[str]:
        if self._slots is None:
            names = sorted(definition.name for definition in self._view.catalog.definitions())
            relations = [self._relation(name) for name in names]
            if len(relations) > _PREDICATES:
                relations = [r for r in relations if self._matcher.shares_a_word(r)][:_PREDICATES]
            self._matcher.learn_relations(relations)
            ranked = sorted((-self._relevance(r), r.name) for r in relations)
            self._slots = [name for score, name in ranked[:_SLOTS] if -score >= NAMES_A_HOP]
        return self._slots

    def _relevance(self, relation: Relation) -> float:
        placed = any(
            w.text == "where" or kind_named(w.text) == "place" for w in self._question.words
        )
        return max(self._matcher.relevance(relation), NAMES_A_HOP * (placed and relation.locates))


def _ends(row: FactRow, forward: bool) -> tuple[str, str]:
    return (row.subject_id, row.object_id) if forward else (row.object_id, row.subject_id)
