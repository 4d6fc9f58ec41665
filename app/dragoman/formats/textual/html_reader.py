"""The one reader of HTML: for web pages, books, and HTML inside Markdown and JSON."""

import html
import re
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from functools import cached_property, partial
from html.entities import html5
from itertools import count, pairwise

from dragoman.formats.document import Document, Fault, Guesses, Slot
from dragoman.formats.places import NOWHERE, UnitPlace
from dragoman.formats.textual.html_elements import (
    CODE,
    FORMATTING,
    LABELS,
    PREFORMATTED,
    UNSEEN,
    is_block,
    is_prose,
    is_untranslatable,
    lacks_value,
    read_attributes,
    sends_its_wording,
    shows_unoffered_wording,
)
from dragoman.formats.textual.html_templates import compiled, has_code, name_of_code, template_code
from dragoman.formats.textual.html_tokens import BLOCKS, Attribute, Token, find_elements, tokenise
from dragoman.formats.textual.inline import ELEMENTS, Inline, Inner, Markup, partners, trimmed
from dragoman.formats.textual.places import place_of_attribute, places_of_tokens
from dragoman.formats.textual.splicing import Piece, Splicer
from dragoman.text.emphasis import Emphasis
from dragoman.text.placeholders import find_variables
from dragoman.text.tagged import Tag, TagKind, Text
from dragoman.text.words import has_letters
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

MAX_DEPTH = 50  # of translate="yes" inside translate="no"; other elements may nest without limit

Item = str | Markup[slice]

_STATEMENTS = ("#code", "#branch")
_SPACE = re.compile(r"[ \t\r\n\f]{2,}|[\t\r\n\f]")
_SPECIAL = re.compile("[<>&\"']")
_LAYOUT = re.compile(r"[ \t]*+[\r\n][ \t\r\n]*|\t[ \t]*| {3,}")
_REFERENCE = re.compile(r"&(\w+;)")


