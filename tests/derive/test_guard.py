import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

from graphmem import GraphmemError, InvalidInput, StaleBelief
from tests.derive.support import contact, facts_read, passes, set_clock, trips


def learn_that_marcus_left(place):
    with place.open() as mem:
        mem.add("Marcus has left Acme.")


@pytest.fixture(scope="module")
def other_process():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        yield pool


def test_the_agent_does_not_email_marcus_after_another_process_learns_that_he_left(
    place, mem, other_process
):
    mem.add("Marcus is the account contact for Acme.", at="2025-01-05")
    mem.consolidate()
    summary = mem.summary("Acme")
    assert "Marcus" in summary.text
    other_process.submit(learn_that_marcus_left, place).result()

    sent = []
    with pytest.raises(StaleBelief, match=r"Marcus.* ended at"):  # noqa: SIM117
        with mem.guard(summary, action="email Marcus"):
            sent.append("Marcus")
    assert sent == mem.actions() == []
    assert "Marcus" not in mem.summary("Acme").text

    mem.add("Dana is the account contact for Acme.")
    with mem.guard(mem.summary("Acme"), action="email Dana") as action:
        sent.append("Dana")
    assert sent == ["Dana"]
    assert "Dana" in mem.why(action.id).facts[0].text


def test_the_refusal_says_what_changed(mem):
    contact(mem, "Marcus", "2025-01-05")
    summary = mem.summary("Acme")
    guard = mem.guard(summary, summary.facts, action="email Marcus")
    contact(mem, "Dana", "2025-04-10")
    with pytest.raises(GraphmemError) as stale:
        guard.__enter__()
    assert str(stale.value) == (
        "'email Marcus' rests on a stale belief: 'Acme main contact Marcus' ended at 2025-04-10; "
        "instead, 'Acme main contact Dana' since 2025-04-10. Read again before acting"
    )
    (change,) = pickle.loads(pickle.dumps(stale.value)).changes
    assert (change.kind, change.fact.object, change.now[0].object) == ("replaced", "Marcus", "Dana")


def test_writes_that_leave_a_belief_true_do_not_trip_it(mem):
    contact(mem, "Marcus", "2025-01-05")
    facts, summary = mem.facts("Acme"), mem.summary("Acme")
    mem.add_fact("Pia", "owns", "Skiff")
    mem.add_fact("Marcus", "lives_in", "Oslo")
    contact(mem, "Marcus", "2025-02-01")
    contact(mem, "Olek", "2020-01-01")
    contact(mem, "Dana", "2999-01-01")
    mem.merge_entities("Marcus", into="Marcus Webb")
    assert mem.facts("Acme")[0].id != facts[0].id
    assert passes(mem, facts, summary).facts == mem.facts("Acme")


def test_a_new_fact_trips_a_summary_and_not_the_other_facts(local):
    contact(local, "Marcus", "2025-01-05")
    facts, summary, empty = local.facts("Acme"), local.summary("Acme"), local.summary("Priya")
    passes(local, empty)
    local.add_fact("Priya", "works_at", "Acme")
    assert trips(local, summary) == trips(local, empty) == ["added"]
    passes(local, *facts)


def test_finding_nothing_is_a_belief_that_a_matching_fact_ends(mem):
    contact(mem, "Marcus", "2025-01-05")
    reads = [
        mem.facts("Marcus", "opted_out_of"),
        mem.facts(about="Newsletter"),
        mem.facts(predicate="opted_out_of", object="Newsletter", about="Marcus"),
    ]
    earlier = mem.facts("Marcus", "opted_out_of", as_of="2025-02-01")
    assert pickle.loads(pickle.dumps(reads)) == [[], [], []]
    mem.add_fact("Pia", "opted_out_of", "Calls")
    passes(mem, reads)
    mem.add_fact("Marcus", "opted_out_of", "Newsletter", t_valid="2025-03-01")
    assert [trips(mem, read) for read in reads] == [["added"]] * 3
    passes(mem, earlier, [])


def test_facts_may_come_from_an_iterator(local):
    contact(local, "Marcus", "2025-01-05")
    facts = local.facts("Acme")
    contact(local, "Dana", "2025-04-10")
    assert trips(local, (fact for fact in facts)) == ["replaced"]


def test_a_summary_and_its_guard_do_not_read_a_long_history(local, monkeypatch):
    for year in range(2000, 2020):
        contact(local, f"Person {year}", str(year))
    read = facts_read(local, monkeypatch)
    passes(local, local.summary("Acme"))
    assert {row.object for row in read} == {"Person 2019"}


