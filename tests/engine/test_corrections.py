import pytest

from graphmem import Conflict, InvalidInput
from tests.helpers import objects, timeline


@pytest.fixture(autouse=True)
def _sound(mem):
    mem.define("role", cardinality="one")
    yield
    assert mem.verify().problems == []


def hold(mem, name, start, end=None, **more):
    return mem.add_fact("Desk", "role", name, t_valid=start, t_invalid=end, **more)


def fact(mem, name, nth=0):
    return [fact for fact in mem.history("Desk") if fact.object == name][nth]


def test_retracting_a_successor_reopens_what_it_closed(mem):
    hold(mem, "Marcus", "2025-01-01")
    hold(mem, "Dana", "2025-04-01")
    receipt = mem.retract(fact(mem, "Dana").id, reason="wrong account")
    assert timeline(mem, "Desk") == [("Marcus", "2025-01-01", None)]
    assert (objects(receipt.opened), objects(receipt.withdrawn)) == (["Marcus"], ["Dana"])
    told = mem.explain(receipt.withdrawn[0].id)
    assert (told.expired_by, told.evidence[0].withdrawn) == ("retract: wrong account", True)


def test_each_belief_keeps_the_end_believed_then(mem):
    opened = hold(mem, "Ada", "2020-01-01")
    first = mem.correct(fact(mem, "Ada").id, t_invalid="2024-01-01")
    second = mem.correct(fact(mem, "Ada").id, t_invalid="2022-01-01")
    ends = [timeline(mem, "Desk", believed_at=r.commit)[0][2] for r in (opened, first, second)]
    assert ends == [None, "2024-01-01", "2022-01-01"]


def test_an_ending_can_be_moved_later_or_lifted(mem):
    hold(mem, "Ada", "2020-01-01")
    mem.end_fact("Desk", "role", "Ada", t_invalid="2021-01-01")
    mem.correct(fact(mem, "Ada").id, t_invalid="2022-01-01")
    assert timeline(mem, "Desk") == [("Ada", "2020-01-01", "2022-01-01")]
    mem.correct(fact(mem, "Ada").id, t_invalid=None)
    assert timeline(mem, "Desk") == [("Ada", "2020-01-01", None)]


def test_another_object_keeps_an_end_that_an_ending_set(mem):
    hold(mem, "Ada", "2020-01-01")
    mem.end_fact("Desk", "role", "Ada", t_invalid="2021-01-01")
    mem.correct(fact(mem, "Ada").id, object="Ava")
    assert timeline(mem, "Desk") == [("Ava", "2020-01-01", "2021-01-01")]


def test_an_end_set_by_a_successor_still_follows_the_successor(mem):
    hold(mem, "Markus", "2025-01-01")
    hold(mem, "Dana", "2025-04-01")
    mem.correct(fact(mem, "Markus").id, object="Marcus")
    mem.correct(fact(mem, "Dana").id, t_valid="2025-05-01")
    assert timeline(mem, "Desk") == [
        ("Marcus", "2025-01-01", "2025-05-01"),
        ("Dana", "2025-05-01", None),
    ]


def test_a_blocked_correction_names_the_claim_and_changes_nothing(mem):
    hold(mem, "Marcus", "2025-01-01")
    hold(mem, "Dana", "2025-04-01", id="handover")
    blocker, before = mem.explain(fact(mem, "Dana").id).evidence[0], mem.history("Desk")
    with pytest.raises(Conflict, match=f"{blocker.id}.*handover.*Dana"):
        mem.correct(fact(mem, "Marcus").id, t_invalid=None)
    assert mem.history("Desk") == before


def test_an_expired_id_cannot_be_written_through(mem):
    old = hold(mem, "Marcus", "2025-01-01").opened[0]
    hold(mem, "Dana", "2025-04-01")
    with pytest.raises(Conflict, match="current id"):
        mem.retract(old.id)


def test_a_correction_needs_a_change_and_a_real_interval(mem):
    id = hold(mem, "Ada", "2025-01-01", "2025-02-01").opened[0].id
    with pytest.raises(InvalidInput, match="nothing to correct"):
        mem.correct(id)
    with pytest.raises(InvalidInput, match="must be after"):
        mem.correct(id, t_valid="2025-03-01")


def test_another_span_of_the_same_value_is_untouched(mem):
    for name, start in (("Ada", "2021"), ("Ben", "2022"), ("Ada", "2023")):
        hold(mem, name, start)
    later = fact(mem, "Ada", 1)
    mem.retract(fact(mem, "Ada").id)
    assert mem.history("Desk")[1:] == [later]


@pytest.mark.parametrize("nth", [0, 1])
def test_one_side_of_a_cover_is_retracted_alone(mem, nth):
    hold(mem, "Alice", "2025-01-01")
    hold(mem, "Bob", "2025-03-03", "2025-03-17", temporary=True)
    expected = timeline(mem, "Desk")
    del expected[nth * 2]
    mem.retract(fact(mem, "Alice", nth).id)
    assert timeline(mem, "Desk") == expected


def test_a_corrected_cover_stays_temporary(mem):
    hold(mem, "Alice", "2025-01-01")
    hold(mem, "Bob", "2025-03-03", "2025-03-17", temporary=True)
    mem.correct(fact(mem, "Bob").id, t_invalid="2025-03-20")
    assert timeline(mem, "Desk")[1:] == [
        ("Bob", "2025-03-03", "2025-03-20"),
        ("Alice", "2025-03-20", None),
    ]


@pytest.mark.parametrize("temporary", [True, False])
def test_a_cover_hides_no_claim_for_its_own_value(mem, temporary):
    hold(mem, "Bob", "2025-03-03", "2025-03-17", temporary=temporary, id="first")
    hold(mem, "Bob", "2025-03-03", "2025-03-17", temporary=True, id="second")
    assert fact(mem, "Bob").sources == ["first", "second"]
    mem.retract(fact(mem, "Bob").id)
    assert mem.history("Desk") == []


def test_a_cover_cannot_be_corrected_across_a_new_underlying_value(mem):
    hold(mem, "Bob", "2025-03-03", "2025-03-17", temporary=True)
    hold(mem, "Carol", "2025-03-10", id="successor")
    before = mem.history("Desk")
    with pytest.raises(Conflict, match=r"successor.*Carol"):
        mem.correct(fact(mem, "Bob").id, t_invalid="2025-03-20")
    assert mem.history("Desk") == before


@pytest.mark.parametrize(
    ("nth", "change"), [(0, {"t_invalid": None}), (1, {"t_valid": "2025-03-10"})]
)
def test_a_correction_that_a_cover_would_hide_names_the_cover(mem, nth, change):
    hold(mem, "Alice", "2025-01-01")
    hold(mem, "Bob", "2025-03-03", "2025-03-17", temporary=True, id="leave")
    with pytest.raises(Conflict, match=r"leave.*Bob"):
        mem.correct(fact(mem, "Alice", nth).id, **change)
