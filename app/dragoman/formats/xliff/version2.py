"""XLIFF 2.0 to 2.2."""

from itertools import pairwise

from lxml import etree

from dragoman.formats.elements import add_after, child, set_attributes
from dragoman.formats.units import Origin, Status, Translation
from dragoman.formats.xliff.codes import CLOSE, OPEN, Code, Token, read_tokens
from dragoman.formats.xliff.dialect import XliffDialect, XliffParagraph, XliffSegment, iso_time, positive, time_of
from dragoman.formats.xliff.restrictions import CHARACTERS, Rule, rules_in
from dragoman.formats.xliff.version1 import comments_of
from dragoman.text.markup import XML_SPACE, Element, local, namespace, text_of
from dragoman_messages.message import Message

_SIZE_MODULE = "{urn:oasis:names:tc:xliff:sizerestriction:2.0}"
_MEASURES = {
    "xliff:codepoints": CHARACTERS,
    "xliff:utf8": "utf-8",
    "xliff:utf16": "utf-16-le",
    "xliff:utf32": "utf-32-le",
}
# The core has no place for a name or a date, so these come from two other standards.
_ITS, _DUBLIN_CORE = "http://www.w3.org/2005/11/its", "http://purl.org/dc/elements/1.1/"
etree.register_namespace("its", _ITS)
_OWN_STATE = "dragoman:"
_STATUSES = {
    "initial": Status.NEW,
    "translated": Status.CONFIRMED,
    "reviewed": Status.REVIEWED,
    "final": Status.REVIEWED,
}
_STATES = {Status.CONFIRMED: "translated", Status.REVIEWED: "reviewed"}


class Version2(XliffDialect):
    paragraph_name = "unit"
    language_attributes = "srcLang", "trgLang"
    has_code_points = True
    has_unique_ids = True

    def __init__(self, root: Element, file: Element) -> None:
        super().__init__(root, file)
        self.language_holder = root
        profiles = file.find(f"{_SIZE_MODULE}profiles")
        self._measures = {
            f"{_SIZE_MODULE}{restriction}": measure
            for restriction, kind in (("sizeRestriction", "generalProfile"), ("storageRestriction", "storageProfile"))
            if profiles is not None and (measure := _MEASURES.get(profiles.get(kind, "")))
        }
        self._with_rules = {element.getparent() for element in file.iter("{*}validation")}
        self._data: dict[str | None, str] = {}

    def read(self, paragraph: XliffParagraph) -> None:
        unit = paragraph.element
        identifier = unit.get("id", "")
        paragraph.key = unit.get("name") or ("" if identifier.isdigit() else identifier)
        self._read_restrictions(paragraph)
        self._data = {data.get("id"): text_of(data) for data in unit.iterfind("{*}originalData/{*}data")}
        # Markers turn translation on and off, from one segment into the next.
        switches = {"": paragraph.is_translatable}
        paragraph.settings["translate"] = "yes"
        previous: XliffSegment | None = None
        for part in unit.iterchildren("{*}segment", "{*}ignorable"):
            if (source := child(part, "source")) is None:
                continue
            is_open, kept = _translatability(source, switches)
            paragraph.restrictions += [Rule(unit, "isPresent", words) for words in kept if is_open]
            is_segment = local(part.tag) == "segment"
            if previous:
                previous.is_joined_to_next = is_segment
            previous = self._segment(part, source, is_open) if is_segment else None
            if previous:
                paragraph.segments.append(previous)

    def tokens(self, paragraph: XliffParagraph, container: Element) -> list[Token]:
        tokens = read_tokens(container)
        for code in tokens:
            if isinstance(code, Code):
                reference = code.get("dataRef") or code.get("dataRefEnd" if code.edge is CLOSE else "dataRefStart")
                code.native = code.native or self._data.get(reference, "")
        return tokens

    def take_codes(self, paragraph: XliffParagraph, segment: XliffSegment, tokens: list[Token]) -> Message | None:
        """Check that each code which cannot be reordered follows the code that it follows in the source."""
        source, target = _ordered_codes(read_tokens(segment.source)), _ordered_codes(tokens)
        fixed = {
            code.id: before.id
            for before, code in pairwise(source)
            if code.edge is not CLOSE and code.get("canReorder") == "no"
        }
        for before, code in pairwise([None, *target]):
            if code and code.edge is not CLOSE and code.id in fixed and (before and before.id) != fixed[code.id]:
                return Message("xliff.tag-order")
        return None

    def add_target(self, paragraph: XliffParagraph, segment: XliffSegment) -> Element:
        target = add_after(segment.source, namespace(segment.source) + "target")
        set_attributes(target, {XML_SPACE: segment.source.get(XML_SPACE)})
        return target

    def record(self, paragraph: XliffParagraph) -> None:
        for segment, written in paragraph.written_segments():
            if (element := segment.record) is not None and segment.signature:
                _sign(paragraph.element, written, segment.signature, is_edited=segment.is_edited)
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
                note = etree.SubElement(notes, namespace(unit) + "note", appliesTo="target")
                note.set(f"{{{_DUBLIN_CORE}}}creator", comment.author)
                note.set(f"{{{_DUBLIN_CORE}}}date", iso_time(time_of(comment)))
                note.text = comment.text

    def _read_restrictions(self, paragraph: XliffParagraph) -> None:
        """Read size limits and rules. A limit is for all that its element holds together, and a rule for each unit."""
        unit = paragraph.element
        rules: dict[Rule, bool] = {}
        for holder in (*reversed(list(unit.iterancestors())), unit):
            rules.update(rules_in(holder, unit) if holder in self._with_rules else ())
            for attribute, measure in self._measures.items():
                first, _, last = holder.get(attribute, "").rpartition(",")
                paragraph.add_limit(holder, measure, positive(first), positive(last))
        paragraph.restrictions += [rule for rule, is_on in rules.items() if is_on]

    def _segment(self, element: Element, source: Element, is_open: bool) -> XliffSegment:
        segment = XliffSegment(source, child(element, "target"), element, _STATUSES.get(element.get("state", "")))
        if not is_open:
            segment.status = Status.LOCKED
        elif segment.status is Status.NEW and element.get("subState", "").startswith(_OWN_STATE):
            segment.status = Status.DRAFT
        # A tool that keeps its drafts in the initial state says so in the substate.
        segment.needs_translation = not element.get("subState")
        segment.is_machine_made = element.get("subState", "").endswith((":mt-suggestion", ":mt"))
        if "rejected" in element.get("subState", "").lower() and is_open:
            segment.status, segment.objection = Status.NEW, Message("xliff.rejected")
        markers = element.iter("{*}mrk", "{*}sm")
        segment.notes = [marker.get("value", "") for marker in markers if marker.get("type") == "comment"]
        return segment


