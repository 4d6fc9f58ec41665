"""Excel workbooks. Text is translated; numbers, formulas and what formulas depend on are not."""

from collections.abc import Hashable, Iterator
from copy import deepcopy
from functools import cached_property, partial

from dragoman.formats.document import Fault, Slot
from dragoman.formats.elements import ensure_child, whole_number
from dragoman.formats.leaving_out import is_left_out
from dragoman.formats.ooxml.excel.calculation import Calculation, Sheet
from dragoman.formats.ooxml.excel.headings import Headings
from dragoman.formats.ooxml.excel.limits import CAPTIONS, LONGEST_HEADER, LONGEST_LABEL, LONGEST_TEXT, MESSAGES, limited
from dragoman.formats.ooxml.excel.strings import PageHeader, PlainString, RichString, escaped, rename, unescaped
from dragoman.formats.ooxml.office import OfficeDocument, format_has_words, note_properties
from dragoman.formats.places import PlaceKind, UnitPlace
from dragoman.formats.runs.paragraphs import Paragraph, TargetLanguage, Value, copy_translation, with_check
from dragoman.formats.spreadsheets.areas import Area, Site, area_of
from dragoman.formats.spreadsheets.book import Formula, is_worded_sheet_name
from dragoman.formats.spreadsheets.cells import Cell, Flow
from dragoman.text.markup import Element, local, namespace, remove
from dragoman.text.words import has_letters
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

_WORKBOOK_ORDER = ("sheets", "functionGroups", "externalReferences", "definedNames", "calcPr")
_THREAD_NOTICE = "[Threaded comment]"


