"""How long work reports on itself, whichever front started it."""

from collections.abc import Callable

from dragoman_messages.message import Message

# What is being done, how much is done, and how much there is (0 when unknown). It may raise Cancelled.
Progress = Callable[[Message, int, int], None]
# Something that the user should read, about work that goes on all the same.
Notify = Callable[[Message], None]


def no_progress(task: Message, done: int, total: int) -> None:
    pass


def no_notice(message: Message) -> None:
    pass
