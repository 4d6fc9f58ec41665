"""dragoman project: the option --to of its commands, and running a command once for each target language."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import typer
from typer.core import TyperGroup, TyperOption

from dragoman.cli.opening import opened_library
from dragoman.cli.project.options import chosen_language
from dragoman.cli.terminal import language_option, notify
from dragoman.projects.languages import differences, language_folder, name_of
from dragoman.projects.project import Project, find_languages
from dragoman_messages.errors import DragomanError, message_of
from dragoman_messages.message import Message

_WITHOUT_THE_OPTION = ("new", "list", "purge", "languages", "template")
# Without --to, these run once for each language, and those below serve all at once. Any other needs to be told which.
_RUN_FOR_EACH = ("translate", "check", "export", "status", "detach")
_FOR_ALL_AT_ONCE = ("add", "update", "set", "remove", "attach", "analyze")


def give_language_option(group: TyperGroup) -> TyperGroup:
    """Add --to to each of these commands that works on a project."""
    for name, command in group.commands.items():
        if name not in _WITHOUT_THE_OPTION and command.callback:
            serves_all = name in _RUN_FOR_EACH + _FOR_ALL_AT_ONCE
            advice = "Only this target language." if serves_all else "The target language, in a project with several."
            command.params.append(
                TyperOption(param_decls=["to_language", "--to"], metavar="LANG", multiple=True, help=advice)
            )
            command.callback = partial(_run, name, command.callback)
    return group


def heading_of(project: Project) -> str:
    return f"{name_of(project)} ({project.job.target_language}):"


def _run(command: str, callback: Callable[..., object], /, to_language: Sequence[str], **values: Any) -> None:
    if len(to_language or ()) > 1:
        raise typer.BadParameter("give one language at a time", param_hint="--to")
    chosen_language.set(language_option(to_language[0]) if to_language else None)
    # One report, or one list of segments, is of one language.
    is_of_one = command == "check" and (values["report"] or values["as_json"])
    if command in _RUN_FOR_EACH and not (to_language or is_of_one):
        with opened_library() as library:
            languages = find_languages(library, values["name"])
            differing = differences(library, languages) if command != "detach" else []
        if len(languages) > 1:
            _run_for_each(command, callback, languages, values, differing)
    callback(**values)


def _run_for_each(
    command: str,
    callback: Callable[..., object],
    languages: Sequence[Project],
    values: dict[str, Any],
    differing: Sequence[Message],
) -> None:
    """Run the command in every language, whatever fails, and exit with the worst of their statuses."""
    output = Path(values["output"]) if values.get("output") else None
    folders = {each: {"output": language_folder(output, each)} if command == "export" else {} for each in languages}
    statuses: dict[Project, int] = {}
    try:
        for project in languages:
            # A script reads the paths that export prints, and a status names its language itself.
            stream = sys.stderr if command == "export" else sys.stdout
            if statuses and not values.get("as_json"):
                print(file=stream)
            if command != "status":
                print(heading_of(project), file=stream, flush=True)
            chosen_language.set(project.job.target_language)
            statuses[project] = _status_of(partial(callback, **values | folders[project]))
            sys.stdout.flush()
    finally:
        for difference in differing:
            notify(difference)
        if left := [name_of(each) for each in languages if statuses.get(each, 1) == 1]:
            notify(Message("languages.not-done", languages=left))
    raise typer.Exit(1 if left else max(statuses.values()))


def _status_of(run: Callable[[], object]) -> int:
    try:
        run()
    except typer.Exit as ended:
        return ended.exit_code
    except (DragomanError, OSError) as error:
        notify(message_of(error))
        return 1
    return 0
