"""Train the risk model's adapters and head, from the CC0 training splits and from errors injected into them.

    .venv-reference/bin/python -m training.risk DATA ENCODER models/dragoman_models/risk.safetensors

DATA holds mlqe-pe/ and wmt21-critical/, and ENCODER is the encoder's Hugging Face folder.
"""

import argparse
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional
from torch.utils.data import DataLoader

from training.batches import LABELS, Batcher, Stream
from training.corpus import Corpus, Example, read_corpus
from training.network import RISK, SCORES, Judgement, Network, cosines

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
RIGHT = 0.06  # the risk that a right translation may have

# Three small models err less together than one of thrice the size.
SEEDS = (0, 1, 2)
STEPS = 2200
BATCH = (176, 8, 48)  # rated drafts, critical-error rows, families of injected errors
RATE = 2e-3
DROPOUT = 0.1
WORKERS = 4


def in_batches(examples: Sequence[Example], batcher: Batcher) -> Iterator[dict[str, Tensor]]:
    for start in range(0, len(examples), 256):
        yield {name: values.to(DEVICE) for name, values in batcher(examples[start : start + 256]).items()}


def link_words(right: Sequence[Example], network: Network, batcher: Batcher) -> None:
    """Link the words whose pieces are each other's best match, which tells what an injected error touches."""
    examples = iter(right)
    for batch in in_batches(right, batcher):
        with torch.autocast(DEVICE, torch.bfloat16):
            table = cosines(network.read(batch["tokens"]), batch["tokens"])
        best = table.argmax(2)
        mutual = table.argmax(1).gather(1, best) == torch.arange(best.shape[1], device=DEVICE)
        sources, targets = batch["words"][:, 0], batch["words"][:, 1].gather(1, best).where(mutual, -1)
        for ones, others in zip(sources.tolist(), targets.tolist(), strict=True):
            next(examples).links = sorted({link for link in zip(ones, others, strict=True) if min(link) >= 0})


def loss_of(found: Judgement, batch: dict[str, Tensor]) -> Tensor:
    def mean(losses: Tensor, known: Tensor) -> Tensor:
        return (losses * known).sum() / known.sum().clamp(min=1)

    def entropy(logits: Tensor, labels: Tensor) -> Tensor:
        return functional.binary_cross_entropy_with_logits(logits, labels.float().nan_to_num(), reduction="none")

    rating, edit_rate, surprise, injected = found.scores.unbind(1)
    risk = found.scores @ found.scores.new_tensor(RISK)
    known = {name: batch[name].nan_to_num() for name in LABELS}
    is_rated, is_right, is_spoilt = ~batch["rating"].isnan(), batch["severity"] == 0, known["severity"] > 0
    words, is_injected = batch["words"].flatten(1) >= 0, is_right | is_spoilt
    wrong = entropy(found.wrong, batch["wrong"].flatten(1))
    omitted = entropy(found.omitted, batch["omitted"].flatten(1))
    faults = functional.cross_entropy(found.faults, batch["fault"].clamp(min=0), reduction="none")
    from_people = (
        30 * mean((rating.sigmoid() - known["rating"]) ** 2, is_rated)
        + 0.6 * mean((edit_rate - known["edit_rate"]) ** 2 + (surprise - known["surprise"]) ** 2, is_rated)
        + 0.1 * mean(entropy(1.5 * (rating + 0.6), known["critical"]), ~batch["critical"].isnan())
        + 4 * mean(wrong, words & is_rated[:, None])
    )
    # The ratings cover few languages, all of them drafts. Injected errors hold their scale steady elsewhere.
    beyond = torch.where(is_right, rating.sigmoid() - RIGHT, known["severity"] - rating.sigmoid()).relu()
    from_injection = (
        3 * mean(beyond**2, is_injected)
        + mean(entropy(injected, known["severity"].clamp(min=RIGHT)), is_injected)
        + 0.5 * mean(functional.softplus(3 * (injected[batch["original"]] - injected)), is_spoilt)
        + 0.5 * mean(functional.softplus(8 * (risk[batch["original"]] - risk)), batch["is_worse"])
        + 0.15 * mean(faults, batch["fault"] >= 0)
        + 4 * mean(wrong + omitted, words & is_injected[:, None])
    )
    return from_people + from_injection


def train(corpus: Corpus, encoder: dict[str, Tensor], batcher: Batcher, seed: int) -> Network:
    torch.manual_seed(seed)
    # It would compile itself anew for each length of batch.
    torch.backends.cuda.enable_cudnn_sdp(False)
    network = Network(encoder, DROPOUT).to(DEVICE)
    link_words(corpus.right, network, batcher)
    optimiser = torch.optim.AdamW(network.parameters(), RATE, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (0.06 * STEPS), 1 - step / STEPS)
    )
    batches = DataLoader(Stream(corpus, batcher, BATCH, seed), None, num_workers=WORKERS)
    for step, batch in enumerate(islice(batches, STEPS)):
        batch = {name: values.to(DEVICE, non_blocking=True) for name, values in batch.items()}
        with torch.autocast(DEVICE, torch.bfloat16):
            found = network(batch["tokens"])
        loss = loss_of(found, batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        if step % 500 == 0:
            print(f"step {step} of {STEPS}: loss {loss.item():.3f}", flush=True)
    return network.eval()


def packed(network: Network) -> dict[str, Tensor]:
    """The adapters in int8, with a scale for each row, and the rest in float16."""
    head = network.head.state_dict()
    for name in "verdict.weight", "verdict.bias":
        scores, faults = head[name][: len(SCORES)], head[name][len(SCORES) :]
        head[name] = torch.cat([scores.new_tensor([RISK]) @ scores, faults])
    tensors = {f"head.{name}": values.half() for name, values in head.items()}
    for name, up, down, shift in zip(network.changed, network.up, network.down, network.shift, strict=True):
        tensors[f"{name}.shift"] = shift.half()
        scales = [matrix.abs().amax(1, keepdim=True).clamp(min=1e-8) / 127 for matrix in (up.T, down)]
        tensors[f"{name}.up"] = (up / scales[0].T).round().to(torch.int8)
        tensors[f"{name}.down"] = (down / scales[1]).round().to(torch.int8)
        tensors[f"{name}.scale"] = (scales[0] * scales[1])[:, 0]
    return {name: values.detach().cpu().contiguous() for name, values in tensors.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in "data", "encoder", "output":
        parser.add_argument(name, type=Path)
    paths = parser.parse_args()
    encoder = load_file(paths.encoder / "model.safetensors", DEVICE)
    batcher = Batcher(paths.encoder / "sentencepiece.bpe.model")
    corpus = read_corpus(paths.data)
    members = {seed: packed(train(corpus, encoder, batcher, seed)) for seed in SEEDS}
    save_file({f"{seed}.{name}": values for seed in SEEDS for name, values in members[seed].items()}, paths.output)


if __name__ == "__main__":
    main()
