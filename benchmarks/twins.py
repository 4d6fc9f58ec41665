"""The sentences of serious_errors/, each with a right translation and a wrong twin, and NTREX cut in two halves."""

import zlib
from pathlib import Path
from typing import NamedTuple

from tests.support import shared_rows


class Twins(NamedTuple):
    domain: str
    kind: str
    source: str
    right: str
    wrong: str


def twins(split: str, language: str) -> list[Twins]:
    """The split is dev, which the weights are fitted on, or held."""
    path = Path(__file__).with_name("serious_errors") / f"{split}.en-{language}.tsv"
    return [Twins(*line.split("\t")) for line in path.read_text(encoding="utf-8").splitlines()]


def professional(split: str, language: str) -> list[tuple[str, str]]:
    """Sources and translations from NTREX. Whole documents go to one split, the same in every language."""
    rows = shared_rows(f"ntrex/en-{language}.dev")
    return [(row["src"], row["ref"]) for row in rows if zlib.crc32(row["doc"].encode()) % 2 == (split == "held")]
