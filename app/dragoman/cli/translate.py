"""dragoman translate."""

import os
from pathlib import Path
from typing import Annotated

import typer

from dragoman.cli import options
from dragoman.cli.terminal import notify
from dragoman.pipeline.job import EngineChoice, Formality, Job, Policy, Preset, TranslationBrief
from dragoman_messages.errors import DragomanError, UsageError

app = typer.Typer(add_completion=False)


@app.command()
def translate(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files, or folders, whose tree is kept.")],
    target: options.ToOption = None,
    source: options.FromOption = None,
    output_name: Annotated[
        str | None,
        typer.Option("-o", "--output", metavar="PATH", help="A file for one input, and a folder for several."),
    ] = None,
    tm: options.MemoryOption = None,
    glossary: options.GlossaryOption = None,
    reference: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="An earlier document in the target language, for NMT.")
    ] = None,
    engine: Annotated[EngineChoice, options.ENGINE] = EngineChoice.AUTO,
    model: options.ModelOption = None,
    preset: Annotated[Preset, options.PRESET] = Preset.BALANCED,
    formality: Annotated[Formality, options.FORMALITY] = Formality.ANY,
    brief: Annotated[str, typer.Option(metavar="TEXT", help="Notes on audience and style, for an LLM.")] = "",
    policy: Annotated[Policy, options.POLICY] = Policy.LOCAL,
    correct_source: Annotated[
        bool, typer.Option("--correct-source", help="Have an LLM correct typos in what the models read.")
    ] = False,
    rules: options.RulesOption = None,
    report: options.ReportOption = None,
    force: options.Force = False,
) -> None:
    """Translate documents, keeping their formatting.

    Exits 1 if a file failed, and 3 if segments are left empty or with errors.
    """
    from dragoman.cli.opening import job_context
    from dragoman.cli.reporting import check_report_path, finish, print_summary
    from dragoman.operations.files import Drafting, translate_files

    output = Path(output_name) if output_name else None
    if output and output_name and output_name.endswith(("/", os.sep)):
        output.mkdir(parents=True, exist_ok=True)
    check_report_path(report, [*files, output] if output else files, force)

    instructions = TranslationBrief(formality, style=brief)
    job = Job(source or "", target or "", engine, preset, tuple(model or ()), instructions, policy, correct_source)
    # With nowhere to show them, risks are not worth the time to someone in a hurry.
    scoring = preset is not Preset.FAST or report is not None
    drafting = Drafting(job, tm or (), glossary or (), reference or (), scoring)
    delivered, failure = [], 0
    with job_context() as context:
        for result in translate_files(context, files, drafting, output, rules=rules, replace_files=force):
            if isinstance(result, DragomanError):
                notify(result.message)
                failure = max(failure, 2 if isinstance(result, UsageError) else 1)
            else:
                delivered.append(result)
    named = [(_within(one.path, files), one) for one in delivered]
    for name, delivery in named:
        print(delivery.output, flush=True)
        print_summary(name, delivery.segments)
    check_report_path(report, [path for one in delivered for path in (one.path, one.output)], force)
    status = finish([(name, one.languages, one.segments) for name, one in named], report, force)
    raise typer.Exit(failure or status)


def _within(path: Path, named: list[Path]) -> str:
    """Return a file's path inside the folder that was named, which tells it from others of the same name."""
    return next((path.relative_to(folder).as_posix() for folder in named if folder in path.parents), path.name)
