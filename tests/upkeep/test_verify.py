"""`verify` finds what was changed behind the engine's back."""

import pytest

from graphmem.rows import ClaimRow, CommitRow, EpisodeRow, FactRow
from graphmem.upkeep import verify


@pytest.fixture
def filled(mem):
    mem.add_fact("Ila", "lives_in", "Oslo", t_valid="2020", id="first")
    mem.add_fact("Ila", "lives_in", "Graz", t_valid="2022")
    return mem


def tamper(mem, change):
    mem._ledger.store.write(mem.namespace, change)
    return " ".join(mem.verify().problems)


def test_a_lost_fact_episode_or_commit_is_reported(filled):
    id, name = filled.facts()[0].id, filled.namespace
    assert "no fact stands for" in tamper(filled, lambda tx: tx.delete(FactRow, name, [id]))
    assert "'first' is missing" in tamper(filled, lambda tx: tx.delete(EpisodeRow, name, ["first"]))
    assert "commit 1 is missing" in tamper(filled, lambda tx: tx.delete(CommitRow, name, [1]))


def test_a_fact_without_its_claim_is_reported(filled):
    id = filled.explain(filled.facts()[0].id).evidence[0].id
    problems = tamper(filled, lambda tx: tx.delete(ClaimRow, filled.namespace, [id]))
    assert "no claim supports" in problems


def test_a_doubled_fact_fails_the_command(filled, cli):
    assert cli("verify").status == 0
    (row,) = filled._ledger.find(FactRow, "id", [filled.facts()[0].id])
    tamper(filled, lambda tx: tx.insert(filled.namespace, [row._replace(id=row.id + "x")]))
    ran = cli("verify")
    assert (ran.status, "doubles" in ran.out) == (1, True)


def test_a_large_namespace_is_verified_in_parts(sqlite_place, monkeypatch):
    monkeypatch.setattr(verify, "_PART", 4)
    with sqlite_place.open() as mem:
        mem.add_many({"subject": f"s{n % 6}", "predicate": "p", "object": n} for n in range(30))
        report = mem.verify()
    assert (report.claims, report.facts, report.problems) == (30, 30, [])
