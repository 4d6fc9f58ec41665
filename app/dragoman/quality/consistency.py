"""The check of consistency: one source with two translations, and one translation for two sources."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import regex

from dragoman.quality.comparison import is_plural_form
from dragoman.quality.findings import Finding, Severity
from dragoman.text.words import has_letters
from dragoman_messages.message import Message

_MARKS = regex.compile(r"[\s\p{P}]+")
_QUOTED = 60


class ComparedSegment(NamedTuple):
    id: int
    source: str  # plain, as formatting may differ from place to place
    target: str
    key: str = ""
    is_draft: bool = False  # a machine made it, and nobody has confirmed it


def inconsistencies(pairs: Iterable[ComparedSegment]) -> dict[int, list[Finding]]:
    """Return the findings by the pairs' ids. Plural forms rightly share a source, or a translation."""
    compared = [
        pair._replace(source=" ".join(pair.source.split()), target=" ".join(pair.target.split()))
        for pair in pairs
        if pair.target.strip() and has_letters(pair.source) and not is_plural_form(pair.key)
    ]
    found: dict[int, list[Finding]] = defaultdict(list)
    for pair, other in _conflicts(compared, lambda pair: pair.source, lambda pair: pair.target):
        message = Message("consistency.targets", other=_shortened(other.target))
        found[pair.id].append(Finding.of(message, Severity.WARNING, about=_shortened(other.target)))
    for pair, other in _conflicts(compared, lambda one: one.target, lambda one: _MARKS.sub("", one.source.casefold())):
        # Two short synonyms often rightly share a translation.
        severity = Severity.WARNING if pair.source.count(" ") > 1 else Severity.NOTE
        message = Message("consistency.sources", other=_shortened(other.source))
        found[pair.id].append(Finding.of(message, severity, about=_shortened(other.source)))
    return found


def _conflicts(
    pairs: Sequence[ComparedSegment],
    same: Callable[[ComparedSegment], str],
    different: Callable[[ComparedSegment], str],
) -> Iterator[tuple[ComparedSegment, ComparedSegment]]:
    """Yield each pair with the first that agrees with it on one side and not on the other."""
    groups: dict[str, list[ComparedSegment]] = defaultdict(list)
    for pair in pairs:
        groups[same(pair)].append(pair)
    for first, *rest in (group for group in groups.values() if len(group) > 1):
        usual = different(first)
        if second := next((pair for pair in rest if different(pair) != usual), None):
            yield from ((pair, second if different(pair) == usual else first) for pair in (first, *rest))


def _shortened(plain: str) -> str:
    return plain if len(plain) <= _QUOTED else f"{plain[: _QUOTED - 1]}…"
