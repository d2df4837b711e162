"""A beam search for the path that accounts for the whole question."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from graphmem.answer.english import kind_named
from graphmem.answer.fit import LIMIT, Fitter, Hop, budget
from graphmem.answer.matching import NAMES_A_HOP, Matcher
from graphmem.answer.meaning import Meanings
from graphmem.answer.mentions import entities_by_id
from graphmem.answer.question import Question, Word
from graphmem.answer.relations import Relation, Vocabulary
from graphmem.graph.records import is_forgotten
from graphmem.graph.view import View
from graphmem.names import VALUE
from graphmem.rows import EntityRow, FactRow

HOPS = 4
EDGES = 50
"""The most facts that one read takes from an entity."""
_BEAM = 50
_HOP_WORDS = 7
_SLOTS = 6
"""The most predicates that are read apart on an entity with more facts than that."""
_PREDICATES = 2000


class Trail(NamedTuple):
    cost: float
    end: EntityRow
    rows: tuple[FactRow, ...]
    left: int
    right: int
    """How many words it has used on each side of the name."""

    @property
    def rank(self) -> tuple[float, list[int], str]:
        """Of equal readings, the one with the newer facts."""
        return round(self.cost, 6), [-row.t_valid for row in self.rows], self.end.name

    @property
    def is_affordable(self) -> bool:
        return self.cost <= budget(len(self.rows))

    @property
    def route(self) -> list[str]:
        return [row.predicate for row in self.rows]


class Search:
    def __init__(
        self, view: View, question: Question, meanings: Meanings, vocabulary: Vocabulary
    ) -> None:
        self._view = view
        self._question = question
        self._matcher = Matcher(question, meanings, vocabulary.verbs)
        self._fitter = Fitter(question, self._matcher, vocabulary)
        self._relation = vocabulary.relation
        self._slots: list[str] | None = None

    def run(self, starts: list[EntityRow]) -> list[Trail]:
        """The trails that use every word, best first."""
        whole = len(self._question.left), len(self._question.right)
        beam = [Trail(0.0, start, (), 0, 0) for start in starts]
        done: list[Trail] = []
        for _ in range(HOPS):
            hops = self._hops({trail.end.id: trail.end for trail in beam})
            best: dict[tuple[str, int, int], Trail] = {}
            longer = (new for trail in beam for new in self._extend(trail, hops[trail.end.id]))
            for trail in sorted(longer, key=lambda trail: trail.rank):
                best.setdefault((trail.end.id, trail.left, trail.right), trail)
            done += [t for t in best.values() if (t.left, t.right) == whole and t.is_affordable]
            beam = [t for t in best.values() if (t.left, t.right) != whole and t.end.kind != VALUE]
            if not (beam := beam[:_BEAM]):
                break
        return sorted(done, key=lambda trail: trail.rank)

    def _extend(self, trail: Trail, hops: list[tuple[FactRow, Hop]]) -> Iterator[Trail]:
        left, right = self._question.left, self._question.right
        for to_left in range(trail.left, len(left) + 1):
            if 0 < to_left < len(left) and _inseparable(left[to_left - 1], left[to_left]):
                continue
            for to_right in range(trail.right, len(right) + 1):
                words = left[trail.left : to_left] + right[trail.right : to_right]
                if len(words) > _HOP_WORDS:
                    break
                last = (to_left, to_right) == (len(left), len(right))
                for row, hop in hops:
                    if row in trail.rows:
                        continue
                    if (cost := self._fitter.cost(hop, words, last=last)) <= LIMIT:
                        rows = (*trail.rows, row)
                        yield Trail(trail.cost + cost, hop.far, rows, to_left, to_right)

    def _hops(self, ends: dict[str, EntityRow]) -> dict[str, list[tuple[FactRow, Hop]]]:
        edges = [(row, way) for way in (True, False) for row in self._read(list(ends), way)]
        relations = {row.predicate: self._relation(row.predicate) for row, _ in edges}
        self._matcher.learn_relations(relations.values())
        # A forward hop can also be named by where it leads: "Which city is Ila in?"
        wanted = {name for name, r in relations.items() if self._relevance(r) >= NAMES_A_HOP}
        edges = [(row, forward) for row, forward in edges if forward or row.predicate in wanted]
        fars = entities_by_id(self._view, [_ends(*edge)[1] for edge in edges])
        self._fitter.learn(fars.values())
        hops: dict[str, list[tuple[FactRow, Hop]]] = {id: [] for id in ends}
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


def _inseparable(inner: Word, outer: Word) -> bool:
    """As the words of "the head of state of" are."""
    return inner.phrase == outer.phrase and inner.relational


def _ends(row: FactRow, forward: bool) -> tuple[str, str]:
    return (row.subject_id, row.object_id) if forward else (row.object_id, row.subject_id)
