"""The risk model as an ONNX graph: the mean of a few adapted copies of the encoder's upper layers."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file

from dragoman_models.bert import Bert
from dragoman_models.onnx_graph import Array, Graph, stored_weights


def build_risk_graph(
    config: Mapping[str, Any], upper_layers: Path, first_layer: int, trained: Path, path: Path
) -> None:
    """Write the graph. From both texts' states, it gives a verdict on the whole and two marks a token, from 0 to 1."""
    weights = stored_weights(upper_layers)
    members: dict[str, dict[str, Array]] = defaultdict(dict)
    for name, values in load_file(trained).items():
        member, _, own_name = name.partition(".")
        members[member][own_name] = values.astype(np.float32)
    with Graph(path, int8=True) as graph:
        graph.input("states", np.float32, [1, "length", config["hidden_size"]])
        graph.input("evidence", np.float32, [1, "length", "features"])
        outputs = [_member(graph, config, first_layer, weights, members[name]) for name in sorted(members)]
        verdicts, marks = zip(*outputs, strict=True)
        # CUDA has no Mean.
        sums = {"verdict": graph.node("Sum", *verdicts), "marks": graph.node("Sum", *marks)}
        share = graph.constant(1 / len(members))
        graph.finish({name: graph.node("Sigmoid", graph.node("Mul", total, share)) for name, total in sums.items()})


def _member(
    graph: Graph,
    config: Mapping[str, Any],
    first_layer: int,
    weights: Mapping[str, Array],
    trained: Mapping[str, Array],
) -> tuple[str, str]:
    def head(name: str, values: str) -> str:
        return graph.linear(values, trained[f"head.{name}.weight"], trained[f"head.{name}.bias"], exact=True)

    adapted = dict(weights)
    for name in (name.removesuffix(".up") for name in trained if name.endswith(".up")):
        change = trained[f"{name}.up"] * trained[f"{name}.scale"] @ trained[f"{name}.down"]
        adapted[f"{name}.weight"] = weights[f"{name}.weight"] + change
        adapted[f"{name}.bias"] = weights[f"{name}.bias"] + trained[f"{name}.shift"]
    states = graph.node("Add", "states", head("hint", graph.node("Gelu", head("evidence", "evidence"))))
    for layer in range(first_layer, config["num_hidden_layers"]):
        states = Bert(graph, adapted, config).layer(states, layer)
    pieces = graph.node("Gelu", head("pieces", states))
    mean = graph.node("ReduceMean", states, axes=[1], keepdims=0)
    worst = graph.node("ReduceMax", pieces, axes=[1], keepdims=0)
    summary = graph.node("Gelu", head("summary", graph.node("Concat", mean, worst, axis=1)))
    return head("verdict", summary), head("marks", pieces)
