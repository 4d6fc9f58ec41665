"""Checks against the glossary."""

from collections.abc import Iterator

from dragoman.quality.comparison import Comparison
from dragoman.quality.findings import Finding, Severity


def check_terms(comparison: Comparison) -> Iterator[Finding]:
    if not (terminology := comparison.terminology):
        return
    source, target = comparison.source.text.plain, comparison.target.text.plain
    hits = terminology.find(source)
    for hit in terminology.find_missing(hits, target):
        assert hit.preferred
        right = "left as it is" if hit.do_not_translate else f"'{hit.preferred.wording}'"
        message = f"The term '{hit.source.wording}' should be {right}"
        yield Finding("terms", Severity.ERROR, message, source_span=(hit.span.start, hit.span.end))
    for span, term, source_hit in terminology.find_forbidden(hits, target):
        instead = f"; write '{source_hit.preferred.wording}'" if source_hit and source_hit.preferred else ""
        yield Finding(
            "terms", Severity.ERROR, f"The term '{term.wording}' is forbidden{instead}", (span.start, span.end)
        )
