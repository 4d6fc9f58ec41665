"""Marian, M2M-100 and T5 checkpoints into CTranslate2 int8, with one float matrix in memory at a time."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import Activation, TransformerSpec
from ctranslate2.specs.model_spec import NumpyVariable
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Progress
from dragoman_models.checkpoints import Checkpoint, Weights
from dragoman_models.layouts import read_json
from dragoman_models.model_file import to_int8

Spec = Any  # CTranslate2's layer specifications have no types
Config = dict[str, Any]

_ACTIVATIONS = {
    "relu": Activation.RELU, "swish": Activation.SWISH, "silu": Activation.SWISH, "gelu": Activation.GELU,
    "gelu_new": Activation.GELUTanh, "gated-gelu": Activation.GELUTanh, "gated-silu": Activation.SWISH,
}  # fmt: skip
# M2M-100's language tokens follow its vocabulary in this order, which no file of the model records.
_M2M_LANGUAGES = """
af am ar ast az ba be bg bn br bs ca ceb cs cy da de el en es et fa ff fi fr fy ga gd gl gu ha he hi hr ht hu hy id ig
ilo is it ja jv ka kk km kn ko lb lg ln lo lt lv mg mk ml mn mr ms my ne nl no ns oc or pa pl ps pt ro ru sd si sk sl so
sq sr ss su sv sw ta th tl tn tr uk ur uz vi wo xh yi yo zh zu"""
_NEVER = -1e4  # as an output bias; finite in float16 too


def convert(source: Path, target: Path, progress: Progress) -> None:
    """Convert a Hugging Face folder into a CTranslate2 one."""
    config = read_json(source / "config.json")
    builders = {"marian": _marian, "m2m_100": _m2m100, "t5": _t5}
    if config.get("model_type") not in builders:
        raise DragomanError("models.other-architecture", kind=config.get("model_type", "unknown"))
    try:
        fill = _Filler(Checkpoint(source), progress)
        spec = builders[config["model_type"]](config, fill, source)
        spec.validate()
    except KeyError as error:
        raise DragomanError("models.checkpoint-lacks", name=error) from error
    except (ValueError, TypeError, IndexError) as error:
        raise DragomanError("models.parts-mismatch") from error
    spec.optimize()  # stores equal tensors once
    # Scales come afterwards, as CTranslate2 lets two matrices share one only if they share their weights too.
    for layer, scale in fill.scales:
        if not isinstance(layer.weight, str):
            layer.weight_scale = NumpyVariable(scale)
    spec.save(str(target))
    progress(Message("models.converting"), 1, 1)


class _Filler:
    """Fills layer specifications from a checkpoint, quantising each matrix as it is read."""

    def __init__(self, checkpoint: Checkpoint, progress: Progress) -> None:
        self.checkpoint = checkpoint
        self.scales: list[tuple[Spec, Weights]] = []
        self._progress = progress
        self._read = 0
        self._tables: dict[str, tuple[NDArray[np.int8], Weights]] = {}

    def tensor(self, name: str) -> Weights:
        self._read += 1
        self._progress(Message("models.converting"), min(self._read, len(self.checkpoint) - 1), len(self.checkpoint))
        return self.checkpoint[name]

    def linear(self, spec: Spec, *names: str) -> None:
        """Fill a linear layer. Several named layers are stacked into one."""
        spec.weight, scale = to_int8(np.concatenate([self.tensor(f"{name}.weight") for name in names]))
        self.scales.append((spec, scale))
        if f"{names[0]}.bias" in self.checkpoint:
            spec.bias = np.concatenate([self.tensor(f"{name}.bias") for name in names])

    def table(self, spec: Spec, *names: str) -> None:
        """Fill an embedding or output matrix, from the first of its tied names that the checkpoint kept."""
        name = next((name for name in names if f"{name}.weight" in self.checkpoint), names[0])
        if name not in self._tables:
            self._tables[name] = to_int8(self.tensor(f"{name}.weight"))
        spec.weight, scale = self._tables[name]
        self.scales.append((spec, scale))

    def norm(self, spec: Spec, name: str) -> None:
        spec.gamma = self.tensor(f"{name}.weight")
        if hasattr(spec, "beta"):
            spec.beta = self.tensor(f"{name}.bias")

    def attention(self, spec: Spec, query: str, key: str, value: str, output: str) -> None:
        groups = [(query, key, value)] if len(spec.linear) == 2 else [(query,), (key, value)]
        for linear, names in zip(spec.linear, [*groups, (output,)], strict=True):
            self.linear(linear, *names)


def _marian(config: Config, fill: _Filler, folder: Path) -> Spec:
    width = config["d_model"]
    frequencies = 10000 ** (-2 * np.arange(width // 2) / width)
    spec = _bart(config, fill, _sinusoids(np.arange(config["max_position_embeddings"]), frequencies), pre_norm=False)
    source = _by_id(folder / "vocab.json")
    target = _by_id(folder / "target_vocab.json") if (folder / "target_vocab.json").exists() else source
    bias = fill.tensor("final_logits_bias")[0] if "final_logits_bias" in fill.checkpoint else np.zeros(len(target))
    # The decoder starts from <pad>, which it was never trained not to write.
    bias[config["pad_token_id"]] = _NEVER
    spec.decoder.projection.bias = bias
    return _with_vocabularies(spec, source, target, config["decoder_start_token_id"])


def _m2m100(config: Config, fill: _Filler, folder: Path) -> Spec:
    if not (folder / "vocab.json").exists():
        raise DragomanError("models.nllb-unconverted")
    half = config["d_model"] // 2
    positions = _sinusoids(np.arange(config["max_position_embeddings"]) + 2, 10000 ** (-np.arange(half) / (half - 1)))
    spec = _bart(config, fill, positions, pre_norm=True)
    tokens = _by_id(folder / "vocab.json") + [f"__{language}__" for language in _M2M_LANGUAGES.split()]
    tokens += [f"madeupword{number}" for number in range(config["vocab_size"] - len(tokens))]
    return _with_vocabularies(spec, tokens, tokens, config["decoder_start_token_id"])


def _bart(config: Config, fill: _Filler, positions: Weights, *, pre_norm: bool) -> Spec:
    """Fill the layers that Marian and M2M-100 have in common."""
    spec = TransformerSpec.from_config(
        (config["encoder_layers"], config["decoder_layers"]),
        config["encoder_attention_heads"],
        pre_norm=pre_norm,
        activation=_ACTIVATIONS[config["activation_function"]],
    )
    shared = config.get("share_encoder_decoder_embeddings", True)
    tied = ("model.shared", "model.encoder.embed_tokens", "model.decoder.embed_tokens", "lm_head")
    decoder_table = tied if shared else tied[2:]
    fill.table(spec.encoder.embeddings[0], *(tied if shared else tied[1:2]))
    fill.table(spec.decoder.embeddings, *decoder_table)
    fill.table(spec.decoder.projection, *(decoder_table if config.get("tie_word_embeddings", True) else ["lm_head"]))
    for side, stack in (("model.encoder", spec.encoder), ("model.decoder", spec.decoder)):
        stack.scale_embeddings = math.sqrt(config["d_model"]) if config.get("scale_embedding", pre_norm) else 1.0
        stack.position_encodings.encodings = positions
        if pre_norm:
            fill.norm(stack.layer_norm, f"{side}.layer_norm")
        for number, layer in enumerate(stack.layer):
            name = f"{side}.layers.{number}"
            for part, attention in zip(("self_attn", "encoder_attn"), _attentions(layer), strict=False):
                fill.attention(attention, *(f"{name}.{part}.{matrix}_proj" for matrix in ("q", "k", "v", "out")))
                fill.norm(attention.layer_norm, f"{name}.{part}_layer_norm")
            fill.linear(layer.ffn.linear_0, f"{name}.fc1")
            fill.linear(layer.ffn.linear_1, f"{name}.fc2")
            fill.norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
    return spec


def _t5(config: Config, fill: _Filler, folder: Path) -> Spec:
    feed_forward = config.get("feed_forward_proj", "relu")
    gated = feed_forward.startswith("gated-")
    spec = TransformerSpec.from_config(
        (config["num_layers"], config.get("num_decoder_layers") or config["num_layers"]),
        config["num_heads"],
        activation=_ACTIVATIONS[feed_forward],
        ffn_glu=gated,
        relative_attention_bias=True,
        rms_norm=True,
    )
    tied = ("shared", "encoder.embed_tokens", "decoder.embed_tokens")
    fill.table(spec.encoder.embeddings[0], *tied)
    fill.table(spec.decoder.embeddings, *tied)
    fill.table(spec.decoder.projection, "lm_head", *tied)
    if config.get("scale_decoder_outputs", config.get("tie_word_embeddings", True)):
        spec.decoder.scale_outputs = config["d_model"] ** -0.5
    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.scale_embeddings = False
        fill.norm(stack.layer_norm, f"{side}.final_layer_norm")
        bias = fill.tensor(f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight")
        reach = np.int32(config.get("relative_attention_max_distance", 128))
        for number, layer in enumerate(stack.layer):
            layer.self_attention.relative_attention_bias = bias
            layer.self_attention.relative_attention_max_distance = reach
            for place, attention in enumerate(_attentions(layer)):
                name = f"{side}.block.{number}.layer.{place}"
                attention.queries_scale = 1.0
                part = ("SelfAttention", "EncDecAttention")[place]
                fill.attention(attention, *(f"{name}.{part}.{matrix}" for matrix in "qkvo"))
                fill.norm(attention.layer_norm, f"{name}.layer_norm")
            name = f"{side}.block.{number}.layer.{len(_attentions(layer))}"
            fill.linear(layer.ffn.linear_0, f"{name}.DenseReluDense.{'wi_0' if gated else 'wi'}")
            if gated:
                fill.linear(layer.ffn.linear_0_noact, f"{name}.DenseReluDense.wi_1")
            fill.linear(layer.ffn.linear_1, f"{name}.DenseReluDense.wo")
            fill.norm(layer.ffn.layer_norm, f"{name}.layer_norm")
    pieces = SentencePieceProcessor(model_proto=(folder / "spiece.model").read_bytes())
    tokens = pieces.id_to_piece(list(range(len(pieces))))
    tokens += [f"<extra_id_{number}>" for number in range(config["vocab_size"] - len(tokens))]
    return _with_vocabularies(spec, tokens, tokens, config.get("decoder_start_token_id", 0))


def _attentions(layer: Spec) -> list[Spec]:
    return [layer.self_attention, layer.attention] if hasattr(layer, "attention") else [layer.self_attention]


def _sinusoids(positions: NDArray[Any], frequencies: NDArray[Any]) -> Weights:
    angles = np.outer(positions, frequencies)
    return np.hstack([np.sin(angles), np.cos(angles)]).astype(np.float32)


def _by_id(path: Path) -> list[str]:
    ids = read_json(path)
    return sorted(ids, key=ids.__getitem__)


def _with_vocabularies(spec: Spec, source: list[str], target: list[str], start: int) -> Spec:
    spec.register_source_vocabulary(source)
    spec.register_target_vocabulary(target)
    spec.config.decoder_start_token = target[start]
    spec.config.bos_token = "<s>" if "<s>" in target else target[start]
    return spec
