"""The part of a long text that is around the cursor, which is shown while the whole is laid out."""

import re
from collections.abc import Iterator

from dragoman.formats.ooxml.package import OfficePackage
from dragoman.formats.publishing.odf.document import OpenDocument
from dragoman.text.markup import Element, local, serialised

_REACH = 100  # paragraphs on each side
_ADDRESS = re.compile(r"([^#]+)#(\d+)")


def word_excerpt(data: bytes, address: str) -> bytes | None:
    """Return the document with only the text near a unit, or None if that is not in the body.

    The earlier paragraphs stay, empty, so that the others keep their addresses and their numbers in lists.
    """
    package = OfficePackage(data)
    main, found = package.main_part("document", "Word"), _ADDRESS.match(address)
    body = package.root(main).find("{*}body")
    if body is None or not found or found[1] != main:
        return None
    first, last, passed = int(found[2]) - _REACH, int(found[2]) + _REACH, 0
    for element in list(body):
        if passed > last and local(element.tag) != "sectPr":
            element.clear()
            body.remove(element)
        for paragraph in list(_paragraphs(element)):
            passed += 1
            if not first <= passed <= last:
                paragraph[:] = paragraph.findall("{*}pPr")
    package.edited.add(main)
    return package.saved()


def odt_excerpt(data: bytes, address: str) -> bytes | None:
    """Do as `word_excerpt` does. A paragraph that holds another text, such as a note, stays whole."""
    found = _ADDRESS.match(address)
    if not found or (part := found[1]) != "content.xml":
        return None
    document = OpenDocument(data)
    places = list(document.places(document.root(part)))
    holders = {outer for element, _ in places for outer in element.iterancestors()}
    for number, (element, _) in enumerate(places, 1):
        if abs(number - int(found[2])) > _REACH and local(element.tag) in ("p", "h") and element not in holders:
            element.text, element[:] = None, []
    return document.archive.repacked({part: serialised(document.root(part))})


def _paragraphs(element: Element) -> Iterator[Element]:
    """Yield the paragraphs in an element, without those of text boxes."""
    if local(element.tag) == "p":
        yield element
    else:
        for child in element:
            yield from _paragraphs(child)
