"""Checking reads just before an action, and recording the action with what it rested on."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, cast

from graphmem.derive import actions, changes, summaries
from graphmem.derive.actions import Intent
from graphmem.derive.beliefs import Belief, belief, judge, quoted, triple
from graphmem.derive.reads import Ground
from graphmem.derive.records import Action, BeliefChange, Summary
from graphmem.derive.wording import Wording
from graphmem.errors import GraphmemError, StaleBelief
from graphmem.graph import records
from graphmem.graph.commit import Commit
from graphmem.graph.ledger import Ledger
from graphmem.graph.view import View
from graphmem.model import Fact
from graphmem.rows import FactRow
from graphmem.stores.protocol import Store
from graphmem.times import micros

_IN_MESSAGE = 5

_log = logging.getLogger(__name__)


class _Found(NamedTuple):
    held: list[Belief]
    changes: list[BeliefChange]


@contextmanager
def guarded(
    ledger: Ledger, wording: Wording, grounds: Sequence[Ground], intent: Intent
) -> Iterator[Action]:
    # One id for every attempt, so that a transaction which is run again records one action.
    id = actions.new_id(ledger.clock())

    def work(commit: Commit) -> Action:
        view = _locked_view(ledger, commit)
        held, changed = _check(view, wording, grounds)
        if changed:
            raise StaleBelief(_refusal(intent.action, changed), changed)
        episode_ids = (id for ground in grounds for id in ground.passages)
        row = actions.new_row(id, intent, changes.instant(view), view.commit, held, episode_ids)
        commit.insert(row)
        return actions.record(row, held, [])

    # The lock is held for the check and the record, and not while the body runs.
    action = ledger.write("action", work)
    try:
        yield action
    except Exception as error:
        kind = type(error).__name__
        try:
            ledger.write("action", lambda commit: actions.note_failure(commit, id, kind))
        except GraphmemError as failure:
            _log.warning("action %s failed, and that was not recorded: %s", id, failure)
        raise


def _locked_view(ledger: Ledger, commit: Commit) -> View:
    """Read through the transaction: another connection may be served by a lagging replica."""
    inside = Ledger(cast(Store, commit.tx), ledger.namespace, ledger.zone, ledger.clock)
    return View(inside, commit.head, commit.catalog, commit.head.commit, ledger.now(commit.head))


def _check(view: View, wording: Wording, grounds: Sequence[Ground]) -> _Found:
    now = changes.instant(view)
    beliefs = [belief(fact, ground.as_of, now) for ground in grounds for fact in ground.facts]
    changed: list[BeliefChange] = []
    unshown: list[Belief] = []
    for ground in grounds:
        then = view if ground.as_of is None else view._replace(as_of=ground.as_of)
        if ground.summary is not None:
            gone, added = _beyond_the_text(then, wording, ground.summary)
            unshown += (belief(fact, changes.instant(then), now) for fact in gone)
            changed += (
                BeliefChange(kind="added", message=f"{quoted(fact)} is new", now=[fact])
                for fact in added
            )
    held, lost = [], []
    for at, (each, verdict) in enumerate(
        zip(beliefs + unshown, judge(view, beliefs + unshown), strict=True)
    ):
        if isinstance(verdict, BeliefChange):
            lost.append(verdict)
        elif at < len(beliefs):
            held.append(each._replace(fact=records.fact(verdict, view.commit)))
    # A successor is named once, by the fact that it replaced.
    named = {fact.id for change in lost for fact in change.now}
    changed = [change for change in changed if named.isdisjoint(f.id for f in change.now)]
    return _Found(held, list({change.message: change for change in lost + changed}.values()))


def _beyond_the_text(view: View, wording: Wording, read: Summary) -> tuple[list[Fact], list[Fact]]:
    """A summary stands for all of an entity's facts: those now gone, and those now new."""
    ids = [row.id for row in view.entities(read.entity_id or read.entity)]
    before: Iterable[Fact] = read.facts
    if read.omitted:
        if ids == [read.entity_id] and _stood_still(view, wording, read, ids[0]):
            return [], []
        old = view._replace(commit=min(read.commit, view.commit), as_of=micros(read.as_of))
        before = old.facts(old.around([read.entity_id or ""]))
    then = {triple(view, fact): fact for fact in before}
    now: dict[object, FactRow] = {triple(view, row): row for row in view.around(ids)}
    gone = [fact for ends, fact in then.items() if ends not in now]
    return gone, view.facts(row for ends, row in now.items() if ends not in then)


def _stood_still(view: View, wording: Wording, read: Summary, entity_id: str) -> bool:
    """Spares the lock a reading of a hub's every fact."""
    stored = summaries.load(view, wording, [entity_id]).get(entity_id)
    return (
        stored is not None
        and stored.basis.covers(read.commit, micros(read.as_of))
        and stored.omitted == read.omitted
        and summaries.still_holds(view, stored, entity_id)
    )


def _refusal(action: str, changed: list[BeliefChange]) -> str:
    told = [change.message for change in changed[:_IN_MESSAGE]]
    if len(changed) > _IN_MESSAGE:
        told.append(f"And {len(changed) - _IN_MESSAGE:,} more changes")
    return f"{action!r:.100} rests on a stale belief: {'. '.join(told)}. Read again before acting"
