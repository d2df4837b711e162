"""A write derives only part of a long lane; the result must be that of deriving it all."""

import random
from datetime import UTC, datetime, timedelta

import pytest

from graphmem import Memory
from graphmem.extract.protocol import Extraction, Proposal
from graphmem.graph import windows

ZERO = datetime(2000, 1, 1, tzinfo=UTC)


class Dice:
    """Proposes claims of every shape for one slot, at random."""

    name = "dice"

    def __init__(self, seed):
        self.random = random.Random(seed)

    def extract(self, passages, ontology):
        return [Extraction(proposals=[self.proposal()]) for _ in passages]

    def proposal(self):
        start = ZERO + timedelta(days=self.random.randrange(300))
        end = start + timedelta(days=self.random.randint(1, 12))
        shapes = [
            *[{"t_valid": start}] * 9,
            {"t_valid": start, "t_invalid": end},
            {"t_valid": start, "t_invalid": end, "temporary": True},
            {"t_valid": start, "latest": end},
            {"kind": "ends", "t_invalid": start},
            {"kind": "ends", "t_invalid": start, "latest": end, "predicate": None},
            {"kind": "ends", "t_invalid": start, "predicate": None},
        ]
        fields = {"predicate": "works_at", **self.random.choice(shapes)}
        return Proposal(subject="Ila", object=self.random.choice("ABCD"), span=(0, 1), **fields)


class Flat:
    name = "flat"

    def embed(self, texts):
        return [[1.0, 0.0]] * len(texts)


@pytest.mark.parametrize("seed", range(4))
def test_windowed_writes_equal_a_whole_derivation(seed, monkeypatch):
    narrowed, narrow = [], windows._narrow
    monkeypatch.setattr(windows, "_narrow", lambda *a: narrowed.append(narrow(*a)) or narrowed[-1])
    dice = Dice(seed)
    with Memory(":memory:", extractor=dice, embedder=Flat()) as mem:
        for step in range(150):
            mem.add("x", at=ZERO + timedelta(days=dice.random.randrange(300)))
            if step % 10 == 9 and (facts := mem.history("Ila")):
                mem.retract(dice.random.choice(facts).id)
            assert mem.verify().problems == []
    assert narrowed.count(True) > 50
