"""Writing a project's translations into the client's files."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from dragoman.formats.export import UNWRITTEN, translated_file
from dragoman.formats.heading_links import LINKING_FORMATS, HeadingLinks
from dragoman.formats.reading import Original, leaving_out, read_stored
from dragoman.formats.segments import joined
from dragoman.formats.tracking import FinishedFile, finished_file, with_decisions
from dragoman.formats.units import Origin, Remark, Status, Translation, Unit
from dragoman.library.database import Library
from dragoman.projects.documents import ProjectDocument, list_documents, stored_units
from dragoman.projects.edits.comments import client_comments
from dragoman.projects.files import file_bytes
from dragoman.projects.filtering import Filter, segment_ids
from dragoman.projects.intake.adding import read_again
from dragoman.projects.project import Project
from dragoman.projects.review.decisions import decisions_of
from dragoman.projects.segments import Row, rows
from dragoman.quality.findings import Finding
from dragoman.quality.verdict import findings_by_unit
from dragoman.text.spans import Spans
from dragoman.text.tagged import Text
from dragoman.text.tracking import ChangeAuthor
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress


class Rendered(NamedTuple):
    """A document as it is to be delivered, with its findings and unplaced comments by the segments' ids."""

    data: bytes
    findings: dict[int, list[Finding]]  # what writing it found
    comments_left_out: dict[int, tuple[Remark, ...]]  # for the client, with no place in the file
    notices: tuple[Message, ...] = ()  # of the changes that were to be tracked, and are not
    cleared: tuple[int, ...] = ()  # the segments whose translation came with the file, and is deleted from it


def translated(
    library: Library, project: Project, document: ProjectDocument, reviser: ChangeAuthor | None = None
) -> bytes:
    """Return the document's file with its translations written in, and tracked if a reviser is given."""
    return render(library, project, document, reviser=reviser).data


def render(
    library: Library,
    project: Project,
    document: ProjectDocument,
    progress: Progress = no_progress,
    notify: Notify = no_notice,
    links: HeadingLinks | None = None,
    *,
    reviser: ChangeAuthor | None = None,
) -> Rendered:
    """Read the original again, and write the translations into it. An empty segment keeps its source."""
    anchors = (links or heading_links(library, project)).into(document.name, document.format)
    return written_into(library, project, *read_again(library, project, document, progress, notify), anchors, reviser)


def heading_links(library: Library, project: Project) -> HeadingLinks:
    def pages() -> Iterator[bytes]:
        documents = list_documents(library, project.id)
        return (file_bytes(library, each.id) for each in documents if each.format in LINKING_FORMATS)

    return HeadingLinks(pages)


def written_into(
    library: Library,
    project: Project,
    document: ProjectDocument,
    original: Original,
    linked_anchors: Collection[str] = (),
    reviser: ChangeAuthor | None = None,
) -> Rendered:
    """Write the translations into an original, which must read as it did when the document's units were stored."""
    with library.snapshot():
        stored = stored_units(library, document.id)
        segments = list(rows(library, segment_ids(library, project.id, Filter(document.id))))
        comments = client_comments(library, document.id)
        decisions = decisions_of(library, document)
    original = with_decisions(original, decisions, project.job.target_language)
    units = {unit.address: unit for unit in original.units}
    translations: dict[str, Translation] = {}
    ids: dict[str, list[int]] = {}
    cleared: list[int] = []
    for number, grouped in groupby(segments, lambda segment: segment.unit):
        unit, group = units[stored[number].address], list(grouped)
        remarks = comments if original.holds_comments else {}
        parts = [(each.span, _change(unit, each, remarks.get(each.id, ()), original.bilingual)) for each in group]
        if translation := joined(unit, parts):
            translations[unit.address] = translation
            if original.bilingual and translation.text.is_blank and unit.target and not unit.target.is_blank:
                cleared += (each.id for each in group)
        ids[unit.address] = [each.id for each in group]
    data, faults = translated_file(original, translations, *project.job.languages, linked_anchors)
    finished = finished_file(original, data, project.job.target_language, decisions, reviser)
    findings = {each: found for address, found in findings_by_unit(faults).items() for each in ids.get(address, ())}
    written = translations.keys() - {fault.address for fault in faults if fault.code == UNWRITTEN}
    placed = {each for address in written for each in ids[address]} if original.holds_comments else set()
    left_out = {each.id: comments[each.id] for each in segments if each.id in comments and each.id not in placed}
    return Rendered(finished.data, findings, left_out, tuple(_untracked(finished)) if reviser else (), tuple(cleared))


def _untracked(file: FinishedFile) -> Iterator[Message]:
    if not file.is_tracked:
        yield Message("revising.format-untracked")
    elif file.untracked:
        openings = [f"'{' '.join(text.split())[:40]}'" for text in file.untracked[:3]]
        yield Message("revising.places-untracked", count=len(file.untracked), openings=openings)


def original_of(library: Library, project: Project, document: ProjectDocument) -> Original:
    original = read_stored(document.name, file_bytes(library, document.id), project.job.target_language)
    return leaving_out(original, project.job.leave_out)


def translation_of(segment: Row, comments: Sequence[Remark]) -> Translation:
    """Return a segment as a file takes it. The translator's own lock is a working aid, and is not passed on."""
    match = None if segment.origin is Origin.PERSON or segment.origin.is_machine else segment.match
    status, author = segment.unlocked_status or segment.status, segment.author if segment.touched else ""
    return Translation(segment.target, status, segment.origin, match, tuple(comments), author)


def _change(unit: Unit, segment: Row, comments: Sequence[Remark], bilingual: bool) -> Translation | None:
    """Return what to write for a segment, or None where the file is to stay as it is."""
    translation = translation_of(segment, comments)
    supplied = unit.target or Text()
    if unit.status is Status.LOCKED:
        return None
    if segment.target.is_blank:
        # A translation that came with the file and was deleted must not come back.
        cleared = segment.touched and not supplied.is_blank
        in_file = Text() if bilingual else Spans(unit.source, unit.divisible).segment(segment.span)
        empty = Translation(in_file, Status.NEW, comments=tuple(comments))
        return empty if comments or (bilingual and cleared) else None
    as_supplied = Status.DRAFT if unit.status is Status.NEW else unit.status
    return None if (segment.target, translation.status, comments) == (supplied, as_supplied, ()) else translation
