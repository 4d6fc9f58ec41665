"""Comments on a segment, private or for the client."""

import time
from dataclasses import dataclass
from itertools import groupby

from dragoman.formats.units import Remark
from dragoman.library.database import Library
from dragoman.library.rows import read_row
from dragoman.projects.changes import Changed
from dragoman.projects.steps import Step, segment_step
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message


@dataclass(frozen=True, slots=True)
class Comment:
    id: int
    text: str
    for_client: bool  # only these ever leave the library
    author: str
    created: float


def comments_on(library: Library, segment_id: int) -> list[Comment]:
    found = library.connection.execute(
        "SELECT id, text, for_client, author, created FROM comments WHERE segment_id = ? ORDER BY id", (segment_id,)
    )
    return [Comment(number, text, bool(for_client), *signed) for number, text, for_client, *signed in found]


def client_comments(library: Library, document_id: int) -> dict[int, tuple[Remark, ...]]:
    """Return a document's comments for the client, by the ids of their segments."""
    found = library.connection.execute(
        "SELECT segment_id, text, comments.author, created FROM comments CROSS JOIN segments AS s ON s.id = segment_id "
        "WHERE document_id = ? AND for_client ORDER BY segment_id, comments.id",
        (document_id,),
    )
    groups = groupby(found, lambda columns: columns[0])
    return {segment_id: tuple(Remark(*columns[1:]) for columns in group) for segment_id, group in groups}


def add_comment(library: Library, segment_id: int, text: str, *, for_client: bool = False) -> Changed:
    if not text.strip():
        raise DragomanError("projects.empty-comment")
    with segment_step(library, segment_id, Message("projects.step.comment")) as (edit, _):
        insert_comment(edit, segment_id, Remark(text, edit.author), for_client=for_client)
    return edit.changed


def insert_comment(edit: Step, segment_id: int, comment: Remark, *, for_client: bool = False) -> None:
    signed = {"author": comment.author, "created": time.time()}
    edit.insert("comments", {"segment_id": segment_id, "text": comment.text, "for_client": for_client, **signed})
    edit.report(segment_id)


def change_comment(library: Library, comment_id: int, text: str, *, for_client: bool = False) -> Changed:
    """Change a comment. An empty text deletes it."""
    with library.transaction():
        if not (comment := read_row(library, "comments", comment_id)):
            raise DragomanError("projects.comment-deleted")
        with segment_step(library, comment["segment_id"], Message("projects.step.edit-comment")) as (edit, segment):
            if text.strip():
                edit.update("comments", comment_id, text=text, for_client=for_client)
            else:
                edit.delete("comments", comment_id)
            edit.report(segment.id)
    return edit.changed
