"""ICU messages with plural and select arguments. The message is a unit, and so is each branch."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from dragoman.formats.document import Guesses, Slot
from dragoman.formats.escaping import without_escapes
from dragoman.formats.textual.inline import Inline, Markup
from dragoman.formats.textual.splicing import Piece, Splicer
from dragoman.formats.units import Translation, Unit
from dragoman.text.choices import BRANCH, CHOICE, counts_by_form, one_is_for_more
from dragoman.text.tagged import TagKind, Text
from dragoman_messages.errors import DragomanError

MAX_DEPTH = 20

_NOT_SPACE = re.compile(r"\S")
_ARGUMENT = re.compile(r"\{\s*(\w+)\s*(?:,[^{}]*)?\}")
_SYNTAX = {
    in_plural: re.compile(rf"''|'(?=[{{}}{sign}])(?:[^']|'')*+'?|[{{}}\n\t{sign}]")
    for in_plural, sign in ((True, "#"), (False, ""))
}


@dataclass
class _Message:
    start: int
    in_plural: bool
    end: int = 0
    items: list[str | Markup[slice]] = field(default_factory=list)


class MalformedIcuError(DragomanError):
    """An ICU message is not well formed, so it is skipped. The error's message names it in the list of those."""


class IcuReader:
    """Reads the units of one ICU message, or raises MalformedIcuError."""

    def __init__(
        self, splicer: Splicer, guesses: Guesses, key: str, notes: tuple[str, ...], target_language: str | None
    ) -> None:
        self._splicer, self._text, self._guesses, self._key = splicer, splicer.text, guesses, key
        self._notes, self._language = notes, target_language
        self._whole = self._message(0, False, 0)
        if self._whole.end < len(self._text):
            raise MalformedIcuError("formats.skipped-icu-unopened-brace", key=key)

    def slots(self, address: str) -> Iterator[Slot]:
        return self._slots(self._whole, address, ())

    def _message(self, start: int, in_plural: bool, depth: int) -> _Message:
        if depth > MAX_DEPTH:
            raise DragomanError("formats.icu-too-deep", key=self._key[:40], most=MAX_DEPTH)
        message = _Message(start, in_plural)
        while (found := _SYNTAX[in_plural].search(self._text, start)) and found[0] != "}":
            message.items.append(self._text[start : found.start()])
            at, start = found.span()
            if found[0].startswith("'"):
                quoted = re.fullmatch(r"'((?:[^']|'')*)'?", found[0], re.DOTALL)
                message.items.append(quoted[1].replace("''", "'") if quoted and quoted[1] else "'")
            elif found[0] != "{":
                kind = TagKind.CONTENT if found[0] == "#" else TagKind.BREAK
                label = {"#": "number", "\n": "line break", "\t": "tab"}[found[0]]
                message.items.append(Markup(kind, label, slice(at, start), label))
            elif choice := CHOICE.match(self._text, at):
                message.items.append(mark := self._choice(choice, in_plural, depth))
                start = mark.native.stop
            elif argument := _ARGUMENT.match(self._text, at):
                start = argument.end()
                message.items.append(Markup(TagKind.CONTENT, argument[1], slice(at, start), argument[1]))
            else:
                raise MalformedIcuError("formats.skipped-icu-stray-brace", key=self._key)
        message.end = found.start() if found else len(self._text)
        message.items.append(self._text[start : message.end])
        return message

    def _choice(self, choice: re.Match[str], in_plural: bool, depth: int) -> Markup[slice]:
        branches: dict[str, tuple[int, _Message]] = {}
        position = choice.end()
        while branch := BRANCH.match(self._text, position):
            message = self._message(branch.end(), in_plural or choice[2] != "select", depth + 1)
            branches[branch[1]] = branch.start(), message
            position = found.start() if (found := _NOT_SPACE.search(self._text, message.end + 1)) else len(self._text)
        if not branches or not self._text.startswith("}", position):
            raise MalformedIcuError("formats.skipped-icu-unclosed-choice", key=self._key)

        branch_slots = partial(self._branch_slots, choice[1], choice[2], branches)
        return Markup(TagKind.CONTENT, choice[1], slice(choice.start(), position + 1), choice[1], None, branch_slots)

    def _branch_slots(
        self, argument: str, kind: str, branches: dict[str, tuple[int, _Message]], address: str
    ) -> Iterator[Slot]:
        # A result is read back under the addresses that its branches had before.
        names = {"=1": "one", "one": "one+"} if self._guesses.get(f"{address} exact") else {}
        for name, (start, message) in branches.items():
            if name == "other" and kind != "select" and self._language:
                # Polish needs forms that English lacks; they start from the general one.
                for form in counts_by_form(self._language, kind == "selectordinal"):
                    if form not in branches:
                        yield from self._new_branch(form, start, message, f"{address}={form}", f"{argument}: {form}")
                if kind == "plural" and one_is_for_more(self._language) and _says_one(branches, argument):
                    yield from self._counting_one(branches, address, f"{argument}: one")
            yield from self._slots(message, f"{address}={names.get(name, name)}", (f"{argument}: {name}",))

    def _counting_one(self, branches: dict[str, tuple[int, _Message]], address: str, note: str) -> Iterator[Slot]:
        """Add a new form "one" and keep the old for 1 alone, as Russian would show "one file" for 21 too."""
        for slot in self._new_branch("one", *branches["other"], f"{address}=one+", f"{note}, as for 21"):

            def write(translation: Translation, slot: Slot = slot) -> None:
                slot.write(translation)
                self._splicer.replace(branches["one"][0], branches["one"][0] + len("one"), ["=1"])
                self._guesses[f"{address} exact"] = True

            yield replace(slot, write=write)

    def _slots(self, message: _Message, address: str, notes: tuple[str, ...]) -> Iterator[Slot]:
        inline = Inline(message.items)

        def write(text: Text) -> None:
            self._splicer.replace(message.start, message.end, _spelled(text, inline, message.in_plural))

        return inline.slots(address, self._guesses, write, key=self._key, notes=(*self._notes, *notes))

    def _new_branch(self, form: str, position: int, other: _Message, address: str, note: str) -> Iterator[Slot]:
        inline = Inline(other.items)

        def write(translation: Translation) -> None:
            pieces = _spelled(translation.text, inline, True)
            self._splicer.replace(position, position, [f"{form} {{", *pieces, "} "])

        # A form that is left untranslated is not written, and would read back as the translation of the general one.
        source = without_escapes(inline.source)
        untranslated = self._guesses.setdefault(address, inline.appearance(source))

        def appearance(text: Text) -> object:
            return untranslated if text == source else inline.appearance(text)

        if inline.source.plain.strip():
            yield Slot(Unit(address, inline.source, self._key, notes=(*self._notes, note)), write, appearance)


def _says_one(branches: dict[str, tuple[int, _Message]], argument: str) -> bool:
    """Tell whether the branch for one has a word where the general one shows the number."""
    showing = {
        name
        for name, (_, message) in branches.items()
        if any(isinstance(item, Markup) and item.label in ("number", argument) for item in message.items)
    }
    return "one" in branches and "=1" not in branches and "other" in showing and "one" not in showing


def _spelled(text: Text, inline: Inline[slice], in_plural: bool) -> list[Piece]:
    special = "{}#" if in_plural else "{}"
    # An apostrophe is doubled only where it would begin a quotation, as in l'{name}.
    syntax = re.compile(rf"(?P<quoted>[{special}][{special}']*)|'(?=[{special}'<>|]|$)")

    def escaped(found: re.Match[str]) -> str:
        doubled = found[0].replace("'", "''")
        return f"'{doubled}'" if found["quoted"] else doubled

    return [syntax.sub(escaped, part) if isinstance(part, str) else inline.mark(part).native for part in text.parts()]
