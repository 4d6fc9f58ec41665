"""Keeping a target's tracked changes and comment ranges on their words when the target is edited."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby

from rapidfuzz.distance import Indel

from dragoman.formats.xliff.codes import ALONE, CLOSE, OPEN, Code, Token
from dragoman.text.tracking import PIECE, stretches

_CHANGES = {"x-sdl-added", "x-sdl-deleted", "x-sdl-feedback-added", "x-sdl-feedback-deleted", "x-mq-tc"}
_SAME_WORD = 0.75  # how alike a word with another ending still is


@dataclass(slots=True)
class _Item:
    """A character or a code, with the marks around it and those before it, such as deleted text."""

    token: Token
    ranges: tuple[Code, ...] = ()
    points: tuple[Code, ...] = ()


_Piece = list[_Item]


def with_review_marks(old: list[Token], new: list[Token]) -> list[Token]:
    """Return the new tokens with the old ones' marks. The edit itself is not marked as a change.

    A deletion is settled where its words are typed again, or where the insertion beside it is typed over.
    """
    if not any(isinstance(token, Code) and token.is_review_mark for token in old):
        return new
    *items, end = _items(old)
    before, after = _pieces(items), _pieces(_items(new)[:-1])
    names, new_names = list(map(_name, before)), list(map(_name, after))
    firsts = [*(piece[0] for piece in before), end]
    marked: list[_Item] = []
    for is_equal, was, now in stretches(names, new_names):
        replaced, typed = list(chain(*before[was])), list(chain(*after[now]))
        marked += replaced
        if is_equal:
            for item, same in zip(replaced, typed, strict=True):
                item.token = same.token
            continue
        is_overruled = any(is_change(mark) for item in replaced for mark in item.ranges)
        for item in firsts[_touched(names, was)] if typed else ():
            deletions = (point for point in item.points if point.is_deleted)
            if is_overruled or any(_is_retyped(deletion, new_names[now]) for deletion in deletions):
                item.points = _without_deletions(item.points)
        for item in chain(*(piece[1:] for piece in before[was])):
            item.points = _without_deletions(item.points)  # those inside a word that is gone
        for item in replaced:
            item.token = ""
        nearest = firsts[min(was.start, len(before) - 1)].ranges
        marked += (_Item(item.token, tuple(filter(is_comment, nearest))) for item in typed)
    marked.append(end)
    words = set(filter(str.isalnum, names))
    if words and words.isdisjoint(new_names):
        for item in marked:
            item.points = _without_deletions(item.points)  # nothing is left of the text that they were made in

    # A comment whose words are all gone would be lost, so it takes the whole segment.
    kept = {mark for item in marked if item.token and isinstance(item.token, str) for mark in item.ranges}
    comments = dict.fromkeys(mark for item in items for mark in item.ranges if is_comment(mark))
    orphans = tuple(mark for mark in comments if mark not in kept)
    return [*orphans, *_wrapped(marked), *_ends(orphans)]


def has_tracked_changes(tokens: list[Token]) -> bool:
    return any(isinstance(token, Code) and is_change(token) for token in tokens)


def _items(tokens: list[Token]) -> list[_Item]:
    """Split tokens into characters and codes. The last item is empty, and holds the marks after the text."""
    items: list[_Item] = []
    ranges: tuple[Code, ...] = ()
    points: tuple[Code, ...] = ()
    for token in tokens:
        if isinstance(token, str) or not token.is_review_mark:
            for part in token if isinstance(token, str) else [token]:
                items.append(_Item(part, ranges, points))
                points = ()
        elif token.edge is ALONE:
            points += (token,)
        else:
            ranges = (*ranges, token) if token.edge is OPEN else ranges[:-1]
    return [*items, _Item("", (), points)]


def _pieces(items: list[_Item]) -> list[_Piece]:
    text = "".join(item.token if isinstance(item.token, str) else "\ufffc" for item in items)
    return [items[found.start() : found.end()] for found in PIECE.finditer(text)]


def _name(piece: _Piece) -> str:
    return "".join(it.token if isinstance(it.token, str) else f"<{it.token.edge} {it.token.id}>" for it in piece)


def _touched(names: Sequence[str], edited: slice) -> slice:
    """Return the places between pieces that an edit of these pieces covers, or that only spaces keep from it."""
    start, stop = edited.start, edited.stop
    while start and names[start - 1].isspace():
        start -= 1
    while stop < len(names) and names[stop].isspace():
        stop += 1
    return slice(start, stop + 1)


def _is_retyped(deletion: Code, typed: Sequence[str]) -> bool:
    """Tell whether the typed pieces bring back one of its tags or words or, if it has no words, its punctuation."""
    ids = (node.get("id") for node in deletion.nodes[0].iterdescendants("{*}*"))
    if any(f"<{edge} {name}>" in typed for name in ids for edge in (OPEN, ALONE)):
        return True
    pieces = PIECE.findall(deletion.native.strip().casefold() or deletion.native)
    words = set(filter(str.isalnum, pieces)) or set(pieces)
    return any(Indel.normalized_similarity(word, new.casefold()) >= _SAME_WORD for word in words for new in set(typed))


def _without_deletions(points: tuple[Code, ...]) -> tuple[Code, ...]:
    return tuple(point for point in points if not point.is_deleted)


def is_change(mark: Code) -> bool:
    return mark.get("mtype") in _CHANGES


def is_comment(mark: Code) -> bool:
    return "comment" in mark.get("mtype")


def _wrapped(items: list[_Item]) -> Iterator[Token]:
    """Yield the items' tokens inside their marks. A mark that would overlap a pair is interrupted at its codes."""
    marked: list[tuple[Token, tuple[Code, ...]]] = []
    for item in items:
        marked += [(point, ()) for point in item.points]
        if item.token:
            marked.append((item.token, item.ranges))
    for marks, run in groupby(marked, lambda each: each[1]):
        tokens = [token for token, _ in run]
        if _holds_whole_pairs(tokens):
            yield from (*marks, *tokens, *_ends(marks))
            continue
        for is_text, group in groupby(tokens, lambda token: isinstance(token, str)):
            part = list(group)
            yield from (*marks, *part, *_ends(marks)) if is_text else part


def _holds_whole_pairs(tokens: list[Token]) -> bool:
    depth = 0
    for token in tokens:
        if isinstance(token, Code) and token.wraps:
            depth += 1 if token.edge is OPEN else -1
        if depth < 0:
            return False
    return not depth


def _ends(marks: tuple[Code, ...]) -> list[Code]:
    return [replace(mark, edge=CLOSE) for mark in reversed(marks)]
