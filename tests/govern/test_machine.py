"""The engine's state machine, with versions, a branch, quarantine, forgetting and erasure."""

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import invariant, precondition, rule

from graphmem import MergeConflict
from tests import naive
from tests.engine.machine import (
    SLOTS,
    MemoryMachine,
    day,
    days,
    lengths,
    run_machine,
    saids,
    slots,
    spans_of,
    values,
)

picks = st.integers(0, 99)
writes = st.tuples(slots, values, st.none() | days, st.none() | lengths, saids, st.booleans())
"""The slot, the value, the start (none for an ending), the length, when said, and if temporary."""


def histories(mem, **times):
    return {slot: spans_of(mem.history(*slot, **times)) for slot in SLOTS}


def spans(claims):
    return {slot: naive.spans(said, slot[1] == "one") for slot, said in claims.items()}


class GovernedMachine(MemoryMachine):
    def __init__(self, mem):
        super().__init__(mem)
        mem.set_policy(min_confidence=0.5)
        self.snapshots = {}
        self.runs = {}
        """By name, which is also the id of its one episode: the slot and the claim."""
        self.held = {}
        self.branch, self.staged, self.dropped, self.branch_past = None, [], [], []
        """The branch, its claims, main's claims that it retracted, and its earlier answers."""

    def say(self, mem, write, **more):
        slot, value, start, length, said, temporary = write
        arrival = next(self.arrivals)
        name = f"run-{arrival}"
        more |= {"at": day(said), "id": name, "run": name}
        if start is None:
            end, temporary = (length or 0) * 2, False
            receipt = mem.end_fact(*slot, value, t_invalid=day(end), **more)
        else:
            end, temporary = length and start + length, temporary and length is not None
            times = {"t_valid": day(start), "t_invalid": day(end), "temporary": temporary}
            receipt = mem.add_fact(*slot, value, **times, **more)
        return name, (slot, naive.Said(value, start, end, temporary, (said, arrival))), receipt

    def live_runs(self):
        return [name for name, (slot, claim) in self.runs.items() if claim in self.claims[slot]]

    def remove(self, name):
        slot, claim = self.runs[name]
        self.claims[slot] = [other for other in self.claims[slot] if other != claim]

    @rule(write=writes)
    def write_in_a_run(self, write):
        name, (slot, claim), receipt = self.say(self.mem, write)
        self.runs[name] = slot, claim
        self.claims[slot].append(claim)
        self.wrote(receipt)

    @rule(write=writes)
    def write_something_weak(self, write):
        name, self.held[name], receipt = self.say(self.mem, write, confidence=0.1)
        self.wrote(receipt)

    @precondition(lambda self: self.held)
    @rule(pick=picks, approve=st.booleans())
    def review(self, pick, approve):
        assert [item.id for item in self.mem.review()] == list(self.held)
        name = list(self.held)[pick % len(self.held)]
        slot, claim = self.held.pop(name)
        if approve:
            self.runs[name] = slot, claim
            self.claims[slot].append(claim)
        self.wrote((self.mem.approve if approve else self.mem.reject)(name))

    @precondition(lambda self: self.live_runs())
    @rule(pick=picks)
    def undo(self, pick):
        name = (names := self.live_runs())[pick % len(names)]
        self.remove(name)
        self.wrote(self.mem.undo(run=name))

    @precondition(lambda self: any(self.claims.values()))
    @rule(pick=picks)
    def undo_a_retraction(self, pick):
        if (facts := self.mem.history("Ada")) and not self.branch:
            self.mem.retract(facts[pick % len(facts)].id, run=(run := str(next(self.arrivals))))
            self.wrote(self.mem.undo(run=run))

    @rule()
    def snapshot(self):
        name = f"snapshot-{next(self.arrivals)}"
        self.mem.snapshot(name)
        self.snapshots[name] = {s: list(said) for s, said in self.claims.items()}, dict(self.held)

    @precondition(lambda self: self.snapshots and not self.dropped)
    @rule(pick=picks)
    def diff_and_roll_back(self, pick):
        name = list(self.snapshots)[pick % len(self.snapshots)]
        claims, held = self.snapshots[name]
        then, now = (
            {(*slot, *span) for slot, found in model.items() for span in found}
            for model in (spans(claims), self.model())
        )
        diff = self.mem.diff(name)
        new = {(f.subject, f.predicate, *spans_of([f])[0]) for f in diff.opened + diff.closed}
        assert new == now - then
        assert {(f.subject, f.predicate, *spans_of([f])[0]) for f in diff.withdrawn} <= then - now
        self.claims, self.held = {slot: list(said) for slot, said in claims.items()}, dict(held)
        if (receipt := self.mem.rollback(name)).commit:
            self.wrote(receipt)
        assert not self.mem.diff(name)

    @precondition(lambda self: any(self.claims.values()))
    @rule(pick=picks)
    def forget_and_restore(self, pick):
        if facts := self.mem.history("Ada"):
            fact = facts[pick % len(facts)]
            self.mem.forget(fact.id, reason="for now")
            assert fact.id not in [shown.id for shown in self.mem.facts(as_of=fact.t_valid)]
            self.history_is_the_models()
            self.wrote(self.mem.restore(fact.id))

    @precondition(lambda self: self.live_runs() and not self.dropped)
    @rule(pick=picks)
    def erase(self, pick):
        name = (names := self.live_runs())[pick % len(names)]
        self.remove(name)
        slot, claim = self.runs.pop(name)
        for claims, held in self.snapshots.values():
            claims[slot] = [other for other in claims[slot] if other != claim]
            held.pop(name, None)
        self.mem.erase(episode=name)
        for receipt, *_ in self.past:
            for answer in self.answers(receipt.commit).values():
                assert all(fact.sources and name not in fact.sources for fact in answer)
        # Only an erasure moves the past.
        self.past, self.branch_past = [], []

    def on_branch(self):
        claims = {slot: list(said) for slot, said in self.claims.items()}
        for slot, claim in self.staged:
            claims[slot].append(claim)
        return {s: [c for c in said if c not in self.dropped] for s, said in claims.items()}

    def staged_something(self, receipt):
        answers = {name: self.branch.history(name) for name in ("Ada", "Ben")}
        assert all(fact in answers[fact.subject] for fact in receipt.opened + receipt.closed)
        self.branch_past.append((receipt.commit, answers))

    @rule(some=st.lists(writes, min_size=1, max_size=3))
    def write_on_the_branch(self, some):
        self.branch = self.branch or self.mem.branch("trial")
        for write in some:
            _, claim, receipt = self.say(self.branch, write)
            self.staged.append(claim)
            self.staged_something(receipt)

    @precondition(lambda self: self.branch and self.live_runs())
    @rule(pick=picks)
    def undo_on_the_branch(self, pick):
        name = (names := self.live_runs())[pick % len(names)]
        if (claim := self.runs[name][1]) not in self.dropped:
            self.dropped.append(claim)
            self.staged_something(self.branch.undo(run=name))

    @precondition(lambda self: self.branch)
    @rule(merge=st.booleans())
    def end_the_branch(self, merge):
        self.check_the_branch()
        if not merge:
            self.mem.drop_branch("trial")
        else:
            diff = self.mem.diff("trial")
            try:
                receipt = self.mem.merge("trial")
            except MergeConflict as refusal:
                assert {conflict.predicate for conflict in refusal.conflicts} == {"one"}
                self.history_is_the_models()
                receipt = self.mem.merge("trial", prefer="both")
            for change in ("opened", "closed", "withdrawn"):
                assert spans_of(getattr(receipt, change)) == spans_of(getattr(diff, change))
            self.claims = self.on_branch()
            self.wrote(receipt)
        self.branch, self.staged, self.dropped, self.branch_past = None, [], [], []
        with pytest.raises(LookupError):
            self.mem.merge("trial")

    @invariant()
    def the_branch_is_main_and_its_own_claims(self):
        if self.branch:
            assert histories(self.branch) == spans(self.on_branch())

    def check_the_branch(self):
        """A handle that has followed every step, and one that derives it all afresh."""
        for branch in (self.branch, self.mem.branch("trial")):
            for commit, answers in self.branch_past:
                assert {n: branch.history(n, believed_at=commit) for n in answers} == answers
            assert branch.verify().problems == []

    def teardown(self):
        if self.branch:
            self.check_the_branch()
        super().teardown()


def test_governed_memory_agrees_with_a_naive_model(place):
    run_machine(GovernedMachine, place, examples=3 if place.auth else 30, steps=25)
