import pytest

from dragoman.alignment.aligner import Aligner
from tests.support import MODELS


@pytest.fixture(scope="module")
def aligner():
    with pytest.MonkeyPatch.context() as patch, Aligner() as aligner:
        patch.setenv("DRAGOMAN_MODELS", str(MODELS))
        aligner.start()
        yield aligner
