"""dragoman gpu."""

import typer

from dragoman.cli.terminal import notify, progress_display
from dragoman_models import gpu_libraries, hardware
from dragoman_models.folders import gpu_folder

app = typer.Typer(add_completion=False, no_args_is_help=True)


@app.command()
def install() -> None:
    """Download CUDA 12's libraries and llama.cpp's CUDA build, for all three runtimes."""
    if not hardware.gpus():
        notify("No NVIDIA card shows here. The libraries will be used once it has its driver.")
    notify(f"Downloading the GPU's libraries: {gpu_libraries.TERMS}.")
    with progress_display() as progress:
        gpu_libraries.install(progress, notify)
    print(f"Installed in {gpu_folder()}. See what runs where with: dragoman doctor")


@app.command()
def remove() -> None:
    """Delete the GPU's libraries."""
    gpu_libraries.remove()
