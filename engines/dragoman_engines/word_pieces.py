"""Splitting text into a cased BERT's pieces. Unlike the tokenizers package, this tells where each piece stands."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import regex

from dragoman_engines.encoded_text import Pieces

_ALONE = r"\p{P}!-/:-@\[-`{-~\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"  # punctuation, and Chinese characters
_WORD = regex.compile(rf"[{_ALONE}]|[^\s{_ALONE}]+")
_UNSEEN = regex.compile(r"[\p{Cc}\p{Cf}\p{Cs}\ufffd]")
_LONGEST_WORD = 100


class WordPieces:
    def __init__(self, path: Path) -> None:
        self._tokens = {piece: token for token, piece in enumerate(path.read_text(encoding="utf-8").split("\n"))}
        self.start, self.end, self._unknown = (self._tokens[f"[{name}]"] for name in ("CLS", "SEP", "UNK"))

    def split(self, text: str, most_pieces: int) -> Pieces:
        found = (piece for word in _WORD.finditer(text) for piece in self._pieces(text, *word.span()))
        rows = np.array(list(islice(found, most_pieces)), np.int64).reshape(-1, 3)
        return Pieces(rows[:, 0], rows[:, 1:].astype(np.int32))

    def _pieces(self, text: str, start: int, end: int) -> Iterator[tuple[int, int, int]]:
        """Yield the token, start and end of each of a word's pieces, taking the longest that fits each time."""
        places = [at for at in range(start, end) if not _UNSEEN.match(text, at)]
        word, pieces, done = "".join(text[at] for at in places), [], 0
        while done < len(word):
            prefix = "##" if done else ""
            ends = range(len(word), done, -1) if len(word) <= _LONGEST_WORD else ()
            if not (stop := next((at for at in ends if prefix + word[done:at] in self._tokens), 0)):
                yield self._unknown, start, end
                return
            pieces.append((self._tokens[prefix + word[done:stop]], places[done], places[stop - 1] + 1))
            done = stop
        yield from pieces
