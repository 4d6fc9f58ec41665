"""A BERT, XLM-R or XLM-R XL encoder as ONNX nodes, from the weights and configuration that Transformers saves."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from dragoman_messages.errors import DragomanError
from dragoman_models.onnx_graph import Array, Graph

_KINDS = ("bert", "xlm-roberta", "xlm-roberta-xl")
_PROJECTIONS = ("query", "key", "value")


class Bert:
    """Adds the encoder's parts to a graph. `prefix` is what the weights' names have before `embeddings.`.

    Tokens have the shape [1, length], and states [1, length, width].
    """

    def __init__(self, graph: Graph, weights: Mapping[str, Array], config: Mapping[str, Any], prefix: str = "") -> None:
        if config.get("model_type") not in _KINDS or config.get("hidden_act") != "gelu":
            raise DragomanError("models.encoder-unsupported", kind=config.get("model_type"))
        self._graph = graph
        self._weights = weights
        self._config = config
        self._prefix = prefix
        self._normalises_first = config["model_type"] == "xlm-roberta-xl"

    def hidden_states(
        self, tokens: str, layers: int | None = None, on_layer: Callable[[int], None] | None = None
    ) -> list[str]:
        """Return the embeddings and the output of each layer, or of so many, numbered as Transformers numbers them."""
        depth = self._config["num_hidden_layers"]
        states = [self.embeddings(tokens)]
        for index in range(depth if layers is None else layers):
            if on_layer:
                on_layer(index)
            states.append(self.layer(states[-1], index))
        if self._normalises_first and len(states) > depth:
            states[-1] = self._normalised(states[-1], "encoder.LayerNorm")
        return states

    def embeddings(self, tokens: str) -> str:
        graph = self._graph
        first = 0 if self._config["model_type"] == "bert" else self._config["pad_token_id"] + 1
        positions = self._weight("embeddings.position_embeddings.weight")[first:]
        positions = positions + self._weight("embeddings.token_type_embeddings.weight")[0]
        length = graph.node("Shape", tokens, start=1)
        states = graph.node(
            "Add",
            graph.lookup(self._weight("embeddings.word_embeddings.weight"), tokens),
            graph.node("Slice", graph.constant(positions), graph.constant([0]), length),
        )
        return states if self._normalises_first else self._normalised(states, "embeddings.LayerNorm")

    def layer(self, states: str, index: int) -> str:
        graph, name = self._graph, f"encoder.layer.{index}"
        if self._normalises_first:
            attended = self._attention(self._normalised(states, f"{name}.attention.self_attn_layer_norm"), name)
            states = graph.node("Add", states, attended)
            return graph.node("Add", states, self._feed_forward(self._normalised(states, f"{name}.LayerNorm"), name))
        states = graph.node("Add", states, self._attention(states, name))
        states = self._normalised(states, f"{name}.attention.output.LayerNorm")
        states = graph.node("Add", states, self._feed_forward(states, name))
        return self._normalised(states, f"{name}.output.LayerNorm")

    def _attention(self, states: str, layer: str) -> str:
        graph = self._graph
        parts = [self._linear(states, f"{layer}.attention.self.{part}") for part in _PROJECTIONS]
        mixed = graph.node("MultiHeadAttention", *parts, num_heads=self._config["num_attention_heads"])
        return self._linear(mixed, f"{layer}.attention.output.dense")

    def _feed_forward(self, states: str, layer: str) -> str:
        wide = self._graph.node("Gelu", self._linear(states, f"{layer}.intermediate.dense"))
        return self._linear(wide, f"{layer}.output.dense")

    def _linear(self, states: str, name: str) -> str:
        return self._graph.linear(states, self._weight(f"{name}.weight"), self._weight(f"{name}.bias"), name)

    def _normalised(self, states: str, name: str) -> str:
        scale, bias = (self._graph.constant(self._weight(part), part) for part in (f"{name}.weight", f"{name}.bias"))
        return self._graph.node("LayerNormalization", states, scale, bias, epsilon=self._config["layer_norm_eps"])

    def _weight(self, name: str) -> Array:
        try:
            return np.asarray(self._weights[self._prefix + name])
        except KeyError:
            raise DragomanError("models.weight-absent", name=self._prefix + name) from None