class Workbook(OfficeDocument):
    def __init__(self, data: bytes) -> None:
        super().__init__(data, "workbook", "Excel")
        self._offered: dict[Cell, Paragraph] = {}  # by the first of the cells that get its translation
        self._addresses: dict[Paragraph, str] = {}  # of those
        self._holders: dict[Hashable, Paragraph] = {}
        self._labels: list[tuple[Value, Flow]] = []  # of charts, each with the cells that it repeats
        self._threads: dict[tuple[str, str], list[Value]] = {}  # by their sheet's part and their cell
        self._thread_notes: list[tuple[str, Element, list[Value]]] = []
        self._caption_copies: list[tuple[Value, Paragraph]] = []

    def read(self) -> Iterator[Slot]:
        self._calculation = Calculation(self.package, self.main, self.omissions)
        self._dependencies = self._calculation.dependencies
        self._headings = Headings(self.package, self.main, self._calculation)
        staying: set[Hashable] = set()
        for sheet in self._calculation.sheets:
            if not sheet.is_shown:
                self.skipped.count("office.hidden-sheets")
            elif self.is_first_visit(sheet.part):
                self.skipped.count("office.sheet-names", is_worded_sheet_name(sheet.title))
                yield from self._read_cells(sheet, staying)
                self.within = UnitPlace(sheet=sheet.title)
                yield from self._read_around_cells(sheet.part)
                yield from self._read_captions(sheet.part)
                self._count_unoffered(sheet.part)
        self.skipped.count("office.depended-on-cells", len(staying))
        for styles in map(self.package.root, self.package.related(self.main, "styles")):
            used = {each.get("numFmtId") for each in styles.iterfind("{*}cellXfs/{*}xf")}
            formats = [each for each in styles.iterfind("{*}numFmts/*") if each.get("numFmtId") in used]
            codes = {each.get("formatCode", "") for each in (*formats, *styles.iterfind("{*}dxfs/*/{*}numFmt"))}
            self.skipped.count("office.number-formats", sum(map(format_has_words, codes)))
        note_properties(self.package, self.skipped)
        if self.package.related(self.main, "vbaProject", "xlMacrosheet"):
            self.skipped.add(Message("office.workbook-macros"))
        if self.package.related(self.main, "rdRichValue"):
            self.skipped.add(Message("office.rich-values"))

    def offer(self, paragraph: Paragraph, address: str, *, if_worded: bool = False) -> Iterator[Slot]:
        slots = super().offer(paragraph, address, if_worded=if_worded)
        is_label = isinstance(paragraph, Value) and "chart" in namespace(paragraph.element) and not paragraph.name
        return limited(slots, paragraph, LONGEST_LABEL) if is_label else slots

    def follows_cells(self, label: Value) -> bool:
        caches = label.element.iterancestors("{*}strRef", "{*}multiLvlStrRef", "{*}strDim", "{*}txData", "{*}ext")
        address = next((found for cache in caches if (found := cache.findtext(".//{*}f"))), "")
        flow = self._dependencies.tracer.trace(Formula(address, Site.of(Area(""))))
        if is_copy := any(isinstance(leaf, Area) for leaf in flow):
            self._labels.append((label, flow))
        return is_copy

    def prepare(self, target: TargetLanguage) -> None:
        for string in self._headings.make_distinct(self._offered):
            message = Message("office.same-heading")
            self.faults.append(Fault(self._addresses[string], "same-heading", message, is_error=False))
        self._write_twins()
        self._refresh_results()
        self._headings.rename_columns()
        self._rename_copies()
        self._follow_comments_and_captions()
        for sheet in self._calculation.sheets if target.changes_direction else ():
            for view in _views(self.package.root(sheet.part)) if sheet.is_shown else ():
                view.set("rightToLeft", str(int(target.is_right_to_left)))
                self.package.edited.add(sheet.part)

    def _read_cells(self, sheet: Sheet, staying: set[Hashable]) -> Iterator[Slot]:
        columns = {cell.area.left: cell for cell in reversed(self._calculation.typed[sheet.part]) if cell.flow is None}
        self.other_cells += map(sheet.place_of, columns.values())
        for cell in self._calculation.typed[sheet.part]:
            is_shared = isinstance(cell.holder, str)
            address = f"{self._calculation.strings_part}#{cell.holder}" if is_shared else self.next_address(sheet.part)
            if cell.stays and has_letters(cell.text) and not is_left_out(sheet.place_of(cell), self.omissions):
                staying.add(cell.holder)
            if cell.flow is not None or cell.holder in self._holders:
                continue
            twins = self._dependencies.twins(cell)
            # What the original offered is offered again when the translation is read back, whatever it says now.
            if address not in self.guesses and (cell.stays or twins[0] in self._offered):
                continue
            string = self._holders[cell.holder] = self._offered[twins[0]] = self._string(cell)
            self._addresses[string], self.within = address, sheet.place_of(cell)
            limit = min((each.max_length for each in twins if each.max_length), default=LONGEST_TEXT)
            slots = limited(self.offer(string, address, if_worded=True), string, limit)
            yield from with_check(slots, string, partial(self._check_cell, cell, string))

    def _string(self, cell: Cell) -> Paragraph:
        part, element = self._calculation.elements[cell]
        if isinstance(cell.holder, str):
            part, holder = self._calculation.strings_part, self._calculation.strings[cell.holder]
        else:
            holder = next(each for each in element if each is cell.holder)
        if local(holder.tag) == "v":
            return PlainString(part, holder)
        font = self._fonts.get(element.get("s", "0"))
        return RichString(part, holder, font, has_one_font=cell.holder not in self._in_several_fonts)

    def _check_cell(self, cell: Cell, string: Paragraph) -> None:
        text = string.target
        self._headings.check(self._dependencies.twins(cell), text)
        self._dependencies.translate(cell, text)

    @cached_property
    def _fonts(self) -> dict[str, Element | None]:
        """The font of each cell format, by the format's number."""
        found: dict[str, Element | None] = {}
        for root in map(self.package.root, self.package.related(self.main, "styles")):
            fonts = {str(index): font for index, font in enumerate(root.iterfind("{*}fonts/{*}font"))}
            formats = enumerate(root.iterfind("{*}cellXfs/{*}xf"))
            found |= {str(index): fonts.get(each.get("fontId", "0")) for index, each in formats}
        return found

    @cached_property
    def _in_several_fonts(self) -> set[Hashable]:
        """The shared strings that are translated in cells of different fonts."""
        first: dict[Hashable, Element | None] = {}
        fonts = (
            (cell.holder, self._fonts.get(element.get("s", "0")))
            for cell, (_, element) in self._calculation.elements.items()
            if not cell.stays
        )
        return {holder for holder, font in fonts if first.setdefault(holder, font) is not font}

    def place_of(self, paragraph: Paragraph) -> UnitPlace:
        if isinstance(paragraph, PageHeader):
            return self.within.inner(PlaceKind.HEADER if "Header" in paragraph.element.tag else PlaceKind.FOOTER)
        return super().place_of(paragraph)

    def _offer(self, string: Paragraph, within: str, limit: int, *, if_worded: bool = False) -> Iterator[Slot]:
        return limited(self.offer(string, self.next_address(within), if_worded=if_worded), string, limit)

    def _read_around_cells(self, sheet: str) -> Iterator[Slot]:
        root = self.package.root(sheet)
        for element in root.iter("{*}dataValidation", "{*}hyperlink"):
            for name in filter(element.attrib.__contains__, MESSAGES):
                yield from self._offer(PlainString(sheet, element, name), sheet, MESSAGES[name])
        for header in (*root.iterfind("{*}headerFooter/*"), *root.iterfind("{*}customSheetViews/*/{*}headerFooter/*")):
            yield from self._offer(PageHeader(sheet, header), sheet, LONGEST_HEADER, if_worded=True)
        for part in filter(self.is_first_visit, self.package.related(sheet, "comments", "threadedComment")):
            yield from self._read_comments(sheet, part)
        yield from self.read_graphics(sheet)
        for part in filter(self.is_first_visit, self.package.related(sheet, "drawing")):
            yield from self.read_drawing(part, self.package.root(part))
            yield from self.read_graphics(part)

    def _read_comments(self, sheet: str, part: str) -> Iterator[Slot]:
        for text in self.package.root(part).iter("{*}text"):
            holder = next(text.iterancestors(), text)
            comment = RichString(part, text) if len(text) else PlainString(part, text)
            thread = self._threads.setdefault((sheet, holder.get("ref", "")), [])
            if comment.source.startswith(_THREAD_NOTICE):
                self._thread_notes.append((part, text, thread))
                continue
            if isinstance(comment, Value):
                thread.append(comment)
            around, area = self.within, area_of(holder.get("ref", ""), "") or Area("", 0, 0)
            self.within = around._replace(kind=PlaceKind.COMMENT, row=area.top, column=area.left)
            yield from self._offer(comment, part, LONGEST_TEXT)
            self.within = around

    def _read_captions(self, sheet: str) -> Iterator[Slot]:
        """Yield the captions of tables, slicers and controls."""
        for part in (sheet, *self.package.related(sheet, "table", "pivotTable", "slicer", "timeline")):
            for element in self.package.root(part).iter(*(f"{{*}}{name}" for name in CAPTIONS)):
                for name, limit in CAPTIONS[local(element.tag)].items():
                    if name in element.attrib:
                        yield from self._offer(PlainString(part, element, name), f"{part}/other", limit, if_worded=True)
        drawings = self.package.related(sheet, "drawing")
        for part in filter(self.is_first_visit, self.package.related(sheet, "vmlDrawing")):
            try:
                captions = [Value(part, each) for each in _control_captions(self.package.root(part))]
            except DragomanError:
                # Old versions of Excel wrote this part as HTML.
                fonts = self.package.archive.read(part).count(b"</font>")
                self.skipped.count("office.control-captions", fonts)
                continue
            shapes = {each.source: each for each in self.paragraphs if each.part in drawings} if captions else {}
            for caption in captions:
                # Newer versions keep a caption in the sheet's drawing as well.
                if shape := shapes.get(" ".join(caption.source.split())):
                    self._caption_copies.append((caption, shape))
                else:
                    yield from self.offer(caption, self.next_address(part), if_worded=True)

    def _count_unoffered(self, sheet: str) -> None:
        count, related = self.skipped.count, partial(self.package.related, sheet)
        count("office.formulas-holding-text", self._calculation.worded_formulas[sheet])
        lists = sum(self.package.root(part).find("{*}itemLst/*") is not None for part in related("ctrlProp"))
        count("office.typed-lists", lists + self._calculation.worded_lists.get(sheet, 0))
        count("office.activex-controls", len(related("control")))
        count("office.scenario-names", len(self.package.root(sheet).findall("{*}scenarios/*")))

    def _write_twins(self) -> None:
        """Give equal cells that formulas compare one translation, and a cell that must stay its own shared string."""
        strings, part = self._calculation.strings, self._calculation.strings_part
        for first, string in self._offered.items():
            for cell in self._dependencies.twins(first) if string.is_changed else ():
                if cell.holder not in self._holders:
                    twin = self._holders[cell.holder] = self._string(cell)
                    copy_translation(string, twin)
                    self.paragraphs.append(twin)
        copies: dict[str, str] = {}
        for cell, (sheet, element) in self._calculation.elements.items():
            index = cell.holder
            if cell.stays and isinstance(index, str) and index in self._holders and self._holders[index].is_changed:
                if index not in copies:
                    copies[index] = str(len(strings) + len(copies))
                    root = self.package.root(part)
                    root.append(deepcopy(strings[index]))
                    root.extend(root.findall("{*}extLst"))
                    root.set("uniqueCount", str(len(strings) + len(copies)))
                next(element.iterchildren("{*}v")).text = copies[index]
                self.package.edited.add(sheet)

    def _refresh_results(self) -> None:
        """Update the formulas' stored results, which viewers show as they are. One that is not known is removed."""
        for cell, text in self._dependencies.stale_results():
            sheet, element = self._calculation.elements[cell]
            for result in element.findall("{*}v") if element.get("t") == "str" else ():
                if text is None and element.find("{*}f") is not None:
                    remove(result)
                elif text is not None:
                    result.text = escaped(text)
            self.package.edited.add(sheet)
        if self._dependencies.has_formulas and any(cell.target is not None for cell in self._offered):
            ensure_child(self.package.root(self.main), "calcPr", _WORKBOOK_ORDER).set("fullCalcOnLoad", "1")
            self.package.edited.add(self.main)

    def _rename_copies(self) -> None:
        """Update the copies of cell texts in filters, totals, links, pivot tables and charts."""
        translations_in, edited = self._dependencies.translations_in, self.package.edited
        for part, chosen, column in self._calculation.filters:
            if rename(chosen, "val", translations_in(frozenset({column}))):
                edited.add(part)
        for table in self._calculation.tables:
            totals = translations_in(frozenset({table.layout.area._replace(top=table.layout.area.bottom)}))
            edited.update(table.part for column in table.columns if rename([column], "totalsRowLabel", totals))
        for sheet in self._calculation.sheets:
            for link in self.package.root(sheet.part).iterfind("{*}hyperlinks/*[@display]"):
                area = area_of(link.get("ref", ""), sheet.name)
                if area and rename([link], "display", translations_in(frozenset({area}))):
                    edited.add(sheet.part)
        for cache in self._calculation.pivots:
            cache.follow(self._dependencies)
        translations = {flow: translations_in(flow) for flow in {flow for _, flow in self._labels}}
        for label, flow in self._labels:
            if label.source in translations[flow]:
                label.element.text = translations[flow][label.source]
                edited.add(label.part)

    def _follow_comments_and_captions(self) -> None:
        for thread in self._threads.values():
            for comment in thread:
                if comment.is_changed:
                    _move_mentions(comment)
        for part, note, thread in self._thread_notes:
            if any(comment.is_changed for comment in thread):
                _follow_thread(note, thread)
                self.package.edited.add(part)
        for caption, shape in self._caption_copies:
            if shape.is_changed:
                caption.element.text = shape.target
                self.package.edited.add(caption.part)


