"""COMET's layers above the encoder, as ONNX nodes."""

import math
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Progress
from dragoman_models.bert import Bert
from dragoman_models.checkpoints import Checkpoint, Weights
from dragoman_models.comet import ENCODER_WEIGHTS, ESTIMATOR, GRAPH, CometDesign
from dragoman_models.onnx_graph import Array, Graph, quantised

_SMALLEST_BLOCK, _LARGEST_BLOCK = 16, 128
_ACTIVATIONS = ("Sigmoid", "Softplus", "Softsign", "Tanh")


def write_graphs(
    weights: Checkpoint,
    settings: Mapping[str, Any],
    config: Mapping[str, Any],
    design: CometDesign,
    folder: Path,
    int8: bool,
    progress: Progress,
) -> None:
    depth, task = config["num_hidden_layers"], Message("models.converting-comet")
    with _GraphInBlocks(folder / GRAPH, int8) as graph:
        tokens = graph.input("tokens", np.int64, [1, "length"])
        bert = Bert(graph, weights, config, ENCODER_WEIGHTS)
        # The largest models take minutes.
        states = bert.hidden_states(tokens, on_layer=lambda layer: progress(task, layer, depth))
        pool = settings.get("pool", "avg") if design.reads_apart else "cls"
        if pool == "default":
            meaning = _pooled(graph, states[-1], "cls")
        elif settings["layer"] == "mix":
            meaning = _pooled(graph, _mixed(graph, states, weights, settings), pool)
        else:
            meaning = _pooled(graph, states[settings["layer"]], pool)
        outputs = {"meaning": meaning} if design.reads_apart else {"score": _score(graph, meaning, weights, settings)}
        if design.gravities:
            outputs["labels"] = _linear(graph, states[settings["word_layer"]], weights, "hidden2tag")
        graph.finish(outputs)
    if design.reads_apart:
        with Graph(folder / ESTIMATOR, int8) as graph:
            one, two = (graph.input(name, np.float32, [1, config["hidden_size"]]) for name in ("translation", "source"))
            compared = one, two, graph.node("Mul", one, two), graph.node("Abs", graph.node("Sub", one, two))
            graph.finish({"score": _score(graph, graph.node("Concat", *compared, axis=1), weights, settings)})
    progress(task, depth, depth)


def _mixed(graph: Graph, states: Sequence[str], weights: Checkpoint, settings: Mapping[str, Any]) -> str:
    """Return the weighted sum of all layers. Each may first be standardised, over the whole text, not by token."""
    scalars = np.concatenate([weights[f"layerwise_attention.scalar_parameters.{at}"] for at in range(len(states))])
    shares = _sparsemax(scalars) if settings["layer_transformation"] == "sparsemax" else _softmax(scalars)
    terms = []
    for layer, share in zip(states, shares * weights["layerwise_attention.gamma"], strict=True):
        if settings["layer_norm"]:
            layer = graph.node("Sub", layer, graph.node("ReduceMean", layer))
            variance = graph.node("ReduceMean", graph.node("Mul", layer, layer))
            layer = graph.node("Div", layer, graph.node("Sqrt", graph.node("Add", variance, graph.constant(1e-12))))
        terms.append(graph.node("Mul", layer, graph.constant(share)))
    return graph.node("Sum", *terms)


def _softmax(scalars: Weights) -> Weights:
    powers: Weights = np.exp(scalars - scalars.max())
    return powers / np.float32(powers.sum())


def _sparsemax(scalars: Weights) -> Weights:
    """Return the nearest point whose parts are not negative and add up to 1."""
    cuts = (np.sort(scalars)[::-1].cumsum() - 1) / np.arange(1, len(scalars) + 1)
    return np.asarray(np.maximum(scalars - cuts.max(), 0), np.float32)


def _pooled(graph: Graph, states: str, pool: str) -> str:
    if pool == "cls":
        return graph.node("Gather", states, graph.constant(np.array(0, np.int64)), axis=1)
    return graph.node({"avg": "ReduceMean", "max": "ReduceMax"}[pool], states, axes=[1], keepdims=0)


def _score(graph: Graph, values: str, weights: Checkpoint, settings: Mapping[str, Any]) -> str:
    layers = sorted(int(found[1]) for name in weights if (found := re.fullmatch(r"estimator\.ff\.(\d+)\.weight", name)))
    for layer in layers:
        values = _linear(graph, values, weights, f"estimator.ff.{layer}")
        is_last = layer == layers[-1]
        if activation := settings.get("final_activation") if is_last else settings.get("activations", "Tanh"):
            if activation.title() not in _ACTIVATIONS:
                raise DragomanError("models.comet-other-activation", activation=activation)
            values = graph.node(activation.title(), values)
    return values


def _linear(graph: Graph, values: str, weights: Checkpoint, name: str) -> str:
    return graph.linear(values, weights[f"{name}.weight"], weights[f"{name}.bias"], name, exact=True)


class _GraphInBlocks(Graph):
    """A graph quantised by blocks. With one scale for a tensor, XLM-R's few huge activations would drown the rest."""

    def linear(self, values: str, weight: Array, bias: Array, name: str = "", exact: bool = False) -> str:
        outputs, inputs = weight.shape
        size = math.gcd(inputs, _LARGEST_BLOCK)
        if exact or not self._int8 or size < _SMALLEST_BLOCK:
            return super().linear(values, weight, bias, name, exact=True)
        rows, scales = quantised(weight.reshape(-1, size))
        blocks = (rows.view(np.uint8) ^ 128).reshape(outputs, -1, size)  # unsigned, with nought at 128
        constants = self.constant(blocks), self.constant(scales.reshape(outputs, -1))
        # At this level of accuracy, the activations are quantised block by block too.
        options = {"K": inputs, "N": outputs, "bits": 8, "block_size": size, "accuracy_level": 4}
        return self.node("Add", self.node("MatMulNBits", values, *constants, **options), self.constant(bias))
