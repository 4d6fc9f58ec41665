"""A source or target as a flat list of text and inline codes, and back. It serves XLIFF 1 and 2 alike."""

import copy
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from lxml import etree

from dragoman.formats.xliff.xml_file import FROM_TREE, TO_TREE
from dragoman.text.markup import NOT_XML, Element, append_text, local, namespace, text_of
from dragoman.text.tagged import TagKind

OPEN, CLOSE, ALONE = TagKind.OPEN, TagKind.CLOSE, TagKind.CONTENT

_EDGES = {"bpt": OPEN, "bx": OPEN, "sc": OPEN, "sm": OPEN, "ept": CLOSE, "ex": CLOSE, "ec": CLOSE, "em": CLOSE}
_FAMILIES = {"ept": "bpt", "ex": "bx", "ec": "sc", "em": "sm"}
WRAPPERS = {"g", "pc", "mrk"}
HOLDING_MARKUP = {*_EDGES, "ph", "it"}
_REVIEW_MARKS = ("x-sdl-added", "x-sdl-deleted", "x-sdl-comment", "x-sdl-feedback", "x-sdl-location", "x-mq-")
_CODE_POINT = re.compile("0*(?![Dd][89A-Fa-f]..$)(?:10|[0-9A-Fa-f])?[0-9A-Fa-f]{1,4}")


@dataclass(slots=True, eq=False)
class Code:
    """One end of a pair, or a code that stands alone."""

    edge: TagKind  # OPEN, CLOSE or ALONE
    family: str  # the two ends of a pair share it
    id: str
    nodes: tuple[Element, ...] = ()  # none where the dialect writes its codes as text
    native: str = ""  # the original document's own markup, where the file shows it
    described_as: str = ""  # that markup, where the code is written as text and described elsewhere
    wraps: bool = False  # the element holds the text between the pair's ends
    is_review_mark: bool = False  # a comment's range or a tracked change: no tag, and not the translator's to place
    is_protected: bool = False  # text that is not to be translated

    @property
    def is_deleted(self) -> bool:
        """Whether it holds the text of a tracked deletion."""
        return self.get("mtype").endswith("-deleted") or self.get("{MQXliff}tctype") == "del"

    def get(self, attribute: str) -> str:
        return (self.nodes[0].get(attribute) or "") if self.nodes else ""


Token = str | Code


def read_tokens(container: Element) -> list[Token]:
    tokens: list[Token] = [container.text] if container.text else []
    children = iter(container)
    for child in children:
        if local(child.tag) == "sm" and child.get("translate") == "no" and (run := _protected_run(child)):
            words = "".join(text_of(node) + (node.tail or "") for node in run[:-1])
            tokens.append(Code(ALONE, "sm", child.get("id", ""), run, words, is_protected=True))
            child = next(node for node in children if node is run[-1])
        else:
            tokens += _tokens_of(child)
        if child.tail:
            tokens.append(child.tail)
    return [token.translate(FROM_TREE) if isinstance(token, str) and not token.isascii() else token for token in tokens]


def _tokens_of(node: Element) -> Iterator[Token]:
    name, kind = local(node.tag), node.get("mtype") or ""
    if not name:
        if isinstance(node, etree._Entity):
            yield Code(ALONE, "entity", node.name, (node,), node.text or "", is_protected=True)
    elif name == "cp" and _CODE_POINT.fullmatch(node.get("hex", "")):
        yield chr(int(node.get("hex", ""), 16))
    else:
        identifier = node.get("id") or node.get("mid") or node.get("startRef") or ""
        code = Code(_EDGES.get(name, ALONE), _FAMILIES.get(name, name), identifier, (node,))
        code.is_review_mark = kind.startswith(_REVIEW_MARKS)
        code.is_protected = kind == "protected" or (name == "mrk" and node.get("translate") == "no")
        is_point = code.is_review_mark and (code.is_deleted or not (node.text or len(node)))
        # Some exporters leave the document's own elements in the text, such as HTML's b.
        holds_text = name in WRAPPERS or (name not in HOLDING_MARKUP and bool(text_of(node)))
        if holds_text and not code.is_protected and not is_point:
            code.edge, code.wraps = OPEN, True
            yield code
            yield from read_tokens(node)
            yield Code(CLOSE, code.family, identifier, code.nodes, wraps=True, is_review_mark=code.is_review_mark)
        else:
            code.native = text_of(node)
            yield code


def _protected_run(start: Element) -> tuple[Element, ...]:
    """Return the nodes from a start marker to its end marker, if both are in this segment."""
    run = [start]
    for node in start.itersiblings():
        run.append(node)
        if node.get("translate"):
            break
        if node.get("startRef") == start.get("id") and local(node.tag) == "em":
            return tuple(run)
    return ()


def write_tokens(container: Element, tokens: Iterable[Token], *, code_points: bool) -> None:
    """Replace the container's content. With `code_points`, characters that XML lacks are written as XLIFF 2 does."""
    container.text = None
    del container[:]
    parents = [container]
    for token in tokens:
        if isinstance(token, str) and not code_points:
            append_text(parents[-1], token.translate(TO_TREE))
        elif isinstance(token, str):
            for index, piece in enumerate(NOT_XML.split(token)):
                if index % 2:
                    etree.SubElement(parents[-1], namespace(container) + "cp", hex=f"{ord(piece):04X}")
                else:
                    append_text(parents[-1], piece)
        elif not token.nodes:
            append_text(parents[-1], token.native)
        elif not token.wraps:
            copies = [copy.deepcopy(node) for node in token.nodes]
            copies[-1].tail = None
            parents[-1].extend(copies)
        elif token.edge is OPEN:
            parents.append(etree.SubElement(parents[-1], token.nodes[0].tag))
            parents[-1].attrib.update(token.nodes[0].items())
        else:
            parents.pop()
