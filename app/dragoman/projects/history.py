"""A segment's past: its earlier targets, and the draft that it began as."""

from dataclasses import dataclass

from dragoman.formats.units import Origin, Status
from dragoman.library.database import Library
from dragoman.pipeline.job import Draft
from dragoman.projects.segments import Row
from dragoman.text.storage import pack_tags, unpack_text
from dragoman.text.tagged import Text


@dataclass(frozen=True, slots=True)
class EarlierTarget:
    target: Text
    status: Status
    origin: Origin
    author: str  # empty for the pipeline's and the file's
    edited: float | None


@dataclass(frozen=True, slots=True)
class FirstDraft:
    """What the pipeline offered before a person changed it."""

    target: Text
    origin: Origin
    match: int | None
    risk: float | None
    flagged: bool
    prompt: str


def history_of(library: Library, segment_id: int) -> list[EarlierTarget]:
    """Return a segment's earlier targets, the latest first."""
    found = library.connection.execute(
        "SELECT target, target_tags, status, origin, author, edited FROM history WHERE segment_id = ? ORDER BY id DESC",
        (segment_id,),
    )
    return [
        EarlierTarget(unpack_text(plain, tags), Status(status), Origin(origin), author, edited)
        for plain, tags, status, origin, author, edited in found
    ]


def record_history(library: Library, row: Row) -> None:
    """Add a segment's present target to its history."""
    if not row.target.is_blank:
        library.connection.execute(
            "INSERT INTO history VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            (row.id, row.target.plain, pack_tags(row.target), row.status, row.origin, row.author, row.edited),
        )


def had_target(library: Library, segment_id: int, target: Text, *, confirmed: bool = False) -> bool:
    """Tell whether the segment has had this wording before or, with `confirmed`, was confirmed with it."""
    query = "SELECT 1 FROM history WHERE segment_id = ? AND target = ?"
    if confirmed:
        query += " AND status IN ('confirmed', 'reviewed')"
    return library.connection.execute(query, (segment_id, target.plain)).fetchone() is not None


def keep_first_draft(library: Library, segment_id: int, target: Text, draft: Draft) -> None:
    facts = draft.origin, draft.match, draft.risk, draft.flagged, draft.prompt
    statement = "INSERT OR REPLACE INTO drafts VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
    library.connection.execute(statement, (segment_id, target.plain, pack_tags(target), *facts))


def erase_prompts(library: Library) -> None:
    """Erase the prompts of all projects' drafts, also those that undo would bring back."""
    execute = library.connection.execute
    execute("UPDATE drafts SET prompt = '' WHERE prompt != ''")
    execute("UPDATE step_rows SET content = json_replace(content, '$.prompt', '') WHERE table_name = 'drafts'")


def first_draft(library: Library, segment_id: int) -> FirstDraft | None:
    found = library.connection.execute(
        "SELECT target, target_tags, origin, match, risk, flagged, prompt FROM drafts WHERE segment_id = ?",
        (segment_id,),
    ).fetchone()
    if not found:
        return None
    plain, tags, origin, match, risk, flagged, prompt = found
    return FirstDraft(unpack_text(plain, tags), Origin(origin), match, risk, bool(flagged), prompt)
