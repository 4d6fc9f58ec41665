"""Results go to standard output; progress and notices go to standard error."""

import errno
import io
import json
import os
import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Front, word
from dragoman_messages.progress import Progress

_SECONDS_BETWEEN_LOG_LINES = 5


def prepare_streams() -> None:
    """Make the standard streams UTF-8, and harmless if they are closed, or if their reader leaves as head does."""
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        stream = getattr(sys, name)
        if stream is None:
            # It takes the closed stream's number, which would otherwise go to the next file, such as the library.
            os.set_inheritable(descriptor := os.open(os.devnull, os.O_RDWR), True)
            setattr(sys, name, os.fdopen(descriptor, "w" if number else "r", encoding="utf-8", errors="replace"))
        elif number and isinstance(stream, io.TextIOWrapper):
            if stream is getattr(sys, f"__{name}__") and not stream.isatty():
                buffer = io.BufferedWriter(_Output(number, "w", closefd=False))
                stream = io.TextIOWrapper(buffer, "utf-8", line_buffering=stream.line_buffering or stream.write_through)
                setattr(sys, name, stream)
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


class _Output(io.FileIO):
    """Drops what nobody reads. Results that are lost for another cause, such as a full disk, are a failure."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())
            # Windows calls a broken pipe invalid.
            if self.fileno() == 1 and error.errno not in (errno.EPIPE, errno.EBADF, errno.EINVAL, errno.ECONNRESET):
                raise
            return len(data)


def notify(message: str) -> None:
    print(word(message, Front.TERMINAL), file=sys.stderr, flush=True)


def print_json_lines(records: Iterable[Mapping[str, object]]) -> None:
    for record in records:
        print(json.dumps(record, ensure_ascii=False))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns that are never cut short or wrapped, with numbers on the right."""
    from rich.cells import cell_len

    def padded(column: Sequence[object]) -> Iterator[str]:
        width = max(cell_len(str(cell)) for cell in column)
        is_numeric = any(isinstance(cell, int | float) for cell in column)
        for cell in column:
            padding = " " * (width - cell_len(str(cell)))
            yield f"{padding}{cell}" if is_numeric else f"{cell}{padding}"

    for row in zip(*map(padded, zip(header, *rows, strict=True)), strict=True):
        print("  ".join(row).rstrip())


def one_line(text: object) -> str:
    return " ".join(str(text).replace("\t", " ").splitlines())


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some_ids(ids: Sequence[int | str], most: int = 15) -> str:
    return ", ".join(map(str, ids[:most])) + (f" and {len(ids) - most:,} more" if len(ids) > most else "")


def make_sure(question: str, yes: bool) -> None:
    """Ask before something that cannot be undone, unless the user has said --yes."""
    import typer

    if yes:
        return
    if not sys.stdin.isatty():
        raise DragomanError("cli.needs-yes")
    typer.confirm(question, abort=True, err=True)


def language_option(spelling: str) -> str:
    """Parse the value of --from or --to, for Typer."""
    import typer

    from dragoman_models.languages import parse_language

    try:
        return parse_language(spelling)
    except DragomanError as error:
        raise typer.BadParameter(word(error.message, Front.TERMINAL)) from error


@contextmanager
def progress_display() -> Iterator[Progress]:
    """Show progress: bars with the time left on a terminal, and a line every few seconds in a log."""
    if not sys.stderr.isatty():
        yield _ProgressLog()
        return
    from rich import progress as bars
    from rich.console import Console

    title = bars.TextColumn("{task.description}", markup=False)
    columns = title, bars.BarColumn(), bars.TaskProgressColumn(), bars.TimeRemainingColumn()
    display = bars.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    tasks: dict[str, bars.TaskID] = {}

    def show(task: str, done: int, total: int) -> None:
        if task not in tasks:
            display.start()  # only now, so that a command may ask a question before its work begins
            tasks[task] = display.add_task(task, total=total or None)
        display.update(tasks[task], completed=done, total=total or None, visible=done < total or not total)

    try:
        yield show
    finally:
        display.stop()


class _ProgressLog:
    def __init__(self) -> None:
        self._starts: dict[str, tuple[float, int]] = {}
        self._last_line = time.monotonic()

    def __call__(self, task: str, done: int, total: int) -> None:
        now = time.monotonic()
        started, done_then = self._starts.setdefault(task, (now, done))
        if now - self._last_line >= _SECONDS_BETWEEN_LOG_LINES and done_then < done < total:
            self._last_line = now
            left = (now - started) * (total - done) / (done - done_then)
            # Results come in batches, so the first few say little about the rate.
            estimate = f", about {left:.0f} s left" if done > total / 10 else ""
            notify(f"{task}: {done / total:.0%}{estimate}")
