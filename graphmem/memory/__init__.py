"""The public face. Each part checks its arguments and delegates."""

from graphmem.memory.entities import Entities
from graphmem.memory.reading import Reading
from graphmem.memory.writing import Writing


class Memory(
    Writing,
    Reading,
    Entities,
):
    """One namespace of a bi-temporal knowledge graph. Threads may share it."""
