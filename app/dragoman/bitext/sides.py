"""What is known of one document's sentences when they are compared with the other's."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence

import numpy as np
import regex

from dragoman.alignment.links import Floats
from dragoman.bitext.documents import Sentence
from dragoman.bitext.pairs import as_one
from dragoman_engines.encoded_text import unit

Encode = Callable[[Sequence[str]], Floats]

_DENSE = regex.compile(r"[\p{Han}\p{Hangul}]")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_MARKS = regex.compile(r"\p{M}")
# Numbers, marks that translators keep, and the beginnings of names and of kindred words.
_CLUE = regex.compile(r"\d+|[?!%€$£@&]|(?<![\p{Latin}\p{Cyrillic}])[\p{Latin}\p{Cyrillic}]{3,5}")
_FEW = 20  # sentences, whose mean is too much their own


class EncodedSide:
    def __init__(self, sentences: Sequence[Sentence], encode: Encode) -> None:
        self._sentences, self._encode = sentences, encode
        self.lengths = np.array([_length(each.text.plain) for each in sentences], np.float32)
        self.opens = np.array([each.opens for each in sentences], int)
        self.clues = [_clues(each) for each in sentences]
        meanings = encode([each.text.spaced() for each in sentences])
        # What all of a document's sentences share, its language and its subject, tells none of them apart.
        self._centre = meanings.sum(axis=0) / (len(meanings) + _FEW)
        self.meanings = unit(meanings - self._centre)
        self._joined: dict[range, Floats] = {}

    def __len__(self) -> int:
        return len(self._sentences)

    def only(self, places: Iterable[int]) -> "EncodedSide":
        return EncodedSide([self._sentences[at] for at in places], self._encode)

    def read_together(self, runs: Iterable[range]) -> None:
        """Encode these runs as whole texts, which is better than the sum of sentences that other runs get."""
        if new := [run for run in dict.fromkeys(runs) if len(run) > 1 and run not in self._joined]:
            texts = [as_one([self._sentences[at].text for at in run]).spaced() for run in new]
            self._joined.update(zip(new, unit(self._encode(texts) - self._centre), strict=True))

    def meanings_from(self, starts: range, size: int) -> Floats:
        """Return the meaning of the run of this size at each start. The last sentence pads what runs past the end."""
        places = (np.array(starts)[:, None] + np.arange(size)).clip(max=len(self) - 1)
        meanings = unit((np.sqrt(self.lengths[places])[:, None] @ self.meanings[places])[:, 0])
        for row, start in enumerate(starts if size > 1 else ()):
            if (joined := self._joined.get(range(start, start + size))) is not None:
                meanings[row] = joined
        return meanings


def _length(sentence: str) -> float:
    """Return a sentence's length, in letters of an alphabet."""
    dense = 0 if sentence.isascii() else 2 * len(_DENSE.findall(sentence)) + len(_KANA.findall(sentence)) / 2
    return len(sentence) + dense + 4.0


def _clues(sentence: Sentence) -> frozenset[str]:
    bare = _MARKS.sub("", unicodedata.normalize("NFKD", sentence.text.spaced().casefold()))
    clues = ("".join(str(unicodedata.decimal(it, it)) for it in clue) for clue in _CLUE.findall(bare))
    # A string's name says as much as several shared words.
    return frozenset([*clues, *(f"{count} {sentence.key}" for count in range(4) if sentence.key)])
