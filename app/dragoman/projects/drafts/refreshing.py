"""Finding the untouched drafts that a confirmation or a new term has put out of date.

Hand the ids to pretranslation.redraft. They come nearest first, which is the order in which they will be read.
"""

from typing import TYPE_CHECKING

from rapidfuzz import fuzz, process

from dragoman.library.database import Library
from dragoman.memory.score import similarity
from dragoman.projects.filtering import document_ids
from dragoman.projects.project import Project
from dragoman.projects.resources import attached_memories
from dragoman.projects.segments import Row, rows
from dragoman.text.storage import unpack_text

if TYPE_CHECKING:
    from dragoman.glossary.matching import Terminology

MINIMUM_MATCH = 60  # below this, a match seldom changes a draft

_ALIKE_IN_LETTERS = 50  # a quick sieve before the real score
_STEM_LETTERS = 3


def drafts_with_better_match(library: Library, project: Project, confirmed: Row) -> list[int]:
    """Return the later drafts that the confirmed segment matches at least as well as their own match did."""
    penalty = sum(memory.penalty for memory in attached_memories(library, project.id) if memory.written)
    length = len(confirmed.source.plain)
    drafts = _untouched(library, project, confirmed, f"length(source) BETWEEN {length // 3} AND {length * 3}")
    sources = [plain.lower() for _, plain, _, _ in drafts]
    alike = process.extract(
        confirmed.source.plain.lower(), sources, scorer=fuzz.ratio, score_cutoff=_ALIKE_IN_LETTERS, limit=None
    )
    language = project.job.source_language
    return [
        segment_id
        for segment_id, plain, tags, match in (drafts[at] for at in sorted(at for _, _, at in alike))
        if similarity(unpack_text(plain, tags), confirmed.source, language) - penalty >= max(MINIMUM_MATCH, match or 0)
    ]


def drafts_against_term(
    library: Library, project: Project, terminology: "Terminology", source_term: str, after: Row | None = None
) -> list[int]:
    """Return the drafts that have the term in their source, and lack its translation or use a forbidden one."""
    stem = max(source_term.lower().split(), key=len, default="")[:_STEM_LETTERS]
    concepts = {hit.concept.id for hit in terminology.find(source_term)}
    ids = [segment_id for segment_id, plain, _, _ in _untouched(library, project, after) if stem in plain.lower()]
    outdated = []
    for row in rows(library, ids):
        hits = [hit for hit in terminology.find(row.source.plain) if hit.concept.id in concepts]
        target = row.target.plain
        if hits and (terminology.find_missing(hits, target) or terminology.find_forbidden(hits, target)):
            outdated.append(row.id)
    return outdated


def _untouched(
    library: Library, project: Project, after: Row | None, condition: str = "1"
) -> list[tuple[int, str, str, int | None]]:
    documents = document_ids(library, project.id)
    if after and after.document_id not in documents:
        return []
    drafts = []
    for document_id in documents[documents.index(after.document_id) if after else 0 :]:
        start = (after.unit, after.span.start) if after and after.document_id == document_id else (-1, 0)
        drafts += library.connection.execute(
            "SELECT id, source, source_tags, match FROM shown_segments "
            "WHERE document_id = ? AND (unit, span_start) > (?, ?) AND NOT touched AND NOT follows "
            f"AND status = 'draft' AND {condition} ORDER BY unit, span_start",
            (document_id, *start),
        ).fetchall()
    return drafts
