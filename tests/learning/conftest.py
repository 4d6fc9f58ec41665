import pytest

from dragoman.library.database import Library


@pytest.fixture
def library():
    with Library() as opened:
        yield opened


@pytest.fixture(autouse=True)
def compiled_once(tmp_path_factory, monkeypatch):
    """JAX takes longer to compile a step than these tests take to train."""
    monkeypatch.setenv("JAX_COMPILATION_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "jax"))
