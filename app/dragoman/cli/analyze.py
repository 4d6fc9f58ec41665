"""dragoman analyze."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dragoman.cli import options
from dragoman.cli.terminal import notify, print_json_lines, print_table
from dragoman_messages.errors import DragomanError

if TYPE_CHECKING:
    from dragoman.projects.reports.analysis import Analysis
    from dragoman.projects.reports.bands import Price, Rates

app = typer.Typer(add_completion=False)

Rate = Annotated[
    list[str] | None,
    typer.Option(metavar="BAND=PERCENT", help="Of the price of a new word, as in 95-99=30 or repetitions=10."),
]
SaveRates = Annotated[bool, typer.Option("--save-rates", help="Use these rates from now on.")]
PriceOption = Annotated[
    str | None, typer.Option("--price", metavar="PRICE", help="Of a new word, as in '0.12 EUR', for a quote.")
]
Sheet = Annotated[Path | None, typer.Option("-o", "--output", metavar="FILE.xlsx", help="Also write a spreadsheet.")]


@app.command()
def analyze(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files or folders.")],
    target: options.ToOption = None,
    source: options.FromOption = None,
    tm: options.MemoryOption = None,
    rules: options.RulesOption = None,
    rate: Rate = None,
    save_rates: SaveRates = False,
    price: PriceOption = None,
    output: Sheet = None,
    as_json: options.AsJson = False,
    force: options.Force = False,
) -> None:
    """Count words and characters by match band, for a quote."""
    from dragoman.cli.opening import job_context
    from dragoman.operations import reports

    rates, quoted = chosen_rates(rate, save_rates), chosen_price(price)
    options.check_output(output, [".xlsx"], force, files)
    with job_context() as context:
        analyses = reports.analyse_files(context, files, source, target, tm or (), rules)
    show_analyses(analyses, rates, quoted, output, as_json, force)


def chosen_rates(given: Sequence[str] | None, save: bool) -> "Rates":
    from dragoman.projects.reports.bands import Band, parse_rate, save_rates, saved_rates

    rates = saved_rates()
    for pair in given or ():
        band, _, percent = pair.lower().replace("%", "").partition("=")
        try:
            rates[Band(band.strip())] = parse_rate(percent)
        except (ValueError, DragomanError):
            advice = f"'{pair}' is not a band and a percentage; the bands are {', '.join(Band)}"
            raise typer.BadParameter(advice, param_hint="--rate") from None
    if save:
        save_rates(rates)
    return rates


def chosen_price(typed: str | None) -> "Price | None":
    from dragoman.projects.reports.bands import parse_price

    try:
        return None if typed is None else parse_price(typed)
    except DragomanError as error:
        raise typer.BadParameter(str(error), param_hint="--price") from None


def show_analyses(
    analyses: Sequence["Analysis"],
    rates: "Rates",
    price: "Price | None",
    output: Path | None,
    as_json: bool,
    force: bool,
) -> None:
    from dragoman.operations import reports
    from dragoman.operations.context import JobContext
    from dragoman.projects.reports.analysis import TABLE_HEADER, combined, quote_lines, with_language_totals

    if as_json:
        print_json_lines(analysis.record(rates) for analysis in analyses)
    else:
        with_total = [*with_language_totals(analyses), combined(analyses)] if len(analyses) > 1 else analyses
        for at, analysis in enumerate(with_total):
            print(f"\n{analysis.title}" if at else analysis.title)
            print_table(TABLE_HEADER, analysis.table(rates))
        if price:
            print("", *quote_lines(analyses, rates, price), sep="\n")
    if output:
        reports.save_analysis(JobContext(), analyses, rates, price, output, replace=force)
        notify(f"Wrote {output}")
