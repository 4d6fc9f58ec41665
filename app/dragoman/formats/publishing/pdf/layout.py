"""From the words of a page to its lines, columns and tables in reading order."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from dragoman.formats.publishing.pdf.words import RIGHT_TO_LEFT, PdfWord

BULLET = re.compile(r"[•◦▪■●○‣⁃·*–\-\ue000-\uf8ff]")
MARKER = re.compile(rf"{BULLET.pattern}|\(?(?:\d{{1,3}}(?:\.\d+)*|[a-z]|[ivx]+)[.)]|\d+(?:\.\d+)+|\[\d+\]")

# In multiples of the type size.
_WIDEST_SPACE = 1.0
_NARROWEST_GUTTER = 0.7
_NARROWEST_COLUMN = 9
_TALLEST_GAP = 3.5


class PdfLine:
    """Words that follow each other closely on one baseline."""

    def __init__(self, words: list[PdfWord], order: int) -> None:
        self.order = order  # in which it is drawn
        self.is_right_to_left = sum(bool(RIGHT_TO_LEFT.match(word.text)) for word in words) * 2 > len(words)
        self.words = _from_the_right(words) if self.is_right_to_left else words
        self.left, self.right = min(word.left for word in words), max(word.right for word in words)
        usual = max(words, key=lambda word: word.font.size * min(len(word.text), 4))
        self.top, self.bottom, self.size = usual.top, usual.bottom, usual.font.size
        self.is_bold = all(word.font.is_bold for word in words if word.text[0].isalpha()) and usual.font.is_bold

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


Band = list[PdfLine]  # lines side by side
Gutter = tuple[float, float]


class TextColumn(NamedTuple):
    """Lines that follow each other down a column."""

    lines: list[PdfLine]
    left: float
    right: float


class PdfTable(NamedTuple):
    rows: list[list[list[PdfLine]]]


def find_lines(words: Iterable[PdfWord]) -> list[PdfLine]:
    groups: list[list[PdfWord]] = []
    for word in words:
        if groups and _follows(groups[-1], word):
            groups[-1].append(word)
        else:
            groups.append([word])
    return [PdfLine(group, order) for order, group in enumerate(groups)]


def find_bands(lines: Iterable[PdfLine]) -> list[Band]:
    bands: list[Band] = []
    bottom = -1e9
    for line in sorted(lines, key=lambda line: line.top):
        if line.top > bottom - line.size * 0.15:
            bands.append([])
        bands[-1].append(line)
        bottom = max(bottom, line.bottom)
    return bands


def in_reading_order(bands: list[Band], least_right: float = 0, depth: int = 0) -> Iterator[TextColumn | PdfTable]:
    lines = [line for band in bands for line in band]
    if not lines:
        return
    left, right = min(line.left for line in lines), max(least_right, *(line.right for line in lines))
    waiting: list[PdfLine] = []
    for zone, gutters in _zones(bands):
        columns = _columns([line for band in zone for line in band], gutters)
        rows = [at for at, band in enumerate(zone) if sum(map(bool, _columns(band, gutters))) > 1]
        if gutters and depth < 4 and _are_columns(columns):
            if waiting:
                yield TextColumn(waiting, left, right)
            waiting = []
            for column in reversed(columns) if columns[0][0].is_right_to_left else columns:
                yield from in_reading_order(find_bands(column), depth=depth + 1)
        elif len(rows) > 1:
            # What lies below the last row in the first column alone is the text after the table.
            end = next((at for at in range(rows[-1] + 1, len(zone)) if _columns(zone[at], gutters)[0]), len(zone))
            if waiting:
                yield TextColumn(waiting, left, right)
            yield _table(zone[:end], gutters)
            waiting = [line for band in zone[end:] for line in _merged(band)]
        else:
            waiting += [line for band in zone for line in _merged(band)]
    if waiting:
        yield TextColumn(waiting, left, right)


def _follows(words: list[PdfWord], word: PdfWord) -> bool:
    last = words[-1]
    size = max(last.font.size, word.font.size)
    gap = max(word.left - last.right, last.left - word.right)
    is_level = min(last.bottom, word.bottom) - max(last.top, word.top) > min(last.font.size, word.font.size) * 0.3
    widest = 4 if len(words) == 1 and MARKER.fullmatch(last.text) and not word.text[0].isdigit() else _WIDEST_SPACE
    return is_level and gap < size * widest


def _from_the_right(words: list[PdfWord]) -> list[PdfWord]:
    """Order a right-to-left line's words. Numbers and Latin words in it still run from the left."""
    ordered = sorted(words, key=lambda word: -word.left)
    groups = groupby(ordered, lambda word: word.text[0].isascii() and word.text[0].isalnum())
    return [word for is_latin, group in groups for word in (reversed(list(group)) if is_latin else group)]


