"""Aligning a document with its past translation, and saving the pairs. `bitext.correcting` changes them in between."""

from pathlib import Path
from typing import TYPE_CHECKING

from dragoman.bitext.pairs import Bitext, PairState, SavedFiles
from dragoman.operations.context import JobContext

if TYPE_CHECKING:
    from dragoman.memory.importing import Imported
    from dragoman.text.sentences import Rules


def align_documents(
    context: JobContext,
    source: Path,
    target: Path,
    source_language: str | None = None,
    target_language: str | None = None,
    rules: "Rules | None" = None,
    *,
    trust_languages: bool = False,
) -> Bitext:
    """Pair the sentences of a document with those of its translation. A language that is not given is detected."""
    from dragoman.bitext.aligning import align_files

    languages = source_language, target_language
    return align_files(
        source, target, *languages, rules, context.progress, context.notify, trust_languages=trust_languages
    )


def save_pairs_as_tmx(
    context: JobContext, bitext: Bitext, path: Path, *, sure_only: bool = False, replace: bool = False
) -> SavedFiles:
    """Write the pairs to a TMX file, and the doubtful ones to a new file beside it."""
    from dragoman.bitext.saving import save_tmx

    return save_tmx(bitext, path, sure_only=sure_only, replace=replace)


def save_pairs_to_memory(context: JobContext, bitext: Bitext, name: str, *, sure_only: bool = False) -> "Imported":
    """Add the pairs to the memory of this name, which is made if there is none."""
    from dragoman.bitext.saving import save_to_memory

    return save_to_memory(context.library, bitext, name, context.progress, sure_only=sure_only)


def pair_records(bitext: Bitext) -> list[dict[str, object]]:
    """Return each row with the fields that `tm align --json` documents."""
    from dragoman.bitext.saving import entry_texts

    return [
        {
            "id": number,
            "status": pair.state,
            "source": str(source),
            "target": str(target),
            "sentences": [len(cell) for cell in pair.cells],
            "confidence": None if pair.state is PairState.UNPAIRED else round(pair.probability, 3),
            "doubts": pair.doubts,
        }
        for number, (pair, (source, target)) in enumerate(zip(bitext.pairs, entry_texts(bitext), strict=True), 1)
    ]
