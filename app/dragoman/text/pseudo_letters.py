"""The letters of pseudo-text, and telling it from a translation."""

import regex

_LOOK_ALIKES = dict(
    zip(
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ",
        "áƀçďéƒğĥíĵķĺḿñóṕɋŕšţúṽŵẋýžÁƁÇĎÉƑĞĤÍĴĶĹḾÑÓṔɊŔŠŢÚṼŴẊÝŽ",
        strict=True,
    )
)
_DOT_BELOW = "\u0323"
_ORIGINALS = str.maketrans({_DOT_BELOW: ""} | {accented: plain for plain, accented in _LOOK_ALIKES.items()})
_LETTER = regex.compile(r"\p{L}")
_PSEUDO_RUN = regex.compile(rf"(?:\p{{L}}{_DOT_BELOW}|[{''.join(_LOOK_ALIKES.values())}])+")
_SHORTEST_WORD = 4  # fewer such letters in a row may be part of a real word


def accented(character: str) -> str:
    """Return a letter's accented look-alike, or the letter with a dot below."""
    return _LOOK_ALIKES.get(character) or (character + _DOT_BELOW if _LETTER.match(character) else character)


def pseudo_word(source: str, target: str) -> tuple[int, int] | None:
    """Return the span of the first word in the target that is pseudo-text made from the source."""
    if target.isascii() or target == source:
        return None
    is_whole = target.translate(_ORIGINALS) == source and not _LETTER.search(_PSEUDO_RUN.sub("", target))
    for run in _PSEUDO_RUN.finditer(target):
        word = run[0].translate(_ORIGINALS)
        if (
            (len(word) >= _SHORTEST_WORD or (is_whole and len(word) > 1))
            and word.casefold() in source.casefold()
            and run[0] not in source
        ):
            return run.span()
    return None
