"""NMT drafts that follow a memory and a glossary: t5-base, the balanced preset, on dev data.

Memory: each tm-* set's train split is the memory. A job is a seeded sample of 100 dev segments of up to 50 words, with
a match or without, and is translated with and without the memory. The figures on matched segments take each set's first
35 matches of 50 to 99%, by the product's own score. Changes: remembered sources get one negation, antonym, number or
name changed, and a draft carries the change if it has the new number or name, a negation, or a known translation of the
antonym.

Terms: a seeded sample of each English-source set is translated with a glossary of its rows' terms, in which a source
term that the sample translates in several ways keeps its commonest translation. Only rows with that translation count.
A term is used if each of its words, less its last two letters if it is long, is in the draft: no matcher of the
product's is involved. The large glossary adds 20,000 made-up terms and TICO-19's.

Speeds are with the models loaded. Pass a factor to scale the samples: python -m benchmarks.adaptation 3
"""

import csv
import os
import random
import re
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import sacrebleu

from benchmarks.figures import Figure, show
from dragoman.pipeline.job import Job, Segment
from dragoman.pipeline.pipeline import Pipeline
from dragoman.pipeline.references import references
from dragoman.text.tagged import Text
from tests.support import CACHE, MODELS, T5_BASE, shared_rows

MEMORIES = [
    *(f"tm-{name}/en-{language}" for name in ("postgres", "gnome-help", "manpages") for language in ("de", "fr")),
    "tm-python-docs/en-fr", "tm-emea-jrc/medical.en-de", "tm-emea-jrc/law.en-de",
]  # fmt: skip
TERMS = [
    *(f"terms-dinu/{name}.en-de" for name in ("iate414", "iate581", "wikt727", "wikt975")),
    "terms-sap/en-de", "terms-sap/en-fr", "terms-wmt21/en-fr",
]  # fmt: skip
SOFTWARE = "tm-postgres"  # the other memories are prose
BANDS = [(50, 69), (70, 84), (85, 99)]
NEGATION = r"\b(nicht|kein\w*|ne|n['’]\w+|pas|impossible|aucun\w*)\b"
ANTONYMS = {
    "enable": ("disable", r"deaktiv|abschalt|\baus\b|ausschalt|désactiv"),
    "open": ("close", r"schlie|geschloss|ferm"),
    "maximum": ("minimum", r"minim|mindest"),
    "before": ("after", r"\bnach|après"),
    "first": ("last", r"letzt|derni"),
    "add": ("remove", r"entfern|lösch|supprim|retir|enlev"),
    "left": ("right", r"recht|droit"),
}


class Drafting:
    """Drafts of some sources, and the seconds that they took."""

    def __init__(self, language, memories=(), glossaries=()):
        self.job, self.files = Job("en", language, models=(T5_BASE,)), (memories, glossaries)

    def draft(self, sources):
        with references(*self.files, ("en", self.job.target_language)) as found, Pipeline(self.job, *found) as pipeline:
            list(pipeline.draft([Segment(Text.parse("The <1>models</1> are now loaded."))]))
            started = time.perf_counter()
            drafts = dict(pipeline.draft([Segment(Text(source)) for source in sources]))
            return [drafts[index] for index in range(len(sources))], time.perf_counter() - started


def table(path, language, pairs):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows([("en", language), *pairs])
    return str(path)


def chrf(rows, side):
    return sacrebleu.corpus_chrf([row[side] for row in rows], [[row["ref"] for row in rows]]).score


def drafted(rows, side, drafting):
    drafts, seconds = drafting.draft([row["src"] for row in rows])
    for row, draft in zip(rows, drafts, strict=True):
        row[side] = draft.target.plain if draft.target else ""
    return seconds


