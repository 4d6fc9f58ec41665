"""Search by meaning in a project: its memories, and those of its reference files that are in the target language."""

from functools import partial

from dragoman.formats.reading import read_stored
from dragoman.library.database import Library
from dragoman.memory.index_files import reference_stem
from dragoman.memory.reference_documents import ReferenceDocument, sentences_of
from dragoman.pipeline.references import SeveralMemories
from dragoman.projects.files import FileRole, StoredFile, file_bytes, files_of
from dragoman.projects.project import Project
from dragoman.projects.resources import open_memories
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, no_notice


def open_sources(library: Library, project: Project) -> SeveralMemories:
    """Open the memories and reference files together. The files are read when they are first searched."""
    return SeveralMemories([open_memories(library, project)], _ReferenceFiles(library, project).documents)


class _ReferenceFiles:
    """Keeps the sentences of a project's reference files, which are stored nowhere but in the files themselves."""

    def __init__(self, library: Library, project: Project) -> None:
        self._library, self._project = library, project
        self._documents: dict[StoredFile, ReferenceDocument | None] = {}

    def documents(self) -> list[ReferenceDocument]:
        """Return the searchable reference files that the project has now."""
        known = self._documents
        self._documents = {each: known[each] if each in known else self._read(each) for each in self._files()}
        return list(filter(None, self._documents.values()))

    def _files(self) -> list[StoredFile]:
        return files_of(self._library, self._project.id, FileRole.REFERENCE)

    def _has(self, stored: StoredFile) -> bool:
        return stored in self._files()

    def _read(self, stored: StoredFile) -> ReferenceDocument | None:
        library, language = self._library, self._project.job.target_language
        if not (sentences := searchable(stored.name, file_bytes(library, stored.id), language)):
            return None
        stem = reference_stem(library, self._project.uid, stored.id)
        return ReferenceDocument(library, stem, stored.name, sentences, language, partial(self._has, stored))


def searchable(name: str, data: bytes, language: str, notify: Notify = no_notice) -> list[str]:
    """Return a reference file's sentences. A picture, or a style guide in the source language, has none."""
    try:
        return sentences_of(read_stored(name, data, language), language)
    except (DragomanError, RecursionError) as error:
        notify(Message("projects.reference-not-searched", name=name, error=error))
        return []
