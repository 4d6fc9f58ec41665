"""HTML as tokens that know where they stand in the source, which the parsers that build a tree do not."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple

from dragoman.formats.textual.html_templates import compiled, name_of_code, template_code


def names(words: str) -> frozenset[str]:
    return frozenset(words.split())


VOID = names("area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr")
BLOCKS = names("""
    address applet area article aside audio base blockquote body button canvas caption center col colgroup datalist dd
    details dialog dir div dl dt fieldset figcaption figure footer form frame frameset h1 h2 h3 h4 h5 h6 head header
    hgroup hr html iframe legend li link listing main marquee menu meta nav noembed noframes noscript object ol optgroup
    option p param pre search section select summary table tbody td template textarea tfoot th thead title tr track ul
    video xmp epub:switch epub:case epub:default
""")
_INSIDE_PARAGRAPHS = names("audio button canvas iframe noscript object select textarea video")
_RAW = {name: re.compile(rf"</{name}\b", re.IGNORECASE) for name in ("script", "style", "textarea", "title", "xmp")}
# The elements that a start tag ends when their own end tags are left out. Any block ends a paragraph.
_ENDS = {
    "li": names("li"), "dt": names("dt dd"), "dd": names("dt dd"), "option": names("option"), "body": names("head"),
    "optgroup": names("option optgroup"), "td": names("td th"), "th": names("td th"), "tr": names("td th tr"),
    "tbody": names("td th tr thead tbody"), "tfoot": names("td th tr thead tbody"), "rt": names("rt rp"),
    "rp": names("rt rp"),
}  # fmt: skip

# A template's code may stand in a tag, and have quotation marks and angle brackets of its own.
_CODE = r"<\?(?:(?!\?>|<\?).)*+\?>|<%(?:(?!%>|<%).)*+%>|\{[{%][^{}\n]*+[%}]?\}(?<=[%}]\})|\{%[^{}]*+\}"
BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_VALUE = rf"""(?:"(?:[^"<{{]++|{_CODE}|[<{{])*+"|'(?:[^'<{{]++|{_CODE}|[<{{])*+'|{BRACES})"""
_TAG = rf"""
    <(?P<slash>/)?(?P<name>[a-zA-Z][^\s/<>{{]*+)(?P<attributes>(?:[^<>={{]++|=\s*+{_VALUE}|{_CODE}|[={{])*+)>
  | <!\[CDATA\[(?P<literal>.*?)(?:\]\]>|\Z) | <!--.*?(?:-->|\Z)
"""
_DECLARATION = r"<!DOCTYPE[^\[<>]*+\[[^\[\]]*+\]\s*> | <[!?][^<>]*+>"
_ATTRIBUTE = re.compile(rf"{_CODE}|([^\s/=<{{]+)(?:\s*=\s*({_VALUE}|(?:{_CODE}|\S)*))?", re.DOTALL)


class Attribute(NamedTuple):
    start: int  # of its value, with the quotation marks
    end: int
    raw: str  # without them


@dataclass(slots=True)
class Token:
    start: int
    end: int
    name: str = ""  # an element's; "" for text, "#cdata", "#other" for a comment, or see name_of_code
    closes: bool = False
    is_empty: bool = False  # a start tag that needs no end tag
    attributes: dict[str, Attribute] = field(default_factory=dict)
    last: int = 0  # the index of the last token that belongs to a start tag's element

    def get(self, attribute: str) -> str:
        return self.attributes[attribute].raw.strip().lower() if attribute in self.attributes else ""


def tokenise(text: str, start: int, end: int, code: str = "") -> Iterator[Token]:
    """Yield the tokens of text[start:end]. `code` is the pattern for the file's template language."""
    markup = compiled(rf"(?=[<{{}}@\#-])(?:{_TAG}|(?P<code>{code or template_code()})|{_DECLARATION})")
    braces: list[bool] = []  # for each that is open, whether it begins a block of Angular's
    position = start
    while found := markup.search(text, max(start, position), end):
        position = found.end()
        if "brace" in markup.groupindex and (found["brace"] or found["opening"]):
            braces += [bool(found["opening"])] if found[0] != "}" else []
            if found[0] == "{" or (found[0] == "}" and not (braces and braces.pop())):
                continue
        if found.start() > start:
            yield Token(start, found.start())
        start = found.end()
        name = (found["name"] or ("#other" if found["literal"] is None else "#cdata")).lower()
        name = name_of_code(found[0]) if found["code"] else name
        token = Token(*found.span(), name, bool(found["slash"]), name in VOID or not found["name"])
        if found["attributes"]:
            token.is_empty |= re.search(r"""(?:^|[\s"'])/$""", found["attributes"][-2:]) is not None
            for each in filter(itemgetter(1), _ATTRIBUTE.finditer(text, *found.span("attributes"))):
                value = each[2] or ""
                span = each.span(2) if each[2] is not None else (each.end(), each.end())
                is_quoted = len(value) > 1 and value[0] == value[-1] in "\"'"
                token.attributes.setdefault(each[1].lower(), Attribute(*span, value[1:-1] if is_quoted else value))
        yield token
        if name in _RAW and not token.closes and not token.is_empty:
            if not (closing := _RAW[name].search(text, start, end)):
                break
            yield Token(start, closing.start())
            start = closing.start()
    if start < end:
        yield Token(start, end)


def find_elements(tokens: list[Token]) -> None:
    """Set each token's `last`."""
    stack: list[Token] = []
    open_names: Counter[str] = Counter()

    def end(last: int) -> Token:
        stack[-1].last = last
        open_names[stack[-1].name] -= 1
        return stack.pop()

    for at, token in enumerate(tokens):
        token.last = at
        if token.closes:
            if open_names[token.name]:
                while stack[-1].name != token.name:
                    end(at - 1)
                end(at)
        elif token.name:
            while stack and _is_ended_by(stack[-1].name, token.name):
                end(at - 1)
            if not token.is_empty:
                stack.append(token)
                open_names[token.name] += 1
    while stack:
        end(len(tokens) - 1)


def _is_ended_by(element: str, start_tag: str) -> bool:
    if element == "p":
        return start_tag in BLOCKS and start_tag not in _INSIDE_PARAGRAPHS
    return element in _ENDS.get(start_tag, ())
