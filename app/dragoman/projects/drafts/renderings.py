"""Keeping a project's untouched drafts in line with the translator's corrections, the memory and each other.

A segment's stored first draft stays as it was before it followed the translator's words. Its target is made anew from
that and from what is confirmed now, so nothing else is stored, and a confirmation that is taken back leaves no trace.
"""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from dragoman.formats.units import Origin
from dragoman.library.database import Library
from dragoman.library.rows import unpack_message
from dragoman.library.user_data import FOLLOWED_STEP
from dragoman.pipeline.job import Draft
from dragoman.pipeline.renderings.reasons import AFTER_CONFIRMED, FOLLOWS_TRANSLATOR, followed_in
from dragoman.pipeline.renderings.translations import PastTranslation, StandingDraft
from dragoman.projects.history import first_draft
from dragoman.projects.offers import read_offers
from dragoman.projects.project import Project
from dragoman.projects.segments import CONFIRMED_SQL, Row, in_contexts, rows, select_in_project
from dragoman.projects.steps import latest_step

if TYPE_CHECKING:
    from dragoman.pipeline.pipeline import Pipeline

_MOST_CONFIRMED = 5000  # the latest
_ENGINES = (Origin.REPAIR, Origin.NMT, Origin.LLM)
_UNTOUCHED = f"NOT touched AND status = 'draft' AND origin IN {tuple(map(str, _ENGINES))}"
_FOLLOWING = f"instr(reason, '{FOLLOWS_TRANSLATOR}')"
_REDRAFTED = f"NOT touched AND status = 'draft' AND instr(reason, '{AFTER_CONFIRMED}')"


class NewSteps(NamedTuple):
    """What the translator has done since the drafts last followed."""

    latest: int  # the id of the step that undo would take
    sources: dict[int, str]  # of the segments whose confirmations the drafts may have to follow, or to stop following


def confirmed_translations(library: Library, project: Project) -> dict[int, PastTranslation]:
    """Return what a person has confirmed, the latest first, each with the text that it was made from."""
    columns = "s.id, source, target, offered, (SELECT target FROM drafts WHERE segment_id = s.id)"
    condition = f"{CONFIRMED_SQL} AND offered IS NOT NULL ORDER BY revision DESC, s.id DESC LIMIT {_MOST_CONFIRMED}"
    confirmed = {}
    for segment_id, source, target, offered, draft in select_in_project(
        library, project.id, columns, condition, table="segments"
    ):
        offers = read_offers(offered, target, "", None, 0, came_with_file=False)
        # A draft that followed the translator and was accepted bears that correction out.
        if not draft or any(offer.origin not in _ENGINES for offer in offers):
            draft = " ".join(offer.text for offer in offers)
        confirmed[segment_id] = PastTranslation(source, target, draft)
    return confirmed


def new_steps(library: Library, project: Project) -> NewSteps:
    """Return what was confirmed or taken back since `mark_followed`, if a draft may depend on it. No model is asked."""
    query = f"""
        SELECT s.id, s.source FROM steps CROSS JOIN step_rows ON step_id = steps.id AND table_name = 'segments'
        CROSS JOIN segments AS s ON s.id = row_id
        WHERE project_id = ? AND (steps.id > ? OR state != 'done')
        AND ({CONFIRMED_SQL} OR json_extract(content, '$.status') IN ('confirmed', 'reviewed'))
    """
    followed = FOLLOWED_STEP.get(project.uid)
    with library.snapshot():
        latest = latest_step(library, project.id) or 0
        if not project.job.uses_models:
            return NewSteps(latest, {})
        redrafted = _redrafted(library, project)
        if not (redrafted or _drafts(library, project, "1", "1 LIMIT 1")):
            return NewSteps(latest, {})
        confirmed = confirmed_translations(library, project).values()
        following = _drafts(library, project, "s.id, source, reason", _FOLLOWING)
        if not (following or redrafted or any(past.target != past.draft for past in confirmed)):
            return NewSteps(latest, {})
        sources = dict(library.connection.execute(query, (project.id, followed)))
    # A step that was undone is deleted at the next edit, which may come before the drafts have caught up.
    is_confirmed = cache("\n".join(past.target for past in confirmed).__contains__)
    sources |= {
        segment_id: source
        for segment_id, source, reason in following
        if not all(is_confirmed(each.example) for each in followed_in(unpack_message(reason)))
    }
    return NewSteps(latest, sources)


def mark_followed(project: Project, step_id: int) -> None:
    """Note that the drafts are in line with the project as it was after this step."""
    if step_id != FOLLOWED_STEP.get(project.uid):
        FOLLOWED_STEP.set(step_id, project.uid)


