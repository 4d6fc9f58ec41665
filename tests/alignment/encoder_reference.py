"""Run in the reference environment: what Transformers makes of some texts, and tiny random encoders of each kind."""

import json
import sys
from pathlib import Path

import numpy as np
import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

folder, name, texts = Path(sys.argv[1]), sys.argv[2], json.loads(sys.argv[3])
torch.set_grad_enabled(False)
torch.manual_seed(0)
results = {}

tokeniser, encoder = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)
for index, text in enumerate(texts):
    tokens = tokeniser(text, return_tensors="pt").input_ids
    results[f"tokens{index}"] = tokens[0]
    results[f"states{index}"] = torch.cat(encoder(tokens, output_hidden_states=True).hidden_states)

for kind in "bert", "xlm-roberta", "xlm-roberta-xl":
    shape = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 4, "intermediate_size": 48}
    model = AutoModel.from_config(AutoConfig.for_model(kind, vocab_size=50, **shape)).eval()
    for weight in model.parameters():
        weight.normal_(0, 0.3)
    model.save_pretrained(folder / kind)
    results[kind] = torch.cat(model(torch.tensor([[0, 7, 30, 9, 44, 2]]), output_hidden_states=True).hidden_states)

np.savez(folder / "results.npz", **{key: value.numpy() for key, value in results.items()})
