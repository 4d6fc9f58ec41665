"""Taking terms from a project's segments."""

from dragoman.glossary.concepts import Concept, Term
from dragoman.glossary.editing import add_term
from dragoman.glossary.extraction.corpus import Corpus, CorpusSegment
from dragoman.library.database import Library
from dragoman.library.policies import Provenance
from dragoman.projects.filtering import segment_ids
from dragoman.projects.project import Project
from dragoman.projects.resources import written_glossary
from dragoman.projects.segments import rows


def project_corpus(library: Library, project: Project, *, drafts: bool = False) -> Corpus:
    """Return the project's text for term extraction. A draft's wording counts only with `drafts`."""
    provenance = Provenance(project.id)
    segments = [
        CorpusSegment(row.source.spaced(), row.target.spaced() if drafts or row.is_finished else "", row.id, provenance)
        for row in rows(library, segment_ids(library, project.id))
    ]
    return Corpus(*project.job.languages, segments)


def project_terms(project: Project, source: str, target: str) -> tuple[Term, Term]:
    """Return words of the project's text as terms, which keep its policy and are purged with it."""
    job, provenance = project.job, Provenance(project.id)
    source_term = Term(source, job.source_language, provenance=provenance)
    return source_term, Term(target, job.target_language, provenance=provenance)


def add_project_term(library: Library, project: Project, source: str, target: str) -> Concept:
    """Add words of the project's text to the glossary that takes its new terms."""
    return add_term(library, written_glossary(library, project), *project_terms(project, source, target))
