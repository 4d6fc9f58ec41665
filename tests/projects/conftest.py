from functools import partial

import pytest

from dragoman.library.database import Library
from tests.projects.jobs import Work


@pytest.fixture
def library():
    with Library() as opened:
        yield opened


@pytest.fixture
def start(library, tmp_path):
    return partial(Work.start, library, tmp_path)
