"""Search by meaning, for the tm and project commands."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from dragoman.cli.terminal import notify

if TYPE_CHECKING:
    from dragoman.memory.meaning import Example, MeaningSearch
    from dragoman_messages.progress import Progress

_INDEXED_UNASKED = 5000  # texts in a memory: some seconds' work


def examples_for(
    search: "MeaningSearch", plains: Sequence[str], limit: int, progress: "Progress"
) -> "list[list[Example]]":
    """A large memory is searched as far as it is indexed."""
    search.index_all(progress, unless_over=_INDEXED_UNASKED)
    if left := search.unindexed():
        notify(
            f"{left:,} entries are not indexed by meaning, and are found only if they share a word with the text. "
            "To index them: dragoman tm index NAME"
        )
    return search.find(plains, limit=limit)


def example_record(example: "Example") -> dict[str, object]:
    similarity, source, target, found_in, entry = example
    texts = {"source": source and str(source), "target": str(target)}
    return {"similarity": round(similarity, 3), **texts, "found_in": found_in, "id": entry and entry.id}


def print_examples(examples: "Sequence[Example]") -> None:
    for similarity, source, target, found_in, entry in examples:
        place = f"{found_in}, entry {entry.id}" if entry else found_in
        texts = [source, target] if source else [target]
        lines = [*texts, f"(not a match: similarity {similarity:.2f}, {place})"]
        print("   ≈  " + "\n      ".join(map(str, lines)))
    if not examples:
        print("      Nothing is near it in meaning.")
