"""dragoman gpu."""

from pathlib import Path
from typing import Annotated

import typer

from dragoman.cli.opening import job_context
from dragoman.operations.installation import add_gpu_wheel, install_gpu_libraries
from dragoman_models import gpu_libraries
from dragoman_models.folders import gpu_folder

app = typer.Typer(add_completion=False, no_args_is_help=True)


@app.command()
def install() -> None:
    """Download and check NVIDIA's libraries for CUDA 12, which all three runtimes need."""
    with job_context() as context:
        install_gpu_libraries(context)
    _say_where()


@app.command()
def add(wheel: Annotated[Path, typer.Argument(help="A .whl file from its makers, or your own build.")]) -> None:
    """Install a CUDA build of llama-cpp-python, which puts LLMs on the GPU."""
    with job_context() as context:
        add_gpu_wheel(context, wheel)
    _say_where()


@app.command()
def remove() -> None:
    """Delete the GPU's libraries."""
    gpu_libraries.remove()


def _say_where() -> None:
    print(f"Installed in {gpu_folder()}. See what runs where with: dragoman doctor")
