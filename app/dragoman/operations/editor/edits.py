"""Edits that change too many segments for the window to wait for them."""

from collections.abc import Callable

from dragoman.library.database import Library
from dragoman.operations.context import JobContext
from dragoman.projects.changes import Changed


def run_edit(context: JobContext, edit: Callable[[Library], Changed]) -> Changed:
    """Run as a job an edit that the window would run itself, were it small."""
    return edit(context.library)
