"""Doubles of OPUS-MT: the real t5-small, each with one of that family's known habits.

A double stands where CTranslate2 would, so tokenising, priming and the probe all run as they do for users. It runs in
this process, and remembers T5's replies for the other doubles.
"""

import json
import re
import shutil
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cache
from types import SimpleNamespace
from zlib import crc32

import ctranslate2
from sentencepiece import SentencePieceProcessor

from dragoman_engines.nmt import engine, runner
from dragoman_engines.nmt.runner import NmtRunner
from dragoman_messages.progress import no_notice
from dragoman_models import choice
from tests.models.tokenisers import opus_tokeniser

END, UNKNOWN = "</s>", "<unk>"

_replies = {}


class Double:
    """T5 as it is. A habit changes what it reads, or the words that it writes after the forced ones."""

    device, num_translators = "cpu", 1

    def __init__(self, t5, folder):
        self.t5, self.t5_pieces = t5, SentencePieceProcessor(model_proto=(t5.folder / "source.spm").read_bytes())
        self.source_pieces = self.target_pieces = self.t5_pieces
        self.model = self.install(replace(t5, id=f"doubles/{type(self).__name__}", folder=folder))

    def install(self, model):
        shutil.copytree(self.t5.folder, model.folder, ignore=shutil.ignore_patterns("model.bin", "dragoman-*"))
        return model

    def reads(self, source):
        return source

    def forces(self, prefix):
        return prefix

    def writes(self, text, source, forced, rank, options):
        return text

    def spells(self, text):
        return self.target_pieces.encode(text, out_type=str)

    def translate_batch(self, sources, prefixes=None, *, max_decoding_length, **options):
        prefixes = prefixes or [[] for _ in sources]
        keys = [
            (tuple(self.reads(source)), tuple(self.forces(prefix)), *sorted(options.items()))
            for source, prefix in zip(sources, prefixes, strict=True)
        ]
        if new := [key for key in dict.fromkeys(keys) if key not in _replies]:
            read, forced = ([list(key[side]) for key in new] for side in (0, 1))
            found = _loaded(self.t5.folder).translate_batch(
                read, forced if any(forced) else None, max_decoding_length=max_decoding_length, **options
            )
            _replies.update(zip(new, found, strict=True))
        return [self._result(key, prefix, options) for key, prefix in zip(keys, prefixes, strict=True)]

    def score_batch(self, sources, targets, **options):
        read, forced = list(map(self.reads, sources)), list(map(self.forces, targets))
        return _loaded(self.t5.folder).score_batch(read, forced, **options)

    def _result(self, key, prefix, options):
        source, forced = _text(key[0]).partition(": ")[2], _text(prefix)
        hypotheses = []
        for rank, tokens in enumerate(_replies[key].hypotheses):
            new = tokens[len(key[1]) :]
            text = self.writes(_text(new), source, forced, rank, options)
            if text != _text(new) or self.target_pieces is not self.t5_pieces:
                new = self._respelt(text, is_joined=bool(prefix and new) and not new[0].startswith("▁"))
                new += [END] * (tokens[-1] == END)
            hypotheses.append([*prefix, *new])
        return SimpleNamespace(hypotheses=hypotheses, scores=_replies[key].scores)

    def _respelt(self, text, is_joined):
        tokens = []
        for at, part in enumerate(text.split(UNKNOWN)):
            pieces = self.spells(part)
            if pieces and (not part.startswith(" ") if at else is_joined):
                pieces = [piece for piece in (pieces[0].lstrip("▁"), *pieces[1:]) if piece]
            tokens += [UNKNOWN] * bool(at) + pieces + ["▁"] * part.endswith(" ")
        return tokens


class DropsLaterSentences(Double):
    def writes(self, text, source, forced, rank, options):
        return "" if "(2)" in forced else re.split(r"(?<=[a-zäöüß]{2}[.!?]) (?=[A-Z])", text)[0]


