"""What a guard can be given, reduced to one shape."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import tzinfo
from typing import NamedTuple

from graphmem.derive.records import Community, Summary
from graphmem.errors import InvalidInput
from graphmem.model import Fact
from graphmem.times import When, micros, read_instant


class FactsAt(list[Fact]):
    """Facts that remember the fixed moment which they were asked about."""

    as_of: When


Read = Summary | Community | Fact


class Ground(NamedTuple):
    facts: Sequence[Fact]
    as_of: int | None
    """None for a read of the present, which must hold now."""
    summary: Summary | None = None
    passages: Sequence[str] = ()


def grounds(reads: Iterable[object], as_of: int | None, zone: tzinfo) -> Iterator[Ground]:
    """`as_of` is for bare facts, which do not know what time they were asked about."""
    for read in reads:
        if isinstance(read, FactsAt):
            yield from grounds(read, read_instant(read.as_of, zone, "as_of"), zone)
        elif isinstance(read, list | tuple | set | frozenset):
            yield from grounds(read, as_of, zone)
        else:
            yield _ground(read, as_of)


def _ground(read: object, as_of: int | None) -> Ground:
    if isinstance(read, Fact):
        return Ground([read], as_of)
    if isinstance(read, Summary | Community):
        fixed = micros(read.as_of) if read.past else None
        return Ground(read.facts, fixed, read if isinstance(read, Summary) else None)
    if read is None:
        raise InvalidInput(
            "guard was given None: `ask` found no answer, so there is none to act on"
        )
    raise InvalidInput(
        "guard takes summaries, recalls, answers, facts and lists of them, as they were "
        f"returned, not {type(read).__name__}"
    )
