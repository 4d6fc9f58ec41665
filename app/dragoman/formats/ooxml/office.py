"""What Word, PowerPoint and Excel files share: addresses, drawings, charts, SmartArt, and the order of saving."""

import re
from abc import abstractmethod
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress

from dragoman.formats.document import Document, Skipped, Slot, UnfitError
from dragoman.formats.elements import is_inside
from dragoman.formats.ooxml.drawings import DrawingParagraph, DrawingStyles, is_drawing_paragraph
from dragoman.formats.ooxml.package import OfficePackage
from dragoman.formats.ooxml.places import DrawingPlaces
from dragoman.formats.places import NOWHERE, UnitPlace
from dragoman.formats.runs.paragraphs import Paragraph, TargetLanguage, Value
from dragoman.formats.table import open_workbook
from dragoman.formats.units import Translation
from dragoman.text.markup import Element, local, text_of
from dragoman.text.nesting import well_nested, with_required_tags
from dragoman.text.tagged import Text
from dragoman.text.words import has_letters
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_models.languages import find_language

_GRAPHICS = ("chart", "chartEx", "chartUserShapes", "diagramData")
_LABEL_CACHES = ("{*}dlblRangeCache", "{*}dlblFieldTableCache")
_CACHES = ("{*}strCache", "{*}multiLvlStrCache", "{*}strDim", "{*}txData", *_LABEL_CACHES)
_FORMAT_LITERAL = re.compile(r'\[[^\]]*\]|[_*].|"([^"]*)"|((?:\\.)+)')
_WORD = re.compile(r"[^\W\d_]{4}")
_PROPERTIES = {
    "title": "office.title-property", "subject": "office.subject-property", "description": "office.comments-property",
    "keywords": "office.keywords-property", "category": "office.category-property",
}  # fmt: skip
# PowerPoint gives this title to every file whose first slide has none.
_DEFAULT_TITLE = re.compile(r"(?:\w+ )?PowerPoint(?:[ -]\w+)?|Slide 1")


