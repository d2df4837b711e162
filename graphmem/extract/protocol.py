"""What an extractor is given and what it returns. It proposes; only the timeline rules close."""

from collections.abc import Sequence
from typing import Literal, Protocol

from pydantic import AwareDatetime, Field

from graphmem.model import Precision, Record
from graphmem.ontology import Ontology, Predicate


class Turn(Record):
    """An earlier message of the thread, or the chunk before: context, never a source of claims."""

    text: str
    speaker: str | None = None


class Passage(Record):
    """An episode, or one chunk of a long one."""

    text: str
    at: AwareDatetime
    """When it was said, in the episode's own zone. Relative dates are anchored here."""
    speaker: str | None = None
    context: tuple[Turn, ...] = ()
    """Oldest first."""


class Proposal(Record):
    """One claim that a passage makes."""

    subject: str
    predicate: str | Predicate | None
    """A name, or a whole definition for a relation that the ontology lacks (a role, a quantity).

    A definition counts only at the namespace's first use of the name. `None`, with
    `kind="ends"`, ends every affiliation between the subject and the object.
    """
    object: str
    span: tuple[int, int]
    """The characters of the passage that say it."""
    kind: Literal["holds", "ends"] = "holds"
    t_valid: AwareDatetime | None = None
    """The start, if stated; for a vague one ("last month"), the start of its window."""
    t_invalid: AwareDatetime | None = None
    """The end, if stated. An ending without one takes effect when it was said."""
    latest: AwareDatetime | None = None
    """Where the window closes, for a vague start or a vague ending."""
    valid_precision: Precision = "instant"
    invalid_precision: Precision = "instant"
    implied_end: bool = False
    """The end only follows from a period ("was 40 in 2020"), so it ends no other claim."""
    temporary: bool = False
    confidence: float = Field(default=1.0, ge=0, le=1)
    subject_kind: str | None = None
    object_kind: str | None = None
    """An entity kind such as "person", or "value" for a literal."""


class Extraction(Record):
    """The outcome for one passage. With an `error`, its episode is kept and marked failed."""

    proposals: tuple[Proposal, ...] = ()
    rejected: tuple[str, ...] = ()
    """Why each dropped proposal was dropped."""
    error: str | None = None
    input_tokens: int = 0
    output_tokens: int = 0


class Extractor(Protocol):
    @property
    def name(self) -> str:
        """Recorded on each claim. Reading it loads no model."""

    def extract(self, passages: Sequence[Passage], ontology: Ontology) -> Sequence[Extraction]:
        """One outcome a passage, in order, and the same for any batching."""
