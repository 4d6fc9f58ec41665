"""The failures that a user is told about."""

import errno

OUT_OF_MEMORY = "there is not enough memory; close other programs and try again. What was saved before is safe"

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
    """A failure whose message is one plain line for the user: what failed, why, and the way on if there is one."""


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


def cause_of(error: OSError) -> str:
    if error.errno == errno.ENOENT:  # Windows words it in several ways
        return "no such file or directory"
    return "the disk is full" if error.errno in (errno.ENOSPC, errno.EDQUOT) else (error.strerror or str(error)).lower()


def failure_line(error: BaseException) -> str:
    """With the file's name, where the system gives one."""
    if is_out_of_memory(error):
        return OUT_OF_MEMORY
    if not isinstance(error, OSError):
        return str(error)
    return f"{error.filename}: {cause_of(error)}" if error.filename else cause_of(error)
