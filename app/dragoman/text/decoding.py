"""Bytes into text. Every reader of users' files comes here, so that all treat encodings alike.

chardet names the encoding. No library that we tried knows UTF-8 with a stray byte, tells a code page by a few signs or
words, or says when it is only guessing, so those things are added. docs/formats.md has the comparison.
"""

import codecs
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

import regex

from dragoman.text.code_pages import code_page_by_words
from dragoman_models.errors import DragomanError

# What people's programs save. With all that chardet knows, "80 °C" in a short file is taken for Urdu.
_IN_USE = (
    *("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be", "ascii", "utf-8"),
    *(f"cp{page}" for page in (*range(1250, 1259), 850, 866, 874, 932, 949)),
    *("mac-roman", "mac-cyrillic", "koi8-r", "koi8-u", "iso8859-2", "euc-jp", "iso-2022-jp", "gb18030", "big5"),
)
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
# A capital or a symbol inside a word, two alphabets in one, or a word of accents alone:
# "cafŽ", "na•ve", "Acmeи", "Íáé".
_MISREAD = regex.compile(
    r"[a-z][\p{Lu}--A-Z]|[A-Z][\p{Lu}--A-Z][a-z]|[\p{Lu}--A-Z][A-Z][a-z]|[a-z][ˆ˜‰¡¿√∞∂∑∫≈]"
    r"|\p{Latin}[•†‡›‹‚„“”ƒ¸¨¯¬¶§¹³]\p{Latin}|\p{Co}"
    r"|[A-Za-z][\p{Cyrillic}\p{Greek}]|[\p{Cyrillic}\p{Greek}][a-z]|\p{L}\p{InBoxDrawing}"
    r"|(?<!\w)(?=(?:[\p{Common}--\p{ASCII}]*[\p{Latin}--\p{ASCII}]){2})[[\p{Latin}\p{Common}]--[\0-\xa0]]{3,}(?!\w)",
    regex.VERSION1,
)
# Signs where people type them. A text with no other special characters shows its code page by these alone.
_SIGN_IN_PLACE = regex.compile(
    r"(?<=\d)[°ºª]|(?<=\d )°(?=[CF]?\b)|(?<=\b(?:M|Dr|Sr|Prof|N|n)\.?)[ºª]"
    r"|(?<!\w)(?:[£€±≤≥§] ?(?=\d)|© |µ(?=[a-zFA]\b))"
    r"|(?<=\d ?)[€¢](?!\w)|(?<=\d ?)[×÷–](?= ?\d)|(?<= )[–—](?= )"
    r"|(?<=[a-z]{2})(?:[™®](?!\w)|[—’](?=[a-z]))|(?<=^ *)• ",
    regex.MULTILINE,
)
_CONTROLS = re.compile("[\x80-\x9f]")
_WESTERN = "Windows-1252"
# Where scores are close, as in English with a few signs, the more common encoding wins.
_WEIGHTS = {_WESTERN: 1.05, "cp850": 0.95}
_NOT_ASCII = re.compile("[^\0-\x7f]+")
_CLOSE = 0.97  # of the best score, from which another reading is as likely
_WEAK = 0.05  # as a score
_ADVICE = "save it as UTF-8"


class Decoded(NamedTuple):
    text: str  # without a byte-order mark; line ends are as they were
    encoding: str  # a Python codec


class UnclearEncodingError(DragomanError):
    """The file is damaged, or reads as well in another encoding."""

    def __init__(self, message: str, likeliest: str = "") -> None:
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
        doubt = f"it is {name} text, but line {line} is damaged or in another encoding; mend it, and {_ADVICE}"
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
    """An error handler for codecs, which reads a lone punctuation mark of Windows in UTF-8 text."""
    if isinstance(error, UnicodeDecodeError) and error.encoding == "utf-8":
        mark = _STRAY_MARKS.get(error.object[error.start : error.end])
        # A second such byte is more likely the rest of a character that has lost its first.
        if mark and not b"\x80" <= error.object[error.end : error.end + 1] <= b"\xbf":
            return mark, error.end
    raise error


