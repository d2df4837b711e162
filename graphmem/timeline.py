"""The timeline rules: from one slot's claims to the spans that are true. No I/O, clock or model.

1. A claim holds from its start to its own end, if it has one.
2. An ending cuts the claims for that value that start before it.
3. In a `one` slot, a claim is cut for good where a claim for another value starts after it.
4. At the very same instant, the later said wins: by episode time, then by arrival.
5. A claim that survives to its stated end also ends there the open-ended claims for its value.
6. A temporary claim stands outside rules 3 and 5. In a `one` slot it covers the underlying value,
   and a new underlying value strictly after its start cuts it. The latest to start shows.
7. Spans of one value that touch or overlap coalesce.
"""

from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from graphmem.rows import ClaimRow

OPEN = 1 << 62
"""The end of what has not ended. It is later than any time."""


class Reach(NamedTuple):
    """A stretch over which one claim holds. It is empty if the claim lost a tie."""

    start: int
    end: int
    claim: ClaimRow
    closer: ClaimRow | None


class Span(NamedTuple):
    """A longest stretch over which one value holds: a fact."""

    start: int
    end: int
    sources: list[ClaimRow]
    closer: ClaimRow | None

    @property
    def value(self) -> str:
        return self.sources[0].object_id


def derive(claims: Sequence[ClaimRow], *, one: bool) -> list[Span]:
    """The slot's history, by start."""
    held = [reach for reach in reaches(claims, one=one) if reach.start < reach.end]
    if one and any(reach.claim.temporary for reach in held):
        held = _cover(held)
    return _coalesce(held)


def reaches(claims: Sequence[ClaimRow], *, one: bool) -> list[Reach]:
    """How far each claim holds before temporary values cover it (rules 1 to 5)."""
    # Stated ends go first at their instant, so that a value may start again just as it ends.
    events = [(time, True, _said(claim), claim) for time, claim in _placed(claims, one)]
    events += [
        (claim.t_invalid, False, _said(claim), claim)
        for claim in claims
        if claim.t_valid is not None and claim.t_invalid is not None
    ]
    events.sort(key=lambda event: event[:3])
    standing: dict[str, dict[str, Reach]] = defaultdict(dict)
    done: list[Reach] = []

    def cut(victims: Iterable[Reach], time: int, closer: ClaimRow) -> None:
        for start, _, claim, _ in list(victims):
            done.append(Reach(start, time, claim, closer))
            del standing[claim.object_id][claim.origin]

    for time, takes_effect, _, claim in events:
        same = standing[claim.object_id]
        if not takes_effect:
            if claim.origin in same:
                cut([same[claim.origin]], time, claim)
                if not claim.temporary and not claim.implied_end:
                    cut((r for r in same.values() if r.claim.t_invalid is None), time, claim)
        elif claim.t_valid is None:
            cut(same.values(), time, claim)
        else:
            if one and not claim.temporary:
                for value in [value for value in standing if value != claim.object_id]:
                    cut((r for r in standing[value].values() if not r.claim.temporary), time, claim)
                    if not standing[value]:
                        del standing[value]
            same[claim.origin] = Reach(time, OPEN, claim, None)
    return done + [reach for same in standing.values() for reach in same.values()]


def _said(claim: ClaimRow) -> tuple[int, str]:
    return claim.said, claim.origin


def _placed(claims: Sequence[ClaimRow], one: bool) -> list[tuple[int, ClaimRow]]:
    """When each claim takes effect.

    A vague one takes effect as its window opens, or else just after the last claim inside the
    window that was said before it and that would otherwise undo it.
    """
    if all(claim.latest is None for claim in claims):
        return [(claim.time, claim) for claim in claims]
    placed: list[tuple[int, ClaimRow]] = []
    for claim in sorted(claims, key=_said):
        time = claim.time
        if claim.latest is not None and not claim.temporary:
            limit = claim.latest
            if claim.t_valid is not None and claim.t_invalid is not None:
                limit = min(limit, claim.t_invalid)
            first, last = (bisect_left(placed, t, key=lambda p: p[0]) for t in (time, limit - 1))
            for other_time, other in reversed(placed[first:last]):
                if other.said < claim.said and _undoes(other, claim, one):
                    time = other_time + 1
                    break
        insort(placed, (time, claim), key=lambda p: p[0])
    return placed


def _undoes(other: ClaimRow, claim: ClaimRow, one: bool) -> bool:
    if other.object_id == claim.object_id:
        return (other.t_valid is None) != (claim.t_valid is None)
    return one and other.t_valid is not None and claim.t_valid is not None and not other.temporary


def _cover(held: list[Reach]) -> list[Reach]:
    """Rule 6: what shows of each claim once temporary values lie on top."""
    underlying = [reach for reach in held if not reach.claim.temporary]
    changes = _coalesce(underlying)
    temporary = []
    for reach in held:
        if reach.claim.temporary:
            after = bisect_right(changes, reach.start, key=lambda span: span.start)
            if after < len(changes) and changes[after].start < reach.end:
                successor = changes[after]
                reach = reach._replace(end=successor.start, closer=successor.sources[0])
            temporary.append(reach)
    covers = list(_topmost(temporary))
    return covers + [piece for reach in underlying for piece in _uncovered(reach, covers)]


def _topmost(temporary: list[Reach]) -> Iterator[Reach]:
    """The pieces of temporary claims that show, in order. Those for one value show together."""
    waiting = sorted(temporary, key=lambda reach: (reach.start, _said(reach.claim)), reverse=True)
    bounds = sorted({time for reach in temporary for time in (reach.start, reach.end)})
    stack: list[Reach] = []
    for start, end in pairwise(bounds):
        while waiting and waiting[-1].start <= start:
            stack.append(waiting.pop())
        stack = [reach for reach in stack if reach.end > start]
        if stack:
            top = stack[-1]
            covered = top.end > end and waiting and waiting[-1].start == end
            closer = waiting[-1].claim if covered else top.closer
            for reach in reversed(stack):
                if reach.claim.object_id == top.claim.object_id:
                    yield Reach(start, end, reach.claim, closer)


def _uncovered(reach: Reach, covers: list[Reach]) -> Iterator[Reach]:
    start = reach.start
    for cover in covers[bisect_right(covers, start, key=lambda cover: cover.end) :]:
        if cover.start >= reach.end:
            break
        if cover.claim.object_id == reach.claim.object_id:
            continue
        if start < cover.start:
            yield Reach(start, cover.start, reach.claim, cover.claim)
        start = cover.end
    if start < reach.end:
        yield reach._replace(start=start)


def _coalesce(pieces: list[Reach]) -> list[Span]:
    """Rule 7."""
    groups: list[list[Reach]] = []
    newest: dict[str, tuple[list[Reach], int]] = {}
    for piece in sorted(pieces, key=lambda piece: (piece.start, _said(piece.claim))):
        group, end = newest.get(piece.claim.object_id, ([], -OPEN))
        if piece.start > end:
            group = []
            groups.append(group)
        group.append(piece)
        newest[piece.claim.object_id] = group, max(end, piece.end)
    spans = []
    for group in groups:
        last = max(group, key=lambda piece: piece.end)
        sources = {piece.claim.origin: piece.claim for piece in group}
        spans.append(Span(group[0].start, last.end, list(sources.values()), last.closer))
    return spans
