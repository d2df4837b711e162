import io

from examples import safe_changes
from tests.govern.helpers import contact, contacts
from tests.helpers import objects


def test_staging_merging_and_taking_back(cli, mem):
    contact(mem, "Marcus", "2025-01-05")
    assert cli("snapshot", "v1", "--json").json["commit"] == 1
    assert "no branch 'trial'" in cli("facts", "--branch", "trial").err
    cli("branch", "trial")
    dana = ("Acme", "main_contact", "Dana", "--t-valid", "2025-04-10", "--id", "d", "--run", "r")
    assert cli("--branch", "trial", "add-fact", *dana).status == 0
    assert "trial" in cli("branches").out and "v1" in cli("snapshots").out
    shown = cli("diff", "trial").out
    assert shown == cli("diff", "--branch", "trial").out
    assert "opened    Acme main contact Dana (from 2025-04-10)  source: d" in shown
    contact(mem, "Priya", "2025-03-01")
    refused = cli("merge", "trial")
    assert refused.status == 1 and "Priya" in refused.out and "nothing was merged" in refused.err
    assert cli("merge", "trial", "--prefer", "mine").status == 2
    conflict = refused.out.splitlines()[2].split()[0]
    assert cli("merge", "trial", "--prefer", f"{conflict}=both").status == 0
    assert "dry run" in cli("undo", "--run", "r", "--dry-run").out and contacts(mem) == ["Dana"]
    assert cli("undo", "--run", "r").status == 0 and contacts(mem) == ["Priya"]
    assert cli("rollback", "v1").status == 0 and contacts(mem) == ["Marcus"]
    assert cli("diff", "1", "--json").json["opened"] == []
    cli("branch", "other")
    assert cli("drop-branch", "other").status == cli("drop-snapshot", "v1").status == 0
    assert mem.branches() == mem.snapshots() == []


def test_policy_review_and_forgetting(cli, mem):
    rules = ("min-confidence=0.5", "untrusted_authors=web,7", 'lifetimes={"working": 60}')
    assert cli("set-policy", *rules).status == 0
    assert cli("policy", "--json").json["untrusted_authors"] == ["web", "7"]
    assert "has no 'colour'" in cli("set-policy", "colour=red").err
    contact(mem, "Dana", "2025-04-10", author="web", id="d")
    assert "its author is not trusted" in cli("review").out
    assert cli("review", "--approve", "d").status == 2
    assert "Dana" in cli("review", "--approve", "d", "--reason", "checked").out
    fact = mem.facts()[0]
    assert cli("forget", fact.id, "--reason", "private").status == 0 and mem.facts() == []
    assert cli("restore", fact.id).status == 0 and mem.facts() == [fact]
    assert "forgotten: private" in cli("decisions").out
    mem.add_fact("Bot", "has", "a note", at="2020", memory_type="working")
    mem.add_fact("Bot", "has", "a plan", run="r", memory_type="working")
    assert cli("apply-retention", "--json").json["expired_episodes"] == 1
    assert cli("end-run", "r").status == 0 and objects(mem.facts()) == ["Dana"]


def test_erase_asks_first(cli, mem, monkeypatch):
    contact(mem, "Marcus", "2025-01-05", id="m")
    mem.add_fact("Bo", "has", "a van")
    assert cli("erase").status == 2
    for answer, status, left in (("", 1, 2), ("no\n", 1, 2), ("y\n", 0, 1)):
        monkeypatch.setattr("sys.stdin", io.StringIO(answer))
        ran = cli("erase", "--episode", "m")
        assert "destroys 1 episodes" in ran.err and (ran.status, len(mem.facts())) == (status, left)
    assert cli("erase", "--everything", "--yes", "--json").json["episodes"] == 1
    assert mem.facts() == []


def test_the_documented_example_holds_at_a_small_size(mem):
    safe_changes.run(mem, 400)
    assert objects(mem.facts("Account 20")) == ["Dana"]
