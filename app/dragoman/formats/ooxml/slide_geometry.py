"""Where a slide's shapes lie and how their text is set, with all that they inherit. Lengths are in points."""

import colorsys
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from dragoman.formats.elements import relationship_id
from dragoman.formats.measures import decimal, fraction
from dragoman.formats.ooxml.package import OfficePackage
from dragoman.formats.text_frames import (
    Autofit,
    Box,
    Insets,
    ParagraphLayout,
    RunFont,
    SetParagraph,
    Spacing,
    TextArea,
    TextRun,
)
from dragoman.text.markup import Element, local, text_of

EMU = 12700  # to a point
MARGINAL = ("ftr", "hdr", "dt", "sldNum")  # the kinds of placeholder that stand in a slide's margins

_SHAPES = ("sp", "pic", "graphicFrame", "cxnSp")
_SIDES = (("L", 7.2), ("T", 3.6), ("R", 7.2), ("B", 3.6))
_ANCHORS = {"ctr": "middle", "b": "bottom"}
_ALIGNMENTS = {"l": "left", "ctr": "centre", "r": "right"}
_AUTOFITS = {"noAutofit": Autofit.NONE, "normAutofit": Autofit.SHRINK, "spAutoFit": Autofit.GROW}
_NAMED_COLOURS = {"black": "000000", "white": "ffffff", "red": "ff0000", "green": "008000", "blue": "0000ff"}
_ROMAN = tuple(zip((1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1), "m cm d cd c xc l xl x ix v iv i".split(),
                   strict=True))  # fmt: skip


class TableCell(NamedTuple):
    element: Element
    box: Box  # by the heights that its rows state; a row grows where its text needs more
    row: int
    row_span: int


