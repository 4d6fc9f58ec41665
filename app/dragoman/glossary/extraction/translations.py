"""How phrases were translated. A few segments of each are aligned, and the rest are searched for what that found."""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Sized
from itertools import islice
from typing import NamedTuple

from dragoman.alignment.aligner import Aligner
from dragoman.alignment.counterparts import Counterpart, target_span
from dragoman.glossary.compounds import has_compounds
from dragoman.glossary.extraction.corpus import Corpus, CorpusSegment, sampled
from dragoman.glossary.extraction.forms import dictionary_form
from dragoman.glossary.extraction.phrases import Key
from dragoman.glossary.extraction.ranking import PhrasePlace, RankedPhrase
from dragoman.glossary.extraction.renderings import Rendering, Targets
from dragoman.glossary.extraction.vocabulary import WITHOUT_CASES, negations
from dragoman.text.spans import Span
from dragoman_messages.message import Message
from dragoman_messages.progress import Progress

_PART_OF_A_PHRASE = 0.3  # what a use weighs where the term is part of a longer phrase
_LEAST_CONFIDENCE = 0.3
_FAITHFULNESS = 0.3
_READ_MEANWHILE = 12  # segments for each that is aligned
_NEARLY_ALWAYS = 0.7
_ALWAYS_PLURAL = 4  # uses, with no singular among them


class TermExample(NamedTuple):
    segment: CorpusSegment
    source_span: Span
    target_span: Span | None = None


class TermTranslation(NamedTuple):
    text: str
    uses: int
    examples: list[TermExample]
    confidence: float  # that of its best alignment, from 0 to 1

    @property
    def segment_ids(self) -> list[int]:
        return sorted({example.segment.id for example in self.examples})


class SearchEffort(NamedTuple):
    rounds: Sequence[int]  # each aligns so many of a phrase's uses that nothing yet accounts for
    most_uses: int  # that are searched; the counts for more are estimates


_Use = tuple[PhrasePlace, Rendering]


def translations_of(
    phrases: Sequence[RankedPhrase], corpus: Corpus, aligner: Aligner, effort: SearchEffort, progress: Progress
) -> list[list[TermTranslation]]:
    """Return the translations of each phrase, the usual one first."""
    if not corpus.target_language or not corpus.is_translated:
        return [[] for _ in phrases]
    targets = Targets(corpus.segments, corpus.source_language, corpus.target_language)
    searches = [_Search(phrase, corpus.segments, targets, effort.most_uses) for phrase in phrases]
    for number, most in enumerate(effort.rounds):
        waiting: dict[int, list[tuple[_Search, PhrasePlace]]] = defaultdict(list)
        for search in searches:
            for place in search.unexplained(most):
                waiting[place.segment].append((search, place))
        alignments = aligner.align([corpus.segments[at][:2] for at in waiting])
        task = Message("glossary.finding-other-translations" if number else "glossary.aligning-terms")
        unread = (place.segment for search in searches for place in search.places)
        for done, (alignment, asked) in enumerate(zip(alignments, waiting.values(), strict=True)):
            progress(task, done, len(waiting))
            for search, place in asked:
                search.learn(place, target_span(alignment, *place.span))
            # All will be searched, and reading them now costs nothing while the encoder works.
            for segment in islice(unread, _READ_MEANWHILE):
                targets.words(segment)
    return [search.translations() for search in searches]


