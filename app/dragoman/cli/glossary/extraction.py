"""dragoman glossary extract and inconsistencies."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dragoman.cli.glossary.options import created, entries_counted
from dragoman.cli.opening import opened_library
from dragoman.cli.options import AsJson, Force, FromOption, ToOption, check_output
from dragoman.cli.terminal import notify, print_json_lines, print_table, progress_display
from dragoman.glossary import store
from dragoman.glossary.concepts import Status
from dragoman.library.database import Library
from dragoman_messages.errors import DragomanError

if TYPE_CHECKING:
    from dragoman.glossary.extraction.candidates import Candidate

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
    from dragoman.glossary.extraction.accepting import accept_terms, is_in_glossaries, save_candidates
    from dragoman.glossary.extraction.candidates import find_candidates
    from dragoman.glossary.table_export import TABLE_SUFFIXES

    if bool(texts) == bool(project):
        raise typer.BadParameter("give either files or --project", param_hint="FILE...")
    if approve and not into:
        raise typer.BadParameter("it goes with --into", param_hint="--approve")
    check_output(output, TABLE_SUFFIXES, force, map(Path, [*(texts or ()), *(glossary or ())]))
    with ExitStack() as stack:
        library = stack.enter_context(opened_library(writing=bool(into)))
        progress = stack.enter_context(progress_display())
        known = [each.id for each in [store.find_glossary(library, into or "")] if each]
        sources = [_text(library, name) for name in texts or ()]
        if project:
            from dragoman.projects.project import find_project
            from dragoman.projects.resources import attached_glossaries
            from dragoman.projects.terms import project_corpus

            chosen = find_project(library, project)
            corpus = project_corpus(library, chosen)
            known += [each.id for each in attached_glossaries(library, chosen.id)]
        else:
            from dragoman.pipeline.files.corpora import read_corpus

            corpus = read_corpus(library, sources, source, target, progress, notify)
        languages = corpus.source_language, corpus.target_language
        tests = [partial(is_in_glossaries, library, known, languages[0])]
        if glossary:
            from dragoman.pipeline.references import references

            pair = languages[0], languages[1] or languages[0]
            _, terms = stack.enter_context(references([], glossary, pair, progress, notify))
            assert terms
            tests.append(partial(is_in_glossaries, terms.library, terms.glossary_ids, languages[0]))
        candidates = find_candidates(
            corpus, progress, notify, limit=limit, least_count=min_count, is_known=lambda t: any(f(t) for f in tests)
        )
        done = []
        if output:
            save_candidates(library, candidates, list(filter(None, languages)), output, replace=force)
            done.append(f"{output}: {entries_counted(len(candidates))}")
        if into and candidates:
            pairs = [(each.term, each.translation, each.provenance) for each in candidates]
            with created(library, into) as made:
                added = accept_terms(
                    library, made.id, pairs, *languages, Status.PREFERRED if approve else Status.UNAPPROVED
                )
            done.append(f"{entries_counted(added)} added to {made.name}" + ", unapproved" * (not approve))
    if not candidates:
        notify("No new term was found." + " --min-count 1 takes those that occur only once." * (min_count > 1))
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
    from dragoman.cli.terminal import some_ids
    from dragoman.glossary.extraction.inconsistencies import find_inconsistencies
    from dragoman.library.names import same_name
    from dragoman.pipeline.files.corpora import read_corpus
    from dragoman.projects.project import list_projects
    from dragoman.projects.terms import project_corpus

    with opened_library() as library, progress_display() as progress:
        if project := next((each for each in list_projects(library) if same_name(each.name, text)), None):
            corpus = project_corpus(library, project, drafts=True)
        else:
            corpus = read_corpus(library, [_text(library, text, "a project, ")], source, target, progress, notify)
        if not corpus.is_translated:
            raise DragomanError(f"{text}: it has no translations")
        found = find_inconsistencies(corpus, progress, notify)
    if json:
        print_json_lines(each.record() for each in found)
    elif found:
        rows = [
            (each.term * (at == 0), one.text, one.uses, some_ids(one.segment_ids, 8))
            for each in found
            for at, one in enumerate(each.translations)
        ]
        print_table(("Term", "Translation", "Uses", "Segments"), rows)
    else:
        notify("No term was found to be translated in more than one way.")


def _text(library: Library, name: str, also: str = "") -> Path | int:
    from dragoman.memory.store import find_memory

    if Path(name).exists():
        return Path(name)
    if memory := find_memory(library, name):
        return memory.id
    raise DragomanError(f"{name}: it is not {also}a file or a memory")


def _print_candidates(candidates: Sequence["Candidate"]) -> None:
    if any(each.translations for each in candidates):
        rows = [
            (each.term, each.translation, each.uses, ", ".join(f"{t.text} ({t.uses})" for t in each.translations[1:]))
            for each in candidates
        ]
        print_table(("Term", "Translation", "Uses", "Also translated as"), rows)
    else:
        print_table(("Term", "Uses", "Example"), [(each.term, each.uses, _excerpt(each)) for each in candidates])


def _excerpt(candidate: "Candidate") -> str:
    (text, *_), (start, end), _ = candidate.examples[0]
    start, end = max(start - _AROUND, 0), end + _AROUND
    return "…" * (start > 0) + " ".join(text[start:end].split()) + "…" * (end < len(text))
