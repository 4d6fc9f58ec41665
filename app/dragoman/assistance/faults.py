"""Which of a segment's findings a fix is sought for."""

from collections.abc import Iterable

from dragoman.quality.findings import Finding, Severity

# No change of wording mends these, or only one that looks beyond the segment.
_BEYOND_A_FIX = {"consistency", "empty", "file", "memory", "pseudo", "source"}


def gravest(findings: Iterable[Finding]) -> Finding | None:
    """Among warnings, the one that flags the segment."""
    order = list(Severity)
    fixable = (finding for finding in findings if finding.check not in _BEYOND_A_FIX)
    return min(fixable, key=lambda finding: (order.index(finding.severity), finding.check != "risk"), default=None)
