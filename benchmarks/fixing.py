"""What an LLM's fixes, rewrites and corrections of typos are worth, with the tiny models that the tests have.

Fixes: seeded samples of translations that the checks or the risk model flag, scored against the right translation.
- Real machine translations into German with their post-edits (mlqe-pe), for Gemma 3 270M, which only translates.
- People's translations into German (NTREX) with one number changed, for Gemma too.
- Translations into English with one error put in (demetr, from German and French), for SmolLM2 135M, which is told it.
Rewrites: SmolLM2 is asked to shorten right translations from demetr.
Typos: one word in eight of NTREX sentences gets a slip of the keys, and t5-small translates them, with and without
SmolLM2's corrections. All the clean sentences go through the corrector too, and what it changes is listed.
Sentences have at most 25 words. It needs a dictionary for English.

Prompts and margins were chosen on the even rows of each set. This measures the odd ones.
Pass a factor to scale the samples: python -m benchmarks.fixing 3
"""

import os
import random
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace

import regex
import sacrebleu

from benchmarks.figures import Figure, show
from dragoman.assistance.revising import Proposal, Reviser
from dragoman.assistance.rewrite_goals import REWRITE_GOALS, RewriteStyle
from dragoman.assistance.versions import TranslationToChange, VersionChecker
from dragoman.pipeline import rounds
from dragoman.pipeline.drafts.correcting import TypoCorrector
from dragoman.pipeline.job import EngineChoice, Job, Preset, Segment
from dragoman.pipeline.pipeline import Pipeline
from dragoman.quality.checks import most_worth_fixing
from dragoman.text.tagged import Text
from tests import llms
from tests.support import MODELS, T5_SMALL, shared_rows

HALF = slice(1, None, 2)
NUMBER = regex.compile(r"\d+")
KEYS = "qwertyuiop asdfghjkl zxcvbnm"


def sample(name, keep=lambda row: True):
    rows = [row for row in shared_rows(name)[HALF] if len(row["src"].split()) <= 25 and keep(row)]
    return random.Random(1).sample(rows, len(rows))


def chrf(texts, references):
    return sacrebleu.corpus_chrf(texts, [references]).score


def flagged(models, triples, size):
    """Each with the finding that a translator would ask about, and its right translation."""
    found = []
    for source, target, right in triples:
        vetter = VersionChecker(TranslationToChange(Text(source), Text(target)), models.checker, models.scorer)
        ((_, version),) = rounds.run([vetter.scored(vetter.checked(Text(target)))])
        if version.errors or version.score.flagged:
            found.append((vetter.subject, most_worth_fixing([*version.findings, *version.score.findings]), right))
        if len(found) == size:
            break
    return found


def fixes(title, job, triples, size):
    with Pipeline(job) as pipeline:
        cases = flagged(pipeline.models, triples, size)
        started = time.monotonic()
        outcomes = dict(Reviser(pipeline.models).fixes([case[:2] for case in cases]))
        seconds = time.monotonic() - started
    offered = [
        (subject.target.plain, outcomes[at].target.plain, right)
        for at, (subject, _, right) in enumerate(cases)
        if isinstance(outcomes[at], Proposal)
    ]
    yield Figure(f"{title}: of {len(cases)} flagged, a fix is offered for", 100 * len(offered) / len(cases), "%")
    if offered:
        old, new, right = zip(*offered, strict=True)
        yield Figure("  their chrF before", chrf(old, right))
        yield Figure("  their chrF after", chrf(new, right))
        worse = sum(chrf([new], [right]) < chrf([old], [right]) for old, new, right in offered)
        yield Figure(f"  of the {len(offered)}, further from the right translation", worse)
    yield Figure("  for each segment", seconds / len(cases), "s")


