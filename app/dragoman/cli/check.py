"""dragoman check."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from dragoman.cli.options import FORMALITY, Force, FromOption, GlossaryOption, MemoryOption, ReportOption, ToOption
from dragoman.cli.terminal import notify, one_line, print_json_lines
from dragoman.pipeline.job import Formality
from dragoman.quality.findings import Finding
from dragoman.text.tagged import Text

app = typer.Typer(add_completion=False)


@app.command()
def check(
    file: Annotated[Path, typer.Argument(help="XLIFF, SDLXLIFF, PO or another bilingual file.")],
    glossary: GlossaryOption = None,
    tm: MemoryOption = None,
    source: FromOption = None,
    target: ToOption = None,
    formality: Annotated[Formality, FORMALITY] = Formality.ANY,
    risk: Annotated[bool, typer.Option(help="With --no-risk only the rule checks run, and need no model.")] = True,
    model: Annotated[str, typer.Option(metavar="ID", help="Check meaning with this installed NMT model.")] = "",
    original: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Check only that a translated Office file fits as this does.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print every segment, as JSON Lines.")] = False,
    report: ReportOption = None,
    force: Force = False,
) -> None:
    """Check the translations in a bilingual file, and estimate their risk. The file is not changed.

    Exits 3 if segments are empty or have errors.
    """
    from dragoman.cli.opening import job_context
    from dragoman.cli.reporting import check_report_path, finish
    from dragoman.operations.files import Checking, check_file
    from dragoman.operations.fitting import check_file_fit
    from dragoman.pipeline.files.report import summary

    check_report_path(report, [file, original or file, *map(Path, [*(glossary or ()), *(tm or ())])], force)
    checking = Checking(glossary or (), formality, risk, model, tm or ())
    with job_context() as context:
        if original:
            languages, rows = check_file_fit(context, file, original, source, target)
        else:
            languages, rows = check_file(context, file, source, target, checking)
    status = finish([(file.name, languages, rows)], report, force)
    if as_json:
        print_json_lines(row.record() for row in rows)
    else:
        for row in rows:
            print_findings(row.number, row.source, row.target, row.draft.findings if row.draft else ())
    notify(f"{file.name}: {summary(rows)}")
    raise typer.Exit(status)


def print_findings(number: int, source: Text, target: Text | None, findings: Sequence[Finding]) -> None:
    if findings:
        print(number, *(one_line(side or "") for side in (source, target)), sep="\t")
    for finding in findings:
        print(f"\t{finding.severity}: {one_line(finding.message)} [{finding.check}]")
