"""A whole HTML or XHTML page: its units, and the language, direction and encoding that it declares."""

import re
from collections.abc import Iterator

from dragoman.formats.document import Document, Slot
from dragoman.formats.places import UnitPlace
from dragoman.formats.textual.html_reader import HtmlReader, note_left_alone
from dragoman.formats.textual.html_templates import has_code, template_code
from dragoman.formats.textual.html_tokens import Token
from dragoman.formats.textual.splicing import TextFile
from dragoman.text.emphasis import ANY_EMPHASIS
from dragoman_models.languages import base_language, find_language, is_right_to_left

_DECLARATION = re.compile(r"""\s*<\?xml(?:[^>]*?encoding=["']([^"']*))?""")
_CHARSET = re.compile(r"""charset\s*=\s*([\w.:-]*)""", re.IGNORECASE)
_EXAMPLE = re.compile(r"<(pre|code|script|style|textarea)\b.*?(?:</\1|\Z)", re.IGNORECASE | re.DOTALL)
_LANGUAGE_ATTRIBUTES = ("lang", "xml:lang")


class WebPage(TextFile):
    def __init__(self, data: bytes, book: Document | None = None) -> None:
        """A page of a `book` is always XHTML, and is read back with the book's guesses."""
        super().__init__(data)
        self.guesses = book.guesses if book else self.guesses
        self._is_xml = bool(book or _DECLARATION.match(self.file.text))
        # What a book or a page shows as an example of code says nothing about the page.
        code = "" if book else template_code(_EXAMPLE.sub("", self.file.text))
        is_xhtml = self._is_xml or "/1999/xhtml" in self.file.text[:2000]
        self.reader = HtmlReader.whole(self.file, self.guesses, is_xhtml, code)
        self.reader.within = UnitPlace(formatting=ANY_EMPHASIS)
        tags = [token for token in self.reader.tokens if token.name and not token.closes]
        self._root, self._head, self._body = (
            next((token for token in tags if token.name == name), None) for name in ("html", "head", "body")
        )
        # Nothing may be put before a template's code, and the page that includes a part has the declarations.
        self._is_part = not self._root and any(
            token.name in ("#code", "#value")
            or (token.name != "#cdata" and has_code(text) and text[:5] != "<?xml")
            or text.startswith("---")
            for token in self.reader.tokens
            if (text := self.file.text[token.start : token.end])
        )
        self._metas = [token for token in tags if token.name == "meta"]
        declared = [tag.get(name) for tag in (self._body, self._root) if tag for name in _LANGUAGE_ATTRIBUTES]
        declared += [meta.get("content") for meta in self._metas if meta.get("http-equiv") == "content-language"]
        self.source_language = next(filter(None, map(find_language, filter(None, declared))), None)

    def slots(self, target_language: str | None) -> Iterator[Slot]:
        yield from self.reader.slots("")
        note_left_alone(self, [self.reader])

    def save(self, source_language: str, target_language: str) -> bytes:
        self._set_language(source_language, target_language)
        self._declare_encoding()
        return self.file.encoded()

    def _set_language(self, source_language: str, target_language: str) -> None:
        old, new = ("rtl" if is_right_to_left(each) else "ltr" for each in (source_language, target_language))
        replaced = {base_language(each) for each in (source_language, self.source_language or source_language)}
        for token in self.reader.translated:
            if token is not self._root:
                for name in _LANGUAGE_ATTRIBUTES:
                    if base_language(token.get(name).replace("_", "-")) in replaced:
                        self._set(token, name, target_language)
                if token.get("dir") == old != new:
                    self._set(token, "dir", new)
                if token.get("http-equiv") == "content-language":
                    self._set(token, "content", target_language)
        if self._root:
            present = [name for name in _LANGUAGE_ATTRIBUTES if name in self._root.attributes]
            for name in present or ["xml:lang" if self._is_xml else "lang"]:
                self._set(self._root, name, target_language)
            if (self._root.get("dir") or "ltr") != new:
                self._set(self._root, "dir", new)
        elif not (self._is_xml or self._is_part) and (self._head or self._body or self._top() or new == "rtl"):
            direction = ' dir="rtl"' if new == "rtl" else ""
            self.file.insert(self._top(), f'<html lang="{target_language}"{direction}>')

    def _declare_encoding(self) -> None:
        name = self.file.encoding.removesuffix("-le").removesuffix("-be")
        spans = [found.span(1)] if (found := _DECLARATION.match(self.file.text)) and found[1] is not None else []
        for meta in self._metas:
            if charset := meta.attributes.get("charset"):
                start = self.file.text.index(charset.raw, charset.start)
                spans.append((start, start + len(charset.raw)))
            elif meta.get("http-equiv") and (found := _CHARSET.search(self.file.text, meta.start, meta.end)):
                spans.append(found.span(1))
        for start, end in spans:
            if self.file.text[start:end].lower() != name and not has_code(self.file.text[start : end + 2]):
                self.file.replace(start, end, [name])
        parent = self._head or self._root
        is_declared = spans or self.file.mark or self._is_xml or (self._is_part and not parent)
        if not is_declared and not self.file.result().isascii():
            ending = "/>" if self.reader.is_xml else ">"
            self.file.insert(parent.end if parent else self._top(), f'<meta charset="{name}"{ending}')

    def _top(self) -> int:
        """Return the position after the document type, before which nothing may stand."""
        others = (token for token in self.reader.tokens if token.name == "#other")
        doctypes = (token for token in others if self.file.text[token.start : token.start + 9].lower() == "<!doctype")
        return next((token.end for token in doctypes), 0)

    def _set(self, token: Token, name: str, value: str) -> None:
        if (attribute := token.attributes.get(name)) is None:
            ending = "/>" if token.is_empty and self.file.text[token.end - 2] == "/" else ">"
            self.file.insert(token.end - len(ending), f' {name}="{value}"')
        elif has_code(attribute.raw):
            return
        elif attribute.raw:
            start = self.file.text.index(attribute.raw, attribute.start)
            self.file.replace(start, start + len(attribute.raw), [value])
        else:
            equals = "" if attribute.end > attribute.start or self.file.text[attribute.start - 1] == "=" else "="
            self.file.replace(attribute.start, attribute.end, [f'{equals}"{value}"'])
