"""Reading StarDict dictionaries: an .ifo file that describes one, its .idx and .dict, and perhaps a .syn."""

import gzip
import io
import lzma
import re
import struct
import tarfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from html.parser import HTMLParser
from pathlib import Path, PurePosixPath

from dragoman.formats.archive import MAX_MEMBERS, Archive
from dragoman.formats.reading import MAX_FILE_BYTES, file_data
from dragoman_messages.errors import DragomanError

_PART = re.compile(r"(.*)\.(?:ifo|idx|dict|syn)(?:\.[gd]z)?", re.IGNORECASE)
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, tarfile.TarError)
_MARKED_UP = "ghxk"  # the types of field that are Pango, HTML, XDXF and PowerWord
_PLAIN = "mtywln"
_BLOCKS = {"p", "div", "br", "li", "ol", "ul", "tr", "dd", "dt", "def", "ex", "blockquote", "h1", "h2", "h3", "h4"}
_UNSEEN = {"script", "style", "rref", "k"}  # the last is XDXF's copy of the headword

Parts = Mapping[str, Callable[[], bytes]]  # how to read each file, by its name


class StarDict:
    def __init__(self, parts: Parts, stem: str) -> None:
        self._parts, self._stem = parts, stem
        first, *lines = self._read("ifo").decode("utf-8-sig", "replace").splitlines() or [""]
        if first.strip() != "StarDict's dict ifo file":
            raise DragomanError("lookup.not-a-dictionary")
        options = {key.strip(): value.strip() for key, _, value in (line.partition("=") for line in lines)}
        self.name = options.get("bookname") or PurePosixPath(stem).name
        self.types = options.get("sametypesequence", "")
        self._numbers = struct.Struct(">QI" if options.get("idxoffsetbits") == "64" else ">II")
        self._count = options.get("wordcount", "")
        self.data = self._read("dict")

    def headwords(self) -> Iterator[tuple[str, int, int]]:
        """Yield each headword with the start and the size of its article in `data`."""
        count = 0
        for word, (start, size) in _records(self._read("idx"), self._numbers):
            if start + size > len(self.data):
                raise DragomanError("lookup.damaged")
            count += 1
            yield word, start, size
        if not count or (self._count.isdecimal() and count < int(self._count[:12])):
            raise DragomanError("lookup.damaged")

    def synonyms(self) -> Iterator[tuple[str, int]]:
        """Yield other words, often inflected forms, each with the number of the headword that it leads to."""
        records = _records(self._read("syn", is_optional=True), struct.Struct(">I"))
        return ((word, number) for word, (number,) in records)

    def _read(self, kind: str, *, is_optional: bool = False) -> bytes:
        for packing in ("", ".dz", ".gz"):
            if read := self._parts.get(f"{self._stem}.{kind}{packing}"):
                return _unpacked(read()) if packing else read()
        if is_optional:
            return b""
        raise DragomanError("lookup.part-missing", name=f"{PurePosixPath(self._stem).name}.{kind}")


def read_dictionaries(path: Path) -> Iterator[StarDict]:
    """Yield the dictionary that a file is part of, or those in a ZIP or TAR archive."""
    if named := _PART.fullmatch(path.name):
        path.stat()  # a file that is not there is told as such, and not as a missing part
        beside = {each.name: partial(file_data, each) for each in path.parent.iterdir()}
        yield StarDict(beside, named[1])
        return
    parts = _in_archive(file_data(path))
    # A Mac adds a hidden twin of each file to an archive.
    stems = [name[:-4] for name in parts if name.endswith(".ifo") and not PurePosixPath(name).name.startswith("._")]
    if not stems:
        raise DragomanError("lookup.not-a-dictionary")
    for stem in stems:
        yield StarDict(parts, stem)


def article_text(data: bytes, types: str) -> str:
    """Return an article as plain lines. Pictures and sounds are left out, and nothing that it links to is fetched."""
    texts = []
    for kind, field in _fields(data, types):
        if kind in _PLAIN:
            texts.append(field.decode(errors="replace"))
        elif kind in _MARKED_UP:
            texts.append(_Lines(field.decode(errors="replace"), keeps_breaks=kind != "h").text)
    lines = (" ".join(line.split()) for line in "\n".join(texts).splitlines())
    return "\n".join(filter(None, lines))


def _fields(data: bytes, types: str) -> Iterator[tuple[str, bytes]]:
    """Yield each field with its type. Where all articles have the same types, the last field's end is not marked."""
    at = number = 0
    while at < len(data) and (not types or number < len(types)):
        kind, at, number = (types[number], at, number + 1) if types else (chr(data[at]), at + 1, 0)
        if types and number == len(types):
            start, end, at = at, len(data), len(data)
        elif kind.isupper():
            start = at + 4
            end = at = start + int.from_bytes(data[at:start])
        else:
            start, end = at, found if (found := data.find(0, at)) >= 0 else len(data)
            at = end + 1
        yield kind, data[start:end].rstrip(b"\0")


class _Lines(HTMLParser):
    """Reads the text of HTML and of the XML dialects that are like it."""

    def __init__(self, markup: str, *, keeps_breaks: bool) -> None:
        super().__init__()
        self._pieces: list[str] = []
        self._keeps_breaks, self._unseen, self._bullet = keeps_breaks, "", ""
        self.feed(markup)
        self.close()
        self.text = "".join(self._pieces)

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._unseen = self._unseen or (tag if tag in _UNSEEN else "")
        self._bullet = "• " if tag == "li" else self._bullet
        self._pieces.append("\n" if tag in _BLOCKS else " " if tag == "td" else "")

    def handle_endtag(self, tag: str) -> None:
        self._unseen = "" if tag == self._unseen else self._unseen
        self._pieces.append("\n" if tag in _BLOCKS else "")

    def handle_data(self, data: str) -> None:
        if self._unseen:
            return
        if data.strip():
            data, self._bullet = self._bullet + data, ""
        self._pieces.append(data if self._keeps_breaks else data.replace("\n", " "))


def _records(data: bytes, numbers: struct.Struct) -> Iterator[tuple[str, tuple[int, ...]]]:
    at = 0
    while at < len(data):
        end = data.find(0, at)
        if end < 0 or end + 1 + numbers.size > len(data):
            raise DragomanError("lookup.damaged")
        yield data[at:end].decode(errors="replace"), numbers.unpack_from(data, end + 1)
        at = end + 1 + numbers.size


def _unpacked(packed: bytes) -> bytes:
    """Unpack gzip, of which dictzip is a kind."""
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(packed)).read(MAX_FILE_BYTES + 1)
    except _DAMAGE as error:
        raise DragomanError("lookup.damaged") from error
    _check_size(len(data))
    return data


def _in_archive(data: bytes) -> Parts:
    if data.startswith(b"PK"):
        archive = Archive(data)
        return {name: partial(archive.read, name) for name in archive.names}
    parts, size = {}, 0
    try:
        with tarfile.open(fileobj=io.BytesIO(data)) as tar:
            for count, member in enumerate(tar):
                _check_size(size := size + member.size, count)
                if member.isfile() and _PART.fullmatch(member.name) and (file := tar.extractfile(member)):
                    parts[member.name] = partial(bytes, file.read())
    except _DAMAGE as error:
        raise DragomanError("lookup.damaged" if size else "lookup.not-a-dictionary") from error
    return parts


def _check_size(size: int, members: int = 0) -> None:
    if size > MAX_FILE_BYTES or members > MAX_MEMBERS:
        raise DragomanError("lookup.too-large", megabytes=MAX_FILE_BYTES >> 20)
