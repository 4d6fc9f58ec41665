import hashlib
import json
import os
import pickle
import shutil
import subprocess
from pathlib import Path

import ctranslate2
import pytest
import sentencepiece
from filelock import FileLock

from dragoman_messages.errors import DragomanError
from dragoman_messages.progress import no_progress
from dragoman_models.catalogue import ModelKind
from dragoman_models.checkpoints import Checkpoint
from dragoman_models.installed import InstalledModel
from dragoman_models.preparing import prepare
from dragoman_models.tokenising import Tokeniser
from tests.support import CACHE, ROOT, reference_python

MODELS = "marian marian-half marian-zip marian-legacy marian-unshared m2m100 m2m100-zip t5 t5-gated"


@pytest.fixture(scope="module")
def references():
    script = Path(__file__).with_name("transformers_reference.py")
    folder = CACHE / f"tiny-models-{hashlib.sha256(script.read_bytes()).hexdigest()[:8]}"
    with FileLock(f"{folder}.lock"):
        if not (folder / "t5-gated/expected.json").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            lines = (ROOT / "models/dragoman_models/trial.toml").read_text(encoding="utf-8").splitlines()[1:4]
            with (folder / "spiece.model").open("wb") as file:
                sentencepiece.SentencePieceTrainer.train(
                    sentence_iterator=iter([*lines, "translate English to German: wohnt m2"]), model_writer=file,
                    vocab_size=55, pad_id=0, eos_id=1, unk_id=2, bos_id=-1, minloglevel=2, character_coverage=1,
                )  # fmt: skip
            pieces = sentencepiece.SentencePieceProcessor(str(folder / "spiece.model")).id_to_piece(list(range(3, 55)))
            (folder / "pieces.json").write_text(json.dumps(pieces))
            subprocess.run([reference_python(), script, folder], check=True)
    return folder


def converted(source, folder):
    return prepare(source, InstalledModel(id="local/tiny", kind=ModelKind.NMT, folder=folder), no_progress)


@pytest.mark.parametrize("name", MODELS.split())
def test_log_probabilities_are_those_of_transformers(references, tmp_path, name):
    expected = json.loads((references / name / "expected.json").read_text())
    model = converted(references / name, tmp_path)
    tokeniser = Tokeniser(model)
    target = tokeniser.prefix("de") + tokeniser.pieces(expected["target"])
    translator = ctranslate2.Translator(str(tmp_path), compute_type="float32", intra_threads=1)
    [result] = translator.score_batch([tokeniser.source(expected["source"], "en", "de")], [target])
    assert result.log_probs == pytest.approx(expected["scores"], abs=2e-3)
    assert model.family == name.partition("-")[0]
    assert tokeniser.decode([*target, "</s>"]) == expected["target"]
    assert ctranslate2.Translator(str(tmp_path), compute_type="default").compute_type.startswith("int8")


def test_a_regional_variant_reaches_the_model(references, tmp_path):
    tokeniser = Tokeniser(converted(references / "marian", tmp_path))
    assert tokeniser.source("house", "en", "pt-BR")[0] == ">>pob<<"
    assert tokeniser.source("house", "en", "de-AT")[0] == ">>deu<<"
    with pytest.raises(DragomanError, match="does not know Polish"):
        tokeniser.source("house", "en", "pl")


def test_characters_that_would_be_lost_or_changed_are_named(references, tmp_path):
    assert Tokeniser(converted(references / "marian", tmp_path)).missing("a small 25 m² house {😀}") == set("²{😀}")


def test_a_checkpoint_cannot_run_code(tmp_path):
    class Payload:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    (tmp_path / "pytorch_model.bin").write_bytes(pickle.dumps(Payload()))
    with pytest.raises(DragomanError, match="asks to run code"):
        Checkpoint(tmp_path)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("kept", [0, 5, 300, -1000])
@pytest.mark.parametrize(
    "name", ["marian/model.safetensors", "marian-zip/pytorch_model.bin", "marian-legacy/pytorch_model.bin"]
)
def test_a_cut_checkpoint_is_reported(references, tmp_path, name, kept):
    (tmp_path / Path(name).name).write_bytes((references / name).read_bytes()[:kept])
    with pytest.raises(DragomanError, match="damaged or incomplete"):
        Checkpoint(tmp_path)


def test_a_git_lfs_pointer_is_explained(tmp_path):
    (tmp_path / "model.safetensors").write_text("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 5\n")
    with pytest.raises(DragomanError, match="git lfs pull"):
        Checkpoint(tmp_path)


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("vocab.json", '{"</s>": 0}', "do not belong together"),
        ("vocab.json", "{", "vocab.json is damaged"),
        ("config.json", '{"model_type": "llama"}', "must be a GGUF"),
        ("config.json", '{"model_type": "marian"}', "lacks 'd_model'"),
    ],
)
def test_files_that_do_not_fit_are_reported(references, tmp_path, file, content, message):
    source = shutil.copytree(references / "marian", tmp_path / "source")
    (source / file).write_text(content)
    with pytest.raises(DragomanError, match=message):
        converted(source, tmp_path)