class SlideGeometry:
    """Answers for the elements of one presentation. `part` is the slide, layout or master that holds the element."""

    def __init__(self, package: OfficePackage, main: str) -> None:
        self.package, self.main = package, main
        size = package.root(main).find("{*}sldSz")
        self.slide_box = Box(0, 0, _points(size, "cx", 720), _points(size, "cy", 540))
        self._templates: dict[str, list[str]] = {}
        self._inherited: dict[tuple[str, str, str], list[Element]] = {}

    def slides(self) -> list[str]:
        """Return the slides' parts in their order."""
        parts, listed = self.package.relationships(self.main), self.package.root(self.main).iterfind("{*}sldIdLst/*")
        return [found.part for entry in listed if (found := parts.get(relationship_id(entry)))]

    def templates(self, part: str) -> list[str]:
        """Return the part, and then its layout and its master."""
        if part not in self._templates:
            chain = self._templates[part] = [part]
            for relation in ("slideLayout", "slideMaster", "notesMaster"):
                # A master also refers to its layouts.
                if local(self.package.root(chain[-1]).tag) != "sldMaster":
                    chain += self.package.related(chain[-1], relation)[:1]
        return self._templates[part]

    def shapes(self, part: str) -> Iterator[Element]:
        """Yield the shapes, pictures, lines and frames that are not hidden, from back to front, groups undone."""
        for tree in self.package.root(part).iterfind("{*}cSld/{*}spTree"):
            yield from _shown(tree)

    def lineage(self, part: str, shape: Element) -> list[Element]:
        """Return the shape, and then the placeholders of the layout and the master that it takes after."""
        if (place := placeholder_of(shape)) is None:
            return [shape]
        key = part, place.get("type", ""), place.get("idx", "0")
        if key not in self._inherited:
            found = self._inherited[key] = []
            for template in self.templates(part)[1:]:
                if (model := _matching(self.package.root(template), place)) is not None:
                    found.append(model[0])
                    place = model[1]
        return [shape, *self._inherited[key]]

    def box(self, part: str, shape: Element) -> Box | None:
        """Return where a shape lies on the slide, or None if nothing says."""
        return drawn_box(shape, self.lineage(part, shape))

    def text_box(self, part: str, shape: Element) -> Box | None:
        """Return the part of a shape that its outline leaves for text, as within an ellipse. Insets come on top."""
        box = self.box(part, shape)
        return box and within_outline(box, self.lineage(part, shape))

    def text_area(self, part: str, shape: Element) -> TextArea:
        """Return how a shape or a table's cell holds its text."""
        if local(shape.tag) == "tc":
            cell = shape.findall("{*}tcPr")
            insets = Insets(*(decimal(_stated(cell, f"mar{side}"), usual * EMU) / EMU for side, usual in _SIDES))
            anchor, is_vertical = _stated(cell, "anchor"), _stated(cell, "vert") not in ("", "horz")
            return TextArea(insets, _ANCHORS.get(anchor, "top"), autofit=Autofit.GROW, is_vertical=is_vertical)
        bodies = [body for each in self.lineage(part, shape) for body in each.iterfind("{*}txBody/{*}bodyPr")]
        return text_area_of(bodies)

    def row_heights(self, frame: Element) -> list[float]:
        """Return the heights that the rows of a frame's table state."""
        return [_points(row, "h") for row in frame.iterfind("{*}graphic/{*}graphicData/{*}tbl/{*}tr")]

    def table_cells(self, part: str, frame: Element) -> Iterator[TableCell]:
        """Yield the cells of a frame's table, if it has one, without those that a merged cell covers."""
        table, box = frame.find("{*}graphic/{*}graphicData/{*}tbl"), self.box(part, frame)
        if table is None or box is None:
            return
        rows = table.findall("{*}tr")
        xs = [*accumulate((_points(each, "w") for each in table.iterfind("{*}tblGrid/*")), initial=box.left)]
        ys = [*accumulate(self.row_heights(frame), initial=box.top)]
        for y, row in enumerate(rows):
            for x, cell in enumerate(row.findall("{*}tc")[: len(xs) - 1]):
                if not (_is_on(cell.get("hMerge")) or _is_on(cell.get("vMerge"))):
                    right = min(x + max(int(decimal(cell.get("gridSpan"), 1)), 1), len(xs) - 1)
                    bottom = min(y + max(int(decimal(cell.get("rowSpan"), 1)), 1), len(rows))
                    yield TableCell(cell, Box(xs[x], ys[y], xs[right] - xs[x], ys[bottom] - ys[y]), y, bottom - y)

    def paragraphs(self, part: str, shape: Element) -> list[tuple[Element, SetParagraph]]:
        """Return the paragraphs of a shape or a cell, each with its element. Numbered ones have their numbers."""
        found, counts = [], list[int]()
        for paragraph in shape.iterfind("{*}txBody/{*}p"):
            levels = self._levels(part, paragraph)
            runs = tuple(
                TextRun("\n" if local(run.tag) == "br" else text_of(run.find("{*}t")), self._font(part, run, levels))
                for run in paragraph.iterchildren("{*}r", "{*}br", "{*}fld")
            )
            level = _level(paragraph)
            if has_text := any(run.text for run in runs):
                counts = [*counts, *[0] * 9][: level + 1]
                counts[level] = counts[level] + 1 if local(getattr(_bullet(levels), "tag", "")) == "buAutoNum" else 0
            else:
                runs = (TextRun("", self._font(part, paragraph, levels)),)
            layout = _layout(levels, level, counts[level] if has_text else None)
            found.append((paragraph, SetParagraph(layout, runs)))
        return found

    def layout(self, part: str, paragraph: Element, number: int = 1) -> ParagraphLayout:
        """Return how a paragraph is set. `number` is its place in its list, should that be numbered."""
        return _layout(self._levels(part, paragraph), _level(paragraph), number)

    def font(self, part: str, paragraph: Element, run: Element | None = None) -> RunFont:
        """Return the font of one of a paragraph's runs, or else of its first."""
        run = _first((run, paragraph.find("{*}r")))
        return self._font(part, paragraph if run is None else run, self._levels(part, paragraph))

    def colour(self, part: str, holder: Element | None) -> str:
        """Return the colour within an element such as solidFill as #rrggbb, or the empty string."""
        colour = _child([] if holder is None else [holder], "srgbClr", "schemeClr", "sysClr", "prstClr")
        if colour is None:
            return ""
        value = colour.get("lastClr") or colour.get("val", "")
        if local(colour.tag) == "schemeClr":
            roots = (self.package.root(each) for each in self.templates(part))
            maps = [each for root in roots for each in root.xpath("*[local-name()='clrMap'] | */*[@tx1]")]  # type: ignore[union-attr]
            name = _stated(maps, value) or value  # type: ignore[arg-type]
            named = _first(each for each in self._theme(part, "{*}clrScheme/*") if local(each.tag) == name)
            value = "" if named is None else _stated(list(named), "lastClr") or _stated(list(named), "val")
        try:
            red, green, blue = (each / 255 for each in bytes.fromhex(_NAMED_COLOURS.get(value, value)))
        except ValueError:
            return ""
        hue, light, saturation = colorsys.rgb_to_hls(red, green, blue)
        for change in colour:
            by, name = fraction(change.get("val"), 1), local(change.tag)
            changed = {"lumMod": light * by, "shade": light * by, "lumOff": light + by, "tint": 1 - (1 - light) * by}
            light = min(max(changed.get(name, light), 0), 1)
        return "#" + bytes(round(each * 255) for each in colorsys.hls_to_rgb(hue, light, saturation)).hex()

    def _theme(self, part: str, path: str) -> Iterator[Element]:
        for theme in self.package.related(self.templates(part)[-1], "theme")[:1]:
            yield from self.package.root(theme).iterfind("{*}themeElements/" + path)

    def _levels(self, part: str, paragraph: Element) -> list[Element]:
        """Return the paragraph's properties and those of its level in each list style, the nearest first."""
        shape = next(paragraph.iterancestors("{*}sp", "{*}tc"), paragraph)
        styles = [style for each in self.lineage(part, shape) for style in each.iterfind("{*}txBody/{*}lstStyle")]
        if (place := placeholder_of(shape)) is not None:
            master, kind = self.package.root(self.templates(part)[-1]), _kind(place)
            styles += master.findall(f"{{*}}txStyles/{{*}}{'other' if kind in MARGINAL else kind}Style")
            styles += master.findall("{*}notesStyle")
        name = f"{{*}}lvl{_level(paragraph) + 1}pPr"
        defaults = self.package.root(self.main).iterfind("{*}defaultTextStyle/" + name)
        inherited = (level for style in styles for level in style.iterchildren(name))
        return [*paragraph.iterchildren("{*}pPr"), *inherited, *shape.iterfind("{*}style/{*}fontRef"), *defaults]

    def _font(self, part: str, run: Element, levels: Sequence[Element]) -> RunFont:
        chain = [*run.iterchildren("{*}rPr", "{*}endParaRPr")]
        family = colour = ""
        for level in levels:
            if local(level.tag) == "fontRef":
                chain.append(level)
            elif local(level.tag) != "pPr":  # PowerPoint ignores the defaults in a paragraph's own properties
                chain += level.iterchildren("{*}defRPr")
        for each in chain:
            if local(each.tag) == "fontRef":
                family = family or {"major": "+mj-lt", "minor": "+mn-lt"}.get(each.get("idx", ""), "")
                colour = colour or self.colour(part, each)
            elif len(each):
                family = family or _stated(each.findall("{*}latin"), "typeface")
                colour = colour or self.colour(part, each.find("{*}solidFill"))
        if not family or family.startswith("+"):
            path = f"{{*}}fontScheme/{{*}}{'major' if family.startswith('+mj') else 'minor'}Font/{{*}}latin"
            family = _stated(self._theme(part, path), "typeface")
        return RunFont(
            family,
            min(max(decimal(_stated(chain, "sz"), 1800) / 100, 1), 4000),
            _is_on(_stated(chain, "b")),
            _is_on(_stated(chain, "i")),
            _stated(chain, "u") not in ("", "none"),
            _stated(chain, "strike") not in ("", "noStrike"),
            _stated(chain, "cap") == "all",
            decimal(_stated(chain, "spc"), 0) / 100,
            fraction(_stated(chain, "baseline"), 0),
            colour,
        )


