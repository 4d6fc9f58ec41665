"""Excel workbooks. Text is translated; numbers, formulas and what formulas depend on are not."""

import re
from collections.abc import Iterator
from functools import cached_property

from dragoman.formats.document import Slot
from dragoman.formats.ooxml.elements import made_child, relationship_id
from dragoman.formats.ooxml.excel.formulas import Keywords, formulas_in, has_words, with_columns_renamed
from dragoman.formats.ooxml.excel.strings import PageHeader, PlainString, RichString, escaped, unescaped
from dragoman.formats.ooxml.excel.tables import Position, headings, make_distinct, position_of, rename
from dragoman.formats.ooxml.office import OfficeDocument
from dragoman.formats.runs.languages import TargetLanguage
from dragoman.formats.runs.paragraphs import Paragraph
from dragoman.text.markup import Element, local, namespace

# Attributes that people read, and the most that Excel accepts in each.
_MESSAGES = {"promptTitle": 32, "prompt": 255, "errorTitle": 32, "error": 255, "tooltip": 255}
# Elements whose children repeat the text of cells, and in which attribute.
_COPIES = {"filters": "val", "tableColumns": "totalsRowLabel", "cacheFields": "name", "sharedItems": "v"}
_WORKBOOK_ORDER = ("sheets", "functionGroups", "externalReferences", "definedNames", "calcPr")
_DEPENDED_ON = (
    "cell text that a formula or a list of choices depends on",
    "cell texts that formulas or lists of choices depend on",
)
_NUMBERED_SHEET = re.compile(r"\w+ ?\d+|[\W\d]*")


