"""dragoman doctor."""

import typer

from dragoman.cli.opening import job_context
from dragoman.cli.options import AsJson
from dragoman.cli.terminal import print_json_lines
from dragoman.installation.diagnosis import Health
from dragoman.operations.installation import examine_machine
from dragoman_messages.message import Front, Message, word

app = typer.Typer(add_completion=False)


@app.command()
def doctor(as_json: AsJson = False) -> None:
    """Try each runtime, check the library, folders and models, and say how to mend what does not work."""
    with job_context() as context:
        report = examine_machine(context)
    if as_json:
        print_json_lines(
            each._asdict() | {"summary": _worded(each.summary), "remedy": _worded(each.remedy)} for each in report
        )
    else:
        print(*(each.line(_worded) for each in report), sep="\n")
    raise typer.Exit(int(any(diagnosis.state is Health.FAULT for diagnosis in report)))


def _worded(message: Message) -> str:
    return word(message, Front.TERMINAL)
