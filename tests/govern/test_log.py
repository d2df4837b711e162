"""The decision log, and its Cypher twin."""

import pytest

from graphmem.extract.protocol import Extraction
from tests.govern.helpers import contact
from tests.helpers import WordExtractor


def tell_story(mem):
    mem.define("main_contact", cardinality="one")
    mem.set_policy(min_confidence=0.5, quarantine_instructions=True)
    contact(mem, "Marcus", "2025-01-05", id="marcus", run="a", author="crm")
    contact(mem, "Marcus", "2025-02-01", id="again", run="b")
    dana = contact(mem, "Dana", "2025-04-10", id="dana", run="a").opened[0]
    mem.correct(dana.id, object="Dina", reason="a typo", author="ana")
    contact(mem, "Eve", "2025-06-01", id="eve", confidence=0.1)
    mem.reject(mem.review()[0].id, reason="a rumour", author="ana")
    contact(mem, "Flo", "2025-07-01", id="flo", confidence=0.2)
    flo = mem.approve(mem.review()[0].id, reason="confirmed").opened[0]
    mem.forget(flo.id, reason="private")
    mem.restore(flo.id)
    contact(mem, "Gus", "2025-07-01", id="gus", run="bad")
    mem.undo(run="bad", reason="poison")
    mem.merge_entities("Flo", into="Florence")
    mem.end_fact("Acme", "main_contact", "Florence", t_invalid="2025-09-01", id="end", run="a")
    mem.branch("trial").add_fact("Acme", "sells", "anvils", run="a")


def told(mem, **filters):
    return [(entry.verdict, entry.why) for entry in mem.decisions(**filters)]


def test_the_log_says_what_happened_to_each_claim_and_why(mem):
    tell_story(mem)
    closed = ("superseded", "closed by episode dana")
    assert told(mem, episode="marcus")[:2] == [("added", "it is new"), closed]
    assert told(mem, run="b")[0] == ("reinforced", "an earlier claim says the same")
    assert told(mem, episode="dana") == [("added", "it is new"), ("corrected", "correct: a typo")]
    assert told(mem, episode="eve") == [
        ("quarantined", "its confidence, 0.1, is below 0.5"),
        ("rejected", "rejected: a rumour"),
    ]
    assert [verdict for verdict, _ in told(mem, episode="flo")] == [
        *("quarantined", "approved", "forgotten", "restored", "superseded", "moved", "superseded")
    ]
    assert told(mem, run="bad")[-1] == ("undone", "undo: poison")
    assert mem.decisions(episode="eve")[-1].by == "ana"
    whole = mem.decisions()
    for since in (1, 4, 11):
        assert mem.decisions(since=since) == [entry for entry in whole if entry.commit > since]


def test_the_log_has_what_never_became_a_claim(open_memory):
    class Inventor:
        name = "inventor"

        def extract(self, passages, ontology):
            return [Extraction(rejected=["no span supports it"]) for _ in passages]

    mem = open_memory(extractor=Inventor())
    mem.set_policy(untrusted_authors=["web"])
    mem.approve(mem.add("Thanks!", author="web").episode_id, reason="harmless")
    assert told(mem) == [
        ("quarantined", "its author is not trusted"),
        ("rejected", "no span supports it"),
        ("approved", "approve: harmless"),
    ]


@pytest.mark.parametrize("filters", [{}, {"run": "a"}, {"author": "crm"}, {"episode": "flo"}])
def test_the_cypher_log_agrees_with_the_sdk(neo4j_place, filters):
    with neo4j_place.open() as mem:
        tell_story(mem)
        expected = [entry.model_dump() for entry in mem.decisions(**filters)]
        assert mem.audit("decision_log", filters) == expected != []


def test_cypher_lists_all_that_a_run_or_an_author_wrote(neo4j_place):
    with neo4j_place.open() as mem:
        tell_story(mem)
        for filters in ({"run": "a"}, {"author": "crm"}, {"run": "bad"}):
            claims = {entry.claim_id for entry in mem.decisions(**filters)}
            assert {row["claim_id"] for row in mem.audit("written_by", filters)} == claims
        rows = mem.audit("written_by", {"run": "a"})
        assert [(row["episode_id"], row["status"]) for row in rows] == [
            *(("marcus", "live"), ("dana", "withdrawn"), ("end", "live"))
        ]
        kinds = [row["kind"] for row in mem.audit("written_by", {"author": "ana"})]
        assert kinds == ["correction", "ruling"]
        assert mem.audit("written_by") == mem.audit("integrity") == []


def test_cypher_says_what_became_of_a_text_without_claims(neo4j_place):
    with neo4j_place.open(extractor=WordExtractor()) as mem:
        mem.set_policy(min_confidence=0.5)
        for id in ("held", "rejected", "approved"):
            mem.add("Hello.", id=id, run="r", confidence=0.1)
        mem.reject("rejected")
        mem.approve("approved")
        mem.undo(episode=mem.add("Hello.", run="r").episode_id)
        mem.add("Hello.", run="r", memory_type="working")
        mem.end_run("r")
        assert [row["status"] for row in mem.audit("written_by", {"run": "r"})] == [
            *("quarantined", "rejected", "live", "withdrawn", "forgotten")
        ]
