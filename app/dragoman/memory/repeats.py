"""The entries of a source such as "Yes", which a memory may hold in thousands of contexts."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from dragoman.memory.entries import Context, Entry

EntryOfPair = tuple[Entry, int]  # with the number of its pair among those searched


class Repeats:
    """The entries of one source, sorted by context once, so that each search for it scores only a few."""

    def __init__(self, entries: Iterable[EntryOfPair]) -> None:
        latest: dict[Hashable, EntryOfPair] = {}
        self._by_context: defaultdict[Hashable, list[EntryOfPair]] = defaultdict(list)
        for entry, at in sorted(entries, key=lambda each: (each[0].changed or each[0].created, each[0].id)):
            latest[at, entry.plain_source, entry.source_tags, entry.plain_target, entry.target_tags] = entry, at
            if entry.packed_context:
                before, after, key = entry.context
                for name in filter(None, (key, (_words(before), _words(after)))):
                    self._by_context[name].append((entry, at))
        self._latest = list(latest.values())

    def worth_scoring(self, here: Context) -> list[EntryOfPair]:
        """Return the latest of each translation, and those whose context may fit."""
        before, after = _words(here.before), _words(here.after)
        names = {here.key, (before, after), (before, None), (None, after)} - {(None, None)}
        return list({*self._latest, *(each for name in names for each in self._by_context.get(name, ()))})


def _words(neighbour: str | None) -> str | None:
    return neighbour and " ".join(neighbour.split())
