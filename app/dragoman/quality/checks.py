"""The table of rule checks. They apply to any translation, a person's or a machine's."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from dragoman.quality import carried, completeness, language, numbers, patterns, punctuation, register, terms
from dragoman.quality.comparison import Comparison
from dragoman.quality.findings import Finding


class Check(NamedTuple):
    name: str
    summary: str
    run: Callable[[Comparison], Iterable[Finding]] | None  # None for those that need the whole job
    is_slow: bool = False  # it loads a model or a dictionary, so it is not run on each candidate of a draft
    silenced_by: tuple[str, ...] = ()  # an error of these, which this would only say again


_FOREIGN = ("untranslated", "script", "language")

CHECKS = (
    Check("empty", "There is no translation.", completeness.check_empty),
    Check("pseudo", "It is pseudo-text from a trial.", completeness.check_pseudo),
    Check("source", "The source is in another language than the job's.", language.check_source, True),
    Check("untranslated", "The source's words are still there.", completeness.check_untranslated),
    Check("script", "It is in another script.", language.check_script, silenced_by=_FOREIGN),
    Check("language", "It is in another language.", language.check_language, True, _FOREIGN),
    Check("repetition", "A word or phrase loops.", completeness.check_repetition),
    Check("length", "It is far shorter or longer than the source, or over the limit.", completeness.check_length),
    Check("tags", "A tag is missing, surplus, badly nested or around nothing.", carried.check_tags),
    Check("placeholders", "A variable, address or path is missing or changed.", carried.check_placeholders),
    Check("codes", "A part number or other code is missing or changed.", carried.check_codes),
    Check("symbols", "An emoji or sign is missing, or a model left a marker.", carried.check_symbols),
    Check("numbers", "A number is missing, added, or reads as another value.", numbers.check_numbers),
    Check("terms", "A glossary term is missing, or a forbidden one is used.", terms.check_terms),
    Check("formality", "The reader is addressed otherwise than the brief says.", register.check_formality),
    Check("variant", "A word belongs to another regional variant.", register.check_variant),
    Check("patterns", "One of your own patterns objects.", patterns.check_patterns),
    Check("brackets", "A bracket has no partner, or the source's are missing.", punctuation.check_brackets),
    Check("quotes", "A quotation mark has no partner, or is not the language's.", punctuation.check_quotes),
    Check("spacing", "A space is doubled, missing or out of place.", punctuation.check_spacing),
    Check("punctuation", "It ends otherwise than the source, or lacks a mark.", punctuation.check_punctuation),
    Check("doubled", "A word is there twice.", language.check_doubled, silenced_by=("repetition",)),
    Check("spelling", "A word is not in the dictionary.", language.check_spelling, True, _FOREIGN),
    Check("consistency", "One source has two translations, or two sources have one.", None),
    Check("file", "It does not fit its place in the file, or would break the file.", None),
)


def check(comparison: Comparison, *, thorough: bool = False) -> list[Finding]:
    """What the quick checks find and, if `thorough`, the slow ones."""
    source, target = comparison.source.spread(), comparison.target.spread()
    if is_spread := bool(source.inserted or target.inserted):
        comparison = replace(comparison, source=source, target=target)
    findings: list[Finding] = []
    erring: set[str] = set()
    for rule in CHECKS:
        if rule.run and (thorough or not rule.is_slow) and erring.isdisjoint(rule.silenced_by):
            for finding in rule.run(comparison):
                findings.append(finding)
                if finding.is_error:
                    erring.add(finding.check)
        if "empty" in erring or "pseudo" in erring:
            break  # every other check would only say so again
    if any(finding.code == "source.translated" for finding in findings):
        findings = [finding for finding in findings if finding.check != "untranslated"]
    if not is_spread:
        return findings
    return [
        replace(found, target_span=target.unspread(found.target_span), source_span=source.unspread(found.source_span))
        for found in findings
    ]
