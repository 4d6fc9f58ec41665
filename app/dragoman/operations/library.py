"""Backing the library up, restoring it, and keeping it in order."""

from pathlib import Path
from typing import NamedTuple

from dragoman.library import backups
from dragoman.operations.context import JobContext
from dragoman_models.folders import home_folder


class Restored(NamedTuple):
    backup: Path
    put_aside: Path | None  # what the library held until then


def back_up(context: JobContext) -> Path:
    """Make a backup beside the library, which is kept until the user deletes it, and return its path."""
    return backups.back_up(context.library)


def copy_library(context: JobContext, path: Path, *, replace: bool = False) -> None:
    """Save a backup elsewhere, where no purge reaches it."""
    backups.copy_library(context.library, path, replace=replace)


def restore(context: JobContext, backup: Path | None = None, *, release: str | None = None) -> Restored:
    """Replace the library by a backup. Nothing may have the library open, not even the context.

    A backup may be named by its file name alone. By default it is the newest, or the newest that `release` can open.
    """
    home = home_folder()
    if backup is None:
        backup = backups.latest_backup(home, release)
    elif not backup.exists() and (backups.backup_folder(home) / backup).exists():
        backup = backups.backup_folder(home) / backup
    return Restored(backup, backups.restore(home, backup))


def keep_up(context: JobContext) -> None:
    """Clear out what is no longer needed, and make a backup if one is due. Fronts do this before work that writes."""
    from dragoman.projects import maintenance

    maintenance.maintain(context.library, context.notify)
