"""dragoman project: the commands that ask an LLM for fixes and rewrites."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from dragoman.assistance.rewrite_goals import REWRITE_GOALS, RewriteStyle, custom_goal
from dragoman.cli.opening import opened_library
from dragoman.cli.options import AsJson
from dragoman.cli.project.options import Ids, Name, OneDocument, document_id, project_job
from dragoman.cli.terminal import counted, notify, one_line, print_json_lines
from dragoman.memory.score import differences
from dragoman.operations.segments import accept_proposals, propose_fixes, propose_rewrites
from dragoman.projects.project import Project
from dragoman.projects.segments import Row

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
    with project_job(name, writing=accept or ask) as (context, project):
        outcomes = propose_fixes(context, project, ids or (), document_id(context.library, project, document))
    _offer(project, outcomes, accept, ask, as_json)


@app.command()
def rewrite(
    name: Name,
    ids: Annotated[list[int], typer.Argument(metavar="ID...", min=1, max=1 << 62)],
    manner: Annotated[RewriteStyle | None, typer.Option("--as", help="neutral is gender-neutral.")] = None,
    instruction: Annotated[str | None, typer.Option(metavar="TEXT", help="In your own words.")] = None,
    accept: Accept = False,
    ask: Ask = False,
    as_json: AsJson = False,
) -> None:
    """Have an LLM propose other wordings for these segments."""
    if (manner is None) == (instruction is None):
        raise typer.BadParameter("give either --as or --instruction")
    goal = REWRITE_GOALS[manner] if manner else custom_goal(instruction or "")
    with project_job(name, writing=accept or ask) as (context, project):
        outcomes = propose_rewrites(context, project, ids, goal)
    _offer(project, outcomes, accept, ask, as_json)


def _offer(project: Project, outcomes: Sequence[tuple[Row, "Outcome"]], accept: bool, ask: bool, as_json: bool) -> None:
    """Print the proposals, and take those that the user accepts."""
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
        with opened_library() as library:
            accept_proposals(library, project, taken)
    if accept or ask:
        ending = f", {len(taken)} accepted"
    elif proposed:
        ending = "; --ask or --accept takes them"
    else:
        ending = ""
    notify(f"{counted(proposed, 'proposal')} for {counted(len(outcomes), 'segment')}{ending}")


def _record(segment: Row, outcome: "Outcome") -> dict[str, object]:
    if isinstance(outcome, str):
        return segment.record() | {"proposal": None, "explanation": outcome}
    risk = None if outcome.risk is None else round(outcome.risk, 3)
    told = {"explanation": outcome.explanation, "remark": outcome.remark, "proposal_risk": risk}
    return segment.record() | {"proposal": str(outcome.target)} | told


def _shown(segment: Row, outcome: "Outcome") -> str:
    if isinstance(outcome, str):
        lines: list[str] = [outcome]
    else:
        remark = outcome.remark and f"The LLM says: {outcome.remark}"
        lines = [_difference(str(segment.target), str(outcome.target)), outcome.explanation, remark, outcome.risks]
    return f"{segment.id}\t" + "\n\t".join(map(one_line, [segment.source, *filter(None, lines)]))


def _difference(old: str, new: str) -> str:
    """Show the changed words as git and wdiff do: [-old-]{+new+}."""
    for start, end, first, last in reversed(differences(old, new)):
        removed = f"[-{old[start:end]}-]" if start < end else ""
        added = f"{{+{new[first:last]}+}}" if first < last else ""
        new = new[:first] + removed + added + new[last:]
    return new
