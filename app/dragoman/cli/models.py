"""dragoman models: list, install, add and remove models."""

from pathlib import Path
from typing import Annotated

import typer

from dragoman.cli.opening import job_context
from dragoman.cli.options import AsJson, language
from dragoman.cli.terminal import notify, print_json_lines, print_table
from dragoman.operations import models
from dragoman.operations.models import ListedModel, ModelState
from dragoman_models.catalogue import ModelKind, readable_size
from dragoman_models.installed import InstalledModel

app = typer.Typer(add_completion=False, no_args_is_help=True)

Source = Annotated[str | None, language("--from", "Source language.")]
Target = Annotated[str | None, language("--to", "Target language.")]
Names = Annotated[list[str], typer.Argument(metavar="ID...", help="As shown by: dragoman models list")]


@app.command("list")
def list_models(
    source: Source = None,
    target: Target = None,
    only_installed: Annotated[bool, typer.Option("--installed", help="Leave out those not installed.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show the installed models and the catalogue; with --from or --to, those for the pair, the best first."""
    listed = models.list_models((source or "en", target or "en") if source or target else None)
    listed = [each for each in listed if isinstance(each.model, InstalledModel) or not only_installed]
    if as_json:
        print_json_lines(map(_record, listed))
    else:
        print_table(("Model", "Kind", "State", "Size", "Licence", "Languages"), map(_row, listed))


@app.command()
def install(names: Names) -> None:
    """Download a model from the Hugging Face Hub, or repair a damaged one."""
    with job_context() as context:
        for name in names:
            _report(models.install_model(context, name))


@app.command()
def add(
    path: Annotated[Path, typer.Argument(help="A model's folder, or an .argosmodel, .gguf or .ckpt file.")],
    source: Source = None,
    target: Target = None,
) -> None:
    """Install a model from disk, with no network. --from and --to are for one that does not state its languages."""
    if bool(source) != bool(target):
        raise typer.BadParameter("give both --from and --to, or neither")
    with job_context() as context:
        model = models.install_model(context, path, (source, target) if source and target else None)
    _report(model)
    for entry in models.missing_companions():
        notify(f"To work with no network, also add the encoder, which places formatting: a folder with {entry}.")


@app.command()
def remove(names: Names) -> None:
    """Delete a model. The files that it was added from stay."""
    with job_context() as context:
        for name in names:
            print("Removed", models.remove_model(context, name))


def _report(model: InstalledModel) -> None:
    print(f"Installed {model.id} ({readable_size(model.size)}, {model.licence})")
    if model.kind is ModelKind.COMET:
        notify(f"To estimate risk with it: dragoman quality scorer {model.id}")
    if not model.commercial:
        notify("Its licence forbids paid work, so it is used only when you name it.")


def _record(listed: ListedModel) -> dict[str, object]:
    model = listed.model
    present = model if isinstance(model, InstalledModel) else None
    return {
        "id": model.id,
        "kind": model.kind,
        "family": model.family,
        "installed": bool(present),
        "damaged": listed.state is ModelState.DAMAGED,
        "suggested": listed.is_suggested,
        "size": model.size,
        "licence": model.licence,
        "commercial": model.commercial,
        "revision": model.revision,
        "from": model.sources,
        "to": model.targets,
        "path": str(present.folder) if present else None,
    }


def _row(listed: ListedModel) -> tuple[str, ...]:
    model = listed.model
    state = "-" if listed.state is ModelState.AVAILABLE else listed.state
    if len(model.targets) > 8:
        languages = f"{len(model.targets)} languages"
    else:
        languages = f"{' '.join(model.sources)} > {' '.join(model.targets)}" if model.targets else ""
    licence = model.licence if model.commercial else f"{model.licence} (non-commercial)"
    return model.id, model.kind, state, readable_size(model.size), licence, languages
