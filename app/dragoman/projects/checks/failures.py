"""Which segments fail which check, so that one kind of fault can be dealt with at a time."""

from collections import defaultdict

from dragoman.library.database import Library
from dragoman.projects.filtering import Filter, segment_ids
from dragoman.projects.segments import rows
from dragoman.quality.findings import Severity


def failures_by_check(library: Library, project_id: int) -> dict[str, list[int]]:
    """The segments with an error or a warning that is not dismissed. The commonest check comes first."""
    failures = defaultdict(list)
    for row in rows(library, segment_ids(library, project_id, Filter(with_findings=True))):
        for check in {finding.check for finding in row.findings if finding.severity is not Severity.NOTE}:
            failures[check].append(row.id)
    return dict(sorted(failures.items(), key=lambda failure: (-len(failure[1]), failure[0])))
