"""These need PyTorch: run scripts/test-torch."""

import pytest

from graphmem import Memory, ModelError
from graphmem.embed.reranker import CrossEncoder

pytestmark = pytest.mark.torch


def test_the_cross_encoder_favours_the_fact_that_answers():
    with Memory(":memory:") as mem:
        for predicate, object in (("drives", "a Volvo"), ("owns", "a beagle"), ("likes", "tea")):
            mem.add_fact("Pia", predicate, object)
        found = mem.recall("What breed is Pia's dog?", limit=2, reranker=CrossEncoder()).facts
    assert (len(found), found[0].object) == (2, "a beagle")
    assert found[0].signals["reranker"] > 0


def test_a_folder_without_a_model_is_named_in_the_error(tmp_path):
    with pytest.raises(ModelError, match=f"cannot load .*{tmp_path.name}"):
        CrossEncoder(str(tmp_path)).score("query", ["text"])
