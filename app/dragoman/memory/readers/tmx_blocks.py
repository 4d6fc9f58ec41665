"""A TMX file as blocks of whole units, each parsed alone, so that a broken unit spoils only itself."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import BinaryIO, cast

from lxml import etree

from dragoman.memory.readers.reading import Reading
from dragoman.text.decoding import mend_stray_mark, stream_encoding
from dragoman.text.markup import Element
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

MAX_UNIT_CHARACTERS = 20_000_000
_BLOCK = 1 << 17
_UNDECODABLE = "\uffff"  # XML forbids it, so its unit is refused

_BODY = re.compile(r"<!--.*?-->|(<body(?:\s[^<>]*)?/?>)", re.DOTALL)
_UNIT_OR_COMMENT = re.compile(r"<!--.*?-->|<!\[CDATA\[.*?\]\]>|(<tu[\s/>])", re.DOTALL)
_END_OF_UNIT = re.compile(r"(?s:.*)</tu\s*>")
_PREFIX = re.compile(r"""xmlns:[\w.-]+\s*=\s*(?:"[^"]*"|'[^']*')""")


def _undecodable(error: UnicodeError) -> tuple[str, int]:
    try:
        return mend_stray_mark(error)
    except UnicodeDecodeError as damage:
        return _UNDECODABLE, damage.end


codecs.register_error("dragoman-tmx", _undecodable)


class TmxFile:
    def __init__(self, file: BinaryIO, reading: Reading) -> None:
        self._file, self._reading = file, reading
        self._size = reading.path.stat().st_size
        self._stream = io.TextIOWrapper(file, stream_encoding(file.read(_BLOCK)), errors="dragoman-tmx")
        self._stream.seek(0)
        self._parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
        self._text = ""
        while not (body := next((found for found in _BODY.finditer(self._text) if found[1]), None)):
            if not self._read_on():
                raise DragomanError("memory.tmx-without-body")
        prologue, self._text = self._text[: body.start()], self._text[body.end() :]
        if "<tmx" not in prologue:
            raise DragomanError("memory.not-tmx")
        self._wrapper = f"<body {' '.join(dict.fromkeys(_PREFIX.findall(prologue)))}>"
        self._line = self._first_line = 1 + prologue.count("\n")
        self._number = 0
        header = re.search(r"<header\s[^<]*", re.sub(r"(?s)<!--.*?-->", "", prologue))
        # Trados Workbench writes control characters into the header's fields, so only its attributes are read.
        attributes = re.findall(r"""([\w-]+)\s*=\s*(["'])(.*?)\2""", header[0] if header else "")
        self.header: dict[str, str] = {name: value for name, _, value in attributes}

    def units(self) -> Iterator[Element]:
        while True:
            more = self._read_on()
            self._reading.advance(self._file.tell(), self._size)
            if not more:
                break
            # A cut inside a comment would bring the units in it to life.
            end = self._text.rfind("<!--") if self._text.rfind("<!--") > self._text.rfind("-->") else len(self._text)
            if block := _END_OF_UNIT.match(self._text, 0, end):
                self._text = self._text[block.end() :]
                yield from self._parsed(block[0])
        rest, closed, _ = self._text.partition("</body")
        yield from self._parsed(rest.partition("</tmx")[0])
        if not closed and "</tmx" not in rest:
            self._reading.notify(Message("memory.cut-short", path=self._reading.path, line=self._line))

    def place(self, unit: Element) -> Message:
        """Return the number and line of the unit that was yielded last."""
        return Message(
            "memory.unit-at-line", number=self._number, line=self._first_line + cast(int, unit.sourceline) - 1
        )

    def _read_on(self) -> bool:
        if len(self._text) > MAX_UNIT_CHARACTERS:
            raise DragomanError("memory.unit-too-large", limit=MAX_UNIT_CHARACTERS)
        more = self._stream.read(max(_BLOCK, len(self._text)))
        self._text += more
        return bool(more)

    def _parsed(self, block: str, *, alone: bool = False) -> Iterator[Element]:
        try:
            body = etree.fromstring(f"{self._wrapper}{block}</body>".encode(), self._parser)
        except etree.XMLSyntaxError as error:
            if not alone:
                yield from self._one_by_one(block)
                return
            self._number += 1
            cause = Message("memory.malformed-unit", cause=re.sub(r", line .*| line [0-9]+", "", error.msg).strip())
            if _UNDECODABLE in block:
                cause = Message("memory.undecodable-unit", encoding=self._stream.encoding)
            self._reading.skip(Message("memory.unit-at-line", number=self._number, line=self._line), cause)
        else:
            self._first_line = self._line
            for unit in body.iter("tu"):
                self._number += 1
                yield unit
        self._line += block.count("\n")

    def _one_by_one(self, block: str) -> Iterator[Element]:
        starts = [found.start() for found in _UNIT_OR_COMMENT.finditer(block) if found[1]]
        self._line += block.count("\n", 0, starts[0] if starts else len(block))
        for start, end in zip(starts, [*starts[1:], len(block)], strict=False):
            # What follows a unit, such as the header of a second file joined to this one, is not its fault.
            unit = _END_OF_UNIT.match(block, start, end)
            yield from self._parsed(unit[0] if unit else block[start:end], alone=True)
            self._line += block.count("\n", unit.end() if unit else end, end)
