"""Commands on whole glossaries: import, export, list, rename and delete."""

from pathlib import Path
from typing import Annotated

import typer

from dragoman.cli.glossary.options import FROM, TO, Name, Statuses, entries_counted, status_map
from dragoman.cli.opening import job_context, opened_library
from dragoman.cli.options import AsJson, Force, Yes
from dragoman.cli.terminal import make_sure, notify, print_json_lines, print_table
from dragoman.glossary import editing, store
from dragoman.operations import glossaries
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
    from dragoman.glossary.files import ImportChoices

    if replacing and len(files) > 1:
        raise typer.BadParameter("it takes one file", param_hint="--replace")
    headings = [each.strip() or "-" for each in columns.split(",")] if columns else []
    choices = ImportChoices(source, target, status_map(statuses), sheet, header, headings=headings)
    failed = False
    with job_context(writing=True) as context:
        for path in files:
            try:
                report = glossaries.import_glossary(context, name, path, choices, replacing=replacing)
            except DragomanError as error:
                notify(error.message)
                failed = True
                continue
            added = f"{entries_counted(report.added)} added to {store.get_glossary(context.library, name).name}"
            print(f"{path}: {added}", *report.counts, sep=", ")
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
    with job_context() as context:
        count = glossaries.export_glossary(context, name, file, tbx_version=tbx_version, replace=force)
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
    with job_context(writing=bool(mapping)) as context:
        glossary = store.get_glossary(context.library, name)
        if mapping:
            print(f"Terms mapped: {glossaries.map_statuses(context, glossary.id, mapping):,}")
        if unknown := editing.unknown_statuses(context.library, glossary.id):
            print_table(("Unknown status", "Terms"), unknown.most_common())
        else:
            print("Every status is known.")


@app.command()
def rename(name: Name, new_name: Annotated[str, typer.Argument(metavar="NEW_NAME")]) -> None:
    """Give a glossary another name."""
    with opened_library(writing=True) as library:
        store.rename_glossary(library, name, new_name)


@app.command()
def delete(name: Name, yes: Yes = False) -> None:
    """Delete a whole glossary."""
    with job_context(writing=True) as context:
        glossary = store.get_glossary(context.library, name)
        size = store.size_of(context.library, glossary.id)
        make_sure(f"Delete {glossary.name}, with {entries_counted(size.concepts)}?", yes)
        glossaries.delete_glossary(context, glossary.id)
