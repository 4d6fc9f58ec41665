"""What one side of an NMT model can spell: its SentencePiece model, together with the tokens that it has weights for.

The two differ. OPUS-MT's vocabulary holds characters that its SentencePiece model does not know, and lacks pieces that
it does know. Some characters are held only inside a longer token, as 浏 is in 浏览.
"""

import unicodedata
from collections.abc import Callable, Iterable, Iterator

import regex
from sentencepiece import SentencePieceProcessor

from dragoman_models.families import END, UNKNOWN

CONTROL_TOKENS = frozenset({"<s>", END, "<pad>", UNKNOWN, "<blank>"})
WORD = regex.compile(r"[\p{LC}\p{M}]+|[\p{Lo}\p{Lm}\p{M}]+")

# Where a model lacks one of these, its plain form says the same.
_PLAIN_MARKS = str.maketrans(
    dict.fromkeys("“”„«»‟", '"')
    | dict.fromkeys("‘’‚‹›ʼ", "'")
    | dict.fromkeys("‐‑‒–—―", "-")
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff", "")
)
# A bare hyphen in its place would make one word of two.
_LONG_DASH = regex.compile(r"(?<!\d)[—―]+|[—―]+(?!\d)")
_PLAIN_LETTERS = {"œ": "oe", "Œ": "Oe", "æ": "ae", "Æ": "Ae", "ß": "ss", "ё": "е", "Ё": "Е"}
_ROMANIAN_TWINS = dict(zip("șțȘȚşţŞŢ", "şţŞŢșțȘȚ", strict=True))
# SentencePiece folds these into plain letters and digits, so that m² becomes m2 and 1½ becomes 11⁄2.
_MEANINGFUL_FORMS = ("<super>", "<sub>", "<fraction>", "<circle>", "<square>", "<font>")
_LONGEST_TOKEN = 16  # SentencePiece's own limit
_RAREST = 20.0


class ModelVocabulary:
    def __init__(self, pieces: SentencePieceProcessor, tokens: Iterable[str]) -> None:
        self._pieces = pieces
        self._tokens = frozenset(tokens) - CONTROL_TOKENS | {"▁"}
        self._held: dict[str, bool] = {}

    def split(self, text: str) -> list[str]:
        """Return the text's tokens, with the unknown token for each stretch that cannot be spelt."""
        tokens: list[str] = []
        for piece in self._split(self.with_plain_marks(text)):
            if piece in self._tokens or tokens[-1:] != [UNKNOWN]:
                tokens.append(piece if piece in self._tokens else UNKNOWN)
        return tokens

    def join(self, tokens: list[str]) -> str:
        # A shared vocabulary has pieces that this side's SentencePiece model leaves as they are.
        return str(self._pieces.decode_pieces(tokens)).replace("▁", " ").strip() if tokens else ""

    def rarity(self, text: str) -> float:
        """Return how unlikely SentencePiece finds the text, as a negative log-probability."""
        numbers = self._pieces.piece_to_id(self.split(text))
        return sum(_RAREST if self._pieces.is_unknown(one) else -self._pieces.get_score(one) for one in numbers)

    def holds(self, character: str) -> bool:
        """Tell whether the character comes back as it is, wherever it stands."""
        if character not in self._held:
            # Twice, as some are held only at the start of a word.
            pieces = self._split(twice := character * 2)
            self._held[character] = self._tokens.issuperset(pieces) and self.join(pieces) == twice.strip()
        return self._held[character]

    def lacking(self, text: str) -> set[str]:
        """Return the characters that cannot be spelt where they stand in this text, or would change their meaning."""
        text = self.with_plain_marks(unicodedata.normalize("NFC", text))
        folded = (one for one in set(text) if not one.isalpha() and not self.holds(one))
        changed = {one for one in folded if unicodedata.decomposition(one).startswith(_MEANINGFUL_FORMS)}
        return self._unknown(text) | changed

    def with_plain_marks(self, text: str) -> str:
        """Replace the quotation marks, dashes and invisible characters that cannot be spelt."""

        def plain(found: regex.Match[str]) -> str:
            chunk, unknown = found[0], self._unknown(found[0])
            if unknown & set("—―"):
                chunk = _LONG_DASH.sub(" - " if self._unknown("–") else " – ", chunk)
            return regex.sub(r"(?<! ).|.(?! )", lambda one: _plain_mark(one[0], unknown), chunk) if unknown else chunk

        return regex.sub(r"\S+", plain, text) if self._unknown(text) else text

    def with_plain_letters(self, text: str, allows: Callable[[regex.Match[str]], bool] = bool) -> str:
        """Respell the words that cannot be spelt as they are, such as Êtes as êtes, and naïve as naive."""

        def plain(word: regex.Match[str]) -> str:
            if not (unknown := self._unknown(word[0])) or not allows(word):
                return word[0]
            return next((one for one in respellings(word[0], unknown) if not self._unknown(one)), word[0])

        return WORD.sub(plain, unicodedata.normalize("NFC", text)) if self._unknown(text) else text

    def _unknown(self, text: str) -> set[str]:
        if not (doubtful := [character for character in set(text) if not self.holds(character)]):
            return set()
        unknown = {piece for piece in self._split(text) if piece not in self._tokens}
        return {character for character in doubtful if unknown.intersection(self._pieces.normalize(character))}

    def _split(self, text: str) -> list[str]:
        pieces = self._pieces.encode(text, out_type=str)
        return [part for piece in pieces for part in ([piece] if piece in self._tokens else self._parts(piece))]

    def _parts(self, piece: str) -> Iterator[str]:
        """Cut a piece that is no token into the longest tokens that it holds, and single characters between them."""
        start = 0
        while start < len(piece):
            parts = (piece[start : start + length] for length in range(_LONGEST_TOKEN, 1, -1))
            part = next((part for part in parts if part in self._tokens), piece[start])
            yield part
            start += len(part)


def respellings(word: str, lacking: set[str]) -> list[str]:
    """Return the ways to write a word without these letters, the nearest first."""
    twinned = "".join(_ROMANIAN_TWINS.get(letter, letter) if letter in lacking else letter for letter in word)
    plain = "".join(_plain_letter(letter) if letter in lacking else letter for letter in word)
    return [one for one in (twinned, word.lower(), twinned.lower(), plain) if one != word]


def _plain_mark(character: str, unknown: set[str]) -> str:
    return character.translate(_PLAIN_MARKS) if character in unknown else character


def _plain_letter(letter: str) -> str:
    base = unicodedata.normalize("NFD", letter)[0]
    return _PLAIN_LETTERS.get(letter, base if base.isascii() else letter)
