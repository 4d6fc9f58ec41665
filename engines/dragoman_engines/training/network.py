"""A CTranslate2 Transformer in JAX, with low-rank adapters (LoRA) on its frozen weights.

It is built from the installed model's own variables, so learning needs no other download and no code for each family.
"""

import math
import re
from collections.abc import Callable
from functools import partial
from itertools import count, takewhile
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from dragoman_engines.training.batches import Batch, Rows
from dragoman_models.model_file import ModelFile

Array = Any
Tree = dict[str, Array]  # by the names that model.bin has
Dropout = Callable[[Array], Array]

OUTPUT = "decoder/projection"
_ADAPTED = re.compile(r"\w+/layer_\d+/.*/weight")
# By CTranslate2's numbers for them.
_ACTIVATIONS: dict[int, Callable[[Array], Array]] = {
    0: jax.nn.relu, 1: jax.nn.gelu, 2: jax.nn.silu, 3: partial(jax.nn.gelu, approximate=False),
}  # fmt: skip
_MASKED = -1e9


def frozen_weights(file: ModelFile, precision: Any) -> Tree:
    """Return the model's arrays. The matrices have this precision, and tied ones are stored once."""
    weights = {}
    for name, stored in file.variables.items():
        if stored.ndim and not name.endswith("weight_scale"):
            values = file[name]
            weights[name] = jnp.asarray(values.astype(precision) if name.endswith("/weight") else values)
            if _ADAPTED.fullmatch(name):
                weights[f"{name}.size"] = jnp.asarray(_size(values))
    return weights | {alias: weights[name] for alias, name in file.aliases.items() if name in weights}


def new_adapters(weights: Tree, rank: int) -> Tree:
    """Return adapters that change nothing yet: two thin matrices for each matrix of the layers."""
    random = np.random.default_rng(0)
    adapters = {}
    for name in filter(_ADAPTED.fullmatch, weights):
        outputs, inputs = weights[name].shape
        adapters[f"{name}.down"] = random.standard_normal((rank, inputs), np.float32)
        adapters[f"{name}.up"] = np.zeros((outputs, rank), np.float32)
    return adapters


def merge(adapters: Tree, file: ModelFile, strength: float) -> None:
    """Add the adapters to a model's matrices, so that it translates as fast as before."""
    for name in {name.rpartition(".")[0] for name in adapters}:
        matrix, down, up = file[name], np.asarray(adapters[f"{name}.down"]), np.asarray(adapters[f"{name}.up"])
        file.set_matrix(name, matrix + strength * _size(matrix) / len(down) * (up @ down))


