"""Gettext's PO and POT files. Each plural form of the target language is a unit, and drafts are marked fuzzy."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from gettext import c2py

from babel.messages.plurals import get_plural

from dragoman.formats.document import Fault, Slot
from dragoman.formats.escaping import MessageSyntax, escaping, reporting_faults
from dragoman.formats.textual.po_entries import PoEntry, read_entries, string_lines
from dragoman.formats.textual.splicing import TextFile
from dragoman.formats.textual.strings import count_faults, native_string, plural_source, tagged_string
from dragoman.formats.units import Origin, Status, Translation, Unit
from dragoman.text.placeholders import find_variables
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_models.languages import find_language, locale_of, same_language

_PLURAL_FORMS = re.compile(r"nplurals\s*=\s*([1-9])\s*;\s*plural\s*=([^;]+)")
_MAX_LENGTH = re.compile(r"max-length:(\d{1,9})")
# The formatter that will read a translation, by the entry's flag.
_SYNTAXES = {
    f"{name}-format": syntax
    for syntax, names in {
        MessageSyntax.PRINTF: "c objc python java-printf javascript php perl ruby awk lua tcl go d modula2 ocaml boost "
        "object-pascal elisp librep smalltalk ycp gcc-internal gfc-internal",
        MessageSyntax.BRACES: "python-brace csharp c++ rust",
        MessageSyntax.JAVA: "java",
        MessageSyntax.ICU: "icu icu-message",
        MessageSyntax.LISP: "lisp scheme",
        MessageSyntax.VERBATIM: "perl-brace no-c no-python no-php",
    }.items()
    for name in names.split()
}
# What msgfmt refuses in these formats, and no escape can mend.
_REFUSED = {
    "python-format": (r"%\d+\$", "formats.numbered-variables"),
    "lua-format": (r"%\d+\$", "formats.numbered-variables"),
    "sh-format": (r"\$(?![A-Za-z_{])", "formats.dollar-in-shell"),
}


class PoFile(TextFile):
    bilingual = True
    holds_comments = True
    states_lengths = True

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        # Gettext reads neither UTF-16 nor a byte-order mark.
        self.file.mark, self.file.encoding = b"", "utf-8"
        self._entries = read_entries(self.file.text)
        self._header = next((entry for entry in self._entries if entry.is_header), None)
        self._written: dict[int, dict[str, Translation]] = {}
        self.source_language = find_language(self._field("X-Source-Language"))
        self.target_language = find_language(self._field("Language"))

    def slots(self, target_language: str | None) -> Iterator[Slot]:
        counts = _counts_of_each_form(self._plural_forms(target_language))
        for index, entry in enumerate(entry for entry in self._entries if not entry.is_header):
            if "msgid_plural" not in entry.strings:
                yield from self._slot(str(index + 1), entry, "msgstr", entry.strings["msgid"], [])
                continue
            for form, numbers in enumerate(counts):
                singular, plural = entry.strings["msgid"], entry.strings["msgid_plural"]
                source = plural_source(singular, plural, numbers) if len(counts) > 1 else plural
                yield from self._slot(f"{index + 1}[{form}]", entry, f"msgstr[{form}]", source, numbers)

    def save(self, source_language: str, target_language: str) -> bytes:
        plural_forms = self._plural_forms(target_language)
        self._write_header(target_language, plural_forms)
        forms = [f"msgstr[{form}]" for form in range(len(_counts_of_each_form(plural_forms)))]
        for entry in self._entries:
            keywords = forms if "msgid_plural" in entry.strings else ["msgstr"]
            written = self._written.get(entry.start, {})
            has_its_forms = keywords == [keyword for keyword in entry.strings if keyword.startswith("msgstr")]
            if written or not (has_its_forms or _is_translated(entry)) or (has_its_forms and _is_badly_framed(entry)):
                self._rewrite(entry, keywords, written)
        return super().save(source_language, target_language)

    def _slot(self, address: str, entry: PoEntry, keyword: str, source: str, counts: list[int]) -> Iterator[Slot]:
        note = f"Plural form for {', '.join(map(str, counts[:5]))}" if counts else ""
        if len(counts) > 5:
            note += " and so on"
        target = entry.strings.get(keyword, "")
        status = Status.NEW
        if target:
            status = Status.DRAFT if "fuzzy" in entry.flags else Status.CONFIRMED
        context = entry.strings.get("msgctxt", "")
        comments = (comment.lstrip("#.").strip() for comment in entry.comments if comment[1:2] in " .")
        limit = next(filter(None, map(_MAX_LENGTH.fullmatch, entry.flags)), None)
        unit = Unit(
            address,
            tagged_string(source.strip("\n")),
            key=context + keyword.removeprefix("msgstr"),
            fixed=True,
            target=tagged_string(target.strip("\n")) if target else None,
            status=Status.LOCKED if "read-only" in entry.flags else status,
            origin=Origin.FILE if target else Origin.NONE,
            notes=tuple(each for each in (f"Context: {context}" if context else "", *comments, note) if each),
            max_length=int(limit[1]) if limit else None,
        )
        if source.strip():
            slot = Slot(unit, partial(self._write, entry, keyword, unit), lambda text: native_string(text).strip("\n"))
            flags = entry.flags
            slot = escaping(self, slot, _declared_syntaxes(flags))
            yield (
                reporting_faults(self, slot, partial(_format_faults, unit, flags, counts)) if flags or counts else slot
            )

    def _write(self, entry: PoEntry, keyword: str, unit: Unit, translation: Translation) -> None:
        if (translation.text, translation.status, translation.comments) != (unit.target, unit.status, ()):
            self._written.setdefault(entry.start, {})[keyword] = translation

    def _rewrite(self, entry: PoEntry, keywords: list[str], written: dict[str, Translation]) -> None:
        source = entry.strings["msgid"]
        # Gettext refuses a translation that does not begin and end with a line feed where its source does.
        before, after = source.removesuffix(source.lstrip("\n")), source.removeprefix(source.rstrip("\n"))
        values = {keyword: entry.strings.get(keyword, "") for keyword in keywords}
        values |= {keyword: native_string(translation.text) for keyword, translation in written.items()}
        values = {keyword: value.strip("\n") for keyword, value in values.items()}
        values = {keyword: before + words + after if words else "" for keyword, words in values.items()}
        lines = [line for keyword, value in values.items() for line in string_lines(keyword, value)]
        self.file.replace(entry.targets, entry.end, [self.file.line_end.join(lines)])
        is_fuzzy = any(translation.status in (Status.NEW, Status.DRAFT) for translation in written.values())
        is_fuzzy |= "fuzzy" in entry.flags and written.keys() != values.keys()
        # A plural entry with a form missing would show an empty message.
        is_fuzzy |= any(values.values()) and not all(values.values())
        remarks = (
            line for translation in written.values() for each in translation.comments for line in each.text.splitlines()
        )
        self._rewrite_comments(entry, is_fuzzy, [f"# {line}" for line in remarks])

    def _rewrite_comments(self, entry: PoEntry, is_fuzzy: bool, remarks: list[str]) -> None:
        if not remarks and is_fuzzy == ("fuzzy" in entry.flags):
            return
        flags = (["fuzzy"] if is_fuzzy else []) + [flag for flag in entry.flags if flag != "fuzzy"]
        lines = [remark for remark in remarks if remark not in entry.comments]
        lines += [comment for comment in entry.comments if not comment.startswith(("#,", "#|"))]
        lines += [f"#, {', '.join(flags)}"] if flags else []
        lines += [comment for comment in entry.comments if comment.startswith("#|") and is_fuzzy]
        self.file.replace(entry.start, entry.body, [line + self.file.line_end for line in lines])

    def _write_header(self, language: str, plural_forms: str) -> None:
        old = self._header.strings.get("msgstr", "") if self._header else ""
        fields = {"Content-Type": "text/plain; charset=UTF-8", "Plural-Forms": plural_forms}
        fields["Content-Transfer-Encoding"] = "8bit"
        if self.target_language != language:
            fields["Language"] = language.replace("-", "_")
        new = old if old.endswith("\n") or not old else f"{old}\n"
        for name, value in fields.items():
            if self._field(name).lower() != value.lower():
                new, count = re.subn(rf"(?im)^{name}:.*", f"{name}: {value}".replace("\\", r"\\"), new)
                new += "" if count else f"{name}: {value}\n"
        lines = self.file.line_end.join(string_lines("msgstr", new))
        if self._header is None:
            self.file.insert(0, self.file.line_end.join(['msgid ""', lines, "", ""]))
        elif new != old:
            self.file.replace(self._header.targets, self._header.end, [lines])
            self._rewrite_comments(self._header, False, [])

    def _field(self, name: str) -> str:
        found = re.search(rf"(?im)^{name}:(.*)", self._header.strings.get("msgstr", "")) if self._header else None
        return found[1].strip() if found else ""

    def _plural_forms(self, language: str | None) -> str:
        """Return the file's own rule if it is for this language or translations rest on it, else the usual one."""
        own = self._field("Plural-Forms")
        language = language or self.target_language
        is_in_use = any("msgid_plural" in entry.strings and _is_translated(entry) for entry in self._entries)
        is_its_language = self.target_language and language and same_language(language, self.target_language)
        if _PLURAL_FORMS.match(own) and (is_in_use or is_its_language):
            return own
        return _usual_plural_forms(language or "en")


