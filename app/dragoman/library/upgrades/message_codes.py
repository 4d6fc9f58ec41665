"""From format 3 to 4: reasons, findings, warnings and the names of steps may hold a message with its code.

The English that is there stays as it is, but for the reasons that Dragoman itself gives a meaning.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sqlite_utils import Database

_WITHDRAWN = "the wording of its match was withdrawn"
_CODED = f'{{"text":"{_WITHDRAWN}","code":"projects.match-withdrawn"}}'


def code_reasons(database: "Database") -> None:
    """Convert the segments, their earlier states that undo would bring back, and the view that shows them."""
    database.execute("UPDATE segments SET reason = ? WHERE reason = ?", (_CODED, _WITHDRAWN))
    database.execute(
        "UPDATE step_rows SET content = json_set(content, '$.reason', ?) "
        "WHERE table_name = 'segments' AND json_extract(content, '$.reason') = ?",
        (_CODED, _WITHDRAWN),
    )
    query = database["shown_segments"].schema.partition(" AS")[2]
    database.create_view("shown_segments", query.replace("'repeats a confirmed segment'", "''"), replace=True)
