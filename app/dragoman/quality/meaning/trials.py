"""Weighing a guess by what its rewording did, and saying what is wrong where it holds."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dragoman.quality.findings import Finding, Severity
from dragoman.quality.meaning.evidence import SURPRISING, Evidence, surprise_of
from dragoman.quality.meaning.lexicon import NEGATORS, Relation
from dragoman.quality.meaning.rewording import Guess, Rewording
from dragoman.quality.meaning.weights import logit
from dragoman.text.stretches import Stretch
from dragoman_engines.contract import Reading
from dragoman_messages.message import Message

# A model does not miss what it would leave out itself, so less must do for a translation that it might have written.
_FOR_OWN_OMISSION = 1.3


@dataclass(frozen=True)
class Trial:
    """A guess that the models have been asked about."""

    evidence: Evidence
    rewording: Rewording
    reading: Reading  # of the reworded pair
    closer: float  # by how much the rewording raised the cosine between the two texts' meanings

    @property
    def gain(self) -> float:
        """By how much the rewording raised the translation's log-probability."""
        return self.reading.total - self.evidence.reading.total

    @cached_property
    def features(self) -> dict[str, float]:
        evidence, rewording, gain = self.evidence, self.rewording, self.gain
        side, words = rewording.side, list(rewording.words)
        # A long sentence gives more guesses a chance, and is translated more freely.
        found = {"gain": math.copysign(math.log1p(abs(gain)), gain), "length": math.log(len(evidence.reading.spans))}
        closer, rarity = {"closer": min(max(20 * self.closer, -3), 3)}, {"rarity": side.rarity[words].max() / 5}
        freedom = {"freedom": math.log(0.1 - self.reading.total / len(self.reading.spans))}
        size = {"unmatched": side.unmatched[words].max() / 2, "words": math.log(len(words))}
        match rewording.guess:
            case Guess.OMITTED:
                return found | closer | rarity | size | {"clear gain": min(max(gain, 0), 12) / 5}
            case Guess.ADDED:
                against = (evidence.surprise - evidence.surprise_alone)[words].sum().clip(-10, 6) / 4
                return found | closer | rarity | size | freedom | {"against source": against}
            case Guess.CONFUSED:
                return found | closer | rarity | {f"is {each}": float(rewording.relation is each) for each in Relation}
            case Guess.NEGATION:
                return found | closer | freedom
            case Guess.EXCHANGED:
                return found | {"alike": side.alike[words[0], rewording.others[0]]}

    @cached_property
    def probability(self) -> float:
        """How likely the guess is to be right. Only words that are left out can be so with no gain at all."""
        if self.gain <= 0 and self.rewording.guess is not Guess.OMITTED:
            return 0.0
        odds = logit(self.rewording.guess, self.features)
        if self.rewording.guess is Guess.OMITTED and self.evidence.surprise.max() < SURPRISING:
            odds = odds + _FOR_OWN_OMISSION
        return 1 / (1 + math.exp(-odds))

    @cached_property
    def spans(self) -> tuple[Stretch | None, Stretch | None]:
        """Where the fault is, in the source and in the target."""
        rewording, evidence, side = self.rewording, self.evidence, self.rewording.side
        own = side.span([*rewording.words, *rewording.others])
        other = evidence.target if side.is_source else evidence.source
        if rewording.guess in (Guess.OMITTED, Guess.ADDED):
            counterpart = None
        elif rewording.others:
            places = [int(side.links[each[0]].argmax()) for each in (rewording.words, rewording.others)]
            counterpart = other.span([*places, self._best_explained] if side.is_source else places)
        elif side.is_source:
            counterpart = other.span([self._best_explained])
        elif rewording.guess is Guess.NEGATION and rewording.put_in:
            counterpart = other.span([int(other.unmatched.argmax())])
        else:
            counterpart = other.span([int(side.links[list(rewording.words)].sum(axis=0).argmax())])
        return (own, counterpart) if side.is_source else (counterpart, own)

    @property
    def _best_explained(self) -> int:
        """The word of the target that gains most from a reworded source, and so says the wrong thing."""
        return int(np.argmax(self.evidence.surprise - surprise_of(self.evidence.target.words, self.reading)))

    def finding(self) -> Finding:
        rewording, (source_span, target_span) = self.rewording, self.spans
        side, own = rewording.side, rewording.side.wording(rewording.words)
        said = self.evidence.source.text[slice(*source_span)] if source_span else ""
        written = self.evidence.target.text[slice(*target_span)] if target_span else ""
        if rewording.guess in (Guess.OMITTED, Guess.ADDED):
            message = Message("meaning.omitted" if side.is_source else "meaning.added", words=own)
        elif rewording.guess is Guess.EXCHANGED:
            message = Message("meaning.exchanged", first=own, second=side.wording(rewording.others))
        elif rewording.guess is Guess.NEGATION or not NEGATORS.isdisjoint((own.lower(), rewording.put_in)):
            was_put_in = not NEGATORS.isdisjoint(rewording.put_in.split())
            is_in_target = was_put_in == side.is_source
            message = Message("meaning.negation.added" if is_in_target else "meaning.negation.lost")
        elif side.is_source:
            message = Message("meaning.changed", said=said, written=written, other=rewording.put_in)
        else:
            message = Message("meaning.changed.into-english", said=said, written=written, other=rewording.put_in)
        # A dismissal holds for these words, and not for another fault of the kind.
        about = " ".join(filter(None, (said, written)))
        return Finding.of(message, Severity.WARNING, target_span, source_span, about)
