"""What the steps of the build share."""

import os
import shutil
import subprocess
import sys
import zlib
from collections.abc import Callable
from pathlib import Path

from bootstrap import say
from platformdirs import user_cache_path

CACHE = user_cache_path("dragoman-build", appauthor=False)


def cached(name: str, inputs: object, make: Callable[[Path], object]) -> Path:
    """Return a folder that is made again only when its inputs change."""
    folder = CACHE / f"{name}-{zlib.crc32(repr(inputs).encode()):08x}"
    if not folder.exists():
        say(f"Building {name} in {CACHE}")
        delete(*CACHE.glob(f"{name}-*"))
        unfinished = CACHE / f"{name}-unfinished"
        CACHE.mkdir(parents=True, exist_ok=True)
        make(unfinished)
        unfinished.rename(folder)
    return folder


def call(*command: str | Path, **variables: str) -> None:
    if subprocess.call(command, env=os.environ | variables):
        sys.exit(f"The build stopped, as this failed: {' '.join(map(str, command))}")


def delete(*paths: Path) -> None:
    for path in paths:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
