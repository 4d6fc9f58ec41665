"""Plain text. A unit is a line, a cell of a line laid out in columns, or the lines of a hard-wrapped paragraph."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby, islice, pairwise
from typing import NamedTuple

import regex

from dragoman.formats.document import Slot
from dragoman.formats.textual.splicing import TextFile
from dragoman.formats.textual.spreading import seam, spread
from dragoman.formats.units import Translation, Unit
from dragoman.text.tagged import Text

_WIDTHS = range(36, 133)  # at which people wrap; shorter lines are labels or verse, and longer ones whole paragraphs
_FULL = 0.85  # of the width; people and programs that balance lines stop short of it

_LINE = regex.compile(r"([^\r\n\v\f\x85\u2028\u2029]*)(?:\r*\n|.|$)", regex.DOTALL)
_MARGIN = regex.compile(r"[\s>]*(?P<bullet>[-*+•◦▪·#]+\s+)?")
_CELL = regex.compile(r"\S+(?:[^\S\t]{1,3}\S+)*")
_NUMBERED = regex.compile(r"\(?(?:\d{1,3}(?:\.\d+)*|[a-zA-Z]|[ivx]+)[.)]\s|\[\d+\]\s|[^\p{L}\d]+$")
_CLOSED = regex.compile(r"(?r)[.!?:。！？।؟][\p{Pe}\p{Pf}\"']*$")
_GOES_ON = regex.compile(r"[(\"“']?[\p{Ll}\p{Lo}]")
_WIDE = regex.compile(r"[\u2e80-\ud7a3\uff00-\uff60]")


class _Cell(NamedTuple):
    start: int
    end: int
    text: str
    block: int  # cells in one block follow each other line by line
    column: int
    right: int  # the column at which it ends


class PlainText(TextFile):
    def slots(self, target_language: str | None) -> Iterator[Slot]:
        cells = list(_cells(self.file.text))
        sizes: list[int] = self.guesses.setdefault("cells in each unit", [])
        sizes += [] if sizes else _paragraph_sizes(cells)
        remaining = iter(cells)
        for index, size in enumerate(sizes):
            if lines := list(islice(remaining, size)):
                source = lines[0].text + "".join(seam(one.text, two.text) + two.text for one, two in pairwise(lines))
                yield Slot(Unit(str(index + 1), Text(source)), partial(self._write, index, lines, source), _letters)

    def _write(self, index: int, lines: list[_Cell], source: str, translation: Translation) -> None:
        """A paragraph keeps its number of lines, so the file lines up with its original."""
        if translation.text.plain == source:
            return
        plain = regex.sub(r"\s*[\t\r\n\v\f\x85\u2028\u2029]\s*|\s{4,}", " ", translation.text.plain.strip())
        cuts = spread(plain, [len(line.text) for line in lines])
        new = plain[: cuts[0][0]] if cuts else plain
        for (_, start), (end, _), (above, below) in zip(cuts, [*cuts[1:], (None, None)], pairwise(lines), strict=False):
            new += self.file.text[above.end : below.start] + plain[start:end]
        self.file.replace(lines[0].start, lines[-1].end, [new])
        self.guesses["cells in each unit"][index] = sum(1 for _ in _cells(new))


def _letters(text: Text) -> object:
    return regex.sub(r"[-\s>*+•◦▪·#]+", "", text.plain)


def _cells(text: str) -> Iterator[_Cell]:
    block = 0
    for line in _LINE.finditer(text):
        margin = _MARGIN.match(line[1])
        assert margin
        found = list(_CELL.finditer(line[1], margin.end()))
        for cell in found:
            block += bool(margin["bullet"] or cell is not found[0] or _NUMBERED.match(cell[0]))
            right = cell.end() if line[1].isascii() else cell.end() + len(_WIDE.findall(line[1]))
            yield _Cell(line.start() + cell.start(), line.start() + cell.end(), cell[0], block, cell.start(), right)
        block += not found or len(found) > 2


def _paragraph_sizes(cells: Sequence[_Cell]) -> Iterator[int]:
    blocks = [list(block) for _, block in groupby(cells, lambda cell: cell.block)]
    file_width = _wrapping_width([pair for block in blocks for pair in pairwise(block)])
    for block in blocks:
        width = _wrapping_width(list(pairwise(block))) or file_width
        size = 1
        for above, below in pairwise(block):
            # Only a first line may be indented otherwise than the next.
            aligned = size == 1 or above.column == below.column
            if width and aligned and (_is_full(above, below, width) or _runs_on(above, below, width)):
                size += 1
            else:
                yield size
                size = 1
        yield size


def _wrapping_width(pairs: Sequence[tuple[_Cell, _Cell]]) -> int | None:
    """Text is wrapped if its sentences often run on to the next line, and only when the line is full."""
    broken = [(above, below) for above, below in pairs if _runs_on(above, below, 0)]
    if not broken or len(broken) < len(pairs) / 5:
        return None
    width = sorted(above.right for above, _ in broken)[len(broken) * 9 // 10]
    full = sum(_is_full(above, below, width) for above, below in broken)
    fits = sum(below.right <= width / _FULL + 8 for _, below in pairs)
    return width if width in _WIDTHS and full >= len(broken) * 0.8 and fits >= len(pairs) * 0.9 else None


def _is_full(above: _Cell, below: _Cell, width: int) -> bool:
    first_word = len(below.text.split(maxsplit=1)[0]) if seam(above.text, below.text) else 1
    is_prose = (len(above.text.split()) > 1 and len(above.text) > above.column) or first_word == 1
    return is_prose and above.right + 1 + first_word > width * _FULL and above.right < width / _FULL


def _runs_on(above: _Cell, below: _Cell, width: int) -> bool:
    return above.right > width / 2 and bool(_GOES_ON.match(below.text)) and not _CLOSED.search(above.text[-6:])
