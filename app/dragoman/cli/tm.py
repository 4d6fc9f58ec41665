"""dragoman tm."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dragoman.cli.meaning import example_record, examples_for, print_examples
from dragoman.cli.opening import opened_library
from dragoman.cli.options import AsJson, Force, Yes, language
from dragoman.cli.terminal import make_sure, notify, print_json_lines, print_table, progress_display
from dragoman.cli.tm_align import align
from dragoman.library.database import Library
from dragoman.memory import store
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
from dragoman_messages.progress import Progress

if TYPE_CHECKING:
    from dragoman.memory.entries import Entry
    from dragoman.memory.matches import Match
    from dragoman.memory.meaning import Example
    from dragoman.memory.search import Memories

app = typer.Typer(add_completion=False, no_args_is_help=True)
app.command()(align)

Name = Annotated[str, typer.Argument(help="The memory's name.")]
Source = Annotated[str | None, language("--from", "Source language.")]
Target = Annotated[str | None, language("--to", "Target language.")]
Limit = Annotated[int, typer.Option(min=1, help="The most to show.")]


@app.command("import")
def import_files(
    name: Name,
    files: list[Path],
    source: Source = None,
    target: Target = None,
    drafts: Annotated[bool, typer.Option("--drafts", help="Also take unconfirmed segments of XLIFF or PO.")] = False,
) -> None:
    """Add TMX, SDLTM, Wordfast TXT, XLIFF, PO, CSV or XLSX files to a memory, which is made if need be.

    --from and --to name the languages of a file that does not, and choose a pair from a file that has several.
    """
    from dragoman.memory.importing import import_memory

    failures = 0
    with opened_library(writing=True) as library, progress_display() as progress:
        with library.transaction():
            existing = store.find_memory(library, name)
            memory = existing or store.create_memory(library, name)
        for path in files:
            try:
                added, duplicates, skipped = import_memory(
                    library, memory.id, path, progress, notify, source_language=source, target_language=target,
                    drafts=drafts,
                )  # fmt: skip
            except DragomanError as error:
                notify(error.message)
                failures += 1
            else:
                print(f"{path}: {added} added, {duplicates} already there, {skipped} skipped", flush=True)
        if failures == len(files) and not existing:
            store.delete_if_unused(library, memory.id)
    raise typer.Exit(1 if failures else 0)


@app.command()
def export(name: Name, file: Path, force: Force = False) -> None:
    """Write a memory as TMX 1.4b."""
    from dragoman.memory.exporting import export_memory

    if file.suffix.lower() not in (".tmx", ".xml", ""):
        raise DragomanError(f"{file}: a memory is exported as TMX; give a name that ends in .tmx")
    with opened_library() as library, progress_display() as progress:
        count = export_memory(library, store.get_memory(library, name).id, file, progress, notify, replace=force)
    print(f"{file}: {count} exported")


@app.command("list")
def list_memories(as_json: AsJson = False) -> None:
    """List the memories, with their sizes and languages."""
    with opened_library() as library:
        found = [(memory.name, store.contents(library, memory.id)) for memory in store.list_memories(library)]
    rows = [(name, sum(pairs.values()), [">".join(pair) for pair in pairs]) for name, pairs in found]
    if as_json:
        print_json_lines({"name": name, "entries": size, "languages": pairs} for name, size, pairs in rows)
    elif rows:
        print_table(("Name", "Entries", "Languages"), ((name, size, ", ".join(pairs)) for name, size, pairs in rows))
    else:
        notify("There are no memories yet. Make one with: dragoman tm import NAME FILE")


@app.command()
def search(
    name: Name,
    text: Annotated[str | None, typer.Argument(help="A segment. Tags are typed as <1>, </1> and <2/>.")] = None,
    file: Annotated[
        Path | None, typer.Option(metavar="LINES", help="A file with a segment on each line, or -.")
    ] = None,
    source: Source = None,
    target: Target = None,
    minimum: Annotated[int, typer.Option("--min", min=0, max=101, help="The lowest score to show.")] = 70,
    meaning: Annotated[bool, typer.Option("--meaning", help="With no match, show entries near in meaning.")] = False,
    limit: Limit = 5,
    as_json: AsJson = False,
) -> None:
    """Find the best matches. The languages can be left out if the memory has one pair."""
    if (text is None) == (file is None):
        raise typer.BadParameter("give either a TEXT or --file")
    queries = _lines(file) if file else [text or ""]
    with opened_library() as library:
        memories = _opened(library, name, source, target)
        with progress_display() as progress:
            memories.prepare(progress)
            unmatched = [each for each in queries if meaning and not memories.search(Text.parse(each), minimum=minimum)]
            examples = _examples(memories, unmatched, limit, progress) if unmatched else {}
        for query in queries:
            matches = memories.search(Text.parse(query), minimum=minimum, limit=limit)
            if as_json:
                near = {"examples": list(map(example_record, examples.get(query, ())))} if meaning else {}
                print_json_lines([{"query": query, "matches": list(map(_match_record, matches)), **near}])
                continue
            if file:
                print(query)
            for match in matches:
                _print_pair(f"{match.score}%", match.source, match.target, [*match.labels, *_credits(match.entry)])
            if not matches:
                print(f"      No match of {minimum}% or more.")
            if query in examples:
                print_examples(examples[query])


@app.command()
def index(name: Name, source: Source = None, target: Target = None) -> None:
    """Index a memory for search by meaning. It can be stopped, and goes on where it was."""
    from dragoman.alignment.aligner import Aligner
    from dragoman.memory.meaning import MeaningSearch

    with opened_library() as library, progress_display() as progress, Aligner(progress, notify) as encoder:
        memories = _opened(library, name, source, target)
        count = MeaningSearch(memories.by_meaning(), encoder.meanings).index_all(progress)
    print(f"{name}: {count} indexed")


@app.command()
def concordance(
    name: Name,
    phrase: Annotated[str, typer.Argument(help="Words in a row. A * stands for any part of a word.")],
    source: Source = None,
    target: Target = None,
    in_target: Annotated[bool, typer.Option("--in-target", help="Search the translations.")] = False,
    limit: Limit = 30,
    as_json: AsJson = False,
) -> None:
    """Show how a word or phrase was translated."""
    with opened_library() as library, progress_display() as progress:
        memories = _opened(library, name, source, target)
        memories.prepare(progress, targets_too=in_target)
        found = memories.concordance(phrase, in_target=in_target, limit=limit)
    _print_entries(((each.source, each.target, each.entry) for each in found), as_json)
    if not found:
        notify("No entry has that phrase.")


@app.command()
def show(
    name: Name,
    containing: Annotated[str, typer.Option(metavar="TEXT", help="Only entries with this on either side.")] = "",
    limit: Limit = 50,
    as_json: AsJson = False,
) -> None:
    """List a memory's entries with their ids, the newest first."""
    with opened_library() as library:
        ids = store.browse(library, store.get_memory(library, name).id, containing)
        entries = store.read_entries(library, ids[:limit])
    _print_entries(((entry.source, entry.target, entry) for entry in entries), as_json)
    if len(ids) > limit:
        notify(f"These are {limit} of {len(ids)} entries. --limit shows more.")


