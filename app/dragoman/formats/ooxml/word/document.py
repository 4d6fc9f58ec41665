"""Word documents and templates."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial
from operator import attrgetter
from typing import NamedTuple, TypeVar

import regex

from dragoman.formats.document import Fault, Skipped, Slot
from dragoman.formats.elements import attribute, is_inside
from dragoman.formats.ooxml.drawings import is_drawing_paragraph
from dragoman.formats.ooxml.office import OfficeDocument, count_unoffered, note_properties
from dragoman.formats.ooxml.word.attributes import VML, ListLabel, list_labels, repeat_description, values_of
from dragoman.formats.ooxml.word.bindings import Bindings
from dragoman.formats.ooxml.word.comments import CommentedText, CommentWriter
from dragoman.formats.ooxml.word.fields import OpenField, classify
from dragoman.formats.ooxml.word.language import adapt_settings, adapt_story, adapt_styles
from dragoman.formats.ooxml.word.outline import FieldSpan, Outline
from dragoman.formats.ooxml.word.places import WordPlaces
from dragoman.formats.ooxml.word.reading import DocumentFacts, ParagraphReader
from dragoman.formats.ooxml.word.references import FieldUpdater, find_lost_bookmarks, ranges_to_keep
from dragoman.formats.ooxml.word.styles import WordStyles
from dragoman.formats.ooxml.word.writing import ParagraphWriter, WordParagraph
from dragoman.formats.places import PlaceKind, UnitPlace
from dragoman.formats.runs.paragraphs import Paragraph, TargetLanguage, Value
from dragoman.formats.runs.protected import count_protected
from dragoman.formats.units import Translation
from dragoman.text.markup import XML_SPACE, Element, local, namespace, text_of
from dragoman.text.tagged import TagKind
from dragoman.text.words import has_letters
from dragoman_messages.message import Message

_STORIES = ("footnotes", "endnotes", "header", "footer", "comments", "glossaryDocument")
_WITHOUT_TEXT = {"", "tcPr", "trPr", "tblGrid", "sectPr", "rPr", "spPr", "del", "moveFrom"}

T = TypeVar("T")
_INITIAL = regex.compile(r"\p{P}?\X|")
_FROM_OUTSIDE = {"INCLUDETEXT", "INCLUDE", "LINK", "DDE", "DDEAUTO", "DATABASE", "RD", "AUTOTEXT", "GLOSSARY"}
# Their results show data, or follow wording that is offered.
_FOLLOWING = {"MERGEFIELD", "GREETINGLINE", "ADDRESSBLOCK", "REF", "STYLEREF", "SEQ", "PAGE", "INFO"}
_WORD = re.compile(r"[^\W\d_]{3}")
_COPY = "{*}Fallback"  # repeats shapes for older programs
_SKIPPED_ELEMENTS = {
    "del": "office.tracked-deletions", "rt": "office.ruby-readings", "control": "office.activex-controls",
    "altChunk": "office.embedded-documents", "subDoc": "office.embedded-documents", "contentPart": "office.handwriting",
}  # fmt: skip


class WordDocument(OfficeDocument):
    holds_comments = True

    def __init__(self, data: bytes) -> None:
        super().__init__(data, "document", "Word")
        package = self.package
        self._w = namespace(package.root(self.main))
        # Building blocks have notes, headers and lists of their own.
        self._owners = [self.main, *package.related(self.main, "glossaryDocument")]
        stories = (part for owner in self._owners for part in package.related(owner, *_STORIES))
        self._stories = list(dict.fromkeys([self.main, *stories]))
        self._roots = [package.root(part) for part in self._stories]
        self._drop_caps = [cap for root in self._roots for cap in _join_drop_caps(root)]
        self._outline = outline = Outline(self._roots, self._w)
        self._bindings = Bindings(package, self.main, self._roots, outline)
        self._facts = DocumentFacts(
            WordStyles(next(map(package.root, package.related(self.main, "styles")), None), self._w, self.languages),
            ranges_to_keep(outline, self._roots, has_macros=bool(package.related(self.main, "vbaProject"))),
            outline.bookmarks,
            {field.source[1] for field in outline.fields.values() if field.is_shown},
        )
        self._writer = ParagraphWriter(self._w)
        self._places = WordPlaces(self._facts.styles, self._w)
        self._updater: FieldUpdater | None = None
        self._text_boxes: list[tuple[Element, Element]] = []  # each with its copy for older programs
        self._protected: set[Element] = set()  # paragraphs whose only words are not to be translated
        self._in_instruction: set[Element] = set()  # paragraphs that begin or end there
        self._addresses: dict[Element, str] = {}  # of each paragraph's first unit
        self._movable: dict[str, tuple[Element, Sequence[Element]]] = {}  # what a translation may reorder
        self._commented: list[CommentedText] = []

    def read(self) -> Iterator[Slot]:
        _count_skipped(self._roots, self._outline, self.skipped)
        for part in filter(self.is_first_visit, self._stories):
            yield from self._read(part, self.package.root(part), part, [], "")
            yield from self.read_graphics(part)
        for owner in self._owners:
            yield from self._read_list_labels(owner)
        for part in self.package.related(self.main, "settings"):
            for subject in self.package.root(part).iter(self._w + "mailSubject"):
                yield from self._read_attributes(part, subject, part)
        for stored, path, is_unshown in self._bindings.places():
            if is_unshown or stored.part + path in self.guesses:
                yield from self.offer(Value(*stored), stored.part + path)
        note_properties(self.package, self.skipped, {stored.element for stored, _, _ in self._bindings.places()})

    def offer(
        self, paragraph: Paragraph, address: str, *, if_worded: bool = False, element: Element | None = None
    ) -> Iterator[Slot]:
        """Yield a paragraph's slots. `element` is where its comments belong, if it has no element of its own."""
        element = getattr(paragraph, "element", element)
        assert element is not None
        if paragraph.passages:
            # A string outside the stories and their charts is one of the file's properties.
            is_property = isinstance(paragraph, Value) and not paragraph.name and paragraph.part not in self._visited
            self.within = UnitPlace(PlaceKind.PROPERTY) if is_property else self._places.of(element)
        for slot in super().offer(paragraph, address, if_worded=if_worded):
            self._addresses.setdefault(element, slot.unit.address)
            yield replace(slot, write=partial(_write, slot.write, self._commented, paragraph.part, element))

    def prepare(self, target: TargetLanguage) -> None:
        paragraphs = [each for each in self.paragraphs if isinstance(each, WordParagraph)]
        untranslated = {each.element for each in paragraphs if not each.is_translated and each.has_letters}
        for root in self._roots:
            self._writer.note_ids(root)
            adapt_story(root, target, untranslated | self._protected)
        self.package.edited.update(self._stories)
        for kinds, adapt in ((("styles", "stylesWithEffects"), adapt_styles), (("settings",), adapt_settings)):
            for part in self.package.related(self.main, *kinds):
                adapt(self.package.root(part), target)
                self.package.edited.add(part)
        for value in self.paragraphs:
            if isinstance(value, Value) and value.name == "descr" and value.is_changed:
                repeat_description(value)
        if self._facts.ranges:
            find_lost_bookmarks([passage for each in paragraphs for passage in each.passages.values()])
        self._updater = FieldUpdater(self._outline, self._bindings.named)

    def finish(self) -> None:
        changed = [each for each in self.paragraphs if isinstance(each, WordParagraph) and each.is_translated]
        if self._updater:
            self._update_fields(self._updater, changed)
        for cap in self._drop_caps:
            cap.restore()
        for key, (paragraph, places) in self._movable.items():
            positions = {element: at for at, element in enumerate(paragraph.iter())}
            self.guesses[key] = sorted(range(len(places)), key=lambda at: positions.get(places[at], -1))
        values = [each.element for each in self.paragraphs if isinstance(each, Value) and each.is_changed]
        elements = [*values, *(paragraph.element for paragraph in changed)]
        boxes = {box for element in elements for box in element.iterancestors("{*}txbxContent")}
        for box, copy in self._text_boxes:
            if box in boxes:
                picture_ids = [each.get("id", "") for each in copy.iter("{*}docPr")]
                copy[:] = map(deepcopy, box)
                for picture, number in zip(copy.iter("{*}docPr"), picture_ids, strict=False):
                    picture.set("id", number)
                self._writer.renumber(copy)
        comments = CommentWriter(self.package, self.main, self._in_instruction, self._writer.next_id)
        for commented in self._commented:
            comments.write(commented)

    def _update_fields(self, updater: FieldUpdater, changed: list[WordParagraph]) -> None:
        outline = Outline(self._roots, self._w)
        differing = list(self._bindings.store(outline))
        labels = [each for each in self.paragraphs if isinstance(each, ListLabel) and each.is_changed]
        differing += updater.update(outline, changed, labels)
        for element, text in differing:
            around = list(element.iterancestors(self._w + "p"))
            around += element.iterfind(f"../../{self._w}sdtContent//{self._w}p")
            if address := next(filter(None, map(self._addresses.get, around)), None):
                message = Message("office.reference-differs", text=" ".join(text.split()))
                self.faults.append(Fault(address, "reference-differs", message, is_error=False))

    def _read(
        self, part: str, parent: Element, within: str, fields: list[OpenField], table_style: str
    ) -> Iterator[Slot]:
        for element in parent:
            if element.tag == self._w + "p":
                yield from self._read_paragraph(part, element, self.next_address(within), fields, table_style)
            elif local(element.tag) not in _WITHOUT_TEXT:
                yield from self._read_element(part, element, within, fields, table_style)

    def _read_element(
        self, part: str, element: Element, within: str, fields: list[OpenField], table_style: str
    ) -> Iterator[Slot]:
        name = local(element.tag)
        if is_drawing_paragraph(element):
            yield from self.offer(self.drawing_paragraph(part, element), self.next_address(within))
            return
        if name == "Fallback" and self._is_copy(element):
            return
        yield from self._read_attributes(part, element, within)
        if name == "tbl":
            table_style = attribute(element.find(f"{self._w}tblPr/{self._w}tblStyle"), "val")
        elif name in ("txbxContent", "footnote", "endnote", "comment", "docPartBody"):
            fields, table_style = [], ""
        if len(element) and name != "hyperlink":
            yield from self._read(part, element, within, fields, table_style)

    def _read_attributes(self, part: str, element: Element, within: str) -> Iterator[Slot]:
        for value, is_numbered in values_of(part, element):
            address = self.next_address(within if is_numbered else f"{within}/other")
            yield from self.offer(value, address, if_worded=True)

    def _read_paragraph(
        self, part: str, element: Element, address: str, fields: list[OpenField], table_style: str
    ) -> Iterator[Slot]:
        begins_in_instruction = any(field.result is None for field in fields)
        reader = ParagraphReader(part, element, self._facts, table_style, fields)
        if begins_in_instruction or any(field.result is None for field in fields):
            self._in_instruction.add(element)
        paragraph = WordParagraph(part, element, reader, self._writer)
        self.skipped.count("office.hidden-paragraphs", reader.has_hidden_text)
        if protected := count_protected(reader.pieces):
            self.skipped.count("office.protected-passages", protected)
            if not paragraph.has_letters:
                self._protected.add(element)
        yield from self.offer(paragraph, address)
        if reader.instructions and not paragraph.passages:
            self.paragraphs.append(paragraph)
        instructions = self._as_in_original(f"{address}/fields", element, reader.instructions, attrgetter("element"))
        for instruction in instructions:
            for wording in instruction.wordings:
                own = self.next_address(f"{address}/{wording.kind}")
                yield from self.offer(wording, own, if_worded=wording.kind == "field", element=instruction.element)
        for nested in self._as_in_original(f"{address}/nested", element, reader.nested, lambda each: each):
            yield from self._read_element(part, nested, f"{address}/{self._identity(nested)}", [], "")

    def _as_in_original(self, key: str, paragraph: Element, things: list[T], place: Callable[[T], Element]) -> list[T]:
        """Order a paragraph's fields or pictures as the original does, so that a translation keeps their addresses."""
        if len(things) < 2:
            return things
        positions = {element: at for at, element in enumerate(paragraph.iter())}
        things = sorted(things, key=lambda thing: positions.get(place(thing), -1))
        if len(order := self.guesses.get(key, ())) == len(things):
            things = [thing for _, thing in sorted(zip(order, things, strict=True), key=lambda pair: pair[0])]
        self._movable[key] = paragraph, list(map(place, things))
        return things

    def _identity(self, nested: Element) -> str:
        """Name a picture, box or link in a way that holds however a translation orders those of its paragraph."""
        if local(nested.tag) == "hyperlink":
            return attribute(nested, "id") + attribute(nested, "anchor")
        named = nested.iter("{*}docPr", self._w + "id", self._w + "name", VML + "*")
        names = (each.get("id") or attribute(each, "val") for each in named if local(each.tag) != "shapetype")
        picture = nested.find("./*/{*}graphic/*/*/{*}blipFill/{*}blip")
        return next(filter(None, names), local(nested.tag)) + attribute(picture, "embed")

    def _is_copy(self, fallback: Element) -> bool:
        """Tell whether a fallback only repeats the shapes before it for older programs, and note its text boxes."""
        choice = next(fallback.itersiblings("{*}Choice", preceding=True), None)
        if choice is None:
            return False
        boxes, copies = (each.findall(".//{*}txbxContent") for each in (choice, fallback))
        if len(boxes) != len(copies) or (not copies and fallback.find(f".//{self._w}p") is not None):
            return False
        self._text_boxes += zip(boxes, copies, strict=True)
        return True

    def _read_list_labels(self, owner: str) -> Iterator[Slot]:
        users = [owner, *self.package.related(owner, *_STORIES, "styles")]
        for part in filter(self.is_first_visit, self.package.related(owner, "numbering")):
            for label, is_bullet in list_labels(part, self.package.root(part), map(self.package.root, users)):
                address = self.next_address(f"{part}/bullets" if is_bullet else part)
                yield from self.offer(label, address, if_worded=True)


