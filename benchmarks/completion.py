"""Completion while typing: a simulated translator types references, with t5-base and the window's own code.

The samples are seeded: 5 segments of up to 50 words from each of NTREX's en-de, en-fr and en-ro and tm-gnome-help's
en-de and en-fr. They have odd ids; the work was developed on even ones. The help has its train split as the memory, and
its markup as tags. The news has no memory, and the earlier references of its document as confirmed segments.

The translator takes the rest where all of it is right, else a word that is right, else types one character. A right
word with an unwanted space after it is taken and the space deleted. Every key counts, against one for each character
and tag of the reference; a chord is one key on both sides. They wait for the grey text, and never look away from it.

The first words are timed from each question to its first answer, against the time of drafting that segment without
scoring its risk. Pass a factor to scale the samples: python -m benchmarks.completion 3
"""

import os
import random
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median, quantiles

from benchmarks.figures import Figure, show
from benchmarks.tags import parse
from dragoman.assistance.completion import LEAST_MATCH, Completer, translators_for_typing
from dragoman.assistance.suggestions import InlineSuggestion, first_word
from dragoman.pipeline.job import Job, Segment
from dragoman.pipeline.pipeline import Pipeline
from dragoman.pipeline.references import references
from dragoman.text.spans import Spans
from dragoman.text.tagged import Text
from tests.support import MODELS, T5_BASE, shared_rows

SETS = {"ntrex": ("de", "fr", "ro"), "tm-gnome-help": ("de", "fr")}
SAMPLE = 5


@dataclass
class Tally:
    keys: int = 0
    characters: int = 0
    waits: list[float] = field(default_factory=list)
    shares: list[float] = field(default_factory=list)  # each wait, over the time of drafting its segment
    followed: list[float] = field(default_factory=list)  # the seconds for keys that needed no model

    @property
    def saved(self):
        return 100 * (1 - self.keys / self.characters)


def keys_in(text):
    return [str(atom) for atom in Spans(text).atoms]


def type_out(reference, completer, drafts):
    """The keys pressed, the wait for each first answer, and the time for each key that followed the grey text."""
    following, wanted, atoms = InlineSuggestion(), keys_in(reference), Spans(reference).atoms
    following.drafts, answers, latest = drafts, None, None
    at, keys, waits, followed = 0, 0, [], []
    while at < len(wanted):
        typed, started = Text.of(atoms[:at]), time.perf_counter()
        if following.asks(typed):
            if answers:
                answers.close()
            answers = completer.complete(typed)
            following.take(latest := next(answers))
            waits.append(time.perf_counter() - started)
        elif following.rest(typed).plain:
            followed.append(time.perf_counter() - started)
        # They read on as long as it is right.
        if latest and not latest.is_whole and reference.plain.startswith(latest.text.plain):
            while not latest.is_whole and reference.plain.startswith(latest.text.plain):
                following.take(latest := next(answers))
            continue
        rest = following.rest(typed)
        word = keys_in(first_word(rest))
        ways = [(keys_in(rest), 1), (word, 1), (word[:-1] if word[-1:] == [" "] else [], 2), (wanted[at : at + 1], 1)]
        taken, cost = next((way, cost) for way, cost in ways if len(way) >= cost and wanted[at : at + len(way)] == way)
        at, keys = at + len(taken), keys + cost
    if answers:
        answers.close()
    return keys, waits, followed


def tagged(row):
    """The reference's tags take the numbers of the source's with the same name, in order."""
    source, reference = parse(row["src"]), parse(row["ref"])
    unused, numbers = list(dict.fromkeys((tag.label, tag.number) for tag in source.tags)), {}
    for label, number in dict.fromkeys((tag.label, tag.number) for tag in reference.tags):
        same = next((one for one in unused if one[0] == label), None)
        numbers[number] = unused.pop(unused.index(same))[1] if same else 1000 + number
    return source, Text(reference.plain, tuple(tag._replace(number=numbers[tag.number]) for tag in reference.tags))


def memory_file(name, language, folder):
    from benchmarks.adaptation import table

    rows = shared_rows(f"{name}/en-{language}.train")
    return table(Path(folder, "memory.csv"), language, [[text.spaced() for text in tagged(row)] for row in rows])


def typed_sample(name, language, size, parity=1, model=T5_BASE):
    """For each segment: its reference, what type_out gives, and the time of drafting it."""
    rows = shared_rows(f"{name}/en-{language}.dev")
    fitting = [row for row in rows if row["id"] % 2 == parity and len(row["src"].split()) <= 50]
    with tempfile.TemporaryDirectory() as folder:
        files = [] if name == "ntrex" else [memory_file(name, language, folder)]
        with (
            references(files, [], ("en", language)) as (memories, _),
            Pipeline(Job("en", language, models=(model,)), memories, scoring=False) as pipeline,
        ):
            models, warming = pipeline.models, Text.parse("The <1>models</1> are now loaded.")
            legs = translators_for_typing(models)
            list(Completer(models, legs, warming).complete(Text()))
            list(pipeline.draft([Segment(warming)]))
            for row in random.Random(f"{name} {language}").sample(fitting, size):
                source, reference = tagged(row) if files else (Text(row["src"]), Text(row["ref"]))
                started = time.perf_counter()
                ((_, draft),) = pipeline.draft([Segment(source)])
                drafting = time.perf_counter() - started
                matches = memories.search(source, minimum=LEAST_MATCH) if memories else []
                earlier = [one["ref"] for one in rows[: rows.index(row)] if one["doc"] == row["doc"] and not files]
                completer = Completer(models, legs, source, matches, earlier)
                yield reference, type_out(reference, completer, [draft.target] if draft.target else []), drafting


def measure(scale: float = 1) -> Iterator[Figure]:
    os.environ.setdefault("DRAGOMAN_MODELS", str(MODELS))
    tallies = defaultdict(Tally)
    for name, languages in SETS.items():
        for language in languages:
            for reference, (keys, waits, followed), drafting in typed_sample(name, language, round(SAMPLE * scale)):
                for tally in (tallies[name], tallies["both sets"]):
                    tally.keys, tally.characters = tally.keys + keys, tally.characters + len(Spans(reference).atoms)
                    tally.waits += waits
                    tally.shares += [wait / drafting for wait in waits]
                    tally.followed += followed
        yield Figure(
            f"Keystrokes saved, {name} ({tallies[name].characters:,} characters)", tallies[name].saved, "%", 45
        )
    pooled = tallies["both sets"]
    yield Figure("Keystrokes saved, both sets", pooled.saved, "%", at_least=45)
    yield Figure(f"First words, median of {len(pooled.waits)} questions", 1000 * median(pooled.waits), "ms")
    yield Figure("First words, over the time of drafting the segment: median", median(pooled.shares), at_most=0.333)
    yield Figure("The same: 90th percentile", quantiles(pooled.shares, n=10)[-1])
    within = sum(share <= 1 / 3 for share in pooled.shares) / len(pooled.shares)
    yield Figure("Questions answered within a third of that time", 100 * within, "%")
    yield Figure("Grey text while the typing follows it, slowest key", 1000 * max(pooled.followed), "ms")


if __name__ == "__main__":
    show(measure(*map(float, sys.argv[1:])))
