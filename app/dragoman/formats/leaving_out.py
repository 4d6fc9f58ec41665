"""What a job leaves out of its files: notes, comments, alt text, hidden slides, styles and columns."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from dragoman.formats.places import PlaceKind, UnitPlace, column_letters
from dragoman.formats.spreadsheets.areas import area_of
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

HIDDEN_SLIDES = "hidden-slides"
_KINDS = {"notes": PlaceKind.NOTE, "comments": PlaceKind.COMMENT, "alt-text": PlaceKind.ALT_TEXT}
_TITLES = {
    "notes": "places.out.notes", "comments": "places.out.comments", "alt-text": "places.out.alt-text",
    HIDDEN_SLIDES: "places.out.hidden-slides",
}  # fmt: skip
_COLUMNS = re.compile(r"(?:(?P<sheet>.+)!)?\s*(?P<first>[A-Za-z]{1,3})(?:\s*[:-]\s*(?P<last>[A-Za-z]{1,3}))?")


@dataclass(frozen=True, slots=True)
class Omission:
    """One thing to leave out. Users name it as notes, comments, alt-text, hidden-slides, style:NAME or column:B."""

    what: str
    name: str = ""  # of the style, or of the sheet if the columns are those of one sheet
    columns: range = range(0)

    @classmethod
    def parse(cls, written: str) -> Self:
        what, colon, name = (part.strip() for part in written.partition(":"))
        what = re.sub(r"[ _]", "-", what.lower())
        if what in _TITLES and not colon:
            return cls(what)
        if what == "style" and name:
            return cls(what, name)
        if what in ("column", "columns") and (found := _COLUMNS.fullmatch(name)):
            area = area_of(f"{found['first']}:{found['last'] or found['first']}", "")
            if area:
                return cls("column", (found["sheet"] or "").strip("'"), range(area.left, area.right + 1))
        raise DragomanError("places.unknown-omission", written=written)

    @property
    def description(self) -> Message:
        if self.what == "column":
            code = "places.out.column-of-sheet" if self.name else "places.out.column"
            return Message(code, letters=self._letters, sheet=self.name)
        return Message("places.out.style" if self.what == "style" else _TITLES[self.what], name=self.name)

    @property
    def _letters(self) -> str:
        return ":".join(dict.fromkeys(map(column_letters, (self.columns[0], self.columns[-1]))))

    def __str__(self) -> str:
        if self.what == "column":
            return f"column:{self.name}!{self._letters}" if self.name else f"column:{self._letters}"
        return f"style:{self.name}" if self.what == "style" else self.what

    def covers(self, place: UnitPlace) -> bool:
        if self.what == "column":
            is_on_sheet = not self.name or _folded(self.name) == _folded(place.sheet)
            return place.kind is PlaceKind.CELL and place.column in self.columns and is_on_sheet
        if self.what == "style":
            return _folded(self.name) == _folded(place.style)
        return place.hidden if self.what == HIDDEN_SLIDES else place.kind is _KINDS[self.what]


def checked_omissions(written: Iterable[str]) -> tuple[str, ...]:
    """Return what a user asked to leave out, as a job stores it."""
    return tuple(dict.fromkeys(str(Omission.parse(each)) for each in written))


def is_left_out(place: UnitPlace, omissions: Iterable[Omission]) -> bool:
    return any(each.covers(place) for each in omissions)


def omissions_covering(place: UnitPlace) -> list[Omission]:
    """Return each of the choices that would leave this place out."""
    found = [Omission(what) for what, kind in _KINDS.items() if place.kind is kind]
    found += [Omission(HIDDEN_SLIDES)] if place.hidden else []
    found += [Omission("style", place.style)] if place.style else []
    if place.kind is PlaceKind.CELL and place.column:
        found.append(Omission("column", place.sheet, range(place.column, place.column + 1)))
    return found


def _folded(name: str) -> str:
    return " ".join(name.strip("' ").casefold().split())
