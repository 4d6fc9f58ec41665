"""Writing a translation so that the formatter which reads the message shows it as it was typed.

French l'{item} is l{item} to ICU, and "50 % de" takes an argument in printf. What is escaped already stays as it is.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from dragoman.formats.document import Document, Fault, Slot
from dragoman.formats.units import Status, Translation
from dragoman.text.choices import read_choices
from dragoman.text.placeholders import PlaceholderKind, find_placeholders, find_variables, without_placeholders
from dragoman.text.tagged import Part, Tag, TagKind, Text
from dragoman.text.variables import is_date_format, is_printf
from dragoman_messages.message import Message


class MessageSyntax(Enum):
    """The formatter that reads a program's message at run time."""

    PRINTF = auto()
    BRACES = auto()  # Python's str.format, .NET, Rust and C++
    JAVA = auto()  # MessageFormat, to which every apostrophe begins a quotation
    ICU = auto()  # to which one does so only before syntax
    PERHAPS_ICU = auto()  # the file does not say, so the result must be right whether it is or not
    VUE = auto()
    CHROME = auto()
    LISP = auto()
    MARKUP = auto()
    VERBATIM = auto()  # it has no escapes, whatever it looks like


class _Edit(NamedTuple):
    start: int
    end: int
    new: str


_SIGN_OF_SYNTAX = re.compile(r"[%{]|</")
_TYPED_ARGUMENT = re.compile(r"(?<!\{)\{\s*(\w+)\s*,\s*(?:plural|select|selectordinal|choice|number|date|time)\s*[,}]")
_ARGUMENT = re.compile(r"(?<![{$%#])\{\s*(\w+)\s*[,}]")
_CLOSED_ELEMENT = re.compile(r"</(?:a|b|big|i|u|s|em|strong|span|code|tt|sup|sub|small|p|div|li|h[1-6]|font)>")
_BARE_MARKUP = re.compile(r"&(?!#?\w+;)|<(?![/!]?[A-Za-z])")
_OF_A_DOCUMENT = re.compile(r"x-dragoman|\.(?:doc|ppt|xls|od[tsp]|idml|pdf|rtf|mif|dita|epub|md\b|srt|vtt|txt)")
_ESCAPES = re.compile(r"&amp;|&lt;|['’‘{}%$~@|&<]")


def declared_by_origin(datatype: str, name: str, source: Text) -> set[MessageSyntax]:
    """Return the syntaxes of a string in XLIFF, told by the type and name of the file that it came from."""
    origin = f"{datatype} {name}".lower()
    if _OF_A_DOCUMENT.search(origin):
        return {MessageSyntax.VERBATIM}
    # A string without arguments is shown as it is.
    if not any(name.isdigit() for name in _ARGUMENT.findall(_spelled(source))):
        return set()
    if re.search(r"java(?:property|list)|\.properties\b", origin):
        return {MessageSyntax.JAVA}
    return {MessageSyntax.BRACES} if re.search(r"\bres[xw]\b", origin) else set()


def syntaxes_of(source: Text, declared: Collection[MessageSyntax] = ()) -> set[MessageSyntax]:
    """Return the syntaxes that the file declares, and those that the source's variables and escapes show."""
    found, plain = set(declared), _spelled(source)
    if MessageSyntax.VERBATIM in found or not _SIGN_OF_SYNTAX.search(plain):
        return found
    names, typed = _ARGUMENT.findall(plain), _TYPED_ARGUMENT.search(plain)
    if names and not found:
        if all(map(str.isdigit, names)) and (typed or "''" in plain) and "'" not in plain.replace("''", ""):
            found.add(MessageSyntax.JAVA)
        elif typed or "''" in plain:
            found.add(MessageSyntax.ICU)
        elif "'{" not in plain:
            found.add(MessageSyntax.PERHAPS_ICU)
    if MessageSyntax.ICU in found:
        return found
    variables, prose = [each.text for each in find_variables(plain)], without_placeholders(plain)
    if (any(map(is_printf, variables)) or is_date_format(variables)) and "%" not in prose:
        found.add(MessageSyntax.PRINTF)
    if _CLOSED_ELEMENT.search(plain) and not _BARE_MARKUP.search(prose):
        found.add(MessageSyntax.MARKUP)
    return found


def escaped(target: Text, source: Text, syntaxes: Collection[MessageSyntax]) -> Text:
    """Return the target with every character escaped that these formatters would misread."""
    for syntax, rule in _RULES.items():
        if syntax in syntaxes:
            target = _edited(target, list(rule(_spelled(target), _spelled(source))))
    return target


