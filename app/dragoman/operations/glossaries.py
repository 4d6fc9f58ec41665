"""What a user does with glossaries. Making, renaming and browsing one are in `dragoman.glossary.store`."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from dragoman.glossary import editing, store
from dragoman.glossary.concepts import Concept, Field, Term, TermStatus
from dragoman.glossary.statuses import StatusMap
from dragoman.library.database import Library
from dragoman.library.names import same_name
from dragoman.library.policies import Provenance
from dragoman.operations.context import JobContext
from dragoman_messages.errors import DragomanError

if TYPE_CHECKING:
    from dragoman.glossary.extraction.candidates import TermCandidate
    from dragoman.glossary.extraction.corpus import Corpus
    from dragoman.glossary.extraction.inconsistencies import Inconsistency
    from dragoman.glossary.files import ImportChoices, Preview
    from dragoman.glossary.hits import TermHit
    from dragoman.glossary.importing import ImportReport
    from dragoman.projects.project import Project
    from dragoman_models.catalogue import CatalogueEntry


class TermSources(NamedTuple):
    """The texts to take terms from: files, folders and the ids of memories, or else a project's documents."""

    named: tuple[Path | int, ...] = ()
    source_language: str | None = None
    target_language: str | None = None
    project: "Project | None" = None


class ProposedTerms(NamedTuple):
    candidates: "list[TermCandidate]"
    source_language: str
    target_language: str | None
    missing_model: "CatalogueEntry | None" = None  # Nothing was searched, as this model may not be downloaded yet.


class InconsistentTerms(NamedTuple):
    terms: "list[Inconsistency]"
    missing_model: "CatalogueEntry | None" = None  # Nothing was searched, as this model may not be downloaded yet.


def preview_glossary(context: JobContext, path: Path, choices: "ImportChoices") -> "Preview":
    """Return what an import with these choices would bring in. Nothing is stored."""
    from dragoman.glossary import files

    return files.preview_glossary(path, choices, context.progress)


def import_glossary(
    context: JobContext,
    glossary: str | int,
    path: Path,
    choices: "ImportChoices | None" = None,
    *,
    replacing: bool = False,
) -> "ImportReport":
    """Add a file to the glossary with this name or id. A new name makes a glossary, unless the import fails."""
    from dragoman.glossary import importing

    with _found_or_created(context.library, glossary) as glossary_id:
        return importing.import_glossary(
            context.library, glossary_id, path, context.progress, context.notify,
            choices=choices, replacing=replacing, tell_details=False,
        )  # fmt: skip


def export_glossary(
    context: JobContext, glossary: str | int, path: Path, *, tbx_version: int | None = None, replace: bool = False
) -> int:
    """Write a glossary in the format that the file's suffix names, and return the number of entries."""
    from dragoman.glossary import exporting

    glossary_id = store.get_glossary(context.library, glossary).id
    return exporting.export_glossary(context.library, glossary_id, path, tbx_version=tbx_version, replace=replace)


def delete_glossary(context: JobContext, glossary: str | int) -> None:
    store.delete_glossary(context.library, store.get_glossary(context.library, glossary).id)


def map_statuses(context: JobContext, glossary: str | int, mapping: StatusMap) -> int:
    """Say what a termbase's own statuses mean, and return the number of terms that now have a known one."""
    return editing.map_statuses(context.library, store.get_glossary(context.library, glossary).id, mapping)


def add_term(library: Library, glossary: str | int, source: Term, target: Term | None, *fields: Field) -> Concept:
    """Add a term, with its translation if it has one. A new name makes a glossary."""
    with _found_or_created(library, glossary) as glossary_id:
        return editing.add_term(library, glossary_id, source, target, *fields)


def edit_entry(
    library: Library,
    glossary: str | int,
    number: int,
    term: editing.TermEdit | None = None,
    fields: Sequence[tuple[str, str]] = (),
) -> Concept:
    """Change an entry's fields, or one of its terms and that term's fields. An empty value removes a field."""
    with library.transaction():
        concept, at = store.get_concept(library, store.get_glossary(library, glossary), number), None
        if term:
            concept, at = editing.with_edited_term(concept, term)
        for name, value in fields:
            concept = editing.with_edited_field(concept, name, value, at)
        return store.save_concept(library, concept.glossary_id, concept)


def remove_entries(library: Library, glossary: str | int, numbers: Sequence[int]) -> None:
    """Delete these entries, or none of them if one is not in the glossary."""
    with library.transaction():
        found = store.get_glossary(library, glossary)
        store.delete_concepts(library, [store.get_concept(library, found, number).id for number in numbers])


def find_terms(
    context: JobContext, glossary: str | Path, text: str, source_language: str, target_language: str, subject: str = ""
) -> "list[TermHit]":
    """Find in a text the terms of a named glossary, or of a file if a `Path` is given, as translation does."""
    from dragoman.glossary.matching import Terminology

    with ExitStack() as stack:
        if isinstance(glossary, Path):
            from dragoman.formats.unfinished import scratch_folder
            from dragoman.glossary import importing

            library = stack.enter_context(Library(stack.enter_context(scratch_folder())))
            glossary_id = store.create_glossary(library, glossary.name).id
            importing.import_glossary(
                library, glossary_id, glossary, context.progress, context.notify,
                source=source_language, target=target_language,
            )  # fmt: skip
        else:
            library = context.library
            glossary_id = store.get_glossary(library, glossary).id
        return Terminology(library, [glossary_id], source_language, target_language, subject).find(text)


