import os
import random
import subprocess
import sys

from graphmem.derive import partition
from tests.derive.support import clique, links


def members(communities):
    return [sorted(community.members) for community in communities]


def team(name, size):
    return [f"{name} {n}" for n in range(size)]


def test_dense_groups_are_found_in_the_graph_as_of_a_time(mem):
    mem.add_many(links(*clique("Rower", 8), *clique("Baker", 6), ("Rower 1", "Baker 1")))
    mem.add_fact("Pia", "owns", "Skiff", t_valid="2020", t_invalid="2021")
    mem.add_fact("Olek", "headcount", 40)
    mem.add_fact("Vera", "headcount", 40)
    rowers, bakers = mem.communities()
    assert members([rowers, bakers]) == [team("Rower", 8), team("Baker", 6)]
    assert bakers.text.startswith("A group of 6 around Baker 0, Baker 1, Baker 2, Baker 3.\n")
    assert all(fact.text in bakers.text for fact in bakers.facts)
    assert len(bakers.facts) + bakers.omitted == 15
    assert members(mem.communities(as_of="2020-06-01")) == [["Pia", "Skiff"]]
    assert mem.communities(believed_at=0) == []


def test_every_process_finds_the_same_communities(sqlite_place, local):
    dice = random.Random(1)
    local.add_many(links(*((f"P {dice.randrange(80)}", f"P {n % 80}") for n in range(200))))
    command = [sys.executable, "-m", "graphmem", "communities", "--store", sqlite_place.address]
    printed = subprocess.run(
        [*command, "--namespace", sqlite_place.namespace],
        env={**os.environ, "PYTHONHASHSEED": "7"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert len(local.communities()) > 3
    assert printed.stdout.strip() == "\n\n".join(c.text for c in local.communities())


def test_a_part_of_the_graph_that_has_not_changed_is_not_divided_again(local, monkeypatch):
    local.add_many(links(*clique("Rower", 8), *clique("Baker", 6), ("Rower 1", "Baker 1")))
    local.consolidate()
    monkeypatch.delattr(partition, "_louvain")
    local.add_fact("Pia", "owns", "Skiff")
    assert [len(community.members) for community in local.communities()] == [8, 6, 2]
