"""A paragraph's text, with its units filled in, set in lines."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QTextCharFormat, QTextLayout, QTextOption

from dragoman.formats.preview.blocks import (
    BLACK,
    WHITE,
    Changes,
    CharacterStyle,
    Frame,
    InlineItem,
    ParagraphBlock,
    ParagraphStyle,
    StyledText,
    UnitTemplate,
)
from dragoman.gui.preview.drawn import DrawnLines, SegmentRange
from dragoman.projects.unit_texts import UnitPart
from dragoman.text.tagged import Tag, TagKind

SCALE = 4  # text is set this much larger and painted smaller, as Qt's fonts have whole numbers of pixels
UnitTexts = Mapping[int, Sequence[UnitPart]]
_TAB_WIDTH = 36
# For pairs that the template does not know, by the last word of their labels.
_BY_LABEL: dict[str, Changes] = {
    "bold": {"bold": True}, "italic": {"italic": True}, "underline": {"underline": True}, "superscript": {"raised": 1},
    "subscript": {"raised": -1},
}  # fmt: skip
_Align, _Tab = Qt.AlignmentFlag, QTextOption.TabType
_ALIGNMENTS = {
    "start": _Align.AlignLeft,
    "centre": _Align.AlignHCenter,
    "end": _Align.AlignRight,
    "justify": _Align.AlignJustify,
}
_MIRRORED = {"start": "end", "end": "start"}
_TABS = {"centre": _Tab.CenterTab, "end": _Tab.RightTab}
_LINE_ENDS = str.maketrans(dict.fromkeys("\n\r\v\u2029", "\u2028"))


class Backdrop(NamedTuple):
    """The colour behind some text. In a frame it is only a guess, as other shapes may lie between."""

    colour: str = WHITE
    is_certain: bool = True


class FilledItem(NamedTuple):
    item: StyledText | Frame
    segment_id: int | None = None
    is_untranslated: bool = False


class LineRoom(NamedTuple):
    """Where a paragraph's lines may go."""

    left: float
    width: float
    wraps: bool = True


def filled(items: Iterable[InlineItem], texts: UnitTexts) -> Iterator[FilledItem]:
    """Yield a paragraph's items, with each template replaced by its unit's present text."""
    for item in items:
        if not isinstance(item, UnitTemplate):
            yield FilledItem(item)
            continue
        styles = [item.style]
        for part, *owner in texts.get(item.number, ()):
            if isinstance(part, str):
                yield FilledItem(StyledText(part, styles[-1]), *owner)  # type: ignore[arg-type]
            elif part.kind is TagKind.OPEN:
                styles.append(styles[-1]._replace(**item.pairs.get(part.number, _by_label(part))))
            elif part.kind is TagKind.CLOSE:
                styles = styles[:-1] or styles
            elif part.kind is TagKind.BREAK:
                yield FilledItem(StyledText("\t" if "tab" in part.label else "\n", styles[-1]))
            else:
                for inner in filled(item.contents.get(part.number, ()), texts):
                    yield inner if inner.segment_id else FilledItem(inner.item, *owner)  # type: ignore[arg-type]


def _by_label(tag: Tag) -> Changes:
    return {} if "not " in tag.label else _BY_LABEL.get(tag.label.rpartition(" ")[2], {})


