"""JSON, as programs keep their strings in it. Keys, numbers and layout stay as they are."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from itertools import accumulate
from typing import NamedTuple

import regex

from dragoman.formats.document import Slot
from dragoman.formats.textual.html_reader import HtmlReader, note_left_alone
from dragoman.formats.textual.icu import IcuReader, has_choices
from dragoman.formats.textual.splicing import Splicer, TextFile
from dragoman.formats.textual.strings import native_string, tagged_string
from dragoman.formats.units import Translation, Unit
from dragoman.text.words import has_letters
from dragoman_models.errors import DragomanError
from dragoman_models.languages import find_language

MAX_DEPTH = 200

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_TOKEN = re.compile(rf"{_STRING}?|[{{}}\[\],:]", re.DOTALL)
# Editors allow comments and a last comma in settings and string files, though the standard does not.
_EXTRAS = [
    re.compile(rf"({_STRING}?)|{extra}", re.DOTALL) for extra in (r"//[^\r\n]*|/\*.*?(?:\*/|\Z)", r",(?=\s*+[}\]])")
]
_BLOCK_END = re.compile(r"</(?:p|div|li|h[1-6]|t[dh]|blockquote|section|body)>", re.IGNORECASE)
_INLINE_END = re.compile(r"</(?:a|b|i|u|em|strong|span|code|sup|sub|small|kbd)>|<br ?/?>|<img ", re.IGNORECASE)
_NOT_WORDS = regex.compile(
    r"""
    [a-z][a-z+]*://\S+ | (?:mailto|tel|data|urn):\S+ | [\w.+-]+@[\w.-]+ | \#\p{AHex}{3,8} | [.~]*/[\w./-]+
  | \p{AHex}{8}(?:-?\p{AHex}{4}){2}[\p{AHex}-]* | \d{4}-\d\d-\d\dT[\d:.+Z-]+
  | (?a:[a-zA-Z]\w+(?:[._]\w\w+)+ | [a-z]+(?:[A-Z][a-z]+){2,})
    """,
    regex.VERBOSE,
)
_NAMES_OF_DATA = re.compile(
    r"(?:^|[_.-]|(?<=[a-z])(?=[A-Z]))(?i:id|uuid|guid|slug|url|uri|href|src|path|icon|class|type|locale|lang)$"
)
_CODE_WORD = re.compile(r"[a-z0-9][\w./:-]*", re.ASCII)


class _Value(NamedTuple):
    path: tuple[str, ...]
    start: int
    end: int
    string: str


class JsonStrings(TextFile):
    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self._values = list(_values(self.file.text))
        self._strings = {value.path: value.string for value in self._values}
        self._splicers: list[tuple[_Value, Splicer]] = []
        self._readers: list[HtmlReader] = []
        self.source_language = find_language(self._strings.get(("@@locale",), ""))

    def slots(self, target_language: str | None) -> Iterator[Slot]:
        left = 0
        for number, value in enumerate(self._values, 1):
            if self._is_metadata(value.path) or not value.string.strip():
                continue
            kind = self.guesses.setdefault(str(number), _kind(value))
            if kind == "data":
                left += has_letters(value.string)
            else:
                yield from self._slots(str(number), value, kind, target_language)
        self.skipped.count(left, "identifier or address", "identifiers and addresses")
        note_left_alone(self, self._readers)

    def save(self, source_language: str, target_language: str) -> bytes:
        for value, splicer in self._splicers:
            if splicer.edits:
                self._replace(value, splicer.result())
        for value in self._values:
            if value.path == ("@@locale",):
                self._replace(value, target_language.replace("-", "_"))
        return super().save(source_language, target_language)

    def _slots(self, address: str, value: _Value, kind: str, target_language: str | None) -> Iterator[Slot]:
        key, splicer = ".".join(value.path), Splicer(value.string)
        self._splicers.append((value, splicer))
        described = [(f"@{key}", "description"), *[(*value.path[:-1], "description")] * self._is_message(value.path)]
        notes = tuple(self._strings[path] for path in described if path in self._strings)
        if kind == "choices":
            try:
                yield from IcuReader(splicer, self.guesses, key, notes, target_language).slots(address)
            except ValueError as error:
                self.skipped.name(f"the message '{key}', in which {error}")
        elif kind in ("blocks", "inline"):
            self._readers.append(reader := HtmlReader.whole(splicer, self.guesses))
            for slot in reader.slots(f"{address}:", preformatted=kind == "inline"):
                yield replace(slot, unit=replace(slot.unit, key=key, notes=notes))
        else:
            unit = Unit(address, tagged_string(value.string), key, notes=notes)
            yield Slot(unit, partial(_write, splicer), native_string)

    def _is_message(self, path: tuple[str, ...]) -> bool:
        """Browser extensions and FormatJS keep a description for the translator beside each message."""
        return len(path) == 2 and path[1] in ("message", "defaultMessage") and self._has_messages

    def _is_metadata(self, path: tuple[str, ...]) -> bool:
        if path and (path[0] == "$schema" or path[0].startswith("@@") or (path[0][:1] == "@" and len(path) > 1)):
            return True
        return len(path) > 1 and self._has_messages and not self._is_message(path)

    @cached_property
    def _has_messages(self) -> bool:
        known = ("message", "defaultMessage", "description", "placeholders")
        names = {path[0] for path in self._strings if path[1:] in (("message",), ("defaultMessage",))}
        return all(len(path) > 1 and path[0] in names and path[1] in known for path in self._strings)

    def _replace(self, value: _Value, string: str) -> None:
        written = json.dumps(string, ensure_ascii=False)
        if "<\\/" in self.file.text[value.start : value.end]:
            written = written.replace("</", "<\\/")
        self.file.replace(value.start, value.end, [written])


def _write(splicer: Splicer, translation: Translation) -> None:
    if (string := native_string(translation.text)) != splicer.text:
        splicer.replace(0, len(splicer.text), [string])


def _kind(value: _Value) -> str:
    string = value.string
    is_named_as_data = bool(value.path) and _NAMES_OF_DATA.search(value.path[-1]) and _CODE_WORD.fullmatch(string)
    is_broken = re.search("[\ud800-\udfff]", string)  # half a surrogate pair can be escaped, but not stored
    if (
        is_named_as_data
        or is_broken
        or not has_letters(string)
        or (len(string) < 2000 and _NOT_WORDS.fullmatch(string))
    ):
        return "data"
    if has_choices(string):
        return "choices"
    return "blocks" if _BLOCK_END.search(string) else "inline" if _INLINE_END.search(string) else "plain"


def _values(text: str) -> Iterator[_Value]:
    for extra in _EXTRAS:
        text = extra.sub(lambda found: found[1] or re.sub(r"\S", " ", found[0]), text)
    depths = accumulate((token[0] in "{[") - (token[0] in "}]") for token in _TOKEN.finditer(text))
    if any(depth > MAX_DEPTH for depth in depths):
        raise DragomanError(f"it is nested more than {MAX_DEPTH} levels deep")
    try:
        json.loads(text, strict=False, parse_int=str)
    except json.JSONDecodeError as error:
        raise DragomanError(
            f"it is not valid JSON at line {error.lineno}, column {error.colno}: {error.msg.removesuffix(' at')}"
        ) from error
    path: list[str | int] = []
    is_key = False
    for token in _TOKEN.finditer(text):
        if token[0] in "{[":
            path.append("" if token[0] == "{" else 0)
            is_key = token[0] == "{"
        elif token[0] in "}]":
            path.pop()
        elif token[0] == ",":
            is_key = isinstance(path[-1], str)
            path[-1] = path[-1] + 1 if isinstance(path[-1], int) else ""
        elif token[0] == ":":
            is_key = False
        elif is_key:
            path[-1] = json.loads(token[0], strict=False)
        else:
            yield _Value(tuple(map(str, path)), *token.span(), json.loads(token[0], strict=False))
