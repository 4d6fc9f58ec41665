"""Which of a segment's findings a fix is sought for."""

from collections.abc import Iterable

from dragoman.quality.findings import Finding, Severity

# These are about other segments, the memory or a missing translation, which no change of wording mends.
_BEYOND_A_FIX = {"consistency", "empty", "memory"}


def gravest(findings: Iterable[Finding]) -> Finding | None:
    """Among warnings, the one that flags the segment."""
    order = list(Severity)
    fixable = (finding for finding in findings if finding.check not in _BEYOND_A_FIX)
    return min(fixable, key=lambda finding: (order.index(finding.severity), finding.check != "risk"), default=None)
