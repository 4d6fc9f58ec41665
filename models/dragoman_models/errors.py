"""The failures that a user is told about."""

import errno


class DragomanError(Exception):
    """A failure whose message is one plain line for the user: what failed, why, and the way on if there is one."""


class UsageError(DragomanError):
    """The user left out something that this job turns out to need."""


class Cancelled(Exception):  # noqa: N818
    """The user stopped the work. Progress callbacks raise it."""


def cause_of(error: OSError) -> str:
    return "the disk is full" if error.errno in (errno.ENOSPC, errno.EDQUOT) else (error.strerror or str(error)).lower()


def failure_line(error: BaseException) -> str:
    """With the file's name, where the system gives one."""
    if not isinstance(error, OSError):
        return str(error)
    return f"{error.filename}: {cause_of(error)}" if error.filename else cause_of(error)