class Network:
    """The arithmetic of a model. Its weights are passed to each call, or JAX would compile them in."""

    def __init__(self, file: ModelFile, epsilon: float | None) -> None:
        self._settings = {name: values.item() for name, values in file.variables.items() if not values.ndim}
        self._epsilon = epsilon

    def logits(self, weights: Tree, batch: Batch, tokens: Array, dropout: Dropout) -> Array:
        """Return the scores of these tokens at each position of the targets. The weights include the adapters."""
        encoded = self._stack("encoder", weights, batch.source, dropout)
        mask = _mask(batch.target.sentences[:, :, None] == batch.source.sentences[:, None, :])
        attend = partial(self._attention, "decoder", "attention", encoded, mask)
        states = self._stack("decoder", weights, batch.target, dropout, attend)
        states *= self._settings.get("decoder/scale_outputs", 1)
        scores = _product(states, weights[f"{OUTPUT}/weight"][tokens])
        return scores + weights[f"{OUTPUT}/bias"][tokens] if f"{OUTPUT}/bias" in weights else scores

    def _setting(self, side: str, name: str) -> Any:
        """Return a setting of the encoder or the decoder, which early files state once for both."""
        return self._settings.get(f"{side}/{name}", self._settings.get(name))

    def _stack(
        self, side: str, weights: Tree, rows: Rows, dropout: Dropout, attend: Callable[..., Array] | None = None
    ) -> Array:
        """Run the encoder, or the decoder if it is given a way to attend to the source."""
        own = _under(f"{side}/", weights)
        mask = rows.sentences[:, :, None] == rows.sentences[:, None, :]
        mask = _mask(jnp.tril(mask) if attend else mask)
        if (table := own.get("layer_0/self_attention/relative_attention_bias")) is not None:
            reach = self._setting(side, "layer_0/self_attention/relative_attention_max_distance")
            mask += table[_distance_buckets(rows.tokens.shape[1], len(table), reach, bool(attend))].transpose(2, 0, 1)
        blocks: dict[str, Callable[[Tree, Array], Array]] = {
            "self_attention": partial(self._attention, side, "self_attention", None, mask),
            **({"attention": attend} if attend else {}),
            "ffn": partial(_feed_forward, _ACTIVATIONS[self._setting(side, "activation")]),
        }
        states = self._embedded(side, own, rows, has_positions=table is None)
        for layer in takewhile(bool, (_under(f"layer_{number}/", own) for number in count())):
            for name, block in blocks.items():
                part = _under(f"{name}/", layer)
                norm = partial(self._norm, _under("layer_norm/", part))
                if self._setting(side, "pre_norm"):
                    states += dropout(block(part, norm(states)))
                else:
                    states = norm(states + dropout(block(part, states)))
        return self._norm(_under("layer_norm/", own), states)

    def _embedded(self, side: str, own: Tree, rows: Rows, *, has_positions: bool) -> Array:
        table = own["embeddings_0/weight"] if "embeddings_0/weight" in own else own["embeddings/weight"]
        width, scale = table.shape[1], self._setting(side, "scale_embeddings")
        # The setting is a factor, or else says whether to use the usual one.
        factor = scale if isinstance(scale, float) else (1 if scale == 0 else math.sqrt(width))
        states = table[rows.tokens].astype(jnp.float32) * factor
        if self._setting(side, "start_from_zero_embedding"):
            states *= rows.positions[..., None] > 0
        if "position_encodings/encodings" in own:
            states += own["position_encodings/encodings"][rows.positions]
        elif has_positions:
            angles = (rows.positions[..., None] + 1) * 10000 ** (-np.arange(width // 2) / (width // 2 - 1))
            states += jnp.concatenate([jnp.sin(angles), jnp.cos(angles)], axis=-1)
        return self._norm(_under("layernorm_embedding/", own), states)

    def _norm(self, part: Tree, states: Array) -> Array:
        """Normalise by layer, or by root mean square where there is no offset. With no weights, change nothing."""
        if not part:
            return states
        if "beta" in part:
            states -= states.mean(-1, keepdims=True)
        epsilon = self._epsilon or (1e-5 if "beta" in part else 1e-6)
        return states * jax.lax.rsqrt((states**2).mean(-1, keepdims=True) + epsilon) * part["gamma"] + part.get(
            "beta", 0
        )

    def _attention(self, side: str, name: str, encoded: Array, mask: Array, part: Tree, states: Array) -> Array:
        parts = jnp.split(_linear(part, "linear_0", states), 3 if encoded is None else 1, axis=-1)
        if encoded is not None:
            parts += jnp.split(_linear(part, "linear_1", encoded), 2, axis=-1)
        heads = self._setting(side, "num_heads")
        queries, keys, values = (each.reshape(*each.shape[:2], heads, -1).swapaxes(1, 2) for each in parts)
        queries *= self._setting(side, f"layer_0/{name}/queries_scale") or queries.shape[-1] ** -0.5
        mixed = jax.nn.softmax(queries @ keys.swapaxes(2, 3) + mask) @ values
        output = "linear_1" if encoded is None else "linear_2"
        return _linear(part, output, mixed.swapaxes(1, 2).reshape(*states.shape[:2], -1))


def _feed_forward(activation: Callable[[Array], Array], part: Tree, states: Array) -> Array:
    inner = activation(_linear(part, "linear_0", states))
    if "linear_0_noact/weight" in part:
        inner *= _linear(part, "linear_0_noact", states)
    return _linear(part, "linear_1", inner)


def _linear(part: Tree, name: str, states: Array) -> Array:
    matrix, size, down, up = (part[f"{name}/weight{ending}"] for ending in ("", ".size", ".down", ".up"))
    return _product(states, matrix) + (states @ down.T * (size / len(down))) @ up.T + part.get(f"{name}/bias", 0)


@jax.custom_vjp  # type: ignore[untyped-decorator]
def _product(states: Array, matrix: Array) -> Array:
    """Multiply by a frozen matrix in its precision. JAX's own gradient would go back to float32, which is slower."""
    return jnp.einsum("rti,oi->rto", states.astype(matrix.dtype), matrix, preferred_element_type=jnp.float32)


_product.defvjp(
    lambda states, matrix: (_product(states, matrix), matrix),
    lambda matrix, gradient: (
        jnp.einsum("rto,oi->rti", gradient.astype(matrix.dtype), matrix, preferred_element_type=jnp.float32),
        None,
    ),
)


def _size(matrix: Array) -> float:
    """Return the size of a matrix's values. Adapters are scaled by it, so that one learning rate suits any model."""
    return float(np.sqrt(np.mean(np.square(matrix))))


def _mask(is_seen: Array) -> Array:
    return jnp.where(is_seen, 0, _MASKED)[:, None]


def _distance_buckets(length: int, rows: int, reach: int, is_decoder: bool) -> Array:
    """Return the row of T5's table for each two positions: one for each short distance, then ever wider ones."""
    ahead = np.arange(length)[None, :] - np.arange(length)[:, None]
    rows //= 1 if is_decoder else 2
    distance, exact = np.abs(ahead), rows // 2
    far = exact + (np.log(np.maximum(distance, 1) / exact) / math.log(reach / exact) * (rows - exact)).astype(int)
    buckets = np.where(distance < exact, distance, np.minimum(far, rows - 1))
    return buckets if is_decoder else buckets + rows * (ahead > 0)


def _under(beginning: str, tree: Tree) -> Tree:
    return {name.removeprefix(beginning): values for name, values in tree.items() if name.startswith(beginning)}
