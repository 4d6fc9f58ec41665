"""Putting figures and failures into the window's words."""

import re
import time
from datetime import date, datetime

from dragoman.gui.language import worded

# Operations word their advice for the command line, where they can name an option or a command.
_FOR_THE_TERMINAL = re.compile(r"\s--[a-z]|\bdragoman (?:tm|glossary|models|project|library|spelling|quality) ")
_CLAUSES = re.compile(r"(?<=\.)(?= [A-Z])|(?=; |, or |, with dragoman )")
_INSTALLING = re.compile(r"(?:\. Get it with)?: dragoman models install .*")


def sentence(message: str) -> str:
    """A message as a sentence, without advice that only helps in a terminal."""
    message = worded(message)
    message = _INSTALLING.sub(". Library > Models installs it.", message)
    first, *others = _CLAUSES.split(message.replace("with dragoman library restore", "under Library > Backups"))
    kept = (first + "".join(clause for clause in others if not _FOR_THE_TERMINAL.search(clause))).strip()
    # A file's name keeps its case.
    kept = kept[:1].upper() + kept[1:] if kept.partition(" ")[0].isalpha() else kept
    return kept if kept.endswith((".", "?", "…")) else f"{kept}."


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or f'{noun}s'}"


def time_left(seconds: float) -> str:
    return f"{max(round(seconds), 1)} s left" if seconds < 90 else f"{seconds / 60:.0f} min left"


def when(moment: float) -> str:
    then = datetime.fromtimestamp(moment)
    if time.time() - moment < 60:
        return "just now"
    day = {0: "today", 1: "yesterday"}.get((date.today() - then.date()).days)
    return f"{day} at {then:%H:%M}" if day else f"{then.day} {then:%b %Y}"


def joined(*parts: object) -> str:
    return "  ·  ".join(str(part) for part in parts if part)
