"""SDLXLIFF: Trados Studio keeps each segment's state, lock and origin in an sdl:seg of its own."""

import copy
from functools import cached_property
from uuid import uuid4

from lxml import etree

from dragoman.formats.elements import add_after, child, ensure_child, set_attributes
from dragoman.formats.units import Origin, Remark, Status, Translation
from dragoman.formats.xliff.codes import Code, Token, read_tokens
from dragoman.formats.xliff.dialect import (
    AUTHOR,
    TrackingDialect,
    XliffParagraph,
    XliffSegment,
    is_true,
    now,
    positive,
    seconds_of,
    time_of,
)
from dragoman.formats.xliff.restrictions import CHARACTERS
from dragoman.formats.xliff.version1 import Version1, markers_in
from dragoman.text.markup import Element, append_text, namespace, text_of
from dragoman.text.spreading import seam
from dragoman.text.tracking import ChangeAuthor
from dragoman_messages.message import Message

NAMESPACE = "http://sdl.com/FileTypes/SdlXliff/1.0"
SPACE_IN_ID = "_x0020_"  # as a marker's id spells it
_SDL = f"{{{NAMESPACE}}}"

_STATUSES = {
    "Draft": Status.DRAFT,
    "RejectedTranslation": Status.DRAFT,
    "RejectedSignOff": Status.DRAFT,
    "Translated": Status.CONFIRMED,
    "ApprovedTranslation": Status.REVIEWED,
    "ApprovedSignOff": Status.REVIEWED,
}
_LEVELS = {Status.CONFIRMED: "Translated", Status.REVIEWED: "ApprovedTranslation"}
_ORIGINS = {Origin.MEMORY: "tm", Origin.REPEAT: "auto-propagated", Origin.COPY: "source"}
_ORIGIN_ATTRIBUTES = ("origin", "origin-system", "percent", "struct-match", "text-match")
_TIME = "%m/%d/%Y %H:%M:%S"
_LOCKED_TEXT = "lockTU_"  # begins the id of a trans-unit that holds words locked inside a segment


