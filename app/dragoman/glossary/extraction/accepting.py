"""Between candidates and glossaries: which are there already, adding them, and a table to review them in."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from dragoman.formats.saving import saving
from dragoman.glossary import store
from dragoman.glossary.concepts import Concept, Term, TermStatus
from dragoman.glossary.editing import with_term
from dragoman.glossary.extraction.candidates import TermCandidate
from dragoman.glossary.inflection import Closeness, fold
from dragoman.glossary.occurrences import find_term
from dragoman.glossary.policies import POLICY_FIELD
from dragoman.glossary.table_export import write_table
from dragoman.library.database import Library
from dragoman.library.names import tidy_name
from dragoman.library.policies import Policy, Provenance
from dragoman_models.languages import same_language


def is_in_glossaries(library: Library, glossary_ids: Sequence[int], language: str, text: str) -> bool:
    """Tell whether one of the glossaries has this term, in any inflection."""
    return any(
        found.span == (0, len(text)) and found.closeness >= Closeness.INFLECTED
        for glossary_id in glossary_ids
        for concept in store.concepts_like(library, glossary_id, Term(text, language))
        for term in concept.terms
        if same_language(term.language, language)
        for found in find_term(term, text)
    )


def accept_terms(
    library: Library,
    glossary_id: int,
    pairs: Iterable[tuple[str, str, Provenance]],
    source_language: str,
    target_language: str | None,
    status: TermStatus = TermStatus.PREFERRED,
) -> int:
    """Add terms without overruling what the glossary says of them, and return how many entries are new or changed.

    Examples stay out, as a glossary may serve other clients and outlive the project.
    """
    count = 0
    for text, translation, provenance in pairs:
        with library.transaction(background=True):
            source = Term(text, source_language, TermStatus.PREFERRED if translation else status, provenance=provenance)
            known = store.concepts_with(library, glossary_id, source)
            concept = known[0] if known else Concept((source,))
            if translation and target_language:
                theirs = [t for each in known for t in each.terms if same_language(t.language, target_language)]
                if all(fold(term.text) != fold(tidy_name(translation)) for term in theirs):
                    rank = (
                        TermStatus.ADMITTED
                        if status is TermStatus.PREFERRED and any(t.approved for t in theirs)
                        else status
                    )
                    concept = with_term(concept, Term(translation, target_language, rank, provenance=provenance))
            if concept not in known:
                store.save_concept(library, glossary_id, concept)
                count += 1
    return count


def save_candidates(
    library: Library,
    candidates: Sequence[TermCandidate],
    languages: Sequence[str],
    path: Path,
    *,
    replace: bool = False,
) -> None:
    """Write candidates as a table that an import can read, with a column for each language."""
    rows = [[*languages, "Context", "Note"]]
    for each in candidates:
        others = ", ".join(other.text for other in each.translations[1:])
        used = f"Used {each.uses:,} times"
        note = f"{used}. Also translated as {others}" if others else used
        rows.append([*[each.term, each.translation][: len(languages)], each.examples[0].segment.source, note])
    if any(closed := [not each.provenance.allows(library, Policy.LOCAL) for each in candidates]):
        marks = [POLICY_FIELD, *(Policy.NO_MACHINE.value if is_closed else "" for is_closed in closed)]
        rows = [[*row, mark] for row, mark in zip(rows, marks, strict=True)]
    with saving(path, replace=replace) as file:
        write_table(file, path.suffix.lower(), rows)
