"""Indexing a project's memories and reference files by meaning, and finding examples in them."""

from functools import cache
from typing import TYPE_CHECKING

from dragoman.library.database import Library
from dragoman.operations.editor.answers import UsageExample, provenance
from dragoman.operations.editor.highlights import Look, styled_line
from dragoman.projects.project import Project
from dragoman.projects.segments import rows
from dragoman_messages.errors import DragomanError
from dragoman_models.catalogue import ENCODER
from dragoman_models.installed import find_installed

if TYPE_CHECKING:
    from dragoman.alignment.aligner import Aligner
    from dragoman.memory.meaning import MeaningSearch

_INDEXED_AT_ONCE = 24  # the segment that is being typed waits for one such batch at most


class ExampleService:
    """Without the encoder it does nothing."""

    def __init__(self, library: Library, project: Project, encoder: "Aligner") -> None:
        from dragoman.projects.examples import open_sources

        self._library, self._encoder = library, encoder
        self._languages = project.job.source_language, project.job.target_language
        self._sources = cache(lambda: open_sources(library, project))
        self._left = 0
        self._has_failed = False

    def find_examples(self, segment_id: int) -> list[UsageExample]:
        """Return the passages that are nearest in meaning to a segment's source."""
        plains = [row.source.spaced() for row in rows(self._library, [segment_id])]
        if not (plains and find_installed(ENCODER)):
            return []
        try:
            (examples,) = self._search().find(plains)
        except DragomanError:  # the Models screen and the drafts tell of an encoder that does not run
            return []
        return [
            UsageExample(
                styled_line(source, Look.MUTED, self._languages[0]) if source else None,
                styled_line(target, language=self._languages[1]),
                provenance(found_in, entry) if entry else (found_in,),
            )
            for _, source, target, found_in, entry in examples
        ]

    def index_examples(self) -> tuple[int, int]:
        """Index a few texts. Return how many, and how many are left."""
        if self._has_failed or not find_installed(ENCODER):
            return 0, 0
        try:
            search = self._search()
            done = search.index_some(_INDEXED_AT_ONCE)
        except (DragomanError, OSError):
            self._has_failed = True
            raise
        # Counting a large memory takes longer than indexing a batch.
        self._left = self._left - done if 0 < done < self._left else search.unindexed()
        return done, self._left

    def _search(self) -> "MeaningSearch":
        from dragoman.memory.meaning import MeaningSearch

        return MeaningSearch(self._sources().by_meaning(), self._encoder.meanings)
