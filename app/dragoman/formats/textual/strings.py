"""A program's string as a text whose line breaks and tabs are tags, and what its plural forms must show."""

import re
from collections.abc import Iterator

from dragoman.formats.document import Fault
from dragoman.text.placeholders import find_placeholders, find_variables
from dragoman.text.tagged import Tag, TagKind, Text
from dragoman.text.variables import COUNT
from dragoman_messages.message import Message

_LABELS = {"\n": "line break", "\r\n": "Windows line break", "\r": "carriage return", "\t": "tab"}
_BREAKS = {label: characters for characters, label in _LABELS.items()}
_BREAK = re.compile(r"(\r\n|[\n\r\t])")
_BREAK_OR_ARGUMENT = re.compile(r"(\r\n|[\n\r\t]|(?<![$\w])(?<!PLURAL:|GENDER:)\$[1-9](?![\d$]))")


def tagged_string(string: str, has_dollar_arguments: bool = False) -> Text:
    """Turn a string's breaks into tags, and if asked arguments such as $1, which would be taken for prices."""
    pieces = (_BREAK_OR_ARGUMENT if has_dollar_arguments else _BREAK).split(string)
    return Text.of(_tag(each, at // 2 + 1) if at % 2 else each for at, each in enumerate(pieces))


def _tag(native: str, number: int) -> Tag:
    return Tag(TagKind.BREAK, number, _LABELS[native]) if native in _LABELS else Tag(TagKind.CONTENT, number, native)


def native_string(text: Text) -> str:
    """Undo `tagged_string`."""
    return "".join(part if isinstance(part, str) else _BREAKS.get(part.label, part.label) for part in text.parts())


def count_faults(address: str, source: Text, counts: list[int], target: Text) -> Iterator[Fault]:
    """Yield a fault if a plural form for many numbers does not show the number that its source shows."""
    if len(counts) > 5:
        wanted, found = (
            [each.text for each in find_variables(text.plain) if COUNT.fullmatch(each.text)]
            for text in (source, target)
        )
        if wanted and not found:
            message = Message("formats.plural-needs-count", numbers=counts[:3], variable=wanted[0])
            yield Fault(address, "count-missing", message)


def plural_source(singular: str, plural: str, counts: list[int]) -> str:
    """Choose a form's source. Russian uses its form for 1 for 21 too, so there "One file" will not do."""
    shows_count = len(find_placeholders(singular)) >= len(find_placeholders(plural))
    return singular if 1 in counts and (max(counts) == 1 or shows_count) else plural
