"""Tagged text as a Qt document, and back. A tag is one picture, so it can be moved but never broken."""

import json
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt, QUrl
from PySide6.QtGui import (
    QFont,
    QFontMetricsF,
    QGuiApplication,
    QImage,
    QPainter,
    QPolygonF,
    QSyntaxHighlighter,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextImageFormat,
    QTextOption,
)

from dragoman.gui.theme import Colours, theme
from dragoman.operations.editor.highlights import Highlight, Line, Look
from dragoman.text.emphasis import Emphasis, added_emphasis, emphasised_stretches
from dragoman.text.tagged import Part, Tag, TagKind, Text
from dragoman_models.languages import is_right_to_left, script_of

_PART = QTextFormat.Property.UserProperty + 1
# Qt would turn these into paragraph ends, so they too travel as chips.
_FRAGILE = {"\r": "CR", "\u2029": "¶", "\ufdd0": "?", "\ufdd1": "?"}
# The same character has another shape in each of these, and the system would choose by its own language.
_HAN_FONTS = {
    "Jpan": ("Yu Gothic UI", "Hiragino Sans", "Noto Sans CJK JP"),
    "Hans": ("Microsoft YaHei UI", "PingFang SC", "Noto Sans CJK SC"),
    "Hant": ("Microsoft JhengHei UI", "PingFang TC", "Noto Sans CJK TC"),
    "Kore": ("Malgun Gothic", "Apple SD Gothic Neo", "Noto Sans CJK KR"),
}
_CAPTIONS = {
    Emphasis.BOLD: "B", Emphasis.ITALIC: "I", Emphasis.UNDERLINE: "U", Emphasis.SUPERSCRIPT: "x²",
    Emphasis.SUBSCRIPT: "x₂",
}  # fmt: skip
_CHIP = "\ufffc"  # what stands for one in a document's text
_Underline = QTextCharFormat.UnderlineStyle


def set_up(document: QTextDocument, language: str, font: QFont) -> None:
    """Set a document's font and direction. The language decides, whatever letters a text opens with."""
    option = QTextOption(Qt.AlignmentFlag.AlignLeading)
    direction = Qt.LayoutDirection.RightToLeft if is_right_to_left(language) else Qt.LayoutDirection.LeftToRight
    option.setTextDirection(direction)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setTabStopDistance(32)
    document.setDefaultTextOption(option)
    font = QFont(font)
    font.setFamilies([font.family(), *_HAN_FONTS.get(script_of(language), ())])
    document.setDefaultFont(font)
    document.setDocumentMargin(0)


def typeset(line: Line, font: QFont, width: float) -> QTextDocument:
    document = QTextDocument(undoRedoEnabled=False)
    set_up(document, line.language, font)
    insert(QTextCursor(document), line.text.parts())
    for start, end, emphasis in _emphasised_positions(line.text):
        cursor = QTextCursor(document)
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        cursor.mergeCharFormat(_emphasis_format(emphasis))
    for highlight in line.highlights:
        cursor_over(document, line.text, highlight).mergeCharFormat(format_of(highlight.look))
    document.setTextWidth(width)
    return document


class EmphasisHighlighter(QSyntaxHighlighter):
    """Shows the formatting that a document's tags give, as it is edited. That is no part of its text or its undo."""

    def __init__(self, document: QTextDocument) -> None:
        known: list[tuple[tuple[int, int, Emphasis], ...]] = []  # the whole document's stretches, until it changes
        # This is connected first, so that it comes before Qt's call for the lines that changed.
        document.contentsChange.connect(lambda *_: known.clear())
        # With setDocument, PySide makes each of the two the other's parent, and later hangs on that loop.
        super().__init__(document)
        self._document, self._known = document, known
        self.rehighlight()  # or Qt would do so later, and signal a change of the text

    def highlightBlock(self, words: str) -> None:
        if _CHIP not in words and self.previousBlockState() < 0:
            self.setCurrentBlockState(-1)
            return
        if not self._known:
            self._known.append(tuple(_emphasised_positions(read(self._document))))
        (stretches,) = self._known
        first, size = self.currentBlock().position(), self.currentBlock().length()
        for start, end, emphasis in stretches:
            if end > first and start < first + size:
                self.setFormat(max(start - first, 0), end - max(start, first), _emphasis_format(emphasis))
        # Qt goes on to the next line whenever this state has changed.
        self.setCurrentBlockState(hash(stretches) % (1 << 30))


