"""Finding which sentences of two documents translate each other."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from dragoman.bitext.evidence import Evidence, Habits, Side
from dragoman.bitext.lattice import Bead, band, heaviest_chain, likely_beads
from dragoman_models.languages import base_language
from dragoman_models.progress import Progress, no_progress

# Those that the encoder was taught to compare. With any other, the documents must show how far it can be trusted.
_TAUGHT = (
    "ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr ms my nb nl no pl pt "
    "ro ru sk sl sq sr sv th tr uk ur vi zh"
).split()
_TAUGHT_LIKENESS, _UNTAUGHT_LIKENESS = 0.8, 0.1
_LEAST_WORTH = 0.25  # a less likely pair is better left apart
_ROUNDS_FOR_MOVED = 3


class Found(NamedTuple):
    sources: tuple[int, ...]
    targets: tuple[int, ...]
    chance: float
    likeness: float  # in meaning, less what is usual for these documents
    length_surprise: float
    is_moved: bool = False


def find_pairs(source: Side, target: Side, languages: tuple[str, str], progress: Progress = no_progress) -> list[Found]:
    """In the order of the source. A sentence that is in none has no counterpart."""
    evidence = Evidence(source, target)
    is_taught = all(base_language(language) in _TAUGHT for language in languages)
    habits = usual = Habits(_TAUGHT_LIKENESS if is_taught else _UNTAUGHT_LIKENESS)
    beads = heaviest_chain(evidence.anchors())
    rounds = 2 if is_taught else 4
    for done in range(rounds):
        progress("Pairing sentences", done, rounds)
        if done:
            habits = evidence.habits(beads, usual)
        if not (beads := _best(evidence, habits, beads)):
            return []
    found = [_found(evidence, habits, bead) for bead in beads]
    for _ in range(_ROUNDS_FOR_MOVED):
        if not (moved := list(_moved(source, target, habits, found))):
            break
        found += moved
    return sorted(found)


def _best(evidence: Evidence, habits: Habits, anchors: list[Bead]) -> list[Bead]:
    """The chain in which the most beads are expected to be right."""
    strips = band(anchors, len(evidence.source.lengths), len(evidence.target.lengths))
    likely = likely_beads(strips, partial(evidence.scores, habits), habits.gap)
    return heaviest_chain(bead for bead in likely if bead.weight > _LEAST_WORTH)


def _found(evidence: Evidence, habits: Habits, bead: Bead) -> Found:
    likeness, surprise = evidence.likeness(bead) - habits.likeness, evidence.length_surprise(habits, bead)
    return Found(tuple(bead.sources), tuple(bead.targets), min(bead.weight, 1), likeness, surprise)


def _moved(source: Side, target: Side, habits: Habits, found: list[Found]) -> Iterator[Found]:
    """Pairs among what is left, as where sections, footnotes or a sorted list stand in another order."""
    rows = sorted(set(range(len(source.lengths))).difference(*(each.sources for each in found)))
    columns = sorted(set(range(len(target.lengths))).difference(*(each.targets for each in found)))
    if not rows or not columns:
        return
    evidence = Evidence(source.only(rows), target.only(columns))
    for bead in _best(evidence, habits, heaviest_chain(evidence.anchors())):
        pair = _found(evidence, habits, bead)
        sources, targets = tuple(rows[at] for at in bead.sources), tuple(columns[at] for at in bead.targets)
        is_unbroken = all(places[-1] - places[0] < len(places) for places in (sources, targets))
        if is_unbroken and pair.likeness + habits.likeness > 0.65:
            yield pair._replace(sources=sources, targets=targets, is_moved=True)
