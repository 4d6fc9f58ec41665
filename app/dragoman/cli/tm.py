"""dragoman tm."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dragoman.cli.meaning import example_record, print_examples
from dragoman.cli.opening import job_context, opened_library
from dragoman.cli.options import AsJson, Force, FromOption, RulesOption, Yes, check_output, language
from dragoman.cli.terminal import make_sure, notify, print_json_lines, print_table
from dragoman.memory import store
from dragoman.memory.entries import Entry
from dragoman.operations import memories
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError

if TYPE_CHECKING:
    from dragoman.memory.matches import Match

app = typer.Typer(add_completion=False, no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="The memory's name.")]
Source = Annotated[str | None, language("--from", "Source language.")]
Target = Annotated[str | None, language("--to", "Target language.")]
Limit = Annotated[int, typer.Option(min=1, help="The most to show.")]


@app.command()
def align(
    source: Annotated[Path, typer.Argument(help="The original document.")],
    target: Annotated[Path, typer.Argument(help="Its translation, in any format.")],
    output: Annotated[Path | None, typer.Option("-o", "--output", metavar="FILE", help="A TMX file to write.")] = None,
    memory: Annotated[
        str | None, typer.Option("--tm", metavar="NAME", help="A memory to add to, which is made if need be.")
    ] = None,
    source_language: FromOption = None,
    target_language: Annotated[str | None, language("--to", "By default, detected.")] = None,
    trust_languages: Annotated[
        bool, typer.Option("--trust-languages", help="Take --from and --to as given, whatever the texts look like.")
    ] = False,
    sure_only: Annotated[bool, typer.Option("--sure-only", help="Save no doubtful pairs.")] = False,
    rules: RulesOption = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Make memory entries from a document and its past translation.

    Doubtful pairs go in a TMX file of their own. In a memory they are matches of 80% at most, and never give a draft.
    """
    from dragoman.formats.saving import free_name
    from dragoman.operations import aligning
    from dragoman.operations.files import read_rules

    if output is None and memory is None and not as_json:
        output = free_name(target.parent / f"{target.stem}.tmx")
    check_output(output, [".tmx"], force)
    # With --json, standard output holds nothing else.
    tell = notify if as_json else print
    with job_context() as context:
        languages = source_language, target_language
        bitext = aligning.align_documents(
            context, source, target, *languages, read_rules(rules), trust_languages=trust_languages
        )
    tell(bitext.summary)
    if output:
        with job_context() as context:
            saved = aligning.save_pairs_as_tmx(context, bitext, output, sure_only=sure_only, replace=force)
        tell(f"{output}: {saved.sound} written")
        if saved.doubtful_path:
            tell(f"{saved.doubtful_path}: {saved.doubtful} doubtful, to be checked before use")
    if memory is not None:
        with job_context(writing=True) as context:
            added, duplicates, _ = aligning.save_pairs_to_memory(context, bitext, memory, sure_only=sure_only)
        tell(f"{memory}: {added} added, {duplicates} already there")
    if as_json:
        print_json_lines(aligning.pair_records(bitext))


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
    failures = 0
    with job_context(writing=True) as context:
        for path in files:
            try:
                added, duplicates, skipped = memories.import_memory(
                    context, name, path, source_language=source, target_language=target, drafts=drafts
                )
            except DragomanError as error:
                notify(error.message)
                failures += 1
            else:
                print(f"{path}: {added} added, {duplicates} already there, {skipped} skipped", flush=True)
    raise typer.Exit(1 if failures else 0)


@app.command()
def export(name: Name, file: Path, force: Force = False) -> None:
    """Write a memory as TMX 1.4b."""
    with job_context() as context:
        count = memories.export_memory(context, name, file, replace=force)
    print(f"{file}: {count} exported")


@app.command("list")
def list_memories(as_json: AsJson = False) -> None:
    """List the memories, with their sizes and languages."""
    with opened_library() as library:
        summaries = memories.summarise_memories(library)
    rows = [(name, size, [">".join(pair) for pair in pairs]) for name, size, pairs in summaries]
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
    sources = [Text.parse(query) for query in queries]
    with job_context() as context:
        results = memories.search_memory(
            context, name, sources, source, target, minimum=minimum, limit=limit, by_meaning=meaning
        )
    for query, (matches, examples) in zip(queries, results, strict=True):
        if as_json:
            near = {"examples": list(map(example_record, examples))} if meaning else {}
            print_json_lines([{"query": query, "matches": list(map(_match_record, matches)), **near}])
            continue
        if file:
            print(query)
        for match in matches:
            _print_pair(f"{match.score}%", match.source, match.target, [*match.labels, *_credits(match.entry)])
        if not matches:
            print(f"      No match of {minimum}% or more.")
            if meaning:
                print_examples(examples)