class OfficeDocument(Document):
    def __init__(self, data: bytes, root_name: str, program: str) -> None:
        """`root_name` is that of the main part's root element in the files of this program."""
        super().__init__(data)
        self.package = OfficePackage(data)
        self.main = self.package.main_part(root_name, program)
        self.paragraphs: list[Paragraph] = []
        self.languages: Counter[str] = Counter()  # how many characters are marked as each
        self._counts: Counter[str] = Counter()
        self._visited: set[str] = set()
        self._drawing_styles = DrawingStyles(self.languages)
        self._drawing_places = DrawingPlaces()
        self.within = NOWHERE  # the slide, the sheet or the paragraph that is being read

    def slots(self, target_language: str | None) -> Iterator[Slot]:
        yield from self.read()
        self.source_language = next(filter(None, (find_language(tag) for tag, _ in self.languages.most_common())), None)

    def save(self, source_language: str, target_language: str) -> bytes:
        target = TargetLanguage.of(source_language, target_language)
        if any(paragraph.is_translated for paragraph in self.paragraphs):
            self.prepare(target)
            self._update_copies()
        for paragraph in self.paragraphs:
            if paragraph.is_changed or (target.changes_direction and paragraph.is_translated):
                paragraph.rebuild(target)
            if isinstance(paragraph, DrawingParagraph) and (paragraph.is_translated or not paragraph.has_letters):
                paragraph.set_language(target)
            if paragraph.is_translated:
                self.package.edited.add(paragraph.part)
        self.finish()
        return self.package.saved()

    @abstractmethod
    def read(self) -> Iterator[Slot]:
        """Yield every unit, in reading order."""

    @abstractmethod
    def prepare(self, target: TargetLanguage) -> None:
        """Adapt the document to the target, before its paragraphs are rebuilt."""

    def finish(self) -> None:
        """Bring up to date what repeats the rebuilt paragraphs."""

    def follows_cells(self, label: Value) -> bool:
        """Tell whether a chart's label repeats cells of this document, which then keeps it up to date."""
        return False

    def next_address(self, within: str) -> str:
        self._counts[within] += 1
        return f"{within}#{self._counts[within]}"

    def offer(self, paragraph: Paragraph, address: str, *, if_worded: bool = False) -> Iterator[Slot]:
        """Yield a paragraph's slots. With `if_worded`, only if it has letters, or had them before it was translated."""
        if paragraph.passages and (not if_worded or paragraph.has_letters or address in self.guesses):
            self.paragraphs.append(paragraph)
            self.guesses[address] = "offered"
            yield from paragraph.slots(address, self.place_of(paragraph))

    def place_of(self, paragraph: Paragraph) -> UnitPlace:
        if not isinstance(paragraph, DrawingParagraph | Value):
            return self.within
        return self._drawing_places.of(paragraph, self.within)

    def offer_attributes(self, part: str, element: Element, names: tuple[str, ...]) -> Iterator[Slot]:
        for name in element.keys():  # noqa: SIM118
            if local(name) in names:
                yield from self.offer(Value(part, element, str(name)), self.next_address(part))

    def is_first_visit(self, part: str) -> bool:
        """Note that a part is being read, and tell whether for the first time. Several relationships may lead to it."""
        is_first_visit = part not in self._visited
        self._visited.add(part)
        return is_first_visit

    def drawing_paragraph(self, part: str, element: Element) -> DrawingParagraph:
        return DrawingParagraph(part, element, self._drawing_styles)

    def read_drawing(self, part: str, root: Element) -> Iterator[Slot]:
        """Yield the text and the alternative text of shapes."""
        for element in root.iter("{*}p", "{*}cNvPr"):
            if is_drawing_paragraph(element):
                yield from self.offer(self.drawing_paragraph(part, element), self.next_address(part))
            elif local(element.tag) == "cNvPr":
                yield from self.offer_attributes(part, element, ("title", "descr"))
        for element, name in _other_wording(root):
            yield from self.offer(Value(part, element, name), self.next_address(f"{part}/other"), if_worded=True)
        count_unoffered(root, self.skipped)

    def read_graphics(self, owner: str) -> Iterator[Slot]:
        """Yield the text of the charts and the SmartArt that a part shows."""
        self.skipped.count("office.embedded-objects", len(self.package.related(owner, "oleObject", "package")))
        yield from self._read_graphics(owner)

    def _read_graphics(self, owner: str) -> Iterator[Slot]:
        for part in filter(self.is_first_visit, self.package.related(owner, *_GRAPHICS)):
            root = self.package.root(part)
            yield from self.read_drawing(part, root)
            for element in root.iter("{*}v", "{*}pt"):
                is_cached = is_inside(element, *_CACHES)
                if len(element) or not (is_cached or is_inside(element, "{*}tx", "{*}strLit")):
                    continue
                label = Value(part, element)
                if not (is_cached and self.follows_cells(label)):
                    address = self.next_address(f"{part}/other" if is_inside(element, *_LABEL_CACHES) else part)
                    yield from self.offer(label, address, if_worded=True)
            yield from self._read_graphics(part)

    def _update_copies(self) -> None:
        changed: dict[str, list[Paragraph]] = {}
        for paragraph in self.paragraphs:
            if paragraph.is_changed:
                changed.setdefault(paragraph.part, []).append(paragraph)
        for owner in sorted(self._visited):
            parts = self.package.related(owner, "diagramData")
            if diagrams := [each for part in parts for each in changed.get(part, ())]:
                self._update_pictures_of(owner, diagrams)
            if owner in changed and local(self.package.root(owner).tag) == "chartSpace":
                self._update_chart_data(owner, changed[owner])

    def _update_pictures_of(self, owner: str, diagrams: list[Paragraph]) -> None:
        """Copy SmartArt's translations from its data to the shapes laid out from that, which most programs show."""
        targets = {each.source.plain: each.target for paragraph in diagrams for each in paragraph.passages.values()}
        for part in self.package.related(owner, "diagramDrawing"):
            for element in filter(is_drawing_paragraph, self.package.root(part).iter("{*}p")):
                picture = self.drawing_paragraph(part, element)
                for passage in picture.passages.values():
                    if text := targets.get(passage.source.plain):
                        text = well_nested(text, passage.source.tags, passage.divisible)
                        passage.target = with_required_tags(text, passage.source, passage.divisible)
                self.paragraphs.append(picture)

    def _update_chart_data(self, chart: str, paragraphs: list[Paragraph]) -> None:
        """Translate the labels in a chart's embedded workbook, from which Office reloads them after an edit."""
        labels = {each.source: each.target for each in paragraphs if isinstance(each, Value)}
        for part in self.package.related(chart, "package") if labels else ():
            try:
                workbook = open_workbook(self.package.replaced.get(part) or self.package.archive.read(part))
                for slot in list(workbook.slots(None)):
                    if slot.unit.source.plain in labels:
                        with suppress(UnfitError):
                            slot.write(Translation(Text(labels[slot.unit.source.plain])))
                self.package.replaced[part] = workbook.save("en", "en")
            except DragomanError:
                # A binary or damaged workbook stays as it is, and the chart still shows the translation.
                continue


def _other_wording(root: Element) -> Iterator[tuple[Element, str | None]]:
    """Yield the places to translate, each as an element and the attribute if that holds the text.

    They are the tips of links on shapes, the titles of zooms, and the names of trend lines.
    """
    for element in root.iter("{*}cNvPr", "{*}trendline", "{*}summaryZmObj"):
        if local(element.tag) == "cNvPr":
            yield from ((link, "tooltip") for link in element if link.get("tooltip"))
        elif local(element.tag) == "trendline":
            yield from ((name, None) for name in element.iterchildren("{*}name"))
        else:
            yield from ((element, name) for name in ("title", "descr") if element.get(name))


def count_unoffered(root: Element, skipped: Skipped) -> None:
    """Report the wording that is left as it is."""
    codes = {each.get("formatCode") or each.text or "" for each in root.iter("{*}numFmt", "{*}formatCode")}
    skipped.count("office.number-formats", sum(map(format_has_words, codes)))
    skipped.count("office.equations", sum(bool(_WORD.search(text_of(each))) for each in root.iter("{*}oMath")))


def note_properties(package: OfficePackage, skipped: Skipped, shown: Collection[Element] = ()) -> None:
    """Report the file's properties that hold wording, but for those that are translated where its text shows them."""
    worded = [
        Message(_PROPERTIES[local(element.tag)])
        for part in package.related("", "core-properties")
        for element in package.root(part)
        if local(element.tag) in _PROPERTIES and element not in shown
        if has_letters(element.text or "") and not _DEFAULT_TITLE.fullmatch(element.text or "")
    ]
    if worded:
        skipped.add(Message("office.properties", names=worded))


def format_has_words(code: str) -> bool:
    """Tell whether a number format shows letters of its own, as 0 "pieces" does."""
    return any(has_letters(quoted or escaped) for quoted, escaped in _FORMAT_LITERAL.findall(code))
