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

_RAREST_SURE_NEGATOR = 9.5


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
        elif rewording.guess is Guess.NEGATION and not rewording.put_in:
            # The word after a negation is what the other text should negate too.
            negated = min(rewording.words[-1] + 1, len(side.words) - 1)
            counterpart = other.span([int(side.links[negated].argmax())])
        elif side.is_source:
            # The model may stumble at the article already, and then the noun is no surprise.
            best = self._best_explained
            is_next = rewording.guess is Guess.CONFUSED and side.links[rewording.words[-1]].argmax() == best + 1
            counterpart = other.span([best, best + is_next])
        elif rewording.guess is Guess.NEGATION:
            counterpart = other.span([int(other.unmatched.argmax())])
        else:
            counterpart = other.span([int(side.links[list(rewording.words)].sum(axis=0).argmax())])
        return (own, counterpart) if side.is_source else (counterpart, own)

    @property
    def _best_explained(self) -> int:
        """The word of the target that gains most from a reworded source, and so says the wrong thing."""
        target = self.evidence.target
        gains = self.evidence.surprise - surprise_of(target.words, self.reading)
        if self.rewording.guess is Guess.NEGATION:
            # A "not" changes what is expected of the whole clause, and the negator is the word with no counterpart.
            return int(np.argmax(np.where(gains >= min(1, gains.max()), target.unmatched, -np.inf)))
        return int(gains.argmax())

    @property
    def _has_no_negator(self) -> bool:
        """Whether a "not" in the source helped only because it makes any odd word likelier. Negators are common."""
        target = self.evidence.target
        return self.rewording.side.is_source and target.rarity[self._best_explained] > _RAREST_SURE_NEGATOR

    def finding(self, severity: Severity) -> Finding:
        rewording, (source_span, target_span) = self.rewording, self.spans
        side, own = rewording.side, rewording.side.wording(rewording.words)
        said = self.evidence.source.text[slice(*source_span)] if source_span else ""
        written = self.evidence.target.text[slice(*target_span)] if target_span else ""
        if rewording.guess in (Guess.OMITTED, Guess.ADDED):
            message = Message("meaning.omitted" if side.is_source else "meaning.added", words=own)
        elif rewording.guess is Guess.EXCHANGED:
            message = Message("meaning.exchanged", first=own, second=side.wording(rewording.others))
        elif rewording.guess is Guess.NEGATION and rewording.put_in and self._has_no_negator:
            message = Message("meaning.changed.unknown", written=written)
        elif rewording.guess is Guess.NEGATION or not NEGATORS.isdisjoint((own.lower(), rewording.put_in)):
            was_put_in = not NEGATORS.isdisjoint(rewording.put_in.split())
            is_in_target = was_put_in == side.is_source
            message = Message("meaning.negation.added" if is_in_target else "meaning.negation.lost")
        elif rewording.put_in.lower() == (written if side.is_source else said).lower():
            message = Message("meaning.changed.plain", said=said, written=written)
        elif side.is_source:
            message = Message("meaning.changed", said=said, written=written, other=rewording.put_in)
        else:
            message = Message("meaning.changed.into-english", said=said, written=written, other=rewording.put_in)
        # A dismissal holds for these words, and not for another fault of the kind.
        about = " ".join(filter(None, (said, written)))
        return Finding.of(message, severity, target_span, source_span, about)
