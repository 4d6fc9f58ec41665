"""Choosing among the target languages of a file or a package."""

from collections.abc import Iterable

from dragoman.formats.document import SeveralLanguagesError
from dragoman_messages.message import Message
from dragoman_models.languages import language_name, same_language


def choose_language(offered: Iterable[str], wanted: str | None) -> str | None:
    """The only language offered, or else the one that the wanted language can mean. None where none is offered."""
    choices = list(dict.fromkeys(offered))
    if len(choices) < 2:
        return next(iter(choices), None)
    if wanted in choices:
        return wanted
    fitting = [choice for choice in choices if wanted and same_language(choice, wanted)]
    if len(fitting) == 1:
        return fitting[0]
    code = "xliff.language-missing" if wanted and not fitting else "xliff.several-languages"
    message = Message(code, language=wanted and language_name(wanted), choices=fitting or choices)
    raise SeveralLanguagesError(message, choices=fitting or choices)
