"""What is kept beside a segment: comments, its earlier targets, and the draft that it began as."""

import time
from dataclasses import dataclass

from dragoman.formats.units import Origin, Status
from dragoman.library.database import Library
from dragoman.projects.changes import Changed
from dragoman.projects.segments import row
from dragoman.projects.steps import step
from dragoman.text.storage import unpack_text
from dragoman.text.tagged import Text
from dragoman_models.errors import DragomanError


@dataclass(frozen=True, slots=True)
class Comment:
    id: int
    text: str
    for_client: bool  # only these ever leave the library
    author: str
    created: float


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


def comments_on(library: Library, segment_id: int) -> list[Comment]:
    found = library.connection.execute(
        "SELECT id, text, for_client, author, created FROM comments WHERE segment_id = ? ORDER BY id", (segment_id,)
    )
    return [Comment(number, text, bool(for_client), *signed) for number, text, for_client, *signed in found]


def add_comment(library: Library, segment_id: int, text: str, *, for_client: bool = False) -> Changed:
    if not text.strip():
        raise DragomanError("the comment is empty")
    with library.transaction(), step(library, row(library, segment_id).project_id, "Comment") as edit:
        signed = {"author": edit.author, "created": time.time()}
        edit.insert("comments", {"segment_id": segment_id, "text": text, "for_client": for_client, **signed})
        edit.segments[segment_id] = None
    return edit.changed


def change_comment(library: Library, comment_id: int, text: str, *, for_client: bool = False) -> Changed:
    """An empty text deletes it."""
    with library.transaction() as connection:
        found = connection.execute("SELECT segment_id FROM comments WHERE id = ?", (comment_id,)).fetchone()
        if not found:
            raise DragomanError("that comment has been deleted")
        with step(library, row(library, found[0]).project_id, "Edit comment") as edit:
            if text.strip():
                edit.update("comments", comment_id, text=text, for_client=for_client)
            else:
                edit.delete("comments", comment_id)
            edit.segments[found[0]] = None
    return edit.changed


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