def drawn_box(shape: Element, lineage: Sequence[Element]) -> Box | None:
    """Return where a shape lies, by the nearest in its lineage that says so. Word's shapes are written alike."""
    own = (each.find(path) for each in lineage for path in ("{*}spPr/{*}xfrm", "{*}xfrm"))
    if (box := next(filter(None, map(_box, own)), None)) is None:
        return None
    for group in shape.iterancestors("{*}grpSp", "{*}wgp"):
        box = _out_of_group(box, group.find("{*}grpSpPr/{*}xfrm"))
    return box


def within_outline(box: Box, lineage: Sequence[Element]) -> Box:
    outline = _first(each.find("{*}spPr/{*}prstGeom") for each in lineage)
    return box if outline is None else box.within(_outline_insets(outline, box))


def text_area_of(bodies: Sequence[Element]) -> TextArea:
    """Return what a shape's bodyPr elements say together, the nearest first."""
    fit = _child(bodies, *_AUTOFITS)
    return TextArea(
        Insets(*(decimal(_stated(bodies, f"{side.lower()}Ins"), usual * EMU) / EMU for side, usual in _SIDES)),
        _ANCHORS.get(_stated(bodies, "anchor"), "top"),
        _stated(bodies, "wrap") != "none",
        Autofit.NONE if fit is None else _AUTOFITS[local(fit.tag)],
        1 if fit is None else fraction(fit.get("fontScale"), 1) or 1,
        0 if fit is None else fraction(fit.get("lnSpcReduction"), 0),
        max(int(decimal(_stated(bodies, "numCol"), 1)), 1),
        decimal(_stated(bodies, "spcCol"), 0) / EMU,
        _stated(bodies, "vert") not in ("", "horz"),
    )


