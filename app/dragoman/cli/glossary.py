"""dragoman glossary."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dragoman.cli.opening import job_context, opened_library
from dragoman.cli.options import AsJson, Force, FromOption, ToOption, Yes, check_output, language
from dragoman.cli.terminal import language_option, make_sure, notify, print_json_lines, print_table, some_ids
from dragoman.glossary import editing, store
from dragoman.glossary.concepts import Case, Concept, Field, Term, TermStatus, flattened
from dragoman.glossary.editing import TermEdit
from dragoman.operations import glossaries
from dragoman_messages.errors import DragomanError

if TYPE_CHECKING:
    from dragoman.glossary.extraction.candidates import TermCandidate
    from dragoman.glossary.extraction.inconsistencies import Inconsistency

app = typer.Typer(add_completion=False, no_args_is_help=True)

FROM = language("--from", "The source language.")
TO = language("--to", "The target language.")
_MAPPABLE = [status for status in TermStatus if status != TermStatus.UNKNOWN]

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

_AROUND = 30  # characters of an example on either side of its term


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
    choices = ImportChoices(source, target, _status_map(statuses), sheet, header, headings=headings)
    failed = False
    with job_context(writing=True) as context:
        for path in files:
            try:
                report = glossaries.import_glossary(context, name, path, choices, replacing=replacing)
            except DragomanError as error:
                notify(error.message)
                failed = True
                continue
            added = f"{_entries(report.added)} added to {store.get_glossary(context.library, name).name}"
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
    print(f"{file}: {_entries(count)}")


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
    mapping = _status_map(statuses)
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
        make_sure(f"Delete {glossary.name}, with {_entries(size.concepts)}?", yes)
        glossaries.delete_glossary(context, glossary.id)


@app.command()
def show(
    name: Name, text: Annotated[str, typer.Argument(help="Only entries that contain this.")] = "", json: AsJson = False
) -> None:
    """Print a glossary's entries, with their numbers."""
    with opened_library() as library:
        concepts = store.load_concepts(library, store.browse(library, store.get_glossary(library, name).id, text))
    if json:
        print_json_lines(map(_concept_record, concepts))
    else:
        for concept in concepts:
            _print_concept(concept)


@app.command()
def lookup(
    name: Name,
    text: Annotated[str, typer.Argument(help="A term or a sentence.")],
    source: Annotated[str, FROM],
    target: Annotated[str, TO],
    subject: Annotated[str, typer.Option(help="Prefer the senses of this subject.")] = "",
    json: AsJson = False,
) -> None:
    """Find a glossary's terms in a text, as translation does."""
    with job_context() as context:
        hits = glossaries.find_terms(context, name, text, source, target, subject)
    for hit in hits:
        found = text[hit.span.start : hit.span.end]
        groups = {"accepted": hit.accepted, "forbidden": hit.forbidden, "offered": hit.offered}
        terms = {group: [term.text for term in members] for group, members in groups.items()}
        if json:
            place = {"text": found, "start": hit.span.start, "end": hit.span.end, "entry": hit.concept.id}
            rules = {"do_not_translate": hit.do_not_translate, "enforced": hit.enforced, "doubt": hit.doubt or ""}
            print_json_lines([{**place, "term": hit.source.text, **terms, **rules}])
        else:
            parts = [f"{group}: {' | '.join(texts)}" for group, texts in terms.items() if texts]
            if hit.do_not_translate:
                parts.append("do not translate")
            if hit.doubt:
                parts.append(f"not enforced: {hit.doubt}")
            print(f"{found} (entry {hit.concept.id})", *parts, sep="\n  ")


@app.command()
def add(
    name: Name,
    term: Annotated[str, typer.Argument(help="The source term.")],
    source: Annotated[str, FROM],
    translation: Annotated[str | None, typer.Argument(help="The target term.")] = None,
    target: Annotated[str | None, TO] = None,
    status: Annotated[
        TermStatus, typer.Option(help="Of the translation, or of the term alone.")
    ] = TermStatus.PREFERRED,
    case: Annotated[Case, typer.Option(help="Whether capitals count.")] = Case.AUTO,
    fields: Fields = None,
) -> None:
    """Add a term to a glossary, which is created if need be."""
    if translation and not target:
        raise typer.BadParameter("a translation needs its language", param_hint="--to")
    second = Term(translation, target, status, case) if translation and target else None
    first = Term(term, source, TermStatus.PREFERRED if second else status, case)
    added = [Field(*pair) for pair in _assignments(fields, "--field")]
    with opened_library(writing=True) as library:
        _print_concept(glossaries.add_term(library, name, first, second, *added))


