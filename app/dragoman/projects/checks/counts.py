"""The counts of findings that are stored with a segment, by which filters and flags need not read the findings."""

import json
from collections.abc import Iterable, Sequence
from functools import lru_cache

from dragoman.library.database import Library
from dragoman.library.rows import update
from dragoman.projects.segments import unpack_findings
from dragoman.quality.checks import is_flagging
from dragoman.quality.findings import Finding, Severity
from dragoman.quality.profiles import CheckProfile, profile_of


def count_columns(findings: Iterable[Finding], dismissed: Sequence[list[str]], profile: CheckProfile) -> dict[str, int]:
    """Return the columns of `segments` that count the findings which stand."""
    standing = [finding for finding in profile.applied(findings) if finding.key not in dismissed]
    severities = [finding.severity for finding in standing]
    return {
        "errors": severities.count(Severity.ERROR),
        "warnings": severities.count(Severity.WARNING),
        "risky": any(is_flagging(finding) and not finding.is_error for finding in standing),
    }


def recount(library: Library, project_id: int, ids: Sequence[int] | None = None) -> None:
    """Count anew by the profile as it is now, in these segments or in all, as a removed document may come back."""
    profile = profile_of(library, project_id)

    @lru_cache(1000)
    def counted(findings: str, dismissed: str) -> dict[str, int]:
        return count_columns(unpack_findings(findings), json.loads(dismissed), profile)

    among, value = "id IN (SELECT value FROM json_each(?))", json.dumps(ids)
    if ids is None:
        among, value = "document_id IN (SELECT id FROM documents WHERE project_id = ?)", str(project_id)
    query = f"SELECT id, findings, dismissed, errors, warnings, risky FROM segments WHERE {among} AND findings != '[]'"
    for segment_id, findings, dismissed, *stored in library.connection.execute(query, (value,)).fetchall():
        if stored != list((columns := counted(findings, dismissed)).values()):
            update(library, "segments", segment_id, columns)
