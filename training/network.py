"""The risk model in PyTorch. dragoman_models.risk_graph builds the same computation for ONNX Runtime."""

from collections.abc import Mapping
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from training.corpus import FAULTS

WIDTH, HEADS, LAYERS = 384, 12, 12
WORD_LAYERS = 8
RANK = 32
SHARPNESS = 20
SCORES = ("rating", "edit_rate", "surprise", "severity")
# The risk is made of the first two. The others are learnt only for what they teach the layers.
RISK = (0.85, 0.3, 0.0, 0.0)
_LINEAR = (
    "attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense",
    "intermediate.dense", "output.dense",
)  # fmt: skip


class Judgement(NamedTuple):
    """Logits."""

    scores: Tensor  # one for each of SCORES
    faults: Tensor
    wrong: Tensor  # for each token of the source and then of the target
    omitted: Tensor


class Network(nn.Module):
    """The encoder reads each text alone, unchanged. Its layers above WORD_LAYERS then read both together, adapted.

    Tokens come as [batch, 2, length], the source and the target, padded with 1.
    """

    def __init__(self, encoder: Mapping[str, Tensor], dropout: float) -> None:
        super().__init__()
        self.encoder, self.dropout = encoder, dropout
        self.changed = [f"encoder.layer.{layer}.{name}" for layer in range(WORD_LAYERS, LAYERS) for name in _LINEAR]
        shapes = [encoder[f"{name}.weight"].shape for name in self.changed]
        self.up = nn.ParameterList(torch.zeros(rows, RANK) for rows, _ in shapes)
        self.down = nn.ParameterList(torch.randn(RANK, columns) / columns**0.5 for _, columns in shapes)
        self.shift = nn.ParameterList(torch.zeros(rows) for rows, _ in shapes)
        self.head = nn.ModuleDict(
            {
                "evidence": nn.Linear(2 * WIDTH + 5, 128),
                "hint": nn.Linear(128, WIDTH),
                "pieces": nn.Linear(WIDTH, 128),
                "marks": nn.Linear(128, 2),
                "summary": nn.Linear(WIDTH + 128, 256),
                "verdict": nn.Linear(256, len(SCORES) + len(FAULTS)),
            }
        )
        nn.init.zeros_(self.head["hint"].weight)

    @torch.no_grad()
    def read(self, tokens: Tensor) -> Tensor:
        """The states of the unchanged lower layers."""
        weights, flat = self.encoder, tokens.flatten(0, 1)
        states = (
            weights["embeddings.word_embeddings.weight"][flat] + weights["embeddings.token_type_embeddings.weight"][0]
        )
        states = states + weights["embeddings.position_embeddings.weight"][: flat.shape[1]]
        states = _normalised(states, weights, "embeddings.LayerNorm")
        for layer in range(WORD_LAYERS):
            states = _layer(states, flat != 1, weights, layer, 0)
        return states.unflatten(0, (-1, 2))

    def forward(self, tokens: Tensor) -> Judgement:
        hidden, head, present = self.read(tokens), self.head, (tokens != 1).flatten(1)
        dropout = self.dropout * self.training
        evidence = functional.dropout(_evidence(hidden, tokens), dropout)
        states = (
            functional.dropout(hidden, dropout) + head["hint"](functional.gelu(head["evidence"](evidence)))
        ).flatten(1, 2)
        weights = dict(self.encoder)
        for name, up, down, shift in zip(self.changed, self.up, self.down, self.shift, strict=True):
            weights[f"{name}.weight"] = weights[f"{name}.weight"] + up @ down
            weights[f"{name}.bias"] = weights[f"{name}.bias"] + shift
        for layer in range(WORD_LAYERS, LAYERS):
            states = _layer(states, present, weights, layer, dropout)
        pieces = functional.gelu(head["pieces"](states))
        # The mean tells how good the whole is, and the maximum keeps one bad word from drowning in a long sentence.
        mean = (states * present[..., None]).sum(1) / present.sum(1, keepdim=True)
        worst = pieces.masked_fill(~present[..., None], -1).amax(1)
        verdict = head["verdict"](functional.gelu(head["summary"](torch.cat([mean, worst], 1)))).float()
        return Judgement(*verdict.split([len(SCORES), len(FAULTS)], 1), *head["marks"](pieces).float().unbind(-1))


def cosines(states: Tensor, tokens: Tensor) -> Tensor:
    """Between the source's tokens and the target's, with -1 for padding."""
    vectors = functional.normalize(states.float(), dim=-1)
    with torch.autocast(tokens.device.type, enabled=False):
        table = vectors[:, 0] @ vectors[:, 1].mT
    return table.masked_fill((tokens[:, 0, :, None] == 1) | (tokens[:, 1, None] == 1), -1)


def _evidence(states: Tensor, tokens: Tensor) -> Tensor:
    """For each token, how it compares with the tokens of the other text that are most like it."""
    table, vectors = cosines(states, tokens), functional.normalize(states.float(), dim=-1) * WIDTH**0.5
    table = torch.stack([table, table.mT], 1)
    attention = (SHARPNESS * table).softmax(-1)
    matched = attention @ vectors.flip(1)
    received = (attention * (tokens != 1)[..., None]).sum(2).flip(1)
    mutual = (attention * attention.flip(1).mT).sum(-1)
    copied = (tokens[..., None] == tokens.flip(1)[:, :, None]).any(-1)
    side = torch.tensor([-1.0, 1.0], device=tokens.device)[:, None].expand_as(tokens)
    scalars = torch.stack([4 * table.amax(-1) - 3, received.clamp(max=2) - 1, 2 * mutual - 1, copied, side], -1)
    return torch.cat([vectors - matched, vectors * matched, 4 * scalars], -1)


def _normalised(states: Tensor, weights: Mapping[str, Tensor], name: str) -> Tensor:
    # In bfloat16 throughout, as moving float32 between the layers would take most of the time.
    scale, bias = (weights[f"{name}.{end}"].bfloat16() for end in ("weight", "bias"))
    with torch.autocast(states.device.type, enabled=False):
        return functional.layer_norm(states.bfloat16(), [WIDTH], scale, bias, 1e-12)


def _layer(states: Tensor, present: Tensor, weights: Mapping[str, Tensor], layer: int, dropout: float) -> Tensor:
    prefix = f"encoder.layer.{layer}"

    def linear(values: Tensor, name: str) -> Tensor:
        return functional.linear(values, weights[f"{prefix}.{name}.weight"], weights[f"{prefix}.{name}.bias"])

    parts = [linear(states, name).unflatten(-1, (HEADS, -1)).transpose(1, 2) for name in _LINEAR[:3]]
    mixed = functional.scaled_dot_product_attention(*parts, present[:, None, None], dropout).transpose(1, 2).flatten(2)
    states = states + functional.dropout(linear(mixed, "attention.output.dense"), dropout)
    states = _normalised(states, weights, f"{prefix}.attention.output.LayerNorm")
    wide = functional.gelu(linear(states, "intermediate.dense"))
    states = states + functional.dropout(linear(wide, "output.dense"), dropout)
    return _normalised(states, weights, f"{prefix}.output.LayerNorm")
