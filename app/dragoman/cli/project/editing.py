"""dragoman project: the commands that show and edit segments. Each edit can be undone."""

import dataclasses
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from typing import Annotated

import typer

from dragoman.cli.options import AsJson
from dragoman.cli.project.options import Ids, Name, OneDocument, SegmentId, document_id, opened, project_job
from dragoman.cli.terminal import counted, notify, one_line, print_json_lines
from dragoman.formats.places import PlaceKind
from dragoman.formats.units import Origin, Status
from dragoman.library.database import Library
from dragoman.operations.places import store_missing_places
from dragoman.operations.segments import edit_segment, follow_confirmations, segment_of
from dragoman.projects import steps
from dragoman.projects.changes import Changed
from dragoman.projects.checks import checking
from dragoman.projects.criteria import Criteria, Repetitions, SortOrder, match_range
from dragoman.projects.edits import comments, editing
from dragoman.projects.edits.replacing import replace_all
from dragoman.projects.edits.undoing import redo_step, undo_step
from dragoman.projects.filtering import Filter, Search, segment_ids
from dragoman.projects.history import first_draft, history_of, translated_predecessors
from dragoman.projects.saved_filters import save_filter, saved_filter
from dragoman.projects.segments import rows
from dragoman.quality.mqm import MqmSeverity
from dragoman_messages.errors import DragomanError

app = typer.Typer()

All = Annotated[bool, typer.Option("--all", help="Every segment of the project.")]
MatchCase = Annotated[bool, typer.Option("--match-case", help="Capitals count.")]
WholeWords = Annotated[bool, typer.Option("--whole-words", help="Not inside a longer word.")]
IsPattern = Annotated[bool, typer.Option("--regex", help="The text is a regular expression.")]


@app.command()
def segments(
    name: Name,
    document: OneDocument = None,
    status: Annotated[list[Status] | None, typer.Option(help="Only these. Repeatable.")] = None,
    find: Annotated[str, typer.Option(metavar="TEXT", help="In the source or the target.")] = "",
    match_case: MatchCase = False,
    whole_words: WholeWords = False,
    is_pattern: IsPattern = False,
    flagged: Annotated[bool, typer.Option("--flagged", help="Only those to read closely.")] = False,
    marked: Annotated[bool, typer.Option("--marked", help="With a reviewer's marks.")] = False,
    repetitions: Annotated[Repetitions, typer.Option(help="By how often the source occurs.")] = Repetitions.ANY,
    match: Annotated[str, typer.Option(metavar="RANGE", help="Such as 75-99.")] = "0-101",
    origin: Annotated[list[Origin] | None, typer.Option(metavar="NAME", help="Such as memory. Repeatable.")] = None,
    place: Annotated[list[PlaceKind] | None, typer.Option(metavar="KIND", help="Such as heading. Repeatable.")] = None,
    author: Annotated[str, typer.Option(metavar="NAME", help="Last changed or confirmed by this person.")] = "",
    changed_since: Annotated[str, typer.Option(metavar="TIME", help="today, 2h, 7d or a date.")] = "",
    sort: Annotated[SortOrder, typer.Option(help="The order.")] = SortOrder.READING,
    save_as: Annotated[str | None, typer.Option(metavar="NAME", help="Save this filter too.")] = None,
    saved: Annotated[str | None, typer.Option(metavar="NAME", help="Use a saved filter in place of these.")] = None,
    as_json: AsJson = False,
) -> None:
    """List segments. Tags are shown as <1>, </1> and <2/>."""
    with opened(name, writing=False) as (library, project):
        store_missing_places(library, project)
        search = Search(find, match_case, whole_words, is_pattern)
        wanted = Filter(
            document_id(library, project, document),
            frozenset(status or ()),
            search=search,
            flagged=flagged,
            marked_as=frozenset(MqmSeverity if marked else ()),
            criteria=Criteria(
                repetitions, match_range(match), tuple(origin or ()), author, changed_since, sort, tuple(place or ())
            ),
        )
        if saved is not None:
            if wanted != Filter(wanted.document_id, search=Search("")):
                raise typer.BadParameter("--saved goes with no other condition but --document")
            wanted = dataclasses.replace(saved_filter(project, saved), document_id=wanted.document_id)
        ids = segment_ids(library, project.id, wanted)
        if save_as is not None:
            save_filter(project, save_as, wanted)
        _show(library, ids, as_json)