def _write(
    write: Callable[[Translation], None], commented: list[CommentedText], part: str, element: Element, text: Translation
) -> None:
    if text.comments:
        commented.append(CommentedText(part, element, text.text.plain, text.comments))
    write(text)


class _DropCap(NamedTuple):
    """A drop cap, which Word keeps in a paragraph of its own, apart from the rest of its word."""

    cap: Element  # the text element in the frame
    paragraph: Element
    letters: str

    def restore(self) -> None:
        """Move the paragraph's first letter, whichever it now is, back into the frame."""
        if (first := _first_text(self.paragraph)) is not None:
            text = first.text or ""
            size = len(self.letters) if text.startswith(self.letters) else len(_INITIAL.findall(text)[0])
            self.cap.text, first.text = text[:size], text[size:]
            first.set(XML_SPACE, "preserve")


def _join_drop_caps(story: Element) -> Iterator[_DropCap]:
    """Move each drop cap to the start of its paragraph, and yield it so that it can be restored."""
    w = namespace(story)
    for frame in story.iter(w + "framePr"):
        own = next(frame.iterancestors(w + "p"), None)
        if own is None or attribute(frame, "dropCap") not in ("drop", "margin"):
            continue
        caps, paragraph = own.findall(f"{w}r/{w}t"), next(own.itersiblings(w + "p"), None)
        first = None if paragraph is None else _first_text(paragraph)
        if len(caps) == 1 and caps[0].text and paragraph is not None and first is not None:
            yield _DropCap(caps[0], paragraph, caps[0].text)
            first.text, caps[0].text = caps[0].text + (first.text or ""), ""


