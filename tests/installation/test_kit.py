import hashlib
import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from dragoman.installation import packing
from dragoman.installation.kit import FORMAT, KitOrder, contents_of
from dragoman.installation.packing import build_kit
from dragoman.installation.unpacking import install_kit
from dragoman_messages.errors import Cancelled, DragomanError
from dragoman_messages.progress import no_notice, no_progress
from dragoman_models import choice
from dragoman_models.gpu_libraries import OperatingSystem, this_system, trusted_wheels
from dragoman_models.installed import installed_models
from tests.installation.isolation import without_network
from tests.installation.kits import dictionary, model, write_kit
from tests.support import T5_SMALL, json_lines


def files_in(folder):
    paths = [path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock"]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def test_a_kit_makes_an_empty_machine_with_no_network_translate_and_check_spelling(dragoman, t5_small, tmp_path):
    (tmp_path / "de_DE.aff").write_text("SET UTF-8\n")
    (tmp_path / "de_DE.dic").write_text("1\nHaus\n")
    order = "--from", "en", "--to", "de", "--model", T5_SMALL
    built = dragoman("kit", "build", tmp_path / "für Bern", *order, env=os.environ | {"DICPATH": str(tmp_path)}).stdout
    kit, house = tmp_path / "für Bern.dragomankit", tmp_path / "empty"
    house.mkdir()
    (house / "note.md").write_text("The **house** is small.\n")

    def offline(*arguments):
        variables = {"HOME": str(house), "PATH": os.environ["PATH"], "DICPATH": "", "HF_HUB_OFFLINE": "1"}
        if os.name == "nt":
            # There the user's folders do not follow HOME, and Python needs the system's own variables.
            variables |= {"DRAGOMAN_HOME": str(house / "home"), "DRAGOMAN_MODELS": str(house / "models")}
            variables = os.environ | variables
        command = [*without_network(), sys.executable, "-m", "dragoman", *arguments]
        return subprocess.check_output(command, cwd=house, env=variables, encoding="utf-8")

    assert offline("kit", "install", kit, "--sha256", built.split()[-1]).count("Installed") == 3
    offline("translate", "note.md", "--from", "en", "--to", "de", "--report", "report.jsonl")
    assert (house / "note.de.md").read_text() == "Das **Haus** ist klein.\n"
    assert 0 <= json_lines((house / "report.jsonl").read_text())[0]["risk"] <= 1
    assert offline("spelling", "suggest", "de", "Haus", "Hauss") == "Hauss: Haus\n"
    assert "another kit" in dragoman("kit", "install", kit, "--sha256", "0" * 64, expect=1).stderr
    shutil.rmtree(house)
    kit.unlink()


def test_the_other_machines_hardware_decides_what_is_packed(hub, wheels, models, tmp_path, monkeypatch):
    hub.repositories["tencent/Hy-MT3-30B-A3B-GGUF"] = {"Hy-MT3-30B-A3B-Q4_K_M.gguf": b"GGUF too large to try here"}
    install_kit(
        write_kit(tmp_path, model("facebook/m2m100_1.2B"), model("facebook/m2m100_418M"), model(packing.ENCODER))
    )
    monkeypatch.setenv("DICPATH", "")
    monkeypatch.setattr(packing, "download_for", lambda language: None)
    order, notices = KitOrder(["en"], ["ja"], 4 << 30, 24 << 30, OperatingSystem.WINDOWS, wants_llm=True), []
    parts = build_kit(order, tmp_path / "big.dragomankit", no_progress, notices.append)
    assert [part.folder.partition("--")[2] or part.folder for part in parts] == [
        "m2m100_418M", "paraphrase-multilingual-MiniLM-L12-v2", "Hy-MT3-30B-A3B-GGUF@Q4_K_M", "gpu/nvidia",
    ]  # fmt: skip
    assert any("no dictionary for Japanese" in notice for notice in notices)
    assert parts[-1].checksums == trusted_wheels(OperatingSystem.WINDOWS)
    assert len(installed_models()) == 3
    assert choice.best_route("en", "ja", 6 << 30, None, no_progress, no_notice)[0].id == "facebook/m2m100_1.2B"
    install_kit(tmp_path / "big.dragomankit")
    assert [each.damage(thorough=True) for each in installed_models()] == [None] * 4
    assert (models / "gpu").exists() == (this_system() == "windows")


def test_a_damaged_model_is_not_packed(models, tmp_path, monkeypatch):
    install_kit(write_kit(tmp_path, model("a/b"), model(packing.ENCODER), dictionary("ja")))
    (models / "a--b/model.bin").write_bytes(b"WEIGHTS")
    (models / "a--b/dragoman-model.json").touch()
    with pytest.raises(DragomanError, match="a/b is damaged"):
        build_kit(
            KitOrder(["en"], ["ja"], 8 << 30, models=["a/b"]), tmp_path / "new.dragomankit", no_progress, no_notice
        )
    assert not (tmp_path / "new.dragomankit").exists()


def changed(folder, files, **fields):
    return folder, files, fields


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        (changed("../outside", {"x": b""}), "not safe"),
        (changed("dictionaries/..", {"x": b""}), "not safe"),
        (changed(".work", {"x": b""}), "not safe"),
        *(
            (changed("gpu", {name: b""}), "not safe")
            for name in ("../../../../x", "/x", "..\\x", "C:x", "a/./b", "a/.. ")
        ),
        (changed("c--d", {"x": b"changed"}, checksums={"x": hashlib.sha256(b"original").hexdigest()}), "checksum"),
        (changed("gpu", {}, checksums={"absent": ""}), "contents is damaged"),
        (changed("gpu", {"x": b""}, title="\x1b[2J"), "contents is damaged"),
        (changed("gpu", {"x": b""}, checksums=7), "contents is damaged"),
        (changed("c--d", {"x": b"", "x/y": b""}), "exists"),
        (model("a/b"), "contents is damaged"),
        (changed("c--d", {"model.bin": b""}), "not as it is described"),
        (changed("c--d", model("e/f")[1]), "not as it is described"),
        (model("c/d", files={"../a--b/model.bin": 3}), "not as it is described"),
        (model("c/d", files=["model.bin"]), "not as it is described"),
    ],
)
def test_a_bad_kit_changes_nothing(models, tmp_path, part, cause):
    install_kit(write_kit(tmp_path, model("a/b", b"old")))
    kit = write_kit(tmp_path, model("a/b", b"new"), dictionary("de"), part)
    before = files_in(tmp_path)
    with pytest.raises(DragomanError, match=f"test.dragomankit: .*{cause}"):
        install_kit(kit)
    assert files_in(tmp_path) == before


