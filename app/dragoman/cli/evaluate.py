"""dragoman evaluate."""

from pathlib import Path
from typing import Annotated

import typer

from dragoman.cli.options import PRESET, AsJson, Force, FromOption, ReportOption, ToOption, check_output
from dragoman.cli.terminal import notify, print_json_lines, print_table
from dragoman.evaluation.results import DEFAULT_SEED, DEFAULT_SIZE, ComparisonPlan, Metric
from dragoman.operations import evaluation as operations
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
    size: Annotated[int, typer.Option(min=1, metavar="N", help="How many segments to hold out.")] = DEFAULT_SIZE,
    seed: Annotated[int, typer.Option(metavar="N", help="Another holds out other segments.")] = DEFAULT_SEED,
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
    from dragoman.cli.opening import job_context

    is_of_files = bool(outputs and reference and not tm and not model)
    if not is_of_files and not (tm and not outputs and not reference and not sources):
        raise typer.BadParameter("give either --tm FILE|NAME, to compare models, or OUTPUT... --reference FILE")
    from dragoman.evaluation.report import records

    named = (*(outputs or ()), *(reference or ()), sources, *(tm or ()), *(glossary or ()))
    check_output(report, (".html", ".htm", ".jsonl"), force, [Path(name) for name in named if name], "--report")
    with job_context() as context:
        if outputs and reference:
            evaluation = operations.score_files(
                context, outputs, reference, sources, (source, target), glossary or (), metric or ()
            )
        else:
            assert tm
            languages = operations.memory_languages(context, tm[0], source, target)
            routes = [(name,) for name in model] if model else operations.installed_routes(*languages)
            plan = ComparisonPlan(Job(*languages, preset=preset), tm, glossary or (), routes, size, seed, metric or ())
            evaluation = operations.compare_models(context, plan)
    if as_json:
        print_json_lines(records(evaluation))
    else:
        header, *rows = evaluation.table()
        print_table(header, rows)
        print(f"\n{evaluation.verdict}", flush=True)
        notify(evaluation.legend)
    if report:
        operations.save_evaluation(context, evaluation, report, force)
    raise typer.Exit(1 if evaluation.failures else 0)
