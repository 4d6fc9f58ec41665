"""CommonMark with its usual extensions, parsed by markdown-it, which is made to say where each piece of markup is."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from dragoman.formats.textual.markdown_dialects import DIRECTIVE, INLINE, SPAN_END
from dragoman_messages.errors import DragomanError

MAX_DEPTH = 100  # a quotation counts one level, and a list two

_RULES: dict[str, Callable[[StateInline, bool], bool]] = {
    "newline": rules_inline.newline,
    "escape": rules_inline.escape,
    "backticks": rules_inline.backtick,
    "strikethrough": rules_inline.strikethrough.tokenize,
    "emphasis": rules_inline.emphasis.tokenize,
    "link": rules_inline.link,
    "image": rules_inline.image,
    "autolink": rules_inline.autolink,
    "html_inline": rules_inline.html_inline,
    "entity": rules_inline.entity,
}


class Located(NamedTuple):
    start: int
    end: int
    token: Token  # the meta of a link's opening, and of a picture, has the places of its closing bracket and its end


def parse_blocks(text: str, references: dict[str, Any]) -> list[Token]:
    """Return the text's block tokens, and add its link definitions to `references`."""
    tokens = _parser().parse(text, {"references": references})
    if any(token.level >= MAX_DEPTH - 1 for token in tokens):
        raise DragomanError("formats.markdown-too-deep", most=MAX_DEPTH)
    return tokens


def parse_inline(text: str, references: dict[str, Any]) -> list[Located]:
    """Return the markup in a paragraph, in order. What lies between is text as it stands."""
    tokens: list[Token] = []
    found: list[Located] = []
    _parser().inline.parse(text, _parser(), {"references": references, "tokens": tokens, "found": found}, tokens)
    # Each asterisk was a token, and only one of a strong emphasis's two became its tag.
    widened = (
        Located(start - (token.type == "strong_open"), end + (token.type == "strong_close"), token)
        for start, end, token in found
        if token.type != "text"
    )
    return sorted(widened, key=lambda each: each.start)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_DEPTH, "inline_definitions": True})
    parser.use(footnote_plugin, inline=False, move_to_end=False).use(admon_plugin).use(dollarmath_plugin)
    parser.use(deflist_plugin)
    parser.enable(["table", "strikethrough"]).disable(["inline", "text_join", "footnote_ref", "math_inline"])
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # nothing is rendered
    parser.block.ruler.before("reference", "directive", _directive, {"alt": ["paragraph", "reference"]})
    for name, rule in _RULES.items():
        parser.inline.ruler.at(name, partial(_locating, name, rule))
    parser.inline.ruler.before("escape", "extension", partial(_locating, "extension", _extension))
    return parser


def _directive(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    text = state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].rstrip()
    if state.is_code_block(line) or not DIRECTIVE.fullmatch(text):
        return False
    if not silent:
        state.line = line + 1
        state.push("directive", "", 0).map = [line, line + 1]
    return True


def _extension(state: StateInline, silent: bool) -> bool:
    found = SPAN_END.match(state.src, state.pos, state.posMax) if state.env.get("is_in_span") else None
    if not (found := found or INLINE.match(state.src, state.pos, state.posMax)):
        return False
    # While it looks for a link's end, the parser takes any bracket that a rule accepts for a link inside the link.
    if silent and (found[0][0] in "[]" or found.lastgroup == "span"):
        return False
    if not silent:
        state.push(found.lastgroup or "span_end", "", 0)
        if found.lastgroup in ("span", None):
            state.env["is_in_span"] = found.lastgroup == "span"
    state.pos = found.end()
    return True


def _locating(name: str, rule: Callable[[StateInline, bool], bool], state: StateInline, silent: bool) -> bool:
    start, before = state.pos, len(state.tokens)
    if not rule(state, silent):
        return False
    # A picture's description is parsed on its own, into another list.
    if silent or len(state.tokens) == before or state.tokens is not state.env["tokens"]:
        return True
    end, last, found = state.pos, state.tokens[-1], state.env["found"]
    if name in ("emphasis", "strikethrough"):
        width = 1 if name == "emphasis" else 2
        ends = range(end, start + width - 1, -width)
        found += [Located(stop - width, stop, state.tokens[-1 - back]) for back, stop in enumerate(ends)]
    elif name == "link":
        bracket = state.md.helpers.parseLinkLabel(state, start, True)
        opening = next(token for token in state.tokens[before:] if token.type == "link_open")
        opening.meta |= {"bracket": bracket, "end": end}
        found += Located(start, start + 1, opening), Located(bracket, end, last)
    elif name == "autolink":
        found.append(Located(start, end, Token("address", "", 0)))
    else:
        if name == "image":
            last.meta |= {"bracket": start + 2 + len(last.content), "end": end}
        found.append(Located(start, end, last))
    return True