@app.command()
def edit(
    name: Name,
    entry: Annotated[int, typer.Argument(help="Its number, as show prints it.")],
    term: Annotated[str | None, typer.Option(metavar="LANG=TEXT", help="The term to change or add.")] = None,
    text: Annotated[str | None, typer.Option(help="The term's new text; empty to remove it.")] = None,
    status: Annotated[TermStatus | None, typer.Option(help="The term's new status.")] = None,
    case: Annotated[Case | None, typer.Option(help="The term's new case rule.")] = None,
    fields: Fields = None,
) -> None:
    """Change an entry, or with --term one of its terms. An empty value removes a field."""
    if term is None and (text is not None or status or case):
        raise typer.BadParameter("say which term is to change", param_hint="--term")
    changes = _assignments(fields, "--field")
    term_edit = None
    if term is not None:
        [(tag, old_text)] = _assignments([term], "--term")
        term_edit = TermEdit(language_option(tag), old_text, text, status, case)
    with opened_library(writing=True) as library:
        _print_concept(glossaries.edit_entry(library, name, entry, term_edit, changes))


@app.command()
def remove(
    name: Name, entries: Annotated[list[int], typer.Argument(metavar="ENTRY...", help="Their numbers.")]
) -> None:
    """Delete entries from a glossary."""
    with opened_library(writing=True) as library:
        glossaries.remove_entries(library, name, entries)
    print(f"{_entries(len(set(entries)))} deleted")


@app.command()
def extract(
    texts: Annotated[
        list[str] | None,
        typer.Argument(metavar="FILE...", help="Documents, folders, bilingual files, and memories by file or name."),
    ] = None,
    source: FromOption = None,
    target: ToOption = None,
    project: Annotated[str | None, typer.Option(metavar="NAME", help="A project's documents, and not files.")] = None,
    glossary: Annotated[list[str] | None, typer.Option(metavar="FILE|NAME", help="Leave its terms out.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=100_000, help="The most terms to propose.")] = 200,
    min_count: Annotated[int, typer.Option(min=1, help="How often a term must occur.")] = 2,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="FILE", help="A table to review: .xlsx, .csv or .tsv.")
    ] = None,
    force: Force = False,
    into: Annotated[str | None, typer.Option(metavar="NAME", help="Add them to this glossary, unapproved.")] = None,
    approve: Annotated[bool, typer.Option("--approve", help="With --into: as terms to enforce.")] = False,
    json: AsJson = False,
) -> None:
    """Propose the terms of some texts, with their translations where the texts have any."""
    from dragoman.glossary.table_export import TABLE_SUFFIXES
    from dragoman.projects.project import find_project

    if bool(texts) == bool(project):
        raise typer.BadParameter("give either files or --project", param_hint="FILE...")
    if approve and not into:
        raise typer.BadParameter("it goes with --into", param_hint="--approve")
    check_output(output, TABLE_SUFFIXES, force, map(Path, [*(texts or ()), *(glossary or ())]))
    with job_context(writing=bool(into)) as context:
        library = context.library
        named = tuple(glossaries.find_file_or_memory(library, name) for name in texts or ())
        found = find_project(library, project, target) if project else None
        sources = glossaries.TermSources(named, source, target, found)
        known = [existing.id] if into and (existing := store.find_glossary(library, into)) else []
        proposed = glossaries.propose_terms(
            context, sources, known, other_glossaries=glossary or (), limit=limit, least_count=min_count
        )
        candidates, done = proposed.candidates, []
        if output:
            glossaries.save_proposed_terms(context, proposed, output, replace=force)
            done.append(f"{output}: {_entries(len(candidates))}")
        if into and candidates:
            pairs = [(each.term, each.translation, each.provenance) for each in candidates]
            languages = proposed.source_language, proposed.target_language
            status = TermStatus.PREFERRED if approve else TermStatus.UNAPPROVED
            count = glossaries.accept_terms(context, into, pairs, *languages, status)
            added = f"{_entries(count)} added to {store.get_glossary(library, into).name}"
            done.append(added if approve else f"{added}, unapproved")
    if not candidates:
        advice = " --min-count 1 takes those that occur only once." if min_count > 1 else ""
        notify(f"No new term was found.{advice}")
    for line in done:
        (notify if json else print)(line)
    if json:
        print_json_lines(map(_candidate_record, candidates))
    elif candidates and not done:
        _print_candidates(candidates)