class HtmlReader:
    """Reads `tokens` from `text`, which has the splicer's offsets, and writes to the splicer."""

    def __init__(
        self, splicer: Splicer, guesses: Guesses, text: str, tokens: list[Token], is_xml: bool = False
    ) -> None:
        self.splicer, self.guesses, self.text, self.tokens, self.is_xml = splicer, guesses, text, tokens, is_xml
        self.translated: list[Token] = []  # the start tags with attributes, outside what is left alone
        self._pinned: tuple[int, ...] = ()  # tokens that count as block tags, whatever they are
        self.code_blocks = 0
        self.untranslatable = 0  # elements that are marked as not to be translated
        self.sent = 0  # wordings that a form sends
        self.faults: list[Fault] = []  # the document's own, after note_left_alone
        self.shows_entities = False  # what reads the text takes its tags, but shows &amp; as it is written
        self.within = NOWHERE  # the place of the whole text, which says whether formatting can be added
        self._depth = 0
        self._end_tags: dict[int, str] = {}  # that the source lacks, without which an element would swallow words
        find_elements(tokens)

    @classmethod
    def whole(cls, splicer: Splicer, guesses: Guesses, is_xml: bool = False, code: str = "") -> "HtmlReader":
        text = splicer.text
        return cls(splicer, guesses, text, list(tokenise(text, 0, len(text), code)), is_xml)

    @cached_property
    def _places(self) -> list[UnitPlace]:
        return places_of_tokens(self.tokens, self.within)

    def slots(
        self, address: str, first: int = 0, last: int | None = None, preformatted: bool = False
    ) -> Iterator[Slot]:
        """Yield the units of these tokens. Addresses count the block tags, which no translation changes."""
        last = len(self.tokens) - 1 if last is None else last
        blocks = count(1)
        run: list[Item] = []
        at = start = first
        keep_layout_until = last if preformatted else -1
        while at <= last:
            token = self.tokens[at]
            if not is_block(token) and at not in self._pinned:
                at = self.add(run, at, at <= keep_layout_until)
                continue
            # Saving may add these two, to declare the language and the encoding.
            is_added = token.name in ("html", "meta") and not read_attributes(token) and _is_blank(run)
            here = f"{address}{0 if is_added else next(blocks)}"
            yield from self._run_slots(here, run, start, at - 1, at - 1 <= keep_layout_until)
            if not token.closes and (is_untranslatable(token) or self._is_code_block(here, at)):
                self.untranslatable += is_untranslatable(token)
                yield from self._translatable_inside(at, f"{here}!")
                at = token.last
            elif not token.closes:
                yield from self.attribute_slots(token, here)
                if sends_its_wording(token):
                    inside = self.tokens[at + 1 : token.last]
                    words = "".join(self.text[each.start : each.end] for each in inside) or token.get("value")
                    self.sent += has_letters(words) and not has_code(words)
                    at += len(inside)
                keep_layout_until = max(keep_layout_until, token.last if token.name in PREFORMATTED else -1)
            run = []
            at = start = at + 1
        yield from self._run_slots(f"{address}{next(blocks)}", run, start, last, last <= keep_layout_until)

    def pin_opening(self) -> None:
        """Keep the first tag where it is. In Markdown, it is what makes the lines after it HTML."""
        first = self.tokens[0]
        if first.name and first.name not in CODE | UNSEEN:
            self._pinned = (0, first.last) if self.tokens[first.last].closes else (0,)

    def add(self, run: list[Item], at: int, preformatted: bool = False) -> int:
        """Add what begins at this token to a paragraph, and return the index of the token after it."""
        token = self.tokens[at]
        name, label = token.name, LABELS.get(token.name, token.name)
        if not name or (name == "#cdata" and self.is_xml):
            run += self._text_items(token, preformatted)
            return at + 1
        if token.closes:
            run.append(Markup(TagKind.CLOSE, label, slice(token.start, token.end), name))
            return at + 1
        is_note = "noteref" in token.get("epub:type") + token.get("role")
        is_code = name in CODE and token.get("translate") != "yes"
        self.code_blocks += name == "script" and re.search("template|html", token.get("type")) is not None
        if is_code or name in UNSEEN or name == "rt" or is_note or is_untranslatable(token):
            last = token.last if self._is_closed(token) else self._before_block(at)
            if not self._is_closed(token):
                self._end_tags[token.start] = f"</{name}>"
            kind = TagKind.ANCHOR if name in UNSEEN or name == "rt" or is_note else TagKind.CONTENT
            self.untranslatable += is_untranslatable(token)
            inner: Inner | None = partial(self._translatable_inside, at)
            if name == "rt" or is_note:
                inner = partial(self._inside, at)
            if is_note or is_untranslatable(token):
                label = "footnote" if is_note else "not translated"
            run.append(Markup(kind, label, slice(token.start, self.tokens[last].end), name, None, inner))
            return last + 1
        kind = TagKind.OPEN
        if token.is_empty and name == "br":
            kind = TagKind.BREAK
        elif token.is_empty:
            is_content = name in ("img", "input", "embed", "#value", "#branch") and token.get("type") != "hidden"
            kind = TagKind.CONTENT if is_content else TagKind.ANCHOR
        is_read = bool(read_attributes(token)) and name != "br"
        if token.attributes and not is_read:
            self.translated.append(token)
        is_formatting = name in FORMATTING and not is_read and "id" not in token.attributes
        style = self.text[token.start : token.end] if is_formatting else None
        inner = partial(self.attribute_slots, token) if is_read else None
        run.append(Markup(kind, label, slice(token.start, token.end), name, style, inner))
        return at + 1

    def attribute_slots(self, token: Token, address: str) -> Iterator[Slot]:
        if token.attributes:
            self.translated.append(token)
        for name in read_attributes(token):
            attribute = token.attributes[name]
            if self.text[attribute.start] == "{":  # an expression, in JSX or Svelte
                continue
            inline: Inline[slice] = Inline([_SPACE.sub(" ", html.unescape(attribute.raw)).strip(" ")])
            if has_code(attribute.raw):
                start = self.text.index(attribute.raw, attribute.start)
                inline = Inline(trimmed(list(self._text_items(Token(start, start + len(attribute.raw)), False))))
            here = f"{address}@{name}"
            write = partial(self._write_attribute, here, inline, attribute)
            yield from inline.slots(here, self.guesses, write, place=place_of_attribute(name))

    def _run_slots(self, address: str, run: list[Item], first: int, last: int, preformatted: bool) -> Iterator[Slot]:
        if _is_blank(run):
            return
        start, end = self.tokens[first].start, self.tokens[last].end
        is_menu = self.guesses.setdefault(f"{address} menu", len(run) > 5 and _is_menu(run))
        place = self._places[first]
        dividing: Collection[Hashable] = ()
        if is_menu:
            # A menu is cut at the elements that the original has, so formatting cannot be added with one of those.
            dividing = self.guesses.setdefault(f"{address} items", {it.name for it in run if isinstance(it, Markup)})
            usable = Emphasis(sum(emphasis for emphasis, name in ELEMENTS.items() if name not in dividing))
            place = place._replace(formatting=place.formatting & usable)
        cuts = self._cuts(run, dividing) if is_menu or self.is_xml else set()
        previous = 0
        for number, at in enumerate([*sorted(cuts), len(run)]):
            cut = run[at] if at < len(run) else None
            here = f"{address}.{number}" if cuts else address
            inline = Inline(run[previous:at] if preformatted else trimmed(run[previous:at]))
            stop = cut.native.start if isinstance(cut, Markup) else end
            write = partial(self._write, here, inline, start, stop, preformatted)
            if first and not number and lacks_value(self.tokens[first - 1]):
                write = partial(self._write_option, first, last, write)
            yield from inline.slots(here, self.guesses, write, place=place)
            if isinstance(cut, Markup):
                yield from cut.inner(f"{here}+") if cut.inner else ()
                previous, start = at + 1, cut.native.stop

    def _cuts(self, run: list[Item], dividing: Collection[Hashable]) -> set[int]:
        """Return where a run is cut into units: at a menu's items, and in XML at a tag whose partner is elsewhere."""
        pairs = partners(run)
        cuts: set[int] = set()
        inside_until = -1
        for at, item in enumerate(run):
            if isinstance(item, Markup) and item.kind in (TagKind.OPEN, TagKind.CLOSE):
                if item.name in dividing or (at not in pairs and at > inside_until):
                    cuts.add(at)
                inside_until = max(inside_until, pairs.get(at, -1))
        return cuts

    def _text_items(self, token: Token, preformatted: bool) -> Iterator[Item]:
        if token.name == "#cdata":
            yield _SPACE.sub(" ", self.text[token.start : token.end].removeprefix("<![CDATA[").removesuffix("]]>"))
            return
        kept = [
            (TagKind.BREAK, "line break" if found[0].strip(" \t") else "tab", *found.span())
            for found in (_LAYOUT.finditer(self.text, token.start, token.end) if preformatted else ())
        ]
        if self.is_xml:
            references = _REFERENCE.finditer(self.text, token.start, token.end)
            kept += [(TagKind.CONTENT, "entity", *found.span()) for found in references if found[1] not in html5]
        # In a title or an attribute, where there are no tags, a template's code is still to be found.
        has_any = has_code(self.text[token.start : token.end])
        for found in compiled(template_code()).finditer(self.text, token.start, token.end) if has_any else ():
            name = name_of_code(found[0])
            kept.append((TagKind.CONTENT if name in ("#value", "#branch") else TagKind.ANCHOR, name, *found.span()))
        position = token.start
        for kind, name, start, end in sorted(kept, key=lambda each: each[2]):
            if start >= position:
                yield html.unescape(_SPACE.sub(" ", self.text[position:start]))
                yield Markup(kind, LABELS.get(name, name), slice(start, end), name)
                position = end
        yield html.unescape(_SPACE.sub(" ", self.text[position : token.end]))

    def _is_closed(self, token: Token) -> bool:
        last = self.tokens[token.last]
        return token.is_empty or (last.closes and last.name == token.name)

    def _before_block(self, at: int) -> int:
        """Return the token at which an inline element that is never closed is taken to end."""
        last = self.tokens[at].last
        return next((each - 1 for each in range(at + 1, last + 1) if self.tokens[each].name in BLOCKS), last)

    def _is_code_block(self, address: str, at: int) -> bool:
        if self.tokens[at].name not in PREFORMATTED or self.tokens[at].name == "textarea":
            return False
        if f"{address} code" not in self.guesses:
            self.guesses[f"{address} code"] = not is_prose(self.tokens[at : self.tokens[at].last + 1], self.text)
        self.code_blocks += self.guesses[f"{address} code"]
        return bool(self.guesses[f"{address} code"])

    def _translatable_inside(self, at: int, address: str) -> Iterator[Slot]:
        """Yield the units in an element that is left alone: those marked translate="yes", and a drawing's labels."""
        element = self.tokens[at]
        if element.name not in BLOCKS and not self._is_closed(element):
            return
        labels = ("text", "title", "desc") if element.name == "svg" and not is_untranslatable(element) else ()
        numbers = count(1)
        while (at := at + 1) <= element.last:
            token = self.tokens[at]
            if not token.closes and (token.get("translate") == "yes" or token.name in labels):
                yield from self._inside(at, f"{address}{next(numbers)}")
                at = token.last

    def _inside(self, at: int, address: str) -> Iterator[Slot]:
        token = self.tokens[at]
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise DragomanError("formats.html-too-deep", most=MAX_DEPTH)
        yield from self.attribute_slots(token, address)
        if token.name in BLOCKS or self._is_closed(token):
            yield from self.slots(f"{address}:", at + 1, token.last - self._is_closed(token))
        self._depth -= 1

    def _write(self, address: str, inline: Inline[slice], start: int, end: int, preformatted: bool, text: Text) -> None:
        text = self._with_code_in_order(address, inline, text)
        if not preformatted:
            raw = self.text[start:end]
            start, end = end - len(raw.lstrip(" \t\r\n\f")), start + len(raw.rstrip(" \t\r\n\f"))
        pieces: list[Piece] = []
        for part in text.parts():
            if isinstance(part, str):
                pieces.append(self._escaped(part))
                continue
            if part.is_added:
                pieces.append(inline.mark(part).as_element)
                continue
            native = inline.mark(part).native
            # A statement such as @else must not run into a word.
            is_word = self.text[native.start] in "@#"
            follows_word = is_word and text.plain[part.offset - 1 : part.offset].isalnum()
            meets_word = is_word and self.text[native.stop - 1].isalpha() and text.plain[part.offset :][:1].isalnum()
            pieces += (
                " " if follows_word else "",
                native,
                " " if meets_word else "",
                self._end_tags.get(native.start, ""),
            )
            # The line ends after <br> keep the source readable.
            if part.kind is TagKind.BREAK and (layout := _LAYOUT.match(self.text, native.stop, end)):
                pieces.append(slice(*layout.span()))
        self.splicer.replace(start, end, pieces)

    def _write_option(self, first: int, last: int, write: Callable[[Text], None], text: Text) -> None:
        """Write an option, and make its old wording its value, so that the form sends what it did."""
        words = "".join(
            self.text[token.start : token.end]
            if token.name
            else self._escaped_around_variables(self.text[token.start : token.end], '"')
            for token in self.tokens[first : last + 1]
            if token.name in ("", "#value", "#code", "#branch")
        )
        self.splicer.insert(self.tokens[first - 1].end - 1, f' value="{_SPACE.sub(" ", words).strip(" ")}"')
        write(text)

    def _write_attribute(self, address: str, inline: Inline[slice], attribute: Attribute, text: Text) -> None:
        quote = "'" if self.text[attribute.start] == "'" else '"'
        pieces = [
            self._escaped(part, quote) if isinstance(part, str) else inline.mark(part).native
            for part in self._with_code_in_order(address, inline, text).parts()
        ]
        self.splicer.replace(attribute.start, attribute.end, [quote, *pieces, quote])

    def _with_code_in_order(self, address: str, inline: Inline[slice], text: Text) -> Text:
        """Put a template's statements back in their order, as an endif before its if would not run."""
        found = [tag for tag in text.tags if inline.mark(tag).name in _STATEMENTS]
        ordered = sorted(found, key=lambda tag: tag.number)
        if found == ordered:
            return text
        self.faults.append(Fault(address, "code-order", Message("formats.code-order")))
        places = dict(zip(found, ordered, strict=True))
        return Text.of(places.get(part, part) if isinstance(part, Tag) else part for part in text.parts())

    def _escaped(self, plain: str, quote: str = "") -> str:
        def escape(words: str) -> str:
            if self.shows_entities:
                return re.sub(r"&(?=[#\w])|<(?=\S)", lambda found: html.escape(found[0]), words)
            words = html.escape(words, quote=False).replace("{%", "&#123;%").replace("{#", "&#123;#")
            return words if self.is_xml else words.replace("\u00a0", "&nbsp;")

        return self._escaped_around_variables(_SPACE.sub(" ", plain), quote, escape)

    def _escaped_around_variables(self, plain: str, quote: str, escape: Callable[[str], str] = str) -> str:
        """Escape a text, except the variables that the file has unescaped: {$user->name}."""
        variables = find_variables(plain) if _SPECIAL.search(plain) else []
        edges = [edge for each in variables if self._is_unescaped(each.text) for edge in each[:2]]
        entity = "&#39;" if quote == "'" else "&quot;"
        return "".join(
            plain[start:end] if at % 2 else escape(plain[start:end]).replace(quote or entity, entity)
            for at, (start, end) in enumerate(pairwise([0, *edges, len(plain)]))
        )

    def _is_unescaped(self, variable: str) -> bool:
        return _SPECIAL.search(variable) is not None and variable in self.text


