"""Checks against what the user has laid down: the glossaries, and their own patterns."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from dragoman.glossary.concepts import TermStatus
from dragoman.quality.comparison import Comparison, reading_entities
from dragoman.quality.findings import Finding, Severity
from dragoman.text.stretches import Stretch
from dragoman_messages.message import Message

if TYPE_CHECKING:
    from dragoman.glossary.hits import TermHit
    from dragoman.glossary.matching import Terminology


@reading_entities
def check_terms(comparison: Comparison) -> Iterator[Finding]:
    if not (terminology := comparison.terminology):
        return
    source, target = comparison.source.text.plain, comparison.target.text.plain
    hits = terminology.find(source)
    missing = terminology.find_missing(hits, target)
    for hit in missing:
        assert hit.preferred
        choices = (hit.preferred, *hit.rivals)
        right = [
            Message("quality.left-as-it-is") if term.status == TermStatus.DO_NOT_TRANSLATE else f"'{term.wording}'"
            for term in choices
        ]
        place = hit.span.start, hit.span.end
        if replaced := terminology.find_replaced(hit, target):
            message = Message("terms.replaced", term=hit.source.wording, right=right, old=replaced[0].wording)
            used = replaced[1].start, replaced[1].end
            better = _in_place_of(replaced[0].wording, used, target, hit, source)
            yield Finding.of(message, Severity.WARNING, used, place, replaced[0].wording, better)
        else:
            # A dismissal does not hold for another translation that the glossary asks for later.
            about = " ".join(
                [hit.source.wording, *(it.wording for it in choices if it.status != TermStatus.DO_NOT_TRANSLATE)]
            )
            message = Message("terms.missing", term=hit.source.wording, right=right)
            yield Finding.of(message, Severity.ERROR, None, place, about)
    lacking = {hit.concept.id for hit in missing}
    yield from _used_too_seldom(
        terminology, [hit for hit in hits if hit.enforced and hit.concept.id not in lacking], target
    )
    for span, term, source_hit in terminology.find_forbidden(hits, target):
        if source_hit and source_hit.preferred:
            message = Message("terms.forbidden.instead", term=term.wording, right=source_hit.preferred.wording)
        else:
            message = Message("terms.forbidden", term=term.wording)
        used, cause = (span.start, span.end), (source_hit.span.start, source_hit.span.end) if source_hit else None
        better = _in_place_of(term.wording, used, target, source_hit, source) if source_hit else ""
        yield Finding.of(message, Severity.ERROR, used, cause, term.wording, better)


def approved_terms(terminology: "Terminology | None", source: str, target: str) -> list[tuple[Stretch, Stretch]]:
    """Return the places of the source's terms that are translated as the glossary says, and of those translations."""
    if not terminology:
        return []
    found = ((hit.span, terminology.find_used(hit, target)) for hit in terminology.find(source))
    return [((span.start, span.end), (used.start, used.end)) for span, used in found if used]


def check_patterns(comparison: Comparison) -> Iterator[Finding]:
    for pattern in comparison.patterns:
        if pattern.applies_to(comparison.target.language):
            yield from pattern.findings(comparison.source.text.plain, comparison.target.text.plain)


def _in_place_of(wrong: str, span: tuple[int, int], target: str, hit: "TermHit", source: str) -> str:
    """Return the preferred term, if it is the only one and neither side has its term inflected or in a compound."""
    start, end = span
    written, beside = target[start:end], target[start - 1 : start] + target[end : end + 1]
    is_as_listed = written.casefold() == wrong.casefold() and beside.lower() == beside.upper()
    is_source_as_listed = source[hit.span.start : hit.span.end].casefold() == hit.source.wording.casefold()
    if not (hit.preferred and is_as_listed and is_source_as_listed) or hit.rivals:
        return ""
    right = hit.preferred.wording
    if hit.preferred.minds_case:
        return right
    if written.isupper() and not wrong.isupper():
        return right.upper()
    return right[:1].upper() + right[1:] if written[0].isupper() and (wrong[0].islower() or not start) else right


def _used_too_seldom(terminology: "Terminology", hits: list["TermHit"], target: str) -> Iterator[Finding]:
    """Note a term that the source has more often. It is no warning, as a pronoun may stand for the second."""
    for concept_id, count in Counter(hit.concept.id for hit in hits).items():
        rest = target
        for hit in (hit for hit in hits if count > 1 and hit.concept.id == concept_id):
            if not (used := terminology.find_used(hit, rest)):
                message = Message("terms.seldom", term=hit.source.wording, count=count)
                yield Finding.of(message, Severity.NOTE, None, (hit.span.start, hit.span.end), hit.source.wording)
                break
            rest = f"{rest[: used.start]} {rest[used.end :]}"
