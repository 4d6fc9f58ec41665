"""Installing LaBSE, which compares texts in the languages that the encoder does not know."""

import shutil
from pathlib import Path

from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Progress
from dragoman_models.layouts import read_json

VOCABULARY = "vocab.txt"
GRAPH = "similarity.onnx"  # tokens to their states in a middle layer, and to a vector for the whole text

_WORD_LAYER = 8
_SHAPE = {"model_type": "bert", "hidden_size": 768, "num_hidden_layers": 12, "vocab_size": 501153}


def is_labse(config: dict[str, object]) -> bool:
    return all(config.get(key) == value for key, value in _SHAPE.items())


def convert(source: Path, target: Path, progress: Progress) -> None:
    """Convert LaBSE's Hugging Face folder into an empty one."""
    import numpy as np

    from dragoman_models.bert import Bert
    from dragoman_models.checkpoints import Checkpoint
    from dragoman_models.onnx_graph import Graph

    config, task = read_json(source / "config.json"), Message("models.converting-encoder")
    if not is_labse(config):
        raise DragomanError("models.not-a-model")
    shutil.copyfile(source / VOCABULARY, target / VOCABULARY)
    weights = Checkpoint(source)
    with Graph(target / GRAPH, int8=True) as graph:
        tokens, layers = graph.input("tokens", np.int64, [1, "length"]), config["num_hidden_layers"]
        states = Bert(graph, weights, config).hidden_states(tokens, on_layer=lambda done: progress(task, done, layers))
        first = graph.node("Gather", states[-1], graph.constant([0]), axis=1)
        pooled = graph.linear(first, weights["pooler.dense.weight"], weights["pooler.dense.bias"], exact=True)
        graph.finish({"states": states[_WORD_LAYER], "meaning": graph.node("Tanh", pooled)})
