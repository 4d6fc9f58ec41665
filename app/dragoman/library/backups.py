"""Whole copies of the library, kept in a folder beside it."""

import os
import re
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from enum import StrEnum
from pathlib import Path

from dragoman.library.file import FILE_NAME, OpenFile, explaining_errors, has_spare_room, is_sound
from dragoman.library.migrations import RELEASED_FORMATS, version_of
from dragoman.library.policies import Policy, policies_by_uid, tighten_policies
from dragoman.library.user_data_table import return_to_settings
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, no_notice

INTERVAL = timedelta(hours=4)
KEPT_LATEST = 3
KEPT_DAYS = 5  # beside the latest, the last one of each of so many working days

_FOLDER = "backups"
_ORDER = "order.txt"  # the backups' names, the oldest first, as the clock may be set back
_TIME = "%Y%m%d-%H%M%S-%f"
_NAME = re.compile(r"(\d{8}-\d{6}-\d{6})-([a-z-]+)\.sqlite")


class Occasion(StrEnum):
    AUTOMATIC = "automatic"  # only these are ever deleted to make room
    MANUAL = "manual"
    BEFORE_UPGRADE = "before-upgrade"
    BEFORE_RESTORE = "before-restore"


@dataclass(frozen=True)
class Backup:
    path: Path
    made: datetime
    occasion: Occasion


def backup_folder(home: Path) -> Path:
    return home / _FOLDER


def list_backups(home: Path) -> list[Backup]:
    """Return the backups, the one that was made last first, whatever the clock said at the time."""
    found = {path.name: _NAME.fullmatch(path.name) for path in sorted(backup_folder(home).glob("*.sqlite"))}
    backups = {
        name: Backup(backup_folder(home) / name, datetime.strptime(at[1], _TIME).replace(tzinfo=UTC), Occasion(at[2]))
        for name, at in found.items()
        if at and at[2] in tuple(Occasion)
    }
    order = [name for name in _recorded_order(home) if name in backups]
    # Those that an earlier release made, or that were copied here, have only their dates to go by.
    others, last = [name for name in backups if name not in order], order[-1] if order else ""
    order = [*(name for name in others if name < last), *order, *(name for name in others if name > last)]
    return [backups[name] for name in reversed(order)]


def backup_files(home: Path) -> list[Path]:
    """Return the backups' files, the newest first, and then those in their folder that the user has renamed."""
    listed = [backup.path for backup in list_backups(home)]
    return listed + sorted(set(backup_folder(home).glob("*.sqlite")) - set(listed))


def latest_backup(home: Path, release: str | None = None) -> Path:
    """Return the backup to restore by default: the newest, or the newest that an earlier release can open."""
    if release and release not in RELEASED_FORMATS:
        raise DragomanError("library.no-such-release", release=release, releases=list(RELEASED_FORMATS))
    for backup in list_backups(home):
        if backup.occasion is Occasion.BEFORE_RESTORE:
            continue
        if not release:
            return backup.path
        with suppress(DragomanError), _reading(backup.path) as opened:
            if 0 < version_of(opened, backup.path) <= RELEASED_FORMATS[release]:
                return backup.path
    if release:
        raise DragomanError("library.no-backup-for-release", release=release, folder=backup_folder(home))
    raise DragomanError("library.no-backup", folder=backup_folder(home))


def back_up(library: OpenFile, occasion: Occasion = Occasion.MANUAL) -> Path:
    """Make a consistent copy while others go on writing, and return its path."""
    with locking_backups(library.folder):
        return _back_up(library.connection, library.folder, occasion)


def copy_library(library: OpenFile, path: Path, *, replace: bool = False) -> None:
    """Save a backup anywhere, such as on another disk. Rotation and purges know nothing of it."""
    from dragoman.formats.saving import saving

    if path.resolve().parent == library.path.resolve().parent and path.name.startswith(library.path.name):
        raise DragomanError("library.is-the-library", path=path)
    with locking_backups(library.folder):
        made = _back_up(library.connection, library.folder, Occasion.MANUAL)
        try:
            with made.open("rb") as source, saving(path, replace=replace) as copy:
                shutil.copyfileobj(source, copy)
        finally:
            made.unlink()


def back_up_if_due(library: OpenFile, notify: Notify = no_notice) -> None:
    """Make an automatic backup if the last is old. A failure is only a notice: it must not stop the work."""
    if not _is_due(library):
        return
    try:
        with locking_backups(library.folder):
            if _is_due(library):
                _back_up(library.connection, library.folder, Occasion.AUTOMATIC)
                _rotate(library.folder)
    except (DragomanError, OSError) as error:
        notify(Message("library.no-backup-made", error=error))


