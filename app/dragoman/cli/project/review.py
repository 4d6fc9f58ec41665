"""dragoman project: a reviewer's changes and marks."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dragoman.cli.options import AsJson
from dragoman.cli.project.options import Name, OneDocument, SegmentId, document_id, opened, project_job
from dragoman.cli.terminal import counted, notify, one_line, print_json_lines, print_table, some_ids
from dragoman.library.database import Library
from dragoman.operations.segments import segment_of
from dragoman.projects.filtering import Search
from dragoman.projects.project import Project
from dragoman.projects.reports.scorecard import CountedError, errors_of
from dragoman.projects.review import marking
from dragoman.quality.mqm import ErrorMark, MqmSeverity, find_category
from dragoman_messages.errors import DragomanError

if TYPE_CHECKING:
    from dragoman.projects.review.changes import Change

app = typer.Typer()


MarkId = Annotated[int, typer.Argument(metavar="MARK", min=1, max=1 << 62, help="As project marks shows it.")]


@app.command()
def review(
    name: Name,
    file: Annotated[Path, typer.Argument(help="A review table or an XLIFF file that the project sent out.")],
    accept: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Accept this change, even one that needs a decision.")
    ] = None,
    as_comment: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Keep this change's text as a comment, and not as the target."),
    ] = None,
    accept_all: Annotated[bool, typer.Option("--accept-all", help="Accept all that need no decision.")] = False,
    repeats: Annotated[bool, typer.Option("--repeats", help="Give accepted targets to their repeats too.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the changes in a file that has come back, tracked or not, and accept them."""
    from dragoman.operations import delivery

    with project_job(name) as (context, project):
        returned = delivery.read_review(context, project, file)
        by_key = {change.key: change for change in returned.changes if change.key}
        if unknown := sorted({*(accept or ()), *(as_comment or ())} - set(by_key)):
            raise DragomanError("cli.no-such-change", file=file, ids=some_ids(unknown))
        chosen = {
            key: change for key, change in by_key.items() if key in (accept or ()) or (accept_all and change.is_clear)
        }
        chosen |= {key: by_key[key].as_comment() for key in as_comment or ()}
        done = delivery.accept_changes(context, project, chosen.values(), repeats=repeats)
    if as_json:
        print_json_lines(change.record() | {"accepted": change.key in chosen} for change in returned.changes)
    else:
        for change in returned.changes:
            _show_change(change)
    if returned.absent:
        notify(f"{file}: it has no row for No. {some_ids(returned.absent)}")
    left = [change for change in returned.changes if change.key not in chosen]
    undecided = sum(not change.is_clear for change in left)
    summary = f"{counted(len(returned.changes), 'change')}, {done.changes:,} accepted"
    if done.repeats_changed:
        summary += f", and {counted(done.repeats_changed, 'repeat')} changed with them"
    if len(left) > undecided:
        summary += f"; {len(left) - undecided:,} to take with --accept-all"
    if undecided:
        summary += f"; {undecided:,} to decide on, with --accept ID or --as-comment ID"
    notify(summary)
    if done.differing:
        advice = "; to change them too, undo and accept with --repeats" if done.leaders else ""
        notify(f"repeats that now differ: No. {some_ids(done.differing)}{advice}")


