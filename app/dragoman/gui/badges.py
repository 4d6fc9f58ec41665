"""How a segment's state is named and drawn. Each has a shape or a word of its own, and not only a colour."""

from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QGuiApplication, QPainter

from dragoman.formats.units import Origin, Status
from dragoman.gui.language import joined, tr
from dragoman.gui.theme import ColourName, theme
from dragoman.projects.segments import Row
from dragoman.quality.findings import Severity

BADGE_WIDTH = 42


class StateIcon(NamedTuple):
    name: str
    colour: ColourName
    glyph: str  # its name among the Material Design Icons


class Badge(NamedTuple):
    text: str
    colour: ColourName = "muted"


STATUSES = {
    Status.NEW: StateIcon(tr("Empty"), "muted", "circle-outline"),
    Status.DRAFT: StateIcon(tr("Draft"), "accent", "pencil-outline"),
    Status.CONFIRMED: StateIcon(tr("Confirmed"), "good", "check-bold"),
    Status.REVIEWED: StateIcon(tr("Reviewed"), "good", "check-decagram"),
    Status.LOCKED: StateIcon(tr("Locked"), "muted", "lock"),
}
SEVERITIES = {
    Severity.ERROR: StateIcon(tr("Error"), "bad", "alert-circle"),
    Severity.WARNING: StateIcon(tr("Warning"), "caution", "alert-outline"),
    Severity.NOTE: StateIcon(tr("Note"), "muted", "information-outline"),
}
RISKY = StateIcon(tr("Risky"), "bad", "flag")
_CAPTIONS = {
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


def gravest_icon(row: Row) -> StateIcon | None:
    """Return the icon of a segment's error, else of its flag, else of its warning."""
    severities = {finding.severity for finding in row.findings}
    if Severity.ERROR in severities:
        return SEVERITIES[Severity.ERROR]
    if row.flagged:
        return RISKY
    return SEVERITIES[Severity.WARNING] if Severity.WARNING in severities else None


def describe_state(row: Row) -> str:
    """Return a segment's state in words."""
    icon, comments = gravest_icon(row), row.comments + len(row.notes)
    return joined(
        STATUSES[row.status].name,
        ORIGINS[row.origin][1] if not row.target.is_blank else "",
        row.reason or (row.match and tr("{score}% match", score=row.match)),
        row.risk is not None and tr("risk {risk:.0%}", risk=row.risk),
        icon and _CAPTIONS[icon],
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
    painter.setBrush(theme.colour(badge.colour, 0.14))
    painter.drawRoundedRect(box, 4, 4)
    painter.setFont(font)
    painter.setPen(theme.colour(badge.colour))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, badge.text)
    painter.restore()


def draw_icon(painter: QPainter, icon: StateIcon, x: int, middle: int) -> None:
    painter.drawPixmap(x, middle - 8, theme.pixmap(icon.glyph, icon.colour, 16))
