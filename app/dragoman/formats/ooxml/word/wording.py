"""Offering the wording inside a field's instruction, and writing its translation there."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from dragoman.formats.document import UnfitError
from dragoman.formats.ooxml.word.fields import ESCAPE, NESTED, OpenField, Stretch, WordingSyntax, escaped, name_of
from dragoman.formats.runs.paragraphs import Paragraph, TargetLanguage
from dragoman.formats.runs.passages import NonText, Piece, Unshown, Words
from dragoman.text.markup import Element
from dragoman.text.tagged import TagKind, Text

_SUB_ENTRY = re.compile(r"(?<!\\)[:;]")
# Word may end an argument at a typographic quotation mark unless it is escaped. LibreOffice shows that backslash, or
# ends the text there, in all but index entries. Two single marks look the same, and mean nothing to either.
_LOOK_ALIKES = {"„": "‚‚", "“": "‘‘", "”": "’’"}
_CURLY = re.compile(f"[{''.join(_LOOK_ALIKES)}]")


class FieldCode(NamedTuple):
    """Words that are written as part of an instruction."""

    words: Words


class FieldWording(Paragraph):
    """One text of an instruction, with the fields inside it as tags."""

    def __init__(self, part: str, pieces: Sequence[Piece], stretch: Stretch, name: str) -> None:
        super().__init__(part, pieces)
        self.stretch = stretch
        self.max_length = 255 if name == "HYPERLINK" else None
        self.kind = "prompt" if name == "MACROBUTTON" else "field"
        if name in ("XE", "TC") and stretch.role == "1":
            self.kind = "entry"

    def rebuild(self, target: TargetLanguage) -> None:
        """Do nothing, as the paragraph that holds the field writes this text."""

    def written(self) -> Iterator[FieldCode | NonText]:
        for piece in self.pieces():
            if isinstance(piece, Words):
                yield FieldCode(piece._replace(text=self._escaped(piece.text)))
            elif piece.text:
                yield from (FieldCode(words._replace(text=self._escaped(words.text))) for words in piece.markup)
            else:
                yield piece

    def _escaped(self, text: str) -> str:
        if self.stretch.syntax is WordingSyntax.ENTRY:
            # A backslash before a colon is Word's own way of keeping the colon from starting a sub-entry.
            return re.sub(r"\\(\\[:;])", r"\1", escaped(text))
        return text if self.stretch.syntax is WordingSyntax.BUTTON else escaped(text)

    def _fitted(self, text: Text) -> Text:
        if self.stretch.syntax is WordingSyntax.ENTRY and not _SUB_ENTRY.search(self.source):
            for colon in reversed(list(_SUB_ENTRY.finditer(text.plain))):
                text = text.replaced(*colon.span(), f"\\{colon[0]}")
        if self.stretch.syntax not in (WordingSyntax.ENTRY, WordingSyntax.BUTTON) and text.plain != self.source:
            for mark in reversed(list(_CURLY.finditer(text.plain))):
                text = text.replaced(*mark.span(), _LOOK_ALIKES[mark[0]])
        return fitted_to_picture(text) if self.stretch.syntax is WordingSyntax.PICTURE else text

    def _check(self, text: Text) -> None:
        super()._check(text)
        if self.stretch.syntax is WordingSyntax.TEMPLATE and re.search(r"<<|>>|_[A-Z\d]+_|^>|<$", text.plain):
            raise UnfitError("office.looks-like-template-code")


def fitted_to_picture(text: Text) -> Text:
    """Make apostrophes curly. A straight one would end the wording in a date's or a number's format."""
    return Text(text.plain.replace("'", "’"), text.tags)


class Instruction:
    """As much of an instruction as lies in one paragraph."""

    def __init__(
        self,
        part: str,
        field: OpenField,
        marks: Sequence[Piece],
        stretches: Collection[Stretch],
        protect: Callable[[list[Piece]], list[Piece]],
    ) -> None:
        self.element: Element = field.element
        self._marks = marks
        self._placed: list[tuple[int, int, Piece]] = []  # each piece, with where it starts and ends in the instruction
        position = field.earlier
        for mark in marks:
            piece = field.codes.get(mark, mark) if isinstance(mark, NonText) else mark
            size = len(piece.text) if isinstance(piece, Words) else 0
            if piece in field.nested:
                size = len(NESTED)
            self._placed.append((position, position + size, piece))
            position += size
        self._end = position
        self.wordings = [self._wording(part, field.instruction, stretch, protect) for stretch in stretches]

    @property
    def is_changed(self) -> bool:
        return any(wording.is_changed for wording in self.wordings)

    def written(self) -> Iterator[object]:
        """Yield the instruction in as few runs as possible, as some programs read an argument from one run only."""
        if not self.is_changed:
            yield from self._marks
            return
        for _, group in groupby(
            self._parts(), lambda part: part.words.style.key if isinstance(part, FieldCode) else part
        ):
            parts = list(group)
            if codes := [part.words for part in parts if isinstance(part, FieldCode)]:
                yield FieldCode(Words("".join(words.text for words in codes), codes[0].style))
            else:
                yield from parts

    def _parts(self) -> Iterator[FieldCode | NonText]:
        position = 0
        for wording in self.wordings:
            if wording.is_changed:
                start, end, _, _, quote = wording.stretch
                style = next(piece.style for piece in wording.original if isinstance(piece, Words))
                yield from self._as_codes(position, start)
                yield from (FieldCode(Words(quote, style)), *wording.written(), FieldCode(Words(quote, style)))
                position = end
        yield from self._as_codes(position, self._end + 1)

    def _wording(
        self, part: str, instruction: str, stretch: Stretch, protect: Callable[[list[Piece]], list[Piece]]
    ) -> FieldWording:
        start, end, syntax, _, _ = stretch
        escapes = () if syntax is WordingSyntax.BUTTON else ESCAPE.finditer(instruction, start, end)
        pieces = [
            # A link or a control in an instruction may not lie wholly within the wording.
            NonText(Unshown.BOUNDARY, [piece])
            if isinstance(piece, NonText) and piece.kind in (TagKind.OPEN, TagKind.CLOSE)
            else piece
            for piece in self._between(start, end, {found.start() for found in escapes})
        ]
        return FieldWording(part, protect(pieces), stretch, name_of(instruction))

    def _as_codes(self, start: int, end: int) -> Iterator[FieldCode | NonText]:
        return (FieldCode(piece) if isinstance(piece, Words) else piece for piece in self._between(start, end))

    def _between(self, start: int, end: int, left_out: Collection[int] = ()) -> Iterator[Piece]:
        for first, last, piece in self._placed:
            if isinstance(piece, Words):
                kept = (at for at in range(max(first, start), min(last, end)) if at not in left_out)
                if text := "".join(piece.text[at - first] for at in kept):
                    yield Words(text, piece.style)
            elif start <= first < end:
                yield piece
