"""A project's terms: those that its glossaries lack, and those that it translates in more than one way."""

from dragoman.glossary.extraction.corpus import Corpus, Segment
from dragoman.glossary.extraction.inconsistencies import Inconsistency, find_inconsistencies
from dragoman.library.database import Library
from dragoman.projects.filtering import segment_ids
from dragoman.projects.project import Project
from dragoman.projects.segments import rows
from dragoman_models.progress import Notify, Progress, no_notice, no_progress


def project_corpus(library: Library, project: Project, *, drafts: bool = False) -> Corpus:
    """A draft's wording is nobody's choice of term yet, so it counts only with `drafts`."""
    segments = [
        Segment(row.source.spaced(), row.target.spaced() if drafts or row.is_finished else "", row.id)
        for row in rows(library, segment_ids(library, project.id))
    ]
    return Corpus(project.job.source_language, project.job.target_language, segments)


def inconsistent_terms(
    library: Library, project: Project, progress: Progress = no_progress, notify: Notify = no_notice
) -> list[Inconsistency]:
    return find_inconsistencies(project_corpus(library, project, drafts=True), progress, notify)
