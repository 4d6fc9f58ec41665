"""Checks against the glossary."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from dragoman.glossary.concepts import Status
from dragoman.quality.comparison import Comparison
from dragoman.quality.entities import reading_entities
from dragoman.quality.findings import Finding, Severity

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
        right = " or ".join(
            "left as it is" if term.status == Status.DO_NOT_TRANSLATE else f"'{term.wording}'" for term in choices
        )
        message, place = f"The term '{hit.source.wording}' should be {right}", (hit.span.start, hit.span.end)
        if replaced := terminology.find_replaced(hit, target):
            message += f"; '{replaced[0].wording}' has been replaced"
            used = replaced[1].start, replaced[1].end
            yield Finding("terms.replaced", Severity.WARNING, message, used, place, replaced[0].wording)
        else:
            # A dismissal does not hold for another translation that the glossary asks for later.
            about = " ".join(
                [hit.source.wording, *(it.wording for it in choices if it.status != Status.DO_NOT_TRANSLATE)]
            )
            yield Finding("terms.missing", Severity.ERROR, message, None, place, about)
    lacking = {hit.concept.id for hit in missing}
    yield from _used_too_seldom(
        terminology, [hit for hit in hits if hit.enforced and hit.concept.id not in lacking], target
    )
    for span, term, source_hit in terminology.find_forbidden(hits, target):
        instead = f"; write '{source_hit.preferred.wording}'" if source_hit and source_hit.preferred else ""
        message = f"The term '{term.wording}' is forbidden{instead}"
        yield Finding("terms.forbidden", Severity.ERROR, message, (span.start, span.end), about=term.wording)


def _used_too_seldom(terminology: "Terminology", hits: list["TermHit"], target: str) -> Iterator[Finding]:
    """Only a note, as a pronoun may rightly stand for the second."""
    for concept_id, count in Counter(hit.concept.id for hit in hits).items():
        rest = target
        for hit in (hit for hit in hits if count > 1 and hit.concept.id == concept_id):
            if not (used := terminology.find_used(hit, rest)):
                message = f"The term '{hit.source.wording}' is {count} times in the source, and less often here"
                yield Finding(
                    "terms.seldom", Severity.NOTE, message, None, (hit.span.start, hit.span.end), hit.source.wording
                )
                break
            rest = f"{rest[: used.start]} {rest[used.end :]}"