def find_file_or_memory(library: Library, name: str, if_missing: str = "glossary.no-file-or-memory") -> Path | int:
    """Return the path of the file or folder with this name, or else the id of the memory, or else raise that error."""
    from dragoman.memory.store import find_memory

    if Path(name).exists():
        return Path(name)
    if memory := find_memory(library, name):
        return memory.id
    raise DragomanError(if_missing, name=name)


def find_term_sources(library: Library, name: str, source: str | None, target: str | None) -> TermSources:
    """Return the project with this name, or else the file or the memory."""
    from dragoman.projects.project import find_project, list_projects

    for project in list_projects(library):
        if same_name(project.name, name):
            return TermSources(
                project=find_project(library, name, target) if project.has_several_languages else project
            )
    return TermSources((find_file_or_memory(library, name, "glossary.no-project-file-or-memory"),), source, target)


def propose_terms(
    context: JobContext,
    sources: TermSources,
    glossary_ids: Sequence[int] = (),
    *,
    other_glossaries: Sequence[str] = (),
    limit: int = 200,
    least_count: int = 2,
    may_download: bool = True,
) -> ProposedTerms:
    """Propose the terms of some texts, with their translations where the texts have any.

    Terms are left out if they are in `glossary_ids`, in `other_glossaries` (names or files) or in the project's own.
    """
    from dragoman.glossary.extraction.candidates import find_candidates

    corpus = _read_corpus(context, sources, drafts=False)
    source, target = corpus.source_language, corpus.target_language
    if not may_download and (model := _missing_model(corpus)):
        return ProposedTerms([], source, target, model)
    if sources.project:
        from dragoman.projects.resources import attached_glossaries

        attached = [each.id for each in attached_glossaries(context.library, sources.project.id)]
        glossary_ids = list(dict.fromkeys([*glossary_ids, *attached]))
    known = [(context.library, glossary_ids)]

    def is_known(term: str) -> bool:
        return any(store.is_in_glossaries(library, ids, source, term) for library, ids in known)

    with ExitStack() as stack:
        if other_glossaries:
            from dragoman.pipeline.references import references

            opened = references([], other_glossaries, (source, target or source), context.progress, context.notify)
            _, terminology = stack.enter_context(opened)
            assert terminology
            known.append((terminology.library, terminology.glossary_ids))
        candidates = find_candidates(
            corpus, context.progress, context.notify, limit=limit, least_count=least_count, is_known=is_known
        )
    return ProposedTerms(candidates, source, target)


def accept_terms(
    context: JobContext,
    glossary: str | int,
    pairs: Iterable[tuple[str, str, Provenance]],
    source_language: str,
    target_language: str | None,
    status: TermStatus = TermStatus.PREFERRED,
) -> int:
    """Add proposed terms with their translations, and return how many entries are new or changed."""
    with _found_or_created(context.library, glossary) as glossary_id:
        return editing.accept_terms(context.library, glossary_id, pairs, source_language, target_language, status)


def save_proposed_terms(context: JobContext, proposed: ProposedTerms, path: Path, *, replace: bool = False) -> None:
    """Write proposed terms as a table, to be reviewed and then imported."""
    from dragoman.glossary.extraction.candidates import save_candidates

    languages = [language for language in (proposed.source_language, proposed.target_language) if language]
    save_candidates(context.library, proposed.candidates, languages, path, replace=replace)


def find_inconsistent_terms(
    context: JobContext, sources: TermSources, *, may_download: bool = True
) -> InconsistentTerms:
    """Find the terms that are translated in more than one way. A project's drafts count too."""
    from dragoman.glossary.extraction.inconsistencies import find_inconsistencies
    from dragoman.memory.store import get_memory

    corpus = _read_corpus(context, sources, drafts=True)
    if not corpus.is_translated:
        names = [each if isinstance(each, Path) else get_memory(context.library, each).name for each in sources.named]
        raise DragomanError("glossary.no-translations", name=sources.project.name if sources.project else names)
    if not may_download and (model := _missing_model(corpus)):
        return InconsistentTerms([], model)
    return InconsistentTerms(find_inconsistencies(corpus, context.progress, context.notify))


def _read_corpus(context: JobContext, sources: TermSources, *, drafts: bool) -> "Corpus":
    if sources.project:
        from dragoman.projects.terms import project_corpus

        return project_corpus(context.library, sources.project, drafts=drafts)
    from dragoman.pipeline.files.corpora import read_corpus

    languages = sources.source_language, sources.target_language
    return read_corpus(context.library, sources.named, *languages, context.progress, context.notify)


def _missing_model(corpus: "Corpus") -> "CatalogueEntry | None":
    """Return the model that finding translations in these texts would download, if any."""
    from dragoman_models.installing import companions

    return next(iter(companions()), None) if corpus.is_translated else None


def _found_or_created(library: Library, glossary: str | int) -> AbstractContextManager[int]:
    return store.GLOSSARIES.found_or_created(library, glossary, store.delete_if_unused)
