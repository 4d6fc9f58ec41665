"""Indexing a project's memories and reference files by meaning, and finding examples in them."""

from contextlib import suppress
from functools import cache

from dragoman.alignment.aligner import Aligner
from dragoman.gui.background.answers import Example, provenance
from dragoman.gui.marks import Look, whole
from dragoman.library.database import Library
from dragoman.memory.meaning import MeaningSearch
from dragoman.projects.examples import open_sources
from dragoman.projects.project import Project
from dragoman.projects.segments import rows
from dragoman_messages.errors import DragomanError
from dragoman_models.catalogue import ENCODER
from dragoman_models.installed import find_installed

_INDEXED_AT_ONCE = 24  # the segment that is being typed waits for one such lot at most


class Searcher:
    """It never downloads: without the encoder it does nothing."""

    def __init__(self, library: Library, project: Project, encoder: Aligner) -> None:
        self._library, self._encoder = library, encoder
        self._languages = project.job.source_language, project.job.target_language
        self._sources = cache(lambda: open_sources(library, project))
        self._left = 0
        self._has_failed = False

    def find(self, segment_id: int) -> list[Example]:
        plains = [row.source.spaced() for row in rows(self._library, [segment_id])]
        with suppress(DragomanError):  # the Models screen and the drafts tell of an encoder that does not run
            for examples in self._search().find(plains) if find_installed(ENCODER) else ():
                return [
                    Example(
                        whole(source, Look.MUTED, self._languages[0]) if source else None,
                        whole(target, language=self._languages[1]),
                        provenance(found_in, entry) if entry else found_in,
                    )
                    for _, source, target, found_in, entry in examples
                ]
        return []

    def index(self) -> tuple[int, int]:
        """How many texts it has just indexed, and how many are left."""
        if self._has_failed or not find_installed(ENCODER):
            return 0, 0
        try:
            search = self._search()
            done = search.index_some(_INDEXED_AT_ONCE)
        except (DragomanError, OSError):
            self._has_failed = True
            raise
        # Counting a large memory takes longer than indexing a lot.
        self._left = self._left - done if 0 < done < self._left else search.unindexed()
        return done, self._left

    def _search(self) -> MeaningSearch:
        return MeaningSearch(self._sources().by_meaning(), self._encoder.meanings)