def placeholder_of(shape: Element) -> Element | None:
    return shape.find("*/{*}nvPr/{*}ph")


def _kind(placeholder: Element) -> str:
    """Return the kind of the master's placeholder that this one takes after."""
    kind = placeholder.get("type", "")
    return "title" if kind in ("title", "ctrTitle") else kind if kind in MARGINAL else "body"


def _matching(template: Element, place: Element) -> tuple[Element, Element] | None:
    """Return the shape of a layout or a master that a placeholder takes after, with that shape's own placeholder."""
    shapes = ((shape, placeholder_of(shape)) for shape in template.iterfind("{*}cSld/{*}spTree/*"))
    alike = [(shape, theirs) for shape, theirs in shapes if theirs is not None and _kind(theirs) == _kind(place)]
    alike.sort(key=lambda it: (it[1].get("idx") != place.get("idx"), it[1].get("type") != place.get("type")))
    return alike[0] if alike else None


def _shown(group: Element) -> Iterator[Element]:
    for each in group:
        name = local(each.tag)
        if name == "AlternateContent":
            yield from (shape for choice in list(each)[:1] for shape in _shown(choice))
        elif name in ("grpSp", *_SHAPES) and not _is_on(_stated(each.findall("*/{*}cNvPr"), "hidden")):
            yield from _shown(each) if name == "grpSp" else (each,)


def _box(transform: Element | None, corner: str = "off", size: str = "ext") -> Box | None:
    if transform is None or (extent := transform.find("{*}" + size)) is None:
        return None
    at, rotation = transform.find("{*}" + corner), decimal(transform.get("rot"), 0) / 60000 % 360
    return Box(_points(at, "x"), _points(at, "y"), _points(extent, "cx"), _points(extent, "cy"), rotation)


def _out_of_group(box: Box, transform: Element | None) -> Box:
    """Return a box in the coordinates of its group's parent. A group stretches its shapes, but not their text."""
    outer, inner = _box(transform), _box(transform, "chOff", "chExt")
    if transform is None or not (outer and inner):
        return box
    across, down = outer.width / inner.width if inner.width else 1, outer.height / inner.height if inner.height else 1
    x = (box.left + box.width / 2 - inner.left) * across - outer.width / 2
    y = (box.top + box.height / 2 - inner.top) * down - outer.height / 2
    x, y = -x if _is_on(transform.get("flipH")) else x, -y if _is_on(transform.get("flipV")) else y
    sine, cosine = math.sin(math.radians(outer.rotation)), math.cos(math.radians(outer.rotation))
    if 45 <= box.rotation % 180 < 135:
        across, down = down, across
    width, height = box.width * across, box.height * down
    left = outer.left + (outer.width - width) / 2 + x * cosine - y * sine
    top = outer.top + (outer.height - height) / 2 + x * sine + y * cosine
    return Box(left, top, width, height, (box.rotation + outer.rotation) % 360)


