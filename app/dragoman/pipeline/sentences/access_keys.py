"""The access key of a menu item or a button, as in Save &As, whose mark keeps a model from reading the word."""

from typing import NamedTuple

import regex

from dragoman.text.placeholders import without_placeholders
from dragoman.text.tagged import Text

_LONGEST_LABEL = 60
# Not R&D, Black&Decker or _private.
_MARKED = regex.compile(r"(?<!\S)(?:&(?=\p{L}{2})|_(?=\p{Lu}\p{Ll}))|(?<=\b\p{Lu}\p{Ll}*)&(?=\p{Ll})")


class AccessKey(NamedTuple):
    mark: str
    letter: str

    def put_on(self, target: Text) -> Text:
        """Mark the same letter in the target, or else its first, or add the key in brackets if its script has none."""
        prose = without_placeholders(target.plain)
        letter = regex.escape(self.letter)
        for place in (rf"(?i)\b{letter}", f"(?i){letter}", r"[\p{Lu}\p{Ll}]"):
            if found := regex.search(place, prose):
                return target.replaced(found.start(), found.start(), self.mark)
        end = len(prose.rstrip(".…:："))
        return target.replaced(end, end, f"({self.mark}{self.letter.upper()})")


def without_access_key(text: Text) -> tuple[Text, AccessKey | None]:
    """Return a label without the mark of its access key, and that key."""
    plain = text.plain
    found = _MARKED.search(without_placeholders(plain)) if len(plain) <= _LONGEST_LABEL else None
    if not found or plain.count(found[0]) > 1:
        return text, None
    return text.replaced(*found.span(), ""), AccessKey(found[0], plain[found.end()])
