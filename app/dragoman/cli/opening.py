"""The library and the job context, as a command opens them."""

from collections.abc import Iterator
from contextlib import contextmanager

from dragoman.cli.terminal import notify, progress_display
from dragoman.library.database import Library
from dragoman.operations.context import JobContext


@contextmanager
def opened_library(*, writing: bool = False) -> Iterator[Library]:
    """Open the library. For writing, files that undo no longer reaches go first, and a backup is made if it is due."""
    with Library() as library:
        if writing:
            _keep_up(library)
        yield library


@contextmanager
def job_context(*, writing: bool = False) -> Iterator[JobContext]:
    """Give an operation the terminal's progress display and notices. `writing` is as for `opened_library`."""
    with progress_display() as progress, JobContext(progress, notify) as context:
        if writing:
            _keep_up(context.library)
        yield context


def _keep_up(library: Library) -> None:
    from dragoman.projects.maintenance import maintain

    maintain(library, notify)
