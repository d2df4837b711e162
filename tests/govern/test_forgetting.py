"""Forgetting and restoring, by hand and by rule."""

from datetime import UTC, datetime, timedelta

import pytest

from graphmem import Conflict
from tests.govern.helpers import contact, contacts, recalled
from tests.helpers import objects


def ago(days):
    return datetime.now(UTC) - timedelta(days=days)


def test_forget_hides_a_fact_and_its_passage_and_keeps_the_record(mem):
    said = mem.add("Vera is_in Oslo; Vera suffers_from gout")
    fact = mem.facts(object="gout")[0]
    mem.forget(fact.id, reason="private", author="vera")
    seen = recalled(mem, "Vera gout") + mem.summary("Vera").text
    assert "gout" not in seen and "Oslo" in seen and objects(mem.facts()) == ["Oslo"]
    assert mem.explain(fact.id).fact.forgotten and "gout" in mem.episode(said.episode_id).text
    last = mem.decisions()[-1]
    assert (last.verdict, last.why, last.by) == ("forgotten", "forgotten: private", "vera")
    assert objects(mem.diff(said.commit).forgotten) == ["gout"]
    with pytest.raises(Conflict, match="already forgotten"):
        mem.forget(fact.id, reason="again")
    mem.restore(fact.id)
    assert fact in mem.facts() and "gout" in mem.recall("gout").episodes[0].text
    with pytest.raises(Conflict, match="not forgotten"):
        mem.restore(fact.id)


def test_forgetting_a_value_does_not_bring_back_the_one_before(mem):
    contact(mem, "Marcus", "2025-01-05")
    mem.forget(contact(mem, "Dana", "2025-04-10").opened[0].id, reason="private")
    assert contacts(mem) == []


def test_forgetting_a_corrected_fact_hides_the_text_that_first_gave_it(mem):
    first = mem.add("Vera suffers_from gout").opened[0]
    mem.forget(mem.correct(first.id, t_valid="2020").opened[0].id, reason="private")
    assert "gout" not in recalled(mem, "gout")


def test_working_memory_ends_with_its_run(mem):
    mem.add("Bot is_doing a draft", run="1", memory_type="working")
    mem.add("Scratch notes on the draft.", run="1", memory_type="working")
    mem.add("Pia is_in Oslo", run="1")
    mem.add("Bot is_reading mail", run="2", memory_type="working")
    mem.end_run("1")
    assert objects(mem.facts()) == ["Oslo", "mail"] and "draft" not in recalled(mem, "draft")
    assert mem.end_run("1").episode_id is None


def test_the_end_of_a_run_spares_what_is_pinned(mem):
    mem.pin(mem.add_fact("Bot", "has", "a plan", run="1", memory_type="working").opened[0].id)
    mem.end_run("1")
    assert objects(mem.facts()) == ["a plan"]


@pytest.mark.parametrize("by", ["run", "lifetime"])
def test_corrected_working_memory_ends_too(mem, by):
    mem.set_policy(lifetimes={"working": timedelta(microseconds=1)})
    for subject, type in (("Bot", "working"), ("Pia", None)):
        fact = mem.add_fact(subject, "is_at", "step 1", run="1", memory_type=type).opened[0]
        mem.correct(fact.id, object="step 2", run="1")
    mem.end_run("1") if by == "run" else mem.apply_retention()
    assert [fact.subject for fact in mem.facts()] == ["Pia"]


def test_lifetimes_spare_what_is_young_pinned_restored_or_has_another_source(mem):
    mem.set_policy(lifetimes={"working": timedelta(days=2)})
    old = {"at": ago(3), "memory_type": "working"}
    draft = mem.add("Bot is_doing a draft", **old).opened[0]
    mem.add_fact("Bot", "has", "a young note", at=ago(1), memory_type="working")
    mem.pin(mem.add_fact("Bot", "has", "a pinned note", **old).opened[0].id)
    mem.add_fact("Pia", "speaks", "Danish", **old)
    mem.add_fact("Pia", "speaks", "Danish", at=ago(900), memory_type="profile")
    assert mem.apply_retention().expired_episodes == 2
    assert objects(mem.facts()) == ["Danish", "a pinned note", "a young note"]
    mem.restore(draft.id)
    assert mem.apply_retention().expired_episodes == 0
    assert mem.recall("draft").episodes[0].text == "Bot is_doing a draft"


def test_decay_spares_what_is_used_new_or_lasting_and_can_be_undone(mem):
    for thing in ("unused", "used"):
        mem.add_fact("Pia", "saw", thing, at=ago(120))
    mem.add_fact("Pia", "saw", "new", at=ago(90))
    mem.add_fact("Pia", "saw", "profile", at=ago(900), memory_type="profile")
    with mem.guard(mem.facts(object="used"), action="mentioned it"):
        pass
    assert mem.apply_retention().decayed == []
    assert objects(mem.apply_retention(half_life=timedelta(days=30)).decayed) == ["unused"]
    assert len(mem.facts()) == 3
    mem.undo(author="retention")
    assert len(mem.facts()) == 4
