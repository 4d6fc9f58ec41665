"""A PDF's bitmaps, as files that Word shows, and where in the text each belongs."""

import struct
import zlib
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from dragoman.formats.publishing.pdf.words import PdfPage, PdfWord, opened

MAX_PIXELS = 30_000_000  # of one picture
MAX_BYTES = 200 << 20  # of all

_SMALLEST = 20  # points; rules and bullets are drawn as pictures too


class Picture(NamedTuple):
    data: bytes
    width: float  # in points


class Pictures(NamedTuple):
    after: dict[int, list[Picture]]  # by the id() of the word that each follows, or 0 at the very start
    left_out: int


def read_pictures(data: bytes, pages: Sequence[PdfPage]) -> Pictures:
    after: dict[int, list[Picture]] = defaultdict(list)
    seen: set[int] = set()
    room, left_out = MAX_BYTES, 0
    last_word: PdfWord | None = None
    with opened(data) as document:
        for number, page in enumerate(pages):
            # A picture under a page of text is its background, or the scan that the text was recognised in.
            if page.pictures and not (page.is_picture and not page.is_scan):
                for image in document[number].get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]):
                    left, bottom, right, top = image.get_bounds()
                    # A logo on every page is shown once.
                    if min(right - left, top - bottom) < _SMALLEST or (key := hash(bytes(image.get_data()))) in seen:
                        continue
                    seen.add(key)
                    if room < 0 or not (file := _file(image)):
                        left_out += 1
                        continue
                    room -= len(file)
                    above = [word for word in page.words if word.top < page.height - top]
                    beside = [word for word in above if left < word.right and word.left < right] or above
                    word = max(beside, key=lambda word: word.top, default=last_word)
                    after[id(word) if word else 0].append(Picture(file, right - left))
            last_word = max(page.words, key=lambda word: (word.top < page.height * 0.85, word.top), default=last_word)
    return Pictures(after, left_out)


def _file(image: Any) -> bytes | None:
    width, height = image.get_px_size()
    if image.get_filters() == ["DCTDecode"] and (jpeg := bytes(image.get_data()))[6:10] == b"JFIF":
        return jpeg
    try:
        return _png(image.get_bitmap(render=True).to_numpy()) if width * height <= MAX_PIXELS else None
    except pypdfium2.PdfiumError:
        return None


def _png(pixels: Any) -> bytes:
    """Encode rows of blue, green, red and opacity as a PNG file."""
    rows = b"".join(b"\0" + row[:, [2, 1, 0, 3]].tobytes() for row in pixels)
    header = struct.pack(">IIBBBBB", pixels.shape[1], pixels.shape[0], 8, 6, 0, 0, 0)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows, 3), b"IEND")
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
