import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from graphmem import Conflict, InvalidInput, Memory, MergeConflict, NotFound
from tests.govern.helpers import changes, contact, contacts, recalled
from tests.helpers import objects, timeline


def test_a_branch_reads_main_and_its_own_writes_and_main_sees_nothing(mem):
    mem.add("Acme main_contact Marcus", at="2025-01-05")
    branch = mem.branch("trial")
    assert isinstance(branch, Memory) and "Dana" not in recalled(branch, "contact")
    staged = branch.add("Acme main_contact Dana", at="2025-04-10", run="secret-run")
    mem.add_fact("Acme", "sells", "anvils")
    assert objects(branch.facts("Acme")) == ["Dana", "anvils"]
    assert branch.facts(object="Dana") == staged.opened
    assert contacts(branch, believed_at=staged.commit - 1) == ["Marcus"]
    assert branch.explain(staged.closed[0].id).closed_by.object == "Dana"
    assert sorted(objects(branch.recall("Acme contact").facts)) == ["Dana", "anvils"]
    assert "Dana" in branch.summary("Acme").text
    assert branch.verify().problems == []

    assert contacts(mem) == ["Marcus"] and mem.entities("Dana") == []
    assert "Dana" not in recalled(mem, "Dana") + mem.summary("Acme").text + str(mem.decisions())
    with pytest.raises(NotFound):
        mem.episode(staged.episode_id)
    assert changes(mem.diff("trial")) == [["Dana"], ["Marcus"], []]
    assert mem.diff("trial") == branch.diff("main") == mem.diff("main", "trial")
    assert mem.diff("trial") == mem.diff("trial", "main")
    branch.close()
    assert contacts(mem) == ["Marcus"]


def test_another_process_can_correct_a_branchs_fact_by_its_id(mem, open_memory):
    fact = contact(mem.branch("trial"), "Dana", "2025-04-10").opened[0]
    open_memory().branch("trial").correct(fact.id, object="Dina")
    assert contacts(mem.branch("trial")) == ["Dina"]


def test_a_merge_is_one_commit_and_ends_the_branch(mem):
    contact(mem, "Marcus", "2025-01-05")
    anvils = mem.add_fact("Acme", "sells", "anvils").opened[0]
    branch = mem.branch("trial")
    branch.add("Acme main_contact Dana", at="2025-04-10", run="r", id="dana")
    branch.retract(anvils.id, run="r")
    branch.alias("Dana", "Dee")
    diff = mem.diff("trial")
    assert changes(mem.merge("trial", dry_run=True)) == changes(diff)
    assert [b.name for b in mem.branches()] == ["trial"] and contacts(mem) == ["Marcus"]
    receipt = mem.merge("trial")
    assert changes(receipt) == changes(diff) == [["Dana"], ["Marcus"], ["anvils"]]
    assert contacts(mem, believed_at=receipt.commit - 1) == ["Marcus"]
    assert mem.entities("Dee")[0].name == "Dana" and mem.branches() == []
    assert mem.embed_pending() <= 2 and mem.recall("Dana").episodes[0].id == "dana"
    for call in (lambda: mem.merge("trial"), branch.facts, lambda: contact(branch, "X", "2026")):
        with pytest.raises(NotFound, match="already merged"):
            call()
    assert changes(mem.undo(run="r")) == [["Marcus", "anvils"], [], ["Dana"]]


def test_a_dropped_branch_takes_no_writes_even_if_its_name_is_used_again(mem):
    old = mem.branch("trial")
    contact(old, "Dana", "2025-04-10")
    mem.drop_branch("trial")
    with pytest.raises(NotFound, match="dropped"):
        contact(old, "Eve", "2025-05-01")
    new = mem.branch("trial")
    with pytest.raises(NotFound, match="ended"):
        contact(old, "Eve", "2025-05-01")
    assert new.facts() == mem.facts() == []


@pytest.mark.parametrize(
    ("side", "history"),
    [
        ("main", ["Marcus", "Priya"]),
        ("branch", ["Marcus", "Dana"]),
        ("both", ["Marcus", "Dana", "Priya"]),
    ],
)
def test_a_slot_changed_on_both_lines_waits_for_a_choice(mem, side, history):
    contact(mem, "Marcus", "2025-01-05")
    branch = mem.branch("trial")
    branch.add("Acme main_contact Dana", at="2025-04-10")
    branch.add_fact("Acme", "sells", "anvils")
    last = mem.add("Acme main_contact Priya", at="2025-06-01")
    with pytest.raises(MergeConflict, match="Acme main_contact") as refusal:
        mem.merge("trial")
    (conflict,) = refusal.value.conflicts
    assert (objects(conflict.main), objects(conflict.branch)) == (["Priya", "Marcus"], ["Dana"])
    assert mem.verify().commit == last.commit
    mem.merge("trial", prefer={conflict.id: side})
    assert objects(mem.history("Acme", "main_contact")) == history
    assert objects(mem.facts("Acme", "sells")) == ["anvils"] and mem.review() == []
    assert {e.text.split()[-1] for e in mem.recall("Acme").episodes} == {*history[1:], "anvils"}


