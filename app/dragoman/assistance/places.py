"""Which of a segment's sentences a translator has got to. Models translate one at a time."""

from collections.abc import Sequence
from typing import NamedTuple

from dragoman.pipeline.sentences.pieces import Piece, pieces_of
from dragoman.quality.comparison import Side
from dragoman.quality.completeness import size_of
from dragoman.text.tagged import Text

_USUAL_GROWTH = 1.15
_JOINED_FROM = 1.7


class Position(NamedTuple):
    start: int  # in the typed text, of the sentence that is being written
    source: Piece  # what that translates
    later: Sequence[Piece]


def place_of(typed: str, pieces: Sequence[Piece], source_language: str, target_language: str) -> Position:
    """Find the sentence that is being typed. It goes by lengths, as translators split and join sentences."""
    start = end = 0
    # A capital shows that the last stop has ended a sentence.
    for written in pieces_of(f"{typed}X", target_language)[:-1] if len(pieces) > 1 else ():
        end += len("".join(written))
        if done := pieces_translated(typed[start:end], pieces[:-1][:2], source_language, target_language):
            start, pieces = end, pieces[done:]
    count, size = 1, _size(typed[start:], target_language)
    while count < len(pieces) and size > _JOINED_FROM * _size(_joined(pieces[:count]), source_language) + 10:
        count += 1
    opening, ending = pieces[0].opening, pieces[count - 1].ending
    joined = "".join(part for piece in pieces[:count] for part in piece)
    text, start = joined[len(opening) : len(joined) - len(ending)], len(typed) - len(typed[start:].lstrip())
    return Position(
        start, Piece(opening.lstrip() if typed[:start][-1:].isspace() else opening, text, ending), pieces[count:]
    )


def pieces_translated(sentence: str, pieces: Sequence[Piece], source_language: str, target_language: str) -> int:
    """Return how many of these pieces, from the first on, a finished sentence is likeliest to stand for."""
    size = _size(sentence, target_language)
    return min(
        range(len(pieces) + 1),
        key=lambda count: abs(size - _USUAL_GROWTH * _size(_joined(pieces[:count]), source_language)),
    )


def _joined(pieces: Sequence[Piece]) -> str:
    return " ".join(piece.text for piece in pieces)


def _size(plain: str, language: str) -> float:
    return size_of(Side(Text(plain), language))
