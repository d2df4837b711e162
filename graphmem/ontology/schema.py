"""The shape of an ontology."""

from collections.abc import Iterable

from graphmem.model import Cardinality, Record
from graphmem.names import predicate_key


class Predicate(Record):
    """A relation, in the direction in which it is stored."""

    name: str
    cardinality: Cardinality = "many"
    affiliation: bool = False
    """Whether "A has left B" ends it."""
    phrase: str | None = None
    """How a fact reads, such as "{object} is the manager of {subject}"."""
    wordings: tuple[str, ...] = ()
    """Ways to say it from subject to object."""
    inverse_wordings: tuple[str, ...] = ()
    """Ways to say it from object to subject."""


class Ontology:
    """A set of predicates and entity kinds."""

    def __init__(self, predicates: Iterable[Predicate] = ()) -> None:
        self._predicates = {predicate_key(p.name): p for p in predicates}

    @classmethod
    def builtin(cls) -> "Ontology":
        return cls()

    def predicate(self, name: str) -> Predicate | None:
        return self._predicates.get(predicate_key(name))
