"""What speaks for sentences being translations of each other: meaning, length, shared names and numbers, paragraphs."""

import unicodedata
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex

from dragoman.alignment.links import Floats, Integers
from dragoman.bitext.documents import Sentence
from dragoman.bitext.lattice import LONGEST, SHAPES, Bead, Strip
from dragoman.bitext.pairs import as_one
from dragoman_engines.encoded_text import unit

Encode = Callable[[Sequence[str]], Floats]

_DENSE = regex.compile(r"[\p{Han}\p{Hangul}]")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_MARKS = regex.compile(r"\p{M}")
# Numbers, marks that translators keep, and the beginnings of names and of kindred words.
_CLUE = regex.compile(r"\d+|[?!%€$£@&]|(?<![\p{Latin}\p{Cyrillic}])[\p{Latin}\p{Cyrillic}]{3,5}")
_CENTRE_PRIOR = 20  # the mean of fewer sentences says too much about each of them


_CLUE_SLOTS = 512
_SURE_MEANING = 0.6
_SAMPLED = 1500  # source sentences that are looked for in the whole target
_TIES = 8

# The weights were chosen on the development languages of benchmarks/aligning.py.
_MEANING_WEIGHT = 36.0
_EVEN_ODDS = 0.45  # the share of the usual similarity at which meaning speaks neither for a pair nor against it
_CLUE_SHARED, _CLUE_UNSHARED, _MAX_CLUES = 1.3, 0.8, 6.0
_LENGTH_TAILS = 6  # degrees of freedom: free translations are commoner than a normal curve allows
_RANDOM_SPREAD = 0.75
_SHAPE_SHARES = np.array([0.86, 0.04, 0.04, 0.004, 0.004, 0.004, 0.0005, 0.0005, 0.0005, 0.0005])
_GAP_SHARE = 0.025
_PRIOR_BEADS = 20  # the usual values count for so many beads of the documents' own


class EncodedSide:
    """One document's sentences, with what they are compared by: lengths, paragraph starts, clues and meanings."""

    def __init__(self, sentences: Sequence[Sentence], encode: Encode) -> None:
        self._sentences, self._encode = sentences, encode
        self.lengths = np.array([_length(each.text.plain) for each in sentences], np.float32)
        self.starts_paragraph = np.array([each.starts_paragraph for each in sentences], int)
        self.clues = [_clues(each) for each in sentences]
        meanings = encode([each.text.spaced() for each in sentences])
        # What all of a document's sentences share, its language and its subject, tells none of them apart.
        self._centre = meanings.sum(axis=0) / (len(meanings) + _CENTRE_PRIOR)
        self.meanings = unit(meanings - self._centre)
        self._joined: dict[range, Floats] = {}

    def __len__(self) -> int:
        return len(self._sentences)

    def only(self, places: Iterable[int]) -> "EncodedSide":
        return EncodedSide([self._sentences[at] for at in places], self._encode)

    def read_together(self, runs: Iterable[range]) -> None:
        """Encode these runs as whole texts, which is better than the sum of sentences that other runs get."""
        if new := [run for run in dict.fromkeys(runs) if len(run) > 1 and run not in self._joined]:
            texts = [as_one([self._sentences[at].text for at in run]).spaced() for run in new]
            self._joined.update(zip(new, unit(self._encode(texts) - self._centre), strict=True))

    def meanings_from(self, starts: range, size: int) -> Floats:
        """Return the meaning of the run of this size at each start. The last sentence pads what runs past the end."""
        places = (np.array(starts)[:, None] + np.arange(size)).clip(max=len(self) - 1)
        meanings = unit((np.sqrt(self.lengths[places])[:, None] @ self.meanings[places])[:, 0])
        for row, start in enumerate(starts if size > 1 else ()):
            if (joined := self._joined.get(range(start, start + size))) is not None:
                meanings[row] = joined
        return meanings


def _length(sentence: str) -> float:
    """Return a sentence's length, in letters of an alphabet."""
    dense = 0 if sentence.isascii() else 2 * len(_DENSE.findall(sentence)) + len(_KANA.findall(sentence)) / 2
    return len(sentence) + dense + 4.0


def _clues(sentence: Sentence) -> frozenset[str]:
    bare = _MARKS.sub("", unicodedata.normalize("NFKD", sentence.text.spaced().casefold()))
    clues = ("".join(str(unicodedata.decimal(it, it)) for it in clue) for clue in _CLUE.findall(bare))
    # A string's name says as much as several shared words.
    return frozenset([*clues, *(f"{count} {sentence.key}" for count in range(4) if sentence.key)])