def _outline_insets(outline: Element, box: Box) -> Insets:
    """Return what the commonest outlines take from their box, by the formulas of DrawingML's preset shapes."""
    width, height, short = box.width, box.height, min(box.width, box.height)
    handles = {each.get("name"): each.get("fmla", "").removeprefix("val ") for each in outline.iterfind("*/{*}gd")}

    def handle(name: str, usual: float) -> float:
        return fraction(handles.get(name), usual)

    match outline.get("prst"):
        case "ellipse" | "wedgeEllipseCallout" | "flowChartConnector" | "donut":
            return Insets(*[width * 0.1464, height * 0.1464] * 2)
        case "roundRect" | "wedgeRoundRectCallout" | "flowChartAlternateProcess":
            return Insets(*[short * min(handle("adj", 1 / 6), 0.5) * 0.2929] * 4)
        case "diamond" | "flowChartDecision":
            return Insets(*[width / 4, height / 4] * 2)
        case "triangle":
            return Insets(width * handle("adj", 0.5) / 2, height / 2, width * (1 - handle("adj", 0.5)) / 2, 0)
        case "chevron" if width > 2 * short * handle("adj", 0.5):
            return Insets(*[short * handle("adj", 0.5), 0] * 2)
        case "homePlate":
            return Insets(right=short * handle("adj", 0.5) / 2)
        case "rightArrow" | "leftArrow" as name:
            edge, point = height * (1 - handle("adj1", 0.5)) / 2, short * handle("adj2", 0.5) * handle("adj1", 0.5)
            return Insets(0, edge, point, edge) if name == "rightArrow" else Insets(point, edge, 0, edge)
    return Insets()


def _level(paragraph: Element) -> int:
    return min(max(int(decimal(_stated(paragraph.findall("{*}pPr"), "lvl"), 0)), 0), 8)


def _bullet(levels: Sequence[Element]) -> Element | None:
    return _child(levels, "buNone", "buChar", "buAutoNum", "buBlip")


def _layout(levels: Sequence[Element], level: int, number: int | None) -> ParagraphLayout:
    """`number` is None for an empty paragraph, which shows no bullet."""
    sign, bullet = "", _bullet(levels)
    if bullet is not None and number is not None:
        sign = {"buChar": bullet.get("char", ""), "buBlip": "•"}.get(local(bullet.tag), "")
        if local(bullet.tag) == "buAutoNum":
            sign = _numbered(bullet.get("type", ""), int(decimal(bullet.get("startAt"), 1)) + number - 1)
    bullet_font = _child(levels, "buFont", "buFontTx")
    return ParagraphLayout(
        _ALIGNMENTS.get(_stated(levels, "algn") or "l", "justify"),
        level,
        decimal(_stated(levels, "marL"), 0) / EMU,
        decimal(_stated(levels, "marR"), 0) / EMU,
        decimal(_stated(levels, "indent"), 0) / EMU,
        _spacing(_child(levels, "lnSpc")) or Spacing(lines=1),
        _spacing(_child(levels, "spcBef")) or Spacing(),
        _spacing(_child(levels, "spcAft")) or Spacing(),
        sign,
        "" if bullet_font is None else bullet_font.get("typeface", ""),
        decimal(_stated(levels, "defTabSz"), 0) / EMU or 72,
        _is_on(_stated(levels, "rtl")),
    )


def _numbered(scheme: str, number: int) -> str:
    text, number = str(number), min(max(number, 1), 4000)
    if scheme.startswith("alpha"):
        text = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif scheme.startswith("roman"):
        text = ""
        for value, letters in _ROMAN:
            times, number = divmod(number, value)
            text += letters * times
    text = text.upper() if "Uc" in scheme else text
    endings = {"ParenBoth": f"({text})", "ParenR": f"{text})", "Plain": text}
    return next((shown for ending, shown in endings.items() if scheme.endswith(ending)), f"{text}.")


def _spacing(holder: Element | None) -> Spacing | None:
    if holder is None or not len(holder):
        return None
    value = holder[0].get("val")
    return (
        Spacing(lines=fraction(value, 0)) if local(holder[0].tag) == "spcPct" else Spacing(0, decimal(value, 0) / 100)
    )


def _first(elements: Iterable[Element | None]) -> Element | None:
    return next((each for each in elements if each is not None), None)


def _child(chain: Iterable[Element], *names: str) -> Element | None:
    """Return the first child with one of these names, of the nearest element that has one."""
    return _first(child for each in chain for child in each if local(child.tag) in names)


def _stated(chain: Iterable[Element], name: str) -> str:
    """Return an attribute of the nearest element that has it, or the empty string."""
    for each in chain:
        if value := each.get(name):
            return value
    return ""


def _points(element: Element | None, name: str, default: float = 0) -> float:
    return default if element is None else decimal(element.get(name), default * EMU) / EMU


def _is_on(value: str | None) -> bool:
    return value in ("1", "true")
