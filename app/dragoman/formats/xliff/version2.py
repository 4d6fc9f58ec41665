"""XLIFF 2.0 to 2.2."""

from lxml import etree

from dragoman.formats.units import Origin, Status, Translation
from dragoman.formats.xliff.codes import OPEN, Code, Token, read_tokens
from dragoman.formats.xliff.dialect import Dialect, Paragraph, Segment, positive
from dragoman.formats.xliff.version1 import comments_of
from dragoman.formats.xliff.xml_file import add_after, child, set_attributes
from dragoman.text.markup import XML_SPACE, Element, local, namespace, text_of

_SIZE_MODULE = "{urn:oasis:names:tc:xliff:sizerestriction:2.0}"
_OWN_STATE = "dragoman:"
_STATUSES = {
    "initial": Status.NEW,
    "translated": Status.CONFIRMED,
    "reviewed": Status.REVIEWED,
    "final": Status.REVIEWED,
}
_STATES = {Status.CONFIRMED: "translated", Status.REVIEWED: "reviewed"}


class Version2(Dialect):
    paragraph_name = "unit"
    language_attributes = "srcLang", "trgLang"
    has_code_points = True

    def __init__(self, root: Element, file: Element) -> None:
        super().__init__(root, file)
        profiles = file.find(f"{_SIZE_MODULE}profiles")
        self._counts_characters = profiles is not None and profiles.get("generalProfile") == "xliff:codepoints"
        self._data: dict[str | None, str] = {}

    @property
    def language_holder(self) -> Element:
        return self.root

    def read(self, paragraph: Paragraph) -> None:
        unit = paragraph.element
        identifier = unit.get("id", "")
        paragraph.key = unit.get("name") or ("" if identifier.isdigit() else identifier)
        if self._counts_characters:
            paragraph.max_length = positive(unit.get(f"{_SIZE_MODULE}sizeRestriction", "").rpartition(",")[2])
        self._data = {data.get("id"): text_of(data) for data in unit.iterfind("{*}originalData/{*}data")}
        # Markers turn translation on and off, from one segment into the next.
        switches = {"": paragraph.is_translatable}
        paragraph.settings["translate"] = "yes"
        previous: Segment | None = None
        for part in unit.iterchildren("{*}segment", "{*}ignorable"):
            if (source := child(part, "source")) is None:
                continue
            is_open = _is_open(source, switches)
            is_segment = local(part.tag) == "segment"
            if previous:
                previous.is_joined_to_next = is_segment
            previous = self._segment(part, source, is_open) if is_segment else None
            paragraph.segments += [previous] if previous else []

    def tokens(self, paragraph: Paragraph, container: Element) -> list[Token]:
        tokens = read_tokens(container)
        for code in tokens:
            if isinstance(code, Code):
                code.native = code.native or self._data.get(code.get("dataRef") or code.get("dataRefStart"), "")
        return tokens

    def add_target(self, paragraph: Paragraph, segment: Segment) -> Element:
        target = add_after(segment.source, namespace(segment.source) + "target")
        set_attributes(target, {XML_SPACE: segment.source.get(XML_SPACE)})
        return target

    def record(self, paragraph: Paragraph) -> None:
        for segment in paragraph.segments:
            written, element = segment.written, segment.record
            if written and element is not None and (segment.is_edited or written.status is not segment.status):
                kept = element.get("subState", "")
                if segment.is_edited or not kept.startswith(_OWN_STATE):
                    kept = _OWN_STATE + _origin_of(written)
                is_plain = written.status in _STATES and kept == f"{_OWN_STATE}edited"
                state = _STATES.get(written.status, "initial")
                set_attributes(element, {"state": state, "subState": None if is_plain else kept})
        if comments := comments_of(paragraph):
            unit = paragraph.element
            if (notes := child(unit, "notes")) is None:
                notes = unit.makeelement(namespace(unit) + "notes")
                next(unit.iterchildren("{*}originalData", "{*}segment", "{*}ignorable")).addprevious(notes)
            for comment in comments:
                etree.SubElement(notes, namespace(unit) + "note", appliesTo="target").text = comment

    def _segment(self, element: Element, source: Element, is_open: bool) -> Segment:
        segment = Segment(source, child(element, "target"), element, _STATUSES.get(element.get("state", "")))
        if not is_open:
            segment.status = Status.LOCKED
        elif segment.status is Status.NEW and element.get("subState", "").startswith(_OWN_STATE):
            segment.status = Status.DRAFT
        markers = element.iter("{*}mrk", "{*}sm")
        segment.notes = [marker.get("value", "") for marker in markers if marker.get("type") == "comment"]
        return segment


def _is_open(source: Element, switches: dict[str, bool]) -> bool:
    """Whether any of its text is to be translated. The latest switch decides."""
    states: list[bool] = []
    for token in read_tokens(source) if len(source) else [source.text or ""]:
        if isinstance(token, str):
            states += [next(reversed(switches.values()))] if token.strip() else []
        elif token.is_protected:
            states.append(False)
        elif token.edge is OPEN and token.get("translate"):
            switches[f"#{token.id}"] = token.get("translate") == "yes"
        elif token.family in ("sm", "mrk"):
            switches.pop(f"#{token.id}", None)
    return any(states) if states else next(reversed(switches.values()))


def _origin_of(translation: Translation) -> str:
    if translation.origin.is_machine:
        return "mt-suggestion"
    return "tm-suggestion" if translation.origin in (Origin.MEMORY, Origin.REPEAT) else "edited"
