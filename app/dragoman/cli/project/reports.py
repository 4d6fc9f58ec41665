"""dragoman project: the quote's analysis, the scorecard and the effort report."""

from pathlib import Path
from typing import Annotated

import typer

from dragoman.cli.analyze import PriceOption, Rate, SaveRates, Sheet, chosen_price, chosen_rates, show_analyses
from dragoman.cli.options import AsJson, Force, check_output
from dragoman.cli.project.options import Name, OneDocument, document_id, languages_job, opened, project_job
from dragoman.cli.project.review import print_errors
from dragoman.cli.terminal import notify, print_json_lines, print_table
from dragoman.operations.context import JobContext
from dragoman.projects.reports.effort import effort_report
from dragoman.projects.reports.scorecard import COUNTS_HEADER, ScorecardScope, scorecard
from dragoman.projects.reports.tables import SUFFIXES, Report

app = typer.Typer()

Output = Annotated[Path | None, typer.Option("-o", "--output", metavar="FILE.html|FILE.xlsx", help="Also save it.")]


@app.command()
def analyze(
    name: Name,
    rate: Rate = None,
    save_rates: SaveRates = False,
    price: PriceOption = None,
    output: Sheet = None,
    as_json: AsJson = False,
    force: Force = False,
) -> None:
    """Count the project's words by match band, against its memories as they are now."""
    from dragoman.operations import reports

    rates, quoted = chosen_rates(rate, save_rates), chosen_price(price)
    check_output(output, [".xlsx"], force)
    with languages_job(name, writing=False) as (context, languages):
        analyses = reports.analyse_project(context, languages[0], for_all=len(languages) > 1)
    show_analyses(analyses, rates, quoted, output, as_json, force)


@app.command("scorecard")
def scorecard_(
    name: Name,
    document: OneDocument = None,
    scope: Annotated[
        ScorecardScope | None, typer.Option(help="Which segments were evaluated, beside the marked ones.")
    ] = None,
    pass_mark: Annotated[float | None, typer.Option(min=0, max=100, help="By default 99, or the window's.")] = None,
    output: Output = None,
    as_json: AsJson = False,
    force: Force = False,
) -> None:
    """Score the marked errors by MQM."""
    check_output(output, SUFFIXES, force)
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
            print_errors(card.errors)
    _save(card.report(), output, force)


@app.command()
def effort(
    name: Name, document: OneDocument = None, output: Output = None, as_json: AsJson = False, force: Force = False
) -> None:
    """Show, by origin, how much of the confirmed text was edited."""
    from dragoman.operations import reports

    check_output(output, SUFFIXES, force)
    with project_job(name, writing=False) as (context, project):
        efforts = reports.measure_effort(context, project, document_id(context.library, project, document))
    report = effort_report(project, efforts)
    if as_json:
        print_json_lines(each.record() for each in efforts)
    else:
        print(report.lines[0])
        for table in report.tables if efforts[0].origins else ():
            print(f"\n{table.name}")
            print_table(table.header, table.rows)
    _save(report, output, force)


def _save(report: Report, output: Path | None, force: bool) -> None:
    from dragoman.operations import reports

    if output:
        reports.save_report(JobContext(), report, output, replace=force)
        notify(f"Wrote {output}")
