"""A small memory returns nearly everything. A guard checks what bears on the question."""

import pytest

from tests.derive.support import passes, trips
from tests.helpers import objects

QUESTION = "Who is the account contact for Acme?"


@pytest.fixture
def small(local):
    for id, text in {
        "acme": "Marcus is the account contact for Acme.",
        "marcus": "Marcus lives in Oslo.",
        "globex": "Zed is the account contact for Globex.",
        "bob": "Bob lives in Paris.",
    }.items():
        local.add(text, at="2025-01-05", id=id, run=id)
    return local


def test_a_change_to_what_only_filled_a_recall_does_not_trip_it(small):
    recall = small.recall(QUESTION)
    assert {"Paris", "Zed"} < set(objects(recall.facts))
    small.add("Bob moved to Rome.")
    small.undo(run="globex")
    small.erase(episode="bob")
    action = passes(small, recall)
    assert sorted(objects(action.facts)) == ["Marcus", "Oslo"]
    assert sorted(action.episode_ids) == ["acme", "marcus"]


def test_every_recalled_fact_is_checked_when_the_facts_are_given(small):
    recall = small.recall(QUESTION)
    small.add("Bob moved to Rome.")
    assert trips(small, recall, recall.facts) == ["replaced"]


def test_a_weak_match_is_checked_if_a_chain_of_facts_ties_it_to_a_strong_one(small):
    (far,) = small.add_fact("Oslo", "twinned_with", "Vilnius").opened
    recall = small.recall(QUESTION)
    small.retract(far.id)
    assert trips(small, recall) == ["withdrawn"]


def test_a_weak_match_is_checked_if_the_action_names_it(small):
    recall = small.recall(QUESTION)
    small.add("Bob moved to Rome.")
    assert trips(small, recall, action="post Marcus's parcel to Paris") == ["replaced"]


def test_a_weak_match_is_checked_if_its_passage_speaks_of_a_strong_one(small):
    small.add("Ila lives in Porto. Ask her first, whenever it concerns Marcus!", at="2025-01-05")
    recall = small.recall(QUESTION)
    small.add("Ila moved to Rome.")
    assert trips(small, recall) == ["replaced"]


def test_all_is_checked_when_nothing_matches_by_a_word_or_a_name(small):
    recall = small.recall("whom should I write to?")
    small.add("Bob moved to Rome.")
    assert trips(small, recall) == ["replaced"]


def test_what_a_pinned_passage_states_is_never_padding(small):
    small.pin("bob")
    recall = small.recall(QUESTION)
    small.add("Bob moved to Rome.")
    assert trips(small, recall) == ["replaced"]
