"""A PDF is turned into a Word document, which is then translated as any other is."""

from collections import Counter
from functools import lru_cache

import pypdfium2.raw as pdfium
import regex

from dragoman.formats.document import Skipped
from dragoman.formats.ooxml.word.document import WordDocument
from dragoman.formats.publishing.pdf.layout import Flow, Table, find_bands, find_lines, in_reading_order
from dragoman.formats.publishing.pdf.paragraphs import body_size, find_paragraphs, take_running_lines
from dragoman.formats.publishing.pdf.pictures import read_pictures
from dragoman.formats.publishing.pdf.word_file import WordFile
from dragoman.formats.publishing.pdf.words import Page, read_pages
from dragoman_messages.errors import DragomanError

_UNREADABLE = regex.compile(r"[\p{Co}\p{Cc}\p{Cn}\ufffd]")


class Pdf(WordDocument):
    def __init__(self, data: bytes) -> None:
        # Export opens the result with the same class.
        word_file, skipped = (data, ()) if data.startswith(b"PK") else _converted(data)
        super().__init__(word_file)
        self.skipped.name(*skipped)


# A file is opened once to be read, and again to be written.
@lru_cache(maxsize=2)
def _converted(data: bytes) -> tuple[bytes, tuple[str, ...]]:
    pages = list(read_pages(data))
    scanned = _scanned(pages)
    upright, sideways = [], []
    for page in pages:
        turns = [turn for turn, _ in Counter(word.font.turns for word in page.words).most_common()]
        layers = [find_bands(find_lines(word for word in page.words if word.font.turns == turn)) for turn in turns]
        upright.append((page.height, layers[0] if layers else []))
        sideways += layers[1:]
    size = body_size(line for _, bands in upright for band in bands for line in band)
    header, footer = (take_running_lines(upright, edge, size) for edge in (0, -1))
    parts: list[Flow | Table] = []
    for page, (_, bands) in zip(pages, upright, strict=True):
        parts += in_reading_order(bands, page.width * 0.6)
    blocks = find_paragraphs(parts, size)
    # Labels up the side of a chart or in the margin would break into the text.
    blocks += [block for bands in sideways for block in find_paragraphs(list(in_reading_order(bands)), size)]
    pictures = read_pictures(data, pages)
    skipped = ["any text inside pictures"] if pictures.after else []
    skipped += [f"pictures too large or damaged to carry over ({pictures.left_out})"] if pictures.left_out else []
    if scanned:
        listed = ", ".join(map(str, scanned[:12])) + " and more" * (len(scanned) > 12)
        skipped.append(f"scanned page{'s' * (len(scanned) > 1)} {listed}")
    skipped += _annotations(pages)
    return WordFile(blocks, size, pictures).saved(pages[0].width, pages[0].height, header, footer), tuple(skipped)


def _annotations(pages: list[Page]) -> Skipped:
    """They lie over a page, and are not part of its text."""
    skipped = Skipped()
    for subtype, number in sum((page.annotations for page in pages), Counter[int]()).items():
        if subtype not in (pdfium.FPDF_ANNOT_LINK, pdfium.FPDF_ANNOT_POPUP):
            skipped.count(number, "form field" if subtype == pdfium.FPDF_ANNOT_WIDGET else "comment")
    return skipped


def _scanned(pages: list[Page]) -> list[int]:
    """The numbers of the pages that are only a picture. A file without readable text is refused."""
    advice = "run text recognition (OCR) on it first, or ask for the file that it was made from"
    scanned = [number for number, page in enumerate(pages, 1) if page.is_scan]
    text = "".join(word.text for page in pages for word in page.words)
    if not text or len(scanned) == len(pages):
        raise DragomanError(f"it is a scan, or has no text that can be selected; {advice}")
    if len(_UNREADABLE.findall(text)) > len(text) / 3:
        raise DragomanError(f"its fonts do not say which letters they show; {advice}")
    return scanned
