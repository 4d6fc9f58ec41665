"""Checking that a document's translations fit their shapes, cells and slides."""

from dragoman.library.database import Library
from dragoman.projects.checks.checking import record_job_findings
from dragoman.projects.documents import ProjectDocument, stored_units
from dragoman.projects.files import file_bytes
from dragoman.projects.filtering import Filter, segment_ids
from dragoman.projects.project import Project
from dragoman.projects.segments import rows
from dragoman.quality.findings import Finding
from dragoman.quality.fit import MEASURED_FORMATS, fit_findings
from dragoman_messages.progress import Notify, no_notice


def check_fit(
    library: Library, project: Project, document: ProjectDocument, translated: bytes, notify: Notify = no_notice
) -> None:
    """Measure the document as it was written, and give each segment of a paragraph what is found of it."""
    if document.format not in MEASURED_FORMATS:
        return
    found: dict[int, list[Finding]] = {}
    original = file_bytes(library, document.id)
    if by_address := fit_findings(original, translated, document.format, document.name, notify):
        with library.snapshot():
            units = stored_units(library, document.id)
            segments = rows(library, segment_ids(library, project.id, Filter(document.id)))
            found = {it.id: by_address[address] for it in segments if (address := units[it.unit].address) in by_address}
    record_job_findings(library, project.id, [document.id], "fit", found)
