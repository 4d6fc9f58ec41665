"""Office XML by local names, since the Strict and the Transitional flavour differ only in their namespaces."""

from collections.abc import Hashable, Sequence

from lxml import etree

from dragoman.text.markup import Element, local, namespace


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
    """Return the child of this name, adding it if need be after those that precede it in the schema's order."""
    tag = namespace(parent) + name
    found = parent.find(tag)
    if found is None:
        earlier = order[: order.index(name)] if order else ()
        place = max((at + 1 for at, each in enumerate(parent) if local(each.tag) in earlier), default=0)
        found = etree.SubElement(parent, tag)
        parent.insert(place, found)
    return found