def _zones(bands: list[Band]) -> Iterator[tuple[list[Band], list[Gutter]]]:
    """Yield the runs of bands that the same gutters run down through, each with those gutters."""
    zones: list[tuple[list[Band], list[Gutter]]] = []  # each with the stretches that its text covers
    for band in bands:
        own = _covered([(line.left, line.right) for line in band], band[0].size)
        if zones:
            above, covered = zones[-1]
            both = _covered([*covered, *own], band[0].size)
            is_near = band[0].top - max(line.bottom for line in above[-1]) < _TALLEST_GAP * band[0].size
            # A right-hand column may begin higher than the left.
            starts_higher = len(own) > 1 and covered[0][0] > own[1][0] - band[0].size * 2
            if is_near and len(both) > 1 and (len(covered) > 1 or starts_higher):
                above.append(band)
                zones[-1] = above, both
                continue
        zones.append(([band], own))
    for zone, covered in zones:
        yield zone, [(one[1], two[0]) for one, two in pairwise(covered)]


def _covered(stretches: list[Gutter], size: float) -> list[Gutter]:
    merged: list[Gutter] = []
    for left, right in sorted(stretches):
        if merged and left - merged[-1][1] < size * _NARROWEST_GUTTER:
            merged[-1] = merged[-1][0], max(merged[-1][1], right)
        else:
            merged.append((left, right))
    return merged


def _columns(lines: list[PdfLine], gutters: list[Gutter]) -> list[list[PdfLine]]:
    columns: list[list[PdfLine]] = [[] for _ in range(len(gutters) + 1)]
    for line in lines:
        columns[bisect_right(gutters, line.left, key=lambda gutter: gutter[0])].append(line)
    return columns


def _are_columns(columns: list[list[PdfLine]]) -> bool:
    """Tell columns from a table: they are drawn one after the other or are full of prose, and a table row by row."""
    if max(map(len, columns)) < 2:
        return False
    orders = sorted((min(line.order for line in each), max(line.order for line in each)) for each in columns)
    if all(one[1] < two[0] for one, two in pairwise(orders)):
        return True
    for column in columns:
        width = max(line.right for line in column) - min(line.left for line in column)
        is_full = median(line.right - line.left for line in column) > width * 0.7
        is_close = len(column) < 2 or median(two.top - one.top for one, two in pairwise(column)) < column[0].size * 1.7
        if width < _NARROWEST_COLUMN * column[0].size or not is_full or not is_close:
            return False
    return max(map(len, columns)) > 3


def _table(bands: list[Band], gutters: list[Gutter]) -> PdfTable:
    # A cell that spans two columns hides the gutter between them, which the fullest rows still show.
    most = max(map(len, bands))
    stretches = [(line.left, line.right) for band in bands if len(band) == most for line in band]
    fullest = _covered(stretches, bands[0][0].size)
    gutters = max(gutters, [(one[1], two[0]) for one, two in pairwise(fullest)], key=len)
    rows: list[list[list[PdfLine]]] = []
    for above, band in pairwise([[], *bands]):
        cells = [_merged(cell) for cell in _columns(band, gutters)]
        is_close = above and band[0].top - above[-1].top < band[0].size * 1.4
        # The later lines of a row leave the first cell empty, or go on with a sentence in it.
        if is_close and (not cells[0] or (not all(cells) and cells[0][0].text[0].islower())):
            rows[-1] = [upper + lower for upper, lower in zip(rows[-1], cells, strict=True)]
        else:
            rows.append(cells)
    return PdfTable(rows)


def _merged(band: Band) -> list[PdfLine]:
    """Return a band's lines, with the pieces of each put together again."""
    rows: list[Band] = []
    for line in sorted(band, key=lambda line: line.bottom):
        if not rows or line.bottom - rows[-1][0].bottom > max(line.size, rows[-1][0].size) * 0.6:
            rows.append([])
        rows[-1].append(line)
    return [
        PdfLine([word for line in sorted(row, key=lambda line: line.left) for word in line.words], row[0].order)
        if len(row) > 1
        else row[0]
        for row in rows
    ]
