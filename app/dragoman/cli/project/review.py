"""dragoman project: a reviewer's marks, the scorecard, and the effort report."""

from pathlib import Path
from typing import Annotated

import typer

from dragoman.cli.analyze import AsJson, Force
from dragoman.cli.project.options import Name, OneDocument, SegmentId, document_id, one_line, opened, own_row
from dragoman.cli.terminal import notify, print_json_lines, print_table
from dragoman.formats.saving import check_writable
from dragoman.library.database import Library
from dragoman.projects.filtering import Search
from dragoman.projects.project import Project
from dragoman.projects.reports.scorecard import COUNTS_HEADER, Error, Scope, errors_of, scorecard
from dragoman.projects.reports.tables import Report, check_report_name, save_report
from dragoman.projects.review import marking
from dragoman.quality.mqm import ErrorMark, Gravity, find_category
from dragoman_models.errors import DragomanError

app = typer.Typer(add_completion=False)

MarkId = Annotated[int, typer.Argument(metavar="MARK", min=1, max=1 << 62, help="As project marks shows it.")]
Output = Annotated[Path | None, typer.Option("-o", "--output", metavar="FILE.html|FILE.xlsx", help="Also save it.")]


@app.command()
def mark(
    name: Name,
    segment_id: SegmentId,
    category: Annotated[str, typer.Argument(help="Of MQM Core, such as mistranslation, omission or grammar.")],
    words: Annotated[str, typer.Argument(help="By default, the whole text.")] = "",
    severity: Gravity = Gravity.MINOR,
    note: str = "",
    in_source: Annotated[
        bool, typer.Option("--source", help="The words are the source's, as for an omission.")
    ] = False,
    occurrence: Annotated[int | None, typer.Option(min=1, help="Which one, if the words come more than once.")] = None,
) -> None:
    """Mark an error in a segment, for the scorecard."""
    with opened(name) as (library, project):
        segment = own_row(library, project, segment_id)
        plain, side = (segment.source.plain, "source") if in_source else (segment.target.plain, "target")
        wording, start = "", 0
        if words:
            sought = segment.parse(words).plain  # they may be copied with their tags
            whole, partly = (Search(sought, match_case=True, whole_words=it).finder()(plain) for it in (True, False))
            found = whole or partly
            if not found:
                raise DragomanError(f"'{words}' does not stand in the {side} of segment {segment_id}")
            if (len(found) > 1 and not occurrence) or (occurrence or 1) > len(found):
                raise DragomanError(f"say which '{words}' is meant with --occurrence, from 1 to {len(found)}")
            chosen = found[(occurrence or 1) - 1]
            wording, start = chosen[0], chosen.start()
        kind = find_category(category)
        marking.add_mark(library, segment_id, kind, severity, note, in_source=in_source, wording=wording, start=start)
        _tell(own_row(library, project, segment_id).marks[-1])


@app.command()
def change_mark(
    name: Name, mark_id: MarkId, category: str | None = None, severity: Gravity | None = None, note: str | None = None
) -> None:
    """Change a mark's category, severity or note."""
    with opened(name) as (library, project):
        old = _own_mark(library, project, mark_id)
        kind = old.category if category is None else find_category(category)
        marking.change_mark(library, mark_id, kind, severity or old.severity, old.note if note is None else note)
        _tell(_own_mark(library, project, mark_id))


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
    severity: list[Gravity] | None = None,
    as_json: AsJson = False,
) -> None:
    """List a reviewer's marks."""
    wanted = find_category(category) if category else None
    with opened(name, writing=False) as (library, project):
        errors = [
            error
            for error in errors_of(library, project, document_id(library, project, document))
            if error.mark.severity in (severity or Gravity)
            and (not wanted or wanted.name in (error.mark.category.name, error.mark.category.dimension))
        ]
    if as_json:
        print_json_lines(error.record() for error in errors)
    else:
        _list(errors)


@app.command("scorecard")
def scorecard_(
    name: Name,
    document: OneDocument = None,
    scope: Annotated[Scope | None, typer.Option(help="Which segments were evaluated, beside the marked ones.")] = None,
    pass_mark: Annotated[float | None, typer.Option(min=0, max=100, help="By default 99, or the window's.")] = None,
    output: Output = None,
    as_json: AsJson = False,
    force: Force = False,
) -> None:
    """Score the marked errors by MQM."""
    _check(output, force)
    with opened(name, writing=False) as (library, project):
        card = scorecard(library, project, document_id(library, project, document), scope, pass_mark)
    if as_json:
        print_json_lines([card.record()])
    else:
        print(card.verdict, card.basis, sep="\n")
        if card.errors:
            print()
            print_table(COUNTS_HEADER, card.counts())
            print()
            _list(card.errors)
    _save(card.report(), output, force)


@app.command()
def effort(
    name: Name, document: OneDocument = None, output: Output = None, as_json: AsJson = False, force: Force = False
) -> None:
    """Show, by origin, how much of the confirmed text was edited."""
    from dragoman.projects.reports.effort import effort_report, measure_effort

    _check(output, force)
    with opened(name, writing=False) as (library, project):
        efforts = measure_effort(library, project, document_id=document_id(library, project, document))
    report = effort_report(project, efforts)
    if as_json:
        print_json_lines(each.record() for each in efforts)
    else:
        print(report.lines[0])
        for table in report.tables if efforts[0].origins else ():
            print(f"\n{table.name}")
            print_table(table.header, table.rows)
    _save(report, output, force)


def _own_mark(library: Library, project: Project, mark_id: int) -> ErrorMark:
    segment = own_row(library, project, marking.segment_of_mark(library, mark_id))
    return next(each for each in segment.marks if each.id == mark_id)


def _tell(made: ErrorMark) -> None:
    print(f"Mark {made.id}: {made.category}, {made.severity}: '{one_line(made.wording)}'")


def _list(errors: list[Error]) -> None:
    lines = [
        (it.id, error.segment_id, it.severity, it.category.key, one_line(it.wording), one_line(it.note))
        for error in errors
        for it in [error.mark]
    ]
    if lines:
        print_table(("Mark", "Segment", "Severity", "Category", "Marked", "Note"), lines)


def _check(output: Path | None, force: bool) -> None:
    if output:
        try:
            check_report_name(output)
        except DragomanError as error:
            raise typer.BadParameter(str(error), param_hint="--output") from None
        check_writable(output, replace=force)


def _save(report: Report, output: Path | None, force: bool) -> None:
    if output:
        save_report(report, output, replace=force)
        notify(f"Wrote {output}")
