"""A segment as a sentence that a model can read, and the model's sentence as a segment again."""

import itertools
import re
from collections.abc import Iterator

from dragoman.pipeline.access_keys import without_access_key
from dragoman.pipeline.ordinals import without_raised_endings
from dragoman.text.nesting import is_well_nested
from dragoman.text.note_marks import note_mark_offsets
from dragoman.text.placeholders import PlaceholderKind, find_placeholders
from dragoman.text.tagged import Part, Tag, TagKind, Text

_VARIABLE = re.compile(r"(\{\d+\})")
_ELEMENT = re.compile(r"<(/?)([\w:.-]+)[^>]*(?<!/)>")


class Wording:
    """Content tags become variables such as {1}, so that the sentence stays whole. Markup that is typed into the
    text, such as <b>...</b> in a software string, becomes formatting, which models never see. Nor do they see the
    marks of notes and of access keys."""

    def __init__(self, source: Text) -> None:
        names = (name for number in itertools.count(1) if (name := f"{{{number}}}") not in source.plain)
        self._contents = {next(names): tag for tag in source.tags if tag.kind is TagKind.CONTENT}
        source, self._access_key = without_access_key(source)
        source, self._ordinals = without_raised_endings(source)
        self.text, self._markup = self._for_model(source)

    @property
    def plain(self) -> str:
        return self.text.spaced().strip()

    def plain_of(self, other: Text) -> str:
        """Another text with this source's tags, such as a memory match's target, in the same form."""
        return self._for_model(without_access_key(other)[0])[0].spaced().strip()

    def to_place(self, target: str) -> Text:
        """The source, with the tags themselves for variables that this target lost, so that they too get placed."""
        return _with_tags(self.text, {name: tag for name, tag in self._contents.items() if name not in target})

    def restored(self, target: Text) -> Text:
        parts = _with_tags(target, self._contents).parts()
        text = Text.of(self._markup.get(str(part), part) if isinstance(part, Tag) else part for part in parts)
        for ordinal in self._ordinals:
            text = ordinal.put_on(text)
        return self._access_key.put_on(text) if self._access_key else text

    def _for_model(self, text: Text) -> tuple[Text, dict[str, str]]:
        """With tags for what a model is not to see, and the wording of each such tag as it is shown."""
        # Far above the source's own numbers, as some of those have become variables.
        numbers = itertools.count(1_000_000)
        text, markup = _markup_as_tags(self._with_variables(text), numbers)
        text, marks = _note_marks_as_tags(text, numbers)
        return text, markup | marks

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


def _markup_as_tags(text: Text, numbers: Iterator[int]) -> tuple[Text, dict[str, str]]:
    """The text with tags for its pairs of markup, and the markup for each of those tags as it is shown."""
    if "</" not in text.plain:
        return text, {}
    parts: list[Part] = []
    markup: dict[str, str] = {}
    opened: list[tuple[str, int]] = []
    for part in text.parts():
        if isinstance(part, Tag):
            parts.append(part)
            continue
        position = 0
        for start, end, written, kind in find_placeholders(part):
            if kind is PlaceholderKind.MARKUP and (element := _ELEMENT.fullmatch(written)):
                parts += part[position:start], written
                position = end
                if not element[1]:
                    opened.append((element[2], len(parts) - 1))
                elif at := next((at for name, at in reversed(opened) if name == element[2]), None):
                    opened = [one for one in opened if one[1] < at]
                    tag = Tag(TagKind.OPEN, next(numbers), element[2])
                    markup |= {str(tag): str(parts[at]), str(tag.as_kind(TagKind.CLOSE)): written}
                    parts[at], parts[-1] = tag, tag.as_kind(TagKind.CLOSE)
        parts.append(part[position:])
    tagged = Text.of(parts)
    return (tagged, markup) if is_well_nested(tagged) else (text, {})


def _note_marks_as_tags(text: Text, numbers: Iterator[int]) -> tuple[Text, dict[str, str]]:
    """The text with an anchor for each mark, as a footnote has, and the mark for each of those tags as it is shown."""
    if not (inside := note_mark_offsets(text)):
        return text, {}
    parts: list[Part] = []
    marks: dict[str, str] = {}
    position = 0
    for part in text.parts():
        if isinstance(part, Tag):
            parts.append(part)
            continue
        for is_mark, offsets in itertools.groupby(range(position, position + len(part)), inside.__contains__):
            start, position = position, position + len(list(offsets))
            parts.append(Tag(TagKind.ANCHOR, next(numbers), "note mark") if is_mark else text.plain[start:position])
            if is_mark:
                marks[str(parts[-1])] = text.plain[start:position]
    return Text.of(parts), marks
