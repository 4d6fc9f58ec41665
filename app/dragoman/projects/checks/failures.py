"""Which segments fail which check, so that one kind of fault can be dealt with at a time."""

import json
from collections import defaultdict

from dragoman.library.database import Library
from dragoman.projects.segments import Row, rows
from dragoman.quality.checks import all_checks, check_of
from dragoman.quality.findings import Finding, Severity

SPELLING = "spelling"  # its findings are only notes, as names fail it too, but nobody would deliver without a look


def failures_by_check(library: Library, project_id: int) -> dict[str, list[int]]:
    """Return the segments with an undismissed error, warning or misspelling by check, the commonest first."""
    query = """
        SELECT s.id FROM documents AS d CROSS JOIN shown_segments AS s ON s.document_id = d.id
        WHERE d.project_id = ? AND d.shown AND is_checked AND findings != '[]'
            AND (errors OR s.warnings OR EXISTS (SELECT 1 FROM json_each(?) WHERE instr(findings, value)))
    """
    openings = [f'["{check.name}.' for check in all_checks() if check.notes_need_a_look]
    ids = [segment_id for (segment_id,) in library.connection.execute(query, (project_id, json.dumps(openings)))]
    failures = defaultdict(list)
    for row in rows(library, ids):
        for check in {each.check for each in to_look_at(row)}:
            failures[check].append(row.id)
    return dict(sorted(failures.items(), key=lambda failure: (-len(failure[1]), failure[0])))


def to_look_at(segment: Row) -> list[Finding]:
    """Return a segment's errors, warnings and misspellings, the gravest first."""
    due = (each for each in segment.findings if each.severity is not Severity.NOTE or check_of(each).notes_need_a_look)
    return sorted(due, key=lambda finding: list(Severity).index(finding.severity))
