"""Commands on whole glossaries: import, export, list, rename and delete."""

from pathlib import Path
from typing import Annotated

import typer

from dragoman.cli.glossary.options import FROM, TO, Name, Statuses, created, entries_counted, status_map
from dragoman.cli.opening import opened_library
from dragoman.cli.options import AsJson, Force, Yes
from dragoman.cli.terminal import make_sure, notify, print_json_lines, print_table, progress_display
from dragoman.glossary import editing, store
from dragoman_messages.errors import DragomanError

app = typer.Typer()


@app.command("import")
def import_files(
    name: Name,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="TBX, MultiTerm XML, CSV, TSV or XLSX.")],
    source: Annotated[str | None, FROM] = None,
    target: Annotated[str | None, TO] = None,
    columns: Annotated[
        str, typer.Option(metavar="HEADINGS", help="A table's columns, as in en,de,status,-,note.")
    ] = "",
    header: Annotated[bool | None, typer.Option("--header/--no-header", help="Whether a table has a header.")] = None,
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="Only this sheet of a workbook.")] = None,
    statuses: Statuses = None,
    replacing: Annotated[bool, typer.Option("--replace", help="Drop the entries that the glossary has.")] = False,
) -> None:
    """Import files into a glossary, which is created if need be."""
    from dragoman.glossary.files import Choices
    from dragoman.glossary.importing import import_glossary

    if replacing and len(files) > 1:
        raise typer.BadParameter("it takes one file", param_hint="--replace")
    headings = [each.strip() or "-" for each in columns.split(",")] if columns else []
    choices = Choices(source, target, status_map(statuses), sheet, header, headings=headings)
    with opened_library(writing=True) as library, progress_display() as progress, created(library, name) as glossary:
        failed = False
        for path in files:
            try:
                report = import_glossary(
                    library,
                    glossary.id,
                    path,
                    progress,
                    notify,
                    choices=choices,
                    replacing=replacing,
                    tell_details=False,
                )
            except DragomanError as error:
                notify(error.message)
                failed = True
                continue
            print(f"{path}: {entries_counted(report.added)} added to {glossary.name}{report.other_counts}")
            for line in report.details:
                print(f"  {line}")
        if failed:
            raise typer.Exit(1)


@app.command()
def export(
    name: Name,
    file: Annotated[Path, typer.Argument(metavar="FILE", help=".tbx, .xml (MultiTerm), .csv, .tsv or .xlsx.")],
    tbx_version: Annotated[int | None, typer.Option(min=2, max=3, help="By default as imported, or else 2.")] = None,
    force: Force = False,
) -> None:
    """Write a glossary to a file."""
    from dragoman.glossary.exporting import export_glossary

    with opened_library() as library:
        glossary = store.get_glossary(library, name)
        count = export_glossary(library, glossary.id, file, tbx_version=tbx_version, replace=force)
    print(f"{file}: {entries_counted(count)}")


@app.command("list")
def list_all(json: AsJson = False) -> None:
    """List the glossaries."""
    with opened_library() as library:
        sizes = [(each.name, store.size_of(library, each.id)) for each in store.list_glossaries(library)]
    rows = [(name, size.concepts, size.terms.total(), sorted(size.terms)) for name, size in sizes]
    if json:
        print_json_lines(dict(zip(("name", "entries", "terms", "languages"), row, strict=True)) for row in rows)
    elif rows:
        print_table(("Glossary", "Entries", "Terms", "Languages"), [(*row[:3], " ".join(row[3])) for row in rows])
    else:
        notify("There are no glossaries yet. Make one with dragoman glossary import NAME FILE.")


@app.command("statuses")
def map_statuses(name: Name, statuses: Statuses = None) -> None:
    """Say what an imported termbase's own statuses mean, and list those that are still unknown."""
    mapping = status_map(statuses)
    with opened_library(writing=bool(mapping)) as library:
        glossary = store.get_glossary(library, name)
        if mapping:
            print(f"Terms mapped: {editing.map_statuses(library, glossary.id, mapping):,}")
        if unknown := editing.unknown_statuses(library, glossary.id):
            print_table(("Unknown status", "Terms"), unknown.most_common())
        else:
            print("Every status is known.")


@app.command()
def rename(name: Name, new_name: Annotated[str, typer.Argument(metavar="NEW_NAME")]) -> None:
    """Give a glossary another name."""
    with opened_library(writing=True) as library:
        store.rename_glossary(library, store.get_glossary(library, name).id, new_name)


@app.command()
def delete(name: Name, yes: Yes = False) -> None:
    """Delete a whole glossary."""
    with opened_library(writing=True) as library:
        glossary = store.get_glossary(library, name)
        make_sure(f"Delete {glossary.name}, with {entries_counted(store.size_of(library, glossary.id).concepts)}?", yes)
        store.delete_glossary(library, glossary.id)
