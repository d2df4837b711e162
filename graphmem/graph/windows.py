"""Loading just the part of each lane that a commit can change.

Where one value plainly succeeds another in a `one` lane, nothing before that handover reaches past
it and nothing after it reaches back. So a long lane is derived only between the nearest handovers
on either side of the change, and a write costs the same however long the history is.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from graphmem.graph import lanes
from graphmem.graph.catalog import Catalog, Definition
from graphmem.rows import ClaimRow
from graphmem.stores.protocol import Reader
from graphmem.times import EARLIEST, LATEST

SHORT_LANE = 16
"""A lane with fewer live claims is loaded whole."""
MARGIN = 8
"""How many claims on each side of a change are searched for a handover."""


@dataclass(slots=True)
class Window:
    """A lane's stored claims, enough to derive the facts that start from `low` to `high`."""

    lane: str
    definition: Definition
    subject_id: str
    first: int
    last: int
    """The extent of the change."""
    added: list[ClaimRow] = field(default_factory=list)
    stored: list[ClaimRow] = field(default_factory=list)
    low: int = EARLIEST
    high: int = LATEST


def touched(
    catalog: Catalog, added: Iterable[ClaimRow], withdrawn: Iterable[ClaimRow]
) -> dict[str, Window]:
    """An empty window for each lane that these claims bear on."""
    windows: dict[str, Window] = {}
    affiliations: list[Definition] | None = None

    def touch(lane: str, definition: Definition, subject_id: str, claim: ClaimRow) -> Window:
        first, last = lanes.extent(claim)
        if (window := windows.get(lane)) is None:
            window = windows[lane] = Window(lane, definition, subject_id, first, last)
        else:
            window.first, window.last = min(window.first, first), max(window.last, last)
        return window

    for is_new, claims in ((True, added), (False, withdrawn)):
        for claim in claims:
            if claim.predicate is not None:
                definition = catalog.definition(claim.predicate)
                assert definition is not None
                window = touch(claim.lane, definition, claim.subject_id, claim)
                if is_new:
                    window.added.append(claim)
                continue
            if affiliations is None:
                affiliations = [d for d in catalog.definitions() if d.affiliation]
            ends = claim.subject_id, claim.object_id
            for definition in affiliations:
                for subject_id, object_id in (ends, ends[::-1]):
                    lane = lanes.lane_of(subject_id, definition, object_id)
                    touch(lane, definition, subject_id, claim)
    return windows


def load(reader: Reader, namespace: str, windows: Mapping[str, Window]) -> list[Window]:
    """Fill in the stored claims. Returns the windows that hold only part of their lane."""

    def fetch(ranges: list[tuple[str, int, int]], limit: int | None, back: bool = False) -> None:
        for claim in reader.series(ClaimRow, namespace, ranges, limit=limit, backwards=back):
            windows[claim.lane].stored.append(claim)

    fetch([(lane, lanes.FAR, LATEST) for lane in windows], SHORT_LANE)
    long = [window for window in windows.values() if len(window.stored) >= SHORT_LANE]
    for window in long:
        window.stored = []
    partial = [window for window in long if lanes.is_one(window.lane)]
    whole = [(window.lane, lanes.FAR, LATEST) for window in long if not lanes.is_one(window.lane)]
    far = [(window.lane, lanes.FAR, lanes.FAR) for window in partial]
    fetch(whole + far + [(window.lane, window.first, window.last) for window in partial], None)
    fetch([(window.lane, EARLIEST, window.first - 1) for window in partial], MARGIN, back=True)
    fetch([(window.lane, window.last + 1, LATEST) for window in partial], MARGIN)
    return partial


def narrow(window: Window, pair_endings: Sequence[ClaimRow]) -> bool:
    """Set a partial window's bounds at handovers. False if one side shows none."""
    plain = sorted((c for c in window.stored if c.position != lanes.FAR), key=lambda c: c.position)
    far = [lanes.extent(c) for c in (*window.stored, *pair_endings) if c.position == lanes.FAR]
    before = [claim for claim in plain if claim.position < window.first]
    after = [claim for claim in plain if claim.position > window.last]
    low, high = EARLIEST, LATEST
    # Claims that tie with the outermost one may not have been loaded, so it is not used.
    if len(before) == MARGIN:
        if not (found := _handovers(before, before[0].position, far)):
            return False
        low = found[-1]
    if len(after) == MARGIN:
        if not (found := _handovers(after, after[-1].position, far)):
            return False
        high = found[0] - 1
    window.low, window.high = low, high
    return True


def _handovers(claims: list[ClaimRow], edge: int, far: Collection[tuple[int, int]]) -> list[int]:
    """The instants at which one value, alone, follows another, with nothing lying across them."""
    starts: dict[int, set[str]] = defaultdict(set)
    for claim in claims:
        if claim.t_valid is not None and claim.state != "quarantined" and claim.position != edge:
            starts[claim.position].add(claim.object_id)
    return [
        later
        for earlier, later in pairwise(starts)
        if len(starts[earlier]) == len(starts[later]) == 1
        and starts[earlier] != starts[later]
        and not any(first <= later and last >= earlier for first, last in far)
    ]