@app.command()
def edit(
    name: Name,
    entry_id: Annotated[int, typer.Argument(metavar="ID")],
    source: Annotated[str | None, typer.Option(metavar="TEXT", help="The new source.")] = None,
    target: Annotated[str | None, typer.Option(metavar="TEXT", help="The new target.")] = None,
) -> None:
    """Correct an entry."""
    from dragoman.library.preferences import author

    if source is None and target is None:
        raise typer.BadParameter("give --source, --target or both")
    with opened_library(writing=True) as library, library.transaction():
        (entry,) = store.get_entries(library, store.get_memory(library, name), [entry_id])
        known = Text("", entry.source.tags + entry.target.tags)
        new_source = entry.source if source is None else Text.parse(source, known)
        new_target = entry.target if target is None else Text.parse(target, known)
        store.edit_entry(library, entry_id, new_source, new_target, author())


@app.command()
def remove(name: Name, ids: Annotated[list[int], typer.Argument(metavar="ID...")]) -> None:
    """Delete entries."""
    with opened_library(writing=True) as library, library.transaction():
        store.get_entries(library, store.get_memory(library, name), ids)
        store.delete_entries(library, ids)


@app.command()
def rename(name: Name, new_name: str) -> None:
    """Give a memory another name."""
    with opened_library(writing=True) as library:
        store.rename_memory(library, store.get_memory(library, name).id, new_name)


