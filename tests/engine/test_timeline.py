"""The pure rules, on small integers."""

from hypothesis import example, given, settings
from hypothesis import strategies as st

from graphmem.graph.derivation import succession
from graphmem.graph.lanes import position_of
from graphmem.rows import ClaimRow
from graphmem.timeline import OPEN, derive
from tests import naive


def claim(value, start, end=None, *, said=0, **more):
    return ClaimRow("episode", "s", "s", "p", value, value, said, start, end, **more)


def ending(value, end, **more):
    return claim(value, None, end, **more)


def numbered(claims):
    return [c._replace(origin=f"{n:03}") for n, c in enumerate(claims)]


def spans(*claims, one=True):
    derived = derive(numbered(claims), one=one)
    return [(s.value, s.start, None if s.end == OPEN else s.end) for s in derived]


def test_an_ending_at_a_start_wins_only_if_said_later():
    assert spans(claim("a", 1), ending("a", 1)) == []
    assert spans(ending("a", 1), claim("a", 1)) == [("a", 1, None)]


def test_episode_time_settles_a_tie_before_arrival_does():
    assert spans(claim("a", 1, said=9), claim("b", 1, said=2)) == [("a", 1, None)]


def test_an_open_claim_that_starts_at_a_stated_end_goes_on():
    assert spans(claim("a", 3), claim("a", 1, 3)) == [("a", 1, None)]


def test_the_temporary_claim_that_starts_later_shows():
    assert spans(claim("a", 1, 9, temporary=True), claim("b", 3, 5, temporary=True)) == [
        ("a", 1, 3),
        ("b", 3, 5),
        ("a", 5, 9),
    ]


def test_a_new_value_at_the_start_of_a_cover_does_not_cut_it():
    assert spans(claim("b", 3, 5, temporary=True), claim("c", 3)) == [("b", 3, 5), ("c", 5, None)]


def test_an_implied_end_cuts_no_other_claim():
    assert spans(claim("a", 1), claim("a", 3, 5, implied_end=True)) == [("a", 1, None)]


def test_a_vague_start_falls_after_a_rival_said_earlier_inside_its_window():
    assert spans(claim("a", 15, said=15), claim("b", 10, said=30, latest=20)) == [
        ("a", 15, 16),
        ("b", 16, None),
    ]


def test_a_vague_start_stays_before_a_rival_said_later():
    assert spans(claim("a", 15, said=40), claim("b", 10, said=30, latest=20)) == [
        ("b", 10, 15),
        ("a", 15, None),
    ]


def test_a_vague_ending_falls_after_a_start_said_earlier_inside_its_window():
    assert spans(claim("a", 15, said=15), ending("a", 10, said=30, latest=20)) == [("a", 15, 16)]


def test_a_span_knows_its_sources_and_its_closer():
    first, repeat, rival = numbered([claim("a", 1), claim("a", 2), claim("b", 4)])
    span = derive([rival, repeat, first], one=True)[0]
    assert (span.sources, span.closer) == ([first, repeat], rival)


@st.composite
def claims(draw):
    value, time = draw(st.sampled_from("abc")), draw(st.integers(0, 9))
    end, said = time + draw(st.integers(1, 5)), draw(st.integers(0, 2))
    return draw(
        st.sampled_from(
            [
                claim(value, time, said=said),
                claim(value, time, end, said=said),
                claim(value, time, end, said=said, temporary=True),
                ending(value, time, said=said),
            ]
        )
    )


@settings(max_examples=600)
@given(st.lists(claims(), max_size=9), st.booleans())
def test_the_rules_agree_with_asking_each_instant_alone(some, one):
    said = [
        naive.Said(c.object, c.t_valid, c.t_invalid, c.temporary, (c.said, n))
        for n, c in enumerate(some)
    ]
    assert sorted(spans(*some, one=one), key=lambda s: s[:2]) == naive.spans(said, one)


@settings(max_examples=600)
@given(st.lists(claims(), max_size=4), st.booleans())
@example([claim("a", 1, 3), claim("b", 3, 9), claim("a", 5)], True)
def test_the_short_cut_for_plain_successions_gives_what_the_rules_give(some, one):
    placed = [c._replace(position=position_of(c)) for c in numbered(some)]
    quick = succession(placed, one=one)
    assert quick is None or quick == derive(placed, one=one)
