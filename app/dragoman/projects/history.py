"""A segment's past: its earlier targets, and the draft that it began as."""

from dataclasses import dataclass

from dragoman.formats.units import Origin, Status
from dragoman.library.database import Library
from dragoman.text.storage import unpack_text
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
    """The latest first."""
    found = library.connection.execute(
        "SELECT target, target_tags, status, origin, author, edited FROM history WHERE segment_id = ? ORDER BY id DESC",
        (segment_id,),
    )
    return [
        EarlierTarget(unpack_text(plain, tags), Status(status), Origin(origin), author, edited)
        for plain, tags, status, origin, author, edited in found
    ]


def first_draft(library: Library, segment_id: int) -> FirstDraft | None:
    found = library.connection.execute(
        "SELECT target, target_tags, origin, match, risk, flagged, prompt FROM drafts WHERE segment_id = ?",
        (segment_id,),
    ).fetchone()
    if not found:
        return None
    plain, tags, origin, match, risk, flagged, prompt = found
    return FirstDraft(unpack_text(plain, tags), Origin(origin), match, risk, bool(flagged), prompt)
