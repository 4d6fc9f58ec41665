"""dragoman glossary extract and inconsistencies."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dragoman.cli.glossary.options import entries_counted
from dragoman.cli.opening import job_context
from dragoman.cli.options import AsJson, Force, FromOption, ToOption, check_output
from dragoman.cli.terminal import notify, print_json_lines, print_table, some_ids
from dragoman.glossary import store
from dragoman.glossary.concepts import TermStatus
from dragoman.operations import glossaries

if TYPE_CHECKING:
    from dragoman.glossary.extraction.candidates import TermCandidate

app = typer.Typer()

_AROUND = 30  # characters of an example on either side of its term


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
        sources = glossaries.TermSources(named, source, target, find_project(library, project) if project else None)
        known = [existing.id] if into and (existing := store.find_glossary(library, into)) else []
        proposed = glossaries.propose_terms(
            context, sources, known, other_glossaries=glossary or (), limit=limit, least_count=min_count
        )
        candidates, done = proposed.candidates, []
        if output:
            glossaries.save_proposed_terms(context, proposed, output, replace=force)
            done.append(f"{output}: {entries_counted(len(candidates))}")
        if into and candidates:
            pairs = [(each.term, each.translation, each.provenance) for each in candidates]
            languages = proposed.source_language, proposed.target_language
            status = TermStatus.PREFERRED if approve else TermStatus.UNAPPROVED
            count = glossaries.accept_terms(context, into, pairs, *languages, status)
            added = f"{entries_counted(count)} added to {store.get_glossary(library, into).name}"
            done.append(added if approve else f"{added}, unapproved")
    if not candidates:
        advice = " --min-count 1 takes those that occur only once." if min_count > 1 else ""
        notify(f"No new term was found.{advice}")
    for line in done:
        (notify if json else print)(line)
    if json:
        print_json_lines(each.record() for each in candidates)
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
        print_json_lines(each.record() for each in found)
    elif found:
        rows = [
            ("" if at else each.term, one.text, one.uses, some_ids(one.segment_ids, 8))
            for each in found
            for at, one in enumerate(each.translations)
        ]
        print_table(("Term", "Translation", "Uses", "Segments"), rows)
    else:
        notify("No term was found to be translated in more than one way.")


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
