"""Keeping a target's tracked changes and comment ranges on their words when the target is edited."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rapidfuzz.distance import Indel

from dragoman.formats.xliff.codes import ALONE, CLOSE, OPEN, Code, Token

_CHANGES = {"x-sdl-added", "x-sdl-deleted", "x-mq-tc"}
_PIECE = re.compile(r"\w+|\W")


def with_review_marks(old: list[Token], new: list[Token]) -> list[Token]:
    """The new tokens with the old ones' marks. The edit itself is not marked as a change."""
    pieces: list[Token] = []
    ranges: list[tuple[Code, ...]] = []  # the marks that hold each piece
    points: list[list[Code]] = [[]]  # the marks before each piece, such as deleted text
    held_by: tuple[Code, ...] = ()
    for token in _pieces(old):
        if isinstance(token, str) or not token.is_review_mark:
            pieces.append(token)
            ranges.append(held_by)
            points.append([])
        elif token.edge is ALONE:
            points[-1].append(token)
        else:
            held_by = (*held_by, token) if token.edge is OPEN else held_by[:-1]
    if not any(ranges) and not any(points):
        return new

    edited = list(_pieces(new))
    marked: list[tuple[Token, tuple[Code, ...]]] = []
    for change, start, end, new_start, new_end in Indel.opcodes(_compared(pieces), _compared(edited)).as_list():
        for at in range(start, end):
            marked += ((point, ()) for point in points[at])
            if change == "equal":
                marked.append((edited[new_start + at - start], ranges[at]))
        if change != "equal":
            nearest = ranges[min(start, len(ranges) - 1)] if ranges else ()
            marked += ((piece, tuple(filter(_is_comment, nearest))) for piece in edited[new_start:new_end])
    marked += ((point, ()) for point in points[-1])

    # A comment whose words are all gone would be lost, so it takes the whole segment.
    kept = {mark for piece, marks in marked if isinstance(piece, str) for mark in marks}
    orphans = [mark for mark in dict.fromkeys(mark for marks in ranges for mark in marks) if mark not in kept]
    orphans = list(filter(_is_comment, orphans))
    return [*orphans, *_wrapped(marked), *_ends(tuple(orphans))]


def has_tracked_changes(tokens: list[Token]) -> bool:
    return any(isinstance(token, Code) and token.get("mtype") in _CHANGES for token in tokens)


def _pieces(tokens: list[Token]) -> Iterator[Token]:
    for token in tokens:
        yield from _PIECE.findall(token) if isinstance(token, str) else [token]


def _compared(pieces: list[Token]) -> list[str]:
    return [piece if isinstance(piece, str) else f"<{piece.edge} {piece.id}>" for piece in pieces]


def _is_comment(mark: Code) -> bool:
    return "comment" in mark.get("mtype")


def _wrapped(marked: list[tuple[Token, tuple[Code, ...]]]) -> Iterator[Token]:
    """Marks end before every code and begin again after it, so that they overlap no pair."""
    current: tuple[Code, ...] = ()
    for piece, marks in marked:
        wanted = marks if isinstance(piece, str) else ()
        if wanted != current:
            yield from (*_ends(current), *wanted)
            current = wanted
        yield piece
    yield from _ends(current)


def _ends(marks: tuple[Code, ...]) -> list[Code]:
    return [replace(mark, edge=CLOSE) for mark in reversed(marks)]