def _views(sheet: Element) -> list[Element]:
    if local(sheet.tag) != "worksheet":
        return []
    views = ensure_child(sheet, "sheetViews", ("sheetPr", "dimension", "sheetViews"))
    if not len(views):
        ensure_child(views, "sheetView").set("workbookViewId", "0")
    return views.findall("{*}sheetView")


def _follow_thread(note: Element, comments: list[Value]) -> None:
    """Put a thread's translations into the note that repeats it for programs that do not know threads."""
    for run in note.iter("{*}t"):
        notice, colon, rest = unescaped(run.text or "").partition(":\n")
        parts = [notice, colon]
        for comment in comments:
            before, found, after = rest.partition(comment.source)
            if found:
                parts += before, comment.target
                rest = after
        run.text = escaped("".join(parts) + rest)


def _move_mentions(comment: Value) -> None:
    """Move each mention to where its @name is in the translation, or drop it if the name is gone."""
    source, target = (text.encode("utf-16-le", "replace") for text in (comment.source, comment.target))
    for mentions in list(comment.element.itersiblings("{*}mentions")):
        names: dict[Element, bytes] = {}
        for mention in mentions:
            start = whole_number(mention.get("startIndex"), len(source))
            names[mention] = source[2 * start :][: 2 * whole_number(mention.get("length"), 0)]
        # Each place is used once, and by the longest name first, as @Ann also begins @Anna.
        for mention, name in sorted(names.items(), key=lambda pair: -len(pair[1])):
            if name and name in target:
                mention.set("startIndex", str(target.index(name) // 2))
                target = target.replace(name, bytes(len(name)), 1)
            else:
                remove(mention)
        if not len(mentions):
            remove(mentions)


def _control_captions(drawing: Element) -> Iterator[Element]:
    """Yield the elements of a VML drawing that hold the text of buttons, check boxes, labels and text boxes."""
    for shape in drawing.iter("{*}shape"):
        if shape.find("{*}ClientData[@ObjectType='Note']") is None:
            yield from (each for each in shape.iterfind("{*}textbox//*") if (each.text or "").strip())