def test_the_same_change_on_both_lines_is_no_conflict(mem):
    branch = mem.branch("trial")
    for line in (branch, mem):
        contact(line, "Dana", "2025-04-10")
        line.add_fact("Acme", "sells", "anvils", id="shared", at="2025-01-01")
    assert changes(mem.merge("trial")) == [[], [], []]
    assert [len(fact.sources) for fact in mem.facts()] == [1, 2]


def test_an_id_with_two_meanings_stops_a_merge_until_one_is_undone(mem):
    branch = mem.branch("trial")
    branch.add_fact("Acme", "sells", "anvils", id="x")
    mem.add_fact("Acme", "sells", "rockets", id="x")
    with pytest.raises(Conflict, match="'x'"):
        mem.merge("trial")
    branch.undo(episode="x")
    mem.merge("trial")
    assert objects(mem.facts()) == ["rockets"]


def test_leaving_an_organisation_crosses_the_lines_in_both_directions(mem):
    mem.add_fact("Marcus", "works_at", "Acme", t_valid="2020")
    branch = mem.branch("trial")
    branch.add_fact("Dana", "works_at", "Acme", t_valid="2021")
    branch.end_fact("Marcus", None, "Acme", t_invalid="2024")
    mem.end_fact("Dana", None, "Acme", t_invalid="2023")
    ended = [[("Acme", "2020-01-01", "2024-01-01")], [("Acme", "2021-01-01", "2023-01-01")]]
    for line in (branch, mem.branch("trial")):
        assert [timeline(line, name) for name in ("Marcus", "Dana")] == ended
    assert objects(mem.facts("Marcus")) == ["Acme"]
    mem.merge("trial")
    assert [timeline(mem, name) for name in ("Marcus", "Dana")] == ended


def test_forgetting_and_defining_on_a_branch_reach_main_only_by_a_merge(mem):
    pia = mem.add("Pia is_in Oslo", at="2020").opened[0]
    mem.add("Al is_fond_of tea", at="2020")
    branch = mem.branch("trial")
    branch.forget(pia.id, reason="private")
    branch.define("is_fond_of", cardinality="one")
    mem.add("Al is_fond_of rum", at="2021")
    assert "Oslo" not in recalled(branch, "Oslo") and "Oslo" in recalled(mem, "Oslo")
    assert objects(mem.diff("trial").forgotten) == ["Oslo"]
    mem.merge("trial", prefer="both")
    assert objects(mem.facts()) == ["rum"] and "Oslo" not in recalled(mem, "Oslo")


def test_a_merge_does_not_bring_back_what_main_has_since_forgotten(mem):
    fact = mem.add("Vera suffers_from gout").opened[0]
    branch = mem.branch("trial")
    branch.forget(fact.id)
    branch.restore(branch.history("Vera")[0].id)
    mem.forget(fact.id, reason="private")
    mem.merge("trial")
    assert mem.facts() == [] and "gout" not in recalled(mem, "gout")


@pytest.mark.parametrize("rejecting", ["main", "branch"])
def test_a_claim_that_one_line_approves_and_the_other_rejects_stays_out(mem, rejecting):
    mem.set_policy(approval_predicates=["main_contact"])
    mem.add("Acme main_contact Dana")
    (item,) = mem.review()
    for name, line in (("branch", mem.branch("trial")), ("main", mem)):
        (line.reject if name == rejecting else line.approve)(item.id)
    assert rejecting == "main" or "Dana" not in recalled(mem.branch("trial"), "Dana")
    mem.merge("trial")
    assert mem.facts() == mem.review() == [] and "Dana" not in recalled(mem, "Dana")


