"""Text that a client has kept out of the translation by giving it a style."""

import re
from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from itertools import groupby

import regex

from dragoman.formats.runs.formatting import RunStyle
from dragoman.formats.runs.passages import NonText, Piece, Unshown, Words
from dragoman.text.tagged import TagKind

_NAME_WORD = regex.compile(r"\p{Lu}?[\p{Ll}'’]+|\p{Lu}+(?!\p{Ll})|\p{Lo}+|\d+")
# A space stands for an optional one, as ids have none. Word also drops accented letters from an id.
_PROTECTING = (
    "do not (translate|locali[sz]e)", "don['’]? t (translate|locali[sz]e)", "no (translate|translation|trans|loc)",
    "no locali[sz]e", "(non|not|un) (translatable|locali[sz]able)", "not (for translation|to be translated)",
    "(not|non) translate", "translate no", "dnt", "tw 4 win (internal|jump|popup)", "mq internal",
    "nicht (zu )?(ü|ue|u)?bersetzen", "ne pas traduire", "no traducir", "non tradurre", "n[ãa]?o traduzir",
    "niet vertalen", "nie t[łl]?umaczy[ćc]?", "не переводить", "翻訳不要", "翻訳対象外", "不翻[译譯]",
)  # fmt: skip


class Protection(IntEnum):
    NONE = 0
    INSIDE = 1  # a word of the sentence, such as the name of a button
    BETWEEN = 2  # structure, which ends a segment: what Trados and Wordfast mean by tw4winExternal


_PATTERNS = {
    protection: re.compile(rf"\b({'|'.join(names).replace(' ', ' ?')})(char)?\b")
    for protection, names in ((Protection.BETWEEN, ["tw 4 win external"]), (Protection.INSIDE, _PROTECTING))
}


def protection_of(names: Iterable[str]) -> Protection:
    """Tell how a style protects its text, from its names and ids and those of the styles that it is based on."""
    words = " | ".join(" ".join(_NAME_WORD.findall(name)) for name in names).lower()
    return next((protection for protection, pattern in _PATTERNS.items() if pattern.search(words)), Protection.NONE)


def with_protected_marks(pieces: Iterable[Piece], protection: Callable[[RunStyle], Protection]) -> Iterator[Piece]:
    """Turn each stretch of protected words into one mark, whose markup is those words.

    The spaces at its ends belong to the sentence, and go on without their character style.
    """
    for kind, group in groupby(pieces, lambda piece: isinstance(piece, Words) and protection(piece.style)):
        if not kind:
            yield from group
            continue
        runs = [piece for piece in group if isinstance(piece, Words)]
        text = "".join(run.text for run in runs)
        if kind is Protection.BETWEEN:
            yield NonText(Unshown.BOUNDARY, runs, text=text)
            continue
        end = len(text.rstrip())
        start = end - len(text.strip())
        if start:
            yield Words(text[:start], runs[0].style.without("rStyle"))
        if start < end:
            label = f"not to be translated: {' '.join(text.split())}"
            yield NonText(TagKind.CONTENT, list(_cut(runs, start, end)), label, text=text[start:end])
        if end < len(text):
            yield Words(text[end:], runs[-1].style.without("rStyle"))


def count_protected(pieces: Iterable[Piece]) -> int:
    return sum(isinstance(piece, NonText) and any(map(str.isalpha, piece.text)) for piece in pieces)


def _cut(runs: list[Words], start: int, end: int) -> Iterator[Words]:
    for run in runs:
        if text := run.text[max(start, 0) : max(end, 0)]:
            yield Words(text, run.style)
        start, end = start - len(run.text), end - len(run.text)