def rewrites(job, rows):
    subjects = [TranslationToChange(Text(row["src"]), Text(row["mt"])) for row in rows]
    with Pipeline(job) as pipeline:
        outcomes = Reviser(pipeline.models).rewrites(subjects, REWRITE_GOALS[RewriteStyle.SHORTER])
        shares = [
            len(outcome.target.plain) / len(subjects[at].target.plain)
            for at, outcome in outcomes
            if isinstance(outcome, Proposal)
        ]
    yield Figure(f"Shorter: of {len(rows)}, a rewrite is offered for", 100 * len(shares) / len(rows), "%")
    if shares:
        yield Figure("  shorter by", 100 - 100 * sum(shares) / len(shares), "%")


def mistyped(word, dice):
    at = dice.randrange(len(word) - 1)
    beside = KEYS[KEYS.index(word[at]) - 1].strip() or KEYS[KEYS.index(word[at]) + 1]
    slips = (word[at + 1] + word[at], word[at + 1], word[at] * 2 + word[at + 1], beside + word[at + 1])
    return word[:at] + dice.choice(slips) + word[at + 2 :]


def typos(rows, size):
    dice, slips = random.Random(1), {}

    def noisy(found):
        typo = mistyped(found[0], dice) if dice.random() < 1 / 8 else found[0]
        if typo != found[0]:
            slips.setdefault(typo, []).append(found[0])
        return typo

    clean, references = ([row[side] for row in rows[:size]] for side in ("src", "ref"))
    noise = [regex.sub(r"\b[a-z]{3,}\b", noisy, source) for source in clean]
    job = Job("en", "de", EngineChoice.NMT, Preset.FAST, (T5_SMALL, str(llms.smollm())))
    for name, sources, correct in (("clean", clean, False), ("with typos", noise, False), ("corrected", noise, True)):
        with Pipeline(replace(job, correct_source=correct), notify=print, scoring=False) as pipeline:
            drafts = dict(pipeline.draft([Segment(Text(source)) for source in sources]))
        yield Figure(
            f"{size} sentences, {name}: chrF", chrf([drafts[at].target.plain for at in range(size)], references)
        )
    made = [pair for draft in drafts.values() for pair in draft.corrections]
    right, count = sum(word in slips.get(typo, ()) for typo, word in made), sum(map(len, slips.values()))
    yield Figure(f"  of {count} typos, put right", 100 * right / count, "%")
    yield Figure(f"  of {len(made)} corrections, to another word", len(made) - right)
    with Pipeline(job, scoring=False) as pipeline:
        corrector, sources = TypoCorrector(pipeline.models), [row["src"] for row in rows]
        corrector.prepare(sources)
        changed = [made for _, (_, made) in rounds.run([corrector.corrected(source, "") for source in sources]) if made]
        corrector.close()
    yield Figure(f"Of {len(rows)} clean sentences, changed", len(changed))
    for corrections in changed:
        print("   ", ", ".join(" > ".join(pair) for pair in corrections))


def measure(scale: float = 1) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"DRAGOMAN_HOME": home, "DRAGOMAN_MODELS": str(MODELS)}
        yield from typos(sample("ntrex/en-de.dev"), int(60 * scale))
        job = Job("en", "de", models=(str(llms.gemma()),))
        rows = sample("ntrex/en-de.dev", lambda row: NUMBER.search(row["ref"]))
        slipped = [(row["src"], NUMBER.sub(lambda it: str(int(it[0]) + 3), row["ref"], 1), row["ref"]) for row in rows]
        yield from fixes("Gemma, a wrong number", job, slipped, int(15 * scale))
        edited = [(row["src"], row["mt"], row["pe"]) for row in sample("mlqe-pe/en-de.dev")]
        yield from fixes("Gemma, machine translations", job, edited, int(15 * scale))
        job = Job("de", "en", models=(str(llms.smollm()),))
        rows = sample("demetr/xx-en.dev", lambda row: row["lp"] == "de-en")
        spoilt = [(row["src"], row["mt_bad"], row["mt"]) for row in rows]
        yield from fixes("SmolLM2, errors put in", job, spoilt, int(20 * scale))
        yield from rewrites(job, list({row["src"]: row for row in rows}.values())[: int(10 * scale)])


if __name__ == "__main__":
    show(measure(*map(float, sys.argv[1:])))
