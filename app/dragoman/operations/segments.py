"""Work on chosen segments of a project that needs a model: checking an edit, fixes, rewrites and examples."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from dragoman.assistance.rewrite_goals import RewriteGoal
from dragoman.formats.units import Status
from dragoman.library.database import Library
from dragoman.operations.context import JobContext
from dragoman.projects.changes import Changed
from dragoman.projects.checks import checking
from dragoman.projects.drafts import fixing, renderings
from dragoman.projects.edits import editing
from dragoman.projects.filtering import Filter, segment_ids
from dragoman.projects.project import Project
from dragoman.projects.segments import Row, neighbour, row, rows
from dragoman.quality.checks import most_worth_fixing
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

if TYPE_CHECKING:
    from dragoman.assistance.revising import Outcome, Proposal


def segment_of(library: Library, project: Project, segment_id: int) -> Row:
    """Return the segment with an id that a user gave, and refuse one of another project."""
    segment = row(library, segment_id)
    if segment.project_id != project.id:
        raise DragomanError("operations.other-projects-segment", id=segment_id, project=project.name)
    return segment


def edit_segment(
    context: JobContext,
    project: Project,
    segment_id: int,
    target: str,
    *,
    confirm: bool = False,
    repeats: editing.Propagation | None = None,
) -> Changed:
    """Set a segment's target, as a draft or confirmed, and check it. Tags are written as <1>, </1> and <2/>."""
    library = context.library
    text = segment_of(library, project, segment_id).parse(target)
    if confirm:
        changed = editing.confirm(library, segment_id, text, propagation=repeats)
    else:
        changed = editing.save_target(library, segment_id, text, joining=False)
    with checking.checker_of(library, project) as checker:
        checking.check_segments(library, project, [segment_id], checker=checker)
    return changed


def follow_confirmations(context: JobContext, project: Project) -> list[int]:
    """Bring the untouched drafts in line with what was confirmed or taken back, and return those that changed.

    No model is downloaded for this, and none is loaded unless a correction may concern a draft.
    """
    library, steps = context.library, renderings.new_steps(context.library, project)
    changed = set[int]()
    if steps.sources:
        from dragoman.projects.drafts.preparing import missing_models
        from dragoman.projects.drafts.pretranslation import follow_translator, open_pipeline, redraft
        from dragoman.projects.drafts.upcoming import draft_upcoming

        try:
            if missing_models(project.job):
                return []
            with open_pipeline(library, project, context.progress, context.notify) as pipeline:
                if withdrawn := renderings.drafts_after_withdrawn(library, project, steps):
                    redraft(library, project, pipeline, withdrawn)
                    changed |= set(withdrawn)
                latest = max(
                    rows(library, list(steps.sources)), key=lambda each: (each.revision, each.id), default=None
                )
                upcoming = neighbour(library, latest, after=True) if latest and latest.is_finished else None
                if upcoming and draft_upcoming(library, project, pipeline, upcoming.id):
                    changed.add(upcoming.id)
                ids = renderings.drafts_behind(library, project, pipeline, steps)
                changed |= follow_translator(library, project, pipeline, ids).keys()
        except DragomanError as error:
            context.notify(Message("operations.drafts-not-following", cause=error))
            return []
    renderings.mark_followed(project, steps.latest)
    return sorted(changed)


def propose_fixes(
    context: JobContext, project: Project, ids: Sequence[int] = (), document_id: int | None = None
) -> list[tuple[Row, "Outcome"]]:
    """Ask an LLM to fix the gravest finding of these segments or, with none given, of all flagged drafts."""
    library = context.library
    drafts = Filter(document_id, frozenset({Status.DRAFT}))
    segments = _revisable(library, project, ids) or list(rows(library, segment_ids(library, project.id, drafts)))
    with checking.checker_of(library, project, context.notify) as checker:
        unscored = [segment.id for segment in segments if segment.risk is None]
        checking.check_segments(library, project, unscored, context.progress, checker)
    faulty = []
    for segment in rows(library, [segment.id for segment in segments]):
        if (ids or segment.flagged) and segment.target.plain.strip() and (fault := most_worth_fixing(segment.findings)):
            faulty.append((segment, fault))
        elif ids:
            context.notify(Message("operations.nothing-to-fix", id=segment.id))
    with fixing.open_reviser(library, project, context.progress, context.notify) as reviser:
        outcomes = reviser.fixes([(fixing.translation_to_change(segment), fault) for segment, fault in faulty])
        return _in_order(context, [segment for segment, _ in faulty], outcomes)


def propose_rewrites(
    context: JobContext, project: Project, ids: Sequence[int], goal: RewriteGoal
) -> list[tuple[Row, "Outcome"]]:
    """Ask an LLM for other wordings of these segments."""
    segments = _revisable(context.library, project, ids)
    with fixing.open_reviser(context.library, project, context.progress, context.notify) as reviser:
        return _in_order(context, segments, reviser.rewrites(list(map(fixing.translation_to_change, segments)), goal))


def accept_proposals(library: Library, project: Project, proposals: Sequence[tuple[Row, "Proposal"]]) -> None:
    """Take the proposals as one step to undo, and check the new targets."""
    checking.check_segments(library, project, fixing.accept(library, project.id, proposals).segments)


def _revisable(library: Library, project: Project, ids: Iterable[int]) -> list[Row]:
    segments = [segment_of(library, project, segment_id) for segment_id in dict.fromkeys(ids)]
    for segment in segments:
        try:
            fixing.translation_to_change(segment)
        except DragomanError as error:
            raise DragomanError(error.message.about(Message("operations.segment", id=segment.id))) from error
    return segments


def _in_order(
    context: JobContext, segments: Sequence[Row], outcomes: Iterable[tuple[int, "Outcome"]]
) -> list[tuple[Row, "Outcome"]]:
    found = {}
    for index, outcome in outcomes:
        found[index] = outcome
        context.progress(Message("operations.asking-the-llm"), len(found), len(segments))
    return [(segment, found[index]) for index, segment in enumerate(segments)]