def drafts_behind(library: Library, project: Project, pipeline: "Pipeline", steps: NewSteps) -> list[int]:
    """Return the untouched drafts that lack a rendering which the steps bring, or follow one that they overrule."""
    if not (follower := pipeline.follower):
        return []
    reader, confirmed = follower.reader, confirmed_translations(library, project)
    said = {phrase.key for source in steps.sources.values() for phrase in reader.phrases(source)}
    teaching = [confirmed[each] for each in steps.sources if each in confirmed]
    if withdrawn := [source for each, source in steps.sources.items() if each not in confirmed]:
        # The corrections that a segment overruled count again once it is no longer confirmed.
        teaching += follower.latest_uses(withdrawn, confirmed.values())
    wanted: dict[str, set[str]] = {}
    for phrase, rendering in follower.corrections(teaching):
        if phrase in said:
            wanted.setdefault(phrase, set()).add(rendering)
    words = {word for phrase in wanted for word in phrase.split()}

    def is_behind(source: str, target: str, reason: str) -> bool:
        for followed in followed_in(unpack_message(reason)) if FOLLOWS_TRANSLATOR in reason else ():
            key = " ".join(word.entry.key for word in reader.source_words(followed.said))
            having = (past for past in teaching if any(phrase.key == key for phrase in reader.phrases(past.source)))
            if key in said and (withdrawn or any(reader.lacks(past.target, followed.example) for past in having)):
                return True
        phrases = () if words.isdisjoint(reader.full_keys(source)) else reader.phrases(source)
        return any(reader.lacks(target, each) for phrase in phrases for each in wanted.get(phrase.key, ()))

    drafts = _drafts(library, project, "s.id, source, target, reason", "1 ORDER BY d.position, unit, span_start")
    return [segment_id for segment_id, *texts in drafts if is_behind(*texts)]


def drafts_after_withdrawn(library: Library, project: Project, steps: NewSteps) -> list[int]:
    """Return the drafts that were made after confirmed segments, if the steps have taken one of those back."""
    redrafted = _redrafted(library, project)
    return redrafted if redrafted and steps.sources.keys() - confirmed_translations(library, project).keys() else []


def corrected_drafts(
    library: Library, project: Project, pipeline: "Pipeline", ids: Sequence[int]
) -> Iterator[tuple[Row, Draft]]:
    """Yield those of these segments' untouched drafts that change with the translator's corrections."""
    confirmed = confirmed_translations(library, project).values()
    has_corrections = any(past.target != past.draft for past in confirmed)
    if (has_corrections or _drafts(library, project, "1", _FOLLOWING)) and pipeline.follower:
        segments, drafts = _standing(library, ids)
        yield from ((segments[at], draft) for at, draft in pipeline.follower.corrected(drafts, confirmed))


def unified_drafts(
    library: Library, project: Project, pipeline: "Pipeline", ids: Sequence[int], *, with_each_other: bool
) -> Iterator[tuple[Row, Draft]]:
    """Yield those of these segments' first drafts that change with the memory's or the job's usual renderings."""
    if pipeline.unifies_terms and pipeline.follower:
        segments, drafts = _standing(library, ids)
        drafts = [each._replace(shown=each.draft.target) for each in drafts if each.draft.target]
        condition = f"digest AND origin != 'pseudo' ORDER BY {CONFIRMED_SQL} DESC, d.position, unit, span_start"
        found = select_in_project(library, project.id, "source, target", condition) if with_each_other else ()
        others = [PastTranslation(source, target, target) for source, target in found]
        yield from ((segments[at], draft) for at, draft in pipeline.follower.unified(drafts, others))


def _standing(library: Library, ids: Sequence[int]) -> tuple[list[Row], list[StandingDraft]]:
    """Return the segments that hold an engine's untouched draft, and those drafts."""
    query = f"SELECT s.id FROM json_each(?) AS wanted CROSS JOIN shown_segments AS s ON s.id = value WHERE {_UNTOUCHED}"
    with library.snapshot():
        untouched = [each for (each,) in library.connection.execute(query, (json.dumps(list(ids)),))]
        found = [(row, first) for row in rows(library, untouched) if (first := first_draft(library, row.id))]
        segments = [row for row, _ in found]
        contexts = in_contexts(library, segments)
    drafts = (Draft(first.target, row.origin, row.reason, row.match, row.verdict, first.prompt) for row, first in found)
    return segments, list(map(StandingDraft, contexts, drafts, (row.target for row in segments)))


def _redrafted(library: Library, project: Project) -> list[int]:
    return [
        segment_id for (segment_id,) in select_in_project(library, project.id, "s.id", _REDRAFTED, table="segments")
    ]


def _drafts(library: Library, project: Project, columns: str, condition: str) -> list[Any]:
    """Query the project's untouched drafts."""
    return select_in_project(library, project.id, columns, f"{_UNTOUCHED} AND {condition}").fetchall()
