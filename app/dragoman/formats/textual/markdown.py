"""Markdown. Code, link addresses and front matter stay as they are."""

import re
import unicodedata
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from itertools import pairwise
from urllib.parse import unquote

from markdown_it.token import Token

from dragoman.formats.document import Slot
from dragoman.formats.places import UnitPlace
from dragoman.formats.textual import markdown_dialects
from dragoman.formats.textual.html_elements import is_untranslatable
from dragoman.formats.textual.html_reader import HtmlReader, note_left_alone
from dragoman.formats.textual.html_tokens import tokenise
from dragoman.formats.textual.markdown_paragraph import MarkdownBlock, MarkdownSource, title_slots
from dragoman.formats.textual.markdown_syntax import parse_blocks
from dragoman.formats.textual.places import BlockPlaces
from dragoman.formats.textual.splicing import TextFile
from dragoman.text.emphasis import ANY_EMPHASIS
from dragoman_messages.message import Message

_TEMPLATE_TAG = re.compile(r"\{[{%][^{}\n]*+\}")
# Of a link or a definition, within the file or to a Markdown file, which may be this one.
_FRAGMENT = re.compile(
    r"""(?:\]\(\s*<?|^ {0,3}\[[^\]\n]+\]:\s*<?|href=["'])(?:[\w./-]+\.md)?\#([^\s()<>"']+)""", re.MULTILINE
)
_EXPLICIT = re.compile(r"""\b(?:id|name)=["']([^"'\n]+)|\{:? ?\#([^\s{}]+)""")
_NOT_SHOWN = re.compile(r"\]\([^()]*\)|\]\[[^\[\]]*\]|</?[a-z][^<>`]*>(?!`)|&\w+;|\[\^\w+\]")
_NUMBERED = re.compile(r"(.+)[-_](\d{1,3})")

_Leaf = tuple[str, list[tuple[int, int]], UnitPlace]  # a block's kind, the spans of its lines, and its place


class _HeadingAnchors:
    """The anchors that sites make from headings, and that links still expect after the translation.

    Only letters and digits are compared, as sites differ in the rest.
    """

    def __init__(self, text: str, linked_from_elsewhere: Collection[str] = ()) -> None:
        explicit = {name for found in _EXPLICIT.findall(text) for name in found}
        self._wanted: defaultdict[tuple[str, int], list[str]] = defaultdict(list)
        self._seen: Counter[str] = Counter()
        for fragment in dict.fromkeys(map(unquote, [*_FRAGMENT.findall(text), *linked_from_elsewhere])):
            if fragment not in explicit and not re.search(r'["<>&\s]', fragment):
                self._wanted[_letters(fragment), 0].append(fragment)
                # The second heading of one wording is usage-1.
                if repeat := _NUMBERED.fullmatch(fragment):
                    self._wanted[_letters(repeat[1]), int(repeat[2])].append(fragment)

    def markup_for(self, heading: str) -> str:
        """Return the HTML that keeps links to this heading working. Call it for each heading, in order."""
        if not self._wanted:
            return ""
        wording = _NOT_SHOWN.sub("", heading)
        # Some drop a heading's number, and some its letters with accents.
        keys = {_letters(each) for each in (wording, wording.lstrip("0123456789. "), re.sub(r"[^ -~]", "", wording))}
        fragments = {each for key in keys if key for each in self._wanted.get((key, self._seen[key]), ())}
        self._seen.update(keys)
        return "".join(f'<a id="{fragment}"></a>' for fragment in sorted(fragments))