class _Search:
    """The search for the translations of one phrase."""

    def __init__(
        self, phrase: RankedPhrase, segments: Sequence[CorpusSegment], targets: Targets, most_uses: int
    ) -> None:
        self._phrase, self._segments, self._targets = phrase, segments, targets
        places, total = sampled((place for place in phrase.places if segments[place.segment].target), most_uses)
        self._scale = total / max(len(places), 1)
        # A short segment aligns quickly and well.
        self.places = sorted(places, key=lambda place: (not place.is_alone, len(segments[place.segment].source)))
        self._aligned: dict[PhrasePlace, Rendering | None] = {}
        self._votes: dict[Key, float] = defaultdict(float)
        self._confidence: dict[Key, float] = defaultdict(float)

    def unexplained(self, most: int) -> list[PhrasePlace]:
        chosen: dict[tuple[str, str], PhrasePlace] = {}
        for place in self.places:
            if len(chosen) == most:
                break
            if place not in self._aligned and not self._rendering(place):
                chosen.setdefault(self._segments[place.segment][:2], place)
        return list(chosen.values())

    def learn(self, place: PhrasePlace, found: Counterpart | None) -> None:
        is_usable = found and found.confidence >= _LEAST_CONFIDENCE
        self._aligned[place] = rendering = self._targets.at(place, found) if found and is_usable else None
        if found and rendering:
            weight = found.confidence * (1 if place.is_alone else _PART_OF_A_PHRASE)
            self._votes[rendering.key] += weight * self._faithfulness(len(self.places), [rendering])
            self._confidence[rendering.key] = max(self._confidence[rendering.key], found.confidence)

    def translations(self) -> list[TermTranslation]:
        uses = _grouped((place, found) for place in self.places if (found := self._rendering(place)))
        uses = _grouped(use for each in uses.values() for use in self._completed(each))
        best_first = sorted(uses, key=lambda key: self._merit(uses[key]) * self._confidence[key], reverse=True)
        return [self._translation(uses[key], self._confidence[key]) for key in best_first]

    def _completed(self, uses: list[_Use]) -> list[_Use]:
        """Add a word that nearly always stands beside the translation, as the alignment must have missed it."""
        heads = [use for use in uses if use[0].is_head]
        longer = _grouped((place, each) for place, found in heads for each in self._targets.longer(place, found))
        key = max(longer, key=lambda key: len(longer[key]), default=())
        is_short = self._is_short(uses[0][1].words)
        if not key or len(longer[key]) < max(2, (0.5 if is_short else _NEARLY_ALWAYS) * len(heads)):
            return uses
        is_negated = key[0] in negations(self._targets.vocabulary.language)
        if (
            not is_short
            and not is_negated
            and key not in self._votes
            and self._are_alike([place for place, _ in longer[key]])
        ):
            return uses
        self._confidence[key] = max(self._confidence[key], self._confidence[uses[0][1].key])
        completed = dict(longer[key])
        return [(place, completed.get(place, found)) for place, found in uses]

    def _is_short(self, words: Sized) -> bool:
        return len(words) < self._phrase.words and not has_compounds(self._targets.vocabulary.language)

    def _is_cut_short(self, key: Key) -> bool:
        """Tell whether a rendering has fewer words than the term, and was found with the rest elsewhere."""
        return self._is_short(key) and any(set(key) < set(other) for other in self._votes)

    def _are_alike(self, places: list[PhrasePlace]) -> bool:
        """Tell whether the sources have much the same words beside the term, so that their translations do too."""
        around = [(self._segments[place.segment].source, *place.span) for place in places]
        before = {tuple(text[:start].split()[-2:]) for text, start, _ in around}
        return min(len(before), len({tuple(text[end:].split()[:2]) for text, _, end in around})) < 3

    def _merit(self, uses: list[_Use]) -> float:
        weight = sum(1 if place.is_alone else _PART_OF_A_PHRASE for place, _ in uses)
        weight *= _PART_OF_A_PHRASE if self._is_cut_short(uses[0][1].key) else 1
        return weight * self._faithfulness(len(uses), [found for _, found in uses])

    def _faithfulness(self, count: int, renderings: list[Rendering]) -> float:
        """Return how far the renderings' words translate this term alone, from 0 to 1."""
        seen = self._targets.vocabulary.seen
        spellings = {min((word.text for word in found.words), key=seen.__getitem__) for found in renderings}
        # The term's uses inside longer terms account for the word too.
        expected = count * self._scale * self._phrase.uses / len(self._phrase.places)
        share = expected / max(sum(seen[spelling] for spelling in spellings), 1)
        return float(min(share, 1) ** _FAITHFULNESS)

    def _rendering(self, place: PhrasePlace) -> Rendering | None:
        """Return the likeliest rendering that the segment has. Where it was aligned, only one at that spot counts."""
        found = [each for key in self._votes for each in self._targets.find(place, key)]
        if aligned := self._aligned.get(place):
            start, end = aligned.span
            found = [aligned, *(each for each in found if each.span.start < end and start < each.span.end)]
        return max(found, key=self._rank, default=None)

    def _rank(self, rendering: Rendering) -> tuple[bool, float, int]:
        return not self._is_cut_short(rendering.key), self._votes[rendering.key], len(rendering.key)

    def _translation(self, uses: list[_Use], confidence: float) -> TermTranslation:
        examples = [TermExample(self._segments[place.segment], place.span, found.span) for place, found in uses]
        return TermTranslation(self._form(uses), round(len(uses) * self._scale), examples, confidence)

    def _form(self, uses: list[_Use]) -> str:
        """Return the form to list.

        A foreign word keeps its ending, as does a plural that always stands for the term.
        """
        term, vocabulary = self._phrase.text, self._targets.vocabulary
        last, *others = {found.words[-1].text for _, found in uses}
        is_kept = not others and last.casefold() == term.split()[-1].casefold() and not vocabulary.is_word(last)
        as_listed = sum(
            place.is_alone and self._segments[place.segment].source[slice(*place.span)].casefold() == term.casefold()
            for place, _ in uses
        )
        is_plural_name = term.istitle() and term.endswith("s")
        is_settled = vocabulary.language in WITHOUT_CASES and (as_listed >= _ALWAYS_PLURAL or is_plural_name)
        return dictionary_form((found.words for _, found in uses), vocabulary, as_seen=is_kept or is_settled)


def _grouped(uses: Iterable[_Use]) -> dict[Key, list[_Use]]:
    groups: dict[Key, list[_Use]] = defaultdict(list)
    for place, rendering in uses:
        groups[rendering.key].append((place, rendering))
    return groups
