"""The CC0 training splits of MLQE-PE and of WMT21's critical errors, as words with labels."""

import gzip
import json
import re
import zlib
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

import numpy as np

PAIRS = ("en-de", "en-zh", "ro-en", "et-en", "ru-en", "ne-en", "si-en")
FAULTS = ("mistranslation", "omission", "addition", "detached")
_SCORES = ("da", "score", "hter", "model_score")
_HELD_OUT = 20  # one document in so many

_CLINGS_LEFT = re.compile(r"[.,;:!?%)\]”»]+|['’](s|t|re|ve|ll|d|m)|n['’]t")
_CLINGS_RIGHT = re.compile(r"[(\[„«$]")
_CHINESE = re.compile(r"[\u3000-\u9fff\uff00-\uffef]")


@dataclass
class Side:
    """A word begins with the space before it, if there is one. The sets hold the indices of labelled words."""

    language: str
    words: list[str]
    wrong: set[int] = field(default_factory=set)
    omitted: set[int] = field(default_factory=set)


@dataclass
class Example:
    """A label that is None is not known."""

    source: Side
    target: Side
    rating: float | None = None  # people's judgement, from 0 for perfect to 1
    edit_rate: float | None = None  # in standard deviations from the mean of its pair
    surprise: float | None = None  # minus the engine's log-probability, likewise
    critical: bool | None = None
    severity: float | None = None  # the least risk that injected errors deserve; 0 for a right translation
    fault: str | None = None
    corrected: "Example | None" = None
    links: list[tuple[int, int]] = field(default_factory=list)  # between words, in a right translation

    def reversed(self) -> "Example":
        links = [(other, one) for one, other in self.links]
        return replace(self, source=self.target, target=self.source, corrected=None, links=links)


@dataclass
class Corpus:
    rated: list[Example] = field(default_factory=list)
    critical: list[Example] = field(default_factory=list)
    right: list[Example] = field(default_factory=list)


def read_corpus(data: Path) -> Corpus:
    corpus = Corpus()
    for pair in PAIRS:
        rows = read_rows(data / f"mlqe-pe/{pair}.train.jsonl.gz")
        # Scores are normalised for each rater, which removes noise; this puts them back on the raters' scale.
        raw, score, edits, likelihood = np.array([[row[key] for key in _SCORES] for row in rows]).T
        ratings = 1 - np.polyval(np.polyfit(score, raw, 1), score) / 100
        edits = _standard(edits.clip(0, 1))
        if pair == "en-de":
            # Its raters agree at about 0.45, against 0.8 to 0.9 elsewhere, so the editors' work counts for most.
            ratings = (ratings + 3 * (ratings.mean() + 0.15 * edits)) / 4
        for row, rating, *standard in zip(rows, ratings.clip(0, 1), edits, _standard(-likelihood), strict=True):
            example = Example(*_sides(row), rating, *standard)
            if 0.85 < len(row["mt_tok"]) / len(row["pe"]) < 1.15 and 0.3 < rating < 0.7:
                example.fault = "mistranslation"
            if is_held_out(row):
                continue
            corpus.rated.append(example)
            # Editors left many faults in the worst drafts, and in those that they did not touch.
            if row["da"] >= (85 if row["hter"] == 0 else 50):
                source, target = example.source, example.target
                edited = Side(target.language, _spaced(row["pe"]))
                corpus.right.append(Example(Side(source.language, source.words), edited, severity=0))
                example.corrected = corpus.right[-1] if row["hter"] > 0.15 else None
    for row in read_rows(data / "wmt21-critical/en-de.train.jsonl.gz"):
        sides = Side("en", re.findall(r"\s*\S+", row["src"])), Side("de", _spaced(row["mt"]))
        corpus.critical.append(Example(*sides, critical=bool(row["critical"])))
    return corpus


def is_held_out(row: dict) -> bool:
    """For calibration, which needs drafts that the model has not seen."""
    return zlib.crc32(row["doc"].encode()) % _HELD_OUT == 0


def _standard(values: np.ndarray) -> np.ndarray:
    return ((values - values.mean()) / values.std()).clip(-3, 3)


def _sides(row: dict) -> list[Side]:
    return [
        Side(language, _cut(row[text], row[f"{text}_tok"]), {at for at, tag in enumerate(row[tags]) if tag == "1"})
        for language, text, tags in zip(row["lp"].split("-"), ("src", "mt"), ("src_tags", "tags"), strict=True)
    ]


def read_rows(path: Path) -> list[dict]:
    return [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]


def _cut(text: str, tokenised: str) -> list[str]:
    """The text, cut where its tokens end. The tokeniser changed some punctuation, which is then passed over."""
    ends = [0]
    for token in tokenised.split():
        found = text.find(token, ends[-1], ends[-1] + len(token) + 4)
        ends.append(found + len(token) if found >= 0 else ends[-1])
    return [text[start:end] for start, end in pairwise([*ends[:-1], len(text)])]


def _spaced(tokenised: str) -> list[str]:
    """Tokens, spaced as they would be typed."""
    words, previous, in_quotes = [], "", False
    for token in tokenised.replace(" @-@ ", "-").split():
        clings = _CLINGS_LEFT.fullmatch(token) or _CLINGS_RIGHT.fullmatch(previous)
        clings = clings or (in_quotes and '"' in (token, previous)) or _CHINESE.search(previous[-1:] + token[0])
        in_quotes ^= token == '"'
        words.append(token if clings else f" {token}")
        previous = token
    return words
