"""dragoman doctor."""

import typer

from dragoman.cli.options import AsJson
from dragoman.cli.terminal import print_json_lines, progress_display

app = typer.Typer(add_completion=False)


@app.command()
def doctor(as_json: AsJson = False) -> None:
    """Try each runtime, check the library, folders and models, and say how to mend what does not work."""
    from dragoman.installation.diagnosis import State
    from dragoman.installation.doctor import examine

    with progress_display() as progress:
        report = examine(progress)
    if as_json:
        print_json_lines(diagnosis._asdict() for diagnosis in report)
    else:
        print(*report, sep="\n")
    raise typer.Exit(int(any(diagnosis.state is State.FAULT for diagnosis in report)))
