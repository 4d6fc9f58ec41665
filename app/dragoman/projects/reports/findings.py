"""A project's findings as a report, which can go to the client or to a reviser."""

from collections import Counter
from collections.abc import Sequence

from dragoman.library.database import Library
from dragoman.projects.checks.listing import WantedFindings, list_findings, unpack_listed
from dragoman.projects.documents import list_documents
from dragoman.projects.numbering import Numbering
from dragoman.projects.project import Project
from dragoman.projects.reports.tables import HighlightedCell, Report, ReportTable
from dragoman.projects.segments import rows, select_in_project
from dragoman.quality.findings import Severity
from dragoman.quality.profiles import profile_of
from dragoman.text.tagged import Text
from dragoman_messages.message import Message

_COUNTS_HEADER = ("Kind", "Errors", "Warnings", "Notes", "All")
_HEADER = ("No.", "Document", "Severity", "Kind", "Message", "Source", "Target", "Correction", "ID")


def findings_report(library: Library, project: Project, wanted: WantedFindings, remarks: Sequence[str] = ()) -> Report:
    """Report the stored findings. The counts are of all that stand, and a line says what the list leaves out."""
    with library.snapshot():
        found, numbering = list_findings(library, project.id, wanted), Numbering(library, project.id)
        names = {document.id: document.name for document in list_documents(library, project.id)}
        segments = {each.id: each for each in rows(library, list({it for it, _, _ in found.listed}))}
        levels = profile_of(library, project.id).levels
        unread = _without_meaning(library, project.id)
    listed = []
    for segment_id, finding in map(unpack_listed, found.listed):
        segment = segments[segment_id]
        place = numbering.number_of(segment.id), names[segment.document_id]
        texts = _marked(segment.source, finding.source_span), _marked(segment.target, finding.target_span)
        listed.append(
            (*place, finding.severity, finding.check, finding.message, *texts, finding.suggestion, segment_id)
        )
    totals = [found.count_of(severity) for severity in Severity]
    errors, warnings, notes = totals
    lines: list[str] = [Message("projects.findings-counted", errors=errors, warnings=warnings, notes=notes), *remarks]
    if found.dismissed:
        lines.append(Message("projects.findings-dismissed", count=found.dismissed))
    if found.unchecked:
        lines.append(Message("projects.findings-unchecked", count=found.unchecked))
    if unread:
        lines.append(Message("projects.findings-without-meaning", count=unread))
    if levels:
        lines.append(Message("projects.findings-profile", levels=[f"{name} {it}" for name, it in levels.items()]))
    if not wanted.dismissed and len(listed) < sum(totals):
        lines.append(Message("projects.findings-narrowed", count=len(listed)))
    checks = Counter(check for check, _ in found.counts.elements())
    counts = [(it, *(found.counts[it, severity] for severity in Severity), count) for it, count in checks.most_common()]
    total = Message("projects.total"), *totals, sum(totals)
    tables = [ReportTable("By kind", _COUNTS_HEADER, [*counts, total], has_total=True)]
    if listed:
        tables.append(ReportTable("Dismissed findings" if wanted.dismissed else "Findings by segment", _HEADER, listed))
    name = f"{project.label}, {names[wanted.document_id]}" if wanted.document_id else project.label
    return Report(f"Findings: {name}", lines, tables)


def _without_meaning(library: Library, project_id: int) -> int:
    """Count the checked translations that no NMT model has read. A copy of the source has nothing to read."""
    condition = """digest AND is_checked AND target != s.source
        AND NOT (SELECT meaning_checked FROM segments WHERE id = s.id)"""
    return int(select_in_project(library, project_id, "count(*)", condition).fetchone()[0])


def _marked(text: Text, span: tuple[int, int] | None) -> HighlightedCell:
    """Return a text with its tags written out, and a span of its plain text highlighted."""
    if not span or span[0] == span[1]:
        return HighlightedCell(str(text))
    start = span[0] + sum(len(str(tag)) for tag in text.tags if tag.offset <= span[0])
    end = span[1] + sum(len(str(tag)) for tag in text.tags if tag.offset < span[1])
    return HighlightedCell(str(text), start, end)
