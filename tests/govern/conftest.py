import pytest

from tests.helpers import WordExtractor


@pytest.fixture
def mem(open_memory):
    """Whatever a test does, the facts must still follow from the claims."""
    mem = open_memory(extractor=WordExtractor())
    mem.define("main_contact", cardinality="one")
    yield mem
    assert mem.verify().problems == []
