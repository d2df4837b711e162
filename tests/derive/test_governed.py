"""Summaries, guards and the ledger beside forgetting, erasure, undo and branches."""

from pathlib import Path

import pytest

from graphmem import InvalidInput
from graphmem.extract.llm import LLMExtractor
from tests.derive.support import contact, derived_notes, passes, trips
from tests.helpers import objects
from tests.openai_server import ScriptedServer, says


def test_a_forgotten_undone_or_erased_belief_trips(mem):
    (fact,) = contact(mem, "Marcus", "2025-01-05", id="said", run="r1").opened
    summary = mem.summary("Acme")
    action = passes(mem, fact)
    mem.forget(fact.id, reason="asked to")
    assert trips(mem, fact) == trips(mem, summary) == ["forgotten"]
    assert mem.why(action.id).corrections == mem.summary("Acme").facts == []
    mem.restore(fact.id)
    passes(mem, fact, summary)
    mem.undo(run="r1")
    assert trips(mem, fact) == trips(mem, summary) == ["withdrawn"]
    mem.erase(episode="said")
    assert trips(mem, fact) == trips(mem, summary) == ["erased"]


def test_erasure_leaves_nothing_in_summaries_the_ledger_or_a_later_export(place, mem, tmp_path):
    mem.add_fact("Vera", "locker_code", "ZEBRA-77", id="secret")
    contact(mem, "Marcus", "2025-01-05")
    told = passes(mem, mem.summary("Vera"), action="read out zebra", metadata={"said": "ZEBRA-77"})
    mem.record_outcome(told.id, 1, note="ZEBRA-77 worked")
    kept = passes(mem, mem.facts("Acme"), action="email Marcus")
    mem.consolidate()
    mem.export_markdown(tmp_path / "notes")
    mem.erase(episode="secret")
    mem.export_markdown(tmp_path / "notes")
    mem.export(tmp_path / "whole.jsonl")
    assert mem.why(kept.id) == kept
    assert (mem.why(told.id).action, mem.why(told.id).facts) == ("[erased]", [])
    assert "zebra" not in repr([mem.actions(), mem.summary("Vera"), mem.communities()]).lower()
    for path in filter(Path.is_file, tmp_path.rglob("*")):
        assert b"zebra" not in path.name.encode() + path.read_bytes().lower(), path


def test_a_summary_that_was_being_written_during_an_erasure_is_not_stored(sqlite_place, local):
    local.add_fact("Vera", "locker_code", "ZEBRA-77", id="secret")

    def slowly(request):
        local.erase(episode="secret")
        return says("Her code is ZEBRA-77.")

    with ScriptedServer(slowly) as server:
        with sqlite_place.open(extractor=LLMExtractor("writer", base_url=server.url)) as mem:
            mem.summary("Vera")
        assert len(server.requests) == 1
    assert derived_notes(local) == {}


def test_a_policy_that_redacts_secrets_covers_the_ledger(local):
    local.set_policy(redact_secrets=True)
    words = "log in with password: hunter2-x9"
    action = passes(local, action=words, metadata={"password": "hunter2-x9"})
    action = local.record_outcome(action.id, 1, note=words)
    assert action.action.startswith("log in") and "hunter2" not in repr(action)


def test_a_branch_has_its_own_summaries_and_guards_and_hands_its_actions_to_main(mem):
    contact(mem, "Marcus", "2025-01-05")
    mem.consolidate()
    draft, before = mem.branch("draft"), mem.summary("Acme")
    said = draft.add_fact("Acme", "main_contact", "Dana", t_valid="2025-04-10").episode_id
    draft.consolidate()
    assert objects(draft.summary("Acme").facts) == ["Dana"]
    assert objects(mem.summary("Acme").facts) == ["Marcus"]
    assert trips(draft, before) == ["replaced"]
    action = passes(draft, draft.summary("Acme"))
    assert (mem.actions(), draft.actions()) == ([], [action])
    with pytest.raises(InvalidInput, match="on main only"):
        draft.record_outcome(action.id, 1)
    passes(mem, before)
    mem.merge("draft")
    assert trips(mem, before) == ["replaced"]
    assert mem.why(action.id).episode_ids == [said]
