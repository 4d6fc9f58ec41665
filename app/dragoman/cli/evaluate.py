"""dragoman evaluate."""

from pathlib import Path
from typing import Annotated

import typer

from dragoman.cli.options import PRESET, AsJson, Force, FromOption, ReportOption, ToOption, check_output
from dragoman.cli.terminal import notify, print_json_lines, print_table, progress_display
from dragoman.evaluation.results import USUAL_SEED, USUAL_SIZE, Contest, Metric
from dragoman.pipeline.job import Job, Preset

app = typer.Typer(add_completion=False)


@app.command(no_args_is_help=True)
def evaluate(
    outputs: Annotated[
        list[Path] | None, typer.Argument(metavar="[OUTPUT]...", help="Files to score: lines, or bilingual files.")
    ] = None,
    reference: Annotated[
        list[Path] | None,
        typer.Option(
            "-r", "--reference", "--ref", metavar="FILE", help="The right translations; there may be several."
        ),
    ] = None,
    sources: Annotated[
        Path | None, typer.Option("--source", metavar="FILE", help="What was translated, for term use and risk.")
    ] = None,
    tm: Annotated[list[str] | None, typer.Option(metavar="FILE|NAME", help="The memory to hold part of out.")] = None,
    source: FromOption = None,
    target: ToOption = None,
    glossary: Annotated[list[str] | None, typer.Option(metavar="FILE|NAME", help="For adapting, and term use.")] = None,
    model: Annotated[
        list[str] | None, typer.Option(metavar="ID|PATH", help="By default, each installed one for the pair.")
    ] = None,
    size: Annotated[int, typer.Option(min=1, metavar="N", help="How many segments to hold out.")] = USUAL_SIZE,
    seed: Annotated[int, typer.Option(metavar="N", help="Another holds out other segments.")] = USUAL_SEED,
    preset: Annotated[Preset, PRESET] = Preset.BALANCED,
    metric: Annotated[
        list[Metric] | None, typer.Option(case_sensitive=False, help="By default, all that can be had.")
    ] = None,
    report: ReportOption = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Compare models on a held-out part of a memory (--tm), or score files of outputs (OUTPUT... --reference FILE).

    Exits 1 if a model failed, after the results of the others.
    """
    is_of_files = bool(outputs and reference and not tm and not model)
    if not is_of_files and not (tm and not outputs and not reference and not sources):
        raise typer.BadParameter("give either --tm FILE|NAME, to compare models, or OUTPUT... --reference FILE")
    from dragoman.evaluation.report import records, save_report

    named = (*(outputs or ()), *(reference or ()), sources, *(tm or ()), *(glossary or ()))
    check_output(report, (".html", ".htm", ".jsonl"), force, [Path(name) for name in named if name], "--report")
    with progress_display() as progress:
        if outputs and reference:
            from dragoman.evaluation.files import score_files

            given = source, target
            evaluation = score_files(outputs, reference, sources, given, glossary or (), metric or (), progress, notify)
        else:
            from dragoman.evaluation.contest import compare_models
            from dragoman.evaluation.entrants import installed_entrants
            from dragoman.evaluation.holdout import languages_of
            from dragoman.library.database import Library
            from dragoman.projects.resources import check_open_to_models

            assert tm
            if stored := [name for name in tm if not Path(name).is_file()]:
                with Library() as library:
                    check_open_to_models(library, stored)
            languages = languages_of(tm[0], source, target)
            entrants = [(name,) for name in model] if model else installed_entrants(*languages)
            contest = Contest(Job(*languages, preset=preset), tm, glossary or (), entrants, size, seed, metric or ())
            evaluation = compare_models(contest, progress, notify)
    if as_json:
        print_json_lines(records(evaluation))
    else:
        header, *rows = evaluation.table()
        print_table(header, rows)
        print(f"\n{evaluation.verdict}", flush=True)
        notify(evaluation.legend)
    if report:
        save_report(evaluation, report, force)
    raise typer.Exit(1 if evaluation.failures else 0)
