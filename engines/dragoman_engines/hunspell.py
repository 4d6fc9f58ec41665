"""A Hunspell dictionary, read by spylls. It runs in a worker, as it is large and holds the interpreter lock."""

import gc
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import combinations, islice, product
from typing import Any

from spylls.hunspell import Dictionary
from spylls.hunspell.algo.lookup import Lookup
from spylls.hunspell.algo.suggest import Suggest, Suggestion

from dragoman_models.errors import DragomanError
from dragoman_models.progress import Notify, no_notice

# Hunspell has such limits, and spylls has none: taking a word apart can take exponential time.
_SECONDS_FOR_A_WORD = 0.5
_SECONDS_FOR_EDITS = 1.0
_NEAREST_STEMS = 100
_ACCENT_VARIANTS = 1000


class HunspellRunner:
    def __init__(self, path: str, notify: Notify = no_notice) -> None:
        """`path` is that of the .dic and .aff files, without the extension."""
        gc.disable()  # the words are a million objects that stay
        try:
            dictionary = Dictionary.from_files(path)
        except Exception as error:  # spylls has no error of its own
            raise DragomanError(f"it is not a Hunspell dictionary that can be read ({error!r:.100})") from error
        finally:
            gc.freeze()
            gc.enable()
        self._lookup = _Lookup(dictionary.aff, dictionary.dic)
        self._suggest = _Suggest(dictionary.aff, dictionary.dic, self._lookup)

    def size(self) -> int:
        return len(self._lookup.dic.words)

    def unknown(self, words: Sequence[str]) -> Iterator[str | None]:
        """Yields None for a known word, which lets a more urgent call go first."""
        for word in words:
            self._lookup.deadline = time.process_time() + _SECONDS_FOR_A_WORD
            with suppress(TimeoutError):
                yield None if self._lookup(word) else word

    def suggestions(self, word: str, limit: int) -> Iterator[str]:
        self._suggest.deadline = time.process_time() + _SECONDS_FOR_EDITS
        self._lookup.deadline = self._suggest.deadline + _SECONDS_FOR_A_WORD
        with suppress(TimeoutError):
            yield from islice((text for text in self._suggest(word) if text == text.strip("-")), limit)


class _Lookup(Lookup):  # type: ignore[misc]
    deadline = 0.0

    def affix_forms(self, *arguments: Any, **options: Any) -> Any:
        if time.process_time() > self.deadline:
            raise TimeoutError
        return super().affix_forms(*arguments, **options)


class _Suggest(Suggest):  # type: ignore[misc]
    deadline = 0.0

    def __init__(self, aff: Any, dic: Any, lookup: _Lookup) -> None:
        super().__init__(aff, dic, lookup)
        # spylls tries every combination of related letters, which in French never ends.
        self._related, aff.MAP = aff.MAP, []
        self._entries = self.words_for_ngram  # type: ignore[has-type]

    def edits(self, word: str) -> Iterator[Any]:
        accented = (Suggestion(text, "mapchars") for text in islice(self._accented(word), _ACCENT_VARIANTS))
        for edits in (accented, super().edits(word)):
            for edit in edits:
                if time.process_time() > self.deadline:
                    return
                yield edit

    def ngram_suggestions(self, word: str, handled: set[str]) -> Any:
        from rapidfuzz import fuzz, process

        nearest = process.extract(word.lower(), self._stems, scorer=fuzz.ratio, limit=_NEAREST_STEMS)
        self.words_for_ngram = [self._entries[index] for _, _, index in nearest]
        return super().ngram_suggestions(word, handled)

    @cached_property
    def _stems(self) -> list[str]:
        return [entry.stem.lower() for entry in self._entries]

    def _accented(self, word: str) -> Iterator[str]:
        """With one letter, then two, changed for a related one: é for e."""
        options = [{other for group in self._related if letter in group for other in group} for letter in word]
        for count in (1, 2):
            for places in combinations(range(len(word)), count):
                for letters in product(*(sorted(filter(str.islower, options[at] - {word[at]})) for at in places)):
                    changes = dict(zip(places, letters, strict=True))
                    yield "".join(changes.get(at, letter) for at, letter in enumerate(word))
