"""Help with the words under the cursor: completions, alternatives, counterparts and tags."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from dragoman.assistance.linking import Link, word_links
from dragoman.assistance.phrase_translation import FoundPhrase, Places, translations_of_phrases
from dragoman.assistance.suggestions import Alternative, Completion
from dragoman.library.database import Library
from dragoman.projects.project import get_project
from dragoman.projects.resources import open_memories, open_terminology
from dragoman.projects.segments import row, rows
from dragoman.text.tagged import Text
from dragoman.text.words import Word
from dragoman_engines.contract import Priority
from dragoman_messages.errors import DragomanError
from dragoman_models.catalogue import ENCODER
from dragoman_models.installed import find_installed

if TYPE_CHECKING:
    from dragoman.assistance.completion import Completer

_NEARBY = 100  # segments on each side, whose words may come again


class CompletionService:
    """Without its models, the memory and the glossary still complete."""

    def __init__(self, project_id: int) -> None:
        from dragoman.pipeline.pipeline import Pipeline

        self._library = Library()
        project = get_project(self._library, project_id)
        self._memories = open_memories(self._library, project)
        self._terminology = open_terminology(self._library, project)
        self._models = Pipeline(project.job, self._memories, self._terminology, priority=Priority.CURRENT).models
        self._last_completer: tuple[object, Completer] | None = None
        self._has_failed = False

    def complete(self, segment_id: int, typed: Text) -> Iterator[Completion]:
        """Yield ever longer continuations of what is typed."""
        try:
            yield from self._completer(segment_id).complete(typed)
        except DragomanError:
            # A model that fails is reported once, and not at every key.
            self._has_failed, self._last_completer = True, None
            raise

    def alternatives(self, segment_id: int, target: Text, word: Word) -> list[Alternative]:
        """Return other ways to go on from a word of the target."""
        from dragoman.assistance.alternatives import alternatives

        completer = self._completer(segment_id)
        return alternatives(completer, target, word, self.links(completer.source.plain, target.plain))

    def rewritten(self, segment_id: int, target: Text, word: Word, choice: Alternative) -> Text:
        """Return the target with the choice in the word's place, and the rest written to suit it."""
        from dragoman.assistance.alternatives import rewritten

        return rewritten(self._completer(segment_id), target, word, choice)

    def links(self, source: str, target: str) -> list[Link]:
        """Return which words of the two sides translate each other."""
        if not find_installed(ENCODER):
            return []
        (alignment,) = self._models.aligner.align([(source, target)], Priority.CURRENT)
        return word_links(alignment)

    def phrase_translations(self, found: list[FoundPhrase]) -> list[Places]:
        """Return where each of a concordance's entries translates the phrase, or nothing without the encoder."""
        return translations_of_phrases(self._models.aligner, found) if find_installed(ENCODER) else []

    def with_tags(self, source: Text, target: Text) -> Text | None:
        """Return the target with the source's tags placed in it, or None if the encoder is not installed."""
        from dragoman.alignment.tags import place_tags

        if not find_installed(ENCODER):
            return None
        ((tagged, _),) = place_tags([(source, target)], self._models.aligner, Priority.CURRENT)
        return tagged

    def _completer(self, segment_id: int) -> "Completer":
        from dragoman.assistance.completion import LEAST_MATCH, Completer, translators_for_typing
        from dragoman.projects.drafts.preparing import missing_models

        segment = row(self._library, segment_id)
        key = segment_id, segment.source, self._terminology.revision()
        if not self._last_completer or self._last_completer[0] != key:
            nearby = rows(self._library, range(segment_id - _NEARBY, segment_id + _NEARBY))
            written = [one.target.plain for one in nearby if one.document_id == segment.document_id and one.is_finished]
            matches = self._memories.search(segment.source, minimum=LEAST_MATCH)
            job = self._models.job
            has_models = job.uses_models and not self._has_failed and not missing_models(job)
            legs = translators_for_typing(self._models) if has_models else []
            self._last_completer = key, Completer(self._models, legs, segment.source, matches, written)
        return self._last_completer[1]
