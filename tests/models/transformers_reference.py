"""Run in the reference environment: save tiny random models, with what Transformers computes for them."""

import json
import shutil
import sys
from pathlib import Path

import torch
import transformers

folder = Path(sys.argv[1])
pieces = json.loads((folder / "pieces.json").read_text(encoding="utf-8"))
SOURCE, TARGET = "My brother lives in a small house.", "Mein Bruder wohnt in einem kleinen Haus."
SHAPE = {
    "d_model": 32, "encoder_layers": 2, "decoder_layers": 3, "encoder_attention_heads": 4, "decoder_attention_heads": 4,
    "encoder_ffn_dim": 48, "decoder_ffn_dim": 48, "max_position_embeddings": 128,
}  # fmt: skip


def marian(place, **options):
    tokens = ["</s>", "<unk>", ">>deu<<", ">>pob<<", *pieces, "<pad>"]
    (place / "vocab.json").write_text(json.dumps({token: index for index, token in enumerate(tokens)}))
    files = [str(shutil.copy(folder / "spiece.model", place / name)) for name in ("source.spm", "target.spm")]
    tokeniser = transformers.MarianTokenizer(*files, str(place / "vocab.json"))
    pad = len(tokens) - 1
    config = transformers.MarianConfig(
        vocab_size=len(tokens), pad_token_id=pad, decoder_start_token_id=pad, eos_token_id=0, **SHAPE, **options
    )
    return transformers.MarianMTModel(config), tokeniser(f">>deu<< {SOURCE}", text_target=TARGET)


def m2m100(place):
    tokens = ["<s>", "<pad>", "</s>", "<unk>", *pieces]
    (place / "vocab.json").write_text(json.dumps({token: index for index, token in enumerate(tokens)}))
    file = shutil.copy(folder / "spiece.model", place / "sentencepiece.bpe.model")
    tokeniser = transformers.M2M100Tokenizer(str(place / "vocab.json"), str(file), src_lang="en", tgt_lang="de")
    config = transformers.M2M100Config(vocab_size=len(tokens) + 108, **SHAPE)
    return transformers.M2M100ForConditionalGeneration(config), tokeniser(SOURCE, text_target=TARGET)


def t5(place, **options):
    tokeniser = transformers.T5Tokenizer(str(shutil.copy(folder / "spiece.model", place)))
    config = transformers.T5Config(
        vocab_size=len(tokeniser), d_model=32, d_kv=12, d_ff=48, num_layers=2, num_decoder_layers=3, num_heads=4,
        decoder_start_token_id=0, **options,
    )  # fmt: skip
    encoded = tokeniser(f"translate English to German: {SOURCE}", text_target=TARGET)
    return transformers.T5ForConditionalGeneration(config), encoded


def save(name, build, form="safetensors", dtype=torch.float32, **options):
    place = folder / name
    place.mkdir()
    torch.manual_seed(0)
    model, encoded = build(place, **options)
    for key, tensor in model.state_dict().items():
        if "embed_positions" in key:
            continue
        # Weights that int8 and half precision hold exactly, so that any difference is the conversion's.
        tensor.copy_(torch.randint(-127, 128, tensor.shape) / 512 + ("norm.weight" in key))
        if tensor.ndim == 2:
            tensor[:, 0] = 127 / 512
        tensor.copy_(tensor.to(dtype))
    inputs = {key: torch.tensor([ids]) for key, ids in encoded.items()}
    logits = model.eval()(**inputs).logits[0]
    if build is marian:
        logits[:, -1] = -torch.inf  # as generation does
    scores = logits.log_softmax(-1).gather(1, inputs["labels"].T)[:, 0].tolist()
    model.to(dtype).save_pretrained(place, max_shard_size="60KB" if form == "shards" else "1GB")
    if form in ("zip", "legacy"):
        (place / "model.safetensors").unlink()
        state = model.state_dict()
        # A real checkpoint can hold a transposed view of its storage.
        state = {key: value.T.contiguous().T if "fc1.weight" in key else value for key, value in state.items()}
        torch.save(state, place / "pytorch_model.bin", _use_new_zipfile_serialization=form == "zip")
    (place / "expected.json").write_text(json.dumps({"source": SOURCE, "target": TARGET, "scores": scores}))


torch.set_grad_enabled(False)
save("marian", marian, activation_function="swish", scale_embedding=True)
save("marian-half", marian, dtype=torch.float16, activation_function="relu", scale_embedding=True)
save("marian-zip", marian, "zip", activation_function="swish", scale_embedding=False)
save("marian-legacy", marian, "legacy", activation_function="swish", scale_embedding=True)
save("marian-unshared", marian, activation_function="relu", share_encoder_decoder_embeddings=False)
save("m2m100", m2m100)
save("m2m100-zip", m2m100, "zip", torch.bfloat16)
save("t5", t5, "shards")
save("t5-gated", t5, dtype=torch.bfloat16, feed_forward_proj="gated-gelu", tie_word_embeddings=False)
