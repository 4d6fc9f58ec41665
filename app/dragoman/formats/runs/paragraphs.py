"""A place in a part that holds text: a paragraph, a cell or an attribute."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Self

from dragoman.formats.document import Slot, UnfitError
from dragoman.formats.elements import set_text_at, text_at
from dragoman.formats.places import NOWHERE, UnitPlace
from dragoman.formats.runs.formatting import UNSTYLED, EmphasisProperties
from dragoman.formats.runs.passages import NonText, Passage, Piece, Unshown, Words, has_text, split_at_boundaries
from dragoman.formats.units import Translation, Unit
from dragoman.text.emphasis import Emphasis
from dragoman.text.markup import Element
from dragoman.text.tagged import TagKind, Text
from dragoman.text.words import has_letters
from dragoman_models.languages import is_right_to_left, script_of, with_region

_EAST_ASIAN = {"Hang", "Hani", "Hans", "Hant", "Jpan", "Kore"}
_COMPLEX = {"Beng", "Deva", "Gujr", "Guru", "Khmr", "Knda", "Laoo", "Mlym", "Mymr", "Orya", "Sinh", "Taml", "Telu",
            "Thai", "Tibt"}  # fmt: skip


class TargetLanguage(NamedTuple):
    """What a word processor needs to know of the language that a paragraph is rebuilt in."""

    tag: str  # with a region, without which Office finds no proofing tools
    is_east_asian: bool
    is_complex: bool  # Office keeps a second font, size and weight for these scripts
    is_right_to_left: bool
    changes_direction: bool  # the source runs the other way

    @classmethod
    def of(cls, source: str, target: str) -> Self:
        script, backwards = script_of(target), is_right_to_left(target)
        is_complex = backwards or script in _COMPLEX
        changes_direction = is_right_to_left(source) != backwards
        return cls(with_region(target), script in _EAST_ASIAN, is_complex, backwards, changes_direction)


class Paragraph(ABC):
    """A text and its units. Its markup is rebuilt only if the text changes, and not before the document is saved."""

    max_length: int | None = None

    def __init__(self, part: str, pieces: Sequence[Piece], emphases: EmphasisProperties | None = None) -> None:
        self.part = part
        emphases = emphases or {}
        self.formatting = Emphasis(sum(emphases))  # what a translator can add
        self.original = pieces
        self._stretches = list(split_at_boundaries(pieces))
        self.passages = {
            index: Passage(stretch, emphases)
            for index, (stretch, _) in enumerate(self._stretches)
            if any(map(has_text, stretch))
        }

    def slots(self, address: str, place: UnitPlace = NOWHERE) -> Iterator[Slot]:
        place = place._replace(formatting=self.formatting) if self.formatting else place
        for index, passage in self.passages.items():
            unit = Unit(
                f"{address}+{index}" if index else address,
                passage.source,
                divisible=frozenset(passage.divisible),
                max_length=self.max_length,
                place=place,
            )
            yield Slot(unit, partial(self._translate, passage), partial(self._appearance, passage))

    @property
    def source(self) -> str:
        return "".join(piece.text for piece in self.original if isinstance(piece, Words))

    @property
    def target(self) -> str:
        return "".join(piece.text for piece in self.pieces() if isinstance(piece, Words))

    @property
    def has_letters(self) -> bool:
        return any(has_letters(passage.source.plain) for passage in self.passages.values())

    @property
    def is_translated(self) -> bool:
        return any(passage.target is not None for passage in self.passages.values())

    @property
    def is_changed(self) -> bool:
        return any(passage.is_changed for passage in self.passages.values())

    def pieces(self) -> list[Piece]:
        """Return the paragraph with its translations."""
        pieces: list[Piece] = []
        for index, (stretch, boundary) in enumerate(self._stretches):
            passage = self.passages.get(index)
            pieces += passage.pieces(passage.target) if passage and passage.target is not None else stretch
            pieces += boundary
        return pieces

    @abstractmethod
    def rebuild(self, target: TargetLanguage) -> None:
        """Replace the paragraph's markup in its part with `pieces()`."""

    def _translate(self, passage: Passage, translation: Translation) -> None:
        text = self._fitted(translation.text)
        if text != passage.source:
            self._check(text)
        passage.target = text

    def _check(self, text: Text) -> None:
        """Refuse a translation that would break the file."""
        if self.max_length is not None and len(text.plain) > self.max_length:
            raise UnfitError("office.too-long", length=len(text.plain), limit=self.max_length)

    def _appearance(self, passage: Passage, text: Text) -> object:
        return passage.appearance(self._fitted(text))

    def _fitted(self, text: Text) -> Text:
        """Return the text as this place can hold it."""
        return text


class Value(Paragraph):
    """A string without formatting, in an element or an attribute."""

    def __init__(self, part: str, element: Element, name: str | None = None, max_length: int | None = None) -> None:
        self.element, self.name, self.max_length = element, name, max_length
        super().__init__(part, self._read(text_at(element, name)))

    def stored(self) -> str:
        """Return the string as the file stores it: with its translations, its codes and its escapes."""
        text = ""
        for piece in self.pieces():
            text += self._escaped(piece.text, text) if isinstance(piece, Words) else str(piece.markup)
        return text

    def rebuild(self, target: TargetLanguage) -> None:
        set_text_at(self.element, self.name, self.stored())

    def _read(self, text: str) -> list[Piece]:
        return [Words(text.replace("\r\n", "\n"), UNSTYLED)]

    def _escaped(self, text: str, before: str) -> str:
        return text


def split_at_codes(text: str, codes: re.Pattern[str], unescape: Callable[[str], str] = str) -> list[Piece]:
    """Split a string with codes in it. A code in a named group is a tag of that label, and any other a boundary."""
    pieces: list[Piece] = []
    position = 0
    for code in codes.finditer(text):
        if code.lastgroup != "escaped":
            kind = TagKind.CONTENT if code.lastgroup else Unshown.BOUNDARY
            pieces.append(Words(unescape(text[position : code.start()]), UNSTYLED))
            pieces.append(NonText(kind, code[0], code.lastgroup or ""))
            position = code.end()
    return [*pieces, Words(unescape(text[position:]), UNSTYLED)]


def with_check(
    slots: Iterable[Slot], paragraph: Paragraph, check: Callable[[], None], spare: int | None = None
) -> Iterator[Slot]:
    """Make each slot call `check` once its translation is in the paragraph, and undo that on an UnfitError.

    `spare` is how many characters the paragraph may grow by.
    """
    for slot in slots:
        unit = slot.unit if spare is None else replace(slot.unit, max_length=len(slot.unit.source.plain) + spare)
        yield Slot(unit, partial(_write, slot, paragraph, check), slot.appearance)


def _write(slot: Slot, paragraph: Paragraph, check: Callable[[], None], translation: Translation) -> None:
    before = [(passage, passage.target) for passage in paragraph.passages.values()]
    slot.write(translation)
    try:
        check()
    except UnfitError:
        for passage, target in before:
            passage.target = target
        raise


def copy_translation(paragraph: Paragraph, twin: Paragraph) -> None:
    """Give a paragraph's translation to another with the same text and no formatting within it."""
    for passage, copy in zip(paragraph.passages.values(), twin.passages.values(), strict=False):
        copy.target = passage.target
