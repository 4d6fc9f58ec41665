"""dragoman gpu."""

from pathlib import Path
from typing import Annotated

import typer

from dragoman.cli.terminal import notify, progress_display
from dragoman_models import gpu_libraries, hardware
from dragoman_models.folders import gpu_folder

app = typer.Typer(add_completion=False, no_args_is_help=True)


@app.command()
def install() -> None:
    """Download and check NVIDIA's libraries for CUDA 12, which all three runtimes need."""
    if not hardware.gpus():
        notify("No NVIDIA card shows here. The libraries will be used once it has its driver.")
    notify(f"Downloading the GPU's libraries: {gpu_libraries.TERMS}.")
    with progress_display() as progress:
        gpu_libraries.install(progress, notify)
    _say_where()


@app.command()
def add(wheel: Annotated[Path, typer.Argument(help="A .whl file from its makers, or your own build.")]) -> None:
    """Install a CUDA build of llama-cpp-python, which puts LLMs on the GPU."""
    with progress_display() as progress:
        gpu_libraries.add_llama(wheel, progress)
    _say_where()


@app.command()
def remove() -> None:
    """Delete the GPU's libraries."""
    gpu_libraries.remove()


def _say_where() -> None:
    print(f"Installed in {gpu_folder()}. See what runs where with: dragoman doctor")
