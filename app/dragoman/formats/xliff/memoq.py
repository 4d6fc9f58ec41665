"""MQXLIFF: a trans-unit is one of memoQ's rows, with its state in attributes."""

from uuid import uuid4

from lxml import etree

from dragoman.formats.units import Origin, Status, Translation
from dragoman.formats.xliff.dialect import AUTHOR, Paragraph, now, positive
from dragoman.formats.xliff.version1 import Version1, add_notes
from dragoman.formats.xliff.xml_file import set_attributes
from dragoman.text.markup import text_of

NAMESPACE = "MQXliff"
_MQ = f"{{{NAMESPACE}}}"

_STATUSES = {
    "NotStarted": Status.NEW,
    "ManuallyConfirmed": Status.CONFIRMED,
    "Reviewer1Confirmed": Status.REVIEWED,
    "Proofread": Status.REVIEWED,
}
_STATES = {Status.CONFIRMED: "ManuallyConfirmed", Status.REVIEWED: "Reviewer1Confirmed"}


class Memoq(Version1):
    may_be_indented = False

    def read_states(self, paragraph: Paragraph) -> None:
        unit = paragraph.element
        paragraph.max_length = positive(unit.get(f"{_MQ}maxlengthchars")) or paragraph.max_length
        comments = [each for each in unit.iterfind(f"{_MQ}comments/{_MQ}comment") if each.get("deleted") != "true"]
        for segment in paragraph.segments:
            segment.status = _STATUSES.get(unit.get(f"{_MQ}status", "NotStarted"), Status.DRAFT)
            if unit.get(f"{_MQ}locked") in ("locked", "true"):
                segment.status = Status.LOCKED
            segment.match = positive(unit.get(f"{_MQ}percent"))
            segment.notes = [text_of(comment).strip() for comment in comments]

    def record(self, paragraph: Paragraph) -> None:
        unit = paragraph.element
        time = now().strftime("%Y-%m-%dT%H:%M:%SZ")
        for segment in paragraph.segments:
            if not (written := segment.written):
                continue
            if segment.is_edited or written.status is not segment.status:
                unit.set(f"{_MQ}status", _state_of(written))
                unit.set(f"{_MQ}lastchangedtimestamp", time)
                if written.status is not Status.REVIEWED:
                    set_attributes(unit, {f"{_MQ}segmentproofread": None})
            if segment.is_edited and written.origin is not Origin.PERSON:
                match = str(written.match) if written.origin is Origin.MEMORY and written.match else None
                set_attributes(unit, {f"{_MQ}percent": match})
            # memoQ writes each comment twice, as its own and as a note for other tools.
            add_notes(unit, [comment.text for comment in written.comments])
            for comment in written.comments:
                if (comments := unit.find(f"{_MQ}comments")) is None:
                    comments = etree.SubElement(unit, f"{_MQ}comments")
                details = {"id": str(uuid4()), "creatoruser": AUTHOR, "time": time, "deleted": "false"}
                etree.SubElement(comments, f"{_MQ}comment", details, category="0", appliesto="Row").text = comment.text


def _state_of(written: Translation) -> str:
    if written.text.is_blank:
        return "NotStarted"
    if written.status in _STATES:
        return _STATES[written.status]
    if written.origin.is_machine:
        return "MachineTranslated"
    return "PreTranslated" if written.origin is Origin.MEMORY else "PartiallyEdited"
