"""dragoman doctor."""

from functools import partial

import typer

from dragoman.cli.options import AsJson
from dragoman.cli.terminal import print_json_lines

app = typer.Typer(add_completion=False)


@app.command()
def doctor(as_json: AsJson = False) -> None:
    """Try each runtime, check the library, folders and models, and say how to mend what does not work."""
    from dragoman.cli.opening import job_context
    from dragoman.installation.diagnosis import Health
    from dragoman.operations.installation import examine_machine
    from dragoman_messages.message import Front, word

    with job_context() as context:
        report = examine_machine(context)
    worded = partial(word, front=Front.TERMINAL)
    if as_json:
        print_json_lines(
            each._asdict() | {"summary": worded(each.summary), "remedy": worded(each.remedy)} for each in report
        )
    else:
        print(*(each.line(worded) for each in report), sep="\n")
    raise typer.Exit(int(any(diagnosis.state is Health.FAULT for diagnosis in report)))
