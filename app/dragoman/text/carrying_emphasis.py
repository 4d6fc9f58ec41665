"""Carrying the formatting that a translator added over to another wording, or another tagging, of the target."""

from difflib import SequenceMatcher

import regex

from dragoman.text.emphasis import has_added, without_added
from dragoman.text.emphasising import switched
from dragoman.text.stretches import Stretch
from dragoman.text.tagged import Text

_PIECE = regex.compile(r"[\w--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]]+|\S", regex.VERSION1)


def with_added_of(old: Text, new: Text) -> Text:
    """Return the new text with the old one's added formatting, on the same words or on those that took their place."""
    if not has_added(old):
        return new
    new = without_added(new)
    for opening, closing in reversed(list(old.pairs())):  # the outer first
        if opening.is_added and (stretch := _followed(old.plain, new.plain, opening.offset, closing.offset)):
            first, last = (at + sum(tag.offset <= at for tag in new.tags) for at in (stretch[0], stretch[1] - 1))
            new = switched(new, first, last + 1, opening.at(0), on=True).text
    return new


def _followed(old: str, new: str, start: int, end: int) -> Stretch | None:
    """Return where a stretch of one wording is in another, if it is."""
    if old == new:
        return (start, end) if start < end else None
    before, after = list(_PIECE.finditer(old)), list(_PIECE.finditer(new))
    held = [at for at, piece in enumerate(before) if start < piece.end() and piece.start() < end]
    if not held:
        return None
    olds, news = [piece[0] for piece in before], [piece[0] for piece in after]
    kept: dict[int, int] = {}
    replacing: list[int] = []
    for change, low, high, new_low, new_high in SequenceMatcher(None, olds, news, False).get_opcodes():
        if change == "equal":
            kept.update(zip(range(low, high), range(new_low, new_high), strict=True))
        elif change == "replace" and held[0] <= low and high <= held[-1] + 1 and new_high - new_low <= high - low:
            replacing += range(new_low, new_high)
    words = olds[held[0] : held[-1] + 1]
    moved = [at for at in range(len(news)) if news[at : at + len(words)] == words and at not in kept.values()]
    # Of a word that is formatted only in part, as in m², the same part is.
    lead, trail = max(start - before[held[0]].start(), 0), max(before[held[-1]].end() - end, 0)
    found = [kept[at] for at in held if at in kept]
    if len(found) < len(held) and len(moved) == 1:
        found = [moved[0], moved[0] + len(words) - 1]
    elif len(found) < len(held):
        found = [] if lead or trail else sorted(found + replacing)
    return (after[found[0]].start() + lead, after[found[-1]].end() - trail) if found else None
