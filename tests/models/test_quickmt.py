"""A model in quickmt's layout, from the mock Hub to a translated file.

Its weights are set by hand, so that it translates word for word, in order, and stops only at the source's </s>.
"""

import io
import shutil

import numpy as np
import pytest
from ctranslate2.specs import TransformerSpec
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from dragoman_engines.trial import trial_translation
from dragoman_models.installed import find_installed
from dragoman_models.installing import install
from tests.models.test_command import encoder  # noqa: F401

ENGLISH = "My brother is 25 years old and lives in a small house ."
WORD_FOR_WORD = {
    "ja": "▁私の 兄 は 25 歳 で 、 小さな 家 に 住んで います 。",
    "ko": "▁제 ▁형 은 ▁25 살 이고 ▁작은 ▁집 에 ▁살고 ▁있 습니다 .",
}
SPECIALS = ["<blank>", "<unk>", "<s>", "</s>"]  # eole's, which number the tokens otherwise than SentencePiece does
WIDTH = 256  # the first half of a vector holds the token, and the second its position
HALF = WIDTH // 2


def tokeniser(pieces):
    """A SentencePiece model and its vocabulary."""
    model, text = io.BytesIO(), "".join(pieces).replace("▁", " ")
    SentencePieceTrainer.train(
        sentence_iterator=iter([text, *text]),
        model_writer=model,
        model_type="char",
        user_defined_symbols=pieces,
        minloglevel=2,
    )
    made = SentencePieceProcessor(model_proto=model.getvalue())
    return model.getvalue(), SPECIALS + made.id_to_piece(list(range(3, len(made))))


def word_for_word(source, target, dictionary):
    spec = TransformerSpec.from_config((1, 1), 1)
    unit = np.eye(WIDTH, dtype=np.float32)
    tokens, positions, nothing = unit[:HALF], unit[HALF:], np.zeros_like(unit)
    encoding, decoding = spec.encoder.layer[0], spec.decoder.layer[0]
    for stack, layer in (spec.encoder, encoding), (spec.decoder, decoding):
        stack.scale_embeddings = False
        stack.position_encodings.encodings = np.tile(positions, (8, 1))
        layer.self_attention.linear[0].weight = np.tile(nothing, (3, 1))
        for linear in layer.self_attention.linear[1], layer.ffn.linear_0, layer.ffn.linear_1:
            linear.weight = nothing.copy()
        for part in stack, layer.self_attention, layer.ffn, getattr(layer, "attention", stack):
            part.layer_norm.gamma, part.layer_norm.beta = unit.sum(0), nothing[0].copy()
    spec.encoder.embeddings[0].weight = tokens[: len(source)].copy()
    spec.decoder.embeddings.weight = nothing[: len(target)].copy()
    query, key_and_value, output = decoding.attention.linear
    query.weight = 3 * positions.T @ positions
    key_and_value.weight = np.vstack([positions.T @ positions, tokens.T @ tokens])
    output.weight = unit.copy()
    spec.decoder.projection.weight = nothing[: len(target)].copy()
    for word, translation in (dictionary | {"</s>": "</s>"}).items():
        spec.decoder.projection.weight[target.index(translation), source.index(word)] = 1
    spec.register_source_vocabulary(source)
    spec.register_target_vocabulary(target)
    spec.validate()
    spec.optimize("float16")
    return spec


def repository(folder, language):
    words = [word if word == "." else f"▁{word}" for word in ENGLISH.split()]
    translations = WORD_FOR_WORD[language].split()
    (source_model, source), (target_model, target) = tokeniser(words), tokeniser(translations)
    folder.mkdir()
    word_for_word(source, target, dict(zip(words, translations, strict=True))).save(str(folder))
    files = {path.name: path.read_bytes() for path in folder.iterdir()}
    assert files.keys() == {"config.json", "model.bin", "source_vocabulary.json", "target_vocabulary.json"}
    return files | {
        "src.spm.model": source_model,
        "tgt.spm.model": target_model,
        "eole-model/model.00.safetensors": b"x",
    }


@pytest.mark.parametrize(("language", "expected"), [("ja", "私の兄は25歳。"), ("ko", "제 형은 25살.")])
def test_quickmt_is_installed_and_translates(hub, models, encoder, dragoman, tmp_path, language, expected):  # noqa: F811
    name = f"quickmt/quickmt-en-{language}"
    hub.repositories[name] = repository(tmp_path / "made", language)
    shutil.copytree(encoder.folder, models / encoder.folder.name)
    (tmp_path / "note.txt").write_text("My brother is 25 years.\n")
    dragoman("translate", tmp_path / "note.txt", "--from", "en", "--to", language, "-o", tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text(encoding="utf-8") == f"{expected}\n"
    assert hub.asked_for() == [name]
    assert not any("eole-model" in path for _, path, _ in hub.requests)
    assert (find_installed(name).licence, find_installed(name).targets) == ("CC-BY-4.0", (language,))


def test_a_pair_outside_the_catalogue_is_known_by_its_name_and_card(hub, tmp_path):
    name = "someone/quickmt-en-ko"
    hub.repositories[name] = repository(tmp_path / "made", "ko") | {"README.md": b"---\nlicense: cc-by-4.0\n---\n"}
    model = install(name, trial_translation)
    assert (model.family, model.sources, model.targets, model.licence) == ("quickmt", ("en",), ("ko",), "cc-by-4.0")
