"""Tokenisers of models that have no weights: real ones from ../shared, and tiny ones that are trained on the spot."""

import io
import json
import shutil

import sentencepiece

from dragoman_models.catalogue import Kind
from dragoman_models.installed import InstalledModel
from dragoman_models.tokenising import Tokeniser
from tests.support import SHARED

# With its SentencePiece models exchanged, a model stands in for that of the other direction.
OPUS = {
    "en-pt": ("tc-big-en-pt", "source", "target"),
    "pt-en": ("tc-big-en-pt", "target", "source"),
    "fr-en": ("tc-big-fr-en", "source", "target"),
    "en-fr": ("tc-big-fr-en", "target", "source"),
    "zh-en": ("zh-en", "source", "target"),
    "en-zh": ("zh-en", "target", "source"),
}


def opus_tokeniser(pair, folder):
    name, *sides = OPUS[pair]
    original = SHARED / "tokenisers" / name
    for side, as_side in zip(sides, ("source", "target"), strict=True):
        shutil.copyfile(original / f"{side}.spm", folder / f"{as_side}.spm")
    ids = json.loads((original / "vocab.json").read_bytes())
    (folder / "shared_vocabulary.json").write_text(json.dumps(sorted(ids, key=ids.get)))
    return Tokeniser(InstalledModel(id=f"local/{pair}", kind=Kind.NMT, folder=folder, family="marian"))


def trained_pieces(path, text, **options):
    """Write a SentencePiece model that knows this text's characters and words, and return its pieces."""
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([text] * 3), model_writer=model, vocab_size=600, hard_vocab_limit=False,
        character_coverage=1, minloglevel=2, **options,
    )  # fmt: skip
    path.write_bytes(model.getvalue())
    pieces = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    return pieces.id_to_piece(list(range(len(pieces))))
