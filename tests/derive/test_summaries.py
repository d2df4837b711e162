import json
import sqlite3

import pytest

from graphmem import Conflict, InvalidInput
from graphmem.derive import summaries
from graphmem.extract.llm import LLMExtractor
from graphmem.graph.view import View
from tests.derive.support import contact, derived_notes, links, passes, set_clock, trips
from tests.openai_server import ScriptedServer, failure, says


def echo(request):
    """An LLM whose prose shows what it was told."""
    return says(
        "In prose: " + " ".join(json.loads(request.body["messages"][1]["content"])["facts"])
    )


def with_llm(place, server):
    return place.open(extractor=LLMExtractor("writer", base_url=server.url, max_retries=0))


def test_a_summary_states_what_is_current_at_either_end_and_names_its_commit(mem):
    contact(mem, "Marcus", "2025-01-05")
    contact(mem, "Dana", "2025-04-10")
    last = mem.add_fact("Priya", "works_at", "Acme", t_valid="2024-02-01", t_invalid="2999-01-01")
    summary = mem.summary("acme")
    assert summary.text.splitlines() == [
        "Acme main contact Dana (since 2025-04-10).",
        "Priya works at Acme (since 2024-02-01, until 2999-01-01).",
    ]
    assert (summary.entity, summary.commit, summary.model) == ("Acme", last.commit, None)
    assert str(summary) == summary.text
    assert set(summary.facts) == set(mem.facts(about="Acme"))


def test_a_summary_can_be_asked_about_either_time(local):
    first = contact(local, "Marcus", "2025-01-05")
    contact(local, "Dana", "2025-04-10")
    local.consolidate()
    assert "Marcus (since 2025-01-05, until" in local.summary("Acme", as_of="2025-03-01").text
    then = local.summary("Acme", believed_at=first.commit)
    assert (then.text, then.commit) == (
        "Acme main contact Marcus (since 2025-01-05).",
        first.commit,
    )


def test_a_stored_summary_is_not_served_after_a_write_or_once_the_clock_passes_a_bound(
    mem, open_memory
):
    contact(mem, "Marcus", "2025-01-05")
    mem.consolidate()
    contact(open_memory(), "Dana", "2900-01-01", t_invalid="2950-01-01")
    assert "until 2900" in mem.summary("Acme").text
    mem.consolidate()
    set_clock(mem, "2900-01-01")
    assert [fact.object for fact in mem.summary("Acme").facts] == ["Dana"]
    mem.consolidate()
    set_clock(mem, "2950-01-01")
    assert mem.summary("Acme").text == "No current facts."


def test_an_unknown_name_has_an_empty_summary_and_namesakes_need_an_id(local):
    assert (local.summary("Nobody").facts, local.summary("Nobody").entity_id) == ([], None)
    one, other = local.add_entity("Kim"), local.add_entity("Kim")
    local.add_fact(one.id, "lives_in", "Oslo")
    with pytest.raises(Conflict, match=other.id):
        local.summary("Kim")
    assert "Oslo" in local.summary(one.id).text
    assert local.summary(other.id).facts == []
    with pytest.raises(InvalidInput, match="entity is empty"):
        local.summary(" ")


def test_dates_are_in_the_readers_zone_whoever_stored_the_summary(sqlite_place, local):
    contact(local, "Marcus", "2025-01-04T23:30Z")
    local.consolidate()
    with sqlite_place.open(timezone="Europe/Berlin") as berlin:
        assert "2025-01-05" in berlin.summary("Acme").text
    assert "2025-01-04" in local.summary("Acme").text


def test_a_hub_is_summarised_briefly_and_is_not_read_again_until_it_changes(local, monkeypatch):
    local.add_fact("Acme", "located_in", "Oslo", t_valid="2001")
    local.add_many(links(*((f"Person {n}", "Acme") for n in range(600)), predicate="works_at"))
    first = local.summary("Acme")
    assert (len(first.facts), first.omitted) == (summaries.SHOWN, 601 - summaries.SHOWN)
    assert "Oslo" in first.text
    local.add_fact("Pia", "owns", "Skiff")
    with monkeypatch.context() as patched:
        patched.delattr(View, "around")
        assert local.summary("Acme").text == first.text
        passes(local, first)
    hidden = next(f for f in local.facts(object="Acme") if f not in first.facts)
    local.retract(hidden.id)
    assert local.summary("Acme").omitted == first.omitted - 1
    assert trips(local, first) == ["withdrawn"]


def test_a_summary_that_a_read_stored_gives_way_to_a_fact_that_starts_later(local, monkeypatch):
    monkeypatch.setattr(summaries, "HUB", -1)
    contact(local, "Marcus", "2025-01-05")
    local.add_fact("Acme", "located_in", "Oslo", t_valid="2900-01-01")
    assert "Oslo" not in local.summary("Acme").text and derived_notes(local)
    set_clock(local, "2900-01-01")
    assert "Oslo" in local.summary("Acme").text


def test_an_llm_writes_a_summary_once_for_each_change_and_never_on_a_write(place):
    with ScriptedServer(echo) as server, with_llm(place, server) as mem:
        commit = contact(mem, "Marcus", "2025-01-05").commit
        assert server.requests == []
        summary = mem.summary("Acme")
        assert summary.text == "In prose: Acme main contact Marcus (since 2025-01-05)."
        assert summary.model == f"writer@{server.url}"
        assert mem.summary("Acme").commit == commit
        mem.add_fact("Pia", "owns", "Skiff")
        contact(mem, "Marcus", "2025-02-01")
        with with_llm(place, server) as other:
            assert other.summary("Acme").text == summary.text
        assert len(server.requests) == 1
        contact(mem, "Dana", "2025-04-10")
        assert mem.summary("Acme").text == "In prose: Acme main contact Dana (since 2025-04-10)."
        with place.open() as plain:
            assert plain.summary("Acme").model is None


@pytest.mark.parametrize("fault", [failure(500), says(""), says("Ac", finish_reason="length")])
def test_when_the_llm_fails_the_facts_are_listed_rather_than_the_old_prose(sqlite_place, fault):
    with ScriptedServer(echo, fault, echo) as server, with_llm(sqlite_place, server) as mem:
        contact(mem, "Marcus", "2025-01-05")
        mem.summary("Acme")
        contact(mem, "Dana", "2025-04-10")
        assert mem.summary("Acme").text == "Acme main contact Dana (since 2025-04-10)."
        assert mem.summary("Acme").text.startswith("In prose: Acme main contact Dana")


def test_a_summary_is_returned_even_if_it_cannot_be_stored(sqlite_place):
    with ScriptedServer(echo) as server, with_llm(sqlite_place, server) as mem:
        contact(mem, "Marcus", "2025-01-05")
        connection = sqlite3.connect(sqlite_place.address)
        connection.execute(
            "CREATE TRIGGER full BEFORE INSERT ON notes BEGIN SELECT RAISE(ABORT, 'no room'); END"
        )
        connection.close()
        assert mem.summary("Acme").text.startswith("In prose")
        assert derived_notes(mem) == {}
