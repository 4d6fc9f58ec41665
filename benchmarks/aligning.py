"""Aligning past translations: NTREX's documents, one after another, with a tenth of the sentences merged or dropped.

A twentieth of the lines are dropped from one side, and a twentieth run into the next on one side, with a comma for the
full stop so that no splitter parts them again. F1 is strict: a pair is right only with just the right sentences on
both sides. "Given sentences" are NTREX's lines, with no paragraphs. "Files" are a Word document and a web page, with
paragraphs of about two lines, read and split by Dragoman, with the languages detected. A line with no stop, such as a
heading, ends its paragraph. There a line may be several sentences, and its pairs are right if together they hold all of
it and nothing else; two lines that the splitter leaves as one count as wrong.

The weights were chosen on German, Chinese, Hebrew and ciphered German; the figures are for the other languages.
"Unknown to the encoder" is French in a cipher, which leaves lengths, digits and punctuation.
Time is that of whole runs on files of PostgreSQL's messages, a paragraph each, which are all different but much alike.
"""

import html
import os
import random
import tempfile
import time
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from statistics import harmonic_mean, mean
from typing import NamedTuple

import docx

from benchmarks.figures import Figure, show
from dragoman.alignment.aligner import Aligner
from dragoman.bitext.aligning import align_files, pairs_of, rows_of
from dragoman.bitext.documents import Sentence, SplitDocument
from dragoman.bitext.pairs import AlignedPair, PairState
from dragoman.text.tagged import Text
from tests.support import MODELS, shared_rows

LANGUAGES = ("fr", "ro", "ru", "ja", "ar")
TARGET = 0.97
STOPS, QUOTES = ".。!?！？؟", '"”»“」 \u00a0'
CIPHER = {ord(letter): 0x13A0 + at for at, letter in enumerate("abcdefghijklmnopqrstuvwxyzàâçèéêîôùû")}


class Line(NamedTuple):
    text: str
    group: int  # lines of a group translate each other
    paragraph: int


class Score(NamedTuple):
    f1: float
    doubtful: float  # the share of the pairs
    misleading: float  # the share of the sure pairs that have too much or too little on one side


def damaged(rows: list[dict], seed: int, share: float = 0.1) -> tuple[list[Line], list[Line]]:
    dice, sides, paragraph, at = random.Random(seed), ([], []), 0, 0
    while at < len(rows):
        is_closed = all(rows[at - 1][side].rstrip(QUOTES).endswith(tuple(STOPS)) for side in ("src", "ref"))
        paragraph += dice.random() < 0.4 or not is_closed or rows[at]["doc"] != rows[at - 1]["doc"]
        throw, side = dice.random() / share, dice.randrange(2)
        taken = rows[at : at + 1 + (0.5 <= throw < 1)]
        texts = [[row["src"] for row in taken], [row["ref"] for row in taken]]
        if throw < 0.5:
            texts[side] = []
        elif len(taken) == 2:
            texts[side] = [texts[side][0].rstrip(STOPS + QUOTES) + ", " + texts[side][1]]
        for lines, own in zip(sides, texts, strict=True):
            lines += [Line(text, at, paragraph) for text in own]
        at += len(taken)
    return sides


def scored(pairs: list[AlignedPair], sides: tuple[list[Line], list[Line]]) -> Score:
    rows = list(zip(pairs, *(groups_of(pairs, side, lines) for side, lines in enumerate(sides)), strict=True))
    torn = {group for _, one, other in rows if one != other for group in one | other}
    spoilt = torn | {group for _, one, _ in rows if len(one) > 1 for group in one}
    true = {line.group for line in sides[0]} & {line.group for line in sides[1]}
    paired = [(pair.state, one | other) for pair, one, other in rows if one and other]
    precision, recall = mean(not groups & spoilt for _, groups in paired), len(true - spoilt) / len(true)
    sure = [groups for state, groups in paired if state is PairState.SURE]
    return Score(
        harmonic_mean([precision, recall]), 1 - len(sure) / len(paired), mean(bool(each & torn) for each in sure)
    )


