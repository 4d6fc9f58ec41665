import pytest

from dragoman.operations.context import JobContext
from tests.projects.conftest import library, start

__all__ = ["library", "start"]


@pytest.fixture
def context():
    with JobContext() as opened:
        yield opened
