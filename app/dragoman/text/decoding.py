"""Bytes into text. Every reader of users' files comes here, so that all treat encodings alike.

chardet names the encoding. No library that we tried knows UTF-8 with a stray byte, or says when it is only guessing, so
those two things are added. docs/reference/figures.md has the comparison.
"""

import codecs
import re
from contextlib import suppress
from statistics import fmean
from typing import NamedTuple

import regex

from dragoman.text.code_pages import CODE_PAGES, character_fits
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

_EVIDENT = ("ascii", "utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be", "iso-2022-jp")
# In an XML declaration, a page's meta element or a PO file's header. Templates for the last two declare Latin-1
# whatever they hold, and all three keep their "UTF-8" when they are saved as something else.
_DECLARATION = re.compile(
    rb"\A\s*<\?xml[^>]{0,200}?encoding=[\"'](?!utf|ucs|unicode|(?:us-)?ascii)([\w-]+)"
    rb"|(?:<meta\s[^>]{0,200}?|Content-Type: [\w/]+; ?)charset=[\"']?"
    rb"(iso-8859-(?:[2-9]|1[013-6])|(?:windows-|cp)125[013-8]|koi8-[ru])\b",
    re.IGNORECASE,
)
_HEADER_BYTES = 20_000

# With "surrogateescape", each byte that is not UTF-8 becomes one of these.
_BAD_BYTES = re.compile("[\udc80-\udcff]+")
# Pasting from Windows leaves these in UTF-8. They mean the same in the code pages of nearly every language.
_STRAY_MARKS = {bytes([byte]): bytes([byte]).decode("cp1252") for byte in "‘’‚“”„«»–—…•€™©®°±µ§\xa0".encode("cp1252")}
# Other encodings form valid UTF-8 by accident, but seldom these: accented letters, punctuation, or a word.
_LIKELY_UTF_8 = regex.compile(r"[\xa0-\u017f\u0218-\u021b\u2010-\u2122]|[^\0-\x7f\udc80-\udcff]{2,}")
_UTF_8_MISREAD = re.compile("Ã[\xa0-\xbf][a-z]|â€")
# Where little else tells, the more common code page wins.
_WEIGHTS = {"cp1252": 1.12, "cp1257": 0.9, "mac-cyrillic": 0.9}
_CLOSE = 0.9  # of the best reading's merit, from which another is as likely
_CONVINCING, _FAR = 0.55, 0.3  # as the fit of a reading, and as the lead of another over it


class Decoded(NamedTuple):
    text: str  # without a byte-order mark; line ends are as they were
    encoding: str  # a Python codec


class _Reading(NamedTuple):
    encoding: str
    score: float  # chardet's, as a share of its best
    fits: dict[str, float]

    def fit(self, beside: "_Reading | None" = None) -> float:
        """Return the characters' mean fit. Beside another reading, only those in which the two differ count."""
        own = [fit for character, fit in self.fits.items() if not beside or character not in beside.fits]
        return fmean(own or self.fits.values() or [0])

    def merit(self, beside: "_Reading | None" = None) -> float:
        """Combine the score and the fit. The constants keep either from ruling a reading out alone."""
        return (0.3 + self.score) * (0.1 + self.fit(beside)) * _WEIGHTS.get(self.encoding, 1)


class UnclearEncodingError(DragomanError):
    """The file is damaged, or reads as well in another encoding."""

    def __init__(self, message: Message, likeliest: str = "") -> None:
        super().__init__(message)
        self.likeliest = likeliest  # the whole text


def decode(data: bytes) -> Decoded:
    """Return the file's text. Where that is in doubt, the error names the encoding and the line."""
    encoding, doubt = _detect(data)
    try:
        text = data.decode(encoding, MEND_STRAY_MARKS)
    except UnicodeDecodeError as error:
        line = _line_number(error.object[: error.start].decode(error.encoding, "replace"))
        name = encoding.upper().removesuffix("-SIG")
        doubt = Message("text.damaged-line", encoding=name, line=line)
        text = data.decode(encoding, "replace")
    if doubt:
        raise UnclearEncodingError(doubt, text)
    return Decoded(text, encoding)


def as_utf8(data: bytes) -> bytes:
    """Return the file in UTF-8, for a parser that takes bytes."""
    return data if _is_utf8(data) else decode(data).text.encode()


def stream_encoding(head: bytes) -> str:
    """Name the encoding of a file that is too large to read whole, from its first bytes."""
    if head.isascii() and (declared := _declared(head)):
        return declared
    # Up to the end of a line or a tag, so that no character is cut in two.
    encoding, doubt = _detect(head if b"\0" in head else head[: max(map(head.rfind, b"\n>")) + 1] or head)
    if doubt:
        raise UnclearEncodingError(doubt)
    return encoding


def mend_stray_mark(error: UnicodeError) -> tuple[str, int]:
    """Read a lone punctuation mark of Windows in UTF-8 text. It is an error handler for codecs."""
    if isinstance(error, UnicodeDecodeError) and error.encoding == "utf-8":
        mark = _STRAY_MARKS.get(error.object[error.start : error.end])
        # A second such byte is more likely the rest of a character that has lost its first.
        if mark and not b"\x80" <= error.object[error.end : error.end + 1] <= b"\xbf":
            return mark, error.end
    raise error


