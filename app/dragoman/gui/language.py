"""The window's own language: its texts, messages, times and captions. Translations are made with Qt Linguist."""

import time
from datetime import date, datetime
from functools import cache
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from dragoman_messages.message import Front, word
from dragoman_messages.templates import PluralRule, english_plural, fill
from dragoman_models.folders import home_folder

# The contexts in a translation of the catalogue's templates and of names. The window's own texts have none.
MESSAGES, NAMES = "Messages", "Names"
_PLURAL_FORMS = ("zero", "one", "two", "few", "many", "other")
_SENTENCE_ENDS = (".", "?", "!", "…", "。", "？", "！", "؟")


def tr(template: str, /, **values: object) -> str:
    """Return a text of the window in the user's language, with its values filled in.

    Qt's lupdate reads the source for these calls. So the template must be a literal, and the call not in an f-string.
    """
    shown = {name: worded(value) if isinstance(value, str) else value for name, value in values.items()}
    try:
        return fill(_translated("", template), shown, _plural_rule())
    except (KeyError, ValueError):
        # A translation with a mistyped placeholder must not keep the window from working.
        return fill(template, shown)


def tr_name(name: str) -> str:
    """Return a check's name or summary, or the name of an MQM category, in the user's language."""
    return _translated(NAMES, name)


def worded(message: str) -> str:
    """Return a message from an operation in the window's words and the user's language. Other text stays as it is."""
    return word(message, Front.WINDOW, lambda template: _translated(MESSAGES, template), _plural_rule(), language_name)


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


def past_time(moment: float) -> str:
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


def language_name(tag: str) -> str:
    """Return a language's name in the window's language."""
    from dragoman_models.languages import language_name_in

    return language_name_in(window_language(), tag)


def window_language() -> str:
    return _translator().language() or "en"


def window_locale() -> QLocale:
    """Return the locale of the window's language, which is not the system's where that has no translation."""
    return QLocale.c() if _translator().isEmpty() else QLocale(_translator().language())


def translate_qt(application: QCoreApplication) -> None:
    """Put Qt's own texts, such as the names of keys, into the window's language."""
    if _translator().isEmpty():
        return
    translator = QTranslator(application)
    if translator.load(window_locale(), "qtbase", "_", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
        application.installTranslator(translator)


def _translated(context: str, template: str) -> str:
    return _translator().translate(context, template) or template


@cache
def _translator() -> QTranslator:
    """Load the translation for the system's language, from the user's folder or else from those that ship."""
    translator = QTranslator()
    for folder in home_folder(), Path(__file__).parent:
        if translator.load(QLocale(), "dragoman", "_", str(folder / "translations")):
            break
    return translator


@cache
def _plural_rule() -> PluralRule:
    """A translated template gives the plural forms of its language, in the order of Unicode's CLDR."""
    if _translator().isEmpty():
        return english_plural
    from babel import Locale

    rule = Locale.parse(window_language()).plural_form
    forms = [form for form in _PLURAL_FORMS if form in rule.tags or form == "other"]
    return lambda number: forms.index(rule(number))
