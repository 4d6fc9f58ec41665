"""Text into an NMT model's tokens and back, by its family's conventions."""

import json
import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property

from sentencepiece import SentencePieceProcessor

from dragoman_models.catalogue import nearest
from dragoman_models.errors import DragomanError
from dragoman_models.installed import InstalledModel
from dragoman_models.languages import language_name
from dragoman_models.layouts import read_vocabulary

MAX_TOKENS = 500  # Marian has 512 positions
_CONTROL_TOKENS = frozenset({"<s>", "</s>", "<pad>", "<unk>", "<blank>"})
# SentencePiece folds these into plain letters and digits, so that m² becomes m2 and 1½ becomes 11⁄2.
_MEANINGFUL_FORMS = ("<super>", "<sub>", "<fraction>", "<circle>", "<square>", "<font>")
_NO_TEXT = re.compile(r"▁?<(?:0x\w\w|extra_id_\d+)>")


class Tokeniser:
    def __init__(self, model: InstalledModel) -> None:
        self._model = model
        self._source = self._load("source.spm")
        self._target = self._load("target.spm") if (model.folder / "target.spm").exists() else self._source
        self._hidden = _CONTROL_TOKENS | set(model.language_tokens.values())
        self._lacks: dict[str, bool] = {}

    def source(self, text: str, source_language: str, target_language: str) -> list[str]:
        """Everything that the encoder reads."""
        if self._model.family in ("t5", "madlad"):
            tokens = self._source.encode(f"{self._token(target_language)} {text}", out_type=str)
        else:
            tokens = [*self._opening(source_language, target_language), *self._source.encode(text, out_type=str)]
        return [*tokens, "</s>"] if self._model.ends_source else list(tokens)

    def prefix(self, target_language: str) -> list[str]:
        """The tokens that every output must be made to begin with."""
        forced = self._model.family in ("m2m100", "nllb", "argos") and self._model.language_tokens
        return [self._token(target_language)] if forced else []

    def pieces(self, text: str) -> list[str]:
        """The tokens of some target text, without the prefix or an end."""
        return list(self._target.encode(text, out_type=str))

    def decode(self, tokens: Sequence[str]) -> str:
        kept = [token for token in tokens if token not in self._hidden and not token.startswith("<extra_id_")]
        # A shared vocabulary has pieces that the target's SentencePiece model leaves as they are.
        return str(self._target.decode_pieces(kept)).replace("▁", " ").strip() if kept else ""

    @cached_property
    def targets(self) -> list[str]:
        """The tokens that the model can write, in the order of its outputs."""
        for path in self._model.folder.glob("target_vocabulary.*"):
            text = path.read_text("utf-8", "replace")
            return list(json.loads(text)) if path.suffix == ".json" else text.removesuffix("\n").split("\n")
        return list(filter(None, read_vocabulary(self._model.folder)))

    def number_of(self, token: str) -> int:
        return self._numbers.get(token, self._numbers.get("<unk>", 0))

    def is_text(self, token: str) -> bool:
        """Whether it is a token that the model can write, and stands for the letters that it is made of."""
        return token in self._numbers and token not in self._hidden and not _NO_TEXT.fullmatch(token)

    def missing(self, text: str) -> set[str]:
        """The characters of a source text that the model cannot read, or would change."""
        characters = set(unicodedata.normalize("NFC", text))
        self._lacks.update({new: self._is_lacking(new) for new in characters - self._lacks.keys()})
        return {character for character in characters if self._lacks[character]}

    def _is_lacking(self, character: str) -> bool:
        if character.isspace():
            return False
        pieces = self._source.encode(character, out_type=str)
        if any(self._source.is_unknown(self._source.piece_to_id(piece)) for piece in pieces):
            return True
        if not self._vocabulary.issuperset(pieces):
            return True
        meaningful = unicodedata.decomposition(character).startswith(_MEANINGFUL_FORMS) and not character.isalpha()
        return meaningful and self._source.decode_pieces(pieces) != character

    @cached_property
    def _vocabulary(self) -> frozenset[str]:
        return frozenset(read_vocabulary(self._model.folder)) | {"▁"}

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {token: number for number, token in enumerate(self.targets)}

    def _opening(self, source_language: str, target_language: str) -> list[str]:
        if self._model.family in ("m2m100", "nllb"):
            return [self._token(source_language)]
        return [self._token(target_language)] if self._model.family == "marian" and self._model.language_tokens else []

    def _token(self, language: str) -> str:
        if tag := nearest(language, self._model.language_tokens):
            return self._model.language_tokens[tag]
        raise DragomanError(f"The model {self._model.id} does not know {language_name(language)}.")

    def _load(self, name: str) -> SentencePieceProcessor:
        try:
            # From bytes, as SentencePiece cannot open every Windows path.
            return SentencePieceProcessor(model_proto=(self._model.folder / name).read_bytes())
        except (OSError, RuntimeError) as error:
            raise self._model.damaged(f"{name} cannot be read") from error
