"""dragoman spelling."""

from pathlib import Path
from typing import Annotated

import typer

from dragoman.cli.opening import job_context
from dragoman.cli.terminal import language_option, notify, print_table
from dragoman.operations import quality
from dragoman.quality import dictionaries, spelling
from dragoman.quality.dictionary_downloads import download_for, list_downloads
from dragoman_messages.errors import DragomanError
from dragoman_models.catalogue import readable_size
from dragoman_models.languages import language_name

app = typer.Typer(add_completion=False, no_args_is_help=True)

Language = Annotated[str, typer.Argument(parser=language_option, metavar="LANG")]
Words = Annotated[list[str], typer.Argument(metavar="WORD...")]


@app.command("list")
def list_(
    available: Annotated[bool, typer.Option("--available", help="List those to download instead.")] = False,
) -> None:
    """List the dictionaries on this machine."""
    if available:
        offered = list_downloads()
        rows = [(one.language, language_name(one.language), readable_size(one.size), one.licence) for one in offered]
        print_table(("Language", "Name", "Size", "Licence"), rows)
    elif found := dictionaries.list_dictionaries():
        installed = [(one.language, language_name(one.language), one.path) for one in found]
        print_table(("Language", "Name", "File"), installed)
    else:
        notify("There is no dictionary. Download one with: dragoman spelling install LANG")


@app.command()
def install(language: Language) -> None:
    """Download a dictionary from LibreOffice's repository."""
    if not (download := download_for(language)):
        raise DragomanError("quality.dictionary-not-offered", language=language_name(language))
    notify(f"{language_name(download.language)}: {readable_size(download.size)}, licence {download.licence}")
    with job_context() as context:
        dictionary = quality.install_dictionary(context, download)
    print(f"Installed the dictionary for {language_name(dictionary.language)}")


@app.command()
def add(
    path: Annotated[Path, typer.Argument(help="A .dic file with its .aff file beside it, or an .oxt or .xpi file.")],
    language: Annotated[
        str | None, typer.Option(parser=language_option, metavar="LANG", help="By default, as the file is named.")
    ] = None,
) -> None:
    """Add a dictionary from disk."""
    with job_context() as context:
        added = quality.add_dictionaries(context, path, language)
    for dictionary in added:
        print(f"Added the dictionary for {language_name(dictionary.language)}")


@app.command()
def remove(language: Language) -> None:
    """Remove a dictionary that you added or downloaded. Your word list stays."""
    dictionaries.remove_dictionary(language)


@app.command()
def words(language: Language) -> None:
    """Print your word list."""
    for word in spelling.personal_words(language):
        print(word)


@app.command()
def learn(
    language: Language,
    new: Annotated[list[str] | None, typer.Argument(metavar="WORD...")] = None,
    file: Annotated[Path | None, typer.Option(help="A list of words, such as Word's CUSTOM.DIC.")] = None,
) -> None:
    """Add words to your word list."""
    if not new and not file:
        raise typer.BadParameter("give words, or --file")
    listed = spelling.read_word_list(file) if file else []
    spelling.learn_words(language, [*" ".join(new or ()).split(), *listed])


@app.command()
def forget(language: Language, old: Words) -> None:
    """Take words off your word list."""
    spelling.forget_words(language, old)


@app.command()
def suggest(language: Language, texts: Words) -> None:
    """Say which of these words are misspelt, with corrections."""
    if not (speller := spelling.open_speller(language)):
        raise DragomanError(spelling.not_checked(language))
    with speller:
        for word in speller.misspelt(" ".join(texts)):
            print(f"{word.text}: {', '.join(speller.suggestions(word.text)) or 'no suggestion'}")
