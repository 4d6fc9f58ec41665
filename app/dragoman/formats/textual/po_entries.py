"""The entries of a PO file, each knowing its lines, so that only what changes is written again."""

import re
from dataclasses import dataclass, field

from dragoman_messages.errors import DragomanError

_LINE = re.compile(r"[ \t]*([^\r\n]*)(?:\r*\n|\r|$)")
_STRING = re.compile(r'(?:(msgctxt|msgid|msgid_plural|msgstr(?:\[\d{1,2}\])?)\s*)?"((?:[^"\\]|\\.)*+)"\s*')
_ESCAPE = re.compile(r"(?:\\(?:[0-3]?[0-7]{1,2}|x[0-9a-fA-F]{2}))+|\\(.)")
_LETTERS = {"n": "\n", "t": "\t", "r": "\r", "a": "\a", "b": "\b", "f": "\f", "v": "\v", '"': '"', "\\": "\\"}
_ESCAPES = str.maketrans({character: f"\\{letter}" for letter, character in _LETTERS.items()})


@dataclass
class PoEntry:
    start: int
    body: int = 0  # where the comments end
    targets: int = 0  # where the first msgstr begins
    end: int = 0
    comments: list[str] = field(default_factory=list)  # whole lines
    strings: dict[str, str] = field(default_factory=dict)  # by keyword

    @property
    def flags(self) -> list[str]:
        lines = (comment[2:] for comment in self.comments if comment.startswith("#,"))
        return [flag.strip() for line in lines for flag in line.split(",") if flag.strip()]

    @property
    def is_header(self) -> bool:
        return not self.strings["msgid"] and "msgctxt" not in self.strings


def read_entries(text: str) -> list[PoEntry]:
    """Return the file's entries, except the obsolete ones."""
    entries: list[PoEntry] = []
    entry: PoEntry | None = None
    keyword = ""
    for number, line in enumerate(_LINE.finditer(text), 1):
        if not line[1].strip():
            continue
        string = _STRING.fullmatch(line[1])
        is_comment = line[1].startswith("#")
        if entry is None or (entry.targets and (is_comment or (string and string[1] in ("msgctxt", "msgid")))):
            entries.append(entry := PoEntry(line.start()))
        if line[1].startswith("#~") and not entry.strings:
            entry = None
        elif is_comment:
            entry.comments += [] if entry.strings else [line[1]]
        elif string and (string[1] not in entry.strings if string[1] else entry.strings):
            keyword = string[1] or keyword
            entry.body = entry.body if entry.strings else line.start()
            if not entry.targets and keyword.startswith("msgstr"):
                entry.targets = line.start()
            entry.strings[keyword] = entry.strings.get(keyword, "") + _ESCAPE.sub(_unescaped, string[2])
            entry.end = line.end(1)
        else:
            raise DragomanError("formats.po-bad-line", line=number)
    entries = [entry for entry in entries if entry.strings]
    if broken := next((entry for entry in entries if "msgid" not in entry.strings or not entry.targets), None):
        raise DragomanError("formats.po-incomplete-entry", line=len(text[: broken.body].splitlines()) + 1)
    return entries


def string_lines(keyword: str, value: str) -> list[str]:
    """Return the lines of a PO file that give a keyword this value."""
    lines = [f'"{line.translate(_ESCAPES)}"' for line in re.findall(r"[^\n]*\n|[^\n]+", value)]
    return [f"{keyword} {lines[0]}"] if len(lines) == 1 else [f'{keyword} ""', *lines]


def _unescaped(found: re.Match[str]) -> str:
    if found[1]:
        return _LETTERS.get(found[1], found[0])
    codes = found[0].split("\\")[1:]
    return bytes(int(code[1:], 16) if code[0] == "x" else int(code, 8) for code in codes).decode(errors="replace")
