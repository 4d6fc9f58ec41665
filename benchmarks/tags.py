"""Tag placement: a source's tags are put on its human translation, from which the translator's tags were removed.

A pair counts if it lies inside a sentence: it holds a word of the source, but not all of them. It is right if it
holds exactly the characters that are letters or digits which the translator's pair holds, at the same place. Pairs
are matched by their element's name, as salesforce-xml has no ids and markup-tags numbers each side in its own order.
The placer's constants were chosen on those sets' even rows, on GNOME help's train split and on terms-wmt21, so the odd
rows are also reported alone. GNOME help's dev split counts where the translation has the same elements as the source.
"""

import html
import os
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from benchmarks.figures import Figure, show
from dragoman.alignment.aligner import Aligner
from dragoman.alignment.tags import Placement, place_tags
from dragoman.text.tagged import Tag, TagKind, Text
from tests.support import MODELS, shared_rows

SETS = {
    "markup-tags": (95, ["eurlex.en-de", "eurlex.en-fr", "glossary.en-de", "glossary.en-fr"]),
    "salesforce-xml": (90, ["en-de", "en-fr", "en-ja", "en-ru", "en-zh"]),
    "tm-gnome-help": (None, ["en-de", "en-fr"]),
}


class Verdict(NamedTuple):
    row: int
    right: bool
    doubtful: bool


def parse(markup: str) -> Text:
    """A pair's label is its element's name."""
    parts, opened = [], []
    for number, part in enumerate(re.split(r"(<[^<>]*>)", markup)):
        if number % 2 == 0:
            parts.append(html.unescape(part))
        elif part.startswith("</"):
            parts.append(opened.pop().as_kind(TagKind.CLOSE))
        elif part.endswith("/>"):
            parts.append(Tag(TagKind.ANCHOR, number, part))
        else:
            opened.append(Tag(TagKind.OPEN, number, part.strip("<>").split()[0]))
            parts.append(opened[-1])
    return Text.of(parts)


def extents(text: Text) -> dict[int, tuple[str, int, int]]:
    """For each pair, its label and how many letters and digits come before each of its ends."""
    found = {}
    for tag in text.tags:
        if tag.is_paired:
            found[tag.number] = *found.get(tag.number, [tag.label]), sum(map(str.isalnum, text.plain[: tag.offset]))
    return found


def judge(row: int, source: Text, reference: Text, placement: Placement) -> Iterator[Verdict]:
    letters = sum(map(str.isalnum, source.plain))
    wanted, placed = Counter(extents(reference).values()), extents(placement.text)
    for number, (_, start, end) in extents(source).items():
        if 0 < end - start < letters:
            yield Verdict(row, wanted[placed[number]] > 0, number in placement.doubtful)
            wanted[placed[number]] -= 1


def verdicts(name: str, aligner: Aligner) -> list[Verdict]:
    texts = [(parse(row["src"]), parse(row["ref"])) for row in shared_rows(f"{name}.dev")]
    if "gnome" in name:
        texts = [pair for pair in texts if len({tuple(sorted(tag.label for tag in text.tags)) for text in pair}) == 1]
    placements = place_tags([(source, Text(reference.plain)) for source, reference in texts], aligner)
    return [verdict for row, pair in enumerate(texts) for verdict in judge(row, *pair, placements[row])]


def percent(flags: list[bool]) -> float:
    return 100 * sum(flags) / len(flags)


def measure() -> Iterator[Figure]:
    os.environ.setdefault("DRAGOMAN_MODELS", str(MODELS))
    everything = []
    with Aligner() as aligner:
        for corpus, (target, files) in SETS.items():
            pooled = []
            for file in files:
                found = verdicts(f"{corpus}/{file}", aligner)
                yield Figure(f"Tags right: {corpus} {file}, {len(found)} pairs", percent([v.right for v in found]), "%")
                pooled += found
            yield Figure(f"Tags right: {corpus}, all", percent([v.right for v in pooled]), "%", at_least=target)
            yield Figure(f"Tags right: {corpus}, odd rows", percent([v.right for v in pooled if v.row % 2]), "%")
            everything += pooled
    yield Figure(
        "Misplaced pairs that are marked doubtful", percent([v.doubtful for v in everything if not v.right]), "%"
    )
    yield Figure("Right pairs that are marked doubtful", percent([v.doubtful for v in everything if v.right]), "%")


if __name__ == "__main__":
    show(measure())
