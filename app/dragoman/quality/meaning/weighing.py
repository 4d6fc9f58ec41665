"""How likely a guess is to be right, given what its rewording gains."""

import math
from dataclasses import dataclass
from functools import cached_property

from dragoman.quality.meaning.evidence import SURPRISING, PairEvidence
from dragoman.quality.meaning.lexicon import Relation
from dragoman.quality.meaning.rewording import Guess, Rewording
from dragoman.quality.meaning.weights import logit

# A model does not miss what it would leave out itself, so less must do for a translation that it might have written.
_FOR_OWN_OMISSION = 1.3
_LEAST_GAIN_IF_OMITTED = -4.0  # a translation that loses more without some words does translate them
_SPARE_GAIN = 1.0


@dataclass(frozen=True)
class WeighedGuess:
    """A guess that the encoder has been asked about. A gain is a rise in the translation's log-probability."""

    evidence: PairEvidence
    rewording: Rewording
    closer: float  # by how much the rewording raised the cosine between the two texts' meanings

    def features(self, gain: float) -> dict[str, float]:
        evidence, rewording, tokens = self.evidence, self.rewording, len(self.evidence.reading.spans)
        side, words = rewording.side, list(rewording.words)
        found = {
            "gain": math.copysign(math.log1p(abs(gain)), gain),
            "length": math.log(tokens),  # a long sentence gives more guesses a chance
            "freedom": math.log(0.1 + max(-evidence.reading.total - gain, 0) / tokens),  # the surprise that is left
            **self._literalness,
        }
        closer, rarity = {"closer": min(max(20 * self.closer, -3), 3)}, {"rarity": side.rarity[words].max() / 5}
        size = {"unmatched": side.unmatched[words].max() / 2, "words": math.log(len(words))}
        match rewording.guess:
            case Guess.OMITTED:
                return found | closer | rarity | size | {"clear gain": min(max(gain, 0), 12) / 5}
            case Guess.ADDED:
                against = (evidence.surprise - evidence.surprise_alone)[words].sum().clip(-10, 6) / 4
                return found | closer | rarity | size | {"against source": against}
            case Guess.CONFUSED:
                relation = {f"is {each}": float(rewording.relation is each) for each in Relation}
                # A model is unsure of a rare word, and then takes almost anything for its translation.
                return found | closer | rarity | relation | {"rarer": rewording.rarer}
            case Guess.NEGATION:
                return found | closer
            case Guess.EXCHANGED:
                return found | {"alike": side.alike[words[0], rewording.others[0]]}

    @cached_property
    def _literalness(self) -> dict[str, float]:
        """How closely the two texts follow each other. Where a sentence is recast, a gain says little."""
        source, target, side = self.evidence.source, self.evidence.target, self.rewording.side
        words = list(self.rewording.words)
        return {
            "source linked": 5 * float(source.features["linked"].mean()),
            "target linked": 5 * float(target.features["linked"].mean()),
            "linked": float(side.features["linked"][words].mean()),
            "other unmatched": float((target if side.is_source else source).unmatched.max()) / 2,
        }

    def probability(self, gain: float) -> float:
        """Return how likely the guess is to be right. Only words that are left out can be so with no gain at all."""
        guess = self.rewording.guess
        if gain <= 0 and guess is not Guess.OMITTED:
            return 0.0
        odds = float(logit(guess, self.features(gain)))
        if guess is Guess.OMITTED and gain > _LEAST_GAIN_IF_OMITTED and self.evidence.surprise.max() < SURPRISING:
            odds += _FOR_OWN_OMISSION
        return 1 / (1 + math.exp(-odds))

    @property
    def most_gain(self) -> float:
        """About the most that the rewording can gain, which is the surprise in the places that it concerns."""
        evidence, rewording = self.evidence, self.rewording
        side, surprise = rewording.side, evidence.surprise
        if rewording.guess in (Guess.OMITTED, Guess.NEGATION):
            most = max(surprise.max(), -min(evidence.reading.log_probabilities))
        else:
            words = [*rewording.words, *rewording.others]
            targets = side.counterparts(words).tolist() if side.is_source else words
            most = surprise[
                sorted({near for at in targets for near in (at - 1, at, at + 1) if 0 <= near < len(surprise)})
            ].sum()
        return float(most) + _SPARE_GAIN
