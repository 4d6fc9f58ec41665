"""Putting messages, times and captions into the window's words."""

import time
from datetime import date, datetime

from PySide6.QtCore import QLocale

from dragoman.gui.language import tr, window_locale, worded

_SENTENCE_ENDS = (".", "?", "!", "…", "。", "？", "！", "؟")


def sentence(message: str) -> str:
    """Word a message as a sentence, with a capital and a full stop."""
    text = worded(message).strip()
    # A file's name keeps its case.
    if text.partition(" ")[0].isalpha():
        text = capitalised(text)
    return text if text.endswith(_SENTENCE_ENDS) else tr("{sentence}.", sentence=text)


def capitalised(text: str) -> str:
    """Return a text with a capital first letter. The rest keeps its case, as German nouns must."""
    return text[:1].upper() + text[1:]


def time_left(seconds: float) -> str:
    if seconds < 90:
        return tr("{seconds} s left", seconds=max(round(seconds), 1))
    return tr("{minutes} min left", minutes=round(seconds / 60))


def when(moment: float) -> str:
    """Word a time in the past: by the clock if it is recent, and otherwise as a date."""
    if time.time() - moment < 60:
        return tr("just now")
    then = datetime.fromtimestamp(moment)
    days_ago, clock = (date.today() - then.date()).days, f"{then:%H:%M}"
    if days_ago == 0:
        return tr("today at {time}", time=clock)
    if days_ago == 1:
        return tr("yesterday at {time}", time=clock)
    month = window_locale().monthName(then.month, QLocale.FormatType.ShortFormat)
    return tr("{day} {month} {year}", day=then.day, month=month, year=then.year)


def joined(*parts: object) -> str:
    """Word the parts of a caption, and join those that are not empty."""
    return "  ·  ".join(worded(part) if isinstance(part, str) else str(part) for part in parts if part)
