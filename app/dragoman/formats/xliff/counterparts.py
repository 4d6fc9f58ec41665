"""Which code of the source a target's code stands for. Sharing an id is not enough: it may hold last year's link."""

import html
import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Mapping
from typing import NamedTuple

from dragoman.formats.xliff.codes import HOLDING_MARKUP, WRAPPERS, Code
from dragoman.text.markup import local

_STANDARD = {*HOLDING_MARKUP, *WRAPPERS, "x"}
# One of these is as good as another of its type, whatever their ids.
_INTERCHANGEABLE = {"bold", "italic", "underlined", "lb", "pb"}
# Attributes that are translated with the text, or that only say how a tool displays the code.
_LOCALISED = {
    "abbr", "accesskey", "alt", "aria-description", "aria-label", "descr", "dir", "displaytext", "hreflang", "label",
    "lang", "placeholder", "summary", "title", "tooltip", "xml:lang",
}  # fmt: skip
_ATTRIBUTE = re.compile(r"""(?<![\w:.-])([\w:.-]++)\s*+=\s*+(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_MEMOQ_WRAPPER = re.compile(r'<mq:rxt\b[^<]*?\bval="([^"]*)"')
_ARGUMENT_POSITION = re.compile(r"(?<=%)\d+\$")


class _Content(NamedTuple):
    """What the file says of a code, without regard to how it is spelled. A part that it does not give is empty."""

    type: str
    markup: str
    end_markup: str
    stand_in: str  # shown in place of markup that the file does not hold


Ends = Mapping[Code, Code | None]  # one side's codes, each with its end if it begins a pair


def find_counterparts(source: Ends, target: Ends) -> tuple[dict[Code, Code], dict[Code, Code]]:
    """Map the target's codes to the source's: those that agree, and those that share an id but hold different things.

    Content outranks the id, as memoQ numbers each side's codes afresh.
    """
    ends = {**source, **target}
    contents = {code: _content(code, end) for code, end in ends.items()}
    paired: dict[Code, Code] = {}

    def pair_by(clue: Callable[[Code], Hashable]) -> None:
        def name(code: Code) -> Hashable:
            return code.family, code.edge, ends[code] is None, clue(code)

        taken = set(paired.values())
        free: defaultdict[Hashable, deque[Code]] = defaultdict(deque)
        for code in source:
            if code not in taken:
                free[name(code)].append(code)
        for code in target:
            if code not in paired and (found := free[name(code)]):
                paired[code] = found.popleft()

    def content_alone(code: Code) -> Hashable:
        """Return the content, if it tells which code this is without the help of an id."""
        content = contents[code]
        is_telling = content.markup or content.type in _INTERCHANGEABLE or (content.type and code.family == "mrk")
        return content if is_telling else code

    pair_by(lambda code: (code.id, contents[code]))
    pair_by(content_alone)
    pair_by(lambda code: code.id)
    same = {code: other for code, other in paired.items() if all(map(_agree, contents[code], contents[other]))}
    return same, {code: other for code, other in paired.items() if code not in same}


def _content(code: Code, end: Code | None) -> _Content:
    declared = code.get("ctype") or code.get("subType") or (code.get("type") if code.family == "mrk" else "")
    markup = _markup(code) or code.get("equiv") or code.get("equivStart")
    # Angular names its placeholders in their ids, as INTERPOLATION, and keeps a sample of the template beside them.
    shown = code.get("equiv-text") or code.get("disp") or code.get("dispStart")
    stand_in = "" if markup or code.id.isupper() else shown
    texts = markup, _markup(end) if end else "", stand_in
    return _Content(declared.lower().removeprefix("x-"), *map(_normalised, texts))


def _markup(code: Code) -> str:
    if not code.nodes:
        return code.described_as
    node = code.nodes[0]
    name = local(node.tag)
    if name and name not in _STANDARD:
        # One of the document's own elements, such as HTML's a.
        return f"<{name} " + " ".join(f'{key!s}="{html.escape(str(value))}"' for key, value in node.items()) + ">"
    if name in HOLDING_MARKUP and len(node) and not code.is_protected:
        # The text of a sub element is for translation, so it rightly differs.
        return "".join([node.text or "", *(inner.tail or "" for inner in node)])
    return code.native


def _normalised(markup: str) -> str:
    if not markup:
        return ""
    if wrapped := _MEMOQ_WRAPPER.match(markup):
        markup = html.unescape(wrapped[1])
    if not markup.lstrip().startswith("<"):
        markup = html.unescape(markup)
        return "".join(markup.split()) or markup
    attributes = ((name.lower(), html.unescape("".join(value))) for name, *value in _ATTRIBUTE.findall(markup))
    kept = sorted(attribute for attribute in attributes if attribute[0] not in _LOCALISED)
    return "".join(_ATTRIBUTE.sub("", markup).split()).lower().replace("/>", ">") + repr(kept)


def _agree(one: str, other: str) -> bool:
    """Tell whether two descriptions of a code agree. A translation may reorder printf's arguments by numbering them."""
    shorter, longer = sorted((one, other), key=len)
    return not shorter or shorter in (longer, _ARGUMENT_POSITION.sub("", longer))
