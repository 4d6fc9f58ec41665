"""How long work reports on itself, whichever front started it."""

from collections.abc import Callable

# The task's name, how much is done, and how much there is (0 when unknown). It may raise Cancelled.
Progress = Callable[[str, int, int], None]
# One line that the user should read, about work that goes on all the same.
Notify = Callable[[str], None]


class Advice(str):
    """A notice that is the same at every job, such as that there is a better model. The window shows it only once."""


def no_progress(task: str, done: int, total: int) -> None:
    pass


def no_notice(message: str) -> None:
    pass