@app.command()
def show(name: Name, segment_id: SegmentId) -> None:
    """Show one segment with its findings, marks, comments, history and prompt."""
    with opened(name, writing=False) as (library, project):
        segment = segment_of(library, project, segment_id)
        for field, value in segment.record().items():
            if field != "findings":
                print(f"{field}: {value}")
        for number, finding in enumerate(segment.findings, 1):
            print(f"finding {number} ({finding.severity}): {finding.message}")
        for mark in segment.marks:
            print(f"mark {mark.id} ({mark.severity}, {mark.category.key}): '{mark.wording}' {mark.note}".rstrip())
        for note in segment.notes:
            print(f"note: {note}")
        for each in comments.comments_on(library, segment_id):
            print(f"comment by {each.author}{', for the client' if each.for_client else ''}: {each.text}")
        for source, target in translated_predecessors(library, segment_id):
            print(f"before the update: {source} -> {target}")
        for earlier in history_of(library, segment_id):
            when = f", {datetime.fromtimestamp(earlier.edited):%Y-%m-%d %H:%M}" if earlier.edited else ""
            print(f"earlier ({earlier.status}, {earlier.author or earlier.origin}{when}): {earlier.target}")
        if (draft := first_draft(library, segment_id)) and draft.prompt:
            print(f"prompt: {draft.prompt}")


@app.command()
def edit(
    name: Name,
    segment_id: SegmentId,
    target: Annotated[str, typer.Argument(help="With tags written as <1>, </1> and <2/>.")],
    confirm: Annotated[bool, typer.Option("--confirm", help="Confirm it too.")] = False,
    repeats: Annotated[
        editing.Propagation | None, typer.Option(help="Which repeats take it, with --confirm; none makes an exception.")
    ] = None,
) -> None:
    """Set a segment's target, as a draft or confirmed."""
    with project_job(name) as (context, project):
        changed = edit_segment(context, project, segment_id, target, confirm=confirm, repeats=repeats)
    with opened(name, writing=False) as (library, project):
        _show(library, changed.segments or [segment_id])
        segment = segment_of(library, project, segment_id)
        for finding in segment.findings:
            notify(f"{finding.severity}: {finding.message}")
        if confirm and not segment.exception and (others := editing.differing_repeats(library, segment)):
            notify(f"It differs from {counted(len(others), 'repeat')}; --repeats all changes those too.")
    if confirm:
        _update_drafts(name)


@app.command("confirm")
def confirm_(
    name: Name,
    ids: Ids = None,
    every: All = False,
    reviewed: Annotated[bool, typer.Option("--reviewed", help="Mark them as reviewed.")] = False,
) -> None:
    """Confirm segments as they stand: they enter the memory, and fill their repeats."""
    _apply(name, ids, every, partial(editing.confirm_segments, reviewed=reviewed))
    _update_drafts(name)


def _bulk_command(name: str, summary: str, action: Callable[[Library, int, Sequence[int]], Changed]) -> None:
    @app.command(name, help=summary)
    def command(name: Name, ids: Ids = None, every: All = False) -> None:
        _apply(name, ids, every, action)
        _update_drafts(name)


_bulk_command("unconfirm", "Make segments drafts again.", editing.unconfirm)
_bulk_command("copy-source", "Copy the source into the target.", editing.copy_source)
_bulk_command("clear", "Empty targets.", editing.clear_targets)
_bulk_command("lock", "Keep segments from being changed.", editing.lock)
_bulk_command("unlock", "Unlock segments, but for those that the client's file locks.", editing.unlock)


