from types import ModuleType

import pytest

from dragoman_models import unpacked as module
from dragoman_models.unpacked import lemmas, unpacked


@pytest.fixture
def library(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    library = ModuleType("words")
    library.__version__ = "1"
    return library


def test_a_table_is_unpacked_once_for_each_version(library, tmp_path):
    assert [unpacked("de", library, make) for make in (lambda: "first", lambda: "second")] == ["first", "first"]
    library.__version__ = "2"
    assert unpacked("de", library, lambda: "third") == "third"
    assert len(list(tmp_path.glob("cache/*"))) == 1


def test_a_damaged_or_missing_cache_changes_nothing(library, tmp_path):
    (tmp_path / "cache").touch()
    assert unpacked("de", library, lambda: "first") == "first"
    (tmp_path / "cache").unlink()
    unpacked("de", library, lambda: "first")
    (path,) = tmp_path.glob("cache/*")
    path.write_bytes(path.read_bytes().replace(b"first", b"wrong"))
    assert unpacked("de", library, lambda: "first") == "first"


def test_lemmas():
    assert (lemmas("de")["Häuser"], lemmas("zz")) == ("Haus", {})


def test_lemmas_that_are_not_for_paid_work_are_not_used():
    assert (lemmas("la"), lemmas("grc")) == ({}, {})
