import pytest

from dragoman.library.database import Library
from tests.memory.helpers import Bench


@pytest.fixture
def bench(tmp_path):
    with Library() as library:
        yield Bench(library, tmp_path)