@dataclass(frozen=True)
class TranslationStats:
    """How this translation relates to its source. All but the similarity default to what is usual."""

    similarity: float  # in meaning, of a sentence and its translation
    stretch: float = 0  # the logarithm of how much longer the translation is
    spread: float = 0.2
    shapes: Floats = field(default_factory=lambda: np.log(_SHAPE_SHARES))
    gap: float = float(np.log(_GAP_SHARE))
    # The score of a bead by whether its source and its target open a paragraph, and of one that opens inside it.
    opening: Floats = field(default_factory=lambda: np.array([[0.2, -0.5], [-0.5, 0.2]]))
    inside: tuple[float, float] = (-0.5, -0.5)


class Evidence:
    """Scores candidate pairs. A clue is a number, a symbol or the start of a word that both documents have."""

    def __init__(self, source: EncodedSide, target: EncodedSide) -> None:
        self.source, self.target = source, target
        one, other = (Counter(clue for clues in side.clues for clue in clues) for side in (source, target))
        size = len(source) + len(target) + _PRIOR_BEADS
        # A clue counts as far as it is rare, and about as frequent in one document as in the other.
        self._weights: dict[str, float] = {}
        for clue in one.keys() & other.keys():
            total = one[clue] + other[clue]
            self._weights[clue] = min(1.0, np.log(size / total) / 4) * (2 * min(one[clue], other[clue]) / total) ** 2
        self._unique = {clue for clue in self._weights if one[clue] == other[clue] == 1}

    def anchors(self) -> Iterator[Bead]:
        """Yield sentences that look like a pair wherever they stand. Many are wrong, but those form no long chain."""
        source, target = self.source, self.target
        places = {clue: at for at, clues in enumerate(target.clues) for clue in clues & self._unique}
        for at, clues in enumerate(source.clues):
            for there, shared in Counter(places[clue] for clue in clues & self._unique).items():
                yield Bead(range(at, at + 1), range(there, there + 1), 0.1 * min(shared, 3))
        sampled = np.arange(0, len(source), 1 + len(source) // _SAMPLED)
        way = np.linspace(0, 1, len(target), dtype=np.float32)
        for rows in np.array_split(sampled, 1 + len(sampled) // 100):
            for at, similarity in zip(rows.tolist(), source.meanings[rows] @ target.meanings.T, strict=True):
                alike = np.flatnonzero(similarity > max(_SURE_MEANING, similarity.max() - 0.05))
                # Of a sentence's many repeats, take those as far into their document as it is into its own.
                for there in alike[np.argsort(abs(way[alike] - at / len(source)))[:_TIES]].tolist():
                    yield Bead(range(at, at + 1), range(there, there + 1), float(similarity[there]))

    def scores(self, stats: TranslationStats, strip: Strip) -> Floats:
        """Return, for each shape, the log-odds of the bead that begins at each cell of the strip."""
        sources, targets = self._runs(self.source, strip.rows), self._runs(self.target, strip.columns)
        opening = stats.opening[sources[1].starts_paragraph[:, None], targets[1].starts_paragraph]
        tables = []
        for (tall, wide), prior in zip(SHAPES, stats.shapes, strict=True):
            one, other = sources[tall], targets[wide]
            similarity = one.meanings @ other.meanings.T
            meaning = _MEANING_WEIGHT * stats.similarity * (similarity - _EVEN_ODDS * stats.similarity)
            shared = one.clues @ other.clues.T
            unshared = (one.clues**2).sum(axis=1)[:, None] + (other.clues**2).sum(axis=1) - 2 * shared
            clues = _CLUE_SHARED * shared.clip(max=_MAX_CLUES) - _CLUE_UNSHARED * unshared.clip(max=_MAX_CLUES)
            paragraphs = opening + stats.inside[0] * one.inside[:, None] + stats.inside[1] * other.inside
            length = _length_odds(stats, one.lengths[:, None], other.lengths)
            tables.append(prior + meaning + length + clues + paragraphs)
        return np.array(tables, np.float32)

    def similarity(self, bead: Bead) -> float:
        (one,) = self.source.meanings_from(bead.sources[:1], len(bead.sources))
        (other,) = self.target.meanings_from(bead.targets[:1], len(bead.targets))
        return float(one @ other)

    def length_surprise(self, stats: TranslationStats, bead: Bead) -> float:
        """Return how far the bead's lengths are from the expected ratio, in standard deviations."""
        one, other = self.source.lengths[bead.sources].sum(), self.target.lengths[bead.targets].sum()
        return float(abs(np.log(other / one) - stats.stretch) / (stats.spread * _looseness(one, other)))

    def stats(self, beads: Sequence[Bead], usual: TranslationStats) -> TranslationStats:
        """Estimate the statistics from these beads. The fewer they are, the nearer it stays to the usual."""
        source, target = self.source, self.target
        trust = len(beads) / (len(beads) + _PRIOR_BEADS)
        one = np.array([source.lengths[bead.sources].sum() for bead in beads])
        other = np.array([target.lengths[bead.targets].sum() for bead in beads])
        stretch = float(np.median(np.log(other / one))) * len(beads) / (len(beads) + 2)
        spread = 1.4 * np.median(abs(np.log(other / one) - stretch) / _looseness(one, other))
        shapes = Counter((len(bead.sources), len(bead.targets)) for bead in beads)
        prior = 2 * _PRIOR_BEADS
        shares = (np.array([shapes[shape] for shape in SHAPES]) + prior * _SHAPE_SHARES) / (len(beads) + prior)
        gaps = sum(
            (later.sources.start > bead.sources.stop) + (later.targets.start > bead.targets.stop)
            for bead, later in pairwise(beads)
        )
        opening = np.zeros((2, 2))
        for bead in beads:
            opening[source.starts_paragraph[bead.sources.start], target.starts_paragraph[bead.targets.start]] += 1
        by_chance = np.outer(opening.sum(axis=1), opening.sum(axis=0)) / len(beads)
        return TranslationStats(
            float(trust * np.median([*map(self.similarity, beads)]) + (1 - trust) * usual.similarity),
            stretch,
            float(max(trust * spread + (1 - trust) * usual.spread, 0.1)),
            np.log(shares),
            float(np.log((gaps / 2 + prior * _GAP_SHARE) / (len(beads) + prior))),
            np.log((opening + 2) / (by_chance + 2)),
            (
                _inner_opening_odds(source, [bead.sources for bead in beads]),
                _inner_opening_odds(target, [bead.targets for bead in beads]),
            ),
        )

    def _runs(self, side: EncodedSide, starts: range) -> dict[int, "_Runs"]:
        """Describe the runs from these starts, by their size. Past the end is padding, which no path reaches."""
        places = np.arange(starts.start, starts.stop + LONGEST).clip(max=len(side) - 1)
        lengths, starts_paragraph = side.lengths[places], side.starts_paragraph[places]
        clues = np.zeros((len(places), _CLUE_SLOTS), np.float32)
        for at, place in enumerate(places.tolist()):
            for clue in side.clues[place]:
                if weight := self._weights.get(clue):
                    clues[at, zlib.crc32(clue.encode()) % _CLUE_SLOTS] = weight**0.5
        runs = {}
        for size in range(1, LONGEST + 1):
            parts = [slice(skip, skip + len(starts)) for skip in range(size)]
            runs[size] = _Runs(
                side.meanings_from(starts, size),
                np.sum([lengths[part] for part in parts], axis=0),
                np.max([clues[part] for part in parts], axis=0),
                starts_paragraph[parts[0]],
                np.sum([starts_paragraph[part] for part in parts], axis=0) - starts_paragraph[parts[0]],
            )
        return runs


class _Runs(NamedTuple):
    meanings: Floats
    lengths: Floats
    clues: Floats
    starts_paragraph: Integers
    inside: Integers  # paragraphs that open after its first sentence


def _inner_opening_odds(side: EncodedSide, runs: Sequence[range]) -> float:
    """Return how much rarer paragraphs open inside beads than anywhere."""
    later = side.starts_paragraph[[at for run in runs for at in run[1:]]]
    return float(min(np.log((later.sum() + 1) / (len(later) * side.starts_paragraph.mean() + 1.5)), 0))


def _length_odds(stats: TranslationStats, one: Floats, other: Floats) -> Floats:
    excess = (np.log(other / one) - stats.stretch) ** 2
    spread = stats.spread * _looseness(one, other)
    as_pair = -np.log(spread) - (_LENGTH_TAILS + 1) / 2 * np.log1p(excess / spread**2 / _LENGTH_TAILS)
    by_chance = -np.log(_RANDOM_SPREAD) - np.minimum(excess / _RANDOM_SPREAD**2, 1) / 2
    return np.asarray(as_pair - by_chance)


def _looseness(one: Floats, other: Floats) -> Floats:
    """Return a factor that widens the spread for short sentences, whose lengths say less."""
    return np.asarray(np.sqrt(0.5 + 120 / (one + other)))