MEND_STRAY_MARKS = "dragoman-stray-marks"
codecs.register_error(MEND_STRAY_MARKS, mend_stray_mark)


def _detect(data: bytes) -> tuple[str, Message | None]:
    """Return the likeliest encoding, and the reason to doubt it, if there is one."""
    if data.startswith(codecs.BOM_UTF8):
        return "utf-8-sig", None
    if _is_utf8(data) or _is_damaged_utf8(data):
        return "utf-8", None
    if declared := _declared(data):
        return declared, None
    import chardet  # takes 30 ms, and most files are UTF-8

    ranked = chardet.detect_all(
        data,
        ignore_threshold=True,
        max_bytes=len(data) + 1,
        include_encodings=[*_EVIDENT, *CODE_PAGES],
        compat_names=False,
    )
    if not (first := ranked[0]["encoding"]):
        raise DragomanError("text.not-text")
    # chardet lets UTF-8 end inside a character, as "café" does in a code page.
    if first not in CODE_PAGES and (first != "utf-8" or b"\0" in data):
        return first.replace("ascii", "utf-8"), None
    scores = {found["encoding"] or "": found["confidence"] / (ranked[0]["confidence"] or 1) for found in ranked}
    return _code_page(data, scores)


def _code_page(data: bytes, scores: dict[str, float]) -> tuple[str, Message | None]:
    """Choose by chardet's scores and by the characters' fit. It is in doubt if another reading does about as well."""
    readings: list[_Reading] = []
    for name in sorted(CODE_PAGES, key=lambda name: -scores.get(name, 0)):
        if scores.get(name, 0) < 0.5 and any(each.score > 0.9 and each.fit() > 0.8 for each in readings):
            break  # the rest cannot win, and their lists of words take time to load
        with suppress(UnicodeDecodeError):
            readings.append(_Reading(name, scores.get(name, 0), character_fits(data.decode(name), name)))
    best, *others = sorted(readings, key=_Reading.merit, reverse=True)
    text = data.decode(best.encoding)
    if misread := _UTF_8_MISREAD.search(text):
        line = _line_number(text[: misread.start()])
        return best.encoding, Message("text.line-in-utf8", encoding=_name(best.encoding), line=line)
    for other in others:
        is_close = other.merit(best) >= _CLOSE * best.merit(other)
        fits_better = other.fit() > best.fit() + (_FAR if best.fit() >= _CONVINCING else 0)
        if (is_close or fits_better) and (other_text := data.decode(other.encoding)) != text:
            return best.encoding, _ambiguity(Decoded(text, best.encoding), Decoded(other_text, other.encoding))
    return best.encoding, None


def _is_utf8(data: bytes) -> bool:
    # UTF-16 without a mark and ISO 2022 are valid UTF-8 too, with zeros and escapes in it.
    if b"\0" in data or b"\x1b$" in data:
        return False
    with suppress(UnicodeDecodeError):
        return data.isascii() or bool(data.decode())
    return False


def _is_damaged_utf8(data: bytes) -> bool:
    """Tell whether more of the file is UTF-8 than is not, leaving stray punctuation aside."""
    if data.count(b"\0") > len(data) // 100:
        return False
    text = data.decode("utf-8", "surrogateescape")
    bad = sum(len(run) for run in _BAD_BYTES.findall(text) if run.encode(errors="surrogateescape") not in _STRAY_MARKS)
    return sum(map(len, _LIKELY_UTF_8.findall(text))) >= max(1, bad)


def _declared(data: bytes) -> str | None:
    if found := _DECLARATION.search(data, 0, _HEADER_BYTES):
        with suppress(LookupError):
            name = codecs.lookup((found[1] or found[2]).decode()).name
            # Windows programs declare the standard, and write their own larger set.
            name = {"iso8859-1": "cp1252", "shift_jis": "cp932", "gb2312": "gb18030", "euc_kr": "cp949"}.get(name, name)
            return name if "<".encode(name) == b"<" else None
    return None


def _name(encoding: str) -> str:
    """Return an encoding's name as editors list it."""
    return encoding.replace("cp125", "Windows-125")


def _ambiguity(one: Decoded, other: Decoded) -> Message:
    lines = zip(one.text.splitlines(), other.text.splitlines(), strict=False)
    number, pair = next(((number, pair) for number, pair in enumerate(lines, 1) if pair[0] != pair[1]), (1, ("", "")))
    words = zip(*(line.split() for line in pair), strict=False)
    first, second = (word[:40] for word in next((both for both in words if both[0] != both[1]), pair))
    encodings = {"encoding": _name(one.encoding), "other_encoding": _name(other.encoding)}
    return Message("text.unclear-encoding", line=number, word=first, other_word=second, **encodings)


def _line_number(before: str) -> int:
    return len(re.findall(r"\r*\n|\r", before)) + 1
