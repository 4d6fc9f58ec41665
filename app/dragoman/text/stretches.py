"""Stretches of a plain string, each known by its start and its end."""

from collections.abc import Iterable

Stretch = tuple[int, int]


def overlaps(one: tuple[int, int, *tuple[object, ...]], other: tuple[int, int, *tuple[object, ...]]) -> bool:
    """Tell whether two stretches share a character. Any tuple that begins with a start and an end will do."""
    return one[0] < other[1] and other[0] < one[1]


def spliced(plain: str, edits: Iterable[tuple[int, int, str]]) -> str:
    """Return the string with each stretch replaced by its new text. The edits are in order, and do not overlap."""
    pieces: list[str] = []
    position = 0
    for start, end, new in edits:
        pieces += plain[position:start], new
        position = end
    return "".join(pieces) + plain[position:]