def test_a_branch_follows_what_main_forgets_of_a_text_that_both_have_ruled_on(mem):
    mem.add("Vera is_in Oslo; Vera suffers_from gout; Vera works_at Acme")
    branch = mem.branch("trial")
    before = branch.forget(mem.facts(object="Oslo")[0].id)
    assert "gout" in recalled(branch, "Vera")
    gout = mem.facts(object="gout")[0]
    mem.forget(gout.id)
    for handle in (branch, mem.branch("trial")):
        seen = recalled(handle, "Vera")
        assert "gout" not in seen and "Oslo" not in seen and "Acme" in seen
    assert "gout" in branch.recall("Vera", believed_at=before.commit).episodes[0].text
    mem.restore(gout.id)
    assert "gout" in branch.recall("Vera").episodes[0].text


def test_an_undo_that_loses_a_merge_leaves_its_episode_standing(mem):
    mem.add("Acme main_contact Marcus", at="2025-01-05", run="r")
    mem.branch("trial").undo(run="r")
    contact(mem, "Dana", "2025-04-10")
    mem.merge("trial", prefer="main")
    assert "Marcus" in recalled(mem, "Marcus", as_of="2025-02-01")
    assert changes(mem.undo(run="r")) == [[], [], ["Marcus"]]


def test_a_definition_on_a_branch_replaces_an_earlier_one_of_mains(mem):
    branch = mem.branch("trial")
    for year, owner in (("2020", "Al"), ("2021", "Bo")):
        mem.add_fact("Van", "driver", owner, t_valid=year)
    branch.define("driver", cardinality="one")
    assert objects(branch.facts()) == ["Bo"]
    mem.merge("trial")
    assert objects(mem.facts()) == ["Bo"]


def test_an_empty_preference_is_no_choice(mem):
    mem.branch("trial")
    with pytest.raises(InvalidInput, match="prefer"):
        mem.merge("trial", prefer="")


def test_a_merge_follows_entities_that_main_has_merged_meanwhile(mem):
    mem.add_fact("Acme", "sells", "anvils")
    mem.branch("trial").add_fact("Acme", "sells", "rockets")
    mem.merge_entities("Acme", into="Acme Group")
    mem.merge("trial")
    assert {fact.subject for fact in mem.facts()} == {"Acme Group"} and len(mem.facts()) == 2


def test_what_concerns_the_whole_namespace_is_refused_on_a_branch(mem):
    receipt = contact(mem, "Marcus", "2025-01-05")
    branch = mem.branch("trial")
    for call in (
        lambda: branch.snapshot("s"),
        lambda: branch.rollback(0),
        lambda: branch.branch("inner"),
        lambda: branch.merge("trial"),
        lambda: branch.drop_branch("trial"),
        lambda: branch.set_policy(min_confidence=0),
        lambda: branch.merge_entities("Acme", into="Corvo"),
        lambda: branch.erase(episode=receipt.episode_id),
        lambda: branch.export("no-such-folder/branch.jsonl"),
    ):
        with pytest.raises(InvalidInput, match="main only"):
            call()


def test_a_new_embedder_replaces_a_branchs_vectors_too(mem):
    class Lengths:
        name = "lengths"

        def embed(self, texts):
            return [[1.0, len(text)] for text in texts]

    branch = mem.branch("trial")
    branch.add("Pia is_in Oslo")
    with pytest.raises(InvalidInput, match="on main"):
        branch.reembed(Lengths())
    mem.reembed(Lengths())
    assert objects(mem.branch("trial").recall("Pia").facts) == ["Oslo"]


def test_a_write_that_races_a_merge_lands_or_is_refused(mem, open_memory):
    branch, acknowledged, started = open_memory().branch("trial"), [], threading.Event()

    def write():
        with pytest.raises(NotFound, match="merged"):
            for number in itertools.count():
                branch.add_fact("Pia", "counts", number)
                acknowledged.append(str(number))
                started.set()
                time.sleep(0.002)

    with ThreadPoolExecutor() as pool:
        writer = pool.submit(write)
        started.wait(60)
        mem.merge("trial")
        writer.result()
    assert objects(mem.facts()) == acknowledged != []


def test_an_export_carries_branches_and_snapshots(mem, open_memory, tmp_path):
    contact(mem, "Marcus", "2025-01-05")
    mem.snapshot("v1")
    contact(mem.branch("trial"), "Dana", "2025-04-10")
    mem.export(tmp_path / "all.jsonl")
    copy = open_memory("-copy")
    copy.import_file(tmp_path / "all.jsonl")
    assert copy.branch("trial").history("Acme") == mem.branch("trial").history("Acme")
    copy.merge("trial")
    assert changes(copy.diff("v1")) == [["Dana"], ["Marcus"], []]
    assert contacts(mem.branch("trial")) == ["Dana"]
