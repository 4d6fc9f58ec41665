import pytest

AFFIXES = "SET UTF-8\nTRY esianrtolé\nMAP 2\nMAP eéèêë\nMAP aàâä\nSFX S Y 1\nSFX S 0 s .\n"
WORDS = "le la de est sur et bouilloire/S élève/S eau chaude etc. l'eau table/S remplissez Paris".split()


@pytest.fixture(autouse=True)
def no_system_dictionaries(monkeypatch):
    monkeypatch.setenv("DICPATH", "")


@pytest.fixture
def dictionary_files():
    return AFFIXES.encode(), "\n".join([str(len(WORDS)), *WORDS]).encode()


@pytest.fixture
def french(tmp_path, monkeypatch, dictionary_files):
    """A small French dictionary as the system's only one."""
    folder = tmp_path / "system"
    folder.mkdir()
    for suffix, data in zip((".aff", ".dic"), dictionary_files, strict=True):
        (folder / f"fr_FR{suffix}").write_bytes(data)
    monkeypatch.setenv("DICPATH", str(folder))
    return folder / "fr_FR.dic"
