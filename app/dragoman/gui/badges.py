"""How a segment's state is named and drawn. Each has a shape or a word of its own, and not only a colour."""

from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QGuiApplication, QPainter

from dragoman.formats.units import Origin, Status
from dragoman.gui.language import tr
from dragoman.gui.theme import Ink, theme
from dragoman.gui.wording import joined
from dragoman.projects.segments import Row
from dragoman.quality.findings import Severity

BADGE_WIDTH = 42


class Sign(NamedTuple):
    name: str
    ink: Ink
    icon: str


class Badge(NamedTuple):
    text: str
    ink: Ink = "muted"


STATUSES = {
    Status.NEW: Sign(tr("Empty"), "muted", "circle-outline"),
    Status.DRAFT: Sign(tr("Draft"), "accent", "pencil-outline"),
    Status.CONFIRMED: Sign(tr("Confirmed"), "good", "check-bold"),
    Status.REVIEWED: Sign(tr("Reviewed"), "good", "check-decagram"),
    Status.LOCKED: Sign(tr("Locked"), "muted", "lock"),
}
SEVERITIES = {
    Severity.ERROR: Sign(tr("Error"), "bad", "alert-circle"),
    Severity.WARNING: Sign(tr("Warning"), "caution", "alert-outline"),
    Severity.NOTE: Sign(tr("Note"), "muted", "information-outline"),
}
RISKY = Sign(tr("Risky"), "bad", "flag")
_ALARMS_IN_A_CAPTION = {
    SEVERITIES[Severity.ERROR]: tr("error"),
    SEVERITIES[Severity.WARNING]: tr("warning"),
    RISKY: tr("risky"),
}
# The text of a badge, and the same in full.
ORIGINS = {
    Origin.NONE: ("", ""),
    Origin.FILE: (tr("File"), tr("came with the file")),
    Origin.PERSON: (tr("Edit"), tr("typed or edited")),
    Origin.MEMORY: (tr("TM"), tr("from the memory")),
    Origin.REPEAT: (tr("Rep"), tr("a repeat")),
    Origin.REPAIR: (tr("TM+"), tr("a match, adapted by machine")),
    Origin.NMT: (tr("NMT"), tr("machine translation")),
    Origin.LLM: (tr("LLM"), tr("machine translation by an LLM")),
    Origin.COPY: (tr("Copy"), tr("a copy of the source")),
    Origin.PSEUDO: (tr("Test"), tr("a pseudo-translation")),
}


def match_badge(score: int) -> Badge:
    return Badge(tr("{score}%", score=score), "good" if score >= 100 else "caution" if score >= 75 else "muted")


def origin_badge(origin: Origin) -> Badge:
    return Badge(ORIGINS[origin][0], "tag" if origin.is_machine else "muted")


def alarm_of(row: Row) -> Sign | None:
    """Return the gravest sign that a segment has earned."""
    severities = {finding.severity for finding in row.findings}
    if Severity.ERROR in severities:
        return SEVERITIES[Severity.ERROR]
    if row.flagged:
        return RISKY
    return SEVERITIES[Severity.WARNING] if Severity.WARNING in severities else None


def described(row: Row) -> str:
    """Return a segment's state in words."""
    alarm, comments = alarm_of(row), row.comments + len(row.notes)
    return joined(
        STATUSES[row.status].name,
        ORIGINS[row.origin][1] if not row.target.is_blank else "",
        row.reason or (row.match and tr("{score}% match", score=row.match)),
        row.risk is not None and tr("risk {risk:.0%}", risk=row.risk),
        alarm and _ALARMS_IN_A_CAPTION[alarm],
        row.repeated and (tr("differs from its repeats") if row.exception else tr("repeated")),
        comments and tr("{count:# comment|# comments}", count=comments),
        row.marks and tr("{count:# mark|# marks}", count=len(row.marks)),
    )


def draw_badge(painter: QPainter, badge: Badge, x: float, middle: float) -> None:
    if not badge.text:
        return
    box, font = QRectF(x, middle - 9, BADGE_WIDTH, 18), QGuiApplication.font()
    font.setPixelSize(11)
    font.setBold(True)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.colour(badge.ink, 0.14))
    painter.drawRoundedRect(box, 4, 4)
    painter.setFont(font)
    painter.setPen(theme.colour(badge.ink))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, badge.text)
    painter.restore()


def draw_sign(painter: QPainter, sign: Sign, x: int, middle: int) -> None:
    painter.drawPixmap(x, middle - 8, theme.pixmap(sign.icon, sign.ink, 16))
