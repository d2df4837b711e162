"""These need PyTorch: run scripts/test-torch."""

import numpy as np
import pytest

from graphmem.embed import embedder_named
from graphmem.embed.onnx import OnnxEmbedder
from graphmem.embed.sentence_transformers import SentenceTransformerEmbedder
from graphmem.errors import ModelError

pytestmark = pytest.mark.torch

TEXTS = ["Pia lives in Oslo.", "", "Zoë owns a 林雪 print", "The pump was serviced again. " * 90]


@pytest.fixture(scope="module")
def embedder():
    return embedder_named("sentence-transformers:sentence-transformers/all-MiniLM-L6-v2")


def test_a_question_is_nearest_to_its_answer(embedder):
    question, *facts = embedder.embed(["Where is her home?", "The build failed.", TEXTS[0]])
    assert np.argmax(np.array(facts) @ question) == 1


def test_the_default_embedder_gives_the_vectors_of_the_original_model(embedder):
    np.testing.assert_allclose(OnnxEmbedder().embed(TEXTS), embedder.embed(TEXTS), atol=1e-5)


def test_a_folder_without_a_model_is_named_in_the_error(tmp_path):
    with pytest.raises(ModelError, match=f"cannot load .*{tmp_path.name}"):
        SentenceTransformerEmbedder(str(tmp_path)).embed(["text"])
