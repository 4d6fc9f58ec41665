import json
import subprocess
from pathlib import Path

import numpy as np
import onnxruntime
import pytest

from dragoman_engines import onnx_session
from dragoman_engines.encoded_text import unit
from dragoman_engines.encoder import MOST_PIECES, Encoder
from dragoman_engines.onnx_session import OnnxSession
from dragoman_messages.errors import DragomanError
from dragoman_messages.progress import no_progress
from dragoman_models.bert import Bert
from dragoman_models.catalogue import ENCODER
from dragoman_models.checkpoints import Checkpoint
from dragoman_models.encoder import WORD_LAYERS, WORDS, convert
from dragoman_models.installing import ensure_encoder
from dragoman_models.layouts import read_json
from dragoman_models.onnx_graph import Graph
from tests.support import reference_python

TEXTS = [
    "The ﬁrst pump costs 1,500 € (net).",
    "Überprüfen Sie den Druck.",
    "请再次输入您的密码。",
    "زار الرئيس القاهرة 🜁",
]
TOKENS = {"tokens": np.array([[0, 7, 30, 9, 44, 2]])}


@pytest.fixture(scope="module")
def encoder(aligner):
    return Encoder(ensure_encoder())


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reference")
    script = Path(__file__).with_name("encoder_reference.py")
    subprocess.run([reference_python(), script, folder, ENCODER, json.dumps(TEXTS)], check=True)
    return folder, np.load(folder / "results.npz")


def test_the_installed_encoder_agrees_with_transformers(encoder, reference):
    _, expected = reference
    [meanings] = encoder.meanings(TEXTS)
    for index, text in enumerate(TEXTS):
        reading, states = encoder.read(text), expected[f"states{index}"]
        assert list(reading.pieces.tokens) == list(expected[f"tokens{index}"][1:-1])
        assert (unit(reading.states) * unit(states[WORD_LAYERS])).sum(axis=1).mean() > 0.985
        assert meanings[index] @ unit(states[-1].mean(axis=0)) > 0.99


@pytest.mark.parametrize("kind", ["bert", "xlm-roberta", "xlm-roberta-xl"])
def test_every_layer_of_each_kind_of_encoder_is_exact_in_float32(reference, kind, tmp_path):
    folder, expected = reference
    with Graph(tmp_path / "tiny.onnx", int8=False) as graph:
        bert = Bert(graph, Checkpoint(folder / kind), read_json(folder / kind / "config.json"))
        states = bert.hidden_states(graph.input("tokens", np.int64, [1, "length"]))
        graph.finish({f"layer{index}": state for index, state in enumerate(states)})
    assert np.concatenate(OnnxSession(tmp_path / "tiny.onnx").run(TOKENS)) == pytest.approx(expected[kind], abs=1e-4)


def test_another_encoder_is_refused(reference, tmp_path):
    with pytest.raises(DragomanError, match="the only encoder"):
        convert(reference[0] / "bert", tmp_path, no_progress)


def test_the_graph_for_cuda_computes_the_same(encoder):
    path = ensure_encoder() / WORDS
    twin = onnxruntime.InferenceSession(path.with_suffix(".cuda.onnx"), providers=["CPUExecutionProvider"])
    assert (unit(twin.run(None, TOKENS)[0]) * unit(OnnxSession(path).run(TOKENS)[0])).sum(axis=-1).mean() > 0.985


def test_the_cpu_takes_over_from_a_gpu_that_fails(encoder, monkeypatch):
    class Full:
        def run(self, *arguments):
            raise RuntimeError("out of memory")

    monkeypatch.setattr(onnx_session, "_open_on_gpu", lambda path: Full())
    session = OnnxSession(ensure_encoder() / WORDS)
    assert session.run(TOKENS)[0].shape == (1, 6, 384)
    assert not session.on_gpu


@pytest.mark.parametrize("words", [0, 126, 127, 600, 5000])
def test_every_piece_of_a_long_text_has_a_state(encoder, words):
    reading = encoder.read("dog " * words)
    assert len(reading.pieces.tokens) == len(reading.states) - 2 == min(words, MOST_PIECES)


def test_a_result_does_not_depend_on_its_batch(aligner):
    long = "A dog runs home. " * 50  # too long to be remembered
    assert (aligner.meanings([long])[0] == aligner.meanings([*TEXTS, long])[-1]).all()


def test_translations_are_close_in_meaning(aligner):
    english, german, other = aligner.meanings(["Check the pressure.", TEXTS[1], TEXTS[2]])
    assert english @ german > 0.9 > 0.5 > english @ other
