"""A client's files at any size, from text that no part of Dragoman's speed was tuned on.

The sentences are MLQE-PE's Wikipedia sources with their German post-edits. Where they run out, they come again with
a fifth of their words exchanged. A third of the document's sentences have a match in the memory.
"""

import csv
import itertools
import random
from collections import Counter
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import escape

from benchmarks.format_files import docx
from tests.projects.jobs import xliff
from tests.support import CACHE, shared_rows


class Size(NamedTuple):
    name: str
    words: int
    entries: int
    terms: int


SMALL = Size("small", 1_000, 2_000, 50)
USUAL = Size("usual", 10_000, 20_000, 500)
LARGE = Size("large", 100_000, 200_000, 5_000)


def grown(pairs, chance):
    vocabularies = [" ".join(side).split() for side in zip(*pairs, strict=True)]

    def varied(text, vocabulary):
        first, *middle, last = text.split()
        exchanged = (chance.choice(vocabulary).strip(".") if chance.random() < 0.2 else word for word in middle)
        return " ".join([first, *exchanged, last])

    yield from pairs
    for pair in itertools.cycle(pairs):
        yield tuple(map(varied, pair, vocabularies))


def client_files(size: Size) -> Path:
    """A folder: manual and handbuch as .docx and .txt, the two as translated.xlf, memory.tmx and terms.csv."""
    folder = CACHE / "client-job" / size.name
    if (folder / "terms.csv").exists():
        return folder
    folder.mkdir(parents=True, exist_ok=True)
    chance = random.Random(0)
    pairs = [(row["src"], row["pe"]) for row in shared_rows("mlqe-pe/en-de.train")]
    pairs = [pair for pair in pairs if min(len(side.split()) for side in pair) > 5]
    known = list(itertools.islice(grown(pairs[:3000], chance), size.entries))
    new, document, words = grown(pairs[3000:], chance), [], 0
    while words < size.words:
        document.append(next(new) if len(document) % 3 else chance.choice(known))
        if len(document) % 6 == 1:
            document[-1] = tuple(text.replace(" ", " also ", 1) for text in document[-1])
        words += len(document[-1][0].split())
    for name, side in zip(("manual", "handbuch"), zip(*document, strict=True), strict=True):
        (folder / f"{name}.docx").write_bytes(docx(list(_paragraphs(side))))
        (folder / f"{name}.txt").write_text("\n".join(side) + "\n", encoding="utf-8")
    units = (("", escape(source), f"<target>{escape(target)}</target>") for source, target in document)
    (folder / "translated.xlf").write_text(xliff(*units), encoding="utf-8")
    unit = '<tu><tuv xml:lang="en"><seg>{}</seg></tuv><tuv xml:lang="de"><seg>{}</seg></tuv></tu>\n'
    body = "".join(unit.format(*map(escape, pair)) for pair in known)
    tmx = f'<tmx version="1.4"><header srclang="en"/><body>\n{body}</body></tmx>'
    (folder / "memory.tmx").write_text(tmx, encoding="utf-8")
    with (folder / "terms.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("en", "de"), *_terms(pairs, size.terms)])
    return folder


def _paragraphs(sentences):
    """Of three sentences, with two words in bold."""
    for start in range(0, len(sentences), 3):
        words = " ".join(sentences[start : start + 3]).split()
        yield " ".join(words[:2]) + " ", " ".join(words[2:4]), " " + " ".join(words[4:])


def _terms(pairs, count):
    """Long words, each with the noun that most surely stands across from it, by Dice. The surest pairs come first."""
    together, words, nouns = {}, Counter(), Counter()
    for source, target in pairs:
        found = sorted({word for word in target.split()[1:] if word.istitle() and word.isalpha()})
        nouns.update(found)
        for word in dict.fromkeys(source.split()):
            if len(word) > 5 and word.isalpha() and word.islower():
                words[word] += 1
                together.setdefault(word, Counter()).update(found)

    def sureness(pair):
        word, noun = pair
        return together[word][noun] > 1, 2 * together[word][noun] / (words[word] + nouns[noun]), together[word][noun]

    best = (max(((word, noun) for noun in seen), key=sureness) for word, seen in together.items() if seen)
    return sorted(best, key=sureness, reverse=True)[:count]
