"""Writing a glossary to a file."""

from pathlib import Path

from dragoman.formats.saving import saving
from dragoman.glossary import store
from dragoman.glossary.concepts import POLICY_FIELD, Concept
from dragoman.glossary.multiterm import write_multiterm
from dragoman.glossary.status_fields import write_statuses
from dragoman.glossary.table_export import table_rows, write_table
from dragoman.glossary.tbx import write_tbx
from dragoman.library.database import Library
from dragoman.library.policies import Policy, glossary_policy
from dragoman_messages.errors import DragomanError

SUFFIXES = {".tbx": "TBX", ".xml": "MultiTerm XML", ".csv": "CSV", ".tsv": "TSV", ".xlsx": "XLSX"}


def export_glossary(
    library: Library, glossary_id: int, path: Path, *, tbx_version: int | None = None, replace: bool = False
) -> int:
    """Write a glossary in the format that the file's suffix names, and return the number of entries."""
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        kinds = [f"{each} ({name})" for each, name in SUFFIXES.items()]
        raise DragomanError("glossary.unknown-suffix", path=path, kinds=kinds)
    with saving(path, replace=replace) as file:
        with library.snapshot():
            frame = store.tbx_frame(library, glossary_id)
            policy = glossary_policy(library, glossary_id)
            concepts = [_with_policy_field(library, each, policy) for each in store.all_concepts(library, glossary_id)]
        if suffix == ".tbx":
            if not concepts:
                raise DragomanError("glossary.empty-tbx")
            write_tbx(file, [write_statuses(each, standard=True) for each in concepts], frame, tbx_version)
        elif suffix == ".xml":
            write_multiterm(file, [*map(write_statuses, concepts)])
        else:
            write_table(file, suffix, table_rows(concepts))
    return len(concepts)


def _with_policy_field(library: Library, concept: Concept, of_glossary: Policy) -> Concept:
    """Return the entry as a file is to have it: marked, if no model may see it or one of its terms."""
    is_closed = of_glossary is Policy.NO_MACHINE or not all(
        term.provenance.allows(library, Policy.LOCAL) for term in concept.terms
    )
    return concept.with_field(POLICY_FIELD, Policy.NO_MACHINE.value) if is_closed else concept
