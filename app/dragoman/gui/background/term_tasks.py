"""What the window asks about terms, in a job's process. Each gives the models to offer first, if it lacks any."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from dragoman.glossary.extraction.candidates import Candidate
    from dragoman.glossary.extraction.corpus import Corpus
    from dragoman.glossary.extraction.inconsistencies import Inconsistency
    from dragoman.operations.context import JobContext
    from dragoman.projects.project import Project
    from dragoman_models.catalogue import Entry


class Texts(NamedTuple):
    """Files and memories' ids, or else a project's documents."""

    named: tuple[Path | int, ...] = ()
    source_language: str | None = None
    target_language: str | None = None
    project: "Project | None" = None


class Proposed(NamedTuple):
    candidates: "list[Candidate]"
    source_language: str
    target_language: str | None


def propose_terms(
    texts: Texts, glossary_ids: Sequence[int], limit: int, errand: "JobContext", *, offered: bool
) -> "Proposed | Entry":
    from dragoman.glossary.extraction.accepting import is_in_glossaries
    from dragoman.glossary.extraction.candidates import find_candidates
    from dragoman.pipeline.files.corpora import read_corpus
    from dragoman.projects.terms import project_corpus

    if texts.project:
        corpus = project_corpus(errand.library, texts.project)
    else:
        corpus = read_corpus(errand.library, *texts[:3], errand.progress, errand.notify)
    if not offered and (missing := _missing(corpus)):
        return missing
    is_known = partial(is_in_glossaries, errand.library, glossary_ids, corpus.source_language)
    candidates = find_candidates(corpus, errand.progress, errand.notify, limit=limit, is_known=is_known)
    return Proposed(candidates, corpus.source_language, corpus.target_language)


def inconsistent_terms(project: "Project", errand: "JobContext", *, offered: bool) -> "list[Inconsistency] | Entry":
    from dragoman.glossary.extraction.inconsistencies import find_inconsistencies
    from dragoman.projects.terms import project_corpus

    corpus = project_corpus(errand.library, project, drafts=True)
    if not offered and (missing := _missing(corpus)):
        return missing
    return find_inconsistencies(corpus, errand.progress, errand.notify)


def _missing(corpus: "Corpus") -> "Entry | None":
    from dragoman_models.installing import companions

    return next(iter(companions()), None) if corpus.is_translated else None
