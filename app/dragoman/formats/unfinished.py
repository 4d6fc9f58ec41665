"""Temporary files and folders. They hold clients' text, so what a killed process left is cleared by the next one."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from secrets import token_hex

_NAME = re.compile(r"\.dragoman-(\d{1,9})-[0-9a-f]{8}\.part")


def unfinished_path(folder: Path) -> Path:
    """Return a free temporary name in the folder. It holds this process's id."""
    _clear_once(folder)
    return folder / f".dragoman-{os.getpid()}-{token_hex(4)}.part"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Make a temporary folder that only the user can open, and delete it afterwards."""
    folder = unfinished_path(Path(tempfile.gettempdir()))
    folder.mkdir(mode=0o700)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def clear_abandoned(folder: Path | None = None) -> None:
    """Delete the temporary files of processes that have ended, by default in the system's temporary folder."""
    with suppress(OSError):
        for path in (folder or Path(tempfile.gettempdir())).glob(".dragoman-*.part"):
            from psutil import pid_exists

            if (owner := _NAME.fullmatch(path.name)) and not pid_exists(int(owner[1])):
                with suppress(OSError):
                    if path.is_dir():
                        shutil.rmtree(path)
                    else:
                        path.unlink()


# Looking again for each of a folder's files would take the square of their number.
_clear_once = cache(clear_abandoned)