@app.command()
def delete(name: Name, yes: Yes = False) -> None:
    """Delete a whole memory. Backups keep it until they are rotated out."""
    with opened_library(writing=True) as library:
        memory = store.get_memory(library, name)
        size = sum(store.contents(library, memory.id).values())
        make_sure(f"Delete '{memory.name}' and its {size} entries?", yes)
        store.delete_memory(library, memory.id)


def _examples(memories: "Memories", queries: list[str], limit: int, progress: Progress) -> "dict[str, list[Example]]":
    from dragoman.alignment.aligner import Aligner
    from dragoman.memory.meaning import MeaningSearch

    plains = [Text.parse(query).spaced() for query in queries]
    with Aligner(progress, notify) as encoder:
        found = examples_for(MeaningSearch(memories.by_meaning(), encoder.meanings), plains, limit, progress)
    return dict(zip(queries, found, strict=True))


def _lines(file: Path) -> list[str]:
    from dragoman.formats.reading import file_data, naming
    from dragoman.text.decoding import decode

    with naming(file):
        data = sys.stdin.buffer.read() if str(file) == "-" else file_data(file)
        return [line for line in re.split(r"\r*\n|\r", decode(data).text if data else "") if line.strip()]


def _opened(library: Library, name: str, source: str | None, target: str | None) -> "Memories":
    from dragoman.memory.search import Memories

    memory = store.get_memory(library, name)
    return Memories(library, [(memory.id, 0)], *_languages(library, memory, source, target))


def _languages(library: Library, memory: store.Memory, source: str | None, target: str | None) -> tuple[str, str]:
    from dragoman_models.languages import same_language

    def fits(pair: tuple[str, str]) -> bool:
        return same_language(pair[0], source or pair[0]) and same_language(pair[1], target or pair[1])

    pairs = store.language_pairs(library, memory.id)
    fitting = list(filter(fits, pairs)) or [pair[::-1] for pair in pairs if fits(pair[::-1])]
    held = f"'{memory.name}' has {', '.join('>'.join(pair) for pair in pairs) or 'no entries'}"
    if source and target:
        if not fitting:
            notify(f"{held}, and nothing from {source} into {target}.")
        return source, target
    if len(fitting) != 1:
        raise typer.BadParameter(f"{held}; name the languages with --from and --to")
    return source or fitting[0][0], target or fitting[0][1]


def _entry_record(source: Text, target: Text, entry: "Entry") -> dict[str, object]:
    date = entry.date and entry.date.isoformat()
    return {"source": str(source), "target": str(target), "id": entry.id, "author": entry.author, "date": date}


def _match_record(match: "Match") -> dict[str, object]:
    record = _entry_record(match.source, match.target, match.entry)
    return {"score": match.score, **record, "stored_target": str(match.stored_target), "labels": match.labels}


def _credits(entry: "Entry") -> list[str]:
    return [f"entry {entry.id}", *filter(None, (entry.author, f"{entry.date:%Y-%m-%d}" if entry.date else ""))]


def _print_entries(entries: Iterable[tuple[Text, Text, "Entry"]], as_json: bool) -> None:
    for source, target, entry in entries:
        if as_json:
            print_json_lines([_entry_record(source, target, entry)])
        else:
            _print_pair("", source, target, _credits(entry))


def _print_pair(lead: str, source: Text, target: Text, remarks: list[str]) -> None:
    print(f"{lead:>4}  {source}", f"      {target}", f"      ({', '.join(remarks)})", sep="\n")
