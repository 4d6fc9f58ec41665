"""Where a source's phrase has been translated before: in the job's own segments, or in the memory."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from dragoman.pipeline.renderings.phrases import PhraseReader, WordRun, is_full
from dragoman.pipeline.renderings.translations import PastTranslation
from dragoman.quality.usage.precedents import HasConcordance

if TYPE_CHECKING:
    from dragoman.memory.entries import Entry

_MOST_USES = 12
_LONGEST = 600  # characters; in a longer text, words are aligned too loosely


class PastUse(NamedTuple):
    """A phrase in the source of a past translation."""

    past: PastTranslation
    said: WordRun


# Gives the uses of a phrase, the weightiest first.
FindUses = Callable[[WordRun], list[PastUse]]


def uses_in_job(reader: PhraseReader, translations: Iterable[PastTranslation]) -> FindUses:
    """Index a job's translations, which come the weightiest first."""
    by_word: dict[str, list[PastTranslation]] = defaultdict(list)
    for past in filter(_is_usable, dict.fromkeys(translations)):
        for key in reader.full_keys(past.source):
            by_word[key].append(past)
    found: dict[str, list[PastUse]] = {}

    def find(phrase: WordRun) -> list[PastUse]:
        if phrase.key not in found:
            keys = {word.entry.key for word in phrase.words if is_full(word)}
            rarest = min((by_word.get(key, ()) for key in keys), key=len)
            having = (past for past in rarest if keys <= reader.full_keys(past.source))
            found[phrase.key] = list(islice(_uses(reader, phrase, having), _MOST_USES))
        return found[phrase.key]

    return find


def uses_in_memory(reader: PhraseReader, memories: HasConcordance, may_see: Callable[["Entry"], bool]) -> FindUses:
    """Search the memory's entries that the job's models may see. The shortest come first."""

    @cache
    def search(words: str) -> list[PastTranslation]:
        hits = memories.concordance(words, limit=_MOST_USES)
        pairs = (
            (hit.source.plain, hit.target.plain) for hit in hits if not hit.entry.is_doubtful and may_see(hit.entry)
        )
        return list(filter(_is_usable, (PastTranslation(source, target, target) for source, target in pairs)))

    def find(phrase: WordRun) -> list[PastUse]:
        found = search(phrase.text.lower())
        if len(found) < _MOST_USES:
            found = [*found, *search(" ".join(word.entry.base for word in phrase.words).lower())]
        return list(islice(_uses(reader, phrase, dict.fromkeys(found)), _MOST_USES))

    return find


def _uses(reader: PhraseReader, phrase: WordRun, translations: Iterable[PastTranslation]) -> Iterator[PastUse]:
    for past in translations:
        if said := next((each for each in reader.phrases(past.source) if each.key == phrase.key), None):
            yield PastUse(past, said)


def _is_usable(past: PastTranslation) -> bool:
    return 0 < len(past.target.strip()) <= _LONGEST and len(past.source) <= _LONGEST
