"""Damaged models, indexes and libraries, and a download that breaks off, as the real command meets them."""

import os
import random
import shutil
import subprocess
import time

import pytest

from dragoman.library.database import FILE_NAME
from dragoman_models.catalogue import ENCODER
from dragoman_models.installing import ensure_encoder
from tests.faults.commands import DRAGOMAN, assert_kept, refusal, run, success
from tests.models.conftest import hub, models  # noqa: F401
from tests.support import T5_SMALL

TRANSLATE = f"translate b.html --from en --to de --model {T5_SMALL}"


def overwrite(path, at=0.5, length=4096):
    """In a copy of its own, as the file may be a link to a shared one."""
    data = bytearray(path.read_bytes())
    start = int(at * len(data))
    data[start : start + length] = random.Random(0).randbytes(len(data[start : start + length]))
    path.unlink()
    path.write_bytes(data)


def cut_short(path):
    data = path.read_bytes()
    path.unlink()
    path.write_bytes(data[: len(data) // 2])


@pytest.fixture
def own_models(t5_small, work, tmp_path, monkeypatch):
    for folder in (t5_small.folder, ensure_encoder()):
        shutil.copytree(folder, tmp_path / "models" / folder.name)
    monkeypatch.setenv("DRAGOMAN_MODELS", str(tmp_path / "models"))
    work.file("b.html", "<p>The <b>house</b> is small.</p>")
    yield tmp_path / "models"
    shutil.rmtree(tmp_path / "models")


@pytest.mark.parametrize("damage", [overwrite, cut_short])
def test_a_damaged_model_is_named_with_its_remedy_and_is_not_used(work, own_models, damage):
    damage(next(own_models.glob("*/words.weights")))
    done = run(TRANSLATE, work.folder)
    assert f"dragoman models install {ENCODER}" in done.stderr
    assert "the places of tags are guesses" in done.stderr
    (work.folder / "b.de.html").unlink()
    damage(next(own_models.glob("*/model.bin")))
    assert refusal(TRANSLATE, work.folder).endswith(f"dragoman models install {T5_SMALL}")
    assert not list(work.folder.glob("b.de*"))


def test_a_killed_download_leaves_no_model_and_goes_on_where_it_stopped(work, t5_small, hub, models):  # noqa: F811
    names = ["config.json", "model.bin", "shared_vocabulary.json", "source.spm"]
    hub.repositories["acme/t5"] = files = {name: (t5_small.folder / name).read_bytes() for name in names}
    hub.cut_after = 1 << 20
    with subprocess.Popen([*DRAGOMAN, "models", "install", "acme/t5"], stderr=subprocess.PIPE) as download:
        while hub.sent < 5 << 20:
            assert download.poll() is None, download.stderr.read()
            time.sleep(0.01)
        download.kill()
    assert "acme" not in success("models list", work.folder)
    hub.cut_after = None
    success("models install acme/t5", work.folder)
    assert hub.sent < sum(map(len, files.values())) + (3 << 20)
    work.file("b.txt", "The house is small.")
    success("translate b.txt --from en --to de --model acme/t5", work.folder)
    assert (work.folder / "b.de.txt").read_text(encoding="utf-8") == "Das Haus ist klein."


@pytest.mark.parametrize("damage", [overwrite, cut_short, os.unlink])
def test_a_damaged_index_changes_no_result(work, home, damage):
    success("tm import old memory.tmx", work.folder)
    search = "tm search old 'Check the pump p7 and valve v8 now' --from en --to de --json"
    before = success(search, work.folder)
    (index,) = (home / "indexes").glob("*.index")
    damage(index)
    assert "Pumpe p7" in before
    assert success(search, work.folder) == before


@pytest.mark.parametrize(
    "damage", [cut_short, lambda path: overwrite(path, 0), lambda path: overwrite(path, 0.1, 1 << 20)]
)
def test_a_damaged_library_is_named_and_its_backup_brings_the_work_back(work, home, damage):
    success("library backup", work.folder)
    damage(home / FILE_NAME)
    for line in ("project export job", "project translate job --engine copy", "tm import old memory.tmx"):
        assert "library restore" in refusal(line, work.folder)
    success("library restore", work.folder)
    assert_kept(work)


def test_damage_never_reaches_the_backups(work, home):
    """A page that no query happens to read would otherwise be copied until every sound backup had been rotated away."""
    success("tm import old memory.tmx", work.folder)
    shutil.rmtree(home / "backups")
    overwrite(home / FILE_NAME, 0.9, 3 * 4096)
    assert "damaged" in run("project set job --audience fitters", work.folder).stderr
    assert "damaged" in refusal("library backup", work.folder)
    assert not list(home.glob("backups/*.sqlite"))


def test_damaged_settings_are_named(work, home):
    (home / "settings.json").write_bytes(b"\0" * 100)
    assert "settings.json" in refusal("project confirm job 1", work.folder)
