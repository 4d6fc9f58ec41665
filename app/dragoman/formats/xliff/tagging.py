"""Between a segment's inline codes and the tags that a translator sees."""

import copy
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import groupby, pairwise

from dragoman.formats.xliff.codes import ALONE, CLOSE, OPEN, WRAPPERS, Code, Token
from dragoman.formats.xliff.counterparts import find_counterparts
from dragoman.formats.xliff.labels import OWN_TYPE, describe
from dragoman.formats.xliff.review_marks import with_review_marks
from dragoman.text.tagged import Tag, TagKind, Text

_SPACES = re.compile(r"[ \t\n]{2,}")
_INDENT = re.compile(r"\n(?: ?\t|  )")
_COPY = "-copy"


class Tagging:
    """A segment's codes as tags. A target's code takes the number of its counterpart in the source, or a new one."""

    def __init__(self, source: list[Token], target: list[Token], *, is_indented: bool) -> None:
        self._tokens = source, target
        self._is_indented = is_indented
        self._codes: dict[tuple[int, bool], Code] = {}  # by number, and whether it is the pair's end
        self._overlapping: dict[Code, Code] = {}
        self.tags: dict[Code, Tag] = {}
        self._source_codes: dict[Code, Code | None] = {}  # each with its end, if it begins a pair
        self._conflicting: dict[Code, Code] = {}
        self._highest = 0
        self.source = self._text(source, is_source=True)
        self.target = self._text(target, is_source=False)
        self.divisible = _repeated_pairs(self.source) | _repeated_pairs(self.target)

    @property
    def source_tokens(self) -> list[Token]:
        return self._tokens[0]

    @cached_property
    def target_tokens(self) -> list[Token]:
        """The target as the file has it, with its review marks, and with pairs ending in the order of their tags."""
        return _untangled(self._tokens[1], _find_partners(_shown(self._tokens[1])))

    def tokens(self, text: Text) -> list[Token]:
        """Return what to write for this translation."""
        return with_review_marks(self._tokens[1], self._translated(text))

    def reuses_an_id(self, tokens: list[Token]) -> bool:
        """Tell whether the tokens hold both a code of the source and the old target's other code of the same id."""
        return any(code in tokens and other in tokens for code, other in self._conflicting.items())

    def appearance(self, text: Text) -> object:
        """Return the text with the file's own name for each code, so that export proves the very codes."""
        plain = ""
        codes: list[tuple[int, str, str]] = []
        for token in self._translated(text):
            if isinstance(token, str):
                plain += self._unindented(token)
            elif token.nodes:
                code = len(plain), token.family, token.id.partition(_COPY)[0]
                # A document's own element, such as HTML's b, reads back as one code if it was left empty.
                if not (token.wraps and token.family not in WRAPPERS and codes[-1:] == [code]):
                    codes.append(code)
            else:
                plain += token.native
        plain = plain.rstrip()
        return plain, sorted((min(offset, len(plain)), *names) for offset, *names in codes)

    def _translated(self, text: Text) -> list[Token]:
        if text == self.source:
            return _shown(self._tokens[0])  # a copy keeps even the source's indentation
        tokens: list[Token] = []
        places: dict[Code, int] = {}
        for part in text.parts():
            if isinstance(part, str):
                tokens.append(part)
                continue
            code = self._codes[part.number, part.kind is CLOSE]
            tokens.append(_repeated(code, len(tokens)) if code in places and code.edge is ALONE else code)
            places[code] = len(tokens) - 1
        # The ends of overlapping pairs are separate tags, which a translation may have put in the wrong order.
        for end, start in self._overlapping.items():
            if start in places and places.get(end, len(tokens)) < places[start]:
                tokens[places[end]], tokens[places[start]] = start, end
        return tokens

    def _text(self, all_tokens: list[Token], *, is_source: bool) -> Text:
        tokens = _shown(all_tokens)
        if all(isinstance(token, str) for token in tokens):
            return Text(self._unindented("".join(map(str, tokens))))
        partners = _find_partners(tokens)
        tokens = _untangled(tokens, partners)
        apart = {(code.family, code.id) for code in self._overlapping.values()}
        pairs = _nested_pairs(tokens, partners)
        pairs = {end: start for end, start in pairs.items() if start.wraps or (start.family, start.id) not in apart}
        self._overlapping |= {end: start for end, start in partners.items() if end not in pairs}
        ends = {start: end for end, start in pairs.items()}
        codes = {token: ends.get(token) for token in tokens if isinstance(token, Code) and token not in pairs}
        if is_source:
            self._source_codes = codes
        self._number(tokens, codes, {} if is_source else self._counterparts(codes))
        self.tags |= {end: self.tags[start].as_kind(CLOSE) for end, start in pairs.items()}
        text = Text.of(token if isinstance(token, str) else self.tags[token] for token in tokens)
        if "\n" not in text.plain:
            return text
        return Text.of(self._unindented(part) if isinstance(part, str) else part for part in text.parts())

    def _counterparts(self, codes: dict[Code, Code | None]) -> dict[Code, Code]:
        unnumbered = {code: end for code, end in codes.items() if _own_number(code) is None}
        same, self._conflicting = find_counterparts(self._source_codes, unnumbered)
        return same

    def _number(self, tokens: list[Token], codes: dict[Code, Code | None], counterparts: dict[Code, Code]) -> None:
        """Give each code its tag, and settle which code is written for that tag."""
        neighbours = {token: (before, after) for token, before, after in _with_neighbours(tokens)}
        # Conflicting codes come last, so that the others have the numbers that stored projects know them by.
        for code in sorted(codes, key=self._conflicting.__contains__):
            end, other = codes[code], counterparts.get(code)
            tag = self.tags[code] = self.tags[other] if other else self._new_tag(code, bool(end), *neighbours[code])
            # The target's own code is kept for what was translated in it. Its id is no reason to keep it.
            if other and other.id != code.id and _holds_the_same(code, other):
                continue
            self._codes[tag.number, False] = code
            if end:
                self._codes[tag.number, True] = end

    def _new_tag(self, code: Code, is_start: bool, before: str, after: str) -> Tag:
        kind, label = describe(code, before, after)
        number = _own_number(code) or self._highest + 1
        self._highest = max(self._highest, number)
        return Tag(TagKind.OPEN if is_start else kind, number, label)

    def _unindented(self, text: str) -> str:
        """Remove the line breaks that only lay out the XML."""
        if not self._is_indented or "\n" not in text:
            return text
        return _SPACES.sub(lambda run: " " if _INDENT.search(run[0]) else run[0], text)


