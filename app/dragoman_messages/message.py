"""A message for the user, and its wording. The wordings are in the folder `catalogue`."""

from collections.abc import Callable, Mapping
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Any, Self

from dragoman_messages.templates import PluralRule, english_plural, fill

CATALOGUE = Path(__file__).with_name("catalogue")
LANGUAGE_NAME = "language"  # the code of a language's name, which is worded from its `tag` and needs no template


class Front(StrEnum):
    """Where a message is shown. Advice differs: a terminal names an option, and the window a menu."""

    ANY = "text"
    TERMINAL = "terminal"
    WINDOW = "window"


class Message(str):
    """A code with values: `Message("library.no-backup", folder=folder)`.

    As a string it is the plain English wording. A front calls `word` to get its own wording, in its user's language.
    So pass a message on whole, or as a value of another, and never build one from its text. Branch only on `code`.
    """

    code: str
    values: dict[str, Any]
    subjects: tuple[str, ...]  # what it is about, such as a file's name; each stands before it, with a colon

    def __new__(cls, code: str, /, **values: object) -> Self:
        plain = {name: _plain(value) for name, value in values.items()}
        return cls.worded(code, fill(template_of(code), plain), plain)

    @classmethod
    def worded(cls, code: str, text: str, values: Mapping[str, Any] = {}, subjects: tuple[str, ...] = ()) -> Self:
        """Make a message whose text is given, as a stored one's is, or that of another package's check."""
        message = str.__new__(cls, text)
        message.code, message.values, message.subjects = code, dict(values), subjects
        return message

    def about(self, subject: object) -> "Message":
        """Return this message with the name of a file, or the like, before it."""
        name = subject if isinstance(subject, Message) else str(subject)
        return Message.worded(self.code, f"{name}: {self}", self.values, (name, *self.subjects))

    def __reduce__(self) -> tuple[Any, ...]:
        return Message.worded, (self.code, str(self), self.values, self.subjects)


def verbatim(text: object) -> Message:
    """Make a message of words that are not ours to translate: a user's own, the system's or a library's."""
    return text if isinstance(text, Message) else Message.worded("", str(text))


def word(
    message: str,
    front: Front,
    translate: Callable[[str], str] = str,
    plural: PluralRule = english_plural,
    name_language: Callable[[str], str] | None = None,
) -> str:
    """Word a message for a front. `translate` turns an English template into the user's language."""
    if not isinstance(message, Message):
        return message
    if message.code == LANGUAGE_NAME:
        return name_language(message.values["tag"]) if name_language else str(message)

    def worded(value: object) -> object:
        if isinstance(value, list):
            return [worded(item) for item in value]
        return word(value, front, translate, plural, name_language) if isinstance(value, Message) else value

    try:
        values = {name: worded(value) for name, value in message.values.items()}
        text = fill(translate(template_of(message.code, front)), values, plural)
    except (KeyError, ValueError):
        # The catalogue lacks the code, or the template no longer fits the values that an earlier release stored.
        return str(message)
    return ": ".join([*(str(worded(subject)) for subject in message.subjects), text])


def to_json(message: str) -> Any:
    """Return a message in a form that JSON can store. Words without a code stay a string."""
    if not (isinstance(message, Message) and message.code):
        return str(message)
    values = {name: _stored(value) for name, value in message.values.items()}
    stored = {"text": str(message), "code": message.code, "values": values, "subjects": _stored([*message.subjects])}
    return {name: part for name, part in stored.items() if part or name == "text"}


def from_json(stored: Any) -> Message:
    """Return the message that `to_json` was given."""
    if isinstance(stored, str):
        return verbatim(stored)
    values = {name: _restored(value) for name, value in stored.get("values", {}).items()}
    return Message.worded(stored["code"], stored["text"], values, tuple(_restored(stored.get("subjects", []))))


def template_of(code: str, front: Front = Front.ANY) -> str:
    """Return the English template of a code. Raise KeyError if the catalogue has none."""
    if (entry := _entries(code.partition(".")[0]).get(code)) is None:
        raise KeyError(f"{code} has no wording in {CATALOGUE}")
    return entry if isinstance(entry, str) else entry.get(front) or entry[Front.ANY]


@cache
def _entries(area: str) -> dict[str, str | dict[str, str]]:
    """Read the file that is named by a code's first part. A finding's code begins with its check's name instead."""
    import tomllib

    path = CATALOGUE / f"{area}.toml"
    return tomllib.loads(path.read_text("utf-8")) if path.exists() else _entries("findings")


def _plain(value: object) -> object:
    """Reduce a value to what can be stored and sent between processes."""
    if value is None or isinstance(value, Message | int | float):
        return value
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    # A failure of ours holds its message.
    held = value.args[0] if isinstance(value, Exception) and value.args else None
    return held if isinstance(held, Message) else str(value)


def _stored(value: object) -> object:
    if isinstance(value, list):
        return [_stored(item) for item in value]
    return to_json(value) if isinstance(value, Message) else value


def _restored(value: Any) -> Any:
    if isinstance(value, list):
        return [_restored(item) for item in value]
    return from_json(value) if isinstance(value, dict) else value
