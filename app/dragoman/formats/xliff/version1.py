"""XLIFF 1.0 to 1.2."""

import copy
from collections.abc import Sequence
from itertools import pairwise

from dragoman.formats.units import Origin, Status, Translation
from dragoman.formats.xliff.dialect import AUTHOR, Dialect, Paragraph, Segment, positive
from dragoman.formats.xliff.xml_file import add_after, child, set_attributes
from dragoman.text.markup import XML_SPACE, Element, namespace, text_of

_STATUSES = {
    "new": Status.NEW,
    "needs-translation": Status.NEW,
    "translated": Status.CONFIRMED,
    "signed-off": Status.REVIEWED,
    "final": Status.REVIEWED,
}
_STATES = {Status.CONFIRMED: "translated", Status.REVIEWED: "signed-off"}


class Version1(Dialect):
    paragraph_name = "trans-unit"
    language_attributes = "source-language", "target-language"

    def read(self, paragraph: Paragraph) -> None:
        unit = paragraph.element
        source, segmented, target = (child(unit, name) for name in ("source", "seg-source", "target"))
        if source is None:
            return
        markers, answers = markers_in(segmented), {marker.get("mid"): marker for marker in markers_in(target)}
        # A translation that ignores the source's segments cannot be shared out among them.
        if markers and (answers or not text_of(target).strip()):
            paragraph.segments = [Segment(marker, answers.get(marker.get("mid")), target) for marker in markers]
            for segment, following in pairwise(paragraph.segments):
                segment.is_joined_to_next = not segment.source.tail and segment.source.getnext() is following.source
        else:
            paragraph.segments = [Segment(source, target, target)]
        identifier = unit.get("id", "")
        paragraph.key = unit.get("resname") or ("" if identifier.isdigit() else identifier)
        if paragraph.settings.get("size-unit") == "char":
            paragraph.max_length = positive(paragraph.settings.get("maxwidth"))
        self.read_states(paragraph)

    def read_states(self, paragraph: Paragraph) -> None:
        for segment in paragraph.segments:
            if paragraph.element.get("approved") == "yes":
                segment.status = Status.REVIEWED
            elif segment.record is not None and (state := segment.record.get("state")):
                segment.status = _STATUSES.get(state, Status.DRAFT)

    def add_target(self, paragraph: Paragraph, segment: Segment) -> Element:
        unit = paragraph.element
        source, segmented, target = (child(unit, name) for name in ("source", "seg-source", "target"))
        assert source is not None
        if target is None:
            target = add_after(source if segmented is None else segmented, namespace(unit) + "target")
            set_attributes(target, {XML_SPACE: source.get(XML_SPACE)})
        if segment.source is source or segmented is None:
            return target
        if markers_in(target):
            return _add_marker(target, segment, paragraph.segments)
        # The tags and spaces around the source's segments go around the target's.
        frame = copy.deepcopy(segmented)
        target.text, target[:] = frame.text, list(frame)
        for sibling, marker in zip(paragraph.segments, markers_in(target), strict=True):
            sibling.target = marker
            if text_of(marker).strip():
                marker.text, marker[:] = None, []
        assert segment.target is not None
        return segment.target

    def record(self, paragraph: Paragraph) -> None:
        """The standard has one state for all the segments of a trans-unit: that of the least finished."""
        target = child(paragraph.element, "target")
        assert target is not None
        statuses = [segment.written.status if segment.written else segment.status for segment in paragraph.segments]
        status = min(filter(None, statuses), key=list(Status).index)
        edits = [segment.written for segment in paragraph.segments if segment.written and segment.is_edited]
        if edits or any(segment.status is not status for segment in paragraph.segments if segment.written):
            target.set("state", state_of(status) if text_of(target) or len(target) else "needs-translation")
            if status is not Status.REVIEWED and paragraph.element.get("approved") == "yes":
                paragraph.element.set("approved", "no")
        if edits:
            # The machine's draft of another segment may still be in this target.
            keeps_draft = len(edits) < len(statuses) and target.get("state-qualifier") == "mt-suggestion"
            set_attributes(target, {"state-qualifier": "mt-suggestion" if keeps_draft else qualifier_of(edits)})
        add_notes(paragraph.element, comments_of(paragraph))


def markers_in(container: Element | None) -> list[Element]:
    """The segments' markers, which tags may hold."""
    if container is None or not len(container):
        return []
    markers = [marker for marker in container.iter("{*}mrk") if marker.get("mtype") == "seg"]
    inner = {nested for marker in markers if len(marker) for nested in marker.iterdescendants("{*}mrk")}
    return [marker for marker in markers if marker not in inner]


def state_of(status: Status) -> str:
    return _STATES.get(status, "needs-review-translation")


def qualifier_of(translations: Sequence[Translation]) -> str | None:
    if any(translation.origin.is_machine for translation in translations):
        return "mt-suggestion"
    if all(translation.origin is Origin.MEMORY for translation in translations):
        return "exact-match" if all((each.match or 0) >= 100 for each in translations) else "fuzzy-match"
    return "leveraged-inherited" if all(each.origin is Origin.REPEAT for each in translations) else None


def comments_of(paragraph: Paragraph) -> list[str]:
    return [each.text for segment in paragraph.segments if segment.written for each in segment.written.comments]


def add_notes(unit: Element, comments: Sequence[str]) -> None:
    for comment in comments:
        # Before other vocabularies' elements, as the schema wants.
        *_, last = unit.iterchildren(*(namespace(unit) + name for name in ("source", "target", "note")))
        note = add_after(last, namespace(unit) + "note")
        note.set("from", AUTHOR)
        note.text = comment


def _add_marker(target: Element, segment: Segment, segments: list[Segment]) -> Element:
    """A marker that the target lacks goes after that of the nearest segment before it."""
    earlier = [other.target for other in segments[: segments.index(segment)] if other.target is not None]
    marker = target.makeelement(segment.source.tag, {"mtype": "seg", "mid": segment.source.get("mid", "")})
    if earlier:
        marker.tail = earlier[-1].tail
        earlier[-1].addnext(marker)
        earlier[-1].tail = earlier[-1].tail or " "
    else:
        target.insert(0, marker)
        marker.tail = segment.source.tail
    return marker
