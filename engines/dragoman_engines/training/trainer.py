"""Training inside the worker process: requests with their right output in, adapters and a merged model out."""

import shutil
import time
from collections.abc import Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax
from safetensors.numpy import load_file, save_file

from dragoman_engines.contract import Request
from dragoman_engines.nmt.items import TokenisedRequest
from dragoman_engines.training import network
from dragoman_engines.training.batches import ROW_TOKENS, Batch, TokenPair, fits, take_batch
from dragoman_engines.training.network import Array, Network, Tree
from dragoman_messages.errors import DragomanError
from dragoman_models.families import END, UNKNOWN
from dragoman_models.installed import InstalledModel
from dragoman_models.layouts import read_settings, read_vocabulary
from dragoman_models.model_file import ModelFile
from dragoman_models.tokenising import Tokeniser

_RANK = 32
_LEARNING_RATE = 0.03
_ROWS_ON_CPU, _ROWS_ON_GPU = 3, 8
_TOKENS_SCORED = 8192  # of the vocabulary, in one step
_WARM_UP_STEPS = 10


class Trainer:
    """Trains adapters for one model, a batch at a time."""

    def __init__(self, model: InstalledModel, adapters: Path | None, source_share: float) -> None:
        """`source_share` is how many tokens a source has for each of its target's."""
        self._model, self._tokeniser = model, Tokeniser(model)
        self._config = read_settings(model.folder / "config.json")
        self._source_numbers = {token: number for number, token in enumerate(read_vocabulary(model.folder))}
        self._shape = _ROWS_ON_CPU if self.device() == "cpu" else _ROWS_ON_GPU, 8 * round(source_share * ROW_TOKENS / 8)
        try:
            file = ModelFile.read(model.folder / "model.bin")
            self._weights = network.frozen_weights(file, _quicker_precision())
        except (ValueError, IndexError) as error:
            raise DragomanError("learning.model-unsupported", model=model.id) from error
        self._adapters = load_file(adapters) if adapters else network.new_adapters(self._weights, _RANK)
        optimiser = optax.chain(optax.clip_by_global_norm(1), optax.scale_by_adam(b2=0.98))
        self._moments = jax.jit(optimiser.init)(self._adapters)
        self._step = jax.jit(partial(_step, Network(file, self._config.get("layer_norm_epsilon")), optimiser))
        self._waiting: list[TokenPair] = []
        self._times_written = np.zeros(len(self._tokeniser.targets))
        self._random, self._steps = np.random.default_rng(0), 0
        self._losses: Array = None

    def device(self) -> str:
        """Return gpu or cpu. A card that JAX cannot start is done without."""
        try:
            return str(jax.default_backend())
        except RuntimeError:
            jax.config.update("jax_platforms", "cpu")
            return "cpu"

    def log_probabilities(self, request: Request) -> list[float]:
        """Return what the model without adapters makes of each token of a short prefix, and of the end after it."""
        batch = take_batch([self._pair(request)], *self._shape)
        blank = {name: np.zeros_like(values) for name, values in self._adapters.items()}
        try:
            losses, *_ = self._step(self._weights, blank, self._moments, *self._scored(batch), 0.0, 0.0, 0)
        except (KeyError, TypeError, ValueError) as error:
            raise DragomanError("learning.model-unsupported", model=self._model.id) from error
        return [-float(loss) for loss in np.asarray(losses)[batch.target.sentences > 0]]

    def train(self, requests: Sequence[Request], pace: float, dropout: float) -> int:
        """Queue these requests, each with its whole output as its prefix, and begin a step at a share of the full rate.

        Return how many requests still wait. The step runs on meanwhile, so that the caller can prepare more.
        """
        self._waiting += [pair for pair in map(self._pair, requests) if fits(pair, self._shape[1], ROW_TOKENS)]
        if self._waiting:
            scored = self._scored(take_batch(self._waiting, *self._shape))
            self._steps += 1
            rate = _LEARNING_RATE * pace * min(1, self._steps / _WARM_UP_STEPS)
            jax.block_until_ready(self._losses)
            self._losses, self._adapters, self._moments = self._step(
                self._weights, self._adapters, self._moments, *scored, rate, float(dropout), self._steps
            )
        return len(self._waiting)

    def save_adapters(self, path: Path) -> None:
        save_file({name: np.asarray(values) for name, values in self._adapters.items()}, part := path.with_suffix(""))
        part.replace(path)

    def save_model(self, folder: Path, strength: float) -> None:
        """Write the model with a share of its adapters merged in."""
        file = ModelFile.read(self._model.folder / "model.bin")
        network.merge(self._adapters, file, strength)
        file.write(folder / "model.bin")
        for name in self._model.files.keys() - {"model.bin"}:
            shutil.copyfile(self._model.folder / name, folder / name)

    def _pair(self, request: Request) -> TokenPair:
        item, config = TokenisedRequest.of(request, self._tokeniser), self._config
        opening = [config.get("bos_token", "<s>")] if config.get("add_source_bos") else []
        source = [*opening, *item.source, *([END] if config.get("add_source_eos") else [])]
        target = [config.get("decoder_start_token", "<s>"), *item.prefix, END]
        numbers = self._source_numbers
        return TokenPair(
            [numbers.get(token, numbers.get(UNKNOWN, 0)) for token in source], [*map(self._tokeniser.number_of, target)]
        )

    def _scored(self, batch: Batch) -> tuple[Batch, Array, Array]:
        """Choose the tokens that a step scores, as scoring all would take as long as the rest of the model.

        They are the batch's own, the commonest so far, and a sample that stands for the others. Return the batch with
        its labels as places among them, the tokens, and the logarithm of how many each stands for.
        """
        np.add.at(self._times_written, batch.labels, 1)
        merit = self._times_written + self._random.random(len(self._times_written))
        merit[batch.labels] = np.inf
        order = np.argsort(-merit)
        sure = min(int(np.count_nonzero(self._times_written)), _TOKENS_SCORED * 3 // 4)
        tokens = np.concatenate([order[:sure], self._random.permutation(order[sure:])[: _TOKENS_SCORED - sure]])
        places, shares = np.zeros_like(order, np.int32), np.zeros(len(tokens), np.float32)
        places[tokens] = np.arange(len(tokens))
        shares[sure:] = np.log((len(order) - sure) / max(1, len(tokens) - sure) or 1)
        return batch._replace(labels=places[batch.labels]), tokens.astype(np.int32), shares


def _step(
    net: Network, optimiser: Any, weights: Tree, adapters: Tree, moments: Any,
    batch: Batch, tokens: Array, shares: Array, rate: Array, dropout: Array, seed: Array,
) -> tuple[Array, Tree, Any]:  # fmt: skip
    """Return each token's loss, and the adapters and the optimiser's state after one step."""
    width = weights[f"{network.OUTPUT}/weight"].shape[1]
    # One mask serves every layer, each from a row further on, as random numbers are slow to make.
    kept = (
        jax.random.uniform(jax.random.key(seed), (batch.source.tokens.size + batch.labels.size + 512, width)) >= dropout
    ) / (1 - dropout)

    def loss(adapters: Tree) -> tuple[Array, Array]:
        starts = count(step=3)

        def dropped(states: Array) -> Array:
            return states * kept[next(starts) :][: states.size // width].reshape(states.shape)

        logits = net.logits(weights | adapters, batch, tokens, dropped) + shares
        losses = optax.softmax_cross_entropy_with_integer_labels(logits, batch.labels)
        return jnp.where(batch.target.sentences > 0, losses, 0).mean(), losses

    gradients, losses = jax.grad(loss, has_aux=True)(adapters)
    changes, moments = optimiser.update(gradients, moments)
    return losses, {name: adapters[name] - rate * changes[name] for name in adapters}, moments


def _quicker_precision() -> Any:
    """Return bfloat16 where the hardware multiplies it faster than float32, as only some processors do."""
    multiply = jax.jit(partial(jnp.matmul, preferred_element_type=jnp.float32))

    def seconds(precision: Any) -> float:
        matrix, times = np.ones((512, 512), precision), []
        for _ in range(8):
            started = time.perf_counter()
            multiply(matrix, matrix).block_until_ready()
            times.append(time.perf_counter() - started)
        return min(times)

    return jnp.bfloat16 if 1.2 * seconds(jnp.bfloat16) < seconds(jnp.float32) else jnp.float32
