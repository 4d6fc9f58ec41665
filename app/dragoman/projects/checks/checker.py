"""The checker of a project, which also estimates risk."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from dragoman.projects.segments import Row
from dragoman.quality.checker import Checker
from dragoman_models.progress import Notify, no_notice

if TYPE_CHECKING:
    from dragoman.alignment.aligner import Aligner
    from dragoman.quality.scoring import Score, Scorer


@dataclass
class ProjectChecker(Checker):
    notify: Notify = no_notice
    rescores: bool = False  # whether a risk that is known is estimated again
    _opened: ExitStack = field(default_factory=ExitStack)

    def scores(self, segments: Sequence[Row]) -> dict[int, "Score"]:
        """By id. There are none until the model is installed, as an edit must not start a download."""
        if not segments or not self._scorer.is_installed:
            return {}
        from dragoman.quality.scoring import Scored, scores_if_possible

        items = [Scored(segment.source, segment.target, segment.origin.is_machine) for segment in segments]
        scores = zip(segments, scores_if_possible(self._scorer, items, self.notify), strict=True)
        return {segment.id: score for segment, score in scores if score.risk is not None}

    def close(self) -> None:
        super().close()
        self._opened.close()

    @cached_property
    def aligner(self) -> "Aligner":
        from dragoman.alignment.aligner import Aligner

        return self._opened.enter_context(Aligner(notify=self.notify))

    @cached_property
    def _scorer(self) -> "Scorer":
        from dragoman.quality.scoring import Scorer

        languages = self.source_language, self.target_language
        return self._opened.enter_context(Scorer(languages, self.aligner, self.notify))
