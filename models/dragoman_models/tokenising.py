"""Text into an NMT model's tokens and back, by its family's conventions."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property

import regex
from sentencepiece import SentencePieceProcessor

from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_models.catalogue import nearest
from dragoman_models.families import END, UNKNOWN, Opening, family_of
from dragoman_models.installed import InstalledModel
from dragoman_models.languages import base_language, language_name
from dragoman_models.layouts import read_vocabulary
from dragoman_models.unpacked import lemmas
from dragoman_models.vocabularies import CONTROL_TOKENS, ModelVocabulary, respellings

MAX_TOKENS = 500  # Marian has 512 positions
SENTENCE_START = regex.compile(r"(?<=(?:^|[.!?…]\W*\s|[«“„]|\s\")[^\p{L}\p{N}]*)")
_BYTE = re.compile(r"<0x\w\w>")


class Tokeniser:
    def __init__(self, model: InstalledModel) -> None:
        self._model, self.family = model, family_of(model.family)
        self._hidden = CONTROL_TOKENS | set(model.language_tokens.values())

    @cached_property
    def reads(self) -> ModelVocabulary:
        return ModelVocabulary(self._load("source.spm"), read_vocabulary(self._model.folder))

    @cached_property
    def writes(self) -> ModelVocabulary:
        has_own_pieces = (self._model.folder / "target.spm").exists()
        if not has_own_pieces and not any(self._model.folder.glob("target_vocabulary.*")):
            return self.reads
        return ModelVocabulary(self._load("target.spm" if has_own_pieces else "source.spm"), self.targets)

    @cached_property
    def targets(self) -> list[str]:
        """The tokens that the model can write, in the order of its outputs."""
        return read_vocabulary(self._model.folder, "target")

    def source(self, text: str, source_language: str, target_language: str) -> list[str]:
        """Return everything that the encoder reads."""
        text = self.reads.with_plain_letters(text)
        opening = self.family.opening if self._model.language_tokens else Opening.NOTHING
        if opening is Opening.TARGET_AS_TEXT:
            text = f"{self._token(target_language)} {text}"
        tokens = self.reads.split(text)
        if opening in (Opening.SOURCE_TOKEN, Opening.TARGET_TOKEN):
            tokens.insert(0, self._token(source_language if opening is Opening.SOURCE_TOKEN else target_language))
        return [*tokens, END] if self._model.ends_source else tokens

    def prefix(self, target_language: str) -> list[str]:
        """Return the tokens that every output must be made to begin with."""
        is_forced = self.family.forces_target_token and self._model.language_tokens
        return [self._token(target_language)] if is_forced else []

    def pieces(self, text: str) -> list[str]:
        """Return the tokens of some target text, without the prefix or an end."""
        return self.writes.split(text)

    def decode(self, tokens: Sequence[str]) -> str:
        return self.writes.join([token for token in tokens if not self._is_silent(token)])

    def number_of(self, token: str) -> int:
        return self._numbers.get(token, self._numbers.get(UNKNOWN, 0))

    def is_text(self, token: str) -> bool:
        """Tell whether it is a token that the model can write, and stands for the letters that it is made of."""
        return token in self._numbers and not self._is_silent(token) and not _BYTE.fullmatch(token)

    def missing(self, text: str, language: str = "") -> set[str]:
        """Return the characters of a source text that the model cannot read, and the symbols that it cannot carry over.

        An ordinary word of the language counts as read if it can be respelt. A name must stay as it is.
        """

        def is_ordinary(found: regex.Match[str]) -> bool:
            word, known = found[0], lemmas(base_language(language)) if language else {}
            is_common = word.islower() or bool(SENTENCE_START.match(found.string, found.start()))
            if not self.reads.lacking(word.lower()):
                return (word.lower() in known or word in known) if known else is_common
            return is_common and any(one.lower() in known for one in (word, *respellings(word, set(word))))

        symbols = {one for one in set(text) if unicodedata.category(one).startswith("S") and not self.writes.holds(one)}
        lost = symbols & self.unwritable(text) if symbols else set()
        return self.reads.lacking(self.reads.with_plain_letters(text, is_ordinary)) | lost

    def unwritable(self, text: str) -> set[str]:
        """Return the characters of a target text that the model cannot write."""
        return self.writes.lacking(text)

    def _is_silent(self, token: str) -> bool:
        fillers = self.family.fillers
        return token in self._hidden or bool(fillers and token.lstrip("▁").startswith(fillers))

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {token: number for number, token in enumerate(self.targets)}

    def _token(self, language: str) -> str:
        if tag := nearest(language, self._model.language_tokens):
            return self._model.language_tokens[tag]
        raise DragomanError("models.language-unknown", model=self._model.id, language=language_name(language))

    def _load(self, name: str) -> SentencePieceProcessor:
        try:
            # From bytes, as SentencePiece cannot open every Windows path.
            return SentencePieceProcessor(model_proto=(self._model.folder / name).read_bytes())
        except (OSError, RuntimeError) as error:
            raise self._model.damaged(Message("models.file-unreadable", name=name)) from error