class Markdown(TextFile):
    def slots(self, target_language: str | None) -> Iterator[Slot]:
        # The parser knows only line feeds, and offsets must not move.
        text = re.sub(r"\r*\n|\r", lambda end: "\n".ljust(len(end[0])), self.file.text)
        # A template is filled in before its Markdown is read, so the bar of a filter ends no cell of a table.
        lines = re.split(r"\r*\n|\r", _TEMPLATE_TAG.sub(lambda tag: tag[0].replace("|", "¦"), self.file.text))
        starts = [0, *(found.end() for found in re.finditer(r"\r*\n|\r", self.file.text)), len(text)]
        if front_matter := markdown_dialects.FRONT_MATTER.match(text):
            self.skipped.add(Message("formats.skipped-front-matter"))
            count = front_matter[0].rstrip().count("\n") + 1
            lines[:count] = [""] * count
        source = MarkdownSource(self.file, self.guesses)
        tokens = parse_blocks("\n".join(lines), source.references)
        leaves = list(_leaves(tokens, lines, starts))
        text = _without_quotation_marks(text, leaves)
        left_alone, depth = "", 0  # an element marked translate="no", which may hold whole Markdown blocks
        fenced = [token.map for token in tokens if token.type in ("fence", "code_block") and token.map]
        shortcodes = [edge for found in markdown_dialects.CODE_BLOCK.finditer(text) for edge in found.span()]
        anchors, code_blocks = _HeadingAnchors(text, self.linked_anchors), len(fenced) + len(shortcodes) // 2
        for number, (block, spans, place) in enumerate(leaves, 1):
            start, end = spans[0][0], spans[-1][1]
            if bisect(shortcodes, start) % 2:
                continue
            is_code = block == "paragraph" and markdown_dialects.CODE_PARAGRAPH.match(text[start:end]) is not None
            if block == "paragraph" and self.guesses.setdefault(f"{number} code", is_code):
                code_blocks += 1
            elif block == "html_block":
                reader = HtmlReader(self.file, self.guesses, text, list(tokenise(text, start, end)))
                reader.within = place
                reader.pin_opening()
                source.readers.append(reader)
                yield from () if depth else reader.slots(f"{number}:")
                for tag in reader.tokens:
                    if not tag.is_empty and (tag.name == left_alone if depth else is_untranslatable(tag)):
                        left_alone, depth = tag.name, depth + (-1 if tag.closes else 1)
            elif block == "definition" and not depth:
                yield from title_slots(source, text, start, end, str(number))
            elif not depth:
                yield from self._paragraph(source, text, (start, end), block, str(number), anchors).slots(
                    str(number), place
                )
        for number, line in enumerate((token.map[0] for token in tokens if token.type == "directive" and token.map), 1):
            if title := markdown_dialects.NOTICE_TITLE.match(text, starts[line], starts[line] + len(lines[line])):
                yield from MarkdownBlock(source, text, *title.span(1), "heading").slots(f"title {number}")
        note_left_alone(self, source.readers, code_blocks)

    def _paragraph(
        self,
        source: MarkdownSource,
        text: str,
        span: tuple[int, int],
        place: str,
        address: str,
        anchors: _HeadingAnchors,
    ) -> MarkdownBlock:
        """Return a block without the syntax around it. The result is read back as its source was."""
        start, end = span
        if place == "paragraph":
            prefix = markdown_dialects.PREFIX.match(text, start, end)
            if self.guesses.setdefault(f"{address} prefix", bool(prefix)) and prefix:
                start, end = prefix.end(), end - (prefix[0].endswith('"') and text[end - 1] == '"')
        suffix = markdown_dialects.SUFFIX.search(text, start, end)
        if self.guesses.setdefault(f"{address} suffix", bool(suffix)) and suffix:
            end = suffix.start()
        added = ""
        if place in ("heading", "underlined"):
            added = self.guesses.setdefault(f"{address} anchors", anchors.markup_for(text[start:end]))
            start += len(added) if text.startswith(added, start) else 0
        return MarkdownBlock(source, text, start, end, place, added)


def _leaves(tokens: list[Token], lines: list[str], starts: list[int]) -> Iterator[_Leaf]:
    """Yield the blocks that hold text, each with where its lines lie in the file.

    The parser gives only their numbers.
    """
    row, column = -1, 0
    blocks, opened = BlockPlaces(), [UnitPlace(formatting=ANY_EMPHASIS)]
    for parent, token in pairwise([Token("", "", 0), *tokens]):
        if token.nesting > 0:
            name = "footnote" if token.type.startswith("footnote") else token.tag
            opened.append(blocks.inside(name, opened[-1], int(name != "table")))
        elif token.nesting < 0 and len(opened) > 1:
            opened.pop()
        if not token.map:
            continue
        first, last = token.map
        place = parent.type.removesuffix("_open") if token.type == "inline" else token.type
        if place == "definition":
            end = starts[last - 1] + len(lines[last - 1])
            yield place, [(starts[first] if token.meta["title"] else end, end)], opened[-1]
        elif place in ("td", "th"):
            cell = token.content.replace("|", r"\|")
            if (at := lines[first].find(cell, column if row == first else 0)) >= 0:
                row, column = first, at + len(cell)
                place = place if lines[first].find("|", 0, at) >= 0 else "first cell"
                yield place, [(starts[first] + at, starts[first] + column)], opened[-1]
        elif token.type in ("inline", "html_block") and token.content.strip():
            spans = []
            for number, line in enumerate(token.content.rstrip().split("\n"), first):
                if (at := lines[number].rfind(line.strip(" \t"))) >= 0:
                    spans.append((starts[number] + at, starts[number] + at + len(line.strip(" \t"))))
            if place == "admonition_title":
                # Without quotation marks, the title is the keyword.
                spans = [span for span in spans if f'"{token.content}"' in lines[first]]
            if spans:
                yield "underlined" if parent.markup in ("=", "-") else place, spans, opened[-1]


def _without_quotation_marks(text: str, leaves: list[_Leaf]) -> str:
    """Return the text with spaces for the > that begin the later lines of a block."""
    strings: list[str] = []
    position = 0
    for _, spans, _ in leaves:
        for (_, end), (start, _) in pairwise(spans):
            strings += text[position:end], text[end:start].replace(">", " ")
            position = start
    return "".join([*strings, text[position:]])


def _letters(wording: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", wording.casefold())))
