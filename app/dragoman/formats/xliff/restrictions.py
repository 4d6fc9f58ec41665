"""What a file demands of its targets beyond one segment's number of characters: sizes, and XLIFF 2's rules."""

from collections.abc import Callable, Iterator
from typing import NamedTuple
from unicodedata import normalize

from dragoman.formats.elements import whole_number
from dragoman.text.markup import Element
from dragoman_messages.message import Message

CHARACTERS, LINES = "characters", "lines"

_VALIDATION = "{urn:oasis:names:tc:xliff:validation:2.0}"
# Each test, with the code of the message for a target that fails it.
_TESTS: dict[str, tuple[str, Callable[[str, str], bool]]] = {
    "isPresent": ("xliff.must-contain", str.__contains__),
    "isNotPresent": ("xliff.must-lack", lambda text, wording: wording not in text),
    "startsWith": ("xliff.must-begin-with", str.startswith),
    "endsWith": ("xliff.must-end-with", str.endswith),
}


class Limit(NamedTuple):
    owner: Element  # all the segments in it count together
    measure: str  # CHARACTERS, LINES, or the encoding whose bytes are counted
    least: int | None
    most: int | None

    def breach(self, source: str, target: str) -> tuple[str, Message] | None:
        """Return the fault's code and message, if the target breaks it."""
        if self.measure == CHARACTERS:
            size, too_long, too_short = len(target), "xliff.too-many-characters", "xliff.too-few-characters"
        elif self.measure == LINES:
            size, too_long, too_short = len(target.splitlines()), "xliff.too-many-lines", "xliff.too-few-lines"
        else:
            size = len(target.encode(self.measure, "replace"))
            too_long, too_short = "xliff.too-many-bytes", "xliff.too-few-bytes"
        if self.most and size > self.most:
            return "too-long", Message(too_long, limit=self.most, size=size)
        if self.least and size < self.least:
            return "too-short", Message(too_short, limit=self.least, size=size)
        return None


class Rule(NamedTuple):
    """Wording that a target must have or lack, as XLIFF 2's validation module states it."""

    owner: Element
    test: str
    wording: str
    occurs: int = 0  # how often exactly, if the rule says
    minds_case: bool = True
    needs_source: bool = False  # it holds only where the source meets it

    def breach(self, source: str, target: str) -> tuple[str, Message] | None:
        """Return the fault's code and message, if the target breaks it."""
        if self._is_met_by(target) or (self.needs_source and not self._is_met_by(source)):
            return None
        code = "xliff.must-repeat" if self.occurs else _TESTS[self.test][0]
        return "rule", Message(code, wording=self.wording, count=self.occurs)

    def _is_met_by(self, text: str) -> bool:
        text, wording = (normalize("NFC", it if self.minds_case else it.casefold()) for it in (text, self.wording))
        return text.count(wording) == self.occurs if self.occurs else _TESTS[self.test][1](text, wording)


def rules_in(holder: Element, unit: Element) -> Iterator[tuple[Rule, bool]]:
    """Yield the rules that a file, a group or the unit sets for the unit, each with whether it is switched on."""
    for element in holder.iterfind(f"{_VALIDATION}validation/{_VALIDATION}rule"):
        occurs = whole_number(element.get("occurs"), 0)
        flags = element.get("caseSensitive") != "no", element.get("existsInSource") == "yes"
        for test in _TESTS:
            if wording := element.get(test):
                rule = Rule(unit, test, wording, occurs if test == "isPresent" else 0, *flags)
                yield rule, element.get("disabled") != "yes"