@app.command()
def inconsistencies(
    text: Annotated[str, typer.Argument(metavar="PROJECT|FILE", help="A project, a bilingual file or a memory.")],
    source: FromOption = None,
    target: ToOption = None,
    json: AsJson = False,
) -> None:
    """List the terms that are translated in more than one way, with their segments."""
    with job_context() as context:
        sources = glossaries.find_term_sources(context.library, text, source, target)
        found = glossaries.find_inconsistent_terms(context, sources).terms
    if json:
        print_json_lines(map(_inconsistency_record, found))
    elif found:
        rows = [
            ("" if at else each.term, one.text, one.uses, some_ids(one.segment_ids, 8))
            for each in found
            for at, one in enumerate(each.translations)
        ]
        print_table(("Term", "Translation", "Uses", "Segments"), rows)
    else:
        notify("No term was found to be translated in more than one way.")


def _entries(count: int) -> str:
    return f"{count:,} {'entry' if count == 1 else 'entries'}"


def _assignments(settings: list[str] | None, option: str) -> list[tuple[str, str]]:
    """Split each NAME=VALUE that was given to an option."""
    pairs = [setting.partition("=") for setting in settings or ()]
    if not all(name.strip() and sign for name, sign, _ in pairs):
        raise typer.BadParameter("it needs a name, an equals sign and a value", param_hint=option)
    return [(name.strip(), value.strip()) for name, _, value in pairs]


def _status_map(settings: list[str] | None) -> dict[str, TermStatus]:
    pairs = _assignments(settings, "--status")
    if not all(meaning in _MAPPABLE for _, meaning in pairs):
        raise typer.BadParameter(f"a status is one of {', '.join(_MAPPABLE)}", param_hint="--status")
    return {word: TermStatus(meaning) for word, meaning in pairs}


def _concept_record(concept: Concept) -> dict[str, object]:
    def listed(fields: tuple[Field, ...]) -> list[dict[str, str]]:
        return [{"name": each.name, "value": each.value} for each in flattened(fields)]

    terms = [
        {"language": t.language, "text": t.text, "status": t.status, "case": t.case, "fields": listed(t.fields)}
        for t in concept.terms
    ]
    languages = {tag: listed(fields) for tag, fields in concept.language_fields.items()}
    return {"entry": concept.id, "terms": terms, "fields": listed(concept.fields), "language_fields": languages}


def _print_concept(concept: Concept) -> None:
    def lines(fields: tuple[Field, ...], indent: int, prefix: str = "") -> Iterator[str]:
        return (f"{' ' * indent}{prefix}{each.name}: {' '.join(each.value.split())}" for each in flattened(fields))

    output = [f"Entry {concept.id}"]
    for term in concept.terms:
        rules = term.status if term.case == Case.AUTO else f"{term.status}, case {term.case}"
        output += [f"  {term.language}  {term.text}  ({rules})", *lines(term.fields, 6)]
    for tag, fields in concept.language_fields.items():
        output += lines(fields, 2, f"{tag} ")
    print(*output, *lines(concept.fields, 2), sep="\n")


def _candidate_record(candidate: "TermCandidate") -> dict[str, object]:
    return {
        "source": candidate.term,
        "target": candidate.translation,
        "count": candidate.uses,
        "score": round(candidate.score, 1),
        "translations": [{"target": each.text, "count": each.uses} for each in candidate.translations],
        "examples": [{"source": each.segment.source, "target": each.segment.target} for each in candidate.examples],
    }


def _inconsistency_record(found: "Inconsistency") -> dict[str, object]:
    uses = [{"target": each.text, "count": each.uses, "segments": each.segment_ids} for each in found.translations]
    return {"source": found.term, "translations": uses}


def _print_candidates(candidates: Sequence["TermCandidate"]) -> None:
    if any(each.translations for each in candidates):
        rows = [
            (each.term, each.translation, each.uses, ", ".join(f"{t.text} ({t.uses})" for t in each.translations[1:]))
            for each in candidates
        ]
        print_table(("Term", "Translation", "Uses", "Also translated as"), rows)
    else:
        print_table(("Term", "Uses", "Example"), [(each.term, each.uses, _excerpt(each)) for each in candidates])


def _excerpt(candidate: "TermCandidate") -> str:
    (text, *_), (start, end), _ = candidate.examples[0]
    start, end = max(start - _AROUND, 0), end + _AROUND
    before, after = "…" if start else "", "…" if end < len(text) else ""
    return before + " ".join(text[start:end].split()) + after