def restore(home: Path, backup: Path) -> Path | None:
    """Replace the library, which nobody may have open, and return the place where what it held was put aside.

    The library takes the backup's format, so the release that made the backup can open it again. A policy that
    has been tightened since the backup stays so: going back to earlier work is no permission from the client.
    """
    if not backup.is_file():
        raise DragomanError("library.no-such-backup", backup=backup)
    path = home / FILE_NAME
    if path.exists() and backup.samefile(path):
        raise DragomanError("library.is-the-library", path=backup)
    with locking_backups(home), closing(sqlite3.connect(f"{backup.absolute().as_uri()}?mode=ro", uri=True)) as source:
        with explaining_errors(backup):
            version = version_of(source, backup) if is_sound(source) else 0
        if not version:
            raise DragomanError("library.damaged-backup", backup=backup)
        with explaining_errors(path):
            aside = _put_aside_if_damaged(path)
            with closing(_open_exclusively(path)) as live:
                if present_version := version_of(live, path, or_newer=True):
                    aside = _back_up(live, home, Occasion.BEFORE_RESTORE)
                if version < 3 <= present_version:
                    return_to_settings(live)
                # The restored change logs would count up to the indexes' stamps again, with other entries.
                shutil.rmtree(home / "indexes", ignore_errors=True)
                policies = latest_policies(home)
                source.backup(live)
                live.execute("BEGIN")
                tighten_policies(live, version, policies)
                live.commit()
    return aside


def latest_policies(home: Path) -> dict[str, Policy]:
    """Return each project's policy, by its uid, as the newest backup that knows the project has it."""
    policies: dict[str, Policy] = {}
    for path in reversed(backup_files(home)):
        with suppress(DragomanError), _reading(path) as backup:
            if version := version_of(backup, path):
                policies |= policies_by_uid(backup, version)
    return policies


@contextmanager
def locking_backups(home: Path) -> Iterator[None]:
    """Lock the backups' folder, so that none is made in the middle of a purge or a restore."""
    from filelock import FileLock

    backup_folder(home).mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(backup_folder(home) / ".lock"):
        for unfinished in backup_folder(home).glob("*.part*"):
            unfinished.unlink()
        yield


@contextmanager
def _reading(backup: Path) -> Iterator[sqlite3.Connection]:
    # It is opened for writing, so that the journal of a purge that was killed can be rolled back.
    with (
        explaining_errors(backup),
        closing(sqlite3.connect(f"{backup.absolute().as_uri()}?mode=rw", uri=True)) as connection,
    ):
        yield connection


def _back_up(connection: sqlite3.Connection, home: Path, occasion: Occasion) -> Path:
    path = backup_folder(home) / f"{datetime.now(UTC):{_TIME}}-{occasion}.sqlite"
    unfinished = path.with_suffix(".part")
    try:
        with explaining_errors(path), closing(sqlite3.connect(unfinished)) as copy:
            # A copy that is cut short is thrown away, so it needs no journal.
            copy.executescript("PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF")
            connection.backup(copy)
            copy.execute("PRAGMA journal_mode=DELETE")
            # Damaged copies would take the place of the sound ones, one by one.
            if occasion in (Occasion.AUTOMATIC, Occasion.MANUAL):
                if not is_sound(copy):
                    raise DragomanError("library.damaged-since-backup", path=home / FILE_NAME)
                if has_spare_room(copy):
                    copy.execute("VACUUM")
        with unfinished.open("r+b") as file:
            os.fsync(file.fileno())
        _record_order(home, path)
        return unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def _recorded_order(home: Path) -> list[str]:
    try:
        return list(dict.fromkeys((backup_folder(home) / _ORDER).read_text("ascii", errors="replace").split()))
    except FileNotFoundError:
        return []


def _record_order(home: Path, newest: Path) -> None:
    from dragoman.formats.saving import save_bytes

    names = [*(backup.path.name for backup in reversed(list_backups(home))), newest.name]
    save_bytes(backup_folder(home) / _ORDER, "\n".join(names).encode(), replace=True)


def _is_due(library: OpenFile) -> bool:
    # The backup before an upgrade lacks the word lists and the like, which the upgrade takes out of settings.json.
    backups = [backup for backup in list_backups(library.folder) if backup.occasion is not Occasion.BEFORE_UPGRADE]
    if backups and timedelta() <= datetime.now(UTC) - backups[0].made < INTERVAL:
        return False
    # A copy of an empty library would put off the first useful one.
    tables = ("projects", "memories", "glossaries", "user_data")
    return any(library.connection.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchone() for table in tables)


def _rotate(home: Path) -> None:
    """Delete the automatic backups that are no longer worth keeping."""
    automatic = [backup for backup in list_backups(home) if backup.occasion is Occasion.AUTOMATIC]
    last_of_day: dict[date, Backup] = {}
    for backup in automatic:
        last_of_day.setdefault(backup.made.astimezone().date(), backup)
    kept = {*automatic[:KEPT_LATEST], *list(last_of_day.values())[:KEPT_DAYS]}
    for backup in set(automatic) - kept:
        # A purge that was killed may have left its journal.
        for part in backup.path.parent.glob(f"{backup.path.name}*"):
            part.unlink()


def _put_aside_if_damaged(path: Path) -> Path | None:
    with closing(sqlite3.connect(path)) as connection:
        if is_sound(connection):
            return None
    aside = backup_folder(path.parent) / f"{datetime.now(UTC):{_TIME}}.damaged"
    for ending in ("-wal", "-shm", ""):
        if (part := path.with_name(path.name + ending)).exists():
            part.replace(aside.with_name(aside.name + ending))
    return aside


def _open_exclusively(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, isolation_level=None, timeout=0)
    try:
        connection.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
    except sqlite3.OperationalError as error:
        connection.close()
        if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
            raise
        raise DragomanError("library.in-use") from error
    return connection
