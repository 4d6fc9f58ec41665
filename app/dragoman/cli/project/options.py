"""What the project commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Annotated

import typer

from dragoman.cli.opening import job_context, opened_library
from dragoman.library.database import Library
from dragoman.operations.context import JobContext
from dragoman.projects.documents import find_document
from dragoman.projects.project import Project, find_languages, find_project

Name = Annotated[str, typer.Argument(metavar="PROJECT", help="The project's name.")]
Ids = Annotated[
    list[int] | None, typer.Argument(metavar="[ID]...", min=1, max=1 << 62, help="As project segments shows them.")
]
SegmentId = Annotated[int, typer.Argument(metavar="ID", min=1, max=1 << 62, help="As project segments shows it.")]
OneDocument = Annotated[str | None, typer.Option("--document", metavar="NAME", help="Only this document.")]

# The value of --to, which each_language.py gives to every command that works on a project.
chosen_language: ContextVar[str | None] = ContextVar("chosen_language", default=None)


@contextmanager
def opened(name: str, *, writing: bool = True) -> Iterator[tuple[Library, Project]]:
    with opened_library(writing=writing) as library:
        yield library, find_project(library, name, chosen_language.get())


@contextmanager
def project_job(name: str, *, writing: bool = True) -> Iterator[tuple[JobContext, Project]]:
    """Open a project for an operation that shows progress."""
    with job_context(writing=writing) as context:
        yield context, find_project(context.library, name, chosen_language.get())


@contextmanager
def languages_job(name: str, *, writing: bool = True) -> Iterator[tuple[JobContext, list[Project]]]:
    """Open a project in all its target languages, or in the one that --to names."""
    with job_context(writing=writing) as context:
        yield context, find_languages(context.library, name, chosen_language.get())


def document_id(library: Library, project: Project, name: str | None) -> int | None:
    return find_document(library, project.id, name).id if name else None
