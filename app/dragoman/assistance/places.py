"""Which of a segment's sentences a translator has got to. Models translate one at a time."""

from collections.abc import Sequence
from typing import NamedTuple

from dragoman.pipeline.sentences.pieces import Piece, pieces_of
from dragoman.quality.comparison import Side
from dragoman.quality.completeness import size_of
from dragoman.text.tagged import Text

_USUAL_GROWTH = 1.15
_JOINED_FROM = 1.7


class Place(NamedTuple):
    start: int  # in the typed text, of the sentence that is being written
    source: Piece  # what that translates
    later: Sequence[Piece]


def place_of(typed: str, pieces: Sequence[Piece], source_language: str, target_language: str) -> Place:
    """It goes by lengths, as translators split and join sentences."""

    def source_size(count: int) -> float:
        return size_of(Side(Text(" ".join(piece.text for piece in pieces[:count])), source_language))

    def size(stretch: str) -> float:
        return size_of(Side(Text(stretch), target_language))

    start = end = 0
    # A capital shows that the last stop has ended a sentence.
    for written in pieces_of(f"{typed}X", target_language)[:-1] if len(pieces) > 1 else ():
        end += len("".join(written))
        misses = [abs(size(typed[start:end]) - _USUAL_GROWTH * source_size(count)) for count in range(len(pieces))[:3]]
        if done := misses.index(min(misses)):
            start, pieces = end, pieces[done:]
    count = 1
    while count < len(pieces) and size(typed[start:]) > _JOINED_FROM * source_size(count) + 10:
        count += 1
    opening, ending = pieces[0].opening, pieces[count - 1].ending
    joined = "".join(part for piece in pieces[:count] for part in piece)
    text, start = joined[len(opening) : len(joined) - len(ending)], len(typed) - len(typed[start:].lstrip())
    return Place(
        start, Piece(opening.lstrip() if typed[:start][-1:].isspace() else opening, text, ending), pieces[count:]
    )
