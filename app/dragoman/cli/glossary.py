"""dragoman glossary: import, export, look up and edit terms."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from dragoman.cli import glossary_extraction
from dragoman.cli.glossary_options import Json, created, entries_counted, opened_library
from dragoman.cli.terminal import language_option, notify, print_json_lines, print_table, progress_display
from dragoman.glossary import editing, store
from dragoman.glossary.concepts import Case, Concept, Field, Status, Term, flattened, with_field
from dragoman.library.database import Library
from dragoman_models.errors import DragomanError

app = typer.Typer(
    add_completion=False, no_args_is_help=True, help="Import, edit and export glossaries, and extract terms."
)
app.add_typer(glossary_extraction.app)

_FROM = typer.Option("--from", parser=language_option, metavar="LANG", help="The source language.")
_TO = typer.Option("--to", parser=language_option, metavar="LANG", help="The target language.")
_MAPPABLE = [status for status in Status if status != Status.UNKNOWN]

Name = Annotated[str, typer.Argument(metavar="NAME", help="The glossary.")]
Statuses = Annotated[
    list[str] | None,
    typer.Option(
        "--status", metavar="WORD=STATUS", help=f"What a termbase's own status means: {', '.join(_MAPPABLE)}."
    ),
]
Fields = Annotated[
    list[str] | None, typer.Option("--field", metavar="NAME=VALUE", help="Such as subject, definition or note.")
]


@app.command("import")
def import_files(
    name: Name,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="TBX, MultiTerm XML, CSV, TSV or XLSX.")],
    source: Annotated[str | None, _FROM] = None,
    target: Annotated[str | None, _TO] = None,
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
    choices = Choices(source, target, _status_map(statuses), sheet, header, headings=headings)
    with opened_library(writing=True) as library, progress_display() as progress, created(library, name) as glossary:
        failed = False
        for path in files:
            try:
                report = import_glossary(
                    library, glossary.id, path, progress, notify, choices=choices, replacing=replacing
                )
            except DragomanError as error:
                notify(str(error))
                failed = True
                continue
            counts = {"updated": report.updated, "already there": report.known, "skipped": len(report.skipped)}
            others = "".join(f", {count:,} {what}" for what, count in counts.items() if count)
            print(f"{path}: {entries_counted(report.added)} added to {glossary.name}{others}")
        if failed:
            raise typer.Exit(1)


@app.command()
def export(
    name: Name,
    file: Annotated[Path, typer.Argument(metavar="FILE", help=".tbx, .xml (MultiTerm), .csv, .tsv or .xlsx.")],
    tbx_version: Annotated[int | None, typer.Option(min=2, max=3, help="By default as imported, or else 2.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Write a glossary to a file."""
    from dragoman.glossary.exporting import export_glossary

    with opened_library() as library:
        glossary = store.get_glossary(library, name)
        count = export_glossary(library, glossary.id, file, tbx_version=tbx_version, replace=force)
    print(f"{file}: {entries_counted(count)}")


@app.command("list")
def list_all(json: Json = False) -> None:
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


@app.command()
def show(
    name: Name, text: Annotated[str, typer.Argument(help="Only entries that contain this.")] = "", json: Json = False
) -> None:
    """Print a glossary's entries, with their numbers."""
    with opened_library() as library:
        concepts = store.load_concepts(library, store.browse(library, store.get_glossary(library, name).id, text))
    if json:
        print_json_lines(map(_record, concepts))
    else:
        for concept in concepts:
            _print_concept(concept)


@app.command()
def lookup(
    name: Name,
    text: Annotated[str, typer.Argument(help="A term or a sentence.")],
    source: Annotated[str, _FROM],
    target: Annotated[str, _TO],
    subject: Annotated[str, typer.Option(help="Prefer the senses of this subject.")] = "",
    json: Json = False,
) -> None:
    """Find a glossary's terms in a text, as translation does."""
    from dragoman.glossary.matching import Terminology

    with opened_library() as library:
        hits = Terminology(library, [store.get_glossary(library, name).id], source, target, subject).find(text)
    for hit in hits:
        found = text[hit.span.start : hit.span.end]
        groups = {"accepted": hit.accepted, "forbidden": hit.forbidden, "offered": hit.offered}
        terms = {group: [term.text for term in members] for group, members in groups.items()}
        if json:
            place = {"text": found, "start": hit.span.start, "end": hit.span.end, "entry": hit.concept.id}
            rules = {"do_not_translate": hit.do_not_translate, "enforced": hit.enforced, "doubt": hit.doubt}
            print_json_lines([{**place, "term": hit.source.text, **terms, **rules}])
        else:
            parts = [f"{group}: {' | '.join(texts)}" for group, texts in terms.items() if texts]
            parts += ["do not translate"] * hit.do_not_translate + [f"not enforced: {hit.doubt}"] * (not hit.enforced)
            print(f"{found} (entry {hit.concept.id})", *parts, sep="\n  ")


@app.command()
def add(
    name: Name,
    term: Annotated[str, typer.Argument(help="The source term.")],
    source: Annotated[str, _FROM],
    translation: Annotated[str | None, typer.Argument(help="The target term.")] = None,
    target: Annotated[str | None, _TO] = None,
    status: Annotated[Status, typer.Option(help="Of the translation, or of the term alone.")] = Status.PREFERRED,
    case: Annotated[Case, typer.Option(help="Whether capitals count.")] = Case.AUTO,
    fields: Fields = None,
) -> None:
    """Add a term to a glossary, which is created if need be."""
    if translation and not target:
        raise typer.BadParameter("a translation needs its language", param_hint="--to")
    second = Term(translation, target, status, case) if translation and target else None
    first = Term(term, source, Status.PREFERRED if second else status, case)
    added = [Field(*pair) for pair in _pairs(fields, "--field")]
    with opened_library(writing=True) as library, created(library, name) as glossary:
        _print_concept(editing.add_term(library, glossary.id, first, second, *added))


