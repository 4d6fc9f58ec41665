"""Finding which sentences of two documents translate each other."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from dragoman.bitext.evidence import EncodedSide, Evidence, TranslationStats
from dragoman.bitext.lattice import Bead, band, heaviest_chain, likely_beads
from dragoman_messages.message import Message
from dragoman_messages.progress import Progress, no_progress
from dragoman_models.languages import base_language

# The languages that the encoder was trained on. With any other, the documents must show how far it can be trusted.
_TRAINED = (
    "ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr ms my nb nl no pl pt "
    "ro ru sk sl sq sr sv th tr uk ur vi zh"
)
_TRAINED_SIMILARITY, _UNTRAINED_SIMILARITY = 0.8, 0.1
_PLAIN_SIMILARITY = 0.65  # unrelated sentences are hardly ever so alike, in any language
_SOME_SIMILARITY = 0.4  # differences below it are noise
_MIN_WORTH = 0.25  # a less likely pair is better left apart
_SURE_PROBABILITY = 0.95
_TOO_MANY_FOR_LUCK = 40  # lengths alone may fit by luck for a few pairs, but not for so many
_ROUNDS_FOR_MOVED, _MOVED_SIMILARITY = 3, 0.55


class Pairing(NamedTuple):
    """Sentences that were paired, by their places, with the evidence for it."""

    sources: tuple[int, ...]
    targets: tuple[int, ...]
    probability: float
    similarity: float  # in meaning
    usual_similarity: float
    length_surprise: float
    has_rival: bool = False  # with a sentence more or less, the two sides would be more alike
    is_moved: bool = False
    may_be_luck: bool = False

    @property
    def is_likely(self) -> bool:
        return self.probability >= _SURE_PROBABILITY


def find_pairs(
    source: EncodedSide, target: EncodedSide, languages: tuple[str, str], progress: Progress = no_progress
) -> list[Pairing]:
    """Return the pairs in the order of the source. A sentence that is in none has no counterpart."""
    evidence = Evidence(source, target)
    is_trained = all(base_language(language) in _TRAINED.split() for language in languages)
    stats = usual = TranslationStats(_TRAINED_SIMILARITY if is_trained else _UNTRAINED_SIMILARITY)
    beads = heaviest_chain(evidence.anchors())
    rounds = 2 if is_trained else 3
    for done in range(rounds):
        progress(Message("bitext.pairing"), done, rounds)
        if done:
            close = [*beads, *(rival for rivals in _rivals(evidence, beads) for rival in rivals)]
            source.read_together(bead.sources for bead in close)
            target.read_together(bead.targets for bead in close)
            stats = evidence.stats(beads, usual)
        if not (beads := _best(evidence, stats, beads)):
            return []
    found = list(_described(evidence, stats, beads))
    if not is_trained and sum(each.is_likely for each in found) < _TOO_MANY_FOR_LUCK:
        found = [each._replace(may_be_luck=each.similarity < _PLAIN_SIMILARITY) for each in found]
    for _ in range(_ROUNDS_FOR_MOVED):
        if not (moved := list(_moved(source, target, stats, found))):
            break
        found += moved
    return sorted(found)


def _best(evidence: Evidence, stats: TranslationStats, anchors: list[Bead]) -> list[Bead]:
    """Return the chain in which the most beads are expected to be right."""
    strips = band(anchors, len(evidence.source), len(evidence.target))
    likely = likely_beads(strips, partial(evidence.scores, stats), stats.gap)
    return heaviest_chain(bead for bead in likely if bead.weight > _MIN_WORTH)


def _described(evidence: Evidence, stats: TranslationStats, beads: list[Bead]) -> Iterator[Pairing]:
    for bead, rivals in zip(beads, _rivals(evidence, beads), strict=True):
        similarity = evidence.similarity(bead)
        yield Pairing(
            tuple(bead.sources),
            tuple(bead.targets),
            min(bead.weight, 1),
            similarity,
            stats.similarity,
            evidence.length_surprise(stats, bead),
            has_rival=any(evidence.similarity(rival) > max(similarity, _SOME_SIMILARITY) for rival in rivals),
        )


def _rivals(evidence: Evidence, beads: list[Bead]) -> Iterator[list[Bead]]:
    """Yield, for each bead, those with a sentence less, or with an unpaired neighbour more."""
    free_sources = set(range(len(evidence.source))).difference(*(bead.sources for bead in beads))
    free_targets = set(range(len(evidence.target))).difference(*(bead.targets for bead in beads))
    for bead in beads:
        rivals = [bead._replace(sources=run) for run in _nearly(bead.sources, free_sources)]
        yield rivals + [bead._replace(targets=run) for run in _nearly(bead.targets, free_targets)]


def _nearly(run: range, free: set[int]) -> Iterator[range]:
    if len(run) > 1:
        yield from (run[1:], run[:-1])
    if run.start - 1 in free:
        yield range(run.start - 1, run.stop)
    if run.stop in free:
        yield range(run.start, run.stop + 1)


def _moved(
    source: EncodedSide, target: EncodedSide, stats: TranslationStats, found: list[Pairing]
) -> Iterator[Pairing]:
    """Yield pairs among what is left, as where sections, footnotes or a sorted list stand in another order."""
    rows = sorted(set(range(len(source))).difference(*(each.sources for each in found)))
    columns = sorted(set(range(len(target))).difference(*(each.targets for each in found)))
    if not rows or not columns:
        return
    evidence = Evidence(source.only(rows), target.only(columns))
    for pair in _described(evidence, stats, _best(evidence, stats, heaviest_chain(evidence.anchors()))):
        sources, targets = tuple(rows[at] for at in pair.sources), tuple(columns[at] for at in pair.targets)
        is_unbroken = all(places[-1] - places[0] < len(places) for places in (sources, targets))
        if is_unbroken and pair.similarity > _MOVED_SIMILARITY:
            yield pair._replace(sources=sources, targets=targets, is_moved=True)
