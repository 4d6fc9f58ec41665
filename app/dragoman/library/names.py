"""Names of projects, clients, memories and glossaries, in which case and spacing do not count."""

import itertools
import unicodedata
from collections.abc import Collection


def tidy_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def same_name(one: str, other: str) -> bool:
    return tidy_name(one).casefold() == tidy_name(other).casefold()


def unused_name(wanted: str, taken: Collection[str]) -> str:
    names = itertools.chain([wanted], (f"{wanted} ({number})" for number in itertools.count(2)))
    return next(name for name in names if not any(same_name(name, other) for other in taken))
