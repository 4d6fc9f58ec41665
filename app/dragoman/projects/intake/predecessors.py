"""What a segment was before a new version of its document changed its source."""

from typing import NamedTuple

from dragoman.library.database import Library
from dragoman.library.rows import insert
from dragoman.text.storage import pack_tags, unpack_text
from dragoman.text.tagged import Text


class Predecessor(NamedTuple):
    source: Text
    target: Text


def translated_predecessors(library: Library, segment_id: int) -> list[Predecessor]:
    """Return the segment's earlier sources that had a translation, the latest first."""
    found = library.connection.execute(
        "SELECT source, source_tags, target, target_tags FROM predecessors WHERE segment_id = ? AND target != '' "
        "ORDER BY id DESC",
        (segment_id,),
    )
    return [Predecessor(unpack_text(*columns[:2]), unpack_text(*columns[2:])) for columns in found]


def add_predecessor(library: Library, segment_id: int, known_as: int, source: Text, target: Text) -> None:
    texts = {"source": source.plain, "source_tags": pack_tags(source)}
    texts |= {"target": target.plain, "target_tags": pack_tags(target)}
    insert(library, "predecessors", {"segment_id": segment_id, "known_as": known_as, **texts})


def earlier_sources(library: Library, project_id: int) -> list[tuple[int, int, Text]]:
    """Return for each predecessor in a project its segment's id, the id under which it went out, and its source."""
    query = """SELECT segment_id, known_as, p.source, p.source_tags FROM predecessors AS p
        CROSS JOIN segments AS s ON s.id = segment_id CROSS JOIN documents AS d ON d.id = document_id
        WHERE project_id = ? AND shown ORDER BY p.id"""
    found = library.connection.execute(query, (project_id,))
    return [(segment_id, known_as, unpack_text(*source)) for segment_id, known_as, *source in found]
