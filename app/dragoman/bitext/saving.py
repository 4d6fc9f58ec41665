"""An aligned document's pairs as entries, in a TMX file or a memory."""

from collections.abc import Iterator
from pathlib import Path

from dragoman.alignment.aligner import Aligner
from dragoman.bitext.pairs import AlignedPair, Bitext, PairState, SavedFiles, as_one
from dragoman.bitext.tags import with_shared_tags
from dragoman.library.database import Library
from dragoman.library.preferences import author
from dragoman.memory import entries, store
from dragoman.memory.exporting import doubtful_path, export_rows
from dragoman.memory.importing import Imported, import_rows
from dragoman.memory.store import unedited_entries_mentioning
from dragoman.text.tagged import Text
from dragoman_messages.progress import Progress, no_progress


def entry_texts(bitext: Bitext) -> list[tuple[Text, Text]]:
    """Return each row's source and target as a memory entry holds them."""
    with Aligner() as aligner:
        return with_shared_tags([(as_one(pair.sources), as_one(pair.targets)) for pair in bitext.pairs], aligner)


def save_tmx(bitext: Bitext, path: Path, *, sure_only: bool = False, replace: bool = False) -> SavedFiles:
    """Write the sound pairs to the path, and the doubtful ones to a new file beside it."""
    rows = list(_rows(bitext, sure_only))
    sound = [row for pair, row in rows if pair.state is not PairState.DOUBTFUL]
    doubtful = [row for pair, row in rows if pair.state is PairState.DOUBTFUL]
    export_rows(sound, bitext.languages, path, replace=replace)
    beside = doubtful_path(path) if doubtful else None
    if beside:
        export_rows(doubtful, bitext.languages, beside)
    return SavedFiles(path, len(sound), beside, len(doubtful))


def save_to_memory(
    library: Library, bitext: Bitext, name: str, progress: Progress = no_progress, *, sure_only: bool = False
) -> Imported:
    """Save the pairs in a memory, which is made if need be. What the same documents gave it is updated."""
    # Of a pair that comes twice the first is kept, which should be the one without a doubt.
    rows = [row for _, row in sorted(_rows(bitext, sure_only), key=lambda each: each[0].state is PairState.DOUBTFUL)]
    with library.transaction():
        memory = store.find_memory(library, name) or store.create_memory(library, name)
    store.delete_entries(library, list(_outdated(library, memory.id, bitext, rows)))
    languages = entries.LanguagePair(*bitext.languages)
    return import_rows(library, memory.id, ((languages, row) for row in rows), progress)


def _rows(bitext: Bitext, sure_only: bool) -> Iterator[tuple[AlignedPair, entries.Row]]:
    left_out = (PairState.UNPAIRED, PairState.DOUBTFUL) if sure_only else (PairState.UNPAIRED,)
    # Trados Studio marks its own aligned entries with this origin.
    fields = [("x-Origin", "Alignment"), ("x-source-document", bitext.names[0]), ("x-target-document", bitext.names[1])]
    fields.append(("x-alignment-id", bitext.fingerprint))
    neighbours = ["", *(text.plain for pair in bitext.pairs for text in pair.sources), ""]
    person, start = author(), 0
    for pair, texts in zip(bitext.pairs, entry_texts(bitext), strict=True):
        before, start = neighbours[start], start + len(pair.sources)
        if pair.state in left_out:
            continue
        # Only a person's word makes a context match.
        context = entries.Context(before, neighbours[start + 1]) if pair.is_confirmed else None
        doubts = pair.doubts if pair.state is PairState.DOUBTFUL else ()
        marks = [(entries.DOUBTFUL[0], entries.DOUBTFUL[1])] if doubts else []
        created = person if pair.is_confirmed else "", bitext.made
        yield pair, entries.row_of(*texts, context, created=created, fields=fields + marks, notes=doubts)


def _outdated(library: Library, memory_id: int, bitext: Bitext, rows: list[entries.Row]) -> Iterator[int]:
    """Yield the ids of earlier entries that no longer hold, except those edited, or confirmed at another time."""
    current = {(*row[:5], row[-1]) for row in rows}
    for entry in unedited_entries_mentioning(library.connection, memory_id, bitext.fingerprint):
        texts = entry.plain_source, entry.source_tags, entry.plain_target, entry.target_tags
        is_ours = not entry.packed_context or entry.created == entries.pack_date(bitext.made)
        if is_ours and (*texts, entry.packed_context, entry.packed_details) not in current:
            yield entry.id