@app.command()
def split(
    name: Name,
    segment_id: SegmentId,
    before: Annotated[str, typer.Argument(metavar="WORDS", help="The first words of the second part.")],
) -> None:
    """Split a segment before these words of its source."""
    from dragoman.projects.edits import recutting

    with opened(name) as (library, project):
        offset = segment_of(library, project, segment_id).source.plain.find(before, 1)
        if offset < 0:
            raise DragomanError("cli.not-inside-source", words=before, id=segment_id)
        _show(library, recutting.split(library, segment_id, offset).segments)


@app.command()
def merge(name: Name, segment_id: SegmentId) -> None:
    """Merge a segment with the next one of its paragraph."""
    from dragoman.projects.edits import recutting

    with opened(name) as (library, project):
        _show(library, recutting.merge(library, segment_of(library, project, segment_id).id).segments)


@app.command()
def replace(
    name: Name,
    old: str,
    new: str,
    document: OneDocument = None,
    match_case: MatchCase = False,
    whole_words: WholeWords = False,
    is_pattern: IsPattern = False,
) -> None:
    """Replace text in the targets. What changes becomes a draft."""
    with opened(name) as (library, project):
        within = segment_ids(library, project.id, Filter(document_id(library, project, document)))
        changed = replace_all(library, project.id, Search(old, match_case, whole_words, is_pattern), new, within)
        _show(library, changed.segments)
    notify(f"{counted(len(changed.segments), 'segment')} changed")


@app.command()
def comment(
    name: Name,
    segment_id: SegmentId,
    text: str,
    for_client: Annotated[bool, typer.Option("--for-client", help="It goes out with the delivery.")] = False,
) -> None:
    """Comment on a segment. It stays private unless it is for the client."""
    with opened(name) as (library, project):
        comments.add_comment(library, segment_of(library, project, segment_id).id, text, for_client=for_client)


@app.command()
def dismiss(
    name: Name, segment_id: SegmentId, number: Annotated[int, typer.Argument(min=1, help="The finding's number.")] = 1
) -> None:
    """Dismiss a finding for good, by its number in project show."""
    with opened(name) as (library, project):
        findings = segment_of(library, project, segment_id).findings
        if number > len(findings):
            raise DragomanError("cli.no-such-finding", id=segment_id, count=len(findings))
        checking.dismiss(library, segment_id, findings[number - 1])


@app.command()
def undo(name: Name) -> None:
    """Take back the latest edit, whether it was made here or in the window."""
    with opened(name) as (library, project):
        label = steps.next_steps(library, project.id)[0]
        undo_step(library, project.id)
    print(f"Undone: {label}")
    _update_drafts(name)


@app.command()
def redo(name: Name) -> None:
    """Make again the edit that was last undone."""
    with opened(name) as (library, project):
        label = steps.next_steps(library, project.id)[1]
        redo_step(library, project.id)
    print(f"Redone: {label}")
    _update_drafts(name)


def _apply(
    name: str, ids: list[int] | None, every: bool, action: Callable[[Library, int, Sequence[int]], Changed]
) -> None:
    if bool(ids) == every:
        raise typer.BadParameter("give either ids or --all")
    with opened(name) as (library, project):
        chosen = [segment_of(library, project, each).id for each in ids] if ids else segment_ids(library, project.id)
        changed = action(library, project.id, chosen)
    print(f"{counted(len(changed.segments), 'segment')} changed")


def _update_drafts(name: str) -> None:
    with project_job(name) as (context, project):
        changed = follow_confirmations(context, project)
    if changed:
        notify(f"{counted(len(changed), 'draft')} brought in line with what is confirmed.")


def _show(library: Library, ids: Sequence[int], as_json: bool = False) -> None:
    if as_json:
        print_json_lines(segment.record() for segment in rows(library, ids))
    else:
        for segment in rows(library, ids):
            print(segment.id, segment.status, one_line(segment.source), one_line(segment.target), sep="\t")