MEND_STRAY_MARKS = "dragoman-stray-marks"
codecs.register_error(MEND_STRAY_MARKS, mend_stray_mark)


def _detect(data: bytes) -> tuple[str, str]:
    """Return the likeliest encoding, and the reason to doubt it, if there is one."""
    if data.startswith(codecs.BOM_UTF8):
        return "utf-8-sig", ""
    if _is_utf8(data) or _is_damaged_utf8(data):
        return "utf-8", ""
    if declared := _declared(data):
        return declared, ""
    by_words = code_page_by_words(data)
    if not by_words and (by_signs := _encoding_of_signs(data)):
        return by_signs, ""
    import chardet  # takes 30 ms, and most files are UTF-8

    ranked = chardet.detect_all(data, ignore_threshold=True, max_bytes=len(data) + 1, include_encodings=_IN_USE)
    scores = {found["encoding"]: found["confidence"] for found in ranked if found["encoding"]}
    if not scores:
        raise DragomanError("it is not a text file")
    if (first := next(iter(scores))).lower().startswith(("utf", "ascii")):
        return codecs.lookup(first).name.replace("ascii", "utf-8"), ""
    scores = {name: score * _WEIGHTS.get(name, 1) for name, score in scores.items()}
    readings = _readings(data, sorted(scores, key=scores.__getitem__, reverse=True))
    if not (best := Decoded(data.decode(by_words), by_words) if by_words else next(readings, None)):
        return first, f"its encoding is not clear: it does not read well even as {first}; {_ADVICE}"
    if misread := _UTF_8_MISREAD.search(best.text):
        line = _line_number(best.text[: misread.start()])
        return best.encoding, f"it is {best.encoding} text, but line {line} is in UTF-8; mend it, and {_ADVICE}"
    if by_words or best.encoding == _WESTERN:
        return best.encoding, ""
    rivals = [name for name, score in scores.items() if score >= _CLOSE * scores[best.encoding]]
    is_unlikely = scores[best.encoding] < _WEAK or best.encoding.lower().startswith(("mac", "cp850"))
    if is_unlikely and len(data) - len(data.decode("ascii", "ignore")) <= 2:
        rivals.insert(0, _WESTERN)
    rival = next((each for each in _readings(data, rivals) if each.text != best.text), None)
    return best.encoding, _ambiguity(best, rival) if rival else ""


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


def _encoding_of_signs(data: bytes) -> str | None:
    """Name the Western code page in which every byte beyond ASCII is a sign in its usual place, if there is one."""
    for encoding in (_WESTERN, "mac-roman", "cp850") if b"\0" not in data and b"\x1b" not in data else ():
        text = data.decode(encoding, "replace")
        special = (found.start() for found in regex.finditer(r"\P{ASCII}", text))
        if all(_SIGN_IN_PLACE.match(text, at) for at in special):
            return encoding
    return None


def _readings(data: bytes, encodings: Iterable[str]) -> Iterator[Decoded]:
    """Yield the file's text in each of these encodings, unless a third of its words beyond ASCII look misread."""
    for encoding in encodings:
        with suppress(UnicodeDecodeError):
            text = data.decode(encoding)
            if not _CONTROLS.search(text) and 3 * len(_MISREAD.findall(text)) < len(_NOT_ASCII.findall(text)):
                yield Decoded(text, encoding)


def _ambiguity(one: Decoded, other: Decoded) -> str:
    lines = zip(one.text.splitlines(), other.text.splitlines(), strict=False)
    number, pair = next(((number, pair) for number, pair in enumerate(lines, 1) if pair[0] != pair[1]), (1, ("", "")))
    words = zip(*(line.split() for line in pair), strict=False)
    first, second = (word[:40] for word in next((both for both in words if both[0] != both[1]), pair))
    return (
        f"its encoding is not clear: line {number} has '{first}' as {one.encoding}, "
        f"and '{second}' as {other.encoding}; {_ADVICE}"
    )


def _line_number(before: str) -> int:
    return len(re.findall(r"\r*\n|\r", before)) + 1