def groups_of(pairs: list[AlignedPair], side: int, lines: list[Line]) -> Iterator[set[int]]:
    """For each row, those that its characters belong to."""
    owners = [line.group for line in lines for _ in "".join(line.text.split())]
    whole, start = "".join("".join(line.text.split()) for line in lines), 0
    for pair in pairs:
        letters = "".join("".join(text.plain.split()) for text in pair.cells[side])
        start = start if whole.startswith(letters, start) else whole.index(letters)  # else it was found out of order
        yield set(owners[start : start + len(letters)])
        start += len(letters)


def given(sides: tuple[list[Line], list[Line]], language: str, aligner: Aligner) -> list[AlignedPair]:
    documents = [
        SplitDocument(tag, [Sentence(Text(line.text), False) for line in lines])
        for tag, lines in zip(("en", language), sides, strict=True)
    ]
    return list(rows_of(pairs_of(*documents, aligner), *documents))


def write_files(sides: tuple[list[Line], list[Line]], folder: Path) -> tuple[Path, Path]:
    source, target = (
        [" ".join(line.text for line in lines) for _, lines in groupby(side, lambda line: line.paragraph)]
        for side in sides
    )
    document = docx.SplitDocument()
    for paragraph in source:
        document.add_paragraph(paragraph)
    document.save(folder / "source.docx")
    (folder / "target.html").write_text("".join(f"<p>{html.escape(each)}</p>\n" for each in target), "utf-8")
    return folder / "source.docx", folder / "target.html"


def accuracy(folder: Path) -> Iterator[Figure]:
    cases = {language: shared_rows(f"ntrex/en-{language}.dev") for language in LANGUAGES}
    scores = []
    with Aligner() as aligner:
        for seed, (language, rows) in enumerate(cases.items()):
            sides = damaged(rows, seed)
            yield Figure(
                f"F1, en-{language}, given sentences", scored(given(sides, language, aligner), sides).f1, "", TARGET
            )
            scores.append(scored(align_files(*write_files(sides, folder)).pairs, sides))
            yield Figure(f"F1, en-{language}, files", scores[-1].f1, "", TARGET)
        yield Figure("Pairs marked doubtful, files", 100 * mean(score.doubtful for score in scores), "%")
        yield Figure("Sure pairs with too much or too little, files", 100 * mean(it.misleading for it in scores), "%")
        sides = damaged([row | {"ref": row["ref"].lower().translate(CIPHER)} for row in cases["fr"]], 0)
        yield Figure("F1, unknown to the encoder, given sentences", scored(given(sides, "chr", aligner), sides).f1)


def speed(folder: Path) -> Iterator[Figure]:
    rows = [row | {"doc": at} for at, row in enumerate(shared_rows("tm-postgres/en-fr.train"))]
    source, target = damaged(rows[:6000], 0)
    seconds = []
    for name, sides in {
        "600 messages": damaged(random.Random(0).sample(rows[:6000], 600), 0),
        "6,000 messages": (source, target),
        "6,000 messages, 2,000 in a row untranslated": (source, target[:1500] + target[3500:]),
    }.items():
        paths, start = write_files(sides, folder), time.perf_counter()
        pairs = align_files(*paths).pairs
        seconds.append(time.perf_counter() - start)
        yield Figure(f"Time, {name}", seconds[-1], "s")
        yield Figure(f"F1, {name}", scored(pairs, sides).f1)
    yield Figure("Time for ten times the length", seconds[1] / seconds[0], "times", at_most=12)


def measure() -> Iterator[Figure]:
    os.environ.setdefault("DRAGOMAN_MODELS", str(MODELS))
    with tempfile.TemporaryDirectory() as folder:
        yield from accuracy(Path(folder))
        yield from speed(Path(folder))


if __name__ == "__main__":
    show(measure())
