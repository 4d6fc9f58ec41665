"""The gender of German nouns, which no dictionary of ours has: as far as the texts or a noun's ending tell it."""

from collections import Counter, defaultdict

import regex

# Only these articles and adjectives tell one gender from both others.
_GENDERED = regex.compile(
    r"\b(?:(?:(?P<es>[Dd]as)|(?P<er>[Ee]inen|[Dd]en|[Dd]iesen)|(?P<e>[Ee]iner?|[Zz]ur))"
    r" (?:\p{Ll}+en? )?|(?:[Kk]e|[Ee])in \p{Ll}+(?:(?P<es>es)|(?P<er>er)) )(?P<noun>\p{Lu}[\w-]+)"
)
_SUFFIXES = regex.compile(
    r".{3}(?:(?P<es>chen|ment|ium|tum)|(?P<er>ler|ner|tor|ismus|ling)|(?P<e>ung|eit|ion|tät|ik))$"
)
_SHORTEST_HEAD = 4


class Genders:
    def __init__(self, text: str) -> None:
        self._endings: dict[str, Counter[str]] = defaultdict(Counter)
        for found in _GENDERED.finditer(text):
            self._endings[found["noun"].lower()][_ending(found)] += 1

    def adjective_ending(self, noun: str) -> str | None:
        """Return the ending of an adjective before this noun with no article, going by a compound's last part."""
        noun = noun.lower()
        for head in (noun[start:] for start in range(max(len(noun) - _SHORTEST_HEAD, 0) + 1)):
            if head in self._endings:
                return self._endings[head].most_common(1)[0][0]
        return _ending(found) if (found := _SUFFIXES.search(noun)) else None


def _ending(found: regex.Match[str]) -> str:
    return next(ending for ending in ("e", "er", "es") if found[ending])
