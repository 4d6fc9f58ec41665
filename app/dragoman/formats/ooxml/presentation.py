"""PowerPoint presentations."""

from collections.abc import Iterator
from functools import partial

from dragoman.formats.document import Slot
from dragoman.formats.ooxml.drawings import DrawingParagraph
from dragoman.formats.ooxml.elements import ensure_child, relationship_id
from dragoman.formats.ooxml.office import OfficeDocument
from dragoman.formats.ooxml.other_wording import note_properties
from dragoman.formats.ooxml.slide_styles import MARGINAL, PLACEHOLDER, inherited_alignment
from dragoman.formats.runs.languages import TargetLanguage
from dragoman.formats.runs.paragraphs import Value
from dragoman.text.markup import Element
from dragoman_messages.message import Message

_TEMPLATES = ("slideLayout", "slideMaster", "notesMaster", "handoutMaster")


class Presentation(OfficeDocument):
    def __init__(self, data: bytes) -> None:
        super().__init__(data, "presentation", "PowerPoint")
        self._slides: list[str] = []

    def read(self) -> Iterator[Slot]:
        root, parts = self.package.root(self.main), self.package.relationships(self.main)
        listed = (parts.get(relationship_id(entry)) for entry in root.iterfind("{*}sldIdLst/{*}sldId"))
        self._slides = [found.part for found in listed if found and self.is_first_visit(found.part)]
        for slide in self._slides:
            yield from self._read_page(slide)
            for notes in filter(self.is_first_visit, self.package.related(slide, "notesSlide")):
                yield from self._read_page(notes)
            for part in filter(self.is_first_visit, self.package.related(slide, "comments")):
                yield from self.read_drawing(part, self.package.root(part))
                for comment in self.package.root(part).iter("{*}text"):
                    yield from self.offer(Value(part, comment), self.next_address(part))
        yield from self._read_templates(self.main)
        for section in root.iter("{*}section"):
            yield from self.offer_attributes(self.main, section, ("name",))
        for show in root.iter("{*}custShow"):
            yield from self.offer_attributes(self.main, show, ("name",))
        note_properties(self.package, self.skipped)
        if self.package.related(self.main, "vbaProject"):
            self.skipped.add(Message("office.macros"))

    def drawing_paragraph(self, part: str, element: Element) -> DrawingParagraph:
        paragraph = super().drawing_paragraph(part, element)
        if next(element.iterancestors("{*}cSld"), None) is not None:
            paragraph.inherited_alignment = partial(inherited_alignment, self.package, self.main, part)
        return paragraph

    def prepare(self, target: TargetLanguage) -> None:
        for slide in self._slides if target.changes_direction else ():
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
                if place is None or place.get("type") in MARGINAL or place.get("hasCustomPrompt") in ("1", "true"):
                    yield from self.read_drawing(part, shape)
            yield from self.read_graphics(part)
            yield from self._read_templates(part)
