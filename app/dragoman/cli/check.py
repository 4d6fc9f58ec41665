"""dragoman check."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dragoman.cli.options import FORMALITY, Force, FromOption, GlossaryOption, ReportOption, ToOption
from dragoman.cli.terminal import notify, one_line, print_json_lines, progress_display
from dragoman.pipeline.job import Formality
from dragoman_messages.errors import DragomanError

if TYPE_CHECKING:
    from dragoman.quality.findings import Finding
    from dragoman.text.tagged import Text

app = typer.Typer(add_completion=False)


@app.command()
def check(
    file: Annotated[Path, typer.Argument(help="XLIFF, SDLXLIFF, PO or another bilingual file.")],
    glossary: GlossaryOption = None,
    source: FromOption = None,
    target: ToOption = None,
    formality: Annotated[Formality, FORMALITY] = Formality.ANY,
    risk: Annotated[bool, typer.Option(help="With --no-risk only the rule checks run, and need no model.")] = True,
    as_json: Annotated[bool, typer.Option("--json", help="Print every segment, as JSON Lines.")] = False,
    report: ReportOption = None,
    force: Force = False,
) -> None:
    """Check the translations in a bilingual file, and estimate their risk. The file is not changed.

    Exits 3 if segments are empty or have errors.
    """
    from dragoman.alignment.aligner import Aligner
    from dragoman.cli.reporting import check_report_path, finish
    from dragoman.formats.export import translated_file
    from dragoman.formats.reading import naming, read_file
    from dragoman.pipeline.files.checking import add_faults, check_rows, judge_with
    from dragoman.pipeline.files.languages import job_languages
    from dragoman.pipeline.files.report import summary
    from dragoman.pipeline.files.sheet import rows_of
    from dragoman.pipeline.references import references
    from dragoman.pipeline.sentences.tidying import clause_numbers_of
    from dragoman.quality.checker import Checker
    from dragoman.quality.scoring import Scorer
    from dragoman.text.detection import language_of
    from dragoman_models.languages import language_name

    check_report_path(report, [file, *map(Path, glossary or ())], force)
    original = read_file(file, target)
    with naming(file):
        if not original.bilingual:
            raise DragomanError("it holds only one language; check takes a bilingual file, such as XLIFF or PO")
        translations = (unit.target.spaced() for unit in original.units if unit.target)
        if not (target or original.target_language) and (target := language_of(translations)):
            notify(f"{file.name}: the translations look like {language_name(target)}. If they are not, use --to.")
        languages = job_languages(original, source, target, notify)
    rows = rows_of(original, languages[0])
    clauses = clause_numbers_of(row.source.plain for row in rows)
    with (
        progress_display() as progress,
        references((), glossary or (), languages, progress, notify) as (_, terminology),
        Checker(*languages, terminology, formality, clauses) as checker,
        Aligner(progress, notify) as aligner,
        Scorer(languages, aligner, notify if risk else lambda _: None) as scorer,
    ):
        if risk and scorer.is_installed:
            scorer.start()
        checker.tell_if_spelling_is_unchecked(notify)
        check_rows(rows, judge_with(checker, scorer if risk else None, notify), progress)
    with naming(file):
        add_faults(rows, translated_file(original, {}, *languages).faults)
    status = finish([(file.name, languages, rows)], report, force)
    if as_json:
        print_json_lines(row.record() for row in rows)
    else:
        for row in rows:
            print_findings(row.number, row.source, row.target, row.draft.findings if row.draft else ())
    notify(f"{file.name}: {summary(rows)}")
    raise typer.Exit(status)


def print_findings(number: int, source: "Text", target: "Text | None", findings: Sequence["Finding"]) -> None:
    if findings:
        print(number, *(one_line(side or "") for side in (source, target)), sep="\t")
    for finding in findings:
        print(f"\t{finding.severity}: {one_line(finding.message)} [{finding.check}]")