def test_the_clock_alone_trips_a_guard(mem):
    contact(mem, "Marcus", "2025-01-05", t_invalid="2950-01-01")
    mem.add_fact("Acme", "located_in", "Oslo", t_valid="2900-01-01")
    (fact,), summary = mem.facts("Acme"), mem.summary("Acme")
    set_clock(mem, "2899-12-31T23:59:59.999999")
    passes(mem, fact, summary)
    set_clock(mem, "2900-01-01")
    assert trips(mem, fact, summary) == ["added"]
    set_clock(mem, "2950-01-01")
    assert trips(mem, fact) == ["ended"]


def test_a_temporary_cover_trips_a_belief_while_it_lasts(local):
    contact(local, "Marcus", "2025-01-05")
    facts = local.facts("Acme")
    contact(local, "Dana", "2025-06-01", t_invalid="2900-01-01", temporary=True)
    assert trips(local, facts) == ["replaced"]
    set_clock(local, "2900-01-01")
    passes(local, facts)


def test_a_read_about_the_past_is_checked_about_that_past(local):
    contact(local, "Marcus", "2025-01-05")
    march = local.facts("Acme", as_of="2025-03-01")
    summary = local.summary("Acme", as_of="2025-03-01")
    contact(local, "Dana", "2025-04-10")
    closed = local.history("Acme")[0]
    passes(local, march, summary, closed)
    passes(local, march[0], as_of="2025-03-01")
    assert trips(local, march[0]) == ["replaced"]
    contact(local, "Priya", "2025-02-01")
    assert trips(local, march) == trips(local, summary) == trips(local, closed) == ["replaced"]


def test_what_was_believed_earlier_must_hold_now(local):
    first = contact(local, "Marcus", "2025-01-05")
    local.end_fact("Acme", "main_contact", "Marcus")
    assert trips(local, local.facts("Acme", believed_at=first.commit)) == ["ended"]
    assert trips(local, local.summary("Acme", believed_at=first.commit)) == ["ended"]


def test_a_retracted_or_corrected_belief_trips(local):
    (marcus,) = contact(local, "Marcus", "2025-01-05").opened
    (markus,) = local.correct(marcus.id, object="Markus").opened
    assert trips(local, marcus) == ["replaced"]
    local.retract(markus.id)
    assert trips(local, markus) == ["withdrawn"]


def test_a_read_from_another_namespace_trips(mem, open_memory):
    contact(other := open_memory("-other"), "Marcus", "2025-01-05")
    assert trips(mem, other.summary("Acme")) == ["erased"]


def test_the_body_can_write_and_its_error_is_recorded_and_passed_on(mem):
    contact(mem, "Marcus", "2025-01-05")
    with pytest.raises(TimeoutError), mem.guard(mem.facts("Acme"), action="call") as action:
        mem.add_fact("Marcus", "was_called_on", "Monday")
        raise TimeoutError("a secret")
    assert mem.why(action.id).error == "TimeoutError"


def test_no_action_is_recorded_at_a_commit_at_which_its_belief_was_false(mem, open_memory):
    contact(mem, "Person 0", "2025-01-05")
    writer = open_memory()

    def hand_over():
        for number in range(1, 12):
            writer.add_fact("Acme", "main_contact", f"Person {number}")

    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(hand_over)
        while not (writing.done() and mem.actions(limit=1)):
            try:
                passes(mem, mem.facts("Acme"))
            except StaleBelief:
                continue
        writing.result()
    for action in mem.actions(limit=30):
        assert action.facts == mem.facts("Acme", believed_at=action.commit)


@pytest.mark.parametrize(
    ("read", "words"), [(None, "found no answer"), ("Marcus", "not str"), ([{"id": 1}], "not dict")]
)
def test_what_is_no_read_is_refused(local, read, words):
    with pytest.raises(InvalidInput, match=words):
        local.guard(read, action="act")


def test_an_answer_about_today_is_stale_after_a_handover_today(mem):
    mem.add_fact("Acme", "account_contact", "Marcus", t_valid="2025-01-05")
    today = mem.ask("Who is the account contact for Acme today?")
    then = mem.ask("Who was the account contact for Acme in March 2025?")
    mem.end_fact("Acme", "account_contact", "Marcus")
    assert today.value == "Marcus" and trips(mem, today)
    assert passes(mem, then)
