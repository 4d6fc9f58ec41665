"""A PDF is turned into a Word document, which is then translated as any other is."""

from collections import Counter
from functools import lru_cache

import pypdfium2.raw as pdfium
import regex

from dragoman.formats.document import Skipped
from dragoman.formats.ooxml.word.document import WordDocument
from dragoman.formats.publishing.pdf.layout import PdfTable, TextColumn, find_bands, find_lines, in_reading_order
from dragoman.formats.publishing.pdf.paragraphs import body_size, find_paragraphs, take_header_or_footer
from dragoman.formats.publishing.pdf.pictures import Pictures, read_pictures
from dragoman.formats.publishing.pdf.word_file import WordFile
from dragoman.formats.publishing.pdf.words import PdfPage, read_pages
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

_LISTED_PAGES = 12
_UNREADABLE = regex.compile(r"[\p{Co}\p{Cc}\p{Cn}\ufffd]")


class Pdf(WordDocument):
    def __init__(self, data: bytes) -> None:
        # Export opens the result with the same class.
        word_file, skipped = (data, ()) if data.startswith(b"PK") else _converted(data)
        super().__init__(word_file)
        self.skipped.add(*skipped)


# A file is opened once to be read, and again to be written.
@lru_cache(maxsize=2)
def _converted(data: bytes) -> tuple[bytes, tuple[Message, ...]]:
    pages = list(read_pages(data))
    scanned = _scanned(pages)
    upright, sideways = [], []
    for page in pages:
        turns = [turn for turn, _ in Counter(word.font.quarter_turns for word in page.words).most_common()]
        by_direction = ([word for word in page.words if word.font.quarter_turns == turn] for turn in turns)
        layers = [find_bands(find_lines(words)) for words in by_direction]
        upright.append((page.height, layers[0] if layers else []))
        sideways += layers[1:]
    size = body_size(line for _, bands in upright for band in bands for line in band)
    header, footer = (take_header_or_footer(upright, edge, size) for edge in (0, -1))
    parts: list[TextColumn | PdfTable] = []
    for page, (_, bands) in zip(pages, upright, strict=True):
        parts += in_reading_order(bands, page.width * 0.6)
    blocks = find_paragraphs(parts, size)
    # Labels up the side of a chart or in the margin would break into the text.
    blocks += [block for bands in sideways for block in find_paragraphs(list(in_reading_order(bands)), size)]
    pictures = read_pictures(data, pages)
    skipped = _skipped(pages, pictures, scanned)
    return WordFile(blocks, size, pictures).saved(pages[0].width, pages[0].height, header, footer), tuple(skipped)


def _skipped(pages: list[PdfPage], pictures: Pictures, scanned: list[int]) -> Skipped:
    skipped = Skipped()
    if pictures.after:
        skipped.add(Message("publishing.text-in-pictures"))
    if pictures.left_out:
        skipped.add(Message("publishing.lost-pictures", count=pictures.left_out))
    if scanned:
        code = "publishing.many-scanned-pages" if len(scanned) > _LISTED_PAGES else "publishing.scanned-pages"
        skipped.add(Message(code, count=len(scanned), pages=scanned[:_LISTED_PAGES]))
    # Annotations lie over a page, and are not part of its text.
    for subtype, number in sum((page.annotations for page in pages), Counter[int]()).items():
        if subtype not in (pdfium.FPDF_ANNOT_LINK, pdfium.FPDF_ANNOT_POPUP):
            is_field = subtype == pdfium.FPDF_ANNOT_WIDGET
            skipped.count("publishing.form-fields" if is_field else "publishing.comments", number)
    return skipped


def _scanned(pages: list[PdfPage]) -> list[int]:
    """Return the numbers of the pages that are only a picture. A file without readable text is refused."""
    scanned = [number for number, page in enumerate(pages, 1) if page.is_scan]
    text = "".join(word.text for page in pages for word in page.words)
    if not text or len(scanned) == len(pages):
        raise DragomanError("publishing.scan")
    if len(_UNREADABLE.findall(text)) > len(text) / 3:
        raise DragomanError("publishing.unreadable-fonts")
    return scanned
