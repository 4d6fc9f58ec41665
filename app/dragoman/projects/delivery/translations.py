"""Writing a project's translations into the client's files."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from dragoman.formats.export import translated_bytes
from dragoman.formats.reading import Original, read_bytes
from dragoman.formats.segments import cut, joined
from dragoman.formats.units import Origin, Remark, Status, Translation, Unit
from dragoman.library.database import Library
from dragoman.projects.documents import Document, stored_units
from dragoman.projects.files import file_bytes
from dragoman.projects.filtering import Filter, segment_ids
from dragoman.projects.project import Project
from dragoman.projects.segments import Row, rows
from dragoman.text.tagged import Text


def translated(library: Library, project: Project, document: Document) -> bytes:
    """The document as it is to be delivered. An empty segment keeps its source."""
    source, target = project.job.source_language, project.job.target_language
    original = original_of(library, project, document)
    stored = stored_units(library, document.id)
    if not _reads_as_before(original, stored, source):
        from dragoman.projects.intake.adding import update_original

        document = update_original(library, project, document, original).document
        stored = stored_units(library, document.id)
    with library.snapshot():
        segments = list(rows(library, segment_ids(library, project.id, Filter(document.id))))
        comments = client_comments(library, document.id)
    units = {unit.address: unit for unit in original.units}
    translations = {}
    for number, group in groupby(segments, lambda segment: segment.unit):
        unit = units[stored[number].address]
        parts = [(each.span, _change(unit, each, comments.get(each.id, ()), original.bilingual)) for each in group]
        if translation := joined(unit, parts):
            translations[unit.address] = translation
    return translated_bytes(original, translations, source, target)


def original_of(library: Library, project: Project, document: Document) -> Original:
    return read_bytes(document.name, file_bytes(library, document.id), project.job.target_language)


def client_comments(library: Library, document_id: int) -> dict[int, tuple[Remark, ...]]:
    found = library.connection.execute(
        "SELECT segment_id, text, comments.author, created FROM comments CROSS JOIN segments AS s ON s.id = segment_id "
        "WHERE document_id = ? AND for_client ORDER BY segment_id, comments.id",
        (document_id,),
    )
    groups = groupby(found, lambda columns: columns[0])
    return {segment_id: tuple(Remark(*columns[1:]) for columns in group) for segment_id, group in groups}


def translation_of(segment: Row, comments: Sequence[Remark]) -> Translation:
    """The translator's own lock is a working aid, and is not passed on."""
    match = None if segment.origin is Origin.PERSON or segment.origin.is_machine else segment.match
    status, author = segment.unlocked_status or segment.status, segment.author if segment.touched else ""
    return Translation(segment.target, status, segment.origin, match, tuple(comments), author)


def _change(unit: Unit, segment: Row, comments: Sequence[Remark], bilingual: bool) -> Translation | None:
    """None where the file is to stay as it is."""
    translation = translation_of(segment, comments)
    supplied = unit.target or Text()
    if unit.status is Status.LOCKED:
        return None
    if segment.target.is_blank:
        # A translation that came with the file and was deleted must not come back.
        cleared = segment.touched and not supplied.is_blank
        return (
            Translation(Text(), Status.NEW, comments=tuple(comments)) if bilingual and (cleared or comments) else None
        )
    as_supplied = Status.DRAFT if unit.status is Status.NEW else unit.status
    return None if (segment.target, translation.status, comments) == (supplied, as_supplied, ()) else translation


def _reads_as_before(original: Original, stored: Mapping[int, Unit], language: str) -> bool:
    """A later release may read the same file differently."""
    known = {unit.address: (unit.source, unit.divisible) for unit in stored.values()}
    now = {
        unit.address: (unit.source, unit.divisible)
        for unit in original.units
        if unit.address in known or cut(unit, language)
    }
    return known == now
