"""Installing the multilingual encoder, which aligns words, compares meanings and carries the risk model."""

import shutil
import tempfile
import zlib
from pathlib import Path

from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Progress
from dragoman_models.catalogue import ENCODER
from dragoman_models.layouts import read_json

VOCABULARY = "sentencepiece.bpe.model"
CONFIG = "config.json"
WORDS = "words.onnx"  # tokens to the states of the lower layers
MEANING = "meaning.onnx"  # those states to a vector for the whole text
# Only what was trained of the risk model ships (see training/). It is merged with the installed encoder once.
TRAINED_RISK = Path(__file__).with_name("risk.safetensors")
_RISK_GRAPH = "risk.onnx"

# Words align best in the middle layers, so placing tags never needs the upper ones.
WORD_LAYERS = 8
_SHAPE = {"model_type": "bert", "hidden_size": 384, "num_hidden_layers": 12, "vocab_size": 250037}


def convert(source: Path, target: Path, progress: Progress) -> None:
    """Convert the encoder's Hugging Face folder into an empty one."""
    import numpy as np

    from dragoman_models.bert import Bert
    from dragoman_models.checkpoints import Checkpoint
    from dragoman_models.onnx_graph import Graph

    config, task = read_json(source / CONFIG), Message("models.converting-encoder")
    if any(config.get(key) != value for key, value in _SHAPE.items()):
        raise DragomanError("models.other-encoder", encoder=ENCODER)
    progress(task, 0, 2)
    for name in CONFIG, VOCABULARY:
        shutil.copyfile(source / name, target / name)
    weights = Checkpoint(source)
    with Graph(target / WORDS, int8=True) as graph:
        tokens = graph.input("tokens", np.int64, [1, "length"])
        graph.finish({"states": Bert(graph, weights, config).hidden_states(tokens, WORD_LAYERS)[-1]})
    progress(task, 1, 2)
    with Graph(target / MEANING, int8=True) as graph:
        states = graph.input("states", np.float32, [1, "length", config["hidden_size"]])
        for layer in range(WORD_LAYERS, config["num_hidden_layers"]):
            states = Bert(graph, weights, config).layer(states, layer)
        graph.finish({"meaning": graph.node("ReduceMean", states, axes=[0, 1], keepdims=0)})
    ensure_risk_graph(target)
    progress(task, 2, 2)


def ensure_risk_graph(encoder: Path) -> Path:
    """Return the risk model's graph, building it if need be.

    Its folder is named by the trained part's checksum, so a new release builds its own, with no download.
    """
    folder = encoder / f"risk-{zlib.crc32(TRAINED_RISK.read_bytes()):08x}"
    if not folder.exists():
        # The onnx package takes longer to import than the model takes to load.
        from dragoman_models.risk_graph import build_risk_graph

        config = read_json(encoder / CONFIG)
        try:
            with tempfile.TemporaryDirectory(prefix=".risk-", dir=encoder) as staging:
                (built := Path(staging, folder.name)).mkdir()
                build_risk_graph(config, encoder / MEANING, WORD_LAYERS, TRAINED_RISK, built / _RISK_GRAPH)
                built.rename(folder)
        except OSError:
            # Another process may have got there first.
            if not folder.exists():
                raise
    return folder / _RISK_GRAPH