def changed(row):
    """The source with one change of each kind that fits it, and what a draft must then match."""
    source, target = row["src"], row["ref"]
    if not re.search(NEGATION, target) and (verb := re.search(r"\b(is|are|will|must|should)\b(?! not)", source)):
        yield "negation", f"{source[: verb.end()]} not{source[verb.end() :]}", NEGATION
    for word, (opposite, pattern) in ANTONYMS.items():
        if len(re.findall(rf"\b{word}\b", source)) == 1 and not re.search(pattern, target.lower()):
            yield "antonym", re.sub(rf"\b{word}\b", opposite, source), pattern
    if (number := re.search(r"(?<= )\d{2,4}(?= )", source)) and number[0] in target and "637" not in target:
        yield "number", f"{source[: number.start()]}637{source[number.end() :]}", "637"
    if (name := re.search(r"(?<=[a-z] )[A-Z][a-z]{4,}\b", source)) and name[0] in target:
        yield "name", source.replace(name[0], "Marlow"), "marlow"


def memory_name(name):
    """Imported once into a library that is kept."""
    from dragoman.library.database import Library
    from dragoman.memory import store
    from dragoman.memory.importing import import_memory

    with Library() as library, tempfile.TemporaryDirectory() as scratch:
        memory = store.find_memory(library, name) or store.create_memory(library, name)
        if not store.contents(library, memory.id):
            pairs = [(row["src"], row["ref"]) for row in shared_rows(f"{name}.train")]
            import_memory(library, memory.id, Path(table(Path(scratch, "memory.csv"), name[-2:], pairs)))
    return name


def is_fuzzy_match(row):
    return 50 <= row["score"] < 100


def whole_job_gain(name, rows):
    share = sum(row["score"] >= 50 for row in rows) / len(rows)
    gain = chrf(rows, "ours") - chrf(rows, "plain")
    return Figure(f"{name}, whole job of {len(rows)}, {share:.0%} matched: chrF over plain", gain)


def with_memory(scale):
    jobs, matched, others, carried, seconds = defaultdict(list), [], [], defaultdict(list), Counter()
    for name in MEMORIES:
        language, memory = name[-2:], [memory_name(name)]
        rows = [row for row in shared_rows(f"{name}.dev") if len(row["src"].split()) <= 50]
        random.Random(0).shuffle(rows)
        with references(memory, [], ("en", language)) as (memories, _):
            for row in rows:
                best = next(iter(memories.search(Text(row["src"]), minimum=50, limit=1)), None)
                row["score"], row["match"] = (best.score, best.stored_target.plain) if best else (0, "")
        # The job gives the speed. Further matched rows only make the bands large enough.
        job = rows[: int(100 * scale)]
        here = [row for row in rows if is_fuzzy_match(row)][: int(35 * scale)]
        more = here[sum(map(is_fuzzy_match, job)) :]
        for side, drafting in (("plain", Drafting(language)), ("ours", Drafting(language, memory))):
            seconds[side] += drafted(job, side, drafting)
            drafted(more, side, drafting)
        yield whole_job_gain(name, job)
        jobs["software messages" if name.startswith(SOFTWARE) else "prose"] += job
        for side in ("plain", "match"):
            yield Figure(f"{name}, {len(here)} matches: chrF over {side}", chrf(here, "ours") - chrf(here, side))
        matched += here
        others += [row for row in job if row["score"] < 50]

        remembered = [row for row in shared_rows(f"{name}.train") if 6 <= len(row["src"].split()) <= 20]
        kinds = defaultdict(list)
        for row in random.Random(0).sample(remembered, min(1500, len(remembered))):
            for kind, *change in changed(row):
                kinds[kind].append((kind, *change))
        changes = [change for found in kinds.values() for change in found[: int(4 * scale)]]
        drafts, _ = Drafting(language, memory).draft([source for _, source, _ in changes])
        for (kind, _, pattern), draft in zip(changes, drafts, strict=True):
            carried[kind].append(bool(re.search(pattern, draft.target.plain.lower())))

    for kind, rows in jobs.items():
        yield whole_job_gain(f"All {kind}", rows)
    yield Figure(f"All {len(matched)} matches of 50-99%: chrF", chrf(matched, "ours"))
    yield Figure("  over plain NMT", chrf(matched, "ours") - chrf(matched, "plain"), at_least=12)
    yield Figure("  over the match as it is", chrf(matched, "ours") - chrf(matched, "match"), at_least=5)
    for low, high in BANDS:
        band = [row for row in matched if low <= row["score"] <= high]
        better = max(chrf(band, "plain"), chrf(band, "match"))
        yield Figure(
            f"  {low}-{high}% ({len(band)}): over the better of the two", chrf(band, "ours") - better, at_least=-1
        )
    yield Figure(
        f"{len(others)} without a match: chrF over plain", chrf(others, "ours") - chrf(others, "plain"), at_least=0
    )
    for kind, results in carried.items():
        yield Figure(f"Changed {kind} carried, of {len(results)}", 100 * sum(results) / len(results), "%")
    everything = [result for results in carried.values() for result in results]
    yield Figure("Changes carried", 100 * sum(everything) / len(everything), "%", at_least=95)
    yield Figure("Speed with a memory, as a share of plain", seconds["plain"] / seconds["ours"], at_least=0.5)


