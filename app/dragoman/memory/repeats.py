"""The entries of a source such as "Yes", which a memory may hold in thousands of contexts."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from dragoman.memory.entries import Context, Entry

Shelved = tuple[Entry, int]  # with the number of its shelf


class Repeats:
    """Sorted once, so that each search for that source scores only a few of them."""

    def __init__(self, entries: Iterable[Shelved]) -> None:
        latest: dict[Hashable, Shelved] = {}
        self._by_context: defaultdict[Hashable, list[Shelved]] = defaultdict(list)
        for entry, at in sorted(entries, key=lambda each: (each[0].changed or each[0].created, each[0].id)):
            latest[at, entry.plain_source, entry.source_tags, entry.plain_target, entry.target_tags] = entry, at
            if entry.packed_context:
                before, after, key = entry.context
                for name in filter(None, (key, (_words(before), _words(after)))):
                    self._by_context[name].append((entry, at))
        self._latest = list(latest.values())

    def worth_scoring(self, here: Context) -> list[Shelved]:
        """The latest of each translation, and those whose context may fit."""
        before, after = _words(here.before), _words(here.after)
        names = {here.key, (before, after), (before, None), (None, after)} - {(None, None)}
        return list({*self._latest, *(each for name in names for each in self._by_context.get(name, ()))})


def _words(neighbour: str | None) -> str | None:
    return neighbour and " ".join(neighbour.split())