def _first_text(paragraph: Element) -> Element | None:
    """Return the paragraph's first text element outside any text box."""
    w = namespace(paragraph)
    return next((text for text in paragraph.iter(w + "t") if next(text.iterancestors(w + "p")) is paragraph), None)


def _count_skipped(stories: Iterable[Element], outline: Outline, skipped: Skipped) -> None:
    """Count the wording that is left as it is, and that a translator should know of."""
    for story in stories:
        count_unoffered(story, skipped)
        for element in story.iter(*(f"{{*}}{name}" for name in _SKIPPED_ELEMENTS)):
            name = local(element.tag)
            if not is_inside(element, _COPY) and (name != "del" or has_letters(text_of(element))):
                skipped.count(_SKIPPED_ELEMENTS[name])
    for field in outline.fields.values():
        if field.is_shown and (code := _skipped_code(field, outline)) and not is_inside(field.element, _COPY):
            skipped.count(code)


def _skipped_code(field: FieldSpan, outline: Outline) -> str | None:
    kind, label = classify(field.instruction)
    if field.name in _FROM_OUTSIDE:
        return "office.linked-fields"
    if label == "citation" or field.name == "BIBLIOGRAPHY":
        return "office.citations"
    if label in ("date", "time") or r"\@" in field.instruction:
        return "office.date-formats"
    is_following = field.name in _FOLLOWING or field.source[1] in outline.bookmarks
    is_spelt_out = re.search(r"(?i)\\p\b|(?:card|ord|dollar)text", field.instruction)
    text = field.instruction[field.instruction.find("\\") :] if field.name == "EQ" else field.text
    if kind is TagKind.CONTENT and (is_spelt_out or not is_following) and _WORD.search(text):
        return "office.computed-fields"
    return None
