"""Starting the trainer's process, whose libraries lie outside Python's environment."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import psutil

from dragoman_engines.worker import Worker
from dragoman_messages.progress import Notify
from dragoman_models.installed import InstalledModel

if TYPE_CHECKING:
    from dragoman_engines.training.trainer import Trainer

_ENVIRONMENT = {
    # glibc would give each step's large block back to the system, and fetching it anew costs a fifth of the time.
    "MALLOC_MMAP_MAX_": "0",
    "MALLOC_ARENA_MAX": "1",
    "MALLOC_TRIM_THRESHOLD_": str(1 << 30),
    "XLA_PYTHON_CLIENT_PREALLOCATE": "false",  # or JAX would take a GPU's memory from the editor's models
}


def training_worker(libraries: Path, model: InstalledModel, adapters: Path | None, source_share: float) -> Worker:
    """Start a `Trainer`, from these adapters if there are any."""
    arguments = libraries, model, adapters, source_share
    return Worker(f"{__name__}:start_trainer", *arguments, patience=3, environment=_ENVIRONMENT)


def start_trainer(
    libraries: Path, model: InstalledModel, adapters: Path | None, source_share: float, notify: Notify
) -> "Trainer":
    # The translator goes on working meanwhile, so the editor's models come first.
    with suppress(psutil.Error):
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))
    sys.path.insert(0, str(libraries))
    from dragoman_engines.training.trainer import Trainer

    return Trainer(model, adapters, source_share)
