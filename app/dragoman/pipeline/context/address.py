"""Settling a job's form of address, where its brief has none."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

from dragoman.pipeline.context.surroundings import is_speech
from dragoman.pipeline.job import Formality
from dragoman.quality.register import address_words
from dragoman_engines.contract import SentencePair

SAMPLE = 2000  # the most pairs that are read from each kind of evidence
_CLEAR_SHARE = 0.75
_SEVERAL = 3


class TranslatedSoFar(NamedTuple):
    """What a job has already: the translations of people, and the machine's earlier drafts."""

    approved: Iterable[SentencePair] = ()
    drafted: Iterable[SentencePair] = ()


class AddressCount:
    """Counts the translations that address their reader formally, and informally. Speech does not count."""

    def __init__(self, languages: tuple[str, str], pairs: Iterable[SentencePair] = ()) -> None:
        self._languages = languages
        self.segments = Counter[Formality]()
        self.words: dict[Formality, set[str]] = defaultdict(set)
        for pair in pairs:
            self.add(pair)

    def add(self, pair: SentencePair) -> None:
        found = address_words(*pair, *self._languages)
        if len(found) == 1 and not is_speech(pair.source):
            ((form, word),) = found.items()
            self.segments[Formality(form)] += 1
            self.words[Formality(form)].add(word[0].casefold())

    def clear_form(self, least: int) -> Formality:
        """Return the form that at least so many segments have, and few contradict."""
        total = self.segments.total()
        clear = (form for form, count in self.segments.items() if count >= max(least, _CLEAR_SHARE * total))
        return next(clear, Formality.ANY)


class FormOfAddress:
    """Finds a job's form of address: that of its memory or its approved segments, or else of most of its drafts."""

    def __init__(self, languages: tuple[str, str], remembered: Callable[[int], Iterable[SentencePair]]) -> None:
        self._languages, self._remembered = languages, remembered
        self.given = Formality.ANY  # by people
        self.drafts = AddressCount(languages)

    def read(self, translated: TranslatedSoFar) -> None:
        """Start afresh from what the job has now. Several of its own segments outrank the memory."""
        approved = AddressCount(self._languages, translated.approved)
        forms = approved.clear_form(_SEVERAL), self._of_memory, approved.clear_form(1)
        self.given = next((form for form in forms if form is not Formality.ANY), Formality.ANY)
        self.drafts = AddressCount(self._languages, translated.drafted if self.given is Formality.ANY else ())

    @property
    def of_most_drafts(self) -> Formality:
        """The form of the majority. In a tie it is the formal one, which offends nobody."""
        counts = self.drafts.segments
        if not counts:
            return Formality.ANY
        return Formality.INFORMAL if counts[Formality.INFORMAL] > counts[Formality.FORMAL] else Formality.FORMAL

    @cached_property
    def _of_memory(self) -> Formality:
        count = AddressCount(self._languages, self._remembered(SAMPLE))
        form = count.clear_form(_SEVERAL)
        # In a memory that addresses nobody, one word that recurs is likelier a name or an abbreviation.
        return form if form is Formality.FORMAL or len(count.words[form]) > 1 else Formality.ANY