def escaping(document: Document, slot: Slot, declared: Collection[MessageSyntax] = ()) -> Slot:
    """Wrap a slot so that it escapes what it writes. A translation that came with the file is only reported."""
    unit = slot.unit
    is_plain = MessageSyntax.VERBATIM in declared or not (declared or _SIGN_OF_SYNTAX.search(_spelled(unit.source)))
    if document.bilingual and is_plain:
        return slot

    def faults(target: Text) -> Iterator[Fault]:
        syntaxes = syntaxes_of(unit.source, declared) if target == unit.target else set()
        if (right := escaped(target, unit.source, syntaxes)) != target:
            is_sure = escaped(target, unit.source, syntaxes - {MessageSyntax.PERHAPS_ICU}) != target
            message = Message("formats.will-be-misread" if is_sure else "formats.may-be-misread", escaped=right)
            yield Fault(unit.address, "unescaped", message, is_sure)

    def write(translation: Translation) -> None:
        text = translation.text
        if text != (unit.target if document.bilingual else unit.source):
            syntaxes = syntaxes_of(unit.source, declared)
            if translation.origin.is_machine and _may_be_java(unit.source, syntaxes):
                text = Text(re.sub(r"(?<=\w)'(?=\w)", "’", text.plain), text.tags)
            text = escaped(text, unit.source, syntaxes)
        slot.write(replace(translation, text=text))

    return reporting_faults(document, Slot(unit, write, lambda text: slot.appearance(without_escapes(text))), faults)


def without_escapes(text: Text) -> Text:
    """Drop the characters that escaping may change. The appearance of a slot that escapes is given only the rest."""
    parts = (_ESCAPES.sub("", part) if isinstance(part, str) else part for part in text.parts())
    return Text.of(parts) if _ESCAPES.search(text.plain) else text


def reporting_faults(document: Document, slot: Slot, judge: Callable[[Text], Iterable[Fault]]) -> Slot:
    """Wrap a slot so that it reports the faults of the translation that it writes, or else of the one it has."""
    unit = slot.unit
    earlier = list(judge(unit.target)) if unit.target and unit.status is not Status.LOCKED else []
    document.faults += earlier

    def write(translation: Translation) -> None:
        slot.write(translation)
        while earlier:
            document.faults.remove(earlier.pop())
        document.faults += judge(translation.text) if translation.text.plain.strip() else ()

    return replace(slot, write=write)


def _may_be_java(source: Text, syntaxes: Collection[MessageSyntax]) -> bool:
    """Tell whether {0} may be Java's, which drops a straight apostrophe, or .NET's, which shows a doubled one."""
    return MessageSyntax.PERHAPS_ICU in syntaxes and "{0}" in (plain := _spelled(source)) and "'" not in plain


def _spelling(part: Part) -> str:
    """Return a part as the formatter sees it. A tag may stand for a variable, which its label then shows."""
    if isinstance(part, str):
        return part
    if part.kind is TagKind.BREAK:
        return "\n"
    return part.label if part.label[:1] in ("{", "%") and find_variables(part.label) else "\ufffc"


def _spelled(text: Text) -> str:
    return "".join(map(_spelling, text.parts())) if text.tags else text.plain


def _edited(text: Text, edits: list[_Edit]) -> Text:
    """Apply edits, which are in order and have the offsets of `_spelled(text)`."""
    parts: list[Part] = []
    offset, waiting = 0, edits[::-1]
    for part in text.parts() if edits else ():
        end, position = offset + len(_spelling(part)), 0
        while waiting and waiting[-1].start < end:
            edit = waiting.pop()
            if not isinstance(part, Tag):
                parts += part[position : edit.start - offset], edit.new
                position = edit.end - offset
        parts.append(part if isinstance(part, Tag) else part[position:])
        offset = end
    return Text.of(parts) if edits else text


def _masked(target: str, source: str) -> str:
    """Blank out the target's variables and choice syntax: with U+0001 those in braces, and with U+0002 the rest."""
    kept = [each[:2] for each in find_placeholders(target) if each.kind is PlaceholderKind.VARIABLE]
    kept += read_choices(target).syntax
    # What the source has in braces is syntax, even of a kind that is not known here.
    known = {each for each in re.findall(r"\{[^{}]+\}", source) if f"'{each}'" not in source}
    kept += [found.span() for found in re.finditer(r"\{[^{}]+\}", target) if found[0] in known]
    characters = list(target)
    for start, end in kept:
        characters[start:end] = ["\1" if target[start] in "{}#" else "\2"] * (end - start)
    return "".join(characters)


