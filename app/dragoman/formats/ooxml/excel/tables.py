"""Tables, whose columns are named by the text of their heading cells."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from dragoman.formats.ooxml.excel.strings import escaped, unescaped
from dragoman.formats.ooxml.package import OfficePackage
from dragoman.formats.spreadsheets.areas import Area, area_of
from dragoman.formats.spreadsheets.book import NamedTable
from dragoman.text.markup import Element


class SheetTable(NamedTuple):
    part: str
    name: str  # case-folded
    layout: NamedTable
    columns: list[Element]

    def headings(self) -> Iterator[tuple[Element, Area]]:
        """Yield each column, and where its heading is on the sheet."""
        for index, column in enumerate(self.columns if self.layout.heading_rows else ()):
            yield column, self.layout.area.row(0).column(index)


def tables_of(package: OfficePackage, part: str, sheet: str) -> Iterator[SheetTable]:
    for table in package.related(part, "table"):
        root = package.root(table)
        if area := area_of(root.get("ref", ""), sheet):
            columns = list(root.iter("{*}tableColumn"))
            names = [unescaped(column.get("name", "")).casefold() for column in columns]
            layout = NamedTable(area, names, root.get("headerRowCount") != "0", root.get("totalsRowCount", "0") != "0")
            yield SheetTable(table, root.get("displayName", "").casefold(), layout, columns)


def rename(elements: Iterable[Element], name: str, translations: Mapping[str, str], others: Iterable[str] = ()) -> bool:
    """Give this attribute of each element the translation of cells with its text, and tell whether any had one.

    Excel calls a file corrupt if two are alike, or like one of the others, so the later gets a space that nobody sees.
    """
    values = {element: unescaped(value) for element in elements if (value := element.get(name)) is not None}
    taken = {value.casefold() for value in (*values.values(), *others) if value not in translations}
    for element, value in values.items():
        if value in translations:
            text = translations[value]
            while text.casefold() in taken:
                text += " "
            taken.add(text.casefold())
            element.set(name, escaped(text).replace("\n", "_x000a_"))
    return not translations.keys().isdisjoint(values.values())
