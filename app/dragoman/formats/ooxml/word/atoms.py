"""A Word paragraph as single characters and marks, in which two wordings of it can be compared."""

from collections.abc import Iterator
from typing import NamedTuple

from dragoman.formats.elements import attribute
from dragoman.text.markup import Element, local, namespace
from dragoman.text.tagged import Part, Tag, TagKind
from dragoman.text.words import SOFT_HYPHEN

INSERTIONS, DELETIONS = ("ins", "moveTo"), ("del", "moveFrom")
PROPERTIES = ("pPr", "smartTagPr", "customXmlPr", "fldData")  # of a paragraph or a container

_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "\u2011"}
_IN_TEXT = {"\n": " ", "\r": " ", SOFT_HYPHEN: None}
_UNSEEN_IN_RUNS = {"lastRenderedPageBreak", "softHyphen", "commentReference", "delText", "delInstrText"}
_CONTAINERS = {"hyperlink", "fldSimple", "sdt", "customXml"}
_UNSEEN_CONTAINERS = {"smartTag", "dir", "bdo"}
_CONTENT = {"oMath", "oMathPara", "AlternateContent", "sdt", "r"}
_FIELD, _CONTAINER = 1, 2  # the numbers of the two kinds of pair


class WordAtom(NamedTuple):
    """A character, a child of a run or of the paragraph, or one end of a container such as a link."""

    name: Part | None  # what it is compared as; None for what no reader sees, such as a bookmark or deleted text
    element: Element
    insertions: tuple[Element, ...]  # the tracked ones that it stands in
    run: Element | None = None
    character: str = ""  # of a text element
    edge: TagKind | None = None  # of a container


def content_of(container: Element) -> Element:
    """Return the element that holds a container's runs."""
    content = container.find(namespace(container) + "sdtContent")
    return container if content is None else content


def atoms_of(paragraph: Element) -> list[WordAtom]:
    """Take a paragraph apart. A field is a pair that is named after its instruction, so it is compared as a whole."""
    atoms = list(_walk(paragraph, ()))
    fields: list[int] = []
    for at, atom in enumerate(atoms):
        role = "" if atom.character else attribute(atom.element, "fldCharType")
        if role == "begin":
            fields.append(at)
        elif role == "end" and fields:
            start = fields.pop()
            code = "".join(each.character for each in atoms[start:at] if local(each.element.tag) == "instrText")
            atoms[start] = atoms[start]._replace(name=Tag(TagKind.OPEN, _FIELD, code))
            atoms[at] = atom._replace(name=Tag(TagKind.CLOSE, _FIELD))
    return atoms


def _walk(parent: Element, insertions: tuple[Element, ...]) -> Iterator[WordAtom]:
    w = namespace(parent)
    for element in parent:
        name = local(element.tag)
        if element.tag == w + "r":
            yield from _of_run(element, insertions)
        elif name in INSERTIONS:
            yield from _walk(element, (*insertions, element))
        elif name in _CONTAINERS | _UNSEEN_CONTAINERS and (name != "sdt" or content_of(element) is not element):
            is_seen = name in _CONTAINERS
            start, end = Tag(TagKind.OPEN, _CONTAINER, _label(element)), Tag(TagKind.CLOSE, _CONTAINER)
            yield WordAtom(start if is_seen else None, element, (), edge=TagKind.OPEN)
            yield from _walk(content_of(element), insertions)
            yield WordAtom(end if is_seen else None, element, (), edge=TagKind.CLOSE)
        elif name and name not in PROPERTIES:
            yield WordAtom(Tag(TagKind.CONTENT, 0, name) if name in _CONTENT else None, element, insertions)


def _of_run(run: Element, insertions: tuple[Element, ...]) -> Iterator[WordAtom]:
    for element in run:
        name = local(element.tag)
        if name in ("t", "instrText"):
            yield from (WordAtom(_IN_TEXT.get(it, it), element, insertions, run, it) for it in element.text or "")
        elif name in _CHARACTERS and attribute(element, "type") not in ("page", "column"):
            yield WordAtom(_CHARACTERS[name], element, insertions, run)
        elif name not in ("", "rPr"):
            tag = None if name in _UNSEEN_IN_RUNS else Tag(TagKind.CONTENT, 0, _label(element))
            yield WordAtom(tag, element, insertions, run)


def _label(element: Element) -> str:
    """Return what tells a mark from the paragraph's others."""
    picture = next(element.iter("{*}docPr"), None) if local(element.tag) not in _CONTAINERS else None
    return ascii((local(element.tag), sorted(element.items()), attribute(picture, "id")))
