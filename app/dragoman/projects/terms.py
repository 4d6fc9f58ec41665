"""A project's segments as texts to take terms from."""

from dragoman.glossary.extraction.corpus import Corpus, Segment
from dragoman.library.database import Library
from dragoman.projects.filtering import segment_ids
from dragoman.projects.project import Project
from dragoman.projects.segments import rows


def project_corpus(library: Library, project: Project, *, drafts: bool = False) -> Corpus:
    """A draft's wording is nobody's choice of term yet, so it counts only with `drafts`."""
    segments = [
        Segment(row.source.spaced(), row.target.spaced() if drafts or row.is_finished else "", row.id)
        for row in rows(library, segment_ids(library, project.id))
    ]
    return Corpus(project.job.source_language, project.job.target_language, segments)
