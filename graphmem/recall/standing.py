"""Whether what an episode says still stands at the time that was asked about."""

from collections.abc import Iterable
from typing import NamedTuple

from graphmem.recall.scope import Scope
from graphmem.rows import ClaimRow, EpisodeRow, first_id


class Standing(NamedTuple):
    superseded: bool = False
    upcoming: bool = False


def standing(
    scope: Scope, episode: EpisodeRow, claims: Iterable[ClaimRow], start: int, end: int
) -> Standing:
    """Of the episode's characters from `start` to `end`, given all of the episode's claims."""
    verdicts = {
        _verdict(scope, claim)
        for claim in stated(episode, claims, scope.view.commit)
        if (claim.span_start or 0) < end and (claim.span_end or end) > start
    }
    return Standing("superseded" in verdicts, "upcoming" in verdicts)


def stated(episode: EpisodeRow, claims: Iterable[ClaimRow], commit: int) -> list[ClaimRow]:
    """The episode's claims that a value holds, withdrawn ones too, by its latest reading."""
    # A claim that was moved or restored has several rows; the newest tells its state.
    known = sorted((claim for claim in claims if claim.created <= commit), key=lambda c: c.id)
    newest = {claim.origin: claim for claim in known}
    read_at = max((origin[: len(first_id("c", 0))] for origin in newest), default="")
    if episode.extracted and episode.extracted <= commit:
        read_at = max(read_at, first_id("c", episode.extracted))
    return [
        claim
        for claim in newest.values()
        if claim.t_valid is not None
        and claim.state is None
        and (claim.origin >= read_at or not claim.expired or claim.expired > commit)
    ]


def _verdict(scope: Scope, claim: ClaimRow) -> str:
    facts = scope.index.facts
    ends = [facts.entities.get(id, -1) for id in (claim.subject_id, claim.object_id)]
    if -1 in ends:
        return "superseded"
    rows = scope.facts.believed(facts.edges.get(min(ends, key=facts.edges.count)))
    rows = rows[
        (facts.subject[rows] == ends[0])
        & (facts.object[rows] == ends[1])
        & (facts.predicate[rows] == facts.predicates.get(claim.predicate or "", -1))
    ]
    if len(scope.in_time(rows)):
        return "holds"
    later = facts.t_valid[rows] >= scope.end
    return "upcoming" if later.any() and (later.all() or claim.time >= scope.end) else "superseded"