@pytest.fixture
def nvidias(wheels):
    if not this_system():
        pytest.skip("CUDA is not for this system")
    return {name: (wheels[0] / name).read_bytes() for name in trusted_wheels(this_system())}


def test_a_kits_gpu_libraries_replace_only_nvidias(models, nvidias, tmp_path):
    for name in "gpu/nvidia/old/lib/old.so", "gpu/llama_cpp/__init__.py":
        (models / name).parent.mkdir(parents=True)
        (models / name).touch()
    install_kit(write_kit(tmp_path, changed("gpu/nvidia", nvidias)))
    found = {path.name for path in models.glob("gpu/**/*")}
    assert found & {"libcudnn.so.9", "llama_cpp", "old.so", *nvidias} == {"libcudnn.so.9", "llama_cpp"}


@pytest.mark.parametrize("lists_nvidias_checksums", [False, True])
def test_a_kit_with_a_changed_gpu_library_is_refused(models, nvidias, tmp_path, lists_nvidias_checksums):
    listed = {"checksums": trusted_wheels(this_system())} if lists_nvidias_checksums else {}
    part = changed("gpu/nvidia", nvidias | {min(nvidias): b"another program"}, **listed)
    with pytest.raises(DragomanError, match="checksum" if listed else "not safe to install"):
        install_kit(write_kit(tmp_path, model("a/b"), part))
    assert not files_in(models)


def test_gpu_libraries_that_cannot_be_checked_are_left_out_and_the_models_installed(models, nvidias, tmp_path):
    unpacked_as_in_format_1 = changed("gpu", {"nvidia/cublas/lib/libcublas.so.12": b"", "llama_cpp/__init__.py": b""})
    for part in unpacked_as_in_format_1, changed("gpu", nvidias), changed("gpu/nvidia", nvidias | {"more.whl": b""}):
        notices = []
        installed = install_kit(write_kit(tmp_path, model("a/b"), part), notify=notices.append)
        assert [each.folder for each in installed] == ["a--b"]
        assert "build the kit again" in notices[0]
        assert not (models / "gpu").exists()


def test_any_cut_or_changed_byte_gives_an_error_or_the_same_install(models, tmp_path):
    kit = write_kit(tmp_path, model("a/b"))
    whole = kit.read_bytes()
    install_kit(kit)
    before, refused = files_in(models), 0
    for at in range(0, len(whole), 5):
        for data in whole[:at], whole[:at] + bytes([whole[at] ^ 0x81]) + whole[at + 1 :]:
            kit.write_bytes(data)
            try:
                install_kit(kit)
            except DragomanError:
                refused += 1
    assert files_in(models) == before
    assert refused > len(whole) / 4


def test_kits_that_are_compressed_or_too_new_are_refused(tmp_path):
    for compression, cause in (zipfile.ZIP_DEFLATED, "not a kit"), (zipfile.ZIP_STORED, "newer Dragoman"):
        with zipfile.ZipFile(tmp_path / "kit", "w", compression) as archive:
            archive.writestr("kit.json", json.dumps({"format": FORMAT + 1}))
        with pytest.raises(DragomanError, match=cause):
            contents_of(tmp_path / "kit")


@pytest.mark.parametrize(("failure", "told"), [(PermissionError, DragomanError), (Cancelled, Cancelled)])
def test_a_failure_while_parts_are_put_in_place_takes_all_back(models, tmp_path, monkeypatch, failure, told):
    install_kit(write_kit(tmp_path, model("a/b", b"old"), model("c/d", b"old")))
    before, rename = files_in(models), Path.rename

    def refusing(source, target):
        if source.match("new/c--d"):
            raise failure
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", refusing)
    with pytest.raises(told):
        install_kit(write_kit(tmp_path, model("a/b", b"new"), dictionary("de"), model("c/d", b"new")))
    assert files_in(models) == before


def test_a_kit_repairs_a_model_and_keeps_what_the_user_added(models, tmp_path):
    install_kit(
        write_kit(tmp_path, model("a/b"), model("local/mine", b"own", origin="stick"), dictionary("de", b"own"))
    )
    (models / "a--b/model.bin").unlink()
    notices = []
    kit = write_kit(tmp_path, model("a/b"), model("local/mine"), dictionary("de"))
    assert [part.folder for part in install_kit(kit, notify=notices.append)] == ["a--b"]
    found = files_in(models)
    assert (found["local--mine/model.bin"], found["dictionaries/de/de.dic"]) == (b"own", b"own")
    assert (found["a--b/model.bin"], len(notices)) == (b"weights", 2)