@app.command()
def edit(
    name: Name,
    entry: Annotated[int, typer.Argument(help="Its number, as show prints it.")],
    term: Annotated[str | None, typer.Option(metavar="LANG=TEXT", help="The term to change or add.")] = None,
    text: Annotated[str | None, typer.Option(help="The term's new text; empty to remove it.")] = None,
    status: Annotated[Status | None, typer.Option(help="The term's new status.")] = None,
    case: Annotated[Case | None, typer.Option(help="The term's new case rule.")] = None,
    fields: Fields = None,
) -> None:
    """Change an entry, or with --term one of its terms. An empty value removes a field."""
    if term is None and (text is not None or status or case):
        raise typer.BadParameter("say which term is to change", param_hint="--term")
    changes = _pairs(fields, "--field")
    with opened_library(writing=True) as library, library.transaction():
        concept = _entry(library, name, entry)
        if term is None:
            concept = replace(concept, fields=_with_fields(concept.fields, changes))
        else:
            [(language, old_text)] = _pairs([term], "--term")
            wanted = Term(old_text, language_option(language), Status.ADMITTED)
            old = editing.same_term(concept, wanted) or wanted
            new = replace(old, status=status or old.status, case=case or old.case)
            concept = editing.with_term(concept, new)
            new = replace(new, text=old.text if text is None else text, fields=_with_fields(old.fields, changes))
            changed = editing.same_term(concept, wanted)
            concept = replace(concept, terms=tuple(new if each is changed else each for each in concept.terms))
        concept = store.save_concept(library, concept.glossary_id, concept)
    _print_concept(concept)


@app.command()
def remove(
    name: Name, entries: Annotated[list[int], typer.Argument(metavar="ENTRY...", help="Their numbers.")]
) -> None:
    """Delete entries from a glossary."""
    with opened_library(writing=True) as library:
        store.delete_concepts(library, [_entry(library, name, entry).id for entry in entries])
    print(f"{entries_counted(len(set(entries)))} deleted")


@app.command("statuses")
def map_statuses(name: Name, statuses: Statuses = None) -> None:
    """Say what an imported termbase's own statuses mean, and list those that are still unknown."""
    mapping = _status_map(statuses)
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
def delete(name: Name, yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False) -> None:
    """Delete a whole glossary."""
    with opened_library(writing=True) as library:
        glossary = store.get_glossary(library, name)
        if not yes:
            size = entries_counted(store.size_of(library, glossary.id).concepts)
            typer.confirm(f"Delete {glossary.name}, with {size}?", abort=True, err=True)
        store.delete_glossary(library, glossary.id)


def _entry(library: Library, name: str, number: int) -> Concept:
    glossary = store.get_glossary(library, name)
    for concept in store.load_concepts(library, [number] if number.bit_length() < 63 else []):
        if concept.glossary_id == glossary.id:
            return concept
    raise DragomanError(f"{glossary.name} has no entry {number}. See dragoman glossary show.")


def _pairs(settings: list[str] | None, option: str) -> list[tuple[str, str]]:
    pairs = [setting.partition("=") for setting in settings or ()]
    if not all(name.strip() and sign for name, sign, _ in pairs):
        raise typer.BadParameter("it needs a name, an equals sign and a value", param_hint=option)
    return [(name.strip(), value.strip()) for name, _, value in pairs]


def _status_map(settings: list[str] | None) -> dict[str, Status]:
    pairs = _pairs(settings, "--status")
    if not all(meaning in _MAPPABLE for _, meaning in pairs):
        raise typer.BadParameter(f"a status is one of {', '.join(_MAPPABLE)}", param_hint="--status")
    return {word: Status(meaning) for word, meaning in pairs}


def _with_fields(fields: tuple[Field, ...], changes: list[tuple[str, str]]) -> tuple[Field, ...]:
    for name, value in changes:
        fields = with_field(fields, name, value)
    return fields


def _record(concept: Concept) -> dict[str, object]:
    def listed(fields: tuple[Field, ...]) -> list[dict[str, str]]:
        return [{"name": each.name, "value": each.value} for each in flattened(fields)]

    terms = [
        {"language": t.language, "text": t.text, "status": t.status, "case": t.case, "fields": listed(t.fields)}
        for t in concept.terms
    ]
    languages = {language: listed(fields) for language, fields in concept.language_fields.items()}
    return {"entry": concept.id, "terms": terms, "fields": listed(concept.fields), "language_fields": languages}


def _print_concept(concept: Concept) -> None:
    def lines(fields: tuple[Field, ...], indent: int, prefix: str = "") -> Iterator[str]:
        return (f"{' ' * indent}{prefix}{each.name}: {' '.join(each.value.split())}" for each in flattened(fields))

    output = [f"Entry {concept.id}"]
    for term in concept.terms:
        rules = term.status if term.case == Case.AUTO else f"{term.status}, case {term.case}"
        output += [f"  {term.language}  {term.text}  ({rules})", *lines(term.fields, 6)]
    for language, fields in concept.language_fields.items():
        output += lines(fields, 2, f"{language} ")
    print(*output, *lines(concept.fields, 2), sep="\n")
