"""The timeline rules again, the slow way: ask of each instant, alone, which values hold."""

from typing import NamedTuple

NEVER = 10**18


class Said(NamedTuple):
    """A claim. Without a start it is an ending. `order` is (episode time, arrival)."""

    value: str
    start: int | None
    end: int | None
    temporary: bool
    order: tuple[int, int]


def _cut(claim, claims, one):
    """Where rules 2 to 4 cut the claim."""
    cuts = [NEVER]
    for other in claims:
        time = other.end if other.start is None else other.start
        if (time, other.order) <= (claim.start, claim.order):
            continue
        if other.start is None:
            if other.value == claim.value:
                cuts.append(time)
        elif one and other.value != claim.value and not (other.temporary or claim.temporary):
            cuts.append(time)
    return min(cuts)


def end_of(claim, claims, one):
    if claim.end is not None:
        return min(claim.end, _cut(claim, claims, one))
    survivors = [
        other.end
        for other in claims
        if other.value == claim.value
        and other.start is not None
        and other.end is not None
        and not other.temporary
        and claim.start < other.end <= _cut(other, claims, one)
    ]
    return min([_cut(claim, claims, one), *survivors])


def values_at(claims, one, times):
    """For each time, the set of values that hold."""
    reach = [(c, end_of(c, claims, one)) for c in claims if c.start is not None]

    def holding(time, temporary):
        return [c for c, end in reach if c.start <= time < end and c.temporary == temporary]

    def underlying(time):
        return {claim.value for claim in holding(time, False)}

    changes = [c.start for c, _ in reach if underlying(c.start) - underlying(c.start - 1)]

    def values(time):
        covers = holding(time, True)
        if not one:
            return underlying(time) | {claim.value for claim in covers}
        covers = [c for c in covers if not any(c.start < change <= time for change in changes)]
        if covers:
            return {max(covers, key=lambda claim: (claim.start, claim.order)).value}
        return underlying(time)

    return {time: values(time) for time in times}


def spans(claims, one):
    """The sorted (value, start, end) of every fact."""
    times = sorted({t for claim in claims for t in (claim.start, claim.end) if t is not None})
    found, since = [], {}
    for time, values in values_at(claims, one, times).items():
        found += [(value, since.pop(value), time) for value in list(since) if value not in values]
        for value in values:
            since.setdefault(value, time)
    return sorted(found + [(v, start, None) for v, start in since.items()], key=lambda s: s[:2])