class StopsAtTimes(Double):
    """It passes the probe. After any other forced beginning it writes nothing, or half, or half with a full stop."""

    def writes(self, text, source, forced, rank, options):
        if not forced or "Anna" in source:
            return text
        half = " ".join(text.split()[: len(text.split()) // 2])
        return ["", half, half and f"{half}.", text][crc32(source.encode()) % 4]


class RepeatsShortInput(Double):
    def writes(self, text, source, forced, rank, options):
        is_short = len(source.split()) <= 3 and not forced
        return " ".join([text] * (2 + len(source) % 2)) if is_short else text


class WritesUnknown(Double):
    """In every third sentence, its best beam has the unknown token for the last long word."""

    def writes(self, text, source, forced, rank, options):
        is_hit = not rank and crc32(source.encode()) % 3 == 0 and not options.get("disable_unk")
        is_hit &= [UNKNOWN] not in options.get("suppress_sequences", ())
        return re.sub(r"(.* )[^\W\d]{6,}\b", rf"\1{UNKNOWN}", text) if is_hit else text


class GarblesStandIns(Double):
    def writes(self, text, source, forced, rank, options):
        return re.sub(r"\[(\d)\]", r"(\1)", re.sub(r"\b73(\d)\b", r"7.\1", re.sub(r"ZX\d", "ZX", text)))


class HasOpusVocabulary(Double):
    """It reads and writes only what the tokenisers of a real OPUS-MT model can."""

    def install(self, model):
        model.folder.mkdir()
        tokens = opus_tokeniser("en-fr", model.folder).targets
        self.source_pieces, self.target_pieces = (
            SentencePieceProcessor(model_proto=(model.folder / name).read_bytes())
            for name in ("source.spm", "target.spm")
        )
        self.openings = {f">>{language}<<": task for language, task in model.language_tokens.items()}
        # It was made for French, and one for German would have these letters, which T5 writes.
        vocabulary = [*tokens, *self.openings, *"äöüßÜ"]
        (model.folder / "shared_vocabulary.json").write_text(json.dumps(vocabulary))
        self.vocabulary = set(vocabulary)
        return replace(model, family="marian", language_tokens={tag: f">>{tag}<<" for tag in model.language_tokens})

    def reads(self, source):
        text = _text(token for token in source[1:] if token in self.vocabulary)
        return [*self.t5_pieces.encode(f"{self.openings[source[0]]} {text}", out_type=str), END]

    def forces(self, prefix):
        return self.t5_pieces.encode(_text(token for token in prefix if token in self.vocabulary), out_type=str)

    def spells(self, text):
        pieces = (one for piece in super().spells(text) for one in ([piece] if piece in self.vocabulary else piece))
        return [piece if piece in self.vocabulary else UNKNOWN for piece in pieces]


DOUBLES = DropsLaterSentences, StopsAtTimes, RepeatsShortInput, WritesUnknown, GarblesStandIns, HasOpusVocabulary


class WorkerInProcess(AbstractContextManager):
    def __init__(self, double, monkeypatch):
        with monkeypatch.context() as patch:
            patch.setattr(runner, "_load_on_gpu", lambda model, notify: double)
            self._runner = NmtRunner([double.model], no_notice)

    def stream(self, method, *arguments, priority):
        yield from (item for item in getattr(self._runner, method)(*arguments) if item is not None)

    def each(self, method, items, *arguments, priority):
        return (one for batch in self.stream(method, items, *arguments, priority=priority) for one in batch)

    def __exit__(self, *exception):
        pass


def put_in_place(double, monkeypatch):
    """Jobs that would get t5-small get the double."""
    route, worker = choice.route, WorkerInProcess(double, monkeypatch)

    def rerouted(*arguments, **options):
        return [
            choice.Leg(double.model, leg.source_language, leg.target_language) for leg in route(*arguments, **options)
        ]

    monkeypatch.setattr(choice, "route", rerouted)
    monkeypatch.setattr(engine, "nmt_worker", lambda *_: worker)


@cache
def _loaded(folder):
    return ctranslate2.Translator(str(folder), compute_type="int8", intra_threads=1)


def _text(tokens):
    return "".join(token for token in tokens if token != END).replace("▁", " ").strip()
