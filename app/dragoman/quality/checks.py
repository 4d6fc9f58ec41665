"""The table of rule checks. They apply to any translation, a person's or a machine's."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from dragoman.quality import carried, completeness, numbers, register, terms
from dragoman.quality.comparison import Comparison
from dragoman.quality.findings import Finding


class Check(NamedTuple):
    name: str
    summary: str
    run: Callable[[Comparison], Iterable[Finding]]


CHECKS = (
    Check("empty", "There is no translation.", completeness.check_empty),
    Check("untranslated", "The source's words are still there.", completeness.check_untranslated),
    Check("repetition", "A word or phrase loops.", completeness.check_repetition),
    Check(
        "length", "It is far shorter or longer than the source, or over the file's limit.", completeness.check_length
    ),
    Check("tags", "A tag is missing, surplus or badly nested.", carried.check_tags),
    Check("placeholders", "A variable, address or path is missing or changed.", carried.check_placeholders),
    Check("codes", "A part number or other code is missing or changed.", carried.check_codes),
    Check("symbols", "An emoji or sign is missing, or a model left a marker.", carried.check_symbols),
    Check("numbers", "A number is missing, added, or reads as another value.", numbers.check_numbers),
    Check("terms", "A glossary term is missing, or a forbidden one is used.", terms.check_terms),
    Check("formality", "The reader is addressed otherwise than the brief says.", register.check_formality),
    Check("variant", "A word belongs to another regional variant.", register.check_variant),
)


def check(comparison: Comparison) -> list[Finding]:
    findings: list[Finding] = []
    for rule in CHECKS:
        findings += rule.run(comparison)
        if findings and findings[0].check == "empty":
            break  # every other check would only say so again
    return findings
