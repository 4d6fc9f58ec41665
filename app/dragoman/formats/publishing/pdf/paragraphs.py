"""From the lines of a PDF's pages to its paragraphs, and the running heads and page numbers among them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

import regex

from dragoman.formats.publishing.pdf.layout import MARKER, Band, PdfLine, PdfTable, TextColumn

Block = list[PdfLine] | PdfTable  # a paragraph or a table

CLOSED = regex.compile(r"(?r)[\p{Sentence_Terminal}:][\p{Pe}\p{Pf}\"']*")
_PAGE_NUMBER = re.compile(r"[-–— ]*(?:\d{1,4}|[ivx]{1,6})[-–— ]*|(?i:page )?\d+ ?(?:/|of) ?\d+|(?i:page) \d+")


def body_size(lines: Iterable[PdfLine]) -> float:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += line.right - line.left  # type: ignore[assignment]
    return max(sizes, key=lambda size: sizes[size], default=11)


def take_header_or_footer(pages: Sequence[tuple[float, list[Band]]], edge: int, size: float) -> list[str]:
    """Remove the header (edge 0) or footer (edge -1) from pages of these heights, and give its lines.

    A page number in them is given as a null character.
    """
    found: dict[str, list[tuple[Band, PdfLine]]] = defaultdict(list)
    for height, bands in pages:
        for line in bands[edge] if len(bands) > 1 else ():
            margin = (height - line.bottom if edge else line.top) / height
            gap = line.top - bands[-2][0].bottom if edge else bands[1][0].top - line.bottom
            is_number = _PAGE_NUMBER.fullmatch(line.text)
            if gap > line.size and line.size < size * 1.15 and margin < (0.2 if is_number else 0.085):
                key = "1" if is_number and len(line.words) == 1 else re.sub(r"\d+", "1", line.text)
                found[key].append((bands[edge], line))
    running: list[str] = []
    for key, places in found.items():
        numbers = zip(*(re.findall(r"\d+", line.text) for _, line in places), strict=False)
        varies = [len(set(each)) > 1 for each in numbers]
        if len(places) >= max(2, len(pages) * 0.3) and sum(varies) < 2:
            running.append("\0" if key == "1" else _with_page_number(places[0][1].text, varies))
            for band, line in places:
                band.remove(line)
    for _, bands in pages:
        bands[:] = filter(None, bands)
    return running


def _with_page_number(text: str, varies: list[bool]) -> str:
    """Put a null character for each number in the text that varies from page to page."""
    changing = iter(varies)
    return re.sub(r"\d+", lambda number: "\0" if next(changing) else number[0], text)


def find_paragraphs(parts: Sequence[TextColumn | PdfTable], size: float) -> list[Block]:
    steps = Counter(
        round((two.top - one.top) / one.size, 1)
        for part in parts
        if isinstance(part, TextColumn)
        for one, two in pairwise(part.lines)
        if one.size == two.size and two.text[0].islower()
    )
    leading = max(steps, key=lambda step: steps[step], default=1.25)
    blocks: list[Block] = []
    unfinished: list[PdfLine] | None = None  # body text that may go on in the next column, past any footnotes
    for part in parts:
        if isinstance(part, PdfTable):
            blocks.append(part)
            unfinished = None
            continue
        paragraph: list[PdfLine] = []
        for line in part.lines:
            if paragraph and _goes_on(paragraph, line, part, leading, size):
                paragraph.append(line)
            elif not paragraph and unfinished and _resumes(unfinished[-1], line):
                (paragraph := unfinished).append(line)
            else:
                blocks.append(paragraph := [line])
            if line.size >= size * 0.95:
                is_full = _is_full(line, part, line.size * 5) and not CLOSED.match(line.text)
                unfinished = paragraph if is_full else None
    return blocks


def _goes_on(paragraph: list[PdfLine], line: PdfLine, flow: TextColumn, leading: float, size: float) -> bool:
    above = paragraph[-1]
    step = (line.top - above.top) / above.size
    if abs(line.size - above.size) > 0.6 or step > max(leading, 1.1) * 1.25:
        return False
    first = line.words[0]
    is_full = _is_full(above, flow, first.right - first.left + line.size * 1.5)
    is_open = not CLOSED.match(above.text)
    if MARKER.fullmatch(first.text) and not (is_full and is_open and not MARKER.fullmatch(paragraph[0].words[0].text)):
        return False
    if is_open and (first.text[0].islower() or (above.size > size * 1.15 and above.is_bold == line.is_bold)):
        return True
    indent = above.right - line.right if line.is_right_to_left else line.left - above.left
    hangs = len(paragraph) == 1 and (is_open or MARKER.fullmatch(above.words[0].text))
    is_aligned = abs(indent) < line.size * 0.6 or (len(paragraph) == 1 and indent < 0) or bool(hangs)
    return is_full and is_aligned and above.is_bold == line.is_bold


def _resumes(above: PdfLine, line: PdfLine) -> bool:
    return (above.size, above.is_bold) == (line.size, line.is_bold) and not MARKER.fullmatch(line.words[0].text)


def _is_full(line: PdfLine, flow: TextColumn, next_word: float) -> bool:
    room = line.left - flow.left if line.is_right_to_left else flow.right - line.right
    return room < next_word and line.right - line.left > (flow.right - flow.left) / 2
