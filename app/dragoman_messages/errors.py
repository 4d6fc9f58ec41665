"""The failures that a user is told about."""

import errno

from dragoman_messages.message import Message, verbatim

# How native libraries, the system's loader and Python's threads say it, in errors of any class.
_MEMORY_WORDS = (
    "bad_alloc",
    "bad allocation",
    "cannot allocate memory",
    "can't start new thread",
    "failed to allocate",
    "failed to map segment",
    "cannot map zero-fill pages",
    "memory allocation failed",
    "out of memory",
    "paging file is too small",
)


class DragomanError(Exception):
    """A failure that a user is told about, in one line: what failed, why, and the way on if there is one.

    It takes a code with its values, as `Message` does, or a message that is already made.
    """

    def __init__(self, code: str, /, **values: object) -> None:
        super().__init__(code if isinstance(code, Message) else Message(code, **values))

    @property
    def message(self) -> Message:
        message: Message = self.args[0]
        return message

    @property
    def code(self) -> str:
        return self.message.code


class UsageError(DragomanError):
    """The user left out something that this job turns out to need."""


class Cancelled(Exception):  # noqa: N818
    """The user stopped the work. Progress callbacks raise it."""


def is_out_of_memory(error: BaseException | None) -> bool:
    """Tell whether a lack of memory is behind this failure, however it was wrapped on the way."""
    while error:
        code = getattr(error, "errno", None)
        if isinstance(error, MemoryError) or code == errno.ENOMEM:
            return True
        # Our own messages, and those about files and their content, may quote the user's words.
        is_quoting = isinstance(error, DragomanError | ValueError | SyntaxError | LookupError) or code
        if not is_quoting and any(words in str(error).lower() for words in _MEMORY_WORDS):
            return True
        error = error.__cause__ or error.__context__
    return False


def cause_of(error: OSError) -> Message:
    """Return why the system could not read or write a file."""
    if error.errno == errno.ENOENT:  # Windows words it in several ways
        return Message("system.no-such-file")
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return Message("system.disk-full")
    return verbatim((error.strerror or str(error)).lower())


def message_of(error: BaseException) -> Message:
    """Return what to tell the user of any failure, with the file's name where the system gives one."""
    if is_out_of_memory(error):
        return Message("system.out-of-memory")
    if isinstance(error, OSError):
        return cause_of(error).about(error.filename) if error.filename else cause_of(error)
    return error.message if isinstance(error, DragomanError) else verbatim(error)
