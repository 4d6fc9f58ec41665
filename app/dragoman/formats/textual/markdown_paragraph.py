"""A Markdown paragraph, heading or cell as a unit, and its translation as Markdown again."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import zip_longest
from typing import Any

import regex
from markdown_it.common.utils import unescapeAll

from dragoman.formats.document import Guesses, Slot
from dragoman.formats.places import NOWHERE, UnitPlace
from dragoman.formats.textual.html_elements import FORMATTING
from dragoman.formats.textual.html_reader import HtmlReader, Item
from dragoman.formats.textual.html_tokens import tokenise
from dragoman.formats.textual.inline import ADDED, ELEMENTS, Inline, Markup, trimmed
from dragoman.formats.textual.markdown_syntax import Located, parse_blocks, parse_inline
from dragoman.formats.textual.places import place_of_attribute
from dragoman.formats.textual.splicing import Piece, Splicer
from dragoman.text.emphasis import Emphasis
from dragoman.text.nesting import well_nested
from dragoman.text.spreading import seam, spread
from dragoman.text.tagged import Part, Tag, TagKind, Text

_WHOLE = {
    "code_inline": (TagKind.CONTENT, "code"),
    "address": (TagKind.CONTENT, "address"),
    "variable": (TagKind.CONTENT, "variable"),
    "formula": (TagKind.CONTENT, "formula"),
    "page": (TagKind.CONTENT, "link"),
    "footnote": (TagKind.ANCHOR, "footnote"),
    "hardbreak": (TagKind.BREAK, "line break"),
    "attributes": (TagKind.CONTENT, "attributes"),
}
_ELEMENTS = ELEMENTS | {Emphasis.BOLD: "strong", Emphasis.ITALIC: "em"}
_SIGNS: dict[Hashable, str] = {"strong": "**", "em": "*"}
_SIGN_OF_MARKUP = re.compile(r"[\n\\`*_\[<&~${]|\+\+")
_SPECIAL = re.compile(r"[\\`*\[\]<$]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|~(?=~|$)|^~|\{|!$|^\(")
# These could pair with a character in a title or description that is yet to be translated.
_FAR_REACHING = re.compile(r"`|<(?=[a-zA-Z/!?])|\{(?=[{%])")
_OPENS_BLOCK = re.compile(
    r"^(\d{1,9}(?=[.)](?: |$))|(?=[#>|<]|[-+*:~](?: |$)|[-=*_:| ]+$|:::|!!!|\?\?\?|```|~~~|\[|\{:))"
)
_ENDS_HEADING = re.compile(r"(?<![^ ])(?=#+$)|(?=\{[#.:][^{}]*\}$)")
_TITLE = regex.compile(r"""(?r)(?<=\s)("(?:[^"]|\\")*"|'(?:[^']|\\')*'|\((?:[^()]|\\[()])*\))\s*""")


@dataclass
class MarkdownSource:
    """What the paragraphs of one file share."""

    splicer: Splicer
    guesses: Guesses
    references: dict[str, Any] = field(default_factory=dict)
    readers: list[HtmlReader] = field(default_factory=list)


class MarkdownBlock:
    """The text of one block. `text` has the file's offsets, with spaces for the > on a quotation's later lines.

    `place` is paragraph, heading, underlined, admonition_title, dt, td, th, first cell (of a row without an opening
    bar) or picture.
    """

    def __init__(self, source: MarkdownSource, text: str, start: int, end: int, place: str, anchors: str = "") -> None:
        self._anchors = anchors  # to go before a heading once its wording changes
        self._source, self._text, self._start, self._end, self._place = source, text, start, end, place
        self._wraps: list[slice] = []
        self._lengths = [0]  # of the lines
        self._spelled_out: dict[int, str] = {}  # the end of [text], which must name its definition once translated
        self._attributes: dict[int, slice] = {}  # by where the markup that they follow begins
        self.reader: HtmlReader | None = None
        self.inline = Inline(trimmed(self._items()), _ELEMENTS)

    def slots(self, address: str, place: UnitPlace = NOWHERE) -> Iterator[Slot]:
        if self.reader:
            self._source.readers.append(self.reader)
        for slot in self.inline.slots(address, self._source.guesses, self.write, place=place):
            if slot.unit.address == address:
                slot = replace(slot, appearance=lambda text: self.inline.appearance(self._unnested(text)))
            yield slot

    def write(self, text: Text) -> None:
        """Write the plainest Markdown that reads back as meant. Whether * makes emphasis depends on its neighbours."""
        text = self._unnested(text)
        meant = self.inline.appearance(text)
        parts = _spaces_outside_emphasis(self._wrapped(text), self._text)
        for strictness in range(1 if self._place == "picture" else 0, 5):
            pieces = self._spelled(parts, strictness)
            written = "".join(piece if isinstance(piece, str) else self._text[piece] for piece in pieces)
            reread = MarkdownBlock(self._source, written, 0, len(written), self._place).inline
            if reread.appearance(reread.source) == meant:
                break
        self._source.splicer.replace(self._start, self._end, [self._anchors, *pieces])

    def _items(self) -> list[Item]:
        text, position = self._text, self._start
        found: list[Located] = []
        if _SIGN_OF_MARKUP.search(text, self._start, self._end):
            found = parse_inline(text[self._start : self._end], self._source.references)
            found = [Located(start + position, end + position, token) for start, end, token in found]
        tags = [next(tokenise(text, start, end)) for start, end, token in found if token.type == "html_inline"]
        places = {tag.start: at for at, tag in enumerate(tags)}
        self.reader = HtmlReader(self._source.splicer, self._source.guesses, text, tags) if tags else None
        items: list[Item] = []
        for start, end, token in found:
            if start < position:
                continue
            items.append(before := text[position:start])
            self._lengths[-1] += len(before) + (len(token.content) if token.type == "text_special" else 0)
            if token.type == "softbreak":
                items.append(seam(before, text[end : end + 1]))
                self._wraps.append(slice(start, end))
                self._lengths.append(0)
            elif token.type == "text_special":
                items.append(token.content)
            elif token.type == "attributes" and not before and isinstance(owner := items[-2:][0], Markup):
                # They belong to what they follow without a space, wherever that goes.
                self._attributes[owner.native.start] = slice(start, end)
            elif token.type == "html_inline" and self.reader:
                end = tags[self.reader.add(items, places[start]) - 1].end
            else:
                start -= len(before) - len(before.rstrip(" ")) if token.type == "hardbreak" else 0
                items.append(self._mark(Located(start, end, token)))
            position = end
        self._lengths[-1] += self._end - position
        return [*items, text[position : self._end]]

    def _mark(self, found: Located) -> Markup[slice]:
        token, native = found.token, slice(found.start, found.end)
        kind = TagKind.OPEN if token.nesting > 0 else TagKind.CLOSE
        if token.type in _WHOLE:
            return Markup(*_WHOLE[token.type], native, token.type)
        if token.type in ("span", "span_end"):
            return Markup(TagKind.OPEN if token.type == "span" else TagKind.CLOSE, "link", native, "span")
        if token.type == "link_close":
            return Markup(kind, "link", native, "link")
        if token.type not in ("link_open", "image"):
            return Markup(kind, FORMATTING[token.tag], native, token.tag, token.tag)
        bracket, end = (self._start + token.meta[key] for key in ("bracket", "end"))
        if self._text[bracket:end] in ("]", "][]"):
            name = self._text[found.start : bracket].partition("[")[2]
            self._spelled_out[bracket] = f"][{' '.join(name.split())}]"
        has_title = "title" in token.attrs and self._text[end - 1] == ")"
        title = partial(title_slots, self._source, self._text, bracket + 2, end - 1) if has_title else None
        if token.type == "link_open":
            return Markup(kind, "link", native, "link", None, title)

        def picture_slots(address: str) -> Iterator[Slot]:
            description = MarkdownBlock(self._source, self._text, found.start + 2, bracket, "picture")

            def write(text: Text) -> None:
                description.write(text)
                if bracket in self._spelled_out:
                    self._source.splicer.replace(bracket, end, [self._spelled_out[bracket]])

            yield from description.inline.slots(
                f"{address}@alt", self._source.guesses, write, place=place_of_attribute("alt")
            )
            yield from title(address) if title else ()

        return Markup(TagKind.CONTENT, "picture", native, "picture", None, picture_slots)

    def _unnested(self, text: Text) -> Text:
        """End a link where another begins, as one cannot hold the other."""
        parts: list[Part] = []
        link: Tag | None = None
        for part in text.parts():
            if isinstance(part, Tag) and self.inline.mark(part).name == "link":
                parts += [link.as_kind(TagKind.CLOSE)] if link and part.kind is TagKind.OPEN else []
                link = part if part.kind is TagKind.OPEN else None
            parts.append(part)
        return well_nested(Text.of(parts), self.inline.source.tags, self.inline.divisible) if text.tags else text

    def _wrapped(self, text: Text) -> list[Item]:
        """Return the text with line feeds where lines are to end, so that the paragraph keeps its number of lines."""
        characters = list(re.sub(r"[\t\r\n]", " ", text.plain))
        for start, end in spread("".join(characters), self._lengths) if self._wraps else ():
            if end > start:
                characters[start] = "\n"
        parts = Text("".join(characters), text.tags).parts()
        return [part if isinstance(part, str) else self.inline.mark(part) for part in parts]

    def _spelled(self, parts: list[Item], strictness: int) -> list[Piece]:
        """Spell as Markdown. Strictness 1 escapes special characters, 2 also uses * for emphasis, and 3 uses HTML."""
        lines: list[list[Piece]] = [[]]
        line_ends: list[tuple[slice, bool]] = []  # each with whether it is a hard break
        wraps = iter(self._wraps)
        for part in parts:
            if isinstance(part, str):
                for number, words in enumerate(part.split("\n")):
                    if number:
                        line_ends.append((next(wraps), False))
                        lines.append([])
                    if words := words if lines[-1] else words.lstrip():
                        lines[-1].append(self._escaped(words, strictness))
            elif part.name == "hardbreak":
                line_ends.append((part.native, True))
                lines.append([])
            else:
                lines[-1] += self._markup(part, strictness)
                if attributes := self._attributes.get(part.native.start):
                    lines[-1].append(attributes)
        pieces: list[Piece] = []
        waiting: list[tuple[slice, bool]] = []
        for line, line_end in zip_longest(lines, line_ends):
            if line:
                # Two line ends in a row would end the paragraph, so only one is written as such.
                breaks = [native for native, is_hard in waiting if is_hard]
                ends = (breaks or [native for native, _ in waiting])[:1] if pieces else []
                pieces += [*["<br>"] * (len(breaks) - len(ends)), *ends, *self._kept_in_its_block(line)]
                waiting = []
            waiting += [line_end] if line_end else []
        return pieces or ["&#32;"]

    def _escaped(self, words: str, strictness: int) -> str:
        words = (_SPECIAL if strictness else _FAR_REACHING).sub(r"\\\g<0>", words)
        if strictness > 1:  # or an escaped pair would read as a formula
            words = words.replace(r"\]", "&#93;").replace(r"\\)", r"\\&#41;")
        if self._place == "underlined":
            return words.replace("|", "&#124;")  # or its underline would make it a table
        return words.replace("|", r"\|") if self._place in ("td", "th", "first cell", "picture") else words

    def _markup(self, mark: Markup[slice], strictness: int) -> list[Piece]:
        if mark.native is ADDED:
            return [_SIGNS[mark.name] if mark.name in _SIGNS and strictness < 3 else mark.as_element]
        if mark.name == "link":
            return [self._spelled_out.get(mark.native.start, mark.native)]
        if strictness > 1 and _is_emphasis(mark, self._text):
            return [mark.as_element if strictness > 2 else self._text[mark.native].replace("_", "*")]
        # These would run into a neighbour of their own kind.
        return [" ", mark.native, " "] if strictness > 3 and mark.name in ("code_inline", "formula") else [mark.native]

    def _kept_in_its_block(self, line: list[Piece]) -> list[Piece]:
        """Escape a line that would read as a list item, a heading or the like."""
        if isinstance(line[-1], str):
            line[-1] = line[-1].rstrip(" ")
            line[-1] = _ENDS_HEADING.sub(r"\\", line[-1]) if self._place == "heading" else line[-1]
        if self._place not in ("paragraph", "underlined", "dt", "first cell"):
            return line
        written = "".join(piece if isinstance(piece, str) else self._text[piece] for piece in line)
        if not _OPENS_BLOCK.match(written) and written[:1] not in "{ ":
            return line
        blocks = [token.type for token in parse_blocks(f"{written}\n\nx\n{written}", {})]
        if blocks.count("paragraph_open") == 2 and len(blocks) == 6 and not re.match(r"\[[ xX]\] |[-:| ]+$", written):
            return line
        if isinstance(line[0], str) and not line[0].startswith(("<", "*", " ")) and _OPENS_BLOCK.match(line[0]):
            return [_OPENS_BLOCK.sub(r"\1\\", line[0], count=1), *line[1:]]
        return ["&#32;", *line]


def title_slots(source: MarkdownSource, text: str, start: int, end: int, address: str) -> Iterator[Slot]:
    """Yield the title that ends a link's destination or definition."""

    def write(title: Text) -> None:
        escaped = re.sub(r'["\\|$]|&(?=#?\w+;)', r"\\\g<0>", " ".join(title.plain.split()))
        source.splicer.replace(span[0], span[1], [f'"{escaped}"'])

    if found := _TITLE.match(text, start, end):
        span = found.span(1)
        inline: Inline[slice] = Inline([unescapeAll(" ".join(found[1][1:-1].split()))])
        yield from inline.slots(f"{address}@title", source.guesses, write, place=place_of_attribute("title"))


def _is_emphasis(item: Item, text: str) -> bool:
    if isinstance(item, str):
        return False
    return item.name in _SIGNS if item.native is ADDED else text[item.native.start] in "*_~"


def _spaces_outside_emphasis(parts: list[Item], text: str) -> list[Item]:
    """Move spaces out of the ends of emphasis, and drop empty emphasis, as Markdown allows neither."""
    result: list[Item] = []
    for part in parts:
        at = len(result)
        if isinstance(part, str):
            while (
                at
                and isinstance(mark := result[at - 1], Markup)
                and mark.kind is TagKind.OPEN
                and _is_emphasis(mark, text)
            ):
                at -= 1
            words = part.lstrip() if at < len(result) else part
            if spaces := part.removesuffix(words):
                result.insert(at, spaces)
            if words:
                result.append(words)
        elif part.kind is TagKind.CLOSE and _is_emphasis(part, text) and result:
            last = result.pop()
            if isinstance(last, str):
                result += [each for each in (last.rstrip(), part, last[len(last.rstrip()) :]) if each]
            elif not (last.kind is TagKind.OPEN and last.name == part.name):
                result += last, part
        else:
            result.append(part)
    return result