@app.command()
def mark(
    name: Name,
    segment_id: SegmentId,
    category: Annotated[str, typer.Argument(help="Of MQM Core, such as mistranslation, omission or grammar.")],
    words: Annotated[str, typer.Argument(help="By default, the whole text.")] = "",
    severity: Annotated[MqmSeverity, typer.Option(help="Worth 0, 1, 5 and 25 penalty points.")] = MqmSeverity.MINOR,
    note: Annotated[str, typer.Option(help="What is wrong, or how to mend it.")] = "",
    in_source: Annotated[
        bool, typer.Option("--source", help="The words are the source's, as for an omission.")
    ] = False,
    occurrence: Annotated[int | None, typer.Option(min=1, help="Which one, if the words come more than once.")] = None,
) -> None:
    """Mark an error in a segment, for the scorecard."""
    with opened(name) as (library, project):
        segment = segment_of(library, project, segment_id)
        plain, side = (segment.source.plain, "source") if in_source else (segment.target.plain, "target")
        wording, start = "", 0
        if words:
            sought = segment.parse(words).plain  # they may be copied with their tags
            whole, partly = (Search(sought, match_case=True, whole_words=it).finder()(plain) for it in (True, False))
            found = whole or partly
            if not found:
                raise DragomanError("cli.not-in-segment", words=words, side=side, id=segment_id)
            if (len(found) > 1 and not occurrence) or (occurrence or 1) > len(found):
                raise DragomanError("cli.which-occurrence", words=words, count=len(found))
            chosen = found[(occurrence or 1) - 1]
            wording, start = chosen[0], chosen.start()
        kind = find_category(category)
        marking.add_mark(library, segment_id, kind, severity, note, in_source=in_source, wording=wording, start=start)
        _print_mark(segment_of(library, project, segment_id).marks[-1])


@app.command()
def change_mark(
    name: Name,
    mark_id: MarkId,
    category: Annotated[str | None, typer.Option(help="The new category.")] = None,
    severity: Annotated[MqmSeverity | None, typer.Option(help="The new severity.")] = None,
    note: Annotated[str | None, typer.Option(help="The new note.")] = None,
) -> None:
    """Change a mark's category, severity or note."""
    with opened(name) as (library, project):
        old = _own_mark(library, project, mark_id)
        kind = old.category if category is None else find_category(category)
        marking.change_mark(library, mark_id, kind, severity or old.severity, old.note if note is None else note)
        _print_mark(_own_mark(library, project, mark_id))


@app.command()
def unmark(name: Name, mark_id: MarkId) -> None:
    """Remove a mark."""
    with opened(name) as (library, project):
        marking.remove_mark(library, _own_mark(library, project, mark_id).id)


@app.command()
def marks(
    name: Name,
    document: OneDocument = None,
    category: Annotated[str | None, typer.Option(help="A dimension, such as accuracy, takes in its types.")] = None,
    severity: Annotated[list[MqmSeverity] | None, typer.Option(help="Only these. Repeatable.")] = None,
    as_json: AsJson = False,
) -> None:
    """List a reviewer's marks."""
    wanted = find_category(category) if category else None
    with opened(name, writing=False) as (library, project):
        errors = [
            error
            for error in errors_of(library, project, document_id(library, project, document))
            if error.mark.severity in (severity or MqmSeverity)
            and (not wanted or wanted.name in (error.mark.category.name, error.mark.category.dimension))
        ]
    if as_json:
        print_json_lines(error.record() for error in errors)
    else:
        print_errors(errors)


def _own_mark(library: Library, project: Project, mark_id: int) -> ErrorMark:
    segment = segment_of(library, project, marking.segment_of_mark(library, mark_id))
    return next(each for each in segment.marks if each.id == mark_id)


def _print_mark(made: ErrorMark) -> None:
    print(f"Mark {made.id}: {made.category}, {made.severity}: '{one_line(made.wording)}'")


def print_errors(errors: list[CountedError]) -> None:
    lines = []
    for error in errors:
        mark, texts = error.mark, map(one_line, (error.mark.wording, error.mark.note))
        lines.append((mark.id, error.segment_id, mark.severity, mark.category.key, *texts))
    if lines:
        print_table(("Mark", "Segment", "Severity", "Category", "Marked", "Note"), lines)


def _show_change(change: "Change") -> None:
    segment = change.segment
    number = f"No. {change.number}: " if change.number else ""
    print(f"{change.key or '-'}\t{number}{one_line(change.source)}")
    if segment and change.target is not None:
        print(f"\t- {one_line(segment.target)}")
    if change.target is not None:
        print(f"\t+ {one_line(change.target)}")
    elif segment and change.finished:
        print(f"\tconfirmed: {one_line(segment.target)}")
    for comment in change.comments:
        print(f"\t{comment.author or 'comment'}: {one_line(comment.text)}")
    for doubt in change.doubts:
        print(f"\tto decide: {one_line(doubt)}")
    if change.repeats:
        print(f"\trepeated with another translation in No. {some_ids(change.repeats)}")
