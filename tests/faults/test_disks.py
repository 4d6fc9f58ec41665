"""A disk that is really full, and folders that are really read-only, in namespaces of the test's own."""

import os
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from tests.faults.commands import allowed, assert_kept, refusal, run, success
from tests.support import ROOT, T5_SMALL

pytestmark = allowed("unshare", "--map-root-user", "--mount", "mount", "-t", "tmpfs", "none", str(ROOT))


class Disk:
    """Commands see it at `path` when they run `within` it. The test sees it at `inside`."""

    def __init__(self, path, pid):
        self.path, self.inside = path, Path(f"/proc/{pid}/root{path}")
        self.within = [
            "nsenter",
            f"--target={pid}",
            "--user",
            "--mount",
            "--preserve-credentials",
            f"--wd={path.parent}",
        ]

    def leave(self, free):
        filler = self.inside / "filler"
        with suppress(OSError), filler.open("wb", buffering=0) as file:
            while True:
                file.write(bytes(1 << 20))
        os.truncate(filler, max(0, filler.stat().st_size - free))


@pytest.fixture
def disk(tmp_path):
    path = tmp_path / "disk"
    path.mkdir()
    script = 'mount -t tmpfs -o size=16m none "$0" && echo && read -r line'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        yield Disk(path, holder.pid)


@pytest.fixture
def owner():
    """Runs a command without root's right to ignore permissions."""
    return ["unshare", "--user"]


@pytest.mark.parametrize("free", [0, 200_000])
def test_a_library_on_a_full_disk_keeps_its_work_and_goes_on_when_there_is_room(work, home, disk, free):
    shutil.copytree(home, disk.inside / "home")
    work.file("long.txt", [f"Sentence number {number} is here" for number in range(3000)])
    options = {"env": os.environ | {"DRAGOMAN_HOME": str(disk.path / "home")}}
    lines = ["tm import old memory.tmx", "project add job long.txt", "library backup"]
    disk.leave(free)
    for line in lines:
        assert "full" in refusal(line, work.folder, disk.within, **options)
    disk.leave(1 << 30)
    for line in lines:
        success(line, work.folder, disk.within, **options)
    shutil.copytree(disk.inside / "home", home, dirs_exist_ok=True)
    assert_kept(work)
    assert "1500" in success("tm list", work.folder)


def test_a_delivery_onto_a_full_disk_leaves_the_earlier_file_and_no_other(work, disk):
    (disk.inside / "a.txt").write_text("Delivered yesterday", encoding="utf-8")
    disk.leave(0)
    for line in ("project export job", "translate a.txt --to de --engine copy", "library backup"):
        option = "-o " * (line != "library backup")
        assert "full" in refusal(f"{line} --force {option}{disk.path}/a.txt", work.folder, disk.within)
    assert sorted(path.name for path in disk.inside.iterdir()) == ["a.txt", "filler"]
    assert (disk.inside / "a.txt").read_text(encoding="utf-8") == "Delivered yesterday"


def test_a_full_temporary_folder_is_named(work, disk):
    disk.leave(20_000)
    line = "translate a.txt --from en --to de --engine none --tm memory.tmx"
    said = refusal(line, work.folder, disk.within, env=os.environ | {"TMPDIR": str(disk.path)})
    assert "full" in said
    assert str(disk.path) in said


def test_a_model_is_not_added_to_a_full_disk(work, disk, t5_small):
    options = {"env": os.environ | {"DRAGOMAN_MODELS": str(disk.path)}}
    said = refusal(f"models add {t5_small.folder}", work.folder, disk.within, **options)
    assert "full" in said or "free" in said
    assert sum(path.stat().st_size for path in disk.inside.rglob("*") if path.is_file()) == 0


def set_read_only(folder):
    for path in [*folder.rglob("*"), folder]:
        path.chmod(path.stat().st_mode & ~0o222)


def test_a_read_only_folder_is_named_before_the_work_and_another_can_be_chosen(work, owner, tmp_path_factory):
    set_read_only(work.folder)
    for line in ("translate a.txt --to de", "project export job", "library backup copy.sqlite"):
        assert "written to" in refusal(line, work.folder, owner)
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    success(f"project export job -o {elsewhere}", work.folder, owner)
    assert (elsewhere / "a.de.txt").read_text(encoding="utf-8").startswith("Bleibt erhalten")


def test_a_read_only_library_refuses_changes_and_files_are_still_translated(work, home, owner, t5_small):
    set_read_only(home)
    for line in ("tm import old memory.tmx", "project translate job --engine copy", "library backup"):
        said = refusal(line, work.folder, owner)
        assert str(home) in said
        assert "read-only" in said or "written to" in said
    work.file("b.txt", "The pump is broken.")
    success(f"translate b.txt --from en --to de --model {T5_SMALL} --glossary terms.csv", work.folder, owner)
    assert "Pumpe" in (work.folder / "b.de.txt").read_text(encoding="utf-8")


def test_models_work_from_a_read_only_folder(work, owner, t5_small, tmp_path):
    models = t5_small.folder.parent
    within = ["unshare", "--map-root-user", "--mount", "sh", "-c", 'mount --bind -o ro "$0" "$0" && exec "$@"', models]
    work.file("b.html", "<p>The <b>house</b> is small.</p>")
    done = run(f"translate b.html --from en --to de --model {T5_SMALL}", work.folder, within)
    assert (done.returncode, "not in use" in done.stderr) == (0, False), done.stderr
    assert "<b>Haus</b>" in (work.folder / "b.de.html").read_text(encoding="utf-8")
