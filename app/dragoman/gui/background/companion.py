"""A process that helps with the words under the cursor. It has nothing else to do, so no answer waits for a draft."""

from collections.abc import Iterator

from dragoman.alignment.tags import place_tags
from dragoman.assistance import alternatives
from dragoman.assistance.completion import LEAST_MATCH, Completer, legs_for_typing
from dragoman.assistance.linking import Link, word_links
from dragoman.assistance.suggestions import Choice, Completion
from dragoman.library.database import Library
from dragoman.pipeline.pipeline import Pipeline
from dragoman.projects.drafts.preparing import missing_models
from dragoman.projects.project import get_project
from dragoman.projects.resources import open_memories, open_terminology
from dragoman.projects.segments import row, rows
from dragoman.text.tagged import Text
from dragoman.text.words import Word
from dragoman_engines.contract import Priority
from dragoman_messages.errors import DragomanError
from dragoman_messages.progress import Notify
from dragoman_models.catalogue import ENCODER
from dragoman_models.installed import find_installed

_NEARBY = 100  # segments on each side, whose words may come again


class Companion:
    """It never downloads: without its models, the memory and the glossary still complete."""

    def __init__(self, project_id: int, notify: Notify) -> None:
        self._library = Library()
        project = get_project(self._library, project_id)
        self._memories = open_memories(self._library, project)
        self._terminology = open_terminology(self._library, project)
        self._machines = Pipeline(project.job, self._memories, self._terminology, priority=Priority.CURRENT).machines
        self._in_hand: tuple[object, Completer] | None = None
        self._has_failed = False

    def complete(self, segment_id: int, typed: Text) -> Iterator[Completion]:
        try:
            yield from self._completer(segment_id).complete(typed)
        except DragomanError:
            # A model that fails is reported once, and not at every key.
            self._has_failed, self._in_hand = True, None
            raise

    def alternatives(self, segment_id: int, target: Text, word: Word) -> list[Choice]:
        completer = self._completer(segment_id)
        return alternatives.alternatives(completer, target, word, self.links(completer.source.plain, target.plain))

    def rewritten(self, segment_id: int, target: Text, word: Word, choice: Choice) -> Text:
        return alternatives.rewritten(self._completer(segment_id), target, word, choice)

    def links(self, source: str, target: str) -> list[Link]:
        if not find_installed(ENCODER):
            return []
        (alignment,) = self._machines.aligner.align([(source, target)], Priority.CURRENT)
        return word_links(alignment)

    def with_tags(self, source: Text, target: Text) -> Text | None:
        """For a match that was stored without them."""
        if not find_installed(ENCODER):
            return None
        ((tagged, _),) = place_tags([(source, target)], self._machines.aligner, Priority.CURRENT)
        return tagged

    def _completer(self, segment_id: int) -> Completer:
        segment = row(self._library, segment_id)
        key = segment_id, segment.source, self._terminology.revision()
        if not self._in_hand or self._in_hand[0] != key:
            nearby = rows(self._library, range(segment_id - _NEARBY, segment_id + _NEARBY))
            written = [one.target.plain for one in nearby if one.document_id == segment.document_id and one.is_finished]
            matches = self._memories.search(segment.source, minimum=LEAST_MATCH)
            job = self._machines.job
            has_models = job.uses_models and not self._has_failed and not missing_models(job)
            legs = legs_for_typing(self._machines) if has_models else []
            self._in_hand = key, Completer(self._machines, legs, segment.source, matches, written)
        return self._in_hand[1]
