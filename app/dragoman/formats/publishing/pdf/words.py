"""The words of a PDF's pages, with their places and type."""

import ctypes
import math
import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from dragoman.text.markup import xml_safe
from dragoman.text.words import SOFT_HYPHEN
from dragoman_messages.errors import DragomanError

MAX_PAGES = 5000
RIGHT_TO_LEFT = re.compile("[\u05d0-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")

_STAMP_WORDS = 4  # a scanner adds about so many words to a page
_ONE_AT_A_TIME = threading.Lock()  # PDFium is not safe across threads
# PDFium puts one of these two codes for a hyphen that ends a line.
_WORD = re.compile(r"[^\s\x00\x02\ufffe]+[\x02\ufffe]?")
_LIGATURES = re.compile("[\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fd5]+")
_BOLD = re.compile(rb"(?i:bold|black|heavy|demi)|CMBX|SFBX|-Medi(?!um)")
_ITALIC_FLAG = 64
_ITALIC = re.compile(rb"(?i:ital|oblique)|CMTI|CMSL|SFTI|-It\b")


class Font(NamedTuple):
    size: float
    is_bold: bool
    is_italic: bool
    quarter_turns: int  # to the left


class PdfWord(NamedTuple):
    """A word and its box, in points from the top left, as the text is read."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    font: Font
    is_spaced: bool  # from the word drawn before it


class PdfPage(NamedTuple):
    width: float
    height: float
    words: list[PdfWord]  # as they are drawn
    pictures: int
    is_picture: bool  # they cover most of it
    annotations: Counter[int]  # how many there are of each of PDFium's subtypes

    @property
    def is_scan(self) -> bool:
        return self.is_picture and len(self.words) <= _STAMP_WORDS


def read_pages(data: bytes) -> Iterator[PdfPage]:
    with opened(data) as document:
        if len(document) > MAX_PAGES:
            raise DragomanError("publishing.too-many-pages", limit=MAX_PAGES)
        for page in document:
            words = list(_Reader(text_page := page.get_textpage(), page.get_bbox()).words())
            width, height = page.get_size()
            pictures = _picture_boxes(page)
            covered = sum((right - left) * (top - bottom) for left, bottom, right, top in pictures)
            yield PdfPage(width, height, words, len(pictures), covered > width * height * 0.7, _annotations(page))
            text_page.close()
            page.close()


def _annotations(page: Any) -> Counter[int]:
    subtypes: Counter[int] = Counter()
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, index)
        subtypes[pdfium.FPDFAnnot_GetSubtype(annotation)] += 1
        pdfium.FPDFPage_CloseAnnot(annotation)
    return subtypes


@contextmanager
def opened(data: bytes) -> Iterator[Any]:
    try:
        with _ONE_AT_A_TIME, pypdfium2.PdfDocument(data) as document:
            yield document
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise DragomanError("formats.encrypted") from error
        raise DragomanError("publishing.not-pdf") from error


class _Reader:
    """Reads a page's words. PDFium answers for one character at a time, so it is asked only about their ends."""

    def __init__(self, text_page: Any, page_box: tuple[float, float, float, float]) -> None:
        self._page, self._page_box = text_page.raw, page_box
        self._text: str = text_page.get_text_range(errors="replace")
        if len(self._text) != (count := text_page.count_chars()):
            self._text = "".join(chr(min(pdfium.FPDFText_GetUnicode(self._page, at), 0x10FFFF)) for at in range(count))
        self._box, self._matrix = pdfium.FS_RECTF(), pdfium.FS_MATRIX()
        self._name, self._flags = ctypes.create_string_buffer(256), ctypes.c_int()

    def words(self) -> Iterator[PdfWord]:
        for found in _WORD.finditer(self._text):
            start, end = found.span()
            font = self._font(start)
            stretches = [(font, start, end)]
            if end > start + 1 and self._font(end - 1) != font:
                groups = [(font, list(places)) for font, places in groupby(range(start, end), self._font)]
                stretches = [(font, places[0], places[-1] + 1) for font, places in groups]
            for font, first, stop in stretches:
                if font.size and (word := self._word(font, first, stop, first == start)).text:
                    yield word

    def _word(self, font: Font, start: int, end: int, is_spaced: bool) -> PdfWord:
        text, first, last = self._text[start:end], self._place(start, font), self._place(end - 1, font)
        if not (text.isascii() and text.isprintable()):
            if RIGHT_TO_LEFT.search(text):
                # PDFium turns most such words round letter by letter, also inside a glyph that is two letters.
                glyphs = groupby(range(start, end), lambda at: self._place(at, font))
                drawn = "".join("".join(self._text[at] for at in places)[::-1] for _, places in glyphs)
                text = drawn[::-1] if first[0] < last[0] else drawn
            text = _LIGATURES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
            text = re.sub("[\x02\ufffe]", SOFT_HYPHEN, text)
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # joins surrogate pairs
            text = unicodedata.normalize("NFC", xml_safe(text))
        return PdfWord(text, min(first[0], last[0]), first[1], max(first[2], last[2]), first[3], font, is_spaced)

    def _place(self, at: int, font: Font) -> tuple[float, float, float, float]:
        box, (page_left, page_bottom, page_right, page_top) = self._box, self._page_box
        pdfium.FPDFText_GetLooseCharBox(self._page, at, box)
        left, right = box.left - page_left, box.right - page_left
        top, bottom = page_top - box.top, page_top - box.bottom
        width, height = page_right - page_left, page_top - page_bottom
        for _ in range(font.quarter_turns):
            left, top, right, bottom, width, height = height - bottom, left, height - top, right, height, width
        # Fonts claim heights that reach into the lines above and below.
        middle = (top + bottom) / 2
        return left, middle - font.size * 0.45, right, middle + font.size * 0.45

    def _font(self, at: int) -> Font:
        matrix, name, flags = self._matrix, self._name, self._flags
        pdfium.FPDFText_GetMatrix(self._page, at, matrix)
        pdfium.FPDFText_GetFontInfo(self._page, at, name, len(name), flags)
        size = pdfium.FPDFText_GetFontSize(self._page, at) * math.hypot(matrix.c, matrix.d)
        return _font(name.value, flags.value, size, math.atan2(matrix.b, matrix.a))


@lru_cache(maxsize=1024)
def _font(name: bytes, flags: int, size: float, angle: float) -> Font:
    if not (abs(size) < 1000 and math.isfinite(angle)):
        return Font(0, False, False, 0)
    is_italic = bool(flags & _ITALIC_FLAG or _ITALIC.search(name))
    return Font(round(abs(size) * 2) / 2, bool(_BOLD.search(name)), is_italic, round(angle / (math.pi / 2)) % 4)


def _picture_boxes(page: Any) -> list[tuple[float, float, float, float]]:
    # Some programs make an object of each letter, and wrapping them all is slow.
    raw = page.raw
    objects = (pdfium.FPDFPage_GetObject(raw, at) for at in range(pdfium.FPDFPage_CountObjects(raw)))
    if {pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_FORM}.isdisjoint(map(pdfium.FPDFPageObj_GetType, objects)):
        return []
    return [picture.get_bounds() for picture in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE])]