def note_left_alone(document: Document, readers: Sequence[HtmlReader], code_blocks: int = 0) -> None:
    """Count what the readers skipped, once all units are read. Their later faults then go to the document."""
    for reader in readers:
        reader.faults = document.faults
    unoffered = sum(shows_unoffered_wording(each) for reader in readers for each in reader.tokens if each.attributes)
    document.skipped.count("formats.skipped-code", code_blocks + sum(reader.code_blocks for reader in readers))
    document.skipped.count("formats.skipped-form-values", sum(reader.sent for reader in readers))
    document.skipped.count("formats.skipped-script-texts", unoffered)
    document.skipped.count("formats.skipped-marked-passages", sum(reader.untranslatable for reader in readers))


def _is_blank(run: list[Item]) -> bool:
    return not any(item.strip() if isinstance(item, str) else item.inner for item in run)


def _is_menu(run: list[Item]) -> bool:
    """Tell whether it is a row of links, or of labels that only a style sheet sets apart, rather than a sentence."""
    pairs = partners(run)
    links, inside_until, is_glued, before = 0, -1, False, ""
    for at, item in enumerate(run):
        if isinstance(item, Markup):
            if item.name in ("a", "span", "label") and inside_until < at < pairs.get(at, -1):
                links, inside_until = links + (item.name != "span"), pairs[at]
            before = "" if item.kind is TagKind.BREAK else before
        elif at > inside_until and has_letters(item):
            return False
        elif item:
            is_glued, before = is_glued or (before.islower() and item[0].isupper()), item[-1]
    return links > 1 or is_glued
