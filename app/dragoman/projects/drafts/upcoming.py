"""Making the draft that is about to be read once more, with all that the translator has confirmed by then.

A weak match or an example by meaning is worth one more draft, but not a whole job's at each confirmation.
"""

import math
import time
from dataclasses import replace

from dragoman.formats.units import Origin, Status
from dragoman.library.database import Library
from dragoman.memory.score import similarity
from dragoman.pipeline.context.pronouns import refers_back
from dragoman.pipeline.drafts.examples import most_shared
from dragoman.pipeline.job import Draft
from dragoman.pipeline.pipeline import LEAST_SHOWN, Pipeline
from dragoman.pipeline.renderings.reasons import AFTER_CONFIRMED, codes_in, with_renderings
from dragoman.pipeline.renderings.translations import StandingDraft
from dragoman.projects.drafts.pretranslation import replace_drafts
from dragoman.projects.drafts.refreshing import MINIMUM_MATCH
from dragoman.projects.drafts.renderings import confirmed_translations
from dragoman.projects.drafts.surroundings import to_draft, translated_so_far
from dragoman.projects.project import Project
from dragoman.projects.segments import Row, neighbour, rows
from dragoman_messages.message import Message

_LEAST_SHARED = 0.25  # of a source's longer words; a confirmed segment with fewer is seldom shown to the model
_MOST_ADDED_RISK = 0.1
_SHOWN = {"pipeline.reason-follows-match", "pipeline.reason-example"}


def leans_on(project: Project, segment: Row, confirmed: Row) -> bool:
    """Tell whether a draft may change with this one confirmation: as its match, or through a pronoun."""
    language, least = project.job.source_language, max(LEAST_SHOWN[project.job.preset], segment.match or 0)
    return (
        refers_back(segment.source.plain, language) or similarity(segment.source, confirmed.source, language) >= least
    )


def draft_upcoming(
    library: Library, project: Project, pipeline: Pipeline, segment_id: int, until: float = math.inf
) -> Draft | None:
    """Draft a segment again if what is confirmed bears on it, and return the draft if it is another.

    One that is ready only after the time `until` is not stored, as somebody may be reading the old one by then.
    """
    row = next(rows(library, [segment_id]), None)
    # An LLM would keep the editor's other requests waiting for too long.
    if not row or row.touched or row.status is not Status.DRAFT or row.origin not in (Origin.NMT, Origin.REPAIR):
        return None
    confirmed = confirmed_translations(library, project).values()
    has_pronoun = _refers_to_finished(library, project, row)
    if not has_pronoun and most_shared(row.source.plain, (past.source for past in confirmed)) < _LEAST_SHARED:
        return None
    (segment,) = to_draft(library, [row])
    ((_, first),) = pipeline.draft([segment], translated_so_far(library, project.id))
    # Otherwise the old draft is as good, and may be from a better model or have the job's usual renderings.
    is_informed = has_pronoun or first.origin is Origin.MEMORY or _SHOWN & codes_in(first.reason)
    if not (first.target and is_informed) or _is_riskier(first, row):
        return None
    shown = first = replace(first, reason=with_renderings(first.reason, [Message(AFTER_CONFIRMED)]))
    if first.origin.is_machine and (follower := pipeline.follower):
        if pipeline.unifies_terms:
            first = dict(follower.unified([StandingDraft(segment, first, first.target)])).get(0, first)
        shown = dict(follower.corrected([StandingDraft(segment, first, first.target)], confirmed)).get(0, first)
    if shown.target == row.target:
        return None
    if time.time() < until:
        replace_drafts(library, project, [(row, first)], is_first=True)
        saved = [each for each in rows(library, [row.id]) if not each.touched and each.target == first.target]
        replace_drafts(library, project, [(each, shown) for each in saved if shown is not first])
    return shown


def _is_riskier(draft: Draft, row: Row) -> bool:
    """Tell whether an example or a weak match seems to have done harm. A good match's wording is the translator's."""
    if (draft.match or 0) >= MINIMUM_MATCH or row.risk is None:
        return False
    return draft.flagged > row.flagged or (draft.risk or 0) > row.risk + _MOST_ADDED_RISK


def _refers_to_finished(library: Library, project: Project, row: Row) -> bool:
    if not refers_back(row.source.plain, project.job.source_language):
        return False
    before = neighbour(library, row, after=False)
    return before is not None and before.is_finished
