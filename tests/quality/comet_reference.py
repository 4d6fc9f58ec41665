"""Run in the reference environment: build COMET checkpoints with random weights, and score some pairs with them.

The one argument is a JSON file: {"pairs": [...], "models": {name: {"class", "settings", "encoder", ...}}}. Each model
becomes a folder beside it, and results.json gets what unbabel-comet says of the pairs and how long it took.
"""

import json
import shutil
import sys
import time
from pathlib import Path

import pytorch_lightning
import torch
import yaml
from comet import load_from_checkpoint, models
from huggingface_hub import hf_hub_download
from pytorch_lightning.callbacks import EarlyStopping
from transformers import AutoConfig

XLM_R = "FacebookAI/xlm-roberta-base"

order_file = Path(sys.argv[1])
order, root = json.loads(order_file.read_bytes()), order_file.parent


def encoder_folder(folder, shape):
    """With the real vocabulary of XLM-R."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in "sentencepiece.bpe.model", "tokenizer.json":
        shutil.copyfile(hf_hub_download(XLM_R, name), folder / name)
    usual = {"vocab_size": 250002, "max_position_embeddings": 514, "type_vocab_size": 1, "layer_norm_eps": 1e-5}
    AutoConfig.for_model(**usual | shape).save_pretrained(folder)
    return str(folder)


def build(folder, recipe):
    torch.manual_seed(0)
    shape = recipe.get("encoder")  # without one, it is the pretrained XLM-R base
    encoder = encoder_folder(root / "encoders" / folder.name, shape) if shape else XLM_R
    is_tiny = shape and shape["hidden_size"] < 100
    model = getattr(models, recipe["class"])(
        pretrained_model=encoder, load_pretrained_weights=not shape, **recipe["settings"]
    )
    with torch.no_grad():
        for name, weight in model.named_parameters():
            if "layerwise_attention" in name or "hidden2tag" in name or is_tiny:
                weight.normal_(1 if "gamma" in name or "Norm.weight" in name else 0, 0.3)
        if is_tiny and hasattr(model, "hidden2tag"):
            # So that labels differ from word to word, and most words are right.
            model.hidden2tag.bias.zero_()[0] = 0.5
            model.hidden2tag.weight -= model.hidden2tag.weight.mean(dim=1, keepdim=True)
    (folder / "checkpoints").mkdir(parents=True)
    settings = dict(model.hparams)
    (folder / "hparams.yaml").write_text(yaml.safe_dump(settings | recipe.get("stated", {})))
    # As older Lightning saved it, with a class of its own in the pickle.
    checkpoint = {"state_dict": model.state_dict(), "hyper_parameters": settings, "callbacks": {EarlyStopping: {}}}
    checkpoint |= {"pytorch-lightning_version": pytorch_lightning.__version__, "hparams_name": "kwargs"}
    torch.save(checkpoint, folder / "checkpoints/model.ckpt")


results = {}
for name, recipe in order["models"].items():
    if not (root / name / "checkpoints/model.ckpt").exists():
        build(root / name, recipe)
    with torch.serialization.safe_globals([EarlyStopping]):
        model = load_from_checkpoint(root / name / "checkpoints/model.ckpt")
    samples = [{"src": source, "mt": translation} for source, translation in order["pairs"]]
    began = time.perf_counter()
    output = model.predict(samples, gpus=0, progress_bar=False, num_workers=0)
    results[name] = {
        "seconds": time.perf_counter() - began,
        "scores": output.scores,
        "errors": output.get("metadata", {}).get("error_spans"),
    }
(root / "results.json").write_text(json.dumps(results))
