"""The raised ending that Word gives 21st. Few languages have one, so alignment would raise the number or a word."""

from itertools import pairwise
from typing import NamedTuple

import regex

from dragoman.text.note_marks import is_raised
from dragoman.text.tagged import Tag, TagKind, Text

_ENDINGS = "st|nd|rd|th|ère|ème|er|re|ste|de|[eoa]"
_RAISED_ENDING = regex.compile(rf"(?<=(?<!\d)(\d{{1,4}}))(?:{_ENDINGS})")


class Ordinal(NamedTuple):
    number: str
    opening: Tag
    closing: Tag

    def put_on(self, target: Text) -> Text:
        """Put the tags around the number's ending in the target, or else around nothing."""
        parts = list(target.parts())
        for ending in (rf"({_ENDINGS})\b", r"()(?!\d)"):
            pattern = regex.compile(rf"(?<!\d){self.number}{ending}")
            for at, part in enumerate(parts):
                if isinstance(part, str) and (found := pattern.search(part)):
                    raised = part[: found.start(1)], self.opening, found[1], self.closing, part[found.end() :]
                    return Text.of([*parts[:at], *raised, *parts[at + 1 :]])
        return Text.of([*parts, self.opening, self.closing])


def without_raised_endings(text: Text) -> tuple[Text, list[Ordinal]]:
    """Take the tags off the raised endings, and return the ordinals that had them."""
    ordinals = [
        Ordinal(found[1], opening, closing)
        for opening, closing in pairwise(text.tags)
        if opening.kind is TagKind.OPEN and closing.kind is TagKind.CLOSE and is_raised(opening)
        if (found := _RAISED_ENDING.fullmatch(text.plain, opening.offset, closing.offset))
    ]
    taken = {tag for ordinal in ordinals for tag in (ordinal.opening, ordinal.closing)}
    return Text(text.plain, tuple(tag for tag in text.tags if tag not in taken)), ordinals