def _usual_plural_forms(language: str) -> str:
    """Return the language's rule, without the form for millions that CLDR has and gettext's table lacks."""
    rule = str(get_plural(locale_of(language)))
    counts = _counts_of_each_form(rule)
    if len(counts) == 3 and not all(counts):
        return "nplurals=2; plural=(n > 1);" if 0 in counts[0] else "nplurals=2; plural=(n != 1);"
    return rule


def _is_translated(entry: PoEntry) -> bool:
    return any(value for keyword, value in entry.strings.items() if keyword.startswith("msgstr"))


def _is_badly_framed(entry: PoEntry) -> bool:
    """Tell whether a translation differs from its source in having a line feed at its beginning or its end."""
    strings = (value for keyword, value in entry.strings.items() if value and keyword.startswith("msgstr"))
    frames = {(each[:1] == "\n", each[-1:] == "\n") for each in (entry.strings["msgid"], *strings)}
    return len(frames) > 1 and not entry.is_header


def _counts_of_each_form(plural_forms: str) -> list[list[int]]:
    with suppress(ValueError, ArithmeticError):
        if found := _PLURAL_FORMS.match(plural_forms):
            forms = list(map(c2py(found[2].strip()), range(200)))
            return [[count for count, form in enumerate(forms) if form == wanted] for wanted in range(int(found[1]))]
    raise DragomanError("formats.po-bad-plural-rule", rule=plural_forms[:80])


def _declared_syntaxes(flags: list[str]) -> set[MessageSyntax]:
    found = {_SYNTAXES[flag] for flag in flags if flag in _SYNTAXES}
    return found - {MessageSyntax.VERBATIM} or found


def _format_faults(unit: Unit, flags: list[str], counts: list[int], target: Text) -> Iterator[Fault]:
    """Yield what the entry's formatter would refuse in the target.

    `counts` are the numbers that take this plural form.
    """
    for pattern, code in (_REFUSED[flag] for flag in flags if flag in _REFUSED):
        if re.search(pattern, target.plain) and not re.search(pattern, unit.source.plain):
            yield Fault(unit.address, "not-formattable", Message(code))
    yield from count_faults(unit.address, unit.source, counts, target)
    if counts and "python-format" in flags:
        wanted, found = (
            [each.text for each in find_variables(text.plain) if each.text[:2] != "%("]
            for text in (unit.source, target)
        )
        if len(found) < len(wanted):
            yield Fault(unit.address, "not-formattable", Message("formats.plural-needs-variables", variables=wanted))
