"""dragoman server."""

from typing import Annotated

import typer

from dragoman.cli.terminal import notify
from dragoman.pipeline.server import KEY_VARIABLE, secure_key, store_server, stored_server

app = typer.Typer(add_completion=False, no_args_is_help=True)


@app.command("set")
def set_server(
    address: Annotated[str, typer.Argument(help="Such as http://localhost:8080.")],
    model: Annotated[str, typer.Option(help="Needed only where the server has several.")] = "",
    key: Annotated[str, typer.Option(envvar=KEY_VARIABLE, help="Its API key, if it wants one.")] = "",
    style: Annotated[str, typer.Option(help="A prompt style. By default it follows from the model's name.")] = "",
) -> None:
    """Turn the server on. One on another machine gets text only from jobs whose policy is 'server'."""
    from dragoman.cli.opening import job_context
    from dragoman.operations.models import turn_on_server
    from dragoman_engines.llm.server import Server

    with job_context() as context:
        turn_on_server(context, Server(address, model, key, style))
    _print_state()


@app.command()
def show() -> None:
    """Say which server is on, and for which jobs."""
    secure_key(notify)
    _print_state()


@app.command()
def clear() -> None:
    """Turn the server off, and forget its key."""
    store_server(None, notify)
    _print_state()


def _print_state() -> None:
    if server := stored_server():
        print(f"{server} is on, for {'all jobs' if server.is_on_this_machine else 'jobs whose policy is server'}.")
    else:
        print("No server is on.")