def _holds_the_same(code: Code, other: Code) -> bool:
    return not code.is_protected and (code.native == other.native or not code.nodes)


def _shown(tokens: list[Token]) -> list[Token]:
    return [token for token in tokens if isinstance(token, str) or not token.is_review_mark]


def _repeated_pairs(text: Text) -> frozenset[int]:
    numbers = sorted(tag.number for tag in text.tags if tag.kind is OPEN)
    return frozenset(number for number, following in pairwise(numbers) if number == following)


def _own_number(code: Code) -> int | None:
    """Return the tag's number, which in a file that Dragoman made is the code's id."""
    number = code.id.partition(_COPY)[0]
    return int(number) if code.get("ctype").startswith(OWN_TYPE) and number.isdecimal() and len(number) < 9 else None


def _with_neighbours(tokens: list[Token]) -> Iterator[tuple[Token, str, str]]:
    plain = "".join(token for token in tokens if isinstance(token, str))
    offset = 0
    for token in tokens:
        yield token, plain[max(0, offset - 1) : offset], plain[offset : offset + 1]
        offset += len(token) if isinstance(token, str) else 0


def _repeated(code: Code, serial: int) -> Code:
    """Return a copy of a code, such as a second line break. In XLIFF 2 it needs an id of its own."""
    if not code.nodes or ":document:2" not in str(code.nodes[0].tag):
        return code
    node = copy.deepcopy(code.nodes[0])
    node.set("id", f"{code.id}{_COPY}{serial}")
    if not node.get("dataRef"):
        node.set("copyOf", code.id)
    return replace(code, nodes=(node,))


def _find_partners(tokens: list[Token]) -> dict[Code, Code]:
    """Map each closing code to the one that opened it. Tools let pairs overlap, and reach beyond a segment."""
    waiting: defaultdict[tuple[str, str, str], list[Code]] = defaultdict(list)
    closed: set[Code] = set()
    partners: dict[Code, Code] = {}
    for code in tokens:
        if isinstance(code, str) or code.edge not in (OPEN, CLOSE):
            continue
        # An end names its start by a shared rid, or by the start's id.
        rid = code.get("rid")
        names = [(code.family, "rid", rid)] if rid else []
        if code.edge is OPEN:
            for name in (*names, (code.family, "id", code.id)):
                waiting[name].append(code)
            continue
        for name in (*names, (code.family, "id", rid or code.id)):
            starts = waiting[name]
            while starts and starts[-1] in closed:
                starts.pop()
            if starts:
                partners[code] = starts.pop()
                closed.add(partners[code])
                break
    return partners


def _untangled(tokens: list[Token], partners: dict[Code, Code]) -> list[Token]:
    """Reorder pairs that end at one point to end innermost first. memoQ ends bold italics in the order they began."""
    if len(partners) < 2:
        return tokens
    position = {token: at for at, token in enumerate(tokens) if isinstance(token, Code)}
    ordered: list[Token] = []
    for is_ending, run in groupby(tokens, lambda token: isinstance(token, Code) and token in partners):
        if is_ending:
            ordered += sorted((code for code in run if isinstance(code, Code)), key=lambda c: -position[partners[c]])
        else:
            ordered += run
    return ordered


def _nested_pairs(tokens: list[Token], partners: dict[Code, Code]) -> dict[Code, Code]:
    """Return the partners, less those that overlap another pair. An element that holds its text stays a pair."""
    live = set(partners.values())
    stack: list[Code] = []
    pairs: dict[Code, Code] = {}
    for code in tokens:
        if isinstance(code, str):
            continue
        if code in live:
            stack.append(code)
        elif (start := partners.get(code)) in live and start:
            while stack[-1] not in live or (code.wraps and stack[-1] is not start):
                live.discard(stack.pop())
            if stack[-1] is start:
                pairs[code] = start
            live.remove(start)
    return pairs
