"""XLIFF 1.0 to 1.2."""

import copy
from collections.abc import Sequence
from itertools import count, pairwise

from lxml import etree

from dragoman.formats.elements import add_after, child, ensure_child, set_attributes
from dragoman.formats.units import Origin, Remark, Status, Translation
from dragoman.formats.xliff.dialect import AUTHOR, XliffDialect, XliffParagraph, XliffSegment, iso_time, now, positive
from dragoman.formats.xliff.restrictions import CHARACTERS, LINES
from dragoman.text.markup import XML_SPACE, Element, namespace, text_of, xml_safe
from dragoman_messages.message import Message

OWN_DATATYPE = "x-dragoman"

_UNTRANSLATED = {"new", "needs-translation"}
_UNADAPTED = {"needs-adaptation", "needs-l10n"}
_MEASURES = {"char": CHARACTERS, "glyph": CHARACTERS, "col": CHARACTERS, "byte": "utf-8"}
_STATUSES = {
    **dict.fromkeys(_UNTRANSLATED | _UNADAPTED, Status.NEW),
    "translated": Status.CONFIRMED,
    "signed-off": Status.REVIEWED,
    "final": Status.REVIEWED,
}
_STATES = {Status.CONFIRMED: "translated", Status.REVIEWED: "signed-off"}


class Version1(XliffDialect):
    paragraph_name = "trans-unit"
    language_attributes = "source-language", "target-language"

    def __init__(self, root: Element, file: Element) -> None:
        super().__init__(root, file)
        self._phases: dict[tuple[str, str], str] = {}  # the names of those added, by person and process

    def read(self, paragraph: XliffParagraph) -> None:
        unit = paragraph.element
        source, segmented, target = (child(unit, name) for name in ("source", "seg-source", "target"))
        if source is None:
            return
        markers, answers = markers_in(segmented), {marker.get("mid"): marker for marker in markers_in(target)}
        # A translation that ignores the source's segments cannot be shared out among them.
        if markers and (answers or not text_of(target).strip()):
            paragraph.segments = [XliffSegment(marker, answers.get(marker.get("mid")), target) for marker in markers]
            for segment, following in pairwise(paragraph.segments):
                segment.is_joined_to_next = not segment.source.tail and segment.source.getnext() is following.source
        else:
            paragraph.segments = [XliffSegment(source, target, target)]
        identifier = unit.get("id", "")
        paragraph.key = unit.get("resname") or ("" if identifier.isdigit() else identifier)
        _read_limits(paragraph)
        self.read_states(paragraph)

    def read_states(self, paragraph: XliffParagraph) -> None:
        for segment in paragraph.segments:
            target = segment.record
            state, qualifier = ("" if target is None else target.get(name, "") for name in ("state", "state-qualifier"))
            segment.status = _STATUSES.get(state, Status.DRAFT) if state else None
            segment.is_machine_made = qualifier in ("mt-suggestion", "leveraged-mt")
            # A reviewer who sends a file of ours back has written what its targets say, whatever their states.
            segment.needs_translation = state in _UNTRANSLATED and self.file.get("datatype") != OWN_DATATYPE
            if qualifier.startswith("rejected-"):
                segment.status = Status.NEW
                segment.objection = Message("xliff.rejected-for", reason=qualifier.removeprefix("rejected-"))
            elif state in _UNADAPTED:
                segment.objection = Message("xliff.needs-adapting")
            # An approval is older than a state that asks for work.
            if paragraph.element.get("approved") == "yes" and segment.status is not Status.NEW:
                segment.status = Status.DRAFT if state.startswith("needs-") else Status.REVIEWED

    def add_target(self, paragraph: XliffParagraph, segment: XliffSegment) -> Element:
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

    def record(self, paragraph: XliffParagraph) -> None:
        target = child(paragraph.element, "target")
        if target is not None and any(segment.signature for segment in paragraph.segments):
            _record_state(paragraph, target)
            self.sign(paragraph, target)
        add_notes(paragraph.element, comments_of(paragraph))

    def sign(self, paragraph: XliffParagraph, target: Element) -> None:
        """Name the target's author, which the standard does in the phase that the target refers to."""
        *_, (name, written) = ((each.signature, text) for each, text in paragraph.written_segments() if each.signature)
        if written.author or target.get("phase-name") or paragraph.element.get("phase-name"):
            phase = name, "review" if written.status is Status.REVIEWED else "translation"
            if phase not in self._phases:
                self._phases[phase] = _add_phase(self.file, *phase)
            target.set("phase-name", self._phases[phase])


