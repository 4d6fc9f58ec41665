"""A PDF's paragraphs and tables as a Word document, with real heading and list styles."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby, pairwise
from operator import and_
from xml.sax.saxutils import escape

import docx
from docx.image.exceptions import InvalidImageStreamError, UnexpectedEndOfFileError
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt, RGBColor

from dragoman.formats.publishing.pdf.layout import BULLET, PdfLine, PdfTable
from dragoman.formats.publishing.pdf.paragraphs import CLOSED, Block
from dragoman.formats.publishing.pdf.pictures import Pictures
from dragoman.formats.publishing.pdf.words import RIGHT_TO_LEFT, PdfWord
from dragoman.text.spreading import seam
from dragoman.text.words import SOFT_HYPHEN

_LONGEST_HEADING = 200  # characters
_MARGIN = 64  # points
_PAGE_FIELD = '<w:fldSimple w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'
_BOLD, _ITALIC, _RAISED = "<w:b/><w:bCs/>", "<w:i/><w:iCs/>", '<w:vertAlign w:val="superscript"/>'


class WordFile:
    def __init__(self, blocks: Sequence[Block], size: float, pictures: Pictures) -> None:
        self._blocks, self._size, self._pictures = blocks, size, pictures.after
        paragraphs = [block for block in blocks if not isinstance(block, PdfTable)]
        self._heading_sizes = sorted({each[0].size for each in paragraphs if self._is_heading(each)}, reverse=True)
        words = (word.text.lower() for each in paragraphs for line in each for word in line.words)
        self._compounds = {pair for word in words if "-" in word for pair in pairwise(re.findall(r"\w+", word))}

    def saved(self, width: float, height: float, header: list[str], footer: list[str]) -> bytes:
        document = docx.Document()
        section = document.sections[0]
        width, height = (min(max(side, 300), 1500) for side in (width, height))
        section.page_width, section.page_height = Pt(width), Pt(height)
        section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Pt(_MARGIN)
        document.styles["Normal"].font.size = Pt(self._size)
        spacing = document.styles["Normal"].paragraph_format
        spacing.space_after, spacing.line_spacing = Pt(self._size / 2), 1
        for level, size in enumerate(self._heading_sizes[:6], 1):
            font = document.styles[f"Heading {level}"].font
            font.size, font.color.rgb, font.italic = Pt(size), RGBColor(0, 0, 0), False
        # The template's own language and authorship say nothing of this document.
        for language in document.styles.element.xpath("//w:lang"):
            language.getparent().remove(language)
        document.core_properties.author = document.core_properties.comments = ""
        body: list[str] = []
        pictures = []
        for block in [[], *self._blocks]:  # the empty one takes the pictures before the first word
            if isinstance(block, PdfTable):
                body += self._table(block), "<w:p/>"
                lines = [line for row in block.rows for cell in row for line in cell]
            elif lines := block:
                body.append(self._paragraph(lines))
            for key in [id(word) for line in lines for word in line.words] or [0]:
                pictures += [(len(body), picture) for picture in self._pictures.pop(key, ())]
        # What followed a running head has lost its place.
        pictures += [(len(body), picture) for rest in self._pictures.values() for picture in rest]
        elements = [*parse_xml(f"<w:body {nsdecls('w')}>{''.join(body)}<w:p/></w:body>")]
        document.element.body[:0] = elements
        for place, picture in pictures:
            with suppress(InvalidImageStreamError, UnexpectedEndOfFileError):
                document.add_picture(io.BytesIO(picture.data), Pt(min(picture.width, width - 2 * _MARGIN)))
                elements[place].addprevious(document.element.body[-2])
        for part, running in ((section.header, header), (section.footer, footer)):
            if running:
                runs = _PAGE_FIELD.join(map(_run, "\t".join(running).split("\0")))
                part.paragraphs[0]._p.extend(list(parse_xml(f"<w:p {nsdecls('w')}>{runs}</w:p>")))
        output = io.BytesIO()
        document.save(output)
        return output.getvalue()

    def _is_heading(self, lines: list[PdfLine]) -> bool:
        text = " ".join(line.text for line in lines)
        is_bold = all(line.is_bold for line in lines) and lines[0].size >= self._size and not CLOSED.match(text)
        is_short = len(text) < _LONGEST_HEADING and not BULLET.fullmatch(lines[0].words[0].text)
        return is_short and (lines[0].size > self._size * 1.15 or (is_bold and len(lines) < 3))

    def _paragraph(self, lines: list[PdfLine], in_cell: bool = False) -> str:
        if not lines:
            return "<w:p/>"
        style, words = "", list(self._words(lines))
        if not in_cell and self._is_heading(lines):
            style = f"Heading{min(self._heading_sizes.index(lines[0].size) + 1, 6)}"
        elif len(words) > 1 and BULLET.fullmatch(words[0][0]):
            style, words = "ListBullet", words[2:]
        is_heading = style.startswith("Heading")
        has_own_size = not is_heading and lines[0].size != self._size
        size = f'<w:sz w:val="{lines[0].size * 2:.0f}"/>' if has_own_size else ""
        runs = ""
        for (bold, italic, raised), group in groupby(words, lambda word: word[1]):
            formats = {_BOLD: bold and not is_heading, _ITALIC: italic, size: True, _RAISED: raised}
            runs += _run("".join(text for text, _ in group), "".join(xml for xml, is_on in formats.items() if is_on))
        properties = f'<w:pStyle w:val="{style}"/>' if style else ""
        if lines[0].is_right_to_left:
            properties += "<w:bidi/>"
        return f"<w:p><w:pPr>{properties}</w:pPr>{runs}</w:p>"

    def _words(self, lines: list[PdfLine]) -> Iterator[tuple[str, tuple[bool, ...]]]:
        """Yield each word and each space, and whether it is bold, italic and raised."""
        before: PdfWord | None = None
        look: tuple[bool, ...] = ()
        for line in lines:
            for word in line.words:
                is_raised = word.font.size < line.size * 0.85 and word.bottom < line.bottom - line.size * 0.2
                previous, look = look, (word.font.is_bold, word.font.is_italic, is_raised)
                if before:
                    yield self._between(before, word, line), tuple(map(and_, previous, look))
                yield word.text.replace(SOFT_HYPHEN, ""), look
                before = word

    def _between(self, before: PdfWord, word: PdfWord, line: PdfLine) -> str:
        if before.text.endswith(SOFT_HYPHEN):
            # The hyphen stays in a compound that the document also has unbroken, or that has a capital or a digit.
            halves = re.findall(r"\w+", before.text.lower())[-1:] + re.findall(r"\w+", word.text.lower())[:1]
            is_compound = tuple(halves) in self._compounds or "-" in before.text + word.text
            return "-" if is_compound or (not word.text[0].islower() and not before.text.isupper()) else ""
        if word is line.words[0]:
            return "" if re.search(r"\w[-/]$", before.text) else seam(before.text, word.text)
        gap = max(word.left - before.right, before.left - word.right) / word.font.size
        if gap > 3 and not line.is_right_to_left and not BULLET.fullmatch(before.text):
            return "\t"
        is_spaced = word.is_spaced and word.font == before.font and not RIGHT_TO_LEFT.match(word.text)
        return " " if gap > 0.1 or is_spaced else ""

    def _table(self, table: PdfTable) -> str:
        grid = f'<w:gridCol w:w="{9000 // len(table.rows[0])}"/>' * len(table.rows[0])
        rows = ("".join(f"<w:tc>{self._paragraph(cell, in_cell=True)}</w:tc>" for cell in row) for row in table.rows)
        return (
            f'<w:tbl><w:tblPr><w:tblStyle w:val="TableGrid"/><w:tblW w:w="5000" w:type="pct"/></w:tblPr>'
            f"<w:tblGrid>{grid}</w:tblGrid>{''.join(f'<w:tr>{row}</w:tr>' for row in rows)}</w:tbl>"
        )


def _run(text: str, properties: str = "") -> str:
    texts = "<w:tab/>".join(f'<w:t xml:space="preserve">{escape(each)}</w:t>' for each in text.split("\t"))
    return f"<w:r><w:rPr>{properties}</w:rPr>{texts}</w:r>" if text else ""
