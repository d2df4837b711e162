"""The public face. Each part checks its arguments and delegates."""

from graphmem.memory.asking import Asking
from graphmem.memory.deriving import Deriving
from graphmem.memory.entities import Entities
from graphmem.memory.governing import Governing
from graphmem.memory.importing import Importing
from graphmem.memory.reading import Reading
from graphmem.memory.recalling import Recalling
from graphmem.memory.upkeep import Upkeep
from graphmem.memory.versioning import Versioning
from graphmem.memory.writing import Writing


class Memory(
    Asking,
    Deriving,
    Recalling,
    Writing,
    Reading,
    Entities,
    Importing,
    Versioning,
    Governing,
    Upkeep,
):
    """One namespace of a bi-temporal knowledge graph. Threads may share it."""
