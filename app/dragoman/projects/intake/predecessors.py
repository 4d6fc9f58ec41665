"""What a segment was before a new version of its document changed its source."""

from typing import NamedTuple

from dragoman.library.database import Library
from dragoman.text.storage import unpack_text
from dragoman.text.tagged import Text


class Predecessor(NamedTuple):
    source: Text
    target: Text


def translated_predecessors(library: Library, segment_id: int) -> list[Predecessor]:
    """The latest first."""
    found = library.connection.execute(
        "SELECT source, source_tags, target, target_tags FROM predecessors WHERE segment_id = ? AND target != '' "
        "ORDER BY id DESC",
        (segment_id,),
    )
    return [Predecessor(unpack_text(*columns[:2]), unpack_text(*columns[2:])) for columns in found]
