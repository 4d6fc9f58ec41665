"""Tokenisers of models that have no weights: real ones from ../shared, and tiny ones that are trained on the spot."""

import io
import json
import shutil
from functools import partial
from typing import NamedTuple

import regex
import sentencepiece

from dragoman.pipeline import rounds
from dragoman.pipeline.drafts.attempts import Attempt, Translator
from dragoman_engines.contract import Candidate, Request
from dragoman_engines.nmt.items import TokenisedRequest
from dragoman_models.catalogue import ModelKind
from dragoman_models.installed import InstalledModel
from dragoman_models.tokenising import Tokeniser
from tests.support import SHARED

_MARK = regex.compile(r"</s>|<2\w+>|__\w+__")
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
    return Tokeniser(InstalledModel(id=f"local/{pair}", kind=ModelKind.NMT, folder=folder, family="marian"))


class Passage(NamedTuple):
    request: Request  # with its stand-ins
    read: str  # the source, as its tokens spell it
    attempt: Attempt


class _Unjudged(Translator):
    def judged(self, source, target, log_probability=None):
        return Attempt(target)


def through(tokeniser, request, written, is_reference=False):
    """Draft with a model that goes on with the tokens of `written`, and check the draft.

    A reference is not checked, and first gets the stand-ins of the source.
    """

    def batch(requests):
        item = TokenisedRequest.of(requests[0], tokeniser)
        copied = regex.sub(r"\L<names>", lambda found: names[found[0]], written, names=names) if names else written
        yield 0, [Candidate(item.joined(item.request.prefix, tokeniser.pieces(copied)))]

    lacking = partial(tokeniser.missing, language=request.source_language)
    kind = _Unjudged if is_reference else Translator
    translator = kind(rounds.Service(batch, 1), request, lacking=lacking, unwritable=tokeniser.unwritable)
    stand_ins, hidden = translator.hidden(request)
    names = {stand_ins.restore(name): name for name in regex.findall(r"ZX\d+", hidden.source)} if is_reference else {}
    tokens = tokeniser.source(hidden.source, request.source_language, request.target_language)
    read = tokeniser.reads.join(["\ufffd" if one == "<unk>" else one for one in tokens if not _MARK.fullmatch(one)])
    return Passage(hidden, read, rounds.result_of(translator.attempt(request.source, request))[0])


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
