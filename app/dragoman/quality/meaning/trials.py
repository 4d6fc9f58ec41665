"""A guess with what its rewording did, and saying what is wrong where it holds."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dragoman.quality.findings import Finding, Severity
from dragoman.quality.meaning.evidence import PairEvidence, surprise_of
from dragoman.quality.meaning.lexicon import NEGATORS
from dragoman.quality.meaning.rewording import Guess, Rewording
from dragoman.quality.meaning.weighing import WeighedGuess
from dragoman.text.stretches import Stretch
from dragoman_engines.contract import TokenScores
from dragoman_messages.message import Message


@dataclass(frozen=True)
class Trial:
    """A guess that both models have been asked about."""

    weighed: WeighedGuess
    reading: TokenScores  # of the reworded pair

    @property
    def evidence(self) -> PairEvidence:
        return self.weighed.evidence

    @property
    def rewording(self) -> Rewording:
        return self.weighed.rewording

    @property
    def gain(self) -> float:
        """By how much the rewording raised the translation's log-probability."""
        return self.reading.total - self.evidence.reading.total

    @cached_property
    def features(self) -> dict[str, float]:
        return self.weighed.features(self.gain)

    @cached_property
    def probability(self) -> float:
        return self.weighed.probability(self.gain)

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
