"""How phrases were translated. A few segments of each are aligned, and the rest are searched for what that found."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from dragoman.alignment.aligner import Aligner
from dragoman.alignment.counterparts import Counterpart, target_span
from dragoman.glossary.compounds import has_compounds
from dragoman.glossary.extraction.corpus import Corpus, Segment, sampled
from dragoman.glossary.extraction.forms import dictionary_form
from dragoman.glossary.extraction.phrases import Key
from dragoman.glossary.extraction.ranking import Phrase, Place
from dragoman.glossary.extraction.renderings import Rendering, Targets
from dragoman.text.spans import Span
from dragoman_models.progress import Progress

_PART_OF_A_PHRASE = 0.3  # what a use weighs where the term is part of a longer phrase
_LEAST_CONFIDENCE = 0.3
_FAITHFULNESS = 0.3
_NEARLY_ALWAYS = 0.7


class Example(NamedTuple):
    segment: Segment
    source_span: Span
    target_span: Span | None = None

    def record(self) -> dict[str, object]:
        return {"source": self.segment.source, "target": self.segment.target}


class Translation(NamedTuple):
    text: str
    uses: int
    examples: list[Example]
    confidence: float  # that of its best alignment, from 0 to 1

    @property
    def segment_ids(self) -> list[int]:
        return sorted({example.segment.id for example in self.examples})


class Effort(NamedTuple):
    rounds: Sequence[int]  # each aligns so many of a phrase's uses that nothing yet accounts for
    most_uses: int  # that are searched; the counts for more are estimates


_Use = tuple[Place, Rendering]


def translations_of(
    phrases: Sequence[Phrase], corpus: Corpus, aligner: Aligner, effort: Effort, progress: Progress
) -> list[list[Translation]]:
    """For each phrase, the usual one first."""
    if not corpus.target_language or not corpus.is_translated:
        return [[] for _ in phrases]
    targets = Targets(corpus.segments, corpus.target_language)
    searches = [_Search(phrase, corpus.segments, targets, effort.most_uses) for phrase in phrases]
    for number, most in enumerate(effort.rounds):
        waiting: dict[int, list[tuple[_Search, Place]]] = defaultdict(list)
        for search in searches:
            for place in search.unexplained(most):
                waiting[place.segment].append((search, place))
        alignments = aligner.align([corpus.segments[at][:2] for at in waiting])
        for done, (alignment, asked) in enumerate(zip(alignments, waiting.values(), strict=True)):
            progress("Looking for other translations" if number else "Aligning terms", done, len(waiting))
            for search, place in asked:
                search.learn(place, target_span(alignment, *place.span))
    return [search.translations() for search in searches]


class _Search:
    """For the translations of one phrase."""

    def __init__(self, phrase: Phrase, segments: Sequence[Segment], targets: Targets, most_uses: int) -> None:
        self._words, self._segments, self._targets = phrase.words, segments, targets
        places, total = sampled((place for place in phrase.places if segments[place.segment].target), most_uses)
        self._scale = total / max(len(places), 1)
        # A short segment aligns quickly and well.
        self._places = sorted(places, key=lambda place: (not place.is_alone, len(segments[place.segment].source)))
        self._aligned: dict[Place, Rendering | None] = {}
        self._votes: dict[Key, float] = defaultdict(float)
        self._confidence: dict[Key, float] = defaultdict(float)

    def unexplained(self, most: int) -> list[Place]:
        chosen: dict[tuple[str, str], Place] = {}
        for place in self._places:
            if len(chosen) == most:
                break
            if place not in self._aligned and not self._rendering(place):
                chosen.setdefault(self._segments[place.segment][:2], place)
        return list(chosen.values())

    def learn(self, place: Place, found: Counterpart | None) -> None:
        is_usable = found and found.confidence >= _LEAST_CONFIDENCE
        self._aligned[place] = rendering = self._targets.at(place, found) if found and is_usable else None
        if found and rendering:
            weight = found.confidence * (1 if place.is_alone else _PART_OF_A_PHRASE)
            self._votes[rendering.key] += weight * self._faithfulness(len(self._places), [rendering])
            self._confidence[rendering.key] = max(self._confidence[rendering.key], found.confidence)

    def translations(self) -> list[Translation]:
        uses = _grouped((place, found) for place in self._places if (found := self._rendering(place)))
        uses = _grouped(use for each in uses.values() for use in self._completed(each))
        best_first = sorted(uses, key=lambda key: self._merit(uses[key]) * self._confidence[key], reverse=True)
        return [self._translation(uses[key], self._confidence[key]) for key in best_first]

    def _completed(self, uses: list[_Use]) -> list[_Use]:
        """A word that nearly always stands beside the translation is a part that the alignment missed."""
        heads = [use for use in uses if use[0].is_head]
        longer = _grouped((place, each) for place, found in heads for each in self._targets.longer(place, found))
        key = max(longer, key=lambda key: len(longer[key]), default=())
        is_short = len(uses[0][1].words) < self._words and not has_compounds(self._targets.vocabulary.language)
        if not key or len(longer[key]) < max(2, (0.5 if is_short else _NEARLY_ALWAYS) * len(heads)):
            return uses
        if not is_short and key not in self._votes and self._are_alike([place for place, _ in longer[key]]):
            return uses
        self._confidence[key] = max(self._confidence[key], self._confidence[uses[0][1].key])
        completed = dict(longer[key])
        return [(place, completed.get(place, found)) for place, found in uses]

    def _are_alike(self, places: list[Place]) -> bool:
        """Where the source has much the same words beside the term, so has the translation."""
        around = [(self._segments[place.segment].source, *place.span) for place in places]
        before = {tuple(text[:start].split()[-2:]) for text, start, _ in around}
        return min(len(before), len({tuple(text[end:].split()[:2]) for text, _, end in around})) < 3

    def _merit(self, uses: list[_Use]) -> float:
        weight = sum(1 if place.is_alone else _PART_OF_A_PHRASE for place, _ in uses)
        return weight * self._faithfulness(len(uses), [found for _, found in uses])

    def _faithfulness(self, count: int, renderings: list[Rendering]) -> float:
        """A word that also translates other terms says less of this one."""
        seen = self._targets.vocabulary.seen
        spellings = {min((word.text for word in found.words), key=seen.__getitem__) for found in renderings}
        share = count * self._scale / max(sum(seen[spelling] for spelling in spellings), 1)
        return float(min(share, 1) ** _FAITHFULNESS)

    def _rendering(self, place: Place) -> Rendering | None:
        """The likeliest that the segment has. Where it was aligned, only one at that spot."""
        found = [each for key in self._votes for each in self._targets.find(place, key)]
        if aligned := self._aligned.get(place):
            start, end = aligned.span
            found = [aligned, *(each for each in found if each.span.start < end and start < each.span.end)]
        return max(found, key=lambda each: (self._votes[each.key], len(each.key)), default=None)

    def _translation(self, uses: list[_Use], confidence: float) -> Translation:
        examples = [Example(self._segments[place.segment], place.span, found.span) for place, found in uses]
        text = dictionary_form((found.words for _, found in uses), self._targets.vocabulary)
        return Translation(text, round(len(uses) * self._scale), examples, confidence)


def _grouped(uses: Iterable[_Use]) -> dict[Key, list[_Use]]:
    groups: dict[Key, list[_Use]] = defaultdict(list)
    for place, rendering in uses:
        groups[rendering.key].append((place, rendering))
    return groups
