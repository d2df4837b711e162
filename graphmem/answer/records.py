"""What `ask` returns."""

from datetime import datetime

from graphmem.model import Fact, Record


class Answer(Record):
    """A value, and the facts that prove it."""

    value: str
    path: list[Fact]
    """From the entity that the question names to the value."""
    others: list[str]
    """Other values that the same relations lead to, such as the other people at a company."""
    question: str
    commit: int
    as_of: datetime | None
    """The time that the caller or the question named. None if neither did."""
    believed_at: datetime | None
    """None if the caller asked for current beliefs."""
