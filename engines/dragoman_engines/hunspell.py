"""A Hunspell dictionary. It runs in a worker, as suggesting holds the interpreter lock and a bad file may crash it."""

import encodings.aliases
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from hunspell import Hunspell

from dragoman_messages.errors import DragomanError
from dragoman_messages.progress import Notify, no_notice

# As Bulgarian and Thai dictionaries name their code pages.
encodings.aliases.aliases |= {"microsoft_cp1251": "cp1251", "tis620_2533": "tis_620"}


class HunspellRunner:
    def __init__(self, path: Path, notify: Notify = no_notice) -> None:
        """Open the dictionary of a .dic file, which has its .aff file beside it."""
        self._dictionary = Hunspell(path.stem, str(path.parent), sys.getfilesystemencoding())
        self._encoding: str = self._dictionary._dic_encoding
        # Hunspell reads any file without complaint, and then knows no word.
        with path.open("rb") as words:
            is_listed = words.readline().lstrip(b"\xef\xbb\xbf \t")[:1].isdigit() and words.readline()
        if not is_listed or self._encoding == "ascii":
            raise DragomanError("engines.not-hunspell")

    def unknown(self, words: Sequence[str]) -> Iterator[str | None]:
        """Yield each unknown word, and None for each known one, which lets a more urgent call go first."""
        return (None if self._can_hold(word) and self._dictionary.spell(word) else word for word in words)

    def suggestions(self, word: str, limit: int) -> Iterator[str]:
        found = self._dictionary.suggest(word) if self._can_hold(word) else ()
        return iter([text for text in found if text == text.strip("-")][:limit])

    def _can_hold(self, word: str) -> bool:
        return word.encode(self._encoding, "ignore").decode(self._encoding) == word
