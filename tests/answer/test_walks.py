"""Neighbours, paths and the networkx graph."""

import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphmem import InvalidInput, Memory
from tests.helpers import objects

sqlite_only = pytest.mark.parametrize("place", ["sqlite"], indirect=True)


@pytest.fixture
def town(mem):
    facts = "Ila works_at Corvo; Teo works_at Corvo; Teo lives_in Porto; Ila age 40; Rui age 40"
    mem.add_many(
        dict(zip(("subject", "predicate", "object"), fact.split(), strict=True), t_valid="2020")
        for fact in facts.split(";")
    )
    mem.add_fact("Ila", "works_at", "Halden", t_valid="2024-01-01")
    return mem


def test_neighbours_come_nearest_first_and_stop_at_literals(town):
    assert sorted(objects(town.neighbours("Ila", hops=3))) == ["40", "Halden"]
    then = town.neighbours("Ila", hops=3, as_of="2021-01-01")
    assert objects(then) == ["40", "Corvo", "Corvo", "Porto"]
    assert town.neighbours("Ila", hops=3, limit=3, as_of="2021-01-01") == then[:3]
    assert objects(town.neighbours("Ila", predicate="works_at", believed_at=1)) == ["Corvo"]
    assert town.neighbours("Nobody") == []


def test_paths_run_in_either_direction_at_the_given_time(town):
    (path,) = town.paths("Ila", "Porto", as_of="2021-01-01")
    assert [fact.subject for fact in path] == ["Ila", "Teo", "Teo"]
    assert town.paths("Ila", "Porto", as_of="2021-01-01", hops=2) == []
    assert town.paths("Ila", "Porto") == []
    assert town.paths("Ila", "Rui") == []
    assert len(town.paths("Ila", "40")) == 1
    with pytest.raises(InvalidInput, match="hops"):
        town.paths("Ila", "Rui", hops=7)


def test_the_networkx_graph_holds_the_facts_of_its_times(town):
    for times in ({}, {"as_of": "2021-01-01"}, {"believed_at": 1}, {"believed_at": 0}):
        graph = town.to_networkx(**times)
        assert {
            (graph.nodes[a]["name"], edge["predicate"], graph.nodes[b]["name"], key)
            for a, b, key, edge in graph.edges(keys=True, data=True)
        } == {(f.subject, f.predicate, f.object, f.id) for f in town.facts(**times)}


@sqlite_only
def test_the_commands_walk_the_graph(town, cli):
    assert len(cli("neighbours", "Teo", "--hops", "2", "--json").json) == 2
    assert "Teo works at Corvo" in cli("paths", "Ila", "Teo", "--as-of", "2021-01-01").out
    assert cli("paths", "Ila", "Teo").out == "No path.\n"


@settings(max_examples=60)
@given(st.sets(st.tuples(*[st.sampled_from("abcdefg")] * 2), max_size=14), st.integers(1, 6))
def test_paths_are_the_simple_paths_that_networkx_finds(edges, hops):
    with Memory(":memory:") as mem:
        facts = [("a", "b"), ("f", "g"), *sorted(edges)]
        mem.add_many({"subject": a, "predicate": "knows", "object": b} for a, b in facts)
        graph = networkx.MultiGraph()
        graph.add_edges_from((f.subject, f.object, f.id, {}) for f in mem.facts())
        expected = networkx.all_simple_edge_paths(graph, "a", "g", cutoff=hops)
        found = [[fact.id for fact in path] for path in mem.paths("a", "g", hops=hops, limit=9999)]
        assert sorted(found) == sorted([key for *_, key in path] for path in expected)
        assert found == sorted(found, key=len)
