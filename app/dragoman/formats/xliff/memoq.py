"""MQXLIFF: a trans-unit is one of memoQ's rows, with its state in attributes."""

from uuid import uuid4

from lxml import etree

from dragoman.formats.elements import set_attributes
from dragoman.formats.units import Origin, Status, Translation
from dragoman.formats.xliff.dialect import (
    ISO_TIME,
    TrackingDialect,
    XliffParagraph,
    is_true,
    iso_time,
    now,
    positive,
    seconds_of,
    time_of,
)
from dragoman.formats.xliff.version1 import Version1, add_notes
from dragoman.text.markup import Element, namespace, text_of
from dragoman.text.tracking import ChangeAuthor
from dragoman_messages.message import Message

NAMESPACE = "MQXliff"
_MQ = f"{{{NAMESPACE}}}"

_STATUSES = {
    "NotStarted": Status.NEW,
    "ManuallyConfirmed": Status.CONFIRMED,
    "Reviewer1Confirmed": Status.REVIEWED,
    "Proofread": Status.REVIEWED,
}
_STATES = {Status.CONFIRMED: "ManuallyConfirmed", Status.REVIEWED: "Reviewer1Confirmed"}
_COMMITS = {Status.CONFIRMED: "translator", Status.REVIEWED: "reviewer1"}
_TRANSLATOR_ROLE = "1000"


class Memoq(Version1, TrackingDialect):
    may_be_indented = False
    nests_changes = False

    def read_states(self, paragraph: XliffParagraph) -> None:
        unit = paragraph.element
        paragraph.max_length = positive(unit.get(f"{_MQ}maxlengthchars")) or paragraph.max_length
        comments = [each for each in unit.iterfind(f"{_MQ}comments/{_MQ}comment") if each.get("deleted") != "true"]
        for segment in paragraph.segments:
            segment.status = _STATUSES.get(unit.get(f"{_MQ}status", "NotStarted"), Status.DRAFT)
            if unit.get(f"{_MQ}status") == "Rejected":
                segment.objection = Message("xliff.rejected")
            if is_true(unit.get(f"{_MQ}locked")):
                segment.status = Status.LOCKED
            segment.is_machine_made = unit.get(f"{_MQ}status") == "MachineTranslated"
            segment.match = positive(unit.get(f"{_MQ}percent"))
            segment.notes = [text_of(comment).strip() for comment in comments]

    def record(self, paragraph: XliffParagraph) -> None:
        unit = paragraph.element
        for segment, written in paragraph.written_segments():
            if segment.signature:
                unit.set(f"{_MQ}status", _state_of(written))
                _sign(unit, written, segment.signature)
                if written.status is not Status.REVIEWED:
                    set_attributes(unit, {f"{_MQ}segmentproofread": None})
            if segment.is_edited and written.origin is not Origin.PERSON:
                match = str(written.match) if written.origin is Origin.MEMORY and written.match else None
                set_attributes(unit, {f"{_MQ}percent": match})
            # memoQ writes each comment twice, as its own and as a note for other tools.
            add_notes(unit, written.comments)
            for comment in written.comments:
                if (comments := unit.find(f"{_MQ}comments")) is None:
                    comments = etree.SubElement(unit, f"{_MQ}comments")
                time = iso_time(time_of(comment))
                details = {"id": str(uuid4()), "creatoruser": comment.author, "time": time, "deleted": "false"}
                etree.SubElement(comments, f"{_MQ}comment", details, category="0", appliesto="Row").text = comment.text

    def author_and_time(self, mark: Element) -> tuple[str, float | None]:
        return mark.get(f"{_MQ}tcuser", ""), seconds_of(mark.get(f"{_MQ}tctime", ""), ISO_TIME)

    def new_change(self, reviser: ChangeAuthor, *, is_deletion: bool) -> Element:
        details = {"mtype": "x-mq-tc", f"{_MQ}tctype": "del" if is_deletion else "ins", f"{_MQ}tcuser": reviser.name}
        return self.file.makeelement(namespace(self.file) + "mrk", details | {f"{_MQ}tctime": iso_time(reviser.time)})

    def finish_tracking(self, paragraph: XliffParagraph) -> None:
        """Do nothing, as memoQ's marks say all that there is to say."""


def _sign(unit: Element, written: Translation, name: str) -> None:
    """Record who changed a row. Older versions of memoQ keep a confirmation in attributes, and newer in a list."""
    time = iso_time(now())
    set_attributes(unit, {f"{_MQ}lastchanginguser": name, f"{_MQ}lastchangedtimestamp": time})
    if not written.author:
        roles = "translator", "reviewer1", "reviewer2"
        set_attributes(unit, dict.fromkeys(f"{_MQ}{role}commitusername" for role in roles))
    if not (role := _COMMITS.get(written.status)):
        return
    if unit.get(f"{_MQ}{role}committimestamp") or unit.get(f"{_MQ}{role}commitusername"):
        set_attributes(unit, {f"{_MQ}{role}commitusername": name, f"{_MQ}{role}committimestamp": time})
    if (commits := unit.find(f"{_MQ}commitinfos")) is not None and written.status is Status.CONFIRMED:
        details = {"matchrate": "0", "role": _TRANSLATOR_ROLE, "timestamp": time, "username": name, "editingtime": "0"}
        etree.SubElement(commits, f"{_MQ}commitinfo", details)


def _state_of(written: Translation) -> str:
    if written.text.is_blank:
        return "NotStarted"
    if written.status in _STATES:
        return _STATES[written.status]
    if written.origin.is_machine:
        return "MachineTranslated"
    return "PreTranslated" if written.origin is Origin.MEMORY else "PartiallyEdited"
