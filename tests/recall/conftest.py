import pytest

from tests.helpers import WordExtractor
from tests.recall.support import WordEmbedder


@pytest.fixture
def mem(open_memory):
    return open_memory(embedder=WordEmbedder(), extractor=WordExtractor())


@pytest.fixture
def local(sqlite_place):
    """For rules of ranking and wording, which no store takes part in."""
    with sqlite_place.open(embedder=WordEmbedder(), extractor=WordExtractor()) as memory:
        yield memory
