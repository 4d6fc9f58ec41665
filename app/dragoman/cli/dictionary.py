"""dragoman dictionary."""

from pathlib import Path
from typing import Annotated

import typer

from dragoman.cli.options import AsJson, language
from dragoman.cli.terminal import counted, notify, print_json_lines, print_table
from dragoman.glossary.dictionaries import collection

app = typer.Typer(add_completion=False, no_args_is_help=True)


@app.command()
def add(
    file: Annotated[Path, typer.Argument(help="Its .ifo file, or the ZIP or TAR archive that it came in.")],
) -> None:
    """Add a StarDict dictionary. It replaces one of the same name."""
    for name, headwords, _ in collection.add_dictionary_file(file):
        print(f"{name}: {counted(headwords, 'headword')}")


@app.command("list")
def list_dictionaries() -> None:
    """List the dictionaries."""
    print_table(("Name", "Headwords"), (each[:2] for each in collection.added_dictionaries()))


@app.command()
def remove(name: str) -> None:
    """Remove a dictionary."""
    collection.remove_added_dictionary(name)


@app.command()
def search(
    words: str,
    source: Annotated[str | None, language("--from", "The words' language, to find their base form too.")] = None,
    as_json: AsJson = False,
) -> None:
    """Look a word or a phrase up in all the dictionaries."""
    articles = collection.find_articles(words, source)
    if as_json:
        print_json_lines(article._asdict() for article in articles)
    else:
        for dictionary, headword, text in articles:
            print(f"{headword} ({dictionary})", *text.splitlines(), sep="\n  ")
    if not articles:
        notify("No dictionary has that.")
