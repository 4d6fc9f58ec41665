"""Commands on a glossary's entries: show, look up, add, edit and remove."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

import typer

from dragoman.cli.glossary.options import FROM, TO, Name, assignments, created, entries_counted
from dragoman.cli.opening import opened_library
from dragoman.cli.options import AsJson
from dragoman.cli.terminal import language_option, print_json_lines
from dragoman.glossary import editing, store
from dragoman.glossary.concepts import Case, Concept, Field, Status, Term, flattened
from dragoman.library.database import Library
from dragoman_messages.errors import DragomanError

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
    source: Annotated[str, FROM],
    translation: Annotated[str | None, typer.Argument(help="The target term.")] = None,
    target: Annotated[str | None, TO] = None,
    status: Annotated[Status, typer.Option(help="Of the translation, or of the term alone.")] = Status.PREFERRED,
    case: Annotated[Case, typer.Option(help="Whether capitals count.")] = Case.AUTO,
    fields: Fields = None,
) -> None:
    """Add a term to a glossary, which is created if need be."""
    if translation and not target:
        raise typer.BadParameter("a translation needs its language", param_hint="--to")
    second = Term(translation, target, status, case) if translation and target else None
    first = Term(term, source, Status.PREFERRED if second else status, case)
    added = [Field(*pair) for pair in assignments(fields, "--field")]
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
    changes = assignments(fields, "--field")
    with opened_library(writing=True) as library, library.transaction():
        concept = _entry(library, name, entry)
        at = None
        if term is not None:
            [(language, old_text)] = assignments([term], "--term")
            wanted = Term(old_text, language_option(language), Status.ADMITTED)
            old = editing.same_term(concept, wanted) or wanted
            new = replace(old, status=status or old.status, case=case or old.case)
            concept = editing.with_term(concept, new)
            at = concept.terms.index(new)
            new = replace(new, text=old.text if text is None else text)
            concept = replace(concept, terms=(*concept.terms[:at], new, *concept.terms[at + 1 :]))
        for field_name, value in changes:
            concept = editing.with_edited_field(concept, field_name, value, at)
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


def _entry(library: Library, name: str, number: int) -> Concept:
    glossary = store.get_glossary(library, name)
    for concept in store.load_concepts(library, [number] if number.bit_length() < 63 else []):
        if concept.glossary_id == glossary.id:
            return concept
    raise DragomanError(f"{glossary.name} has no entry {number}. See dragoman glossary show.")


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
