"""Fit the weights of the check of meaning: python -m training.meaning

First the models that point at a word with no counterpart, and then, on the guesses that those lead to, one model for
each kind of guess. Last comes the probability from which a guess is reported. training/README.md names the data.
"""

import json
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from benchmarks.twins import Twins, professional, twins
from dragoman.alignment.aligner import Aligner
from dragoman.alignment.links import Floats
from dragoman.quality.meaning import weights
from dragoman.quality.meaning.checker import MeaningChecker, PairToRead
from dragoman.quality.meaning.evidence import PairEvidence
from dragoman.quality.meaning.rewording import Guess
from dragoman.quality.meaning.trials import Trial
from dragoman_engines.nmt.engine import NmtEngine, nmt_worker
from dragoman_engines.trial import trial_translation
from dragoman_models.installing import ensure

MODEL = "google-t5/t5-base"
# The kinds of error that each kind of guess can be right about.
EXPLAINS = {
    Guess.OMITTED: {"omission", "negation", "quantity", "opposite", "obligation"},
    Guess.ADDED: {"addition", "negation", "quantity"},
    Guess.CONFUSED: {"opposite", "obligation", "quantity", "negation", "roles"},
    Guess.NEGATION: {"negation", "obligation"},
    Guess.EXCHANGED: {"roles", "quantity"},
}
# The shares of the right twins and of the professional translations that may be flagged.
FALSE_ALARMS = 0.08, 0.055
PENALTY = 2.0


class Example(NamedTuple):
    evidence: PairEvidence
    language: str
    twins: Twins | None = None
    right: PairEvidence | None = None  # only for a wrong translation

    def differences(self) -> tuple[list[int], list[int]]:
        """Return the words that only the right twin has, and those that only the wrong one has."""
        assert self.right
        right, wrong = ([word.text for word in each.target.words] for each in (self.right, self.evidence))
        edits = [
            edit for edit in SequenceMatcher(None, right, wrong, autojunk=False).get_opcodes() if edit[0] != "equal"
        ]
        return [at for it in edits for at in range(*it[1:3])], [at for it in edits for at in range(*it[3:])]


def fit(features: Sequence[weights.Features], labels: Sequence[float]) -> dict[str, float]:
    """Fit a logistic regression by Newton's method."""
    names = list(features[0])
    rows = np.vstack([np.column_stack([each[name] for name in names]) for each in features])
    rows = np.c_[np.ones(len(rows)), rows]
    found, penalty = np.zeros(len(names) + 1), np.diag([1e-3] + [PENALTY] * len(names))
    for _ in range(15):
        predicted = 1 / (1 + np.exp(-rows @ found))
        curvature = (rows.T * predicted * (1 - predicted)) @ rows + penalty
        found -= np.linalg.solve(curvature, rows.T @ (predicted - labels) + penalty @ found)
    return dict(zip([weights.BIAS, *names], found.round(3).tolist(), strict=True))


def word_weights(examples: Sequence[Example], *, of_source: bool) -> dict[str, float]:
    features, labels = [], list[Floats]()
    for example in examples:
        side = example.evidence.source if of_source else example.evidence.target
        marks = np.zeros(len(side.words))
        if example.right and example.twins:
            if example.twins.kind != ("omission" if of_source else "addition"):
                continue
            lost, added = example.differences()
            marks[example.right.source.links[:, lost].sum(axis=1) > 0.5 if of_source else added] = 1
        features.append(side.features)
        labels.append(marks)
    return fit(features, np.concatenate(labels).tolist())


def may_be_right(example: Example, trial: Trial) -> bool:
    guess, added = trial.rewording.guess, example.differences()[1]
    if not example.twins or example.twins.kind not in EXPLAINS[guess]:
        return False
    if guess is Guess.OMITTED:
        return example.twins.kind == "omission" or not added
    return trial.gain > 0 and (guess is not Guess.ADDED or not set(added).isdisjoint(trial.rewording.words))


def guess_weights(guess: Guess, tried: Sequence[tuple[Example, list[Trial]]]) -> dict[str, float]:
    """Only one guess about a wrong translation need hold, so the one that the last fit liked best counts."""
    false, choices = [], []
    for example, trials in tried:
        own = [trial for trial in trials if trial.rewording.guess is guess]
        if not example.right:
            false += [trial.features for trial in own]
        elif right := [trial.features for trial in own if may_be_right(example, trial)]:
            choices.append(right)
    fitted = {"gain": 1.0}
    for _ in range(3):
        true = [max(some, key=lambda each: sum(fitted.get(n, 0) * each[n] for n in each)) for some in choices]
        fitted = fit([*true, *false], [1] * len(true) + [0] * len(false))
    return fitted


def examples_of(checker: MeaningChecker) -> Iterator[Example]:
    language = checker.languages[1]
    written = twins("dev", language)
    rights = checker.evidence([PairToRead(each.source, each.right) for each in written])
    wrongs = checker.evidence([PairToRead(each.source, each.wrong) for each in written])
    for each, right, wrong in zip(written, rights, wrongs, strict=True):
        yield from (Example(right, language, each), Example(wrong, language, each, right))
    pairs = professional("dev", language)[:: 1 if language == "de" else 2]
    yield from (Example(known, language) for known in checker.evidence([PairToRead(*pair) for pair in pairs]))


def train(aligner: Aligner, engine: NmtEngine) -> None:
    checkers = {language: MeaningChecker(("en", language), aligner, engine) for language in ("de", "fr", "ro")}
    examples = [example for checker in checkers.values() for example in examples_of(checker)]
    fitted = weights.weights()
    fitted["source word"] = word_weights(examples, of_source=True)
    fitted["target word"] = word_weights(examples, of_source=False)
    tried: list[tuple[Example, list[Trial]]] = []
    for language, checker in checkers.items():
        own = [example for example in examples if example.language == language]
        tried += zip(own, checker.trials([example.evidence for example in own]), strict=True)
    save_guess_weights(tried)


def save_guess_weights(tried: Sequence[tuple[Example, list[Trial]]]) -> None:
    fitted = weights.weights()
    fitted |= {guess: guess_weights(guess, tried) for guess in Guess}
    worst = np.array([max((trial.probability for trial in trials), default=0) for _, trials in tried])
    is_right, is_twin = np.array([(not example.right, bool(example.twins)) for example, _ in tried]).T
    # The model knows Romanian too poorly to set the threshold for all.
    counts = np.array([example.language != "ro" for example, _ in tried])
    groups = zip((counts & is_right & is_twin, counts & ~is_twin), FALSE_ALARMS, strict=True)
    fitted["flags"] = {"from": round(max(float(np.quantile(worst[group], 1 - share)) for group, share in groups), 3)}
    weights.PATH.write_text(json.dumps(fitted, indent=1) + "\n", encoding="utf-8")
    print(f"Flagged among the wrong twins: {(worst[~is_right] >= fitted['flags']['from']).mean():.1%}")


if __name__ == "__main__":
    model = ensure(MODEL, trial_translation)
    with Aligner() as encoder, nmt_worker([model]) as worker:
        train(encoder, NmtEngine(worker, model))
