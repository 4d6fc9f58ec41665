"""The dragoman command. A command's module is imported only when it runs, so that starting is quick."""

import _thread
import gc
import signal
import sys
import traceback
from importlib import import_module
from pathlib import Path

from dragoman.cli.terminal import notify, prepare_streams
from dragoman_messages.errors import Cancelled, DragomanError, UsageError, is_out_of_memory, message_of
from dragoman_messages.message import Message

# Each has a module of its name in this package, with a Typer called `app`.
COMMANDS = {
    "translate": "Translate documents, keeping their formatting.",
    "extract": "List a file's segments.",
    "check": "Check a bilingual file's translations, and estimate their risk.",
    "analyze": "Count words by match band, for a quote.",
    "evaluate": "Compare models on a memory, or score outputs against references.",
    "learn": "Teach the model a client's wording, from a memory.",
    "project": "Keep a job in the library: add files, pre-translate, export.",
    "tm": "Import, search, edit and export translation memories.",
    "glossary": "Import, edit and export glossaries.",
    "dictionary": "Add StarDict dictionaries, and look words up in them.",
    "quality": "Check a project; set your patterns, the scorer and what a flag means.",
    "spelling": "Manage spelling dictionaries and your word list.",
    "models": "List, install, add and remove models.",
    "server": "Turn a model server on or off.",
    "library": "Back up and restore the library.",
    "doctor": "Say what runs where, and how to mend what does not work.",
    "gpu": "Install the libraries that put models on an NVIDIA card.",
    "kit": "Build or install one file for a machine with no network.",
    "desktop": "Add Dragoman to a Linux desktop's menu, or take it out.",
}

_USAGE = """\
Usage: dragoman [FILE...]          open the window
       dragoman COMMAND [--help]

A translator's workbench that runs wholly on your own machine.

Commands:"""


def main() -> None:
    # A large document is a great many small objects, and looking them over for cycles would take a third of the time.
    gc.set_threshold(100_000)
    prepare_streams()
    sys.unraisablehook = _keep_interrupt
    try:
        try:
            sys.exit(_run(sys.argv[1:]))
        finally:
            sys.stdout.flush()
    except (KeyboardInterrupt, Cancelled):
        notify("Stopped.")
        sys.exit(130)
    except Exception as error:
        if not isinstance(error, DragomanError | OSError) and not is_out_of_memory(error):
            raise
        # The failed calls still hold what filled the memory.
        traceback.clear_frames(error.__traceback__)
        notify(message_of(error))
        sys.exit(2 if isinstance(error, UsageError) else 1)


def _keep_interrupt(unraisable: "sys.UnraisableHookArgs") -> None:
    """Python drops a Ctrl+C that comes while an object is being freed, so send it again a moment later."""
    if isinstance(unraisable.exc_value, KeyboardInterrupt):
        import threading

        threading.Timer(0.01, _thread.interrupt_main).start()
    else:
        sys.__unraisablehook__(unraisable)


def _run(arguments: list[str]) -> int:
    first = arguments[0] if arguments else ""
    if first in COMMANDS:
        # A shutdown or a closed terminal ends the work as Ctrl+C does, with its temporary files deleted.
        for ending in (getattr(signal, name, signal.SIGTERM) for name in ("SIGTERM", "SIGHUP")):
            if signal.getsignal(ending) is signal.SIG_DFL:
                signal.signal(ending, signal.default_int_handler)
        app = import_module(f"dragoman.cli.{first}").app
        app.info.help, app.rich_markup_mode, app.pretty_exceptions_enable = COMMANDS[first], None, False
        app(arguments[1:], prog_name=f"dragoman {first}", help_option_names=["-h", "--help"])
    elif first in ("-h", "--help"):
        print(_USAGE, *(f"  {name:<11}{summary}" for name, summary in COMMANDS.items()), sep="\n")
    elif first == "--version":
        print("dragoman", import_module("importlib.metadata").version("dragoman"))
    elif unknown := [argument for argument in arguments if not Path(argument).exists()]:
        notify(f"'{unknown[0]}' is neither a command nor a file. See dragoman --help.")
        return 2
    else:
        try:
            from dragoman.gui.application import run_window
        except ImportError as error:
            from dragoman.installation.display import library_advice

            raise DragomanError(library_advice() or Message("cli.no-window", cause=error)) from error
        return run_window([Path(argument) for argument in arguments])
    return 0
