"""Laying a project's document out for the preview."""

from typing import TYPE_CHECKING

from dragoman.formats.leaving_out import Omission
from dragoman.formats.table import FORMATS, WORD_PAIR
from dragoman.operations.context import JobContext
from dragoman.projects.documents import ProjectDocument, stored_units
from dragoman.projects.files import file_bytes
from dragoman.projects.project import get_project

if TYPE_CHECKING:
    from dragoman.formats.preview.strips import DocumentPreview

PREVIEWED_FORMATS = frozenset({"DOCX", "PPTX", "XLSX", "ODT", "ODP", "ODS", "HTML", "Markdown", WORD_PAIR.name})


def lay_out_document(context: JobContext, document: ProjectDocument, around: int | None = None) -> "DocumentPreview":
    """Return a document's blocks, with a template for each unit. They hold no target, so no edit outdates them.

    Given a unit's number, it may return only an excerpt around that, where the whole would keep the user waiting.
    """
    from dragoman.formats.preview.building import excerpt_of, preview_of

    library, row = context.library, next(each for each in (*FORMATS, WORD_PAIR) if each.name == document.format)
    job = get_project(library, document.project_id).job
    data, units = file_bytes(library, document.id), stored_units(library, document.id)
    excerpt = None if around is None else excerpt_of(row, data, units, job.languages, around)
    return excerpt or preview_of(row, data, units, job.languages, tuple(map(Omission.parse, job.leave_out)))
