"""Search by meaning, for the tm and project commands."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dragoman.memory.meaning import Example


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
