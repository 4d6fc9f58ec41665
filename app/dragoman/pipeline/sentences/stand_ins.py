"""Stand-ins: words that a model copies, in place of what it would damage or cannot read."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import regex

from dragoman.text.placeholders import find_placeholders
from dragoman.text.words import UNSPACED
from dragoman_engines.stand_ins import STYLES

Stretch = tuple[int, int]

# Where a model lacks one of these, its plain form says the same.
_PLAIN_FORMS = (
    dict.fromkeys("“”„«»‟", '"')
    | dict.fromkeys("‘’‚‹›ʼ", "'")
    | dict.fromkeys("‐‑‒–—―", "-")
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff", "")
)
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}™®℠]--[{UNSPACED}]]"
# An emoji may be several characters, some of which the model knows.
_WORD_OR_SIGN = regex.compile(rf"{_LETTER}+|\X", regex.VERSION1)
_BLANK = regex.compile(r"_{3,}|\.{5,}")  # to fill in; a model would change its length
_JOINS = regex.compile(_LETTER, regex.VERSION1)


class _Hidden(NamedTuple):
    text: str
    padded_before: bool
    padded_after: bool


class StandIns:
    """The stand-ins of one request. The same stretch gets the same one wherever it occurs."""

    def __init__(self, lacking: Callable[[str], set[str]], context: str, styles: Sequence[str] = ()) -> None:
        """`styles` names those to use, the best first. `context` is all the text among which stand-ins will stand."""
        self._lacking = lacking
        forms = [(stem, STYLES[name].ending) for name in (*styles, *STYLES) for stem in STYLES[name].stems]
        context = unicodedata.normalize("NFKC", context).upper()
        usable = (form for form in forms if form[0] not in context and not lacking("".join(form)))
        self._stem, self._ending = next(usable, forms[-1])
        stem, ending = regex.escape(self._stem), self._ending and f" ?{regex.escape(self._ending)}"
        self._name = regex.compile(rf"( ?)(?<!\d){stem}[ -]?(\d{{1,3}})(?!\d){ending}( ?)", regex.IGNORECASE)
        self._hidden: list[_Hidden] = []

    def hide(self, source: str, also: Iterable[Stretch] = ()) -> str:
        hidden = unicodedata.normalize("NFC", self._replaced(source, stretches_to_hide(source, self._lacking, also)))
        return hidden.translate({ord(lacking): _PLAIN_FORMS.get(lacking, "") for lacking in self._lacking(hidden)})

    def hide_again(self, target: str) -> str:
        """Some target text, with what was hidden in the sources hidden likewise. Its own words stay."""
        found = regex.finditer(r"\L<texts>", target, texts=[hidden.text for hidden in self._hidden])

        def signs(text: str) -> set[str]:
            return {character for character in self._lacking(text) if not character.isalpha()}

        return self._replaced(target, stretches_to_hide(target, signs, (one.span() for one in found if one[0])))

    def restore(self, output: str) -> str:
        def original(found: regex.Match[str]) -> str:
            if not 0 < (number := int(found[2])) <= len(self._hidden):
                return ""
            text, padded_before, padded_after = self._hidden[number - 1]
            return f"{'' if padded_before else found[1]}{text}{'' if padded_after else found[3]}"

        return self._name.sub(original, output) if self._hidden else output

    def lost(self, hidden_source: str, output: str) -> list[str]:
        """What the output has more or less often than the source."""
        wanted, found = (
            Counter(int(name[2]) for name in self._name.finditer(text)) for text in (hidden_source, output)
        )
        return [hidden.text for number, hidden in enumerate(self._hidden, 1) if wanted[number] != found[number]]

    def _replaced(self, plain: str, stretches: Iterable[Stretch]) -> str:
        pieces: list[str] = []
        position = 0
        for start, end in stretches:
            before, after = bool(start and _JOINS.match(plain, start - 1)), bool(_JOINS.match(plain, end))
            hidden = _Hidden(plain[start:end], before, after)
            if hidden not in self._hidden:
                self._hidden.append(hidden)
            name = f"{self._stem}{self._hidden.index(hidden) + 1}{self._ending}"
            pieces += plain[position:start], " " * before, name, " " * after
            position = end
        return "".join([*pieces, plain[position:]])


def stretches_to_hide(plain: str, lacking: Callable[[str], set[str]], also: Iterable[Stretch] = ()) -> list[Stretch]:
    """Placeholders, blanks, and words with characters that the model lacks. Those that touch travel as one."""
    found = [*also, *(placeholder[:2] for placeholder in find_placeholders(plain))]
    found += [blank.span() for blank in _BLANK.finditer(plain)]
    if unreadable := lacking(plain) - _PLAIN_FORMS.keys():
        words = _WORD_OR_SIGN.finditer(plain)
        found += [word.span() for word in words if unreadable.intersection(unicodedata.normalize("NFC", word[0]))]
    merged: list[Stretch] = []
    for start, end in sorted(found):
        if merged and start <= merged[-1][1] + (plain[merged[-1][1] : start] == " " and plain[start].isalpha()):
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
