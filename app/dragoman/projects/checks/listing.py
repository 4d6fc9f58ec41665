"""All of a project's findings as one list, narrowed and sorted."""

import json
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from dragoman.library.database import Library
from dragoman.projects.segments import pack_findings, select_in_project, unpack_findings
from dragoman.quality.findings import Finding, Severity, no_translation
from dragoman.quality.profiles import profile_of


class FindingsOrder(StrEnum):
    """What the list is sorted by, in the order of its columns. Equals stay in reading order."""

    SEGMENT = "segment"
    SEVERITY = "severity"
    KIND = "kind"
    MESSAGE = "message"
    SOURCE = "source"
    TARGET = "target"


@dataclass(frozen=True, slots=True)
class WantedFindings:
    severities: frozenset[Severity] = frozenset(Severity)
    check: str = ""  # only those of this one
    dismissed: bool = False  # those that are dismissed, in place of those that stand
    document_id: int | None = None
    order: FindingsOrder = FindingsOrder.SEGMENT
    descending: bool = False


# A segment's id, the severity by the client's profile, and the finding as it is stored. A large job has tens of
# thousands, and instances of a class would make the garbage collector hold the window up.
ListedFinding = tuple[int, str, str]


def unpack_listed(listed: ListedFinding) -> tuple[int, Finding]:
    """Return the segment's id and the finding."""
    segment_id, severity, packed = listed
    code, _, *rest = json.loads(packed)
    return segment_id, next(unpack_findings(json.dumps([[code, severity, *rest]])))


class FindingsList(NamedTuple):
    listed: list[ListedFinding]
    counts: Counter[tuple[str, str]]  # of all that stand, wanted or not, by check and severity
    dismissed: int
    unchecked: int  # segments whose findings are not known yet

    def count_of(self, severity: Severity) -> int:
        return sum(count for (_, each), count in self.counts.items() if each == severity)


# An empty segment has nothing stored, and gets the finding that a check would give it.
_FOUND = """
WITH stored AS (
    SELECT s.id, d.position, s.unit, s.span_start, s.source, s.target, f.value AS packed, f.key AS place,
        json_extract(f.value, '$[0]') AS code,
        s.dismissed != '[]' AND EXISTS (
            SELECT 1 FROM json_each(s.dismissed) AS gone
            WHERE json_extract(gone.value, '$[0]') = json_extract(f.value, '$[0]')
            AND json_extract(gone.value, '$[1]') = json_extract(f.value, '$[5]')
        ) AS is_dismissed
    FROM documents AS d CROSS JOIN shown_segments AS s ON s.document_id = d.id
    CROSS JOIN json_each(iif(s.digest, s.findings, :empty)) AS f
    WHERE d.project_id = :project AND d.shown AND coalesce(:document, d.id) = d.id
        AND iif(s.digest, s.is_checked AND s.findings != '[]', s.status != 'locked')
), named AS (
    SELECT *, iif(instr(code, '.'), substr(code, 1, instr(code, '.') - 1), code) AS kind FROM stored
), found AS (
    SELECT *, coalesce(json_extract(:levels, '$."' || kind || '"'), json_extract(packed, '$[1]')) AS severity FROM named
)
"""
_GRAVITY = "instr('error warning note', severity)"
_SORTED_BY = {
    FindingsOrder.SEVERITY: _GRAVITY,
    FindingsOrder.KIND: "kind",
    FindingsOrder.MESSAGE: "coalesce(json_extract(packed, '$[2].text'), json_extract(packed, '$[2]')) COLLATE NOCASE",
    FindingsOrder.SOURCE: "source COLLATE NOCASE",
    FindingsOrder.TARGET: "target COLLATE NOCASE",
}


def list_findings(library: Library, project_id: int, wanted: WantedFindings) -> FindingsList:
    """Return what the checks have stored. SQLite does the work, so that the window's thread is not held up."""
    way = " DESC" if wanted.descending else ""
    order = ", ".join(f"{column}{way}" for column in ("position", "unit", "span_start"))
    if wanted.order in _SORTED_BY:
        order = f"{_SORTED_BY[wanted.order]}{way}, position, unit, span_start"
    query = f"""{_FOUND} SELECT id, severity, packed, kind, is_dismissed FROM found
        WHERE severity != 'off' ORDER BY {order}, {_GRAVITY}, place"""
    values = {"project": project_id, "document": wanted.document_id, "empty": pack_findings([no_translation()])}
    listed, counts, dismissed = [], Counter[tuple[str, str]](), 0
    with library.snapshot():
        values["levels"] = json.dumps(profile_of(library, project_id).levels)
        for segment_id, severity, packed, check, is_dismissed in library.connection.execute(query, values):
            dismissed += is_dismissed
            counts[check, severity] += not is_dismissed
            if is_dismissed == wanted.dismissed and severity in wanted.severities and wanted.check in ("", check):
                listed.append((segment_id, severity, packed))
        waiting = "digest AND NOT is_checked AND coalesce(unlocked_status, status) != 'locked'"
        (unchecked,) = select_in_project(library, project_id, "count(*)", waiting).fetchone()
    return FindingsList(listed, +counts, dismissed, unchecked)