class Trados(Version1, TrackingDialect):
    nests_changes = True
    may_be_indented = False
    comments_on_target = True

    def read(self, paragraph: XliffParagraph) -> None:
        # Most trans-units hold only the document's structure.
        if paragraph.is_translatable or child(paragraph.element, "seg-source") is not None:
            super().read(paragraph)
            paragraph.key = ""
            self._read_length_limit(paragraph)

    def read_states(self, paragraph: XliffParagraph) -> None:
        unit = paragraph.element
        records = {record.get("id"): record for record in unit.iterfind(f"{_SDL}seg-defs/{_SDL}seg")}
        for comment in unit.iterchildren(f"{_SDL}cmt"):
            paragraph.notes += tuple(self._comments.get(comment.get("id"), ()))
        for segment in paragraph.segments:
            segment.status = Status.NEW
            segment.record = record = records.get(record_id(segment.source))
            if record is not None:
                status = _STATUSES.get(record.get("conf", ""), Status.NEW)
                segment.status = Status.LOCKED if is_true(record.get("locked")) else status
                if record.get("conf", "").startswith("Rejected"):
                    segment.objection = Message("xliff.rejected")
                segment.is_machine_made = record.get("origin") in ("mt", "nmt", "amt")
                segment.match = positive(record.get("percent"))
                if segment.match == 100 and record.get("text-match") == "SourceAndTarget":
                    segment.match = 101
            sides = [segment.source] if segment.target is None else [segment.source, segment.target]
            marks = [mark for side in sides for mark in side.iter("{*}mrk")] if self._comments else []
            segment.notes = [comment for mark in marks for comment in self._comments.get(mark.get(f"{_SDL}cid"), ())]

    def tokens(self, paragraph: XliffParagraph, container: Element) -> list[Token]:
        tokens = read_tokens(container)
        for code in tokens:
            if isinstance(code, Code) and code.family in ("g", "x"):
                locked = self._locked_texts.get(code.get("xid")) if code.family == "x" else None
                code.is_protected = locked is not None
                code.native = self._markup.get(code.id, "") if locked is None else text_of(child(locked, "source"))
        return tokens

    def add_target(self, paragraph: XliffParagraph, segment: XliffSegment) -> Element:
        unit = paragraph.element
        if segment.source.getparent() is unit and child(unit, "seg-source") is None:
            # Studio shows nothing that is outside a segment, so a file that it has not yet segmented gets them here.
            segmented = add_after(segment.source, namespace(unit) + "seg-source")
            marker = copy.deepcopy(segment.source)
            marker.tag, marker.tail = namespace(unit) + "mrk", None
            marker.attrib.clear()
            self._highest_segment += 1
            set_attributes(marker, {"mtype": "seg", "mid": str(self._highest_segment)})
            segmented.append(marker)
            segment.source = marker
        return super().add_target(paragraph, segment)

    def record(self, paragraph: XliffParagraph) -> None:
        _space_split_parts(paragraph)
        for segment, written in paragraph.written_segments():
            if segment.target is None:
                continue
            record = _add_record(paragraph.element, segment) if segment.record is None else segment.record
            if segment.signature:
                level = None if written.text.is_blank else _LEVELS.get(written.status, "Draft")
                set_attributes(record, {"conf": level})
            if segment.is_edited:
                _record_origin(record, written)
            if segment.signature:
                is_new = segment.is_edited and (segment.status is Status.NEW or written.origin.is_machine)
                _sign(record, segment.signature, is_new=is_new)
            if written.comments:
                self._add_comments(segment.target, written.comments)
        self._copy_locked_texts(paragraph.element)

    def author_and_time(self, mark: Element) -> tuple[str, float | None]:
        return self._revisions.get(mark.get(f"{_SDL}revid"), ("", None))

    def new_change(self, reviser: ChangeAuthor, *, is_deletion: bool) -> Element:
        information = ensure_child(self.root, f"{_SDL}doc-info")
        if (definitions := information.find(f"{_SDL}rev-defs")) is None:
            definitions = etree.SubElement(information, f"{_SDL}rev-defs")
        name, date = str(uuid4()), reviser.time.strftime(_TIME)
        details = {"id": name, "type": "Delete" if is_deletion else None, "author": reviser.name, "date": date}
        set_attributes(etree.SubElement(definitions, f"{_SDL}rev-def"), details)
        kind = "x-sdl-deleted" if is_deletion else "x-sdl-added"
        return self.file.makeelement(namespace(self.file) + "mrk", {"mtype": kind, f"{_SDL}revid": name})

    def finish_tracking(self, paragraph: XliffParagraph) -> None:
        self._copy_locked_texts(paragraph.element)

    @cached_property
    def _revisions(self) -> dict[str | None, tuple[str, float | None]]:
        definitions = self.root.iterfind(f"{_SDL}doc-info/{_SDL}rev-defs/{_SDL}rev-def")
        return {it.get("id"): (it.get("author", ""), seconds_of(it.get("date", ""), _TIME)) for it in definitions}

    def _read_length_limit(self, paragraph: XliffParagraph) -> None:
        """Read the limit from the properties of a context, which the paragraph's group refers to."""
        group = paragraph.element.getparent()
        if not self._length_contexts or group is None or (contexts := group.find(f"{_SDL}cxts")) is None:
            return
        for context in contexts.iter(f"{_SDL}cxt"):
            if not (values := self._length_contexts.get(context.get("id"))):
                continue
            least, most = positive(values.get("length_min_value")), positive(values.get("length_max_value"))
            measure = "utf-8" if values.get("length_type") == "bytes" else CHARACTERS
            paragraph.add_limit(paragraph.element, measure, least, most)

    @cached_property
    def _length_contexts(self) -> dict[str | None, dict[str | None, str]]:
        found = self.file.iterfind(f"{{*}}header/{_SDL}cxt-defs/{_SDL}cxt-def[@type='x-tm-length-info']")
        return {it.get("id"): {value.get("key"): text_of(value) for value in it.iter("{*}value")} for it in found}

    @cached_property
    def _markup(self) -> dict[str | None, str]:
        """The markup of each tag by its id, as the header's bpt and ph elements define it."""
        tags = self.file.iterfind(f"{{*}}header/{_SDL}tag-defs/{_SDL}tag")
        return {tag.get("id"): text_of(next(iter(tag), None)) for tag in tags}

    @cached_property
    def _comments(self) -> dict[str | None, list[str]]:
        definitions = self.root.iterfind(f"{_SDL}doc-info/{_SDL}cmt-defs/{_SDL}cmt-def")
        return {each.get("id", ""): [text_of(comment) for comment in each.iter("{*}Comment")] for each in definitions}

    @cached_property
    def _locked_texts(self) -> dict[str, Element]:
        units = self.file.iter("{*}trans-unit")
        return {name: unit for unit in units if (name := unit.get("id", "")).startswith(_LOCKED_TEXT)}

    @cached_property
    def _highest_segment(self) -> int:
        return max((positive(marker.get("mid")) or 0 for marker in markers_in(self.root)), default=0)

    def _copy_locked_texts(self, unit: Element) -> None:
        """Give the target its own copy of each locked text. Studio refuses one that it shares with the source."""
        seen: set[str] = set()
        for code in unit.iter("{*}x"):
            name = code.get("xid", "")
            if name in seen and name in self._locked_texts:
                locked = copy.deepcopy(self._locked_texts[name])
                locked.set("id", f"{_LOCKED_TEXT}{uuid4()}")
                code.set("xid", locked.get("id", ""))
                self._locked_texts[name].addnext(locked)
            seen.add(name)

    def _add_comments(self, target: Element, comments: tuple[Remark, ...]) -> None:
        information = ensure_child(self.root, f"{_SDL}doc-info")
        if (definitions := information.find(f"{_SDL}cmt-defs")) is None:
            definitions = etree.SubElement(information, f"{_SDL}cmt-defs")
            if (later := next(information.iterchildren(f"{_SDL}cmt-meta-defs", f"{_SDL}rev-defs"), None)) is not None:
                later.addprevious(definitions)
        name = str(uuid4())
        listed = etree.SubElement(etree.SubElement(definitions, f"{_SDL}cmt-def", id=name), f"{_SDL}Comments")
        for comment in comments:
            date = time_of(comment).isoformat()
            details = {"severity": "Low", "user": comment.author, "date": date, "version": "1.0"}
            etree.SubElement(listed, f"{_SDL}Comment", details).text = comment.text
        mark = target.makeelement(namespace(target) + "mrk", {"mtype": "x-sdl-comment", f"{_SDL}cid": name})
        mark.text, mark[:] = target.text, list(target)
        target.text = None
        target.append(mark)