def _read_limits(paragraph: XliffParagraph) -> None:
    settings, unit = paragraph.settings, paragraph.element
    size_unit = settings.get("size-unit", "pixel")
    measures = {"bytes": "utf-8", "width": _MEASURES.get(size_unit), "height": LINES if size_unit == "row" else None}
    for name, measure in measures.items():
        least, most = positive(settings.get(f"min{name}")), positive(settings.get(f"max{name}"))
        if measure:
            paragraph.add_limit(unit, measure, least, most)
        elif most:
            paragraph.notes += (f"The file limits its {name} to {most} (unit: {size_unit}).",)


def _record_state(paragraph: XliffParagraph, target: Element) -> None:
    """Set a trans-unit's state. The standard has one for all its segments, so that of the least finished counts."""
    unit, segments = paragraph.element, paragraph.segments
    statuses = [segment.written.status if segment.written else segment.status for segment in segments]
    status = min(filter(None, statuses), key=list(Status).index)
    edits = [segment.written for segment in segments if segment.written and segment.is_edited]
    if not edits and all(segment.status is status for segment in segments if segment.written):
        return
    for segment in segments:
        # Under the new state, an outdated target or a copy of the source would pass for a translation.
        old = segment.target
        if segment.status is Status.NEW and not segment.is_edited and old is not None and text_of(old).strip():
            old.text, old[:] = None, []
            add_notes(unit, [Remark(segment.outdated_note)] if segment.outdated else [])
    target.set("state", state_of(status) if text_of(target) or len(target) else "needs-translation")
    if unit.get("approved"):
        unit.set("approved", "yes" if status is Status.REVIEWED else "no")
    qualifier = target.get("state-qualifier", "")
    # The machine's draft of another segment may still be in this target.
    if edits and not (len(edits) < len(statuses) and qualifier == "mt-suggestion"):
        set_attributes(target, {"state-qualifier": qualifier_of(edits)})
    elif qualifier.startswith("rejected-"):
        set_attributes(target, {"state-qualifier": None})


def _add_phase(file: Element, person: str, process: str) -> str:
    """Add a phase to the file's header, and return its name."""
    phases = ensure_child(ensure_child(file, "header"), "phase-group", ("skl", "phase-group"))
    taken = {phase.get("phase-name") for phase in phases}
    name = next(name for number in count(1) if (name := f"{process}-{number}") not in taken)
    details = {"phase-name": name, "process-name": process, "contact-name": person, "date": iso_time(now())}
    etree.SubElement(phases, namespace(file) + "phase", details)
    return name


def markers_in(container: Element | None) -> list[Element]:
    """Return the segments' markers, which tags may hold."""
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


def comments_of(paragraph: XliffParagraph) -> list[Remark]:
    return [comment for _, written in paragraph.written_segments() for comment in written.comments]


def add_notes(unit: Element, comments: Sequence[Remark]) -> None:
    for comment in comments:
        # Before other vocabularies' elements, as the schema wants.
        *_, last = unit.iterchildren(*(namespace(unit) + name for name in ("source", "seg-source", "target", "note")))
        note = add_after(last, namespace(unit) + "note")
        note.set("from", xml_safe(comment.author) or AUTHOR)
        note.text = xml_safe(comment.text)


def _add_marker(target: Element, segment: XliffSegment, segments: list[XliffSegment]) -> Element:
    """Add a marker that the target lacks, after that of the nearest segment before it."""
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