def is_used(term, draft):
    words = re.findall(r"\w+", term.lower())
    return all(
        (word[:-2] if len(word) > 5 else word) in draft.lower() for word in words if len(word) > 2 or len(words) == 1
    )


def with_terms(scale):
    everything, seconds = [], Counter()
    for name in TERMS:
        language = name[-2:]
        rows = [row for row in shared_rows(f"{name}.dev")[::2] if row["terms"] and len(row["src"].split()) <= 50]
        rows = random.Random(0).sample(rows, min(len(rows), int(30 * scale)))
        senses = defaultdict(Counter)
        for term in (term for row in rows for term in row["terms"]):
            senses[term["src"].lower()][term["tgt"]] += 1
        glossary = {source: targets.most_common(1)[0][0] for source, targets in senses.items()}
        letters = random.Random(0)
        filler = [("".join(letters.choices("bcdfgklmnprstaeiou", k=9)), f"Wort{number}") for number in range(20_000)]
        filler += [(row["src"], row["tgt"]) for row in shared_rows(f"tico19/glossary.en-{language}")]
        with tempfile.TemporaryDirectory() as scratch:
            own = table(Path(scratch, "own.csv"), language, glossary.items())
            large = [own, table(Path(scratch, "large.csv"), language, filler)]
            for side, glossaries in (("plain", []), ("ours", [own]), ("large", large)):
                seconds[side] += drafted(rows, side, Drafting(language, [], glossaries))
        for row in rows:
            row["wanted"] = [term["tgt"] for term in row["terms"] if glossary[term["src"].lower()] == term["tgt"]]
        yield Figure(f"{name}: terms used", used(rows, "ours"), "%")
        yield Figure(f"{name}: chrF over plain", chrf(rows, "ours") - chrf(rows, "plain"))
        everything += rows
    yield Figure(
        f"All {sum(len(row['wanted']) for row in everything)} terms: used by plain NMT", used(everything, "plain"), "%"
    )
    for side, name in (("ours", "its glossary"), ("large", "a large glossary")):
        yield Figure(f"With {name}: terms used", used(everything, side), "%", at_least=98)
        yield Figure("  chrF over plain", chrf(everything, side) - chrf(everything, "plain"), at_least=0)
        yield Figure("  speed as a share of plain", seconds["plain"] / seconds[side], at_least=0.5)
    lines = (
        f"{row['wanted']}\n{row['src']}\n{row['plain']}\n{row['ours']}\n"
        for row in everything
        if used([row], "plain") < 100
    )
    (CACHE / "term-repairs.txt").write_text("\n".join(lines), encoding="utf-8")


def used(rows, side):
    found = [is_used(term, row[side]) for row in rows for term in row["wanted"]]
    return 100 * sum(found) / len(found) if found else 100


def measure(scale: float = 1) -> Iterator[Figure]:
    os.environ |= {"DRAGOMAN_HOME": str(CACHE / "adaptation"), "DRAGOMAN_MODELS": str(MODELS)}
    yield from with_memory(scale)
    yield from with_terms(scale)


if __name__ == "__main__":
    show(measure(*map(float, sys.argv[1:])))
