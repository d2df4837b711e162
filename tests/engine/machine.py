"""A state machine that holds a memory against a naive model, on both time axes."""

import itertools
from datetime import UTC, datetime, timedelta

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from graphmem import Conflict
from tests import naive

ZERO = datetime(2020, 1, 1, tzinfo=UTC)
LAST_DAY = 20
CORRECTED = 10**6
"""When a correction is said: after every episode."""
SLOTS = [(subject, predicate) for subject in ("Ada", "Ben") for predicate in ("one", "many")]

slots = st.sampled_from([*SLOTS, SLOTS[0], SLOTS[0]])
values = st.sampled_from("xyz")
days = st.integers(0, 12)
lengths = st.integers(1, 6)
saids = st.integers(0, 2)


def day(number):
    return None if number is None else ZERO + timedelta(days=number)


def number(moment):
    return None if moment is None else (moment - ZERO).days


def spans_of(facts):
    found = [(fact.object, number(fact.t_valid), number(fact.t_invalid)) for fact in facts]
    return sorted(found, key=lambda span: span[:2])


class MemoryMachine(RuleBasedStateMachine):
    def __init__(self, mem):
        super().__init__()
        self.mem = mem
        self.claims = {slot: [] for slot in SLOTS}
        self.arrivals = itertools.count()
        self.past = []
        """For each write: its receipt, the model's spans, and the answers given just after it."""
        for cardinality in ("one", "many"):
            mem.define(cardinality, cardinality=cardinality)

    def teardown(self):
        for receipt, model, answers in self.past:
            assert self.answers(receipt.commit) == answers
            assert self.answers(receipt.recorded_at) == answers
            self.check_as_of(model, receipt.commit % LAST_DAY, receipt.commit)
        assert self.mem.verify().problems == []
        self.mem.close()

    def model(self):
        return {slot: naive.spans(said, slot[1] == "one") for slot, said in self.claims.items()}

    def answers(self, believed_at=None):
        return {name: self.mem.history(name, believed_at=believed_at) for name in ("Ada", "Ben")}

    def wrote(self, receipt):
        self.past.append((receipt, self.model(), self.answers()))

    def note(self, slot, value, start, end, said, temporary=False):
        order = (said, next(self.arrivals))
        self.claims[slot].append(naive.Said(value, start, end, temporary, order))

    def check_as_of(self, model, time, believed_at):
        facts = self.mem.facts(as_of=day(time), believed_at=believed_at)
        assert sorted((f.subject, f.predicate, f.object) for f in facts) == sorted(
            (*slot, value)
            for slot, spans in model.items()
            for value, start, end in spans
            if start <= time and (end is None or time < end)
        )

    @rule(slot=slots, value=values, start=days, length=st.none() | lengths, said=saids)
    def add_fact(self, slot, value, start, length, said):
        self._hold(slot, value, start, length and start + length, said, False)

    @rule(slot=slots, value=values, start=days, length=lengths, said=saids)
    def add_temporary_fact(self, slot, value, start, length, said):
        self._hold(slot, value, start, start + length, said, True)

    def _hold(self, slot, value, start, end, said, temporary):
        self.note(slot, value, start, end, said, temporary)
        times = {"t_valid": day(start), "t_invalid": day(end), "at": day(said)}
        self.wrote(self.mem.add_fact(*slot, value, temporary=temporary, **times))

    @rule(slot=slots, value=values, end=days, said=saids)
    def end_fact(self, slot, value, end, said):
        self.note(slot, value, None, end, said)
        self.wrote(self.mem.end_fact(*slot, value, t_invalid=day(end), at=day(said)))

    @rule(records=st.lists(st.tuples(slots, values, days, saids), min_size=2, max_size=5))
    def add_many(self, records):
        batch = []
        for (subject, predicate), value, start, said in records:
            self.note((subject, predicate), value, start, None, said)
            fact = {"subject": subject, "predicate": predicate, "object": value}
            batch.append({**fact, "t_valid": day(start), "at": day(said)})
        ids = (f"batch-{next(self.arrivals)}" for _ in batch)
        report = self.mem.add_many({**r, "id": id} for r, id in zip(batch, ids, strict=True))
        assert (report.added, report.errors) == (len(batch), [])

    def plain_facts(self):
        """Facts of slots without covers, where the model can tell which claims are behind one."""
        return [
            (slot, fact)
            for slot, said in self.claims.items()
            if not any(claim.temporary for claim in said)
            for fact in self.mem.history(*slot)
        ]

    def without(self, slot, fact):
        start, end = number(fact.t_valid), number(fact.t_invalid) or naive.NEVER
        claims = self.claims[slot]
        return [
            claim
            for claim in claims
            if claim.value != fact.object
            or claim.start is None
            or not start <= claim.start < min(end, naive.end_of(claim, claims, slot[1] == "one"))
        ]

    @precondition(lambda self: any(self.claims.values()))
    @rule(pick=st.integers(0, 99))
    def retract(self, pick):
        if facts := self.plain_facts():
            slot, fact = facts[pick % len(facts)]
            self.claims[slot] = self.without(slot, fact)
            self.wrote(self.mem.retract(fact.id))

    @precondition(lambda self: any(self.claims.values()))
    @rule(pick=st.integers(0, 99), value=values, start=days, length=lengths)
    def correct(self, pick, value, start, length):
        facts = [(slot, fact) for slot, fact in self.plain_facts() if fact.object != value]
        if not facts:
            return
        slot, fact = facts[pick % len(facts)]
        end, one = start + length, slot[1] == "one"
        claim = naive.Said(value, start, end, False, (CORRECTED, next(self.arrivals)))
        claims = [*self.without(slot, fact), claim]
        blocked = naive.end_of(claim, claims, one) < end
        try:
            receipt = self.mem.correct(
                fact.id, object=value, t_valid=day(start), t_invalid=day(end)
            )
        except Conflict:
            assert blocked
        else:
            assert not blocked
            self.claims[slot] = claims
            self.wrote(receipt)

    @rule(time=st.integers(-1, LAST_DAY))
    def ask_as_of(self, time):
        self.check_as_of(self.model(), time, None)

    @invariant()
    def history_is_the_models(self):
        facts = [fact for answer in self.answers().values() for fact in answer]
        for slot, spans in self.model().items():
            assert spans_of(f for f in facts if (f.subject, f.predicate) == slot) == spans


def run_machine(machine, place, *, examples, steps=20):
    """Each example gets a namespace of its own."""
    numbers = itertools.count()
    run_state_machine_as_test(
        lambda: machine(place.open(namespace=f"{place.namespace}-{next(numbers)}")),
        settings=settings(
            max_examples=examples,
            stateful_step_count=steps,
            # Shrinking a failure takes minutes on a server.
            phases=[Phase.generate] if place.auth else list(Phase),
            suppress_health_check=list(HealthCheck),
        ),
    )
