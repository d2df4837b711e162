"""Answers on both stores: their proof, their two times and their bounds."""

from datetime import UTC, datetime

import pytest

from graphmem import InvalidInput
from graphmem.answer.edges import EDGES
from tests.helpers import triples

BOSS = "Where does the manager of Ila's employer live?"

sqlite_only = pytest.mark.parametrize("place", ["sqlite"], indirect=True)


@pytest.fixture
def firm(mem):
    mem.define("manager", cardinality="one")
    rows = [
        ("Ila", "works_at", "Halden", "2018-01-01"),
        ("Ila", "works_at", "Corvo", "2022-06-15"),
        ("Halden", "manager", "Greta", "2010-01-01"),
        ("Corvo", "manager", "Sam", "2010-01-01"),
        ("Greta", "lives_in", "Oslo", "2010-01-01"),
        ("Greta", "lives_in", "Bergen", "2021-01-01"),
        ("Sam", "lives_in", "Ghent", "2010-01-01"),
    ]
    mem.add_many(
        dict(zip(("subject", "predicate", "object", "t_valid"), r, strict=True)) for r in rows
    )
    return mem


@sqlite_only
def test_an_answer_carries_its_proof_in_order(firm):
    answer = firm.ask(BOSS)
    assert (answer.value, answer.question, answer.others) == ("Ghent", BOSS, [])
    assert [fact.object for fact in answer.path] == ["Corvo", "Sam", "Ghent"]
    assert answer.path[0] == firm.facts("Ila", "works_at")[0]
    assert (answer.as_of, answer.believed_at) == (None, None)


def test_every_hop_obeys_both_times(firm):
    before = firm.ask(BOSS).commit
    late = firm.add_fact("Greta", "lives_in", "Tromsø", t_valid="2019-01-01")
    assert firm.ask(BOSS, as_of="2021-06-01").value == "Bergen"
    assert firm.ask(BOSS, as_of="2020-01-01").value == "Tromsø"
    then = firm.ask(BOSS, as_of="2020-01-01", believed_at=before)
    assert (then.value, then.commit) == ("Oslo", before)
    assert then.as_of == datetime(2020, 1, 1, tzinfo=UTC)
    assert then.believed_at < late.recorded_at
    assert firm.ask(BOSS, as_of="2015-01-01") is None
    assert firm.ask(BOSS, believed_at=0) is None


@sqlite_only
def test_a_time_in_the_question_counts_unless_one_is_given(firm):
    assert firm.ask("Where did Ila work in March 2019?").value == "Halden"
    assert firm.ask("In 2020, where did the manager of Ila's employer live?").value == "Oslo"
    assert firm.ask("Where did Ila work before June 2022?").value == "Halden"
    assert firm.ask("Who worked at Halden in 2022?").value == "Ila"
    assert firm.ask("Where did Ila work in 2012?") is None
    assert firm.ask("Where did Ila work in 2019?").as_of.year == 2019
    assert firm.ask("Where did Ila work in 2019?", as_of="2023-01-01").value == "Corvo"


def test_an_ended_or_forgotten_hop_leaves_no_answer(firm):
    (home,) = firm.facts("Sam", "lives_in")
    firm.forget(home.id)
    assert firm.ask(BOSS) is None
    firm.end_fact("Ila", "works_at", "Corvo", t_invalid="2024-01-01")
    assert firm.ask("Where does Ila work?") is None


@sqlite_only
def test_the_newest_of_several_values_leads(firm):
    firm.add_fact("Teo", "works_at", "Corvo", t_valid="2023-01-01")
    answer = firm.ask("Who works at Corvo?")
    assert (answer.value, answer.others) == ("Teo", ["Ila"])


def test_no_path_goes_through_a_literal(mem):
    mem.add_fact("Ila", "desk", "12")
    mem.add_fact("Teo", "cleans", "12")
    mem.add_fact("Ila", "office", "Annex")
    mem.add_fact("Rui", "cleans", "Annex")
    assert mem.ask("Who cleans Ila's office?").value == "Rui"
    assert mem.ask("Who cleans Ila's desk?") is None


@sqlite_only
def test_four_hops_are_the_most(mem):
    for junior, senior in zip("ABCDE", "BCDEF", strict=True):
        mem.add_fact(f"Agent {junior}", "reports_to", f"Agent {senior}")
    assert mem.ask("Who is " + "the manager of " * 4 + "Agent A?").value == "Agent E"
    assert mem.ask("Who is " + "the manager of " * 5 + "Agent A?") is None


def test_names_are_found_by_alias_and_by_spelling(mem):
    mem.add_fact("Zoë Tolva Inc.", "based_in", "Graz")
    mem.alias("Zoë Tolva Inc.", "ZT")
    for name in ("Zoë Tolva Inc.", "zoe tolva", "ZT"):
        assert mem.ask(f"Where is {name} based?").value == "Graz"


def test_a_crowded_entity_is_read_in_bounded_slots(mem, monkeypatch):
    for fields in (("subject", "object"), ("object", "subject")):
        pairs = (dict(zip(fields, ("Hub", f"P{n}"), strict=True)) for n in range(EDGES * 8))
        mem.add_many({**pair, "predicate": "pays"} for pair in pairs)
    mem.add_fact("Hub", "auditor", "Noor")
    mem.add_fact("Sam", "insures", "Hub")
    store, read = mem._ledger.store, []
    facts = store.facts

    def counted(*arguments):
        head, rows = facts(*arguments)
        read.extend(rows)
        return head, rows

    monkeypatch.setattr(store, "facts", counted)
    assert mem.ask("Who is Hub's auditor?").value == "Noor"
    assert len(read) < EDGES * 3
    assert mem.ask("Who insures Hub?").value == "Sam"


@sqlite_only
def test_facts_read_from_text_are_answered_and_follow_updates(mem):
    mem.add("Marcus is the account contact for Acme.", at="2025-01-05")
    mem.add("Dana Reyes is the account contact for Acme.", at="2025-04-10")
    mem.add("Dana Reyes lives in Lisbon.", at="2025-04-11")
    assert mem.ask("Who was Acme's account contact in February 2025?").value == "Marcus"
    assert mem.ask("Where does Dana live?").value == "Lisbon"
    assert triples(mem.ask("Where does Acme's account contact live?").path) == triples(mem.facts())


@sqlite_only
@pytest.mark.parametrize("question", ["", "  ", None, "who " * 300, "a\0b", "\ud800"])
def test_a_question_that_is_not_usable_text_is_refused(mem, question):
    with pytest.raises(InvalidInput, match="question"):
        mem.ask(question)


@sqlite_only
def test_the_command_prints_the_answer_and_its_proof(firm, cli):
    assert cli("ask", BOSS).out.splitlines()[0] == "Ghent"
    assert "Sam lives in Ghent" in cli("ask", BOSS).out
    assert cli("ask", BOSS, "--as-of", "2020-01-01", "--json").json["value"] == "Oslo"
    assert cli("ask", "What is Ila's shoe size?", "--json").json is None
