"""Stand-ins: words that a model copies, in place of what it would damage or cannot read."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

import regex

from dragoman.text.placeholders import find_placeholders
from dragoman.text.stretches import Stretch
from dragoman.text.words import UNSPACED
from dragoman_engines.stand_ins import STYLES

MissingCharacters = Callable[[str], set[str]]  # the characters of a text that a model cannot read, or cannot write

_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}™®℠]--[{UNSPACED}]]"
# An emoji may be several characters, some of which the model knows.
_WORD_OR_SIGN = regex.compile(rf"{_LETTER}+|\X", regex.VERSION1)
_BLANK = regex.compile(r"_{3,}|\.{5,}")  # to fill in; a model would change its length
_JOINS = regex.compile(_LETTER, regex.VERSION1)


class _Hidden(NamedTuple):
    text: str
    # The kind of character that it touched on each side, from which a space now parts its stand-in.
    before: str
    after: str


def nothing_lacking(text: str) -> set[str]:
    return set()


class StandIns:
    """The stand-ins of one request. The same stretch gets the same one wherever it occurs."""

    def __init__(
        self,
        lacking: MissingCharacters,
        context: str,
        styles: Sequence[str] = (),
        unwritable: MissingCharacters = nothing_lacking,
    ) -> None:
        """`styles` names those to use, the best first. `context` is all the text among which stand-ins will stand."""
        self._lacking, self._unwritable = lacking, unwritable
        forms = [(stem, STYLES[name].ending) for name in (*styles, *STYLES) for stem in STYLES[name].stems]
        context = unicodedata.normalize("NFKC", context)
        self._stem, self._ending = next((form for form in forms if self._is_usable(*form, context)), forms[0])
        self._name = _name_pattern(self._stem, self._ending)
        self._hidden: list[_Hidden] = []
        self._of_sources: set[str] = set()

    def hide(self, source: str, also: Iterable[Stretch] = ()) -> str:
        """Return a source with stand-ins for what the model would damage, and for the stretches in `also`."""
        stretches = stretches_to_hide(source, self._lacking, also)
        self._of_sources.update(source[start:end] for start, end in stretches)
        return unicodedata.normalize("NFC", self._replaced(source, stretches))

    def hide_again(self, target: str) -> str:
        """Hide in some target text what was hidden in the sources, and the signs that the model cannot write."""
        found = regex.finditer(r"\L<texts>", target, texts=[hidden.text for hidden in self._hidden])

        def signs(text: str) -> set[str]:
            return {one for one in self._unwritable(text) if unicodedata.category(one)[0] not in "LM"}

        return self._replaced(target, stretches_to_hide(target, signs, (one.span() for one in found if one[0])))

    def restore(self, output: str) -> str:
        """Return a model's output with the hidden text in place of the stand-ins."""

        def original(found: regex.Match[str]) -> str:
            if not 0 < (number := int(found[2])) <= len(self._hidden):
                return ""
            text, before, after = self._hidden[number - 1]
            left = "" if _is_alike(before, output[: found.start()][-1:]) else found[1]
            right = "" if _is_alike(after, output[found.end() :][:1]) else found[3]
            return left + text + right

        return self._name.sub(original, output) if self._hidden else output

    def lost(self, hidden_source: str, output: str) -> list[str]:
        """Return what the output has more or less often than the source. A sign of the target's own may come and go."""
        wanted, found = (
            Counter(int(name[2]) for name in self._name.finditer(text)) for text in (hidden_source, output)
        )
        changed = (hidden.text for number, hidden in enumerate(self._hidden, 1) if wanted[number] != found[number])
        return [text for text in changed if text in self._of_sources]

    def _is_usable(self, stem: str, ending: str, context: str) -> bool:
        """Tell whether the model can read and write such stand-ins, and nothing in the text could be taken for one."""
        is_taken = _name_pattern(stem, ending).search(context) or (len(stem) > 1 and stem in context.upper())
        example = f"{stem}1{ending}"
        return not (is_taken or self._lacking(example) or self._unwritable(example))

    def _replaced(self, plain: str, stretches: Iterable[Stretch]) -> str:
        pieces: list[str] = []
        position = 0
        for start, end in stretches:
            hidden = _Hidden(plain[start:end], _kind_of(plain[:start][-1:]), _kind_of(plain[end : end + 1]))
            if hidden not in self._hidden:
                self._hidden.append(hidden)
            name = f"{self._stem}{self._hidden.index(hidden) + 1}{self._ending}"
            pieces += plain[position:start], " " if hidden.before else "", name, " " if hidden.after else ""
            position = end
        return "".join([*pieces, plain[position:]])


@cache
def _name_pattern(stem: str, ending: str) -> regex.Pattern[str]:
    """Return a pattern whose groups are the space before a stand-in, its serial number and the space after it."""
    opening = r"(?<!\d)" if stem[0].isalnum() else ""
    if len(stem) == 1 and stem.isalpha():  # it may be the end of a word
        opening = r"(?<![\p{Latin}\d])"
    closing = f" ?{regex.escape(ending)}" if ending else r"(?!\d)"
    return regex.compile(rf"( ?){opening}{regex.escape(stem)}[ -]?(\d{{1,3}}){closing}( ?)", regex.IGNORECASE)


def _kind_of(character: str) -> str:
    """Return 0 for a digit, a for anything else that would join a stand-in, and nothing for the rest."""
    if not _JOINS.match(character):
        return ""
    return "0" if character.isdigit() else "a"


def _is_alike(touched: str, neighbour: str) -> bool:
    """Tell whether a stand-in is still beside what it touched. The € of €25 may have moved to after the number."""
    return bool(touched) and (touched != "0" or neighbour.isdigit())


def stretches_to_hide(plain: str, lacking: MissingCharacters, also: Iterable[Stretch] = ()) -> list[Stretch]:
    """Return placeholders, blanks, and words with characters that the model lacks. Those that touch are one."""
    found = [*also, *(placeholder[:2] for placeholder in find_placeholders(plain))]
    found += [blank.span() for blank in _BLANK.finditer(plain)]
    if unreadable := lacking(plain):
        words = _WORD_OR_SIGN.finditer(plain)
        found += [word.span() for word in words if unreadable.intersection(unicodedata.normalize("NFC", word[0]))]
    merged: list[Stretch] = []
    for start, end in sorted(found):
        last_end = merged[-1][1] if merged else -1
        if merged and (start <= last_end or (plain[last_end:start] == " " and plain[start].isalpha())):
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
