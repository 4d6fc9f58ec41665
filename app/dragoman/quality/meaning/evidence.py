"""What the encoder and the NMT model say about each word of a source and its translation."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from dragoman.alignment.links import Alignment, Floats, Integers, pieces_in
from dragoman.quality.meaning.weights import logit
from dragoman.text.stretches import Stretch
from dragoman.text.words import Word, find_words
from dragoman_engines.contract import TokenScores
from dragoman_engines.encoded_text import Judgement, PieceComparison, unit

SURPRISING = 3.0  # a word's negative log-probability
_LINKED = 0.3


@dataclass(frozen=True)
class SideEvidence:
    """One of the two texts, and a value for each of its words."""

    text: str
    words: Sequence[Word]
    is_source: bool
    links: Floats  # a row for each word, and a column for each word of the other text
    rarity: Floats  # the logarithm of the rank of its rarest piece in the encoder's vocabulary
    alike: Floats  # between any two of its words, going by which pieces of the other text they resemble
    features: dict[str, Floats] = field(repr=False)  # those that tell whether it has a counterpart

    @cached_property
    def unmatched(self) -> Floats:
        """The log-odds that a word of the source was left out, or that one of the target was added."""
        return logit("source word" if self.is_source else "target word", self.features)

    def span(self, words: Sequence[int]) -> Stretch:
        return self.words[min(words)].start, self.words[max(words)].end

    def wording(self, words: Sequence[int]) -> str:
        return self.text[slice(*self.span(words))]

    def counterparts(self, words: Sequence[int]) -> Integers:
        """Return the words of the other text that these may stand for. There is always one."""
        links = self.links[list(words)].max(axis=0)
        return np.flatnonzero(links >= min(_LINKED, links.max()))


@dataclass(frozen=True)
class PairEvidence:
    source: SideEvidence
    target: SideEvidence
    reading: TokenScores
    surprise: Floats  # for each word of the target, its negative log-probability
    surprise_alone: Floats  # the same where the model has no source to go by

    def surprise_at(self, side: SideEvidence, words: Sequence[int]) -> tuple[float, int]:
        """Return the greatest surprise among the target words that are these or stand for these, and that word."""
        targets = side.counterparts(words) if side.is_source else np.array(words)
        at = int(targets[self.surprise[targets].argmax()])
        return float(self.surprise[at]), at


def evidence_of(
    texts: tuple[str, str],
    compared: PieceComparison,
    judged: Judgement,
    reading: TokenScores,
    alone: TokenScores | None,
) -> PairEvidence:
    """Put together what the models said. `alone` is the reading with no source, which only a surprise calls for."""
    source, target = texts
    sources, targets = find_words(source), find_words(target)
    links = Alignment.of(source, target, *compared).between(sources, targets)
    omitted = _means(pieces_in(sources, judged.source_spans), judged.omitted)
    wrong = _means(pieces_in(targets, judged.target_spans), judged.wrong)
    source_side = _side(source, sources, links, compared.source_pieces, compared.cosines, omitted, is_source=True)
    target_side = _side(target, targets, links.T, compared.target_pieces, compared.cosines.T, wrong, is_source=False)
    surprise = surprise_of(targets, reading)
    surprise_alone = surprise_of(targets, alone) if alone else surprise + 2 * SURPRISING
    target_side.features["surprise"] = surprise.clip(0, 12) / 5
    target_side.features["against source"] = (surprise - surprise_alone).clip(-10, 5) / 5
    return PairEvidence(source_side, target_side, reading, surprise, surprise_alone)


def surprise_of(words: Sequence[Word], reading: TokenScores) -> Floats:
    """Return the negative log-probability of each word of a text that the NMT model has read."""
    return np.asarray(-(pieces_in(words, np.array(reading.spans)) @ np.array(reading.log_probabilities)))


def _side(
    text: str, words: list[Word], links: Floats, pieces: Integers, cosines: Floats, doubt: Floats, *, is_source: bool
) -> SideEvidence:
    inside, doubt = pieces_in(words, pieces), doubt.clip(0.01, 0.99)
    features = {
        "doubt": doubt,  # the risk model's
        "doubt's logit": np.log(doubt / (1 - doubt)),
        "linked": links.sum(axis=1).clip(max=1),
        "likeness": _means(inside, cosines.max(axis=1)),
        # By how much other words of its text are nearer to the pieces that it comes closest to.
        "outdone": _means(inside, (cosines.max(axis=0) - cosines).min(axis=1)),
    }
    profiles = inside @ (cosines - cosines.mean(axis=0))
    profiles = unit((profiles - profiles.mean(axis=1, keepdims=True)).astype(np.float32))
    rarity = np.log1p((inside * pieces[:, 2]).max(axis=1))
    return SideEvidence(text, words, is_source, links, rarity, profiles @ profiles.T, features)


def _means(inside: Floats, values: Floats) -> Floats:
    return np.asarray(inside @ values / inside.sum(axis=1).clip(1))