def draw(painter: QPainter, document: QTextDocument, x: float, y: float, colour: str = "text") -> None:
    context = document.documentLayout().PaintContext()
    palette = context.palette
    palette.setColor(palette.ColorRole.Text, theme.colour(colour))
    context.palette = palette
    painter.translate(x, y)
    document.documentLayout().draw(painter, context)
    painter.translate(-x, -y)


def insert(cursor: QTextCursor, parts: Iterable[Part]) -> None:
    for part in _with_fragile_apart(parts):
        if isinstance(part, Tag) or part in _FRAGILE:
            cursor.insertImage(_chip_format(cursor.document(), part))
        else:
            cursor.insertText(part, QTextCharFormat())


def read(document: QTextDocument, start: int = 0, end: int | None = None) -> Text:
    """Return the tagged text between two of the document's own positions."""
    end = document.characterCount() - 1 if end is None else end
    parts: list[Part] = []
    block = document.findBlock(start)
    while block.isValid() and block.position() <= end:
        if block.position() > start:
            parts.append("\n")
        fragments = block.begin()
        while not fragments.atEnd():
            fragment = fragments.fragment()
            fragments += 1
            first, last = max(start - fragment.position(), 0), min(end - fragment.position(), fragment.length())
            if first < last and fragment.charFormat().isImageFormat():
                parts += [_unpacked(fragment.charFormat().property(_PART))] * (last - first)
            elif first < last:
                parts.append(fragment.text().encode("utf-16-le", "replace")[2 * first : 2 * last].decode("utf-16-le"))
        block = block.next()
    return Text.of(parts)


def position_of(text: Text, offset: int, *, after_tags: bool = True) -> int:
    """Return the document's position for an offset in the plain text. Qt counts UTF-16 units, and a tag as one."""
    tags = sum(tag.offset < offset or (after_tags and tag.offset == offset) for tag in text.tags)
    return size_of(text.plain[:offset]) + tags


def size_of(plain: str) -> int:
    """Return a string's length as Qt counts it."""
    return len(plain.encode("utf-16-le", "replace")) // 2


def cursor_over(document: QTextDocument, text: Text, highlight: Highlight) -> QTextCursor:
    """Return a cursor that selects a highlight. One of no width selects the tags at that place."""
    is_point = highlight.start == highlight.end and highlight.look not in (Look.ADDED, Look.REMOVED)
    last = document.characterCount() - 1
    start = position_of(text, highlight.start, after_tags=not is_point)
    cursor = QTextCursor(document)
    cursor.setPosition(min(start, last))
    end = max(start, position_of(text, highlight.end, after_tags=is_point))
    cursor.setPosition(min(end, last), QTextCursor.MoveMode.KeepAnchor)
    return cursor


def format_of(look: Look) -> QTextCharFormat:
    return _formats(theme.colours)[look]


@lru_cache(2)
def _formats(colours: Colours) -> dict[Look, QTextCharFormat]:
    formats = {look: QTextCharFormat() for look in Look}
    for look, colour, style in (
        (Look.ERROR, "bad", _Underline.WaveUnderline),
        (Look.WARNING, "caution", _Underline.WaveUnderline),
        (Look.NOTE, "muted", _Underline.DotLine),
        (Look.MISSPELT, "bad", _Underline.DotLine),
        (Look.ADDED, "good", _Underline.SingleUnderline),
        (Look.MARKED, "bad", _Underline.DashUnderline),
        (Look.TERM, "accent", _Underline.SingleUnderline),
    ):
        formats[look].setUnderlineStyle(style)
        formats[look].setUnderlineColor(theme.colour(colour))
    for look, colour, opacity in (
        (Look.TERM, "accent", 0.14),
        (Look.FOUND, "caution", 0.3),
        (Look.ERROR, "bad", 0.1),
        (Look.ADDED, "good", 0.14),
        (Look.MARKED, "bad", 0.2),
        (Look.LINKED, "tag", 0.26),
        (Look.CURRENT, "selection", 1),
    ):
        formats[look].setBackground(theme.colour(colour, opacity))
    for look, colour in ((Look.ADDED, "good"), (Look.REMOVED, "bad"), (Look.MUTED, "muted")):
        formats[look].setForeground(theme.colour(colour))
    formats[Look.REMOVED].setFontStrikeOut(True)
    formats[Look.STRONG].setFontWeight(QFont.Weight.DemiBold)
    return formats


