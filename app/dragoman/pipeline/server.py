"""The model server that the user has set up, if any, and when it may be used."""

from dataclasses import asdict
from typing import TYPE_CHECKING

from dragoman.library.settings import set_setting, setting
from dragoman.pipeline.job import Policy

if TYPE_CHECKING:
    from dragoman_engines.llm.server import Server


def stored_server() -> "Server | None":
    fields: dict[str, str] = setting("server", {})
    if not fields:
        return None
    from dragoman_engines.llm.server import Server

    return Server(**fields)


def store_server(server: "Server | None") -> None:
    set_setting("server", server and asdict(server))


def allowed_server(policy: Policy) -> "Server | None":
    """A server on another machine gets a job's text only if the job's policy says so."""
    server = stored_server() if policy is not Policy.NO_MACHINE else None
    return server if server and (policy is Policy.SERVER or server.is_on_this_machine) else None
