import pytest

from tests.importing.support import Owning


@pytest.fixture
def extractor():
    return Owning()


@pytest.fixture
def local(sqlite_place, extractor):
    """For tests of reading, where the store makes no difference."""
    with sqlite_place.open(extractor=extractor) as memory:
        yield memory


@pytest.fixture
def write(tmp_path):
    def write_(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_
