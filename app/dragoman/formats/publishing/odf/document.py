"""ODT, ODS and ODP files, with the charts and documents embedded in them."""

from collections.abc import Iterator
from functools import cached_property, partial
from posixpath import basename, dirname, join, normpath

import regex

from dragoman.formats.document import Slot, UnfitError
from dragoman.formats.elements import TextHolder, text_at
from dragoman.formats.leaving_out import is_left_out
from dragoman.formats.places import PlaceKind, UnitPlace
from dragoman.formats.publishing.odf import other_wording
from dragoman.formats.publishing.odf.names import (
    DC,
    DRAW,
    FORM,
    ITS_TRANSLATE,
    META,
    OFFICE,
    PRESENTATION,
    SVG,
    TABLE,
    TEXT,
)  # fmt: skip
from dragoman.formats.publishing.odf.paragraph import OdfParagraph
from dragoman.formats.publishing.odf.places import OdfPlaces
from dragoman.formats.publishing.odf.spreadsheet import Spreadsheet, part_repeated_cells
from dragoman.formats.publishing.odf.styles import OdfStyles, default_language, set_direction, set_language
from dragoman.formats.publishing.packages import XmlPackage
from dragoman.formats.runs.paragraphs import Paragraph, TargetLanguage, Value, copy_translation, with_check
from dragoman.formats.spreadsheets.areas import LAST_COLUMN
from dragoman.formats.spreadsheets.book import is_worded_sheet_name
from dragoman.formats.spreadsheets.cells import Cell
from dragoman.formats.spreadsheets.dependencies import Dependencies
from dragoman.text.markup import Element, text_of
from dragoman.text.words import has_letters
from dragoman_messages.errors import DragomanError

_PARAGRAPHS = {f"{TEXT}p", f"{TEXT}h"}
_STRINGS = {
    *(SVG + name for name in ("title", "desc")),
    *(DC + name for name in ("title", "subject", "description")),
    *(PRESENTATION + name for name in ("header-decl", "footer-decl")),
    *(TEXT + name for name in ("title", "subject", "description", "keywords")),
    *(TEXT + name for name in ("text-input", "placeholder", "ruby-text")),
    *(TEXT + name for name in ("index-title-template", "bookmark-ref", "reference-ref", "sequence-ref")),
    *(f"{TEXT}note-continuation-notice-{way}" for way in ("forward", "backward")),
    f"{META}keyword",
}
_LABELLED_CONTROLS = "button", "checkbox", "radio", "fixed-text", "frame"
_ATTRIBUTES = {
    **{FORM + name: (f"{FORM}label", f"{FORM}title") for name in _LABELLED_CONTROLS},
    **{TABLE + name: (f"{TABLE}title",) for name in ("help-message", "error-message")},
    f"{TEXT}alphabetical-index-mark": (f"{TEXT}string-value", f"{TEXT}key1", f"{TEXT}key2"),
    f"{TEXT}alphabetical-index-mark-start": (f"{TEXT}key1", f"{TEXT}key2"),
    f"{TEXT}toc-mark": (f"{TEXT}string-value",),
}
_REFERENCES = f"{TEXT}bookmark-ref", f"{TEXT}reference-ref"
_OTHER_SCRIPTS = regex.compile(r"[\p{L}--[\p{Latin}\p{Greek}\p{Cyrillic}]]", regex.VERSION1)
_HREF = "{http://www.w3.org/1999/xlink}href"
_HIDDEN, _MARKED = "publishing.hidden-passages", "publishing.marked-passages"


