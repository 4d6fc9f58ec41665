"""dragoman project: the commands that ask an LLM for fixes and rewrites."""

import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from dragoman.assistance.faults import gravest
from dragoman.assistance.wishes import WISHES, Manner, own_wish
from dragoman.cli.options import AsJson
from dragoman.cli.project.options import Ids, Name, OneDocument, document_id, opened, own_row
from dragoman.cli.terminal import counted, notify, one_line, print_json_lines, progress_display
from dragoman.formats.units import Status
from dragoman.library.database import Library
from dragoman.projects.checks import checking
from dragoman.projects.drafts import fixing
from dragoman.projects.filtering import Filter, segment_ids
from dragoman.projects.project import Project
from dragoman.projects.segments import Row, rows
from dragoman_messages.errors import DragomanError
from dragoman_messages.progress import Progress

if TYPE_CHECKING:
    from dragoman.assistance.revising import Outcome

app = typer.Typer()

Accept = Annotated[bool, typer.Option("--accept", help="Take every proposal, as one step to undo.")]
Ask = Annotated[bool, typer.Option("--ask", help="Ask about each proposal.")]


@app.command()
def fix(
    name: Name,
    ids: Ids = None,
    document: OneDocument = None,
    accept: Accept = False,
    ask: Ask = False,
    as_json: AsJson = False,
) -> None:
    """Have an LLM propose fixes for these segments, or for all flagged drafts."""
    with opened(name, writing=accept or ask) as (library, project):
        drafts = Filter(document_id(library, project, document), frozenset({Status.DRAFT}))
        segments = (
            _named(library, project, ids) if ids else list(rows(library, segment_ids(library, project.id, drafts)))
        )
        with progress_display() as progress, checking.checker_of(library, project, notify) as checker:
            unscored = [segment.id for segment in segments if segment.risk is None]
            checking.check_segments(library, project, unscored, progress, checker)
        faulty = []
        for segment in rows(library, [segment.id for segment in segments]):
            if (ids or segment.flagged) and segment.target.plain.strip() and (fault := gravest(segment.findings)):
                faulty.append((segment, fault))
            elif ids:
                notify(f"segment {segment.id} has no finding to fix")
        with progress_display() as progress, fixing.open_reviser(library, project, progress, notify) as reviser:
            found = reviser.fixes([(fixing.subject_of(segment), fault) for segment, fault in faulty])
            outcomes = _gathered([segment for segment, _ in faulty], found, progress)
        _offer(library, project, outcomes, accept, ask, as_json)


@app.command()
def rewrite(
    name: Name,
    ids: Annotated[list[int], typer.Argument(metavar="ID...", min=1, max=1 << 62)],
    manner: Annotated[Manner | None, typer.Option("--as", help="neutral is gender-neutral.")] = None,
    instruction: Annotated[str | None, typer.Option(metavar="TEXT", help="In your own words.")] = None,
    accept: Accept = False,
    ask: Ask = False,
    as_json: AsJson = False,
) -> None:
    """Have an LLM propose other wordings for these segments."""
    if (manner is None) == (instruction is None):
        raise typer.BadParameter("give either --as or --instruction")
    wish = WISHES[manner] if manner else own_wish(instruction or "")
    with opened(name, writing=accept or ask) as (library, project):
        segments = _named(library, project, ids)
        with progress_display() as progress, fixing.open_reviser(library, project, progress, notify) as reviser:
            outcomes = _gathered(segments, reviser.rewrites(list(map(fixing.subject_of, segments)), wish), progress)
        _offer(library, project, outcomes, accept, ask, as_json)


def _named(library: Library, project: Project, ids: Iterable[int]) -> list[Row]:
    segments = [own_row(library, project, segment_id) for segment_id in dict.fromkeys(ids)]
    for segment in segments:
        try:
            fixing.subject_of(segment)
        except DragomanError as error:
            raise DragomanError(f"segment {segment.id}: {error}") from error
    return segments


def _gathered(
    segments: Sequence[Row], outcomes: Iterable[tuple[int, "Outcome"]], progress: Progress
) -> list[tuple[Row, "Outcome"]]:
    found = {}
    for index, outcome in outcomes:
        found[index] = outcome
        progress("Asking the LLM", len(found), len(segments))
    return [(segment, found[index]) for index, segment in enumerate(segments)]


def _offer(
    library: Library,
    project: Project,
    outcomes: Sequence[tuple[Row, "Outcome"]],
    accept: bool,
    ask: bool,
    as_json: bool,
) -> None:
    taken, proposed = [], 0
    for segment, outcome in outcomes:
        if as_json:
            print_json_lines([_record(segment, outcome)])
        else:
            print(_shown(segment, outcome))
        sys.stdout.flush()
        if not isinstance(outcome, str):
            proposed += 1
            if typer.confirm("Accept it?", err=True) if ask else accept:
                taken.append((segment, outcome))
    if taken:
        checking.check_segments(library, project, fixing.accept(library, project.id, taken).segments)
    ending = f", {len(taken)} accepted" if accept or ask else "; --ask or --accept takes them" * bool(proposed)
    notify(f"{counted(proposed, 'proposal')} for {counted(len(outcomes), 'segment')}{ending}")


def _record(segment: Row, outcome: "Outcome") -> dict[str, object]:
    if isinstance(outcome, str):
        return segment.record() | {"proposal": None, "explanation": outcome}
    risk = None if outcome.risk is None else round(outcome.risk, 3)
    told = {"explanation": outcome.explanation, "remark": outcome.remark, "proposal_risk": risk}
    return segment.record() | {"proposal": str(outcome.target)} | told


def _shown(segment: Row, outcome: "Outcome") -> str:
    if isinstance(outcome, str):
        lines = [outcome]
    else:
        remark = outcome.remark and f"The LLM says: {outcome.remark}"
        lines = [_difference(str(segment.target), str(outcome.target)), outcome.explanation, remark, outcome.risks]
    return f"{segment.id}\t" + "\n\t".join(map(one_line, [segment.source, *filter(None, lines)]))


def _difference(old: str, new: str) -> str:
    """As git and wdiff show words."""
    from dragoman.memory.score import differences

    for start, end, first, last in reversed(differences(old, new)):
        marked = f"[-{old[start:end]}-]" * (start < end) + f"{{+{new[first:last]}+}}" * (first < last)
        new = new[:first] + marked + new[last:]
    return new
