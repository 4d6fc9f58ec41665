"""The places of a project's segments: finding those that an earlier release did not store, and the outline."""

from typing import NamedTuple

from dragoman.formats.places import NOWHERE, PlaceKind, UnitPlace, unpack_place
from dragoman.library.database import Library
from dragoman.projects.documents import list_documents

_UNPLACED = """
    SELECT id FROM documents AS d WHERE project_id = ? AND shown
    AND (SELECT place IS NULL FROM units WHERE document_id = d.id ORDER BY number DESC LIMIT 1)
"""
_FIRST_SEGMENT = "(SELECT id FROM segments WHERE document_id = ?1 AND unit = number ORDER BY span_start LIMIT 1)"
_HEADINGS = f"""
    SELECT number, {_FIRST_SEGMENT}, place, source FROM units
    WHERE document_id = ?1 AND json_extract(place, '$.kind') IN ('heading', 'title')
"""
_PAGES = f"""
    SELECT number, {_FIRST_SEGMENT}, place FROM (
        SELECT min(number) AS number, place,
            coalesce(json_extract(place, '$.slide'), json_extract(place, '$.sheet')) AS page
        FROM units WHERE document_id = ?1 AND page IS NOT NULL GROUP BY page
    )
"""


class OutlineEntry(NamedTuple):
    """A document, a heading, a slide or a sheet."""

    segment_id: int  # its first
    depth: int
    place: UnitPlace  # none for a document
    text: str


def unplaced_documents(library: Library, project_id: int) -> list[int]:
    """Return the ids of the documents that were stored without their places. It is quick enough for each opening."""
    return [document_id for (document_id,) in library.connection.execute(_UNPLACED, (project_id,))]


def outline_of(library: Library, project_id: int) -> list[OutlineEntry]:
    """Return the headings, slides and sheets in reading order, under their documents if there are several."""
    execute, documents = library.connection.execute, list_documents(library, project_id)
    entries: list[OutlineEntry] = []
    for document in documents:
        first = "SELECT id FROM segments WHERE document_id = ? ORDER BY unit, span_start LIMIT 1"
        for (segment_id,) in execute(first, (document.id,)) if len(documents) > 1 else ():
            entries.append(OutlineEntry(segment_id, 0, NOWHERE, document.name))
        top = int(len(documents) > 1)
        found: dict[int, OutlineEntry] = {}
        titles: dict[int, str] = {}
        for number, segment_id, packed, source in execute(_HEADINGS, (document.id,)):
            place, text = unpack_place(packed), " ".join(source.split())
            if place.slide:
                titles.setdefault(place.slide, text)
            else:
                level = place.level if place.kind is PlaceKind.HEADING else 0
                found[number] = OutlineEntry(segment_id, top + max(level - 1, 0), place, text)
        for number, segment_id, packed in execute(_PAGES, (document.id,)):
            place = unpack_place(packed)
            page = UnitPlace(slide=place.slide, sheet=place.sheet, hidden=place.hidden)
            found[number] = OutlineEntry(segment_id, top, page, titles.get(place.slide, place.sheet))
        entries += [found[number] for number in sorted(found)]
    return entries