class OpenDocument(XmlPackage):
    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        manifest = "META-INF/manifest.xml"  # not parsed, as OpenOffice wrote it without its namespace
        if manifest in self.archive and b"encryption-data" in self.archive.read(manifest):
            raise DragomanError("formats.encrypted")
        if self.root("content.xml").tag != f"{OFFICE}document-content":
            raise DragomanError("publishing.not-opendocument")
        parts = (name for name in self.archive.names if basename(name) in ("content.xml", "styles.xml"))
        # An embedded formula's content is MathML.
        parts = (name for name in parts if self.root(name).tag.startswith(OFFICE))
        self._parts = sorted(parts, key=lambda name: (dirname(name), name))
        if "meta.xml" in self.archive:
            self._parts.append("meta.xml")
        self._styles: dict[str, OdfStyles] = {}
        self._objects: dict[str, Element] = {}  # the elements that show embedded ones, by their folders
        self._places: dict[str, OdfPlaces] = {}
        self._spreadsheets: dict[str, Spreadsheet] = {}
        self._cells: dict[Cell, list[OdfParagraph]] = {}  # those that are offered
        self._first_twins: dict[Cell, Cell] = {}  # the offered one, by the first of cells that get one translation
        self._staying: set[str] = set()  # the texts of the cells that must not be translated
        self._values: list[Value] = []  # from the other places
        references = (each for part in self._parts for each in self.root(part).iter(*_REFERENCES))
        self._quoted = {each.get(f"{TEXT}ref-name", "") for each in references if _shows_copy(each)}

    def slots(self, target_language: str | None) -> Iterator[Slot]:
        sample = ""
        for part in self._parts:
            shared = join(dirname(part), "styles.xml")
            direct = self.guesses.setdefault(f"{part} styles", {})
            named = self.root(shared) if shared in self.archive else None
            self._styles[part] = OdfStyles(self.root(part), named, direct)
            self._part_repeated_cells(part)
            self._places[part] = OdfPlaces(self.root(part), self._styles[part], self._around_object(part))
            self._read_spreadsheet(part)
            for slot in self.read(part):
                sample += slot.unit.source.plain if len(sample) < 5000 else ""
                yield from self._checked(slot, self._paragraphs[-1])
            other_wording.count_unoffered(self.root(part), self.skipped)
        # The default language is that of Western scripts alone.
        if "styles.xml" in self.archive and len(_OTHER_SCRIPTS.findall(sample)) < len(sample) / 5:
            self.source_language = default_language(self.root("styles.xml"))
        content = self.root("content.xml")
        self.skipped.count("office.embedded-objects", len(content.findall(f".//{DRAW}object-ole")))
        self.skipped.count("office.depended-on-cells", sum(map(has_letters, self._staying)))
        equations = (self.root(name) for name in self.archive.names if basename(name) == "content.xml")
        worded = sum(any(has_letters(text_of(text)) for text in each.iter("{*}mtext")) for each in equations)
        self.skipped.count("office.equations", worded)

    def places(self, root: Element) -> Iterator[TextHolder]:
        for element in root.iter(*_PARAGRAPHS, *_STRINGS, *_ATTRIBUTES):
            yield from ((element, name) for name in _ATTRIBUTES.get(element.tag, (None,)))
        yield from other_wording.other_places(root)

    def paragraph(self, part: str, place: TextHolder) -> Paragraph | None:
        element, attribute = place
        # What the original offered is offered again when the translation is read back, whatever it says now.
        offered, address = self.guesses.setdefault("offered", set()), self._addresses[part][place]
        is_other = attribute in other_wording.OTHER_PLACES.get(element.tag, ())
        if is_other and address not in offered and not has_letters(text_at(*place)):
            return None
        if not (attribute or element.text or len(element)) or self._is_left_alone(element, self._styles[part]):
            return None
        if element.tag in _PARAGRAPHS:
            paragraph: Paragraph | None = self._paragraph(part, element, is_offered=address in offered)
        elif element.tag == f"{TEXT}user-field-decl" and element.get(f"{TEXT}name", "").casefold() in self._tested:
            self.skipped.count("publishing.tested-fields")
            return None
        elif not _shows_copy(element) or _is_chart_address(element):
            return None
        else:
            paragraph = value = Value(part, element, attribute)
            if is_other:
                self._values.append(value)
        if paragraph:
            offered.add(address)
        return paragraph

    def place_of(self, part: str, holder: TextHolder) -> UnitPlace:
        return self._places[part].of(holder)

    def save(self, source_language: str, target_language: str) -> bytes:
        for first, cell in self._first_twins.items():
            leader, *_ = self._cells[cell]
            for twin in self._spreadsheets[leader.part].dependencies.twins(first) if leader.is_changed else ():
                for element in _paragraphs_of(twin) if twin not in self._cells else ():
                    self._paragraphs.append(copy := OdfParagraph(leader.part, element, self._styles[leader.part]))
                    copy_translation(leader, copy)
        for spreadsheet in self._spreadsheets.values():
            spreadsheet.refresh_results()
        changed = [value for value in self._values if value.is_changed]
        other_wording.update_copies(changed, [*map(self.root, self._parts)])
        return super().save(source_language, target_language)

    def adapt(self, source_language: str, target_language: str) -> None:
        source = TargetLanguage.of(target_language, source_language)
        target = TargetLanguage.of(source_language, target_language)
        for part in self._parts:
            set_language(self.root(part), source, target)
            if target.changes_direction:
                set_direction(self.root(part), target)
            for language in self.root(part).iterfind(f"{OFFICE}meta/{DC}language"):
                language.text = target.tag
        self.edited.update(self._parts)

    @cached_property
    def _tested(self) -> set[str]:
        return {name for part in self._parts for name in other_wording.names_in_conditions(self.root(part))}

    def _around_object(self, part: str) -> UnitPlace:
        """Return the slide or the sheet that shows an embedded chart or document."""
        if not dirname(part) or "content.xml" not in self._places:
            return UnitPlace()
        if not self._objects:
            shown = self.root("content.xml").iter(f"{DRAW}object")
            self._objects = {normpath(each.get(_HREF, "")): each for each in shown}
        if (frame := self._objects.get(dirname(part))) is None:
            return UnitPlace()
        place = self.place_of("content.xml", (frame, None))
        return UnitPlace(slide=place.slide, sheet=place.sheet, hidden=place.hidden)

    def _part_repeated_cells(self, part: str) -> None:
        tables = self.root(part).iterfind(f"{OFFICE}body/{OFFICE}spreadsheet/{TABLE}table")
        for table in tables if any(each.columns for each in self.omissions) else ():
            part_repeated_cells(table, partial(self._is_column_left_out, table.get(f"{TABLE}name", "")))

    def _is_column_left_out(self, sheet: str, column: int) -> bool:
        return is_left_out(UnitPlace(PlaceKind.CELL, sheet=sheet, column=column), self.omissions)

    def _is_cell_left_out(self, part: str, cell: Element) -> bool:
        return bool(self.omissions) and is_left_out(self.place_of(part, (cell, None)), self.omissions)

    def _read_spreadsheet(self, part: str) -> None:
        for body in self.root(part).iterfind(f"{OFFICE}body/{OFFICE}spreadsheet"):
            self._spreadsheets[part] = Spreadsheet(self.root(part), body, partial(self._is_marked, part))
            self.skipped.count("office.sheet-names", sum(map(is_worded_sheet_name, self._spreadsheets[part].names)))
            typed = (pair for pair in reversed(self._spreadsheets[part].cells.items()) if pair[1].flow is None)
            columns = {(cell.area.sheet, cell.area.left, cell.area.right): element for element, cell in typed}
            for (_, left, right), element in columns.items():
                place = self.place_of(part, (element, None))
                self.other_cells += [place._replace(column=each) for each in range(left, min(right, LAST_COLUMN) + 1)]

    def _is_marked(self, part: str, cell: Element) -> bool:
        """Tell whether the file, or the job, keeps a cell's text from being translated."""
        if self._is_cell_left_out(part, cell):
            return True
        reasons = (_reason_to_leave(each, self._styles[part]) for each in (cell, *cell.iterchildren(*_PARAGRAPHS)))
        return any(reasons) or any(each.get(ITS_TRANSLATE) == "no" for each in cell.iterancestors())

    def _paragraph(self, part: str, element: Element, *, is_offered: bool) -> OdfParagraph | None:
        """Read a paragraph. Return None in a cell that must stay, or that gets the translation of an equal one."""
        spreadsheet = self._spreadsheets.get(part)
        cell = spreadsheet.cells.get(next(element.iterancestors())) if spreadsheet else None
        if spreadsheet and cell:
            if cell.flow is not None:
                self.skipped.count("publishing.formulas-showing-text")
                return None
            if cell.stays and not is_offered:
                if not self._is_cell_left_out(part, next(element.iterancestors())):
                    self._staying.add(cell.text)
                return None
            first = spreadsheet.dependencies.twins(cell)[0]
            if self._first_twins.setdefault(first, cell) is not cell and not is_offered:
                return None
        paragraph = OdfParagraph(part, element, self._styles[part], self._quoted)
        self.skipped.count(_HIDDEN, paragraph.hidden)
        self.skipped.count(_MARKED, paragraph.marked)
        if cell:
            self._cells.setdefault(cell, []).append(paragraph)
        return paragraph

    def _checked(self, slot: Slot, paragraph: Paragraph) -> Iterator[Slot]:
        """Make a spreadsheet cell's slot refuse a translation that would change a result."""
        cell = next(reversed(self._cells), None)
        if cell is None or self._cells[cell][-1] is not paragraph:
            return iter([slot])
        check = partial(_check_cell, self._spreadsheets[paragraph.part].dependencies, cell, self._cells[cell])
        return with_check([slot], paragraph, check, cell.max_length and cell.max_length - len(cell.text))

    def _is_left_alone(self, element: Element, styles: OdfStyles) -> bool:
        cell = element.getparent()
        if cell is not None and cell.get(f"{TABLE}formula"):
            self.skipped.count("publishing.formulas-showing-text", cell.get(f"{OFFICE}value-type") == "string")
            return True
        if cell is not None and cell.get(f"{OFFICE}value-type", "string") not in ("string", "void"):
            return True
        for holder in (element, *element.iterancestors()):
            if holder.get(f"{PRESENTATION}placeholder") == "true":
                return True
            reason = _reason_to_leave(holder, styles)
            if holder.tag == f"{TEXT}tracked-changes" or reason:
                is_comment = cell is not None and cell.tag == f"{OFFICE}change-info"
                self.skipped.count(reason or "publishing.deleted-paragraphs", not is_comment)
                return True
        return False


