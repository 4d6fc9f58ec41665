"""Reading and editing the elements of XML formats.

Names are local ones where possible, as versions of a format often differ only in their namespaces.
"""

from collections.abc import Hashable, Sequence

from lxml import etree

from dragoman.text.markup import Element, local, namespace

TextHolder = tuple[Element, str | None]  # an element that holds text, and the attribute if that is where the text is


def text_at(element: Element, name: str | None) -> str:
    """Return the attribute of this name, or without a name the element's own text."""
    return (element.get(name) if name else element.text) or ""


def set_text_at(element: Element, name: str | None, text: str) -> None:
    if name:
        element.set(name, text)
    else:
        element.text = text


def whole_number(text: str | None, default: int) -> int:
    """Parse a count or an index. Return the default if it is missing, is no number or is absurdly long."""
    return int(text) if text and text.isdecimal() and len(text) < 10 else default


def is_inside(element: Element, *tags: str) -> bool:
    return next(element.iterancestors(*tags), None) is not None


def attribute(element: Element | None, name: str) -> str:
    """Return the attribute of this local name in any namespace, or the empty string."""
    pairs = () if element is None else element.items()
    return next((str(value) for key, value in pairs if local(key) == name), "")


def relationship_id(element: Element) -> str:
    return next((str(value) for key, value in element.items() if str(key).endswith("relationships}id")), "")


def fingerprint(element: Element) -> Hashable:
    """Return a value that is equal for elements that say the same."""
    return element.tag, tuple(element.items()), tuple(map(fingerprint, element)) if len(element) else ()


def ensure_child(parent: Element, name: str, order: Sequence[str] = ()) -> Element:
    """Return the child of this name, adding it if need be after those that precede it in the schema's order.

    A name without a namespace is in the parent's.
    """
    tag = name if name.startswith("{") else namespace(parent) + name
    found = parent.find(tag)
    if found is None:
        earlier = order[: order.index(name)] if order else ()
        place = max((at + 1 for at, each in enumerate(parent) if local(each.tag) in earlier), default=0)
        found = etree.SubElement(parent, tag)
        parent.insert(place, found)
    return found


def child(element: Element, name: str) -> Element | None:
    return next(element.iterchildren(namespace(element) + name), None)


def add_after(previous: Element, name: str) -> Element:
    """Add a new element after another, indented as that one is."""
    element = previous.makeelement(name)
    element.tail = previous.tail
    before = previous.getprevious()
    indent = next(previous.iterancestors()).text if before is None else before.tail
    previous.addnext(element)
    previous.tail = indent if indent and indent.isspace() else None
    return element


def set_attributes(element: Element, values: dict[str, str | None]) -> None:
    """Set attributes, removing those whose value is None."""
    for name, value in values.items():
        if value is not None:
            element.set(name, value)
        elif name in element.attrib:
            del element.attrib[name]
