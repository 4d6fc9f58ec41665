"""dragoman models, with real weights."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from huggingface_hub import hf_hub_download

from dragoman_engines.trial import trial_translation
from dragoman_messages.errors import DragomanError
from dragoman_models import choice, installing
from dragoman_models.catalogue import ENCODER, find_entry
from dragoman_models.installed import DESCRIPTION, installed_models
from tests.support import MODELS, T5_SMALL, json_lines


def hub_folder(model_id):
    entry = find_entry(model_id)
    return [Path(hf_hub_download(model_id, name, revision=entry.revision)).parent for name in entry.files][0]  # noqa: RUF015


@pytest.fixture(scope="module")
def checkpoint():
    return hub_folder(T5_SMALL)


def among_the_shared_models(model_id):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DRAGOMAN_MODELS", str(MODELS))
        return installing.ensure(model_id, trial_translation)


@pytest.fixture(scope="module")
def t5():
    return among_the_shared_models(T5_SMALL)


@pytest.fixture(scope="module")
def encoder():
    return among_the_shared_models(ENCODER)


def test_a_first_run_downloads_and_later_ones_touch_no_network(checkpoint, encoder, hub, models, dragoman, tmp_path):
    hub.repositories[T5_SMALL] = {name: (checkpoint / name).read_bytes() for name in find_entry(T5_SMALL).files}
    (tmp_path / "note.txt").write_text("The house is small.\n")
    translate = ["translate", tmp_path / "note.txt", "--from", "en", "--to", "de", "--force", "-o", tmp_path / "de.txt"]
    first = dragoman(*translate)
    assert "The Hub refused Helsinki-NLP/opus-mt-en-de" in first.stderr
    assert (tmp_path / "de.txt").read_text() == "Das Haus ist klein.\n"
    assert sum(path.stat().st_size for path in tmp_path.rglob("*") if path.is_file()) < 70e6

    shutil.copytree(encoder.folder, models / encoder.folder.name)
    hub.requests.clear()
    later = dragoman(*translate, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert "dragoman models install Helsinki-NLP/opus-mt-en-de" in later.stderr
    assert "dragoman_models.tokenising" in later.stderr
    assert not any(library in later.stderr for library in ("huggingface_hub", "httpx", "torch"))
    assert hub.requests == []

    listed, _ = json_lines(dragoman("models", "list", "--installed", "--json").stdout)
    assert (listed["id"], listed["licence"], listed["to"]) == (T5_SMALL, "Apache-2.0", ["de", "fr", "ro"])
    os.truncate(Path(listed["path"]) / "model.bin", 1000)
    assert "is damaged: model.bin has changed" in dragoman(*translate, expect=1).stderr
    assert dragoman("models", "remove", "t5-small").stdout == f"Removed {T5_SMALL}\n"
    assert list(models.rglob("*.bin")) == []


def test_a_hugging_face_folder_is_added_under_its_catalogue_name(checkpoint, hub, dragoman):
    added = dragoman("models", "add", checkpoint)
    assert added.stdout.startswith(f"Installed {T5_SMALL} (62 MB, Apache-2.0)")
    assert "also add the encoder" in added.stderr
    assert [leg.model.id for leg in choice.route("en", "ro", [], trial_translation)] == [T5_SMALL]
    assert hub.requests == []


def test_the_encoder_is_added_with_no_network(request, dragoman):
    folder = hub_folder(ENCODER)
    hub = request.getfixturevalue("hub")
    dragoman("models", "add", folder)
    assert dragoman("models", "list").stdout.splitlines()[1].split()[:3] == [ENCODER, "encoder", "installed"]
    assert installing.ensure(ENCODER).origin == str(folder)
    assert hub.requests == []


def test_an_installed_model_can_be_carried_to_another_machine(t5, hub, tmp_path):
    carried = shutil.copytree(t5.folder, tmp_path / "on a stick")
    assert installing.add(carried, trial_translation).id == T5_SMALL
    os.truncate(carried / "source.spm", 10)
    with pytest.raises(DragomanError, match=r"it is damaged: source\.spm has changed"):
        installing.add(carried, trial_translation)


def test_an_argos_package_is_added(t5, hub, models, tmp_path):
    with zipfile.ZipFile(tmp_path / "translate-en_fr-1_9.argosmodel", "w") as package:
        package.writestr("en_fr/metadata.json", json.dumps({"from_code": "en", "to_code": "fr"}))
        package.write(t5.folder / "source.spm", "en_fr/sentencepiece.model")
        for name in ("model.bin", "config.json", "shared_vocabulary.json"):
            package.write(t5.folder / name, f"en_fr/model/{name}")
    model = installing.add(Path(package.filename), trial_translation)
    assert (model.id, model.sources, model.targets) == ("local/translate-en_fr-1_9", ("en",), ("fr",))
    assert trial_translation(model, "The house is small.", "en", "fr") == "La maison est petite."
    assert len(list(models.rglob("model.bin"))) == 1


def test_a_real_model_with_the_wrong_vocabulary_fails_its_trial(t5, hub, tmp_path):
    folder = shutil.copytree(t5.folder, tmp_path / "converted", ignore=shutil.ignore_patterns(DESCRIPTION))
    tokens = json.loads((folder / "shared_vocabulary.json").read_bytes())
    (folder / "shared_vocabulary.json").write_text(json.dumps(tokens[:3] + tokens[4:] + tokens[3:4]))
    with pytest.raises(DragomanError, match="writes nonsense"):
        installing.add(folder, trial_translation)
    assert installed_models() == []


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("absent", None, "no such file"),
        ("notes.txt", b"hello", "it is not a model"),
        ("cut.argosmodel", b"PK\x03\x04", "damaged or incomplete"),
        ("page.gguf", b"<html>", "not a GGUF file"),
        ("folder/readme.txt", b"", "it is not a model"),
        ("folder/config.json", b"[]", "config.json is damaged"),
        ("folder/config.json", b'{"model_type": "t5"}', "neither model.safetensors nor"),
        ("folder/model.bin", b"", "no SentencePiece model"),
    ],
)
def test_what_is_no_model_gets_one_clear_line(hub, tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    path = tmp_path / name.partition("/")[0]
    with pytest.raises(DragomanError, match=message) as raised:
        installing.add(path, trial_translation)
    assert str(raised.value).startswith(f"{path}: ")
    assert installed_models() == []


def test_the_list_for_a_pair_is_ranked_and_needs_no_runtime(hub):
    command = [sys.executable, "-X", "importtime", "-m", "dragoman", "models", "list", "--to", "German", "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    ranking = [model["id"] for model in json_lines(done.stdout) if model["kind"] == "nmt"]
    assert (ranking[0], ranking[-1]) == ("Helsinki-NLP/opus-mt-en-de", T5_SMALL)
    assert not any(library in done.stderr for library in ("huggingface_hub", "ctranslate2", "numpy", "llama_cpp"))
