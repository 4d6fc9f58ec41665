"""JSON, as programs keep their strings in it. Keys, numbers and layout stay as they are."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from dragoman.formats.document import Slot
from dragoman.formats.escaping import MessageSyntax, escaping, reporting_faults
from dragoman.formats.textual.html_reader import HtmlReader, note_left_alone
from dragoman.formats.textual.icu import IcuReader, MalformedIcuError
from dragoman.formats.textual.json_dialects import JsonDialect
from dragoman.formats.textual.json_members import JsonPath, Member, parse
from dragoman.formats.textual.splicing import Splicer, TextFile
from dragoman.formats.textual.strings import count_faults, native_string, tagged_string
from dragoman.formats.units import Translation, Unit
from dragoman.text.choices import CHOICE, PLURAL_FORMS, all_plural_forms, counts_by_form
from dragoman.text.tagged import Text
from dragoman.text.variables import COUNT
from dragoman.text.words import has_letters
from dragoman_models.languages import base_language, find_language

_BLOCK_END = re.compile(r"</(?:p|div|li|h[1-6]|t[dh]|blockquote|section|body)>", re.IGNORECASE)
_INLINE_END = re.compile(r"</(?:a|b|i|u|em|strong|span|code|sup|sub|small|kbd)>|<br ?/?>|<img ", re.IGNORECASE)
_LANGUAGE_TAG = re.compile(r"[a-z]{2,3}(?:[-_][A-Za-z]{2,4}){0,2}")
_DECLARATIONS = (("@@locale",), ("locale",), ("lang",), ("language",), ("culture",))
# Plural forms that have a key each: i18next's files_one and files_other, or "one" and "other" in an object.
_FORM = re.compile(rf"(?P<stem>|.*_)(?P<form>{'|'.join(PLURAL_FORMS)})", re.DOTALL)


class JsonStrings(TextFile):
    states_lengths = True

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        parsed = parse(self.file.text)
        self._members, self._dialect = parsed.strings, JsonDialect(parsed)
        # Rails and its like put all strings under the code of their language.
        tops = [each for each in (*parsed.containers, *parsed.strings) if len(each.path) == 1]
        self._root = tops[0] if len(tops) == 1 and not tops[0].string else None
        self._splicers: list[tuple[Member, Splicer]] = []
        self._added: dict[JsonPath, tuple[Member, Splicer]] = {}  # plural forms, each to go before the general one
        self._written: set[JsonPath] = set()
        self._readers: list[HtmlReader] = []
        self.source_language = find_language(self._dialect.strings.get(("@@locale",), ""))

    def slots(self, target_language: str | None) -> Iterator[Slot]:
        if "added" not in self.guesses:
            self._dialect.refuse_if_unsafe()
        # A result is read back under the original's addresses, which the keys that it gained must not move.
        gained = self.guesses.setdefault("added", set())
        strings, left = self._dialect.strings, 0
        for number, member in enumerate((each for each in self._members if each.path not in gained), 1):
            if self._dialect.is_metadata(member.path) or not member.string.strip():
                continue
            kind = self.guesses.setdefault(
                str(number), "data" if self._dialect.is_data(member) else _kind_of(member.string)
            )
            if kind == "data":
                left += has_letters(member.string)
                continue
            for path in _keys_to_add(member.path, strings, target_language) if target_language else ():
                if path in gained or path not in strings:
                    yield from self._new_form(f"{number}={path[-1]}", path, member, kind, target_language)
            self._splicers.append((member, splicer := Splicer(member.string)))
            yield from self._slots(str(number), member.path, splicer, kind, target_language)
        self.skipped.count("formats.skipped-identifiers", left)
        note_left_alone(self, self._readers)

    def save(self, source_language: str, target_language: str) -> bytes:
        def is_the_source(tag: str) -> bool:
            return bool(_LANGUAGE_TAG.fullmatch(tag)) and re.split("[-_]", tag)[0] == base_language(source_language)

        for member, splicer in self._splicers:
            if splicer.edits:
                self.file.replace(member.start, member.end, [self._spelled(member, splicer.result())])
        for member in self._members:
            if member.path == ("@@locale",):
                self.file.replace(member.start, member.end, [json.dumps(target_language.replace("-", "_"))])
            elif member.path in _DECLARATIONS and is_the_source(member.string):
                self.file.replace(member.start, member.end, [json.dumps(target_language)])
        renamed: JsonPath = ()
        if self._root and is_the_source(self._root.path[0]):
            self.file.replace(self._root.key.start, self._root.key.stop, [json.dumps(target_language)])
            renamed = (target_language,)
        for path, (general, splicer) in self._added.items():
            if path in self._written:
                self._insert(path[-1], self._spelled(general, splicer.result()), general)
                self.guesses["added"].add(renamed + path[len(renamed) :])
        return super().save(source_language, target_language)

    def _new_form(
        self, address: str, path: JsonPath, general: Member, kind: str, language: str | None
    ) -> Iterator[Slot]:
        """Yield the units of a plural form that the file lacks. It starts as the general one."""
        string = self._dialect.strings.get(path) or self.guesses.setdefault(address, general.string)
        self._added[path] = general, (splicer := Splicer(string))
        for slot in self._slots(address, path, splicer, kind, language):

            def write(translation: Translation, slot: Slot = slot) -> None:
                slot.write(translation)
                self._written.add(path)

            yield replace(slot, write=write)

    def _slots(self, address: str, path: JsonPath, splicer: Splicer, kind: str, language: str | None) -> Iterator[Slot]:
        dialect = self._dialect
        key, notes, syntaxes = ".".join(path), dialect.notes(path), dialect.syntaxes
        counts = _counts_of(path, dialect.strings, language) if language else []
        if kind == "choices":
            try:
                for slot in IcuReader(splicer, self.guesses, key, notes, language).slots(address):
                    yield escaping(self, slot, (syntaxes & {MessageSyntax.PERHAPS_ICU}) | {MessageSyntax.VERBATIM})
            except MalformedIcuError as error:
                self.skipped.add(error.message)
        elif kind in ("blocks", "inline"):
            self._readers.append(reader := HtmlReader.whole(splicer, self.guesses))
            # The components of FormatJS, i18next and Vue take such tags, but show an entity as it is written.
            is_message = bool(syntaxes - {MessageSyntax.CHROME}) or "{{" in splicer.text
            reader.shows_entities = kind == "inline" and is_message and not re.search(r"&#?\w+;", splicer.text)
            for slot in reader.slots(f"{address}:", preformatted=kind == "inline"):
                yield escaping(self, replace(slot, unit=replace(slot.unit, key=key, notes=notes)), syntaxes)
        else:
            source = tagged_string(splicer.text, self.guesses.setdefault("dollars", dialect.has_dollar_arguments))
            unit = Unit(address, source, key, notes=notes, max_length=dialect.max_length(path))
            slot = escaping(self, Slot(unit, partial(_write, splicer), native_string), syntaxes)
            if counts:
                general = Text(dialect.strings[_general_form(path)])
                slot = reporting_faults(self, slot, partial(count_faults, address, general, counts))
            yield slot

    def _spelled(self, member: Member, string: str) -> str:
        written = json.dumps(string, ensure_ascii=False)
        return written.replace("</", "<\\/") if "<\\/" in self.file.text[member.start : member.end] else written

    def _insert(self, key: str, value: str, before: Member) -> None:
        text, at = self.file.text, before.key.start
        ahead = text[max(0, at - 400) : at]
        member = f"{json.dumps(key, ensure_ascii=False)}{text[before.key.stop : before.start]}{value}"
        self.file.insert(at, f"{member},{ahead[len(ahead.rstrip()) :]}")


def _write(splicer: Splicer, translation: Translation) -> None:
    if (string := native_string(translation.text)) != splicer.text:
        splicer.replace(0, len(splicer.text), [string])


def _kind_of(string: str) -> str:
    if CHOICE.search(string):
        return "choices"
    if _BLOCK_END.search(string):
        return "blocks"
    return "inline" if _INLINE_END.search(string) else "plain"


def _general_form(path: JsonPath) -> JsonPath:
    """Return the path of the form "other" that belongs to this one."""
    found = _FORM.fullmatch(path[-1])
    return (*path[:-1], f"{found['stem']}other") if found else path


def _keys_to_add(path: JsonPath, strings: Mapping[JsonPath, str], language: str) -> list[JsonPath]:
    """Return the forms that the language has beside this general one. Without them a program shows the source."""
    if path and path[-1].endswith("_plural") and (*path[:-1], name := path[-1].removesuffix("_plural")) in strings:
        # Before version 21, i18next numbers the forms of a language that has more or fewer than two.
        forms = len(counts_by_form(language))
        return [(*path[:-1], f"{name}_{number}") for number in range(forms if forms != 2 else 0)]
    if (stem := _stem(path, strings)) is None or _general_form(path) != path:
        return []
    ordinal = stem.endswith("_ordinal_")
    forms_needed = all_plural_forms(language, ordinal) if stem else counts_by_form(language)
    return [(*path[:-1], stem + form) for form in forms_needed if form != "other"]


def _counts_of(path: JsonPath, strings: Mapping[JsonPath, str], language: str) -> list[int]:
    """Return the numbers for which this string is shown; none if it is no plural form."""
    if (stem := _stem(path, strings)) is None:
        return []
    return counts_by_form(language, stem.endswith("_ordinal_")).get(path[-1].removeprefix(stem), [])


def _stem(path: JsonPath, strings: Mapping[JsonPath, str]) -> str | None:
    """Return a plural key without its form, or None: gender_other has neither a form for one nor a count."""
    found = _FORM.fullmatch(path[-1]) if path else None
    if not found or (general := strings.get(_general_form(path))) is None:
        return None
    return found["stem"] if (*path[:-1], f"{found['stem']}one") in strings or COUNT.search(general) else None
