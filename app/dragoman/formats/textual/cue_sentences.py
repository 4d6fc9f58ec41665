"""Which cues of a subtitle file make up one sentence.

A translation is spread over all the cues of its unit, so a wrong join shows words at the wrong time or from the wrong
speaker. In doubt, cues stay apart.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import regex

from dragoman.formats.textual.cues import Turn, is_sign

_LONGEST_PAUSE = 2.5  # seconds within a sentence
_LONGEST_PAUSE_BEFORE_CAPITAL = 1.0
_MOST_CUES, _MOST_UNPUNCTUATED_CUES = 10, 3

_NOTES = ("♪", "♫", "♬", "♩", "#", "¶")
_NEW_SPEAKER = regex.compile(r"[-–—\[(（【*♪♫♬♩#¶>]|\p{Lu}[\p{Lu}\d .#]+:|\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+| \d)?: \p{Lu}")
_SOUND = regex.compile(r"\*.*\*|（.*）|【.*】")
# Every word begins with a capital or a digit: "Berlin, 1945", "Chapter One".
_TITLE = regex.compile(r"(?:[\p{Lu}\d][\w'’.]*[,:]? [-–] ?|[\p{Lu}\d][\w'’.]*[,:]? )*[\p{Lu}\d]\w+")
_LAPSE_OF_TIME = regex.compile(r"\p{Lu}[\w ]{1,25} (?:later|earlier|später|zuvor|plus tard|plus tôt|después|dopo)")
_WORD = regex.compile(r"\p{L}+")


def sentence_sizes(turns: Sequence[Turn]) -> Iterator[int]:
    """Yield the number of turns in each unit."""
    wording = _Wording(turns)
    most = _MOST_CUES if wording.is_punctuated else _MOST_UNPUNCTUATED_CUES
    size = 1
    for before, after in pairwise(turns):
        if size < most and _is_one_voice(before, after) and wording.goes_on(before, after, is_first=size == 1):
            size += 1
        else:
            yield size
            size = 1
    yield size


def _is_one_voice(before: Turn, after: Turn) -> bool:
    """Tell whether the second turn follows the first at once, from the same speaker and in the same place."""
    is_song_over = before.plain.startswith(_NOTES) and not after.plain.endswith(_NOTES)
    return (
        after.cue == before.cue + 1
        and -0.1 < after.begins - before.ends < _LONGEST_PAUSE
        and before.is_self_contained
        and after.is_self_contained
        and after.voice in ("", before.voice)
        and (before.is_raised, before.colours) == (after.is_raised, after.colours)
        and not (after.has_dash or _NEW_SPEAKER.match(after.plain) or _SOUND.fullmatch(before.plain) or is_song_over)
    )


def _is_caption(words: str) -> bool:
    return bool(_TITLE.fullmatch(words) or _LAPSE_OF_TIME.fullmatch(words))


class _Wording:
    """What capitals and punctuation say in this file."""

    def __init__(self, turns: Sequence[Turn]) -> None:
        self.is_punctuated = sum(turn.is_closed for turn in turns) > len(turns) / 5
        capitals = sum(turn.plain.isupper() for turn in turns)
        self._is_in_capitals = capitals > 4 * sum(turn.plain != turn.plain.upper() for turn in turns)
        self._common_words = {word for turn in turns for word in _WORD.findall(turn.plain) if word.islower()}

    def goes_on(self, before: Turn, after: Turn, *, is_first: bool) -> bool:
        """Tell whether the second turn continues the sentence of the first, which may be that sentence's first."""
        if self._is_beside_sign(before, after):
            return False
        opening = after.plain.lstrip(".… ")
        has_trailed_off = before.plain.endswith(("...", "…"))
        if opening[:1].islower():
            return not before.is_closed or has_trailed_off
        if before.plain.endswith((" Mr.", " Mrs.", " Ms.", " Dr.")):
            return True
        if before.is_closed or before.plain.endswith(("--", "–", "—")) or before.style != after.style:
            return False
        if before.plain.endswith(","):
            return True
        if is_first and not before.plain.isupper() and _is_caption(before.plain):
            return False
        if not (word := _WORD.search(opening)) or not word[0][0].isupper() or opening[0].isdigit():
            return True
        # The capital is a name's or a new sentence's. A word that the file also has in lower case is no name.
        is_new_sentence = word[0].istitle() and len(word[0]) > 1 and word[0].lower() in self._common_words
        return self.is_punctuated and not is_new_sentence and after.begins - before.ends < _LONGEST_PAUSE_BEFORE_CAPITAL

    def _is_beside_sign(self, before: Turn, after: Turn) -> bool:
        if self._is_in_capitals:
            return before.plain.isupper() != after.plain.isupper()
        # A shout that runs over two cues ends as a sentence does, and leaves no pause.
        is_shout = after.plain.isupper() and after.is_closed and after.begins - before.ends < 0.3
        return is_sign(after.plain) or (is_sign(before.plain) and not is_shout)
