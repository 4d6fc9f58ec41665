"""How a segment's state is named and drawn. Each has a shape or a word of its own, and not only a colour."""

from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QGuiApplication, QPainter

from dragoman.formats.units import Origin, Status
from dragoman.gui.theme import Ink, theme
from dragoman.gui.wording import counted, joined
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
    Status.NEW: Sign("Empty", "muted", "circle-outline"),
    Status.DRAFT: Sign("Draft", "accent", "pencil-outline"),
    Status.CONFIRMED: Sign("Confirmed", "good", "check-bold"),
    Status.REVIEWED: Sign("Reviewed", "good", "check-decagram"),
    Status.LOCKED: Sign("Locked", "muted", "lock"),
}
SEVERITIES = {
    Severity.ERROR: Sign("Error", "bad", "alert-circle"),
    Severity.WARNING: Sign("Warning", "caution", "alert-outline"),
    Severity.NOTE: Sign("Note", "muted", "information-outline"),
}
RISKY = Sign("Risky", "bad", "flag")
ORIGINS = {
    Origin.NONE: ("", ""),
    Origin.FILE: ("File", "came with the file"),
    Origin.PERSON: ("Edit", "typed or edited"),
    Origin.MEMORY: ("TM", "from the memory"),
    Origin.REPEAT: ("Rep", "a repeat"),
    Origin.REPAIR: ("TM+", "a match, adapted by machine"),
    Origin.NMT: ("NMT", "machine translation"),
    Origin.LLM: ("LLM", "machine translation by an LLM"),
    Origin.COPY: ("Copy", "a copy of the source"),
    Origin.PSEUDO: ("Test", "a pseudo-translation"),
}


def match_badge(score: int) -> Badge:
    return Badge(f"{score}%", "good" if score >= 100 else "caution" if score >= 75 else "muted")


def origin_badge(origin: Origin) -> Badge:
    return Badge(ORIGINS[origin][0], "tag" if origin.is_machine else "muted")


def alarm_of(row: Row) -> Sign | None:
    severities = {finding.severity for finding in row.findings}
    if Severity.ERROR in severities:
        return SEVERITIES[Severity.ERROR]
    return RISKY if row.flagged else SEVERITIES[Severity.WARNING] if Severity.WARNING in severities else None


def described(row: Row) -> str:
    alarm = alarm_of(row)
    return joined(
        STATUSES[row.status].name,
        ORIGINS[row.origin][1] if not row.target.is_blank else "",
        row.reason or (row.match and f"{row.match}% match"),
        row.risk is not None and f"risk {row.risk:.0%}",
        alarm and alarm.name.lower(),
        row.repeated and ("differs from its repeats" if row.exception else "repeated"),
        (row.comments or row.notes) and counted(row.comments + len(row.notes), "comment"),
        row.marks and counted(len(row.marks), "mark"),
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
