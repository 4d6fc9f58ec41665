"""How often the rule checks cry wolf, and how many faults they find.

False alarms: the share of human translations (ntrex, 8 languages; markup-tags, 2) with an error from any check,
the slow ones included. Many rows of markup-tags/eurlex pair one bare number with another, which is a true fault of
alignment, so the share is also given without those.

Faults: one is put into each human translation that offers a place for it, with a fixed seed. It counts as found when
the check of its kind says something that it did not say before (for a number in an address or a code, theirs).
Numbers are changed, cut, swapped or dropped where the source has the same digits; tags are dropped, doubled, added or
turned round; a term (markup-tags/glossary, terms-dinu, terms-sap), given as a glossary of its row, is dropped or
replaced by another word of the set.
"""

import html
import random
import re
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure, show
from dragoman.glossary.concepts import Concept, Term
from dragoman.glossary.matching import Terminology
from dragoman.glossary.store import create_glossary, save_concept
from dragoman.library.database import Library
from dragoman.quality.checker import Checker
from dragoman.text.tagged import Tag, TagKind, Text
from tests.support import shared_rows

NTREX = [f"ntrex/en-{language}.dev" for language in "ar de fr he ja ro ru zh".split()]
MARKUP = [f"markup-tags/{name}.en-{language}.dev" for name in ("eurlex", "glossary") for language in ("de", "fr")]
TERMS = [*MARKUP[2:], "terms-dinu/iate414.en-de.dev", "terms-sap/en-de.dev", "terms-sap/en-fr.dev"]


def parse(markup):
    """XLIFF's inline elements, numbered by their name and id."""
    parts, opened = [], []
    for at, part in enumerate(re.split(r"(</?(?:g|x|bx|ex)\b[^<>]*>)", markup)):
        if at % 2 == 0:
            parts.append(html.unescape(part))
        elif part.startswith("</"):
            parts.append(opened.pop().as_kind(TagKind.CLOSE))
        else:
            name, number = re.match(r'<(\w+) id="(\d+)"', part).groups()
            number = int(number) * 4 + ["g", "x", "bx", "ex"].index(name)
            parts.append(Tag(TagKind.OPEN if name == "g" else TagKind.ANCHOR, number))
            opened += parts[-1:] * (name == "g")
    return Text.of(parts)


def segments(names):
    for name in names:
        rows = shared_rows(name)
        checker = Checker("en", rows[0]["lp"][3:], patterns=())
        yield from ((checker, parse(row["src"]), parse(row["ref"]), row) for row in rows)


def is_misaligned(source, target):
    bare = not re.search(r"[^\W\d]", source.plain + target.plain)
    return bare and re.sub(r"\D", "", source.plain) != re.sub(r"\D", "", target.plain)


def false_alarms():
    for title, names in (("ntrex", NTREX), ("markup-tags", MARKUP)):
        counts = Counter()
        for checker, source, target, _ in segments(names):
            checker.speller = None  # it only gives notes
            findings = checker.check(source, target, thorough=True)
            for group in ("all", *["aligned"] * (not is_misaligned(source, target))):
                counts[group] += 1
                counts[group, "error"] += any(finding.is_error for finding in findings)
                counts[group, "warning"] += any(finding.severity == "warning" for finding in findings)
        yield Figure(f"{title}: human translations with an error", share(counts, "all", "error"), "%", at_most=2)
        if misaligned := counts["all"] - counts["aligned"]:
            name = f"{title}: the same without {misaligned} rows of two different bare numbers"
            yield Figure(name, share(counts, "aligned", "error"), "%", at_most=2)
        yield Figure(f"{title}: human translations with a warning", share(counts, "aligned", "warning"), "%")


def share(counts, group, what):
    return 100 * counts[group, what] / counts[group]


def number_fault(source, target, chance):
    shared = [found for found in re.finditer(r"[0-9]+", target.plain) if found[0] in re.findall(r"\d+", source.plain)]
    if not shared:
        return None
    found = chance.choice(shared)
    digits, at = found[0], chance.randrange(len(found[0]))
    other = chance.choice([digit for digit in "123456789" if digit != digits[at]])
    faults = [digits[:at] + other + digits[at + 1 :], digits + "0", digits[:-1], digits[::-1], ""]
    # Noughts at the start, or at the end of a fraction, change no value.
    is_fraction = len(digits) < 3 and re.search(r"\d[.,]$", target.plain[: found.start()])
    worth = (lambda text: text.rstrip("0")) if is_fraction else (lambda text: text.lstrip("0"))
    faults = [fault for fault in faults if worth(fault) != worth(digits)]
    return target.replaced(*found.span(), chance.choice(faults))


def tag_fault(source, target, chance):
    if not target.tags:
        return None
    parts, tag = list(target.parts()), chance.choice(target.tags)
    at = parts.index(tag)
    faults = [[], [tag, tag], [tag, Tag(TagKind.CONTENT, 999)]]
    if tag.is_paired:
        faults.append([tag.as_kind(TagKind.CLOSE if tag.kind is TagKind.OPEN else TagKind.OPEN)])
    return Text.of([*parts[:at], *chance.choice(faults), *parts[at + 1 :]])


def is_found(checker, source, target, faulty, checks):
    before, after = (
        {found.message for found in checker.check(source, text) if found.check in ("empty", *checks.split())}
        for text in (target, faulty)
    )
    return bool(after - before)


def injected(checks, fault, names):
    chance = random.Random(1)
    for checker, source, target, _ in segments(names):
        if not is_misaligned(source, target) and (faulty := fault(source, target, chance)):
            yield is_found(checker, source, target, faulty, checks), source, faulty


def injected_terms():
    chance = random.Random(1)
    with tempfile.TemporaryDirectory() as folder, Library(Path(folder)) as library:
        for name in TERMS:
            rows = [(source, target, row) for _, source, target, row in segments([name]) if row.get("terms")][:300]
            language = rows[0][2]["lp"][3:]
            words = sorted({term["tgt"] for _, _, row in rows for term in row["terms"]})
            for number, (source, target, row) in enumerate(rows):
                term = chance.choice(row["terms"])
                pattern = rf"(?i)\b{re.escape(term['tgt'])}\b"
                other = chance.choice(["", chance.choice(words)])
                if len(places := list(re.finditer(pattern, target.plain))) != 1 or other == term["tgt"]:
                    continue
                glossary = create_glossary(library, f"{name} {number}").id
                save_concept(library, glossary, Concept((Term(term["src"], "en"), Term(term["tgt"], language))))
                checker = Checker("en", language, Terminology(library, [glossary], "en", language), patterns=())
                faulty = target.replaced(*places[0].span(), other)
                yield is_found(checker, source, target, faulty, "terms"), term, (source.plain, faulty.plain)


def measure() -> Iterator[Figure]:
    yield from false_alarms()
    for kind, results in (
        ("number", injected("numbers placeholders codes", number_fault, NTREX + MARKUP)),
        ("tag", injected("tags", tag_fault, MARKUP)),
        ("term", injected_terms()),
    ):
        found = [result[0] for result in results]
        yield Figure(
            f"Injected {kind} faults found, of {len(found):,}", 100 * sum(found) / len(found), "%", at_least=98
        )
    rows = list(segments(NTREX[1:3]))
    began = time.process_time()
    for checker, source, target, _ in rows:
        checker.check(source, target)
    yield Figure("The quick checks, for a sentence of news", 1000 * (time.process_time() - began) / len(rows), "ms")


if __name__ == "__main__":
    show(measure())