def _doubling(sign: str) -> Callable[[str, str], Iterator[_Edit]]:
    pattern = re.compile(rf"({sign})\1?")

    def lone(text: str, source: str) -> list[int]:
        found = pattern.finditer(_masked(text, source)) if pattern.search(text) else ()
        return [each.start() for each in found if len(each[0]) == 1]

    def edits(target: str, source: str) -> Iterator[_Edit]:
        # Where the source has it alone, it is syntax that is not known here, or is not read as syntax after all.
        alone = {source[at : at + 2] for at in lone(source, source)}
        for at in lone(target, source):
            if target[at : at + 2] not in alone:
                yield _Edit(at, at + 1, target[at] * 2)

    return edits


def _doubled_braces(target: str, source: str) -> Iterator[_Edit]:
    """Yield edits that double literal braces. Here {{name}} is no variable, and {{{name}}} is one in braces."""
    names = set(re.findall(r"(?<!\{)(?:\{\{)*\{([\w.\[\]]*)", source))
    is_complete = all(f"{{{name}" in target for name in names)
    for found in re.finditer(r"\{\{|\}\}|\{([\w.\[\]]*)(?:[!:,](?:[^{}]|\{\w*\})*)?\}|[{}]", target):
        is_words = is_complete and found[1] and found[1] not in names and not found[1].isdigit()
        if len(found[0]) == 1 or is_words:
            yield _Edit(*found.span(), found[0].replace("{", "{{").replace("}", "}}"))


def _quoting(lone_apostrophe: str) -> Callable[[str, str], Iterator[_Edit]]:
    pattern = re.compile(
        r"''|'[{}](?:[{}]|'')*'(?!')|(?P<quotation>'(?=[\x01{}])[^']+')|(?P<braces>[{}][{}']*)|" + lone_apostrophe
    )

    def edits(target: str, source: str) -> Iterator[_Edit]:
        masked, position = _masked(target, source), 0
        choices = read_choices(target)
        # Java reads a branch of a choice a second time if it has an argument, and no doubling suits both cases.
        is_read_twice = any(choice.syntax == "java" for choice in choices.found)
        while found := pattern.search(masked, position):
            start, position = found.span()
            if found["braces"]:
                if not choices.found:
                    yield _Edit(start, position, "'" + found[0].replace("'", "''") + "'")
            elif found[0] == "'" or (found["quotation"] and target[start:position] not in source.replace("''", "")):
                position = start + 1
                yield _Edit(start, position, "’" if is_read_twice else "''")

    return edits


def _curly_apostrophes(target: str, source: str) -> Iterator[_Edit]:
    """Yield edits that curl apostrophes, which no formatter reads as syntax. Only ICU would hide a doubled one."""
    for found in re.finditer(r"(?<![\w'])'(\{[^{}]*\}|\ufffc)'(?!')|(?<!')'(?=\{\w|\ufffc)", target):
        if found[1]:
            yield _Edit(found.start(), found.start() + 1, "‘")
        yield _Edit(found.end() - 1, found.end(), "’")


def _vue_literals(target: str, source: str) -> Iterator[_Edit]:
    for found in re.finditer(r"[@{}]" if "|" in source else r"[@{}|]", _masked(target, source)):
        yield _Edit(*found.span(), f"{{'{found[0]}'}}")


def _entities(target: str, source: str) -> Iterator[_Edit]:
    for found in _BARE_MARKUP.finditer(without_placeholders(target)):
        yield _Edit(*found.span(), "&amp;" if found[0] == "&" else "&lt;")


_RULES: dict[MessageSyntax, Callable[[str, str], Iterator[_Edit]]] = {
    MessageSyntax.PRINTF: _doubling("%"),
    MessageSyntax.BRACES: _doubled_braces,
    MessageSyntax.JAVA: _quoting("'"),
    MessageSyntax.ICU: _quoting(r"'(?=[\x01{}<>|#\ufffc])"),
    MessageSyntax.PERHAPS_ICU: _curly_apostrophes,
    MessageSyntax.VUE: _vue_literals,
    MessageSyntax.CHROME: _doubling(r"\$(?!\d)"),
    MessageSyntax.LISP: _doubling(r"~(?![a-zA-Z{}\[\];^&*%:@<>()\n])"),
    MessageSyntax.MARKUP: _entities,
}
