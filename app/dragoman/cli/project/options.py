"""What the project commands share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated

import typer

from dragoman.cli.terminal import notify
from dragoman.library.backups import back_up_if_due
from dragoman.library.database import Library
from dragoman.projects.documents import find_document
from dragoman.projects.project import Project, find_project
from dragoman.projects.segments import Row, row
from dragoman_models.errors import DragomanError

Name = Annotated[str, typer.Argument(metavar="PROJECT")]
SegmentId = Annotated[int, typer.Argument(metavar="ID", min=1, max=1 << 62, help="As project segments shows it.")]
OneDocument = Annotated[str | None, typer.Option("--document", metavar="NAME", help="Only this document.")]


@contextmanager
def opened(name: str, *, writing: bool = True) -> Iterator[tuple[Library, Project]]:
    with Library() as library:
        project = find_project(library, name)
        if writing:
            back_up_if_due(library, notify)
        yield library, project


def document_id(library: Library, project: Project, name: str | None) -> int | None:
    return find_document(library, project.id, name).id if name else None


def own_row(library: Library, project: Project, segment_id: int) -> Row:
    segment = row(library, segment_id)
    if segment.project_id != project.id:
        raise DragomanError(f"segment {segment_id} is not in the project '{project.name}'")
    return segment


def one_line(text: object) -> str:
    return " ".join(str(text).replace("\t", " ").splitlines())


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def some_ids(ids: Sequence[int], most: int = 15) -> str:
    return ", ".join(map(str, ids[:most])) + (f" and {len(ids) - most:,} more" if len(ids) > most else "")
