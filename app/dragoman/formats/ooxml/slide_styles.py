"""What a slide's paragraphs inherit from its layout and its master."""

from collections.abc import Iterator

from dragoman.formats.ooxml.package import OfficePackage
from dragoman.text.markup import Element

PLACEHOLDER = "{*}nvSpPr/{*}nvPr/{*}ph"
MARGINAL = ("ftr", "hdr", "dt", "sldNum")


def inherited_alignment(package: OfficePackage, main: str, part: str, paragraph: Element) -> str:
    own = paragraph.find("{*}pPr")
    level = "0" if own is None else own.get("lvl", "0")
    name = f"{{*}}lvl{int(level) + 1 if level.isdecimal() and len(level) == 1 else 1}pPr"
    levels = (found for styles in _list_styles(package, main, part, paragraph) for found in styles.iterchildren(name))
    return next(filter(None, (found.get("algn") for found in levels)), "l")


def _list_styles(package: OfficePackage, main: str, part: str, paragraph: Element) -> Iterator[Element]:
    """Yield the list styles that apply, nearest first: the shape's, the layout's, the master's and the defaults."""
    yield from paragraph.itersiblings("{*}lstStyle", preceding=True)
    shape = next(paragraph.iterancestors("{*}sp"), None)
    place = None if shape is None else shape.find(PLACEHOLDER)
    if place is None:
        yield from package.root(main).iterchildren("{*}defaultTextStyle")
        return
    kind = _kind(place)
    for relation in ("slideLayout", "slideMaster", "notesMaster"):
        if not (templates := package.related(part, relation)):
            continue
        root = package.root(part := templates[0])
        by_index = relation == "slideLayout" and kind == "body"
        for other in root.iter("{*}sp"):
            theirs = other.find(PLACEHOLDER)
            if theirs is not None and (theirs.get("idx") == place.get("idx") if by_index else _kind(theirs) == kind):
                yield from other.iterfind("{*}txBody/{*}lstStyle")
        yield from root.iterfind(f"{{*}}txStyles/{{*}}{'other' if kind in MARGINAL else kind}Style")
        yield from root.iterchildren("{*}notesStyle")


def _kind(placeholder: Element) -> str:
    """Return the kind of the master's placeholder that this one takes after."""
    kind = placeholder.get("type", "")
    return "title" if kind in ("title", "ctrTitle") else kind if kind in MARGINAL else "body"