def record_id(marker: Element) -> str:
    """Return the id of a marker's record. Half of a split segment is 7_x0020_a in one, and "7 a" in the other."""
    return marker.get("mid", "").replace("_x0020_", " ")


def _add_record(unit: Element, segment: XliffSegment) -> Element:
    if (records := unit.find(f"{_SDL}seg-defs")) is None:
        records = etree.SubElement(unit, f"{_SDL}seg-defs")
    return etree.SubElement(records, f"{_SDL}seg", id=record_id(segment.source))


def _sign(record: Element, name: str, *, is_new: bool) -> None:
    time = now().strftime(_TIME)
    values = {"created_by": name, "created_on": time} if is_new else {}
    for key, text in (values | {"last_modified_by": name, "modified_on": time}).items():
        value = record.find(f"{_SDL}value[@key='{key}']")
        (etree.SubElement(record, f"{_SDL}value", key=key) if value is None else value).text = text


def _record_origin(record: Element, written: Translation) -> None:
    if record.get("origin") not in (None, "not-translated"):
        earlier = {name: value for name in _ORIGIN_ATTRIBUTES if (value := record.get(name))}
        history = record.makeelement(f"{_SDL}prev-origin", earlier)
        history.extend(record.findall(f"{_SDL}prev-origin"))
        history.extend(map(copy.deepcopy, record.findall(f"{_SDL}value")))
        record.insert(len(record.findall(f"{_SDL}rep")), history)
    values: dict[str, str | None] = dict.fromkeys(_ORIGIN_ATTRIBUTES)
    values["origin"] = "mt" if written.origin.is_machine else _ORIGINS.get(written.origin, "interactive")
    if written.origin.is_machine:
        values["origin-system"] = AUTHOR
    elif written.match and written.origin in (Origin.MEMORY, Origin.REPEAT):
        values["percent"] = str(min(written.match, 100))
        values["text-match"] = "SourceAndTarget" if written.match > 100 else None
    set_attributes(record, values)


def _space_split_parts(paragraph: XliffParagraph) -> None:
    """Keep the edited targets of a split segment apart. The space goes inside the first, where it can be tracked."""
    if not any(SPACE_IN_ID in segment.source.get("mid", "") for segment in paragraph.segments):
        return
    last: tuple[XliffSegment, Element, str] | None = None  # the latest with words, if nothing has followed it
    for segment in paragraph.segments:
        if (target := segment.target) is None:
            continue
        if words := "".join(token for token in read_tokens(target) if isinstance(token, str)):
            if last and SPACE_IN_ID in segment.source.get("mid", ""):
                before, its_target, its_words = last
                is_spaced = its_words[-1].isspace() or words[0].isspace()
                if (before.is_edited or segment.is_edited) and (before.source.tail or "").isspace() and not is_spaced:
                    append_text(its_target, seam(its_words, words))
            last = segment, target, words
        if target.tail:
            last = None