def _reason_to_leave(holder: Element, styles: OdfStyles) -> str | None:
    is_styled = holder.tag in _PARAGRAPHS or holder.tag == f"{TABLE}table-cell"
    if holder.get(ITS_TRANSLATE) == "no" or (is_styled and styles.forbids_translation(holder)):
        return _MARKED
    is_hidden = holder.tag in _PARAGRAPHS and styles.hides(holder)
    return _HIDDEN if is_hidden or holder.get(f"{TEXT}display") == "none" else None


def _shows_copy(reference: Element) -> bool:
    """Tell whether a cross-reference shows its target's words, and not a number or words that the program supplies."""
    return reference.get(f"{TEXT}reference-format", "text") in ("text", "caption", "category-and-value")


def _is_chart_address(element: Element) -> bool:
    """Tell whether this is the description of an empty drawing, in which a chart's table notes its data's origin."""
    group = next(element.iterancestors(), element)
    return group.tag == f"{DRAW}g" and len(group) == 1 and next(group.iterancestors()).tag == f"{TABLE}table-cell"


def _paragraphs_of(cell: Cell) -> list[Element]:
    return cell.holder.findall(f"{TEXT}p") if isinstance(cell.holder, Element) else []


def _check_cell(dependencies: Dependencies, cell: Cell, paragraphs: list[OdfParagraph]) -> None:
    text = "\n".join(paragraph.target for paragraph in paragraphs)
    if cell.max_length and len(text) > cell.max_length:
        raise UnfitError("publishing.too-long-for-cell", length=len(text), limit=cell.max_length)
    dependencies.translate(cell, text if any(paragraph.is_changed for paragraph in paragraphs) else cell.text)
