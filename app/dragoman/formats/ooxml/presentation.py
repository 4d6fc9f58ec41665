"""PowerPoint presentations."""

from collections.abc import Iterator
from functools import partial
from itertools import chain

from dragoman.formats.document import Slot
from dragoman.formats.elements import attribute, ensure_child, is_inside, relationship_id, whole_number
from dragoman.formats.leaving_out import is_left_out
from dragoman.formats.ooxml.drawings import DrawingParagraph
from dragoman.formats.ooxml.office import OfficeDocument, note_properties
from dragoman.formats.ooxml.package import OfficePackage
from dragoman.formats.ooxml.places import PLACEHOLDER
from dragoman.formats.places import PlaceKind, UnitPlace
from dragoman.formats.runs.paragraphs import Paragraph, TargetLanguage, Value
from dragoman.text.markup import Element, local
from dragoman_messages.message import Message

_TEMPLATES = ("slideLayout", "slideMaster", "notesMaster", "handoutMaster")
_BULLETS = ("{*}buNone", "{*}buChar", "{*}buAutoNum", "{*}buBlip")
_MARGINAL = ("ftr", "hdr", "dt", "sldNum")


class Presentation(OfficeDocument):
    def __init__(self, data: bytes) -> None:
        super().__init__(data, "presentation", "PowerPoint")
        self._slides: list[str] = []

    def read(self) -> Iterator[Slot]:
        root, parts = self.package.root(self.main), self.package.relationships(self.main)
        listed = (parts.get(relationship_id(entry)) for entry in root.iterfind("{*}sldIdLst/{*}sldId"))
        self._slides = [found.part for found in listed if found and self.is_first_visit(found.part)]
        for number, slide in enumerate(self._slides, 1):
            self.within = page = self._place_of_slide(slide, number)
            yield from self._read_page(slide)
            self.within = page.inner(PlaceKind.NOTE)
            for notes in filter(self.is_first_visit, self.package.related(slide, "notesSlide")):
                yield from self._read_page(notes)
            self.within = page.inner(PlaceKind.COMMENT)
            for part in filter(self.is_first_visit, self.package.related(slide, "comments")):
                yield from self.read_drawing(part, self.package.root(part))
                for comment in self.package.root(part).iter("{*}text"):
                    yield from self.offer(Value(part, comment), self.next_address(part))
        self.within = UnitPlace(PlaceKind.MASTER)
        yield from self._read_templates(self.main)
        self.within = UnitPlace()
        for element in (*root.iter("{*}section"), *root.iter("{*}custShow")):
            yield from self.offer_attributes(self.main, element, ("name",))
        note_properties(self.package, self.skipped)
        if self.package.related(self.main, "vbaProject"):
            self.skipped.add(Message("office.macros"))

    def drawing_paragraph(self, part: str, element: Element) -> DrawingParagraph:
        paragraph = super().drawing_paragraph(part, element)
        if is_inside(element, "{*}cSld"):
            paragraph.inherited_alignment = partial(_inherited_alignment, self.package, self.main, part)
        return paragraph

    def place_of(self, paragraph: Paragraph) -> UnitPlace:
        place = super().place_of(paragraph)
        if isinstance(paragraph, DrawingParagraph) and place.kind in (PlaceKind.TEXT, PlaceKind.TEXT_BOX):
            return place.inner(PlaceKind.LIST_ITEM) if self._has_bullet(paragraph) else place
        return place

    def _place_of_slide(self, slide: str, number: int) -> UnitPlace:
        return UnitPlace(slide=number, hidden=self.package.root(slide).get("show") in ("0", "false"))

    def _has_bullet(self, paragraph: DrawingParagraph) -> bool:
        element = paragraph.element
        layouts = chain(element.iterchildren("{*}pPr"), _inherited(self.package, self.main, paragraph.part, element))
        bullets = (local(each.tag) for layout in layouts for each in layout.iterchildren(*_BULLETS))
        return next(bullets, "buNone") != "buNone"

    def prepare(self, target: TargetLanguage) -> None:
        left_out = {slide for slide in self._slides if is_left_out(self._place_of_slide(slide, 1), self.omissions)}
        for slide in set(self._slides) - left_out if target.changes_direction else ():
            for table in self.package.root(slide).iter("{*}tbl"):
                ensure_child(table, "tblPr").set("rtl", str(int(target.is_right_to_left)))
                self.package.edited.add(slide)

    def _read_page(self, part: str) -> Iterator[Slot]:
        yield from self.read_drawing(part, self.package.root(part))
        yield from self.read_graphics(part)
        self.skipped.count("office.activex-controls", len(self.package.related(part, "control")))
        self.skipped.count("office.caption-files", len(self.package.related(part, "track")))

    def _read_templates(self, owner: str) -> Iterator[Slot]:
        """Yield what masters and layouts put on slides, without PowerPoint's prompts such as "Click to add title"."""
        for part in filter(self.is_first_visit, self.package.related(owner, *_TEMPLATES)):
            for shape in self.package.root(part).iterfind("{*}cSld/{*}spTree/*"):
                place = shape.find(PLACEHOLDER)
                if place is None or place.get("type") in _MARGINAL or place.get("hasCustomPrompt") in ("1", "true"):
                    yield from self.read_drawing(part, shape)
            yield from self.read_graphics(part)
            yield from self._read_templates(part)


def _inherited_alignment(package: OfficePackage, main: str, part: str, paragraph: Element) -> str:
    return next(filter(None, (found.get("algn") for found in _inherited(package, main, part, paragraph))), "l")


def _inherited(package: OfficePackage, main: str, part: str, paragraph: Element) -> Iterator[Element]:
    """Yield the paragraph properties that apply at the paragraph's level, nearest first."""
    level = whole_number(attribute(paragraph.find("{*}pPr"), "lvl"), 0)
    name = f"{{*}}lvl{level + 1 if level < 10 else 1}pPr"
    return (found for styles in _list_styles(package, main, part, paragraph) for found in styles.iterchildren(name))


def _list_styles(package: OfficePackage, main: str, part: str, paragraph: Element) -> Iterator[Element]:
    """Yield the list styles that apply, nearest first: the shape's, the layout's, the master's and the defaults."""
    yield from paragraph.itersiblings("{*}lstStyle", preceding=True)
    shape = next(paragraph.iterancestors("{*}sp"), None)
    place = None if shape is None else shape.find(PLACEHOLDER)
    if place is None:
        yield from package.root(main).iterchildren("{*}defaultTextStyle")
        return
    kind = _placeholder_kind(place)
    for relation in ("slideLayout", "slideMaster", "notesMaster"):
        if not (templates := package.related(part, relation)):
            continue
        root = package.root(part := templates[0])
        by_index = relation == "slideLayout" and kind == "body"
        for other in root.iter("{*}sp"):
            theirs = other.find(PLACEHOLDER)
            if theirs is not None and (
                theirs.get("idx") == place.get("idx") if by_index else _placeholder_kind(theirs) == kind
            ):
                yield from other.iterfind("{*}txBody/{*}lstStyle")
        yield from root.iterfind(f"{{*}}txStyles/{{*}}{'other' if kind in _MARGINAL else kind}Style")
        yield from root.iterchildren("{*}notesStyle")


def _placeholder_kind(placeholder: Element) -> str:
    """Return the kind of the master's placeholder that this one takes after."""
    kind = placeholder.get("type", "")
    if kind in ("title", "ctrTitle"):
        return "title"
    return kind if kind in _MARGINAL else "body"
