"""dragoman learn."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from dragoman.cli.opening import job_context
from dragoman.cli.options import AsJson, language
from dragoman.cli.terminal import one_line, print_json_lines
from dragoman.operations import learning

app = typer.Typer(add_completion=False)


@app.command()
def learn(
    memory: Annotated[str, typer.Argument(help="The name of a memory in the library.")],
    source: Annotated[str | None, language("--from", "Needed if the memory has several pairs.")] = None,
    target: Annotated[str | None, language("--to", "Needed if the memory has several pairs.")] = None,
    model: Annotated[str | None, typer.Option(metavar="ID", help="By default, the one that jobs use.")] = None,
    minutes: Annotated[
        float, typer.Option(min=0.1, max=10_000, metavar="N", help="The most that it may take.")
    ] = learning.DEFAULT_MINUTES,
    files: Annotated[
        list[Path] | None,
        typer.Option("--for", metavar="FILE", help="Learn first what this document needs. Repeatable."),
    ] = None,
    forget: Annotated[bool, typer.Option("--forget", help="Erase what was learnt from the memory instead.")] = False,
    as_json: AsJson = False,
) -> None:
    """Train the NMT model on a memory, on this machine. Jobs that read the memory then use the result.

    Stop it with Ctrl+C. Run it again to go on, or to add what has been confirmed since.
    """
    with job_context() as context:
        if forget:
            learning.forget(context, memory)
            return
        report = learning.learn(context, memory, source, target, model=model, minutes=minutes, files=files or ())
    if as_json:
        print_json_lines([asdict(report) | {"examples": [example._asdict() for example in report.examples]}])
        return
    for example in report.examples:
        print(*(f"{name.title() + ':':8}{one_line(text)}" for name, text in example._asdict().items()), "", sep="\n")
    print(*report.summary, sep="\n")
