"""The trainer computes each family as Transformers does, and CTranslate2 runs what it has learnt."""

import json
from dataclasses import replace

import pytest

from dragoman_engines.contract import Request
from dragoman_engines.nmt.engine import NmtEngine, nmt_worker
from dragoman_engines.training.starting import training_worker
from dragoman_messages.errors import DragomanError
from dragoman_models import training_libraries
from dragoman_models.installed import with_files
from dragoman_models.model_file import ModelFile
from tests.models.test_conversion import converted, references  # noqa: F401


@pytest.mark.parametrize("name", ["marian", "marian-unshared", "m2m100", "t5-gated"])
def test_a_model_learns_a_sentence(references, tmp_path, name):  # noqa: F811
    expected = json.loads((references / name / "expected.json").read_text())
    (base := tmp_path / "base").mkdir()
    model = with_files(converted(references / name, base))
    lesson = Request(expected["source"], "en", "de", prefix=expected["target"])
    with training_worker(training_libraries.ensure(), model, None, 1) as trainer:
        assert trainer.call("log_probabilities", lesson) == pytest.approx(expected["scores"], abs=0.15)
        for _ in range(30):
            trainer.call("train", [lesson], 1, 0)
        trainer.call("save_model", tmp_path, 1)
    with nmt_worker([]) as worker:
        reading = replace(lesson, prefix="", expected=lesson.prefix)
        before, after = (NmtEngine(worker, replace(model, folder=each)).read([reading])[0] for each in (base, tmp_path))
    assert after.total > before.total + 1


def test_a_model_file_is_written_as_it_was_read(t5_small, tmp_path):
    ModelFile.read(t5_small.folder / "model.bin").write(tmp_path / "model.bin")
    assert (tmp_path / "model.bin").read_bytes() == (t5_small.folder / "model.bin").read_bytes()


def test_a_model_in_an_unknown_form_is_refused(references, tmp_path):  # noqa: F811
    model = converted(references / "marian", tmp_path)
    (tmp_path / "model.bin").write_bytes(b"\2\0\0\0" + (tmp_path / "model.bin").read_bytes()[4:])
    trainer = training_worker(training_libraries.ensure(), model, None, 1)
    with trainer, pytest.raises(DragomanError, match="cannot be trained"):
        trainer.call("device")
