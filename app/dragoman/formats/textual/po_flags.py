"""What a PO entry's flags, such as c-format, say about the formatter that will read its translation."""

import re
from collections.abc import Iterator

from dragoman.formats.document import Fault
from dragoman.formats.escaping import MessageSyntax
from dragoman.formats.textual.strings import count_faults
from dragoman.formats.units import Unit
from dragoman.text.placeholders import find_variables
from dragoman.text.tagged import Text
from dragoman_messages.message import Message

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


def declared_syntaxes(flags: list[str]) -> set[MessageSyntax]:
    found = {_SYNTAXES[flag] for flag in flags if flag in _SYNTAXES}
    return found - {MessageSyntax.VERBATIM} or found


def format_faults(unit: Unit, flags: list[str], counts: list[int], target: Text) -> Iterator[Fault]:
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
