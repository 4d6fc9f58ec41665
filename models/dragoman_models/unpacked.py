"""Tables that libraries ship packed and take a second to open, kept ready in the user's cache folder.

Neither library has a public way to store its opened table, so it is pickled, under the library's version. That spares
every process that needs one: py3langid opens in 0.07 s and not 0.6, and simplemma's German in 0.01 s and not 0.4.
"""

import pickle
import sys
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from types import ModuleType
from typing import TypeVar, cast

from platformdirs import user_cache_path

Table = TypeVar("Table")

# simplemma's makers allow its Latin and Ancient Greek only for work that is not paid.
NON_COMMERCIAL_LEMMAS = ("grc", "la")


def unpacked(name: str, library: ModuleType, unpack: Callable[[], Table]) -> Table:
    """Return a table from the cache, or unpack and cache it. Never use it for users' text, as no purge comes here."""
    folder = user_cache_path("Dragoman", appauthor=False)
    stem = f"{name}-{library.__name__}-{library.__version__}-{sys.implementation.cache_tag}"
    for path in folder.glob(f"{stem}.*.pickle"):
        with suppress(OSError, ImportError, AttributeError):
            if path.name == _checked_name(stem, data := path.read_bytes()):
                return cast(Table, pickle.loads(data))
    table = unpack()
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for outdated in folder.glob(f"{name}-{library.__name__}-*"):
            outdated.unlink()
        data = pickle.dumps(table, pickle.HIGHEST_PROTOCOL)
        (folder / _checked_name(stem, data)).write_bytes(data)
    return table


@cache
def lemmas(language: str) -> Mapping[str, str]:
    """Return the dictionary form of each word form. Empty for a language that simplemma lacks."""
    if language in NON_COMMERCIAL_LEMMAS:
        return {}
    import simplemma
    from simplemma.strategies.dictionaries import LOW_MEMORY_DICTIONARY_FACTORY

    try:
        return unpacked(language, simplemma, lambda: LOW_MEMORY_DICTIONARY_FACTORY.get_dictionary(language))
    except ValueError:
        return {}


def _checked_name(stem: str, data: bytes) -> str:
    """Name a file by its checksum, so that one that is half written or damaged is never read."""
    return f"{stem}.{zlib.crc32(data):08x}.pickle"
