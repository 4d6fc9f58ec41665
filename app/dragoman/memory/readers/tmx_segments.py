"""The inline markup of a TMX segment, read and written."""

import re
from collections.abc import Iterator
from xml.sax.saxutils import escape, quoteattr

from dragoman.memory.readers.codes import InlineCode
from dragoman.text.markup import Element, xml_safe
from dragoman.text.tagged import TagKind, Text

_TYPES = {"bold": "bold", "italic": "italic", "underline": "ulined", "link": "link", "picture": "image"}
_LABELS = {kind: label for label, kind in _TYPES.items()} | {"lb": "line break", "fnote": "footnote"}
_OWN_TYPE = re.compile(r"x-(break|anchor):(.*)")
_BREAK = re.compile(
    r"""(?i)\s*(?:<br\b[^<>]*>|<(?:w:|text:)?tab\b[^<>]*>|\\(?:[nrt]|line|tab|par)|.*"(?:br|tab)".*)\s*"""
)
_NEEDS_ESCAPING = re.compile("[&<>\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_SHORTCUT = re.compile(r"<(/?)([a-z]+\d+)(/?)>")


def segment_codes(element: Element) -> Iterator[str | InlineCode]:
    yield element.text or ""
    for child in element:
        native, written = child.text or "", child.get("type", "")
        label = _LABELS.get(written.lower(), written.removeprefix("x-"))
        pairing, link = child.get("i", ""), child.get("x", "")
        if child.tag in ("bpt", "ept"):
            yield InlineCode(TagKind.OPEN if child.tag == "bpt" else TagKind.CLOSE, label, pairing, link, native)
        elif child.tag in ("ph", "x", "it", "ut"):
            if own := _OWN_TYPE.fullmatch(written):
                yield InlineCode(TagKind(own[1]), own[2], link=link)
            elif written == "lb" or _BREAK.fullmatch(native):
                yield InlineCode(TagKind.BREAK, label, link=link, native=native)
            else:
                is_word = child.tag in ("ph", "x") and written not in ("fnote", "enote", "index")
                yield InlineCode(TagKind.CONTENT if is_word else TagKind.ANCHOR, label, link=link, native=native)
        else:
            yield InlineCode(TagKind.OPEN, label, "hi", link)
            yield from segment_codes(child)
            yield InlineCode(TagKind.CLOSE, pairing="hi")
        yield child.tail or ""


def shortcut_codes(plain: str) -> Iterator[str | InlineCode]:
    """Yield the text and codes of an OmegaT segment, which has tags as its editor shows them: <g0>, <br1/>."""
    position = 0
    for found in _SHORTCUT.finditer(plain):
        is_closing, name, is_alone = found.groups()
        kind = TagKind.CLOSE if is_closing else TagKind.OPEN
        if is_alone and not is_closing:
            kind = TagKind.BREAK if name.startswith("br") else TagKind.CONTENT
        yield plain[position : found.start()]
        yield InlineCode(kind, pairing=name, link=name)
        position = found.end()
    yield plain[position:]


def without_shortcuts(plain: str) -> str:
    return _SHORTCUT.sub("", plain)


def escaped(plain: str) -> str:
    return escape(xml_safe(plain), {"\r": "&#13;"}) if _NEEDS_ESCAPING.search(plain) else plain


def attribute(name: str, value: str) -> str:
    return f" {name}={quoteattr(xml_safe(value))}" if value else ""


def segment_markup(text: Text) -> str:
    pieces = []
    for part in text.parts():
        if isinstance(part, str):
            pieces.append(escaped(part))
        elif part.kind is TagKind.CLOSE:
            pieces.append(f'<ept i="{part.number}"/>')
        else:
            written = _TYPES.get(part.label, part.label and f"x-{part.label}")
            if part.kind in (TagKind.BREAK, TagKind.ANCHOR):
                is_usual = part.kind is TagKind.BREAK and part.label == "line break"
                written = "lb" if is_usual else f"x-{part.kind}:{part.label}"
            name = f'bpt i="{part.number}"' if part.kind is TagKind.OPEN else "ph"
            pieces.append(f'<{name} x="{part.number}"{attribute("type", written)}/>')
    return f"<seg>{''.join(pieces)}</seg>"
