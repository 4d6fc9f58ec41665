"""The failures that a user is told about."""


class DragomanError(Exception):
    """A failure whose message is one plain line for the user: what failed, why, and the way on if there is one."""


class UsageError(DragomanError):
    """The user left out something that this job turns out to need."""


class Cancelled(Exception):  # noqa: N818
    """The user stopped the work. Progress callbacks raise it."""