class Workbook(OfficeDocument):
    has_chart_data = True

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        package = self.package
        self._main = package.main_part("workbook", "Excel")
        self._sheets = package.related(self._main, "worksheet", "chartsheet")
        self._tables = [table for sheet in self._sheets for table in package.related(sheet, "table")]
        self._keywords = Keywords(map(package.root, [self._main, *self._sheets, *self._tables]))
        for part in package.related(self._main, "pivotCacheDefinition", "slicerCache", "timelineCache"):
            self._keywords.add_pivot_fields(package.root(part))
        self._strings = {
            str(index): (part, string)
            for part in package.related(self._main, "sharedStrings")[:1]
            for index, string in enumerate(package.root(part).iterchildren("{*}si"))
        }
        self._shared: dict[str, Paragraph] = {}
        self._headings: list[tuple[str, Element, Paragraph]] = []  # a table, its column, and the cell that names it
        self._shown: list[str] = []
        self._results: list[tuple[str, Element]] = []  # cells whose formula gives text, each with its sheet

    def read(self) -> Iterator[Slot]:
        parts = self.package.relationships(self._main)
        for entry in self.package.root(self._main).iterfind("{*}sheets/{*}sheet"):
            if entry.get("state", "visible") != "visible":
                self.skipped.count(1, "hidden sheet")
            elif (found := parts.get(relationship_id(entry))) and self.is_new(found.part):
                self.skipped.count(not _NUMBERED_SHEET.fullmatch(entry.get("name", "")), "sheet name")
                self._shown.append(found.part)
                yield from self._read_cells(found.part)
                yield from self._read_around_cells(found.part)
        # A hidden sheet's table may share its headings with a visible one.
        for sheet in self._sheets:
            if sheet not in self._shown and self.package.related(sheet, "table"):
                for cell, columns in self._cells(sheet):
                    if columns and (string := self._shared.get(cell.findtext("{*}v", "").strip())):
                        self._headings += [(table, column, string) for table, column in columns]

    def prepare(self, target: TargetLanguage) -> None:
        make_distinct(cell for _, _, cell in self._headings)
        self._rename_columns()
        self._rename_copies()
        self._refresh_results()
        for sheet in self._shown if target.turns else ():
            for view in _views(self.package.root(sheet)):
                view.set("rightToLeft", str(int(target.is_right_to_left)))
                self.package.edited.add(sheet)

    def _cells(self, sheet: str) -> Iterator[tuple[Element, list[tuple[str, Element]]]]:
        """The cells that hold text, each with the table columns that it is the heading of."""
        root = self.package.root(sheet)
        x = namespace(root)
        columns: dict[Position | None, list[tuple[str, Element]]] = {}
        for table in self.package.related(sheet, "table"):
            for column, position in headings(self.package.root(table)):
                columns.setdefault(position, []).append((table, column))
        heading_rows = {position[0] for position in columns if position}
        row_number = 0
        for row in root.iterfind(f"{x}sheetData/{x}row"):
            row_number = _number(row.get("r"), row_number + 1)
            position = row_number, 0
            for cell in row.iterchildren(x + "c"):
                if row_number in heading_rows:
                    position = position_of(cell.get("r", "")) or (row_number, position[1] + 1)
                kind = cell.get("t")
                if kind in ("s", "inlineStr", "str"):
                    yield cell, columns.get(position, [])

    def _read_cells(self, sheet: str) -> Iterator[Slot]:
        for cell, columns in self._cells(sheet):
            kind = cell.get("t")
            holder = next(cell.iterchildren("{*}is" if kind == "inlineStr" else "{*}v"), None)
            if holder is None:
                continue
            if (formula := cell.findtext("{*}f")) is not None:
                self.skipped.count(has_words(formula), "formula that holds text", "formulas that hold text")
                self._results.append((sheet, cell))
                continue
            if kind != "s":
                string = PlainString(sheet, holder) if kind == "str" else self._rich_string(sheet, holder, cell)
                yield from self._offer_cell(string, self.next_address(sheet))
            elif (index := (holder.text or "").strip()) in self._shared:
                string = self._shared[index]
            elif index in self._strings:
                string = self._shared[index] = self._rich_string(*self._strings[index], cell)
                yield from self._offer_cell(string, f"{string.part}#{index}")
            else:
                continue
            self._headings += [(table, column, string) for table, column in columns]

    def _offer_cell(self, string: Paragraph, address: str) -> Iterator[Slot]:
        if address in self.guesses or string.source not in self._keywords:
            yield from self.offer(string, address, if_worded=True)
        else:
            self.skipped.count(string.has_letters, *_DEPENDED_ON)

    def _rich_string(self, part: str, element: Element, cell: Element) -> Paragraph:
        has_runs = element.find("{*}r") is not None
        return RichString(part, element, self._fonts.get(cell.get("s", "0")) if has_runs else None)

    @cached_property
    def _fonts(self) -> dict[str, Element | None]:
        """By the number of a cell's format."""
        found: dict[str, Element | None] = {}
        for root in map(self.package.root, self.package.related(self._main, "styles")):
            fonts = {str(index): font for index, font in enumerate(root.iterfind("{*}fonts/{*}font"))}
            formats = enumerate(root.iterfind("{*}cellXfs/{*}xf"))
            found |= {str(index): fonts.get(each.get("fontId", "0")) for index, each in formats}
        return found

    def _read_around_cells(self, sheet: str) -> Iterator[Slot]:
        root = self.package.root(sheet)
        for element in root.iter("{*}dataValidation", "{*}hyperlink"):
            for name in filter(element.attrib.__contains__, _MESSAGES):
                yield from self.offer(PlainString(sheet, element, name, _MESSAGES[name]), self.next_address(sheet))
        for header in root.iterfind("{*}headerFooter/{*}*"):
            yield from self.offer(PageHeader(sheet, header), self.next_address(sheet), if_worded=True)
        for part in filter(self.is_new, self.package.related(sheet, "comments", "threadedComment")):
            for text in self.package.root(part).iter("{*}text"):
                comment = RichString(part, text) if len(text) else PlainString(part, text)
                # Beside a thread of comments lies a note for older versions, which Excel writes anew from the thread.
                if not comment.source.startswith("[Threaded comment]"):
                    yield from self.offer(comment, self.next_address(part))
        yield from self.read_graphics(sheet)
        for part in filter(self.is_new, self.package.related(sheet, "drawing")):
            yield from self.read_drawing(part, self.package.root(part))
            yield from self.read_graphics(part)

    def _rename_columns(self) -> None:
        tables: dict[str, dict[str, str]] = {}
        for table, column, cell in self._headings:
            if cell.is_changed:
                old = unescaped(column.get("name", ""))
                rename([column], "name", {old: cell.target})
                name = self.package.root(table).get("displayName", "")
                tables.setdefault(name.casefold(), {})[old.casefold()] = cell.target
                self.package.edited.add(table)
        for part in [self._main, *self._sheets, *self._tables] if tables else ():
            for formula in formulas_in(self.package.root(part)):
                if (renamed := with_columns_renamed(formula.text or "", tables)) != formula.text:
                    formula.text = renamed
                    self.package.edited.add(part)

    def _rename_copies(self) -> None:
        cells = self.translations()
        caches = self.package.related(self._main, "pivotCacheDefinition")
        own_caches = [part for part in caches if self.package.root(part).find("*/{*}worksheetSource") is not None]
        for part in [*self._sheets, *self._tables, *own_caches]:
            for group in self.package.root(part).iter(*(f"{{*}}{name}" for name in _COPIES)):
                if rename(group, _COPIES[local(group.tag)], cells):
                    self.package.edited.add(part)

    def _refresh_results(self) -> None:
        """Formulas keep their last results, which viewers show as they are and Excel is asked to work out again."""
        cells = self.translations() if self._results else {}
        for sheet, cell in self._results:
            result = cell.find("{*}v") if cell.get("t") == "str" and not has_words(cell.findtext("{*}f", "")) else None
            if result is not None and (text := cells.get(unescaped(result.text or ""))) is not None:
                result.text = escaped(text)
                self.package.edited.add(sheet)
        if cells:
            made_child(self.package.root(self._main), "calcPr", _WORKBOOK_ORDER).set("fullCalcOnLoad", "1")
            self.package.edited.add(self._main)


def _number(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 10 else default


def _views(sheet: Element) -> list[Element]:
    if local(sheet.tag) != "worksheet":
        return []
    views = made_child(sheet, "sheetViews", ("sheetPr", "dimension", "sheetViews"))
    if not len(views):
        made_child(views, "sheetView").set("workbookViewId", "0")
    return views.findall("{*}sheetView")
