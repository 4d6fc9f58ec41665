"""Plain text. A unit is a line, a cell of a line laid out in columns, or the lines of a hard-wrapped paragraph."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby, pairwise
from typing import NamedTuple

import regex

from dragoman.formats.document import Slot
from dragoman.formats.textual.splicing import TextFile
from dragoman.formats.units import Translation, Unit
from dragoman.text.spreading import seam, spread
from dragoman.text.tagged import Text

_WIDTHS = range(36, 133)  # at which people wrap; shorter lines are labels or verse, and longer ones whole paragraphs
_FULL = 0.85  # of the width; people and programs that balance lines stop short of it
_LONGEST_UNSTOPPED = 3  # lines, as of a title

_LINE_ENDS = "\r\n\v\f\x85\u2028\u2029"
_LINE = regex.compile(rf"([^{_LINE_ENDS}]*)(?:\r*\n|.|$)", regex.DOTALL)
_WRAP = regex.compile(rf"(?<!\s)(\s*?[{_LINE_ENDS}][\s>]*)")
_MARGIN = regex.compile(r"[\s>]*(?P<bullet>[-*+•◦▪·#]+\s+)?")
_CELL = regex.compile(r"\S+(?:[^\S\t]{1,3}\S+)*")
_NUMBERED = regex.compile(r"\(?(?:\d{1,3}(?:\.\d+)*|[a-zA-Z]|[ivx]+)[.)]\s|\[\d+\]\s|[^\p{L}\d]+$")
_CLOSED = regex.compile(r"(?r)[.!?:。！？।؟][\p{Pe}\p{Pf}\"']*$")
_STOP = regex.compile(r"[.!?।؟][\p{Pe}\p{Pf}\"']*(?!\S)|[。！？]|[:;,]$")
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
        layout: list[tuple[int, int]] = self.guesses.setdefault("layout", [])  # each unit's distance and length
        if not layout:
            layout += _layout(self.file.text)
        end = 0
        for index, (distance, length) in enumerate(layout):
            start, end = end + distance, end + distance + length
            pieces = _WRAP.split(self.file.text[start:end])
            source = pieces[0] + "".join(seam(above, below) + below for above, below in pairwise(pieces[::2]))
            write = partial(self._write, index, start, pieces, source)
            yield Slot(Unit(str(index + 1), Text(source)), write, _letters)

    def _write(self, index: int, start: int, pieces: list[str], source: str, translation: Translation) -> None:
        """Write a paragraph in as many lines as it had, unless the translator has typed line breaks."""
        if translation.text.plain == source:
            return
        plain = translation.text.plain.strip().replace("\t", " ")
        if not translation.origin.is_machine and "\n" in plain:
            lines = [line.strip() for line in plain.splitlines()]
            wraps = [pieces[-2] if len(pieces) > 1 else self.file.line_end] * len(lines)
        else:
            plain = regex.sub(f"[{_LINE_ENDS}]", " ", plain)
            cuts = spread(plain, [len(line) for line in pieces[::2]])
            lines = [plain[first:last] for (_, first), (last, _) in pairwise([(0, 0), *cuts, (len(plain), 0)])]
            wraps = pieces[1::2]
        new = lines[0] + "".join(wrap + line for wrap, line in zip(wraps, lines[1:], strict=False))
        distance, length = self.guesses["layout"][index]
        self.file.replace(start, start + length, [new])
        self.guesses["layout"][index] = distance, len(new)


def _letters(text: Text) -> object:
    return "".join(text.plain.replace(">", "").split())


def _layout(text: str) -> Iterator[tuple[int, int]]:
    cells = list(_cells(text))
    first = end = 0
    for size in _paragraph_sizes(cells):
        start, last = cells[first].start, cells[first + size - 1]
        yield start - end, last.end - start
        first, end = first + size, last.end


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
    prose = [[] if _is_list(block) else list(pairwise(block)) for block in blocks]
    file_width = _wrapping_width([pair for pairs in prose for pair in pairs])
    for block, pairs in zip(blocks, prose, strict=True):
        width = _wrapping_width(pairs) or file_width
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


def _is_list(block: Sequence[_Cell]) -> bool:
    """Tell a list of messages from wrapped prose, which would end a sentence somewhere in so many lines."""
    return len(block) > _LONGEST_UNSTOPPED and not any(_STOP.search(cell.text) for cell in block)


def _wrapping_width(pairs: Sequence[tuple[_Cell, _Cell]]) -> int | None:
    """Return the width at which these lines were wrapped, if sentences often run on from full lines."""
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
