"""The check of meaning: it asks the two models about many pairs at a time."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from dragoman.alignment.aligner import Aligner
from dragoman.quality.findings import Finding, Severity
from dragoman.quality.meaning.evidence import SURPRISING, PairEvidence, evidence_of, surprise_of
from dragoman.quality.meaning.guessing import guesses
from dragoman.quality.meaning.rewording import Guess, Rewording
from dragoman.quality.meaning.trials import Trial
from dragoman.quality.meaning.weighing import WeighedGuess
from dragoman.quality.meaning.weights import weights
from dragoman.quality.risk import WordScore
from dragoman.text.stretches import Stretch, overlaps, spliced
from dragoman.text.words import find_words
from dragoman_engines.contract import Priority, Request, TokenScores

if TYPE_CHECKING:
    from dragoman_engines.nmt.engine import NmtEngine

_MOST_CONFUSIONS = 4  # those that the encoder likes best, as it is ten times as quick as the NMT model
_FEWEST_HALVED = 8
_MOST_FINDINGS = 3
_SURE = 0.85
_LEEWAY = 1.5  # in log-probability


class PairToRead(NamedTuple):
    """A source and its translation, each with some words and no more than a few sentences."""

    source: str
    target: str
    approved: Sequence[tuple[Stretch, Stretch]] = ()  # the places of glossary terms, and of their right translations


class Meaning(NamedTuple):
    """What the check says about a passage."""

    findings: tuple[Finding, ...]
    probability: float  # of its likeliest fault
    surprise: float  # the translation's negative log-probability
    surprises: tuple[WordScore, ...]  # the same for each word. Neither counts the approved terms


@dataclass(frozen=True)
class MeaningChecker:
    languages: tuple[str, str]
    aligner: Aligner
    engine: "NmtEngine"
    priority: Priority = Priority.BATCH

    def check(self, passages: Sequence[PairToRead]) -> list[Meaning]:
        """Check the passages. Many go in two halves, so that the models work on one while Python weighs the other."""
        if len(passages) < _FEWEST_HALVED:
            return self._check(passages)
        middle = len(passages) // 2
        with ThreadPoolExecutor(1) as pool:
            later = pool.submit(self._check, passages[middle:])
            return self._check(passages[:middle]) + later.result()

    def _check(self, passages: Sequence[PairToRead]) -> list[Meaning]:
        evidence = self.evidence(passages)
        meanings, chosen = [], []
        for passage, known, trials in zip(passages, evidence, self.trials(evidence, _threshold()), strict=True):
            likeliest = sorted(trials, key=lambda trial: -trial.probability)
            likeliest = [trial for trial in likeliest if not _doubts_a_term(trial, passage.approved)]
            chosen.append(_reported(likeliest))
            meanings.append(Meaning((), likeliest[0].probability if likeliest else 0.0, *_surprises(known, passage)))
        suggestions = iter(self._suggestions([trial for trials in chosen for trial in trials]))
        findings = (
            [replace(trial.finding(_severity(trial, trials)), suggestion=next(suggestions)) for trial in trials]
            for trials in chosen
        )
        return [meaning._replace(findings=tuple(found)) for meaning, found in zip(meanings, findings, strict=True)]

    def evidence(self, passages: Sequence[PairToRead]) -> list[PairEvidence]:
        pairs = [(passage.source, passage.target) for passage in passages]
        readings = self._read(pairs)
        surprising = [
            target
            for (_, target), reading in zip(pairs, readings, strict=True)
            if surprise_of(find_words(target), reading).max() >= SURPRISING
        ]
        alone = dict(zip(surprising, self._read([("", target) for target in surprising]), strict=True))
        compared, judged = (list(self.aligner.results(asked, pairs, self.priority)) for asked in ("compare", "judge"))
        return [
            evidence_of(pair, comparison, judgement, reading, alone.get(pair[1]))
            for pair, comparison, judgement, reading in zip(pairs, compared, judged, readings, strict=True)
        ]

    def trials(self, evidence: Sequence[PairEvidence], least: float = 0) -> list[list[Trial]]:
        """Guess what may be wrong with each pair, and try the guesses that may reach this probability."""
        guessed = [guesses(known, self.languages) for known in evidence]
        texts = [
            text
            for known, rewordings in zip(evidence, guessed, strict=True)
            for each in rewordings
            if each.guess is not Guess.EXCHANGED  # the encoder hardly heeds the order of words
            for text in (known.source.text, known.target.text, each.text)
        ]
        texts = list(dict.fromkeys(texts))
        vectors = dict(zip(texts, self.aligner.results("meanings_in_hand", texts, self.priority), strict=True))

        def closer(known: PairEvidence, rewording: Rewording) -> float:
            if rewording.guess is Guess.EXCHANGED:
                return 0.0
            other = known.target if rewording.side.is_source else known.source
            return float((vectors[rewording.text] - vectors[rewording.side.text]) @ vectors[other.text])

        tried = []
        for known, rewordings in zip(evidence, guessed, strict=True):
            weighed = (WeighedGuess(known, each, closer(known, each)) for each in rewordings)
            hopeful = [each for each in weighed if not least or each.probability(each.most_gain) >= least]
            hopeful.sort(key=lambda each: -each.closer)
            confusions = [each for each in hopeful if each.rewording.guess is Guess.CONFUSED][:_MOST_CONFUSIONS]
            tried.append([*confusions, *(each for each in hopeful if each.rewording.guess is not Guess.CONFUSED)])
        readings = iter(self._read([_reworded(each.evidence, each.rewording) for some in tried for each in some]))
        return [[Trial(each, next(readings)) for each in some] for some in tried]

    def _read(self, pairs: Sequence[tuple[str, str]]) -> list[TokenScores]:
        requests = [Request(source, *self.languages, expected=target) for source, target in pairs]
        return self.engine.read(requests, self.priority)

    def _suggestions(self, trials: Sequence[Trial]) -> list[str]:
        """Return the right word for each confused one, or nothing where it alone would not mend the sentence."""
        spans = {at: trial.spans[1] for at, trial in enumerate(trials) if trial.rewording.guess is Guess.CONFUSED}
        places = {at: span for at, span in spans.items() if span}
        words = self._words_instead([(trials[at], span) for at, span in places.items()])
        mended = [
            (trials[at].evidence.source.text, spliced(trials[at].evidence.target.text, [(*span, word)]))
            for (at, span), word in zip(places.items(), words, strict=True)
        ]
        # The new word must make the translation nearly as likely as the reworded pair was.
        right = {
            at: word
            for at, word, reading in zip(places, words, self._read(mended), strict=True)
            if reading.total >= trials[at].reading.total - _LEEWAY
            and trials[at].gain >= 2 * _LEEWAY
            and not trials[at].evidence.target.text[places[at][1] :].lstrip().startswith(word)
        }
        return [right.get(at, "") for at in range(len(trials))]

    def _words_instead(self, asked: Sequence[tuple[Trial, Stretch]]) -> list[str]:
        """Return what the lexicon has for a span of each target, or else what the model would write."""
        words = [trial.rewording.text[start : start + len(trial.rewording.put_in)] for trial, (start, _) in asked]
        requests = {
            at: Request(trial.evidence.source.text, *self.languages, prefix=trial.evidence.target.text[:start])
            for at, (trial, (start, _)) in enumerate(asked)
            if trial.rewording.side.is_source
        }
        numbers = list(requests)
        for index, (candidate, *_) in self.engine.translate([*requests.values()], self.priority) if requests else ():
            trial, (start, end) = asked[numbers[index]]
            rest = candidate.text[len(trial.evidence.target.text[:start].rstrip()) :]
            written = find_words(rest)[: len(find_words(trial.evidence.target.text[start:end]))]
            words[numbers[index]] = rest[written[0].start : written[-1].end] if written else ""
        return words


def _threshold() -> float:
    """Return the probability from which a guess is reported."""
    return weights()["flags"]["from"]


def _reworded(evidence: PairEvidence, rewording: Rewording) -> tuple[str, str]:
    if rewording.side.is_source:
        return rewording.text, evidence.target.text
    return evidence.source.text, rewording.text


def _surprises(evidence: PairEvidence, passage: PairToRead) -> tuple[float, tuple[WordScore, ...]]:
    """Return the model's surprise at a translation and at its words. A client's term may surprise it, and is right."""
    words = map(WordScore, (word[:2] for word in evidence.target.words), evidence.surprise.tolist())
    others = tuple(word for word in words if not any(overlaps(word.span, term) for _, term in passage.approved))
    at_terms = evidence.surprise.sum() - sum(word.value for word in others)
    return max(float(-evidence.reading.total - at_terms), 0), others


def _doubts_a_term(trial: Trial, approved: Sequence[tuple[Stretch, Stretch]]) -> bool:
    """Tell whether a guess questions a term that is translated as the glossary says. Terms can still change places."""
    if trial.rewording.guess in (Guess.EXCHANGED, Guess.NEGATION) or not approved:
        return False
    side = trial.rewording.side
    places = [source if side.is_source else target for source, target in approved]
    words = [side.words[at] for at in trial.rewording.words]
    rarest = words[int(side.rarity[list(trial.rewording.words)].argmax())]
    return any(overlaps((rarest.start, rarest.end), place) for place in places)


def _reported(likeliest: Sequence[Trial]) -> list[Trial]:
    """Return the trials that hold, one for each place, as several guesses often find the same fault."""
    kept: list[Trial] = []
    for trial in likeliest:
        is_elsewhere = not any(_share_a_place(trial, other) for other in kept)
        if trial.probability >= _threshold() and is_elsewhere:
            kept.append(trial)
    return kept[:_MOST_FINDINGS]


def _severity(trial: Trial, reported: Sequence[Trial]) -> Severity:
    """One fault makes other guesses look better too, so a further one is only a note unless it is sure."""
    return Severity.WARNING if trial is reported[0] or trial.probability >= _SURE else Severity.NOTE


def _share_a_place(one: Trial, other: Trial) -> bool:
    return any(here and there and overlaps(here, there) for here, there in zip(one.spans, other.spans, strict=True))
