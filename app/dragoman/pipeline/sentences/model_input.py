"""A segment as a sentence that a model can read, and the model's sentence as a segment again."""

import itertools
import re
from typing import NamedTuple

import regex

from dragoman.pipeline.sentences import typed_markup
from dragoman.pipeline.sentences.typed_markup import GAP, with_breaks, with_gaps
from dragoman.text.note_marks import is_raised
from dragoman.text.placeholders import without_placeholders
from dragoman.text.tagged import Part, Tag, TagKind, Text

_VARIABLE = re.compile(r"(\{\d+\})")
_LONGEST_LABEL = 60
# Not R&D, Black&Decker or _private.
_MARKED = regex.compile(r"(?<!\S)(?:&(?=\p{L}{2})|_(?=\p{Lu}\p{Ll}))|(?<=\b\p{Lu}\p{Ll}*)&(?=\p{Ll})")
_ENDINGS = "st|nd|rd|th|ère|ème|er|re|ste|de|[eoa]"
_RAISED_ENDING = regex.compile(rf"(?<=(?<!\d)(\d{{1,4}}))(?:{_ENDINGS})")


class ModelInput:
    """A segment as a model reads it.

    Content tags become variables such as {1}, so that the sentence stays whole. Typed markup, such as <b>...</b> in a
    software string, becomes formatting, which models never see. Nor do they see the marks of notes and of access keys.
    """

    def __init__(self, source: Text) -> None:
        names = (name for number in itertools.count(1) if (name := f"{{{number}}}") not in source.plain)
        self._contents = {next(names): tag for tag in source.tags if tag.kind is TagKind.CONTENT}
        source, self.access_key = without_access_key(source)
        source, self._ordinals = without_raised_endings(source)
        self.text, self._markup, self._breaks = self._for_model(source)

    @property
    def plain(self) -> str:
        return self.text.spaced().strip()

    def plain_of(self, other: Text) -> str:
        """Return another text with this source's tags, such as a match's target, as a model reads it."""
        return self._for_model(without_access_key(other)[0])[0].spaced().strip()

    def to_place(self, target: str) -> Text:
        """Return the source whose tags are to be placed, with tags for the variables and gaps that the target lost."""
        text = self.text if target.count(GAP) == len(self._breaks) else with_breaks(self.text, self._breaks)
        return _with_tags(text, {name: tag for name, tag in self._contents.items() if name not in target})

    def with_contents(self, plain: str) -> Text:
        """Return some words of a target with the tags in place of their variables."""
        return _with_tags(Text(plain), self._contents)

    def restored(self, target: Text) -> Text:
        """Give a model's translation back the tags, markup, line ends and marks that the model did not see."""
        if self._breaks and target.plain.count(GAP) == len(self._breaks):
            target = with_breaks(target, self._breaks)
        parts = _with_tags(target, self._contents).parts()
        text = Text.of(self._markup.get(str(part), part) if isinstance(part, Tag) else part for part in parts)
        for ordinal in self._ordinals:
            text = ordinal.put_on(text)
        return self.access_key.put_on(text) if self.access_key else text

    def _for_model(self, text: Text) -> tuple[Text, dict[str, str], list[Tag]]:
        """Return the text with tags for what a model is not to see, the wording of each such tag, and the breaks."""
        # Far above the source's own numbers, as some of those have become variables.
        numbers = itertools.count(1_000_000)
        text = self._with_variables(text)
        markup: dict[str, str] = {}
        for as_tags in (typed_markup.markup_as_tags, typed_markup.note_marks_as_tags, typed_markup.line_ends_as_tags):
            text, typed = as_tags(text, numbers)
            markup |= typed
        text, breaks = with_gaps(text)
        return text, markup, breaks

    def _with_variables(self, text: Text) -> Text:
        names = {tag.number: name for name, tag in self._contents.items()}
        return Text.of(names.get(part.number, part) if isinstance(part, Tag) else part for part in text.parts())


def _with_tags(text: Text, contents: dict[str, Tag]) -> Text:
    unused = dict(contents)
    parts: list[Part] = []
    for part in text.parts():
        if isinstance(part, Tag):
            parts.append(part)
        else:
            parts += [unused.pop(piece, "") if piece in contents else piece for piece in _VARIABLE.split(part)]
    return Text.of(parts)


class Ordinal(NamedTuple):
    """The raised ending that Word gives 21st. Few languages have one, so alignment would raise the wrong thing."""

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
        for opening, closing in itertools.pairwise(text.tags)
        if opening.kind is TagKind.OPEN and closing.kind is TagKind.CLOSE and is_raised(opening)
        if (found := _RAISED_ENDING.fullmatch(text.plain, opening.offset, closing.offset))
    ]
    taken = {tag for ordinal in ordinals for tag in (ordinal.opening, ordinal.closing)}
    return Text(text.plain, tuple(tag for tag in text.tags if tag not in taken)), ordinals


class AccessKey(NamedTuple):
    """The access key of a menu item or a button, as in Save &As, whose mark keeps a model from reading the word."""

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