def _emphasised_positions(text: Text) -> Iterator[tuple[int, int, Emphasis]]:
    for start, end, emphasis in emphasised_stretches(text):
        tags = bisect_right(text.tags, start, key=lambda tag: tag.offset)
        yield size_of(text.plain[:start]) + tags, size_of(text.plain[:end]) + tags, emphasis


@lru_cache(64)
def _emphasis_format(emphasis: Emphasis) -> QTextCharFormat:
    look, alignment = QTextCharFormat(), QTextCharFormat.VerticalAlignment
    if Emphasis.BOLD in emphasis:
        look.setFontWeight(QFont.Weight.Bold)
    look.setFontItalic(Emphasis.ITALIC in emphasis)
    look.setFontUnderline(Emphasis.UNDERLINE in emphasis)
    look.setFontStrikeOut(Emphasis.STRIKETHROUGH in emphasis)
    if emphasis & (Emphasis.SUPERSCRIPT | Emphasis.SUBSCRIPT):
        is_raised = Emphasis.SUPERSCRIPT in emphasis
        look.setVerticalAlignment(alignment.AlignSuperScript if is_raised else alignment.AlignSubScript)
    return look


def _with_fragile_apart(parts: Iterable[Part]) -> Iterator[Part]:
    for part in parts:
        yield from part if isinstance(part, str) and any(each in part for each in _FRAGILE) else [part]


def _unpacked(packed: str) -> Part:
    part = json.loads(packed)
    return part if isinstance(part, str) else Tag(TagKind(part[0]), *part[1:])


def _chip_format(document: QTextDocument, part: Part) -> QTextImageFormat:
    if isinstance(part, str):
        caption, point = _FRAGILE[part], 0
    else:
        caption = f"{part.number}↵" if part.kind is TagKind.BREAK and "tab" not in part.label else str(part.number)
        caption = _CAPTIONS.get(added_emphasis(part), caption)
        is_mirrored = document.defaultTextOption().textDirection() is Qt.LayoutDirection.RightToLeft
        point = {TagKind.OPEN: 1, TagKind.CLOSE: -1}.get(part.kind, 0) * (-1 if is_mirrored else 1)
    ratio = max(screen.devicePixelRatio() for screen in QGuiApplication.screens())
    image = _chip(caption, point, document.defaultFont().pointSizeF(), ratio, theme.colours)
    name = f"chip:{image.cacheKey()}"
    document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), image)
    chip = QTextImageFormat()
    chip.setName(name)
    chip.setWidth(image.width() / ratio)
    chip.setHeight(image.height() / ratio)
    chip.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignBaseline)
    chip.setProperty(_PART, json.dumps(part))
    if isinstance(part, Tag):
        chip.setToolTip(part.label)
    return chip


@lru_cache(512)
def _chip(caption: str, point: int, size: float, ratio: float, colours: Colours) -> QImage:
    """Draw a tag's picture. `point` is 1 or -1 for the two ends of a pair, which point at the words between them."""
    font = QGuiApplication.font()
    font.setPointSizeF(size * 0.72)
    font.setBold(True)
    metrics = QFontMetricsF(font)
    height = round(metrics.height()) + 1
    tip = height * 0.3 * abs(point)
    width = round(metrics.horizontalAdvance(caption) + height * 0.5 + tip) + 2
    image = QImage(round(width * ratio), round(height * ratio), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(0)
    box = QRectF(1.5, 0.5, width - 3, height - 1)
    body = box.adjusted(tip, 0, 0, 0) if point < 0 else box.adjusted(0, 0, -tip, 0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(theme.colour("tag", 0.55))
        painter.setBrush(theme.colour("tag", 0.14))
        left, right = QPointF(box.left(), height / 2), QPointF(box.right(), height / 2)
        if point:
            outline = [body.topLeft(), body.topRight(), right, body.bottomRight(), body.bottomLeft(), left]
            painter.drawPolygon(QPolygonF(outline))
        else:
            painter.drawRoundedRect(box, 3, 3)
        painter.setFont(font)
        painter.setPen(theme.colour("tag"))
        painter.drawText(body.translated(point, 0), Qt.AlignmentFlag.AlignCenter, caption)
    return image
