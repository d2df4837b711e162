import pytest


@pytest.fixture
def local(sqlite_place):
    """For behaviour that no store has a part in."""
    with sqlite_place.open() as mem:
        yield mem
