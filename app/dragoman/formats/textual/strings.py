"""A program's string as a text whose line breaks and tabs are tags."""

import re

from dragoman.text.tagged import Tag, TagKind, Text

_LABELS = {"\n": "line break", "\r\n": "Windows line break", "\r": "carriage return", "\t": "tab"}
_BREAKS = {label: characters for characters, label in _LABELS.items()}
_BREAK = re.compile(r"(\r\n|[\n\r\t])")


def tagged_string(string: str) -> Text:
    pieces = _BREAK.split(string)
    return Text.of(Tag(TagKind.BREAK, at // 2 + 1, _LABELS[each]) if at % 2 else each for at, each in enumerate(pieces))


def native_string(text: Text) -> str:
    return "".join(part if isinstance(part, str) else _BREAKS.get(part.label, "") for part in text.parts())
