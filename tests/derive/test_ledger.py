import pytest

from graphmem import InvalidInput, NotFound
from tests.derive.support import contact, passes


@pytest.fixture
def story():
    def tell(mem):
        """Returns the actions, by name, and the names of those that rested on a wrong belief."""
        contact(mem, "Marcus", "2025-01-05", id="first")
        for owner in ("Pia", "Olek", "Vera", "Kim"):
            mem.add_fact(owner, "owns", f"Boat of {owner}", t_valid="2025-01-01")
        reads = {
            "late news": mem.summary("Acme"),
            "about march": mem.facts("Acme", as_of="2025-03-01"),
            "about may": mem.facts("Acme", as_of="2025-05-01"),
            "retracted": mem.facts("Pia"),
            "ended afterwards": mem.facts("Olek"),
            "renamed": mem.facts("Vera"),
            "restated": mem.facts("Kim"),
            "groundless": [],
        }
        imitation = {fact.id: "1999" for fact in mem.facts()}
        done = {
            name: passes(mem, read, action=name, author="mailer", metadata=imitation)
            for name, read in reads.items()
        }
        contact(mem, "Marcus", "2025-02-01", id="second")
        contact(mem, "Dana", "2025-04-10")
        mem.retract(reads["retracted"][0].id)
        mem.end_fact("Olek", "owns", "Boat of Olek")
        mem.merge_entities("Vera", into="Vera Lind")
        mem.retract(reads["restated"][0].id)
        mem.add_fact("Kim", "owns", "Boat of Kim", t_valid="2024-01-01")
        return done, ["retracted", "about may", "late news"]

    return tell


def test_an_action_is_recorded_apart_from_memory(mem, open_memory):
    receipt = contact(mem, "Marcus", "2025-01-05")
    facts = mem.facts("Acme")
    given = {"action": "email Marcus", "author": "mailer", "run": "r1", "metadata": {"to": ["m"]}}
    action = passes(mem, facts, **given)
    assert action.model_dump(include=set(given)) == given
    assert (action.commit, action.facts) == (receipt.commit, facts)
    assert open_memory().why(action.id) == action
    assert mem.summary("Acme").commit == receipt.commit
    with pytest.raises(NotFound, match="no action"):
        open_memory("-other").why(action.id)


def test_only_beliefs_that_were_wrong_when_acted_on_count_as_corrected(mem, story):
    done, wrong = story(mem)
    assert [action.action for action in mem.actions(corrected=True)] == wrong
    late = mem.why(done["late news"].id)
    assert [(f.object, f.t_invalid, f.sources) for f in late.facts] == [("Marcus", None, ["first"])]
    assert late.corrections[0].now[0].object == "Dana"


def test_the_cypher_audits_agree_with_the_sdk(neo4j_place, story):
    with neo4j_place.open() as mem:
        done, _ = story(mem)
        assert [(row["action_id"], row["id"]) for row in mem.audit("corrected_actions")] == [
            (action.id, change.fact.id)
            for action in mem.actions(corrected=True)
            for change in action.corrections
        ]
        columns = ("subject", "predicate", "object", "t_valid", "t_invalid", "id", "sources")
        for action in done.values():
            rows = mem.audit("why_action", {"action_id": action.id})
            assert {(r["action"], r["at"], r["commit"]) for r in rows} == {
                (action.action, action.at, action.commit)
            }
            assert [{name: row[name] for name in columns} for row in rows if row["id"]] == [
                fact.model_dump(include=set(columns)) for fact in mem.why(action.id).facts
            ]


def test_actions_are_listed_newest_first_and_filtered_before_the_limit(local, monkeypatch):
    monkeypatch.setattr("graphmem.derive.actions._PAGE", 2)
    for number in range(7):
        passes(local, action=str(number), run="even" if number % 2 == 0 else None, author="a")
    assert [action.action for action in local.actions()] == list("6543210")
    assert [action.action for action in local.actions(run="even", limit=3)] == list("642")
    assert local.actions(author="b") == []


@pytest.mark.parametrize("outcome", [2, -1.5, float("nan"), False, "good", None])
def test_a_bad_outcome_is_refused(local, outcome):
    action = passes(local)
    with pytest.raises(InvalidInput, match="from -1 to 1"):
        local.record_outcome(action.id, outcome)
    assert local.why(action.id).outcome is None


def test_the_command_line_shows_summaries_and_the_ledger(cli, mem, story):
    done, wrong = story(mem)
    assert cli("summary", "Acme").out.strip() == mem.summary("Acme").text
    assert [c["members"] for c in cli("communities", "--json", "--limit", 1).json] == [
        mem.communities()[0].members
    ]
    assert cli("consolidate", "--json").json["summaries"] > 0
    assert [a["action"] for a in cli("actions", "--corrected", "--json").json] == wrong
    id = done["late news"].id
    assert id in cli("actions").out
    assert "instead, 'Acme main contact Dana'" in cli("why", id).out
    assert "outcome: -1.0" in cli("outcome", id, "--score", -1, "--note", "bounced").out
    assert mem.why(id).note == "bounced"
    assert cli("why", "nothing").status == cli("outcome", "nothing", "--score", 1).status == 1
