"""Tables, filters and pivot tables, which repeat the text of cells and must stay in step with it."""

import re
from collections.abc import Iterable, Iterator, Mapping

from dragoman.formats.ooxml.excel.strings import escaped, unescaped
from dragoman.formats.runs.paragraphs import Paragraph
from dragoman.text.markup import Element
from dragoman.text.tagged import Text

Position = tuple[int, int]  # row and column, from 1

_REFERENCE = re.compile(r"\$?([A-Z]{1,3})\$?(\d{1,7})")


def position_of(reference: str) -> Position | None:
    """Of a cell such as B7, or of a range's first cell."""
    if not (found := _REFERENCE.match(reference.upper())):
        return None
    return int(found[2]), sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(found[1])))


def headings(table: Element) -> Iterator[tuple[Element, Position]]:
    """Each column, and where its heading is on the sheet."""
    corner = position_of(table.get("ref", ""))
    if corner and table.get("headerRowCount") != "0":
        for index, column in enumerate(table.iter("{*}tableColumn")):
            yield column, (corner[0], corner[1] + index)


def make_distinct(cells: Iterable[Paragraph]) -> None:
    """Excel calls a table corrupt if two headings are alike, so the later one gets a space that nobody sees."""
    sources = {"": ""}
    for cell in sorted(cells, key=lambda cell: cell.is_changed):
        for passage in cell.passages.values():
            while sources.setdefault(cell.target.casefold(), cell.source.casefold()) != cell.source.casefold():
                if passage.target is None:
                    break
                passage.target = Text.of([*passage.target.parts(), " "])


def rename(elements: Iterable[Element], name: str, translations: Mapping[str, str]) -> bool:
    """Give this attribute of each the translation that cells with its text have, keeping them distinct."""
    values = {element: unescaped(value) for element in elements if (value := element.get(name)) is not None}
    taken = {value.casefold() for value in values.values() if value not in translations}
    for element, value in values.items():
        if value in translations:
            text = translations[value]
            while text.casefold() in taken:
                text += " "
            taken.add(text.casefold())
            element.set(name, escaped(text))
    return not translations.keys().isdisjoint(values.values())
