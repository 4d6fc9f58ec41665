"""A project's target languages, seen together: their progress, their places, and whether their documents agree."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from dragoman.formats.paired_files import source_file
from dragoman.formats.table import WORD_PAIR, format_of, is_document_name
from dragoman.library.database import Library
from dragoman.projects.documents import ProjectDocument, Tally, list_documents, tally
from dragoman.projects.files import file_bytes
from dragoman.projects.owners import IDS_OF_LANGUAGES
from dragoman.projects.project import Project
from dragoman.projects.segments import row
from dragoman.projects.steps import next_steps, undo
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_models.languages import language_name

_SAME_PLACE = """
    SELECT s.id FROM segments AS s JOIN units AS u ON u.document_id = s.document_id AND u.number = s.unit
    WHERE s.document_id = ?1
    ORDER BY u.source IS NOT (SELECT source FROM units WHERE document_id = ?2 AND number = ?3),
        abs(s.unit - ?3), s.span_start > ?4, abs(s.span_start - ?4)
    LIMIT 1
"""
_RENAMED = """
    SELECT now.name, other.name FROM documents AS now JOIN documents AS other USING (project_id, position)
    WHERE project_id = ? AND now.shown AND NOT other.shown
"""


def name_of(project: Project) -> str:
    """Return the name of this one's target language."""
    return language_name(project.job.target_language)


def tally_together(library: Library, project_id: int) -> Tally:
    """Count the segments and words of all the project's target languages together."""
    total = Tally()
    for (each,) in library.connection.execute(IDS_OF_LANGUAGES, (project_id,)).fetchall():
        counted = tally(library, each)
        total.segments += counted.segments
        total.words += counted.words
        total.flagged += counted.flagged
    return total


def same_place(library: Library, segment_id: int, other: Project) -> int | None:
    """Return the segment of another language that has this one's first words, however either was split or merged."""
    segment = row(library, segment_id)
    own, theirs = list_documents(library, segment.project_id), list_documents(library, other.id)
    at = [each.id for each in own].index(segment.document_id)
    # Bilingual files often have the language in their names.
    documents = [each for each in theirs if each.name == own[at].name] or theirs[at : at + 1]
    values = documents[0].id if documents else None, segment.document_id, segment.unit, segment.span.start
    found = library.connection.execute(_SAME_PLACE, values).fetchone()
    return int(found[0]) if found else None


def differences(library: Library, languages: Sequence[Project]) -> list[Message]:
    """Name the documents that some languages lack, or have in another version. Bilingual files are each one's own."""
    if len(languages) < 2:
        return []
    held = {each: list_documents(library, each.id) for each in languages}
    empty = [each for each in languages if not held[each]] if any(held.values()) else []
    found = [Message("languages.no-documents", language=name_of(each)) for each in empty]
    copies: dict[str, dict[Project, ProjectDocument]] = {}
    for project, documents in held.items():
        for document in documents:
            copies.setdefault(_source_name(library, document), {})[project] = document
    for name, having in copies.items():
        having |= other_versions(library, languages, name)
        if name != max(names := {_source_name(library, each) for each in having.values()}):
            continue  # it is told once, under its other name
        lacking = [name_of(each) for each in languages if held[each] and each not in having]
        digests = {
            hashlib.blake2b(source_file(name, file_bytes(library, each.id)).data).digest() for each in having.values()
        }
        differs = len(digests) > 1 or len(names) > 1
        if (lacking or differs) and not _is_bilingual(library, next(iter(having.values()))):
            if lacking:
                found.append(Message("languages.missing-document", document=name, languages=lacking))
            if differs:
                found.append(Message("languages.differing", document=name, languages=list(map(name_of, having))))
    return found


def other_versions(library: Library, languages: Sequence[Project], name: str) -> dict[Project, ProjectDocument]:
    """Return the document of each language that lacks this name, but has it under that of another version."""
    renamed = [pair for each in languages for pair in library.connection.execute(_RENAMED, (each.id,))]
    held = {each: {document.name: document for document in list_documents(library, each.id)} for each in languages}
    # Two names that one language has side by side are two documents.
    pairs = (pair for pair in renamed if name in pair and not any(set(pair) <= names.keys() for names in held.values()))
    others = {other for pair in pairs for other in pair}
    return {each: names[other] for each, names in held.items() if name not in names for other in others & names.keys()}


def undo_in(library: Library, languages: Sequence[Project], label: str) -> list[Project]:
    """Undo the latest step of each language, if its label has this code. Return the languages where it has another."""
    others = []
    for project in languages:
        with library.transaction():
            if (latest := next_steps(library, project.id)[0]) and latest.code == label:
                undo(library, project.id)
            else:
                others.append(project)
    return others


def language_folder(output: Path | None, project: Project) -> Path:
    """Return the folder for one language's part of a delivery."""
    if output and not output.is_dir() and (output.exists() or is_document_name(output.name)):
        raise DragomanError("languages.not-a-folder", path=output)
    return (output or Path()) / project.job.target_language


def _source_name(library: Library, document: ProjectDocument) -> str:
    """Return the name by which the other languages know a document, as a Word pair has that of its translation."""
    is_pair = document.format == WORD_PAIR.name
    return source_file(document.name, file_bytes(library, document.id)).name if is_pair else document.name


def _is_bilingual(library: Library, document: ProjectDocument) -> bool:
    name, data = source_file(document.name, file_bytes(library, document.id))
    try:
        return format_of(name, data).open(data).bilingual
    except DragomanError:
        return False
