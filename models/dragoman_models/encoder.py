"""Installing the multilingual encoder, which aligns words, compares meanings and carries the risk model."""

import shutil
from pathlib import Path

from dragoman_messages.errors import DragomanError
from dragoman_messages.progress import Progress, no_progress
from dragoman_models.catalogue import ENCODER
from dragoman_models.installing import ensure
from dragoman_models.risk import ensure_risk_graph

VOCABULARY = "sentencepiece.bpe.model"
CONFIG = "config.json"
WORDS = "words.onnx"  # tokens to the states of the lower layers
MEANING = "meaning.onnx"  # those states to a vector for the whole text

# Words align best in the middle layers, so placing tags never needs the upper ones.
WORD_LAYERS = 8
_SHAPE = {"model_type": "bert", "hidden_size": 384, "num_hidden_layers": 12, "vocab_size": 250037}


def ensure_encoder(progress: Progress = no_progress) -> Path:
    return ensure(ENCODER, progress=progress).folder


def convert(source: Path, target: Path, progress: Progress) -> None:
    """From a Hugging Face folder into an empty one."""
    import numpy as np

    from dragoman_models.bert import Bert
    from dragoman_models.checkpoints import Checkpoint
    from dragoman_models.layouts import read_json
    from dragoman_models.onnx_graph import Graph

    config, task = read_json(source / CONFIG), "Converting the encoder"
    if any(config.get(key) != value for key, value in _SHAPE.items()):
        raise DragomanError(f"the only encoder that Dragoman can use is {ENCODER}")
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
