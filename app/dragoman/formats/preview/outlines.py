"""The outlines of shapes, as paths in parts of their size. One that is not known here is drawn as a rectangle."""

import math
from typing import Literal

from dragoman.formats.measures import number_in
from dragoman.formats.preview.blocks import PathStep
from dragoman.text.markup import Element, local

ShapeOutline = Literal["rectangle", "rounded", "ellipse"] | tuple[PathStep, ...]
LINE: ShapeOutline = (0, 0), (1, 1)
_ARROW = (0, 0.25), (0.6, 0.25), (0.6, 0), (1, 0.5), (0.6, 1), (0.6, 0.75), (0, 0.75)
# By the names of DrawingML, and then those of OpenDocument.
_POLYGONS = {
    "triangle isosceles-triangle": ((0.5, 0), (1, 1), (0, 1)),
    "rtTriangle right-triangle": ((0, 0), (1, 1), (0, 1)),
    "diamond flowChartDecision flowchart-decision": ((0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5)),
    "parallelogram flowChartInputOutput": ((0.2, 0), (1, 0), (0.8, 1), (0, 1)),
    "trapezoid": ((0.2, 0), (0.8, 0), (1, 1), (0, 1)),
    "hexagon": ((0.2, 0), (0.8, 0), (1, 0.5), (0.8, 1), (0.2, 1), (0, 0.5)),
    "chevron": ((0, 0), (0.8, 0), (1, 0.5), (0.8, 1), (0, 1), (0.2, 0.5)),
    "homePlate pentagon-right": ((0, 0), (0.8, 0), (1, 0.5), (0.8, 1), (0, 1)),
    "rightArrow right-arrow": _ARROW,
    "leftArrow left-arrow": tuple((1 - x, y) for x, y in _ARROW),
    "downArrow down-arrow": tuple((y, x) for x, y in _ARROW),
    "upArrow up-arrow": tuple((y, 1 - x) for x, y in _ARROW),
}
_OUTLINES: dict[str, ShapeOutline] = {
    name: (*corners, corners[0]) for names, corners in _POLYGONS.items() for name in names.split()
}


def named_outline(name: str) -> ShapeOutline:
    name = name.removeprefix("ooxml-")
    lower = name.lower()
    if lower == "non-primitive":  # OpenDocument's free form
        return ()
    if "ellipse" in lower or lower in ("circle", "donut", "smileyface", "cloud", "flowchartconnector"):
        return "ellipse"
    if lower.startswith("bentconnector"):
        return (0, 0), (0.5, 0), (0.5, 1), (1, 1)
    if lower == "line" or "connector" in lower:
        return LINE
    return "rounded" if "round" in lower or "terminator" in lower else _OUTLINES.get(name, "rectangle")


def custom_outline(geometry: Element, width: float, height: float) -> ShapeOutline | None:
    """Read DrawingML's free form, for a shape of this size in its units. Return None if it needs formulas."""
    steps: list[PathStep] = []
    for path in geometry.iterfind("{*}pathLst/{*}path"):
        across, down = (
            number_in(path.get(name), per=1e4) or own / 1e4 or 1 for name, own in (("w", width), ("h", height))
        )
        start: PathStep = ()
        for step in path:
            numbers = [
                number_in(point.get(axis), math.nan, 1e4) / size
                for point in step
                for axis, size in (("x", across), ("y", down))
            ]
            if any(map(math.isnan, numbers)):
                return None
            if local(step.tag) == "moveTo":
                steps += (), (start := tuple(numbers[:2]))
            elif local(step.tag) == "close":
                steps.append(start)
            elif len(numbers) in (2, 4, 6):
                steps.append(tuple(numbers[:2] + numbers if len(numbers) == 4 else numbers))
    return tuple(steps)