@app.command()
def index(name: Name, source: Source = None, target: Target = None) -> None:
    """Index a memory for search by meaning. It can be stopped, and goes on where it was."""
    with job_context() as context:
        count = memories.index_by_meaning(context, name, source, target)
    print(f"{name}: {count} indexed")


@app.command()
def concordance(
    name: Name,
    phrase: Annotated[
        str,
        typer.Argument(
            help="Words in a row, in any form; in quotes, only as typed. A * stands for any part of a word."
        ),
    ],
    source: Source = None,
    target: Target = None,
    in_target: Annotated[bool, typer.Option("--in-target", help="Search the translations.")] = False,
    quick: Annotated[bool, typer.Option("--quick", help="Do not look for the phrase's translation.")] = False,
    limit: Limit = 30,
    as_json: AsJson = False,
) -> None:
    """Show how a word or phrase was translated."""
    with job_context() as context:
        found = memories.search_concordance(context, name, phrase, source, target, in_target=in_target, limit=limit)
        translations = [[] for _ in found] if quick else memories.translations_found(context, found)
    for hit, translated in zip(found, translations, strict=True):
        words = [hit.searched_side.plain[start:end] for start, end in hit.spans()]
        if as_json:
            record = _entry_record(hit.source, hit.target, hit.entry)
            print_json_lines([record | {"found": words, "translation": translated}])
        else:
            marked = " → ".join(" / ".join(dict.fromkeys(side)) for side in (words, translated) if side)
            _print_pair("", hit.source, hit.target, [*_credits(hit.entry), marked])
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
    if source is None and target is None:
        raise typer.BadParameter("give --source, --target or both")
    with opened_library(writing=True) as library:
        memories.edit_entry(library, name, entry_id, source, target)


@app.command()
def remove(name: Name, ids: Annotated[list[int], typer.Argument(metavar="ID...")]) -> None:
    """Delete entries."""
    with opened_library(writing=True) as library:
        memories.remove_entries(library, name, ids)


@app.command()
def rename(name: Name, new_name: str) -> None:
    """Give a memory another name."""
    with opened_library(writing=True) as library:
        store.rename_memory(library, name, new_name)


@app.command()
def delete(name: Name, yes: Yes = False) -> None:
    """Delete a whole memory. Backups keep it until they are rotated out."""
    with job_context(writing=True) as context:
        memory = store.get_memory(context.library, name)
        size = sum(store.contents(context.library, memory.id).values())
        make_sure(f"Delete '{memory.name}' and its {size} entries?", yes)
        memories.delete_memory(context, memory.id)


def _lines(file: Path) -> list[str]:
    from dragoman.formats.reading import file_data, naming
    from dragoman.text.decoding import decode

    with naming(file):
        data = sys.stdin.buffer.read() if str(file) == "-" else file_data(file)
        return [line for line in re.split(r"\r*\n|\r", decode(data).text if data else "") if line.strip()]


def _entry_record(source: Text, target: Text, entry: Entry) -> dict[str, object]:
    date = entry.date and entry.date.isoformat()
    return {"source": str(source), "target": str(target), "id": entry.id, "author": entry.author, "date": date}


def _match_record(match: "Match") -> dict[str, object]:
    record = _entry_record(match.source, match.target, match.entry)
    return {"score": match.score, **record, "stored_target": str(match.stored_target), "labels": match.labels}


def _credits(entry: Entry) -> list[str]:
    date = f"{entry.date:%Y-%m-%d}" if entry.date else ""
    return [part for part in (f"entry {entry.id}", entry.author, date) if part]


def _print_entries(entries: Iterable[tuple[Text, Text, Entry]], as_json: bool) -> None:
    for source, target, entry in entries:
        if as_json:
            print_json_lines([_entry_record(source, target, entry)])
        else:
            _print_pair("", source, target, _credits(entry))


def _print_pair(lead: str, source: Text, target: Text, remarks: list[str]) -> None:
    print(f"{lead:>4}  {source}", f"      {target}", f"      ({', '.join(remarks)})", sep="\n")
