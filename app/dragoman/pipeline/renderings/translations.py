"""The translations that set an example, and the drafts that follow it."""

from typing import NamedTuple

from dragoman.pipeline.job import Draft, Segment
from dragoman.text.tagged import Text


class PastTranslation(NamedTuple):
    """A segment that sets an example, in plain text."""

    source: str
    target: str
    draft: str  # what a person made the target from; the target itself where nobody changed it


class StandingDraft(NamedTuple):
    """A machine's draft that nobody has touched."""

    segment: Segment
    draft: Draft  # as it was before it followed the translator
    shown: Text | None  # its target now
