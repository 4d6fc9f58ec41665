"""What a training has read and held back, by which it is resumed and topped up."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from safetensors import SafetensorError, safe_open

from dragoman.learning.pairs import MemoryPair

ADAPTERS = "adapters.safetensors"
_FILE = "record.json"
_MOST_HELD = 100
_HELD_SHARE = 0.1


@dataclass
class TrainingRecord:
    readings: dict[str, int] = field(default_factory=dict)  # how often each pair was read, by its key
    held: list[str] = field(default_factory=list)  # the keys of the sources that are not trained on
    newest_entry: int = 0  # the memory's, when pairs were last held back

    @classmethod
    def read(cls, folder: Path) -> Self | None:
        """Return the record in a folder, unless it or its adapters are absent or damaged."""
        try:
            with safe_open(folder / ADAPTERS, "numpy"):
                return cls(**json.loads((folder / _FILE).read_bytes()))
        except (OSError, ValueError, TypeError, SafetensorError):
            return None

    def save(self, folder: Path) -> None:
        (part := folder / f"{_FILE}.part").write_text(json.dumps(asdict(self)), encoding="utf-8")
        part.replace(folder / _FILE)

    def hold_back(self, pairs: Sequence[MemoryPair]) -> tuple[list[MemoryPair], list[MemoryPair]]:
        """Return the pairs to judge by, and the others. A share of the new ones goes before those held earlier.

        The keys are digests, so the first in their order are a fair sample.
        """
        by_source = {pair.source_key: pair for pair in pairs}
        earlier = [key for key in self.held if key in by_source]
        unread = {key: pair for key, pair in by_source.items() if pair.key not in self.readings and key not in earlier}
        new = sorted(key for key, pair in unread.items() if pair.entry_id > self.newest_entry or not earlier)
        self.held = [*new[: int(_HELD_SHARE * len(new))], *earlier][:_MOST_HELD]
        self.newest_entry = max(pair.entry_id for pair in pairs)
        return [by_source.pop(key) for key in self.held], list(by_source.values())
