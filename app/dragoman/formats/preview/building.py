"""From a client's file to its preview: strips of blocks with a template for each unit."""

import pickle
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from dragoman.formats.archive import Archive
from dragoman.formats.document import Format, UnfitError
from dragoman.formats.leaving_out import Omission
from dragoman.formats.ooxml.package import OfficePackage
from dragoman.formats.paired_files import delivered_format, target_file
from dragoman.formats.preview.blocks import (
    Block,
    Caption,
    CellRow,
    CharacterStyle,
    Frame,
    Pages,
    ParagraphBlock,
    ParagraphStyle,
    TableBlock,
    UnitTemplate,
    within,
)
from dragoman.formats.preview.excerpts import odt_excerpt, word_excerpt
from dragoman.formats.preview.markers import MOST_UNITS, marked, put_templates
from dragoman.formats.preview.odf import odf_pages
from dragoman.formats.preview.sheets import sheet_pages
from dragoman.formats.preview.slides import slide_pages
from dragoman.formats.preview.strips import DocumentPreview, PreviewStrip
from dragoman.formats.preview.word import word_pages
from dragoman.formats.units import Translation, Unit
from dragoman_messages.message import Message
from dragoman_models.languages import is_right_to_left

_OFFICE: dict[str, Callable[[OfficePackage], Pages]] = {"DOCX": word_pages, "PPTX": slide_pages, "XLSX": sheet_pages}
_EXCERPTS = {"DOCX": word_excerpt, "ODT": odt_excerpt}
_MOST_IN_A_ROW = 200  # paragraphs; a row with more is no table to a reader, and would be slow to lay out at once
_LONG = 1000  # units
_MOST_ROWS_JOINED = 24
_PAPER_END = Frame(0, 16)


def preview_of(
    row: Format,
    data: bytes,
    units: Mapping[int, Unit],
    languages: tuple[str, str],
    omissions: Collection[Omission] = (),
) -> DocumentPreview:
    """Lay a file out. `units` are those that were stored of it, by number. The ones that it does not show come last."""
    pages = _pages(delivered_format(row.name), _marked_copy(row, data, units, languages, omissions), languages[1])
    preview = DocumentPreview(pages.kind, pages.width, pages.height, [], [], {})
    _add(preview, pages.blocks)
    plain = CharacterStyle(size=pages.height / 30 or 10)
    style = ParagraphStyle(after=6, is_right_to_left=is_right_to_left(languages[1]))
    if others := sorted(units.keys() - preview.strip_of.keys()):
        blocks = [ParagraphBlock([UnitTemplate(number, plain, {}, {})], style, plain) for number in others]
        _add(preview, [Caption(Message("preview.other-text")), *blocks])
    return preview


def excerpt_of(
    row: Format, data: bytes, units: Mapping[int, Unit], languages: tuple[str, str], around: int
) -> DocumentPreview | None:
    """Lay out only what is around a unit. Return None where the whole is quick enough, or cannot be divided."""
    if row.name not in _EXCERPTS or len(units) < _LONG or around not in units:
        return None
    if not (excerpt := _EXCERPTS[row.name](data, units[around].address)):
        return None
    pages = _pages(row.name, _marked_copy(row, excerpt, units, languages), languages[1])
    preview = DocumentPreview(pages.kind, pages.width, pages.height, [], [], {}, is_whole=False)
    _add(preview, [each for each in pages.blocks if not _is_emptied(each)])
    return preview if around in preview.strip_of else None


def _is_emptied(block: Block) -> bool:
    return not isinstance(block, Caption) and not any(
        isinstance(it, ParagraphBlock) and it.items for it in within([block])
    )


def _marked_copy(
    row: Format,
    data: bytes,
    units: Mapping[int, Unit],
    languages: tuple[str, str],
    omissions: Collection[Omission] = (),
) -> bytes:
    document = row.open(data)
    document.omissions = omissions
    numbers = {(unit.address, unit.source.plain): number for number, unit in units.items() if number < MOST_UNITS}
    for slot in list(document.slots(languages[1])):
        text = slot.unit.target if document.bilingual else slot.unit.source
        if text and (number := numbers.get((slot.unit.address, slot.unit.source.plain))) is not None:
            with suppress(UnfitError):
                slot.write(Translation(marked(number, text)))
    return target_file(document.save(*languages))


def _pages(name: str, data: bytes, language: str) -> Pages:
    if name in _OFFICE:
        return _OFFICE[name](OfficePackage(data))
    if name.startswith("OD"):
        return odf_pages(Archive(data))
    from dragoman.formats.preview.web import html_pages, markdown_pages

    return (html_pages if name == "HTML" else markdown_pages)(data, is_right_to_left=is_right_to_left(language))


def _add(preview: DocumentPreview, blocks: list[Block]) -> None:
    for block, is_on_paper in _with_paper(blocks):
        units = put_templates([block])
        for number in units:
            preview.strip_of.setdefault(number, len(preview.packed))
        preview.packed.append(pickle.dumps(PreviewStrip(block, is_on_paper, frozenset(units))))
        preview.heights.append(_guessed_height(block))


def _with_paper(blocks: list[Block]) -> Iterator[tuple[Block, bool]]:
    """Yield the strips, each with whether it stands on paper, and a margin wherever paper begins or ends."""
    was_on_paper = False
    for block in _divided([*([] if blocks and isinstance(blocks[0], Caption) else [Caption()]), *blocks, Caption()]):
        is_on_paper = isinstance(block, ParagraphBlock) or (isinstance(block, TableBlock) and not block.is_sheet)
        if is_on_paper != was_on_paper:
            yield _PAPER_END, True
        yield block, (was_on_paper := is_on_paper)


def _divided(blocks: list[Block]) -> Iterator[Block]:
    for block in blocks:
        if not isinstance(block, TableBlock):
            yield block
            continue
        for rows in _joined_rows(block.rows):
            inside = [each for row in rows for cell in row.cells for each in cell.blocks]
            if not block.is_sheet and sum(isinstance(each, ParagraphBlock) for each in within(inside)) > _MOST_IN_A_ROW:
                yield from _divided(inside)
            else:
                yield replace(block, rows=rows)


def _joined_rows(rows: list[CellRow]) -> Iterator[list[CellRow]]:
    start = reach = 0
    for at, row in enumerate(rows, 1):
        reach = max([reach, *(at - 1 + cell.rows for cell in row.cells)])
        if at >= reach or at - start >= _MOST_ROWS_JOINED or at == len(rows):
            yield rows[start:at]
            start = at


def _guessed_height(block: Block) -> float:
    if isinstance(block, Frame):
        return block.height
    return sum(max(row.height, 16) for row in block.rows) if isinstance(block, TableBlock) else 28
