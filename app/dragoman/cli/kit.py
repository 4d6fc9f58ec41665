"""dragoman kit."""

from pathlib import Path
from typing import Annotated

import typer

from dragoman.cli.options import Force, ModelOption, language
from dragoman.installation.kit import SUFFIX, KitOrder, contents_of
from dragoman_models.gpu_libraries import OperatingSystem
from dragoman_models.installed import sha256

app = typer.Typer(add_completion=False, no_args_is_help=True)

Kit = Annotated[Path, typer.Argument(metavar="KIT", help=f"A {SUFFIX} file.")]


@app.command()
def build(
    path: Kit,
    sources: Annotated[list[str], language("--from", "A source language. Repeatable.")],
    targets: Annotated[list[str], language("--to", "A target language. Repeatable.")],
    memory: Annotated[int, typer.Option(min=2, metavar="GB", help="The other machine's memory.")] = 8,
    gpu: Annotated[int, typer.Option(min=0, metavar="GB", help="Its NVIDIA card's memory. Adds the libraries.")] = 0,
    system: Annotated[
        OperatingSystem | None, typer.Option(help="With --gpu or --learning: its system, if not this machine's.")
    ] = None,
    llm: Annotated[bool, typer.Option("--llm", help="Add the best LLM that it can run.")] = False,
    learning: Annotated[bool, typer.Option("--learning", help="Add the libraries for dragoman learn.")] = False,
    models: ModelOption = None,
    force: Force = False,
) -> None:
    """Pack the models, the encoder, dictionaries and GPU libraries for these languages and that hardware."""
    from dragoman.cli.opening import job_context
    from dragoman.operations.installation import build_kit

    order = KitOrder(sources, targets, memory << 30, gpu << 30, system, models or (), llm, learning)
    if not order.pairs:
        raise typer.BadParameter("--from and --to name the same language")
    path = path if path.suffix else path.with_suffix(SUFFIX)
    with job_context() as context:
        parts = build_kit(context, order, path, force=force)
    print(*parts, f"Wrote {path}, with SHA-256 {sha256(path)}", sep="\n")


@app.command("list")
def list_(path: Kit) -> None:
    """Show what a kit holds."""
    print(*contents_of(path), sep="\n")


@app.command()
def install(
    path: Kit,
    checksum: Annotated[str, typer.Option("--sha256", metavar="HEX", help="As printed when it was built.")] = "",
) -> None:
    """Check every file of a kit, and install all of it or none."""
    from dragoman.cli.opening import job_context
    from dragoman.operations.installation import install_kit

    with job_context() as context:
        for part in install_kit(context, path, checksum):
            print("Installed", part)
