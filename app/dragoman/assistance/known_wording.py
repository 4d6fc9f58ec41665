"""What people have written already, as a way to go on: the glossary's terms, the memory's matches, the document."""

from collections import Counter
from collections.abc import Iterable, Sequence

import regex

from dragoman.text.words import find_words

_MOST_WORDS = 8
_MOST_IN_COMMON = 40  # characters of the typing that are looked for in a match
_LEAST_IN_COMMON = 4


class KnownWording:
    """Suggests words from texts at hand, with no model."""

    def __init__(self, matches: Sequence[str], others: Iterable[str]) -> None:
        """Take the targets of the matches, the best first, and any other texts whose words may come again."""
        self._matches = matches
        counts = Counter(word.text for text in (*matches, *others) for word in find_words(text) if len(word.text) > 3)
        self._words = [word for word, _ in counts.most_common()]

    def words(self, typed: str) -> list[str]:
        """Return the words that the last typed one may be the beginning of, the commonest first."""
        begun = _last_word(typed)
        return [word for word in self._words if begun and word.startswith(begun) and word != begun][:_MOST_WORDS]

    def continuation(self, typed: str, terms: Sequence[str]) -> str:
        """Go on without a model: with a term that is begun, else a match that has the last words, else a word."""
        if rest := rest_of_begun(typed, terms, least=1):
            return rest
        starts = (word.start for word in find_words(typed) if len(typed) - word.start <= _MOST_IN_COMMON)
        for tail in (typed[start:] for start in starts if not start or len(typed) - start >= _LEAST_IN_COMMON):
            for match in self._matches:
                found = regex.search(rf"(?<![\p{{Ll}}\p{{Lu}}]){regex.escape(tail)}(?=.)", match)
                if found:
                    return match[found.end() :]
        return next((word[len(_last_word(typed)) :] for word in self.words(typed)), "")


def rest_of_begun(typed: str, texts: Iterable[str], least: int) -> str:
    """Return the rest of the text of which most has been typed, from the start of a word."""
    begun = (
        (size, text[size:])
        for text in texts
        for size in range(least if text[:1].isalnum() else 1, len(text))
        if typed.endswith((text[:size], text[0].upper() + text[1:size]))
        and not (text[0].isalnum() and len(_last_word(typed[: len(typed) - size + 1])) > 1)
    )
    return max(begun, key=lambda found: found[0], default=(0, ""))[1]


def _last_word(typed: str) -> str:
    words = find_words(typed)
    return words[-1].text if words and words[-1].end == len(typed) else ""
