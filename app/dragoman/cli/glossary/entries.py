"""Commands on a glossary's entries: show, look up, add, edit and remove."""

from collections.abc import Iterator
from typing import Annotated

import typer

from dragoman.cli.glossary.options import FROM, TO, Name, assignments, entries_counted
from dragoman.cli.opening import job_context, opened_library
from dragoman.cli.options import AsJson
from dragoman.cli.terminal import language_option, print_json_lines
from dragoman.glossary import store
from dragoman.glossary.concepts import Case, Concept, Field, Term, TermStatus, flattened
from dragoman.glossary.editing import TermEdit
from dragoman.operations import glossaries

app = typer.Typer()

Fields = Annotated[
    list[str] | None, typer.Option("--field", metavar="NAME=VALUE", help="Such as subject, definition or note.")
]


@app.command()
def show(
    name: Name, text: Annotated[str, typer.Argument(help="Only entries that contain this.")] = "", json: AsJson = False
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
    added = [Field(*pair) for pair in assignments(fields, "--field")]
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
    changes = assignments(fields, "--field")
    term_edit = None
    if term is not None:
        [(language, old_text)] = assignments([term], "--term")
        term_edit = TermEdit(language_option(language), old_text, text, status, case)
    with opened_library(writing=True) as library:
        _print_concept(glossaries.edit_entry(library, name, entry, term_edit, changes))


@app.command()
def remove(
    name: Name, entries: Annotated[list[int], typer.Argument(metavar="ENTRY...", help="Their numbers.")]
) -> None:
    """Delete entries from a glossary."""
    with opened_library(writing=True) as library:
        glossaries.remove_entries(library, name, entries)
    print(f"{entries_counted(len(set(entries)))} deleted")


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