def _ordered_codes(tokens: list[Token]) -> list[Code]:
    """Return the codes whose order can be fixed: not markers, nor the ends of elements that hold text."""
    codes = (token for token in tokens if isinstance(token, Code) and token.family != "mrk")
    return [code for code in codes if not (code.wraps and code.edge is CLOSE)]


def _translatability(source: Element, switches: dict[str, bool]) -> tuple[bool, list[str]]:
    """Tell whether any of a source is to be translated, and list the words that are not but have no tag.

    The latest switch decides.
    """
    states: list[bool] = []
    kept: list[str] = []
    for token in read_tokens(source) if len(source) else [source.text or ""]:
        if isinstance(token, str):
            if token.strip():
                states.append(next(reversed(switches.values())))
                if not states[-1]:
                    kept += filter(None, map(str.strip, token.splitlines()))
        elif token.is_protected:
            states.append(False)
        elif token.edge is OPEN and token.get("translate"):
            switches[f"#{token.id}"] = token.get("translate") == "yes"
        elif token.family in ("sm", "mrk"):
            switches.pop(f"#{token.id}", None)
    return any(states) if states else next(reversed(switches.values())), kept


def _sign(unit: Element, written: Translation, name: str, *, is_edited: bool) -> None:
    """Name the translator or the reviewer. A new wording is no longer that of those whom the unit named."""
    person, reviewer = f"{{{_ITS}}}person", f"{{{_ITS}}}revPerson"
    is_review = written.status is Status.REVIEWED
    if is_edited and not is_review:
        set_attributes(unit, dict.fromkeys((person, reviewer, f"{person}Ref", f"{reviewer}Ref")))
    if written.author:
        unit.set(reviewer if is_review else person, name)


def _origin_of(translation: Translation) -> str:
    if translation.origin.is_machine:
        return "mt-suggestion"
    return "tm-suggestion" if translation.origin in (Origin.MEMORY, Origin.REPEAT) else "edited"