class LineSetter:
    """Collects a paragraph's text, and the room for the frames within it."""

    def __init__(self, block: ParagraphBlock, backdrop: Backdrop, fallbacks: tuple[str, ...]) -> None:
        """`fallbacks` are the fonts for the letters that the document's own fonts lack."""
        self._block, self._backdrop, self._fallbacks = block, backdrop, fallbacks
        self._strings: list[str] = []
        self._ranges: list[QTextLayout.FormatRange] = []
        self._segments: list[SegmentRange] = []
        self._gaps: list[tuple[int, float]] = []  # each one's position and height
        self._length = 0

    def add_text(self, run: StyledText, segment_id: int | None = None, *, is_faded: bool = False) -> None:
        start = self._length
        for text, style in _in_capitals(run) if run.style.capitals else [run]:
            self._add(text.translate(_LINE_ENDS), _format(style, self._backdrop, is_faded, self._fallbacks))
        if segment_id and self._segments and self._segments[-1].segment_id == segment_id:
            start = self._segments.pop().start
        if segment_id and self._length > start:
            self._segments.append(SegmentRange(segment_id, start, self._length))

    def add_gap(self, width: float, height: float) -> None:
        """Leave room for a frame. Qt's lines hold only text, so this is a widened space."""
        look = QTextCharFormat(_format(CharacterStyle(size=1), self._backdrop, False, ()))
        self._add("\u200b", look)
        self._gaps.append((self._length, height))
        look.setFontLetterSpacingType(QFont.SpacingType.AbsoluteSpacing)
        look.setFontLetterSpacing(max(width - 1, 0) * SCALE)
        self._add("\u00a0", look)
        self._add("\u200b", _format(CharacterStyle(size=1), self._backdrop, False, ()))

    def set(self, room: LineRoom) -> tuple[DrawnLines, float, list[QPointF]]:
        """Return the lines, their height, and the top left corner of each gap."""
        style = self._block.style
        layout = QTextLayout("".join(self._strings), _font(self._block.characters, self._fallbacks))
        layout.setFormats(self._ranges)
        layout.setTextOption(self._option(style, room))
        layout.setCacheEnabled(True)
        layout.beginLayout()
        y, indent = 0.0, style.first
        while (line := layout.createLine()).isValid():
            line.setLineWidth(max(room.width - indent, 4) * SCALE)
            start = line.textStart()
            tallest = max((tall for at, tall in self._gaps if start <= at < start + line.textLength()), default=0)
            own = line.height() + max(line.leading(), 0)
            height = style.line_height * SCALE if style.line_height > 0 else own * min(max(style.spacing, 0.5), 10)
            y += max(tallest * SCALE - line.ascent(), 0)
            # Tight lines lose their room above the letters, and loose ones gain it below.
            line.setPosition(
                QPointF((room.left + (0 if style.is_right_to_left else indent)) * SCALE, y + min(height - own, 0) * 0.7)
            )
            y, indent = y + height, 0
        layout.endLayout()
        return DrawnLines(layout, self._segments), y / SCALE, [_corner(layout, *gap) for gap in self._gaps]

    def _add(self, text: str, look: QTextCharFormat) -> None:
        stretch = QTextLayout.FormatRange()
        stretch.start, stretch.length, stretch.format = (
            self._length,
            len(text.encode("utf-16-le", "replace")) // 2,
            look,
        )
        self._strings.append(text)
        self._ranges.append(stretch)
        self._length += stretch.length

    def _option(self, style: ParagraphStyle, room: LineRoom) -> QTextOption:
        # A bare layout of Qt's does not mirror alignments, and it mirrors tabs once too often.
        mirrored = _MIRRORED if style.is_right_to_left else {}
        option = QTextOption(_ALIGNMENTS[mirrored.get(style.align, style.align)])
        option.setUseDesignMetrics(True)
        option.setTextDirection(
            Qt.LayoutDirection.RightToLeft if style.is_right_to_left else Qt.LayoutDirection.LeftToRight
        )
        option.setWrapMode(option.WrapMode.WrapAtWordBoundaryOrAnywhere if room.wraps else option.WrapMode.ManualWrap)
        if any("\t" in each for each in self._strings):
            # Qt counts from where the line begins, and most tabs are in the first line.
            origin, most = style.start + style.first, room.width - style.first - 1
            stops = [(min(tab.position - origin, most), tab.align) for tab in style.tabs] + [(-style.first, "start")]
            option.setTabs(
                [
                    QTextOption.Tab(at * SCALE, _TABS.get(mirrored.get(way, way), _Tab.LeftTab))
                    for at, way in sorted(stops)
                    if at > 0
                ]
            )
            option.setTabStopDistance((_TAB_WIDTH / 2 if self._block.label else _TAB_WIDTH) * SCALE)
        return option


def _in_capitals(run: StyledText) -> Iterator[StyledText]:
    """Qt heeds a font's capitals only in a whole document."""
    small = run.style._replace(size=run.style.size * 0.8) if run.style.capitals == "small" else run.style
    for is_lower, letters in groupby(run.text, str.islower):
        yield StyledText("".join(letters).upper(), small if is_lower else run.style)


def _corner(layout: QTextLayout, at: int, height: float) -> QPointF:
    line = layout.lineForTextPosition(at)
    left = min((run.boundingRect().left() for run in line.glyphRuns(at, 1)), default=line.x())
    return QPointF(left / SCALE, (line.y() + line.ascent()) / SCALE - height)


@lru_cache(512)
def _font(style: CharacterStyle, fallbacks: tuple[str, ...]) -> QFont:
    font = QFont()
    font.setFamilies([style.font or font.family(), *fallbacks])
    font.setPixelSize(round(min(max(style.size, 1), 500) * SCALE))
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setBold(style.bold)
    font.setItalic(style.italic)
    font.setUnderline(style.underline)
    font.setStrikeOut(style.strike)
    return font


@lru_cache(1024)
def _format(style: CharacterStyle, backdrop: Backdrop, is_faded: bool, fallbacks: tuple[str, ...]) -> QTextCharFormat:
    look = QTextCharFormat()
    look.setFont(_font(style, fallbacks))
    if QColor(style.background).isValid():
        look.setBackground(QColor(style.background))
        backdrop = Backdrop(style.background)
    colour, behind = QColor(style.colour), _brightness(QColor(backdrop.colour))
    # White text is often meant for a background that is not shown here.
    if not colour.isValid() or (backdrop.is_certain and abs(_brightness(colour) - behind) < 0.12):
        colour = QColor(WHITE if behind < 0.35 else BLACK)
    colour.setAlphaF(0.5 if is_faded else 1)
    look.setForeground(colour)
    if style.raised:
        ways = look.VerticalAlignment
        look.setVerticalAlignment(ways.AlignSuperScript if style.raised > 0 else ways.AlignSubScript)
    return look


def _brightness(colour: QColor) -> float:
    own = 0.3 * colour.redF() + 0.59 * colour.greenF() + 0.11 * colour.blueF() if colour.isValid() else 1
    return 1 - (1 - own) * colour.alphaF()
