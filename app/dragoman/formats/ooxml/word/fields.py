"""Word's fields: the syntax of their instructions, and which of them hold or show text that is to be translated."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from dragoman.formats.runs.passages import NonText, Unshown, Words
from dragoman.text.markup import Element
from dragoman.text.tagged import TagKind

NESTED = "\ufffc"  # stands for a field inside an instruction
COMPARING = ("IF", "COMPARE", "NEXTIF", "SKIPIF")

# Word takes typographic quotation marks for the ends of an argument too.
_TOKEN = re.compile(
    r'"(?P<quoted>(?:[^"\\]+|\\.?)*+)"?|[“”„](?P<curly>(?:[^"“”„\\]+|\\.?)*+)["“”„]?'
    r'|(?P<bare>(?:[^\s"“”„<>=\\]+|\\\\)++)|(?P<switch>\\\S)|(?P<operator>[<>=]+)',
    re.DOTALL,
)
_NAME = re.compile(r'\s*(=|[^\s"“”„\\\ufffc]*)')
ESCAPE = re.compile(r'\\(["“”„\\])')
# The arguments that hold wording, by their position or their switch.
_WORDED = {
    "ASK": r"2 \d", "AUTOTEXTLIST": r"1 \t", "CITATION": r"\f \s", "COMMENTS": "1", "FILLIN": r"1 \d",
    "GREETINGLINE": r"\e", "HYPERLINK": r"\o", "IF": "result", "INDEX": r"\k", "INFO": "2", "KEYWORDS": "1",
    "MERGEFIELD": r"\b \f", "QUOTE": "1 2 3 4 5 6 7 8 9", "SET": "2", "SUBJECT": "1", "TA": r"\l", "TC": "1",
    "TITLE": "1", "XE": r"1 \t",
}  # fmt: skip
_BUTTON_TEXT = re.compile(r"\s*\S+\s+\S+\s+(.*\S)", re.DOTALL)
_TEMPLATE_CODE = re.compile(r"<<(?:_[A-Z\d]+_(?:(?<=_BEFORE_) |(?<=_AFTER_) )?)?|_[A-Z\d]+_|>>")
PICTURE_LITERAL = re.compile(r"'([^']*)'")
_NUMBER_LITERAL = re.compile(r"'([^']*)'|`[^`]*`|((?![xX]+\b)[^\W\d_]{2,}(?: [^\W\d_]+)*)")
_WITH_TEXT = (
    {"HYPERLINK": "link", "REF": "cross-reference", "STYLEREF": "cross-reference", "FORMTEXT": "form field"}
    | dict.fromkeys(("COMMENTS", "DOCPROPERTY", "KEYWORDS", "SUBJECT", "TITLE"), "document property")
    | dict.fromkeys(("AUTOTEXT", "AUTOTEXTLIST", "DOCVARIABLE", "FILLIN", "IF", "INCLUDETEXT", "QUOTE"), "field")
    | dict.fromkeys(("INDEX", "TOA", "TOC"), "table")
)
_COMPUTED = {
    "PAGE": "page number", "PAGEREF": "page number", "NUMPAGES": "page count", "SECTIONPAGES": "page count",
    "SEQ": "number", "REF": "number", "STYLEREF": "number", "NOTEREF": "note number", "DATE": "date", "TIME": "time",
    "CREATEDATE": "date", "SAVEDATE": "date", "PRINTDATE": "date", "CITATION": "citation", "ADDIN": "citation",
    "MERGEFIELD": "merge field", "FORMCHECKBOX": "check box", "FORMDROPDOWN": "list", "EQ": "equation",
}  # fmt: skip
_INVISIBLE = {"XE", "TC", "TA", "RD", "SET", "ASK", "PRIVATE", "NEXT", "ADVANCE"}
_NUMBER_SWITCH = re.compile(r"\\[nrsw]\b")


class Argument(NamedTuple):
    """A field's argument. Its role is its position from 1, its switch, or in a comparison: side, operator, result."""

    role: str
    start: int  # within the quotation marks
    end: int
    is_quoted: bool
    text: str


class WordingSyntax(Enum):
    ARGUMENT = auto()
    ENTRY = auto()  # of the index, where a colon starts a sub-entry
    BUTTON = auto()  # the rest of the instruction, as it is
    TEMPLATE = auto()  # between the codes of a greeting line or an address block
    PICTURE = auto()  # in single quotation marks, within the format of a date or a number


class Stretch(NamedTuple):
    """Where an instruction has wording."""

    start: int
    end: int
    syntax: WordingSyntax
    role: str
    missing_quote: str = ""  # what a translation must be put between, as it may have more words


def name_of(instruction: str) -> str:
    found = _NAME.match(instruction)
    return found[1].upper() if found else ""


def arguments(instruction: str) -> list[Argument]:
    """Return the arguments after the field's name. The instruction may be unfinished."""
    found: list[Argument] = []
    switch = ""
    name = _NAME.match(instruction)
    for token in _TOKEN.finditer(instruction, name.end() if name else 0):
        kind = token.lastgroup or ""
        if kind == "switch":
            switch = token[0].lower()
        else:
            role = switch or ("operator" if kind == "operator" else str(len(found) + 1))
            is_quoted = kind in ("quoted", "curly")
            found.append(Argument(role, *token.span(kind), is_quoted, ESCAPE.sub(r"\1", token[kind])))
    if name_of(instruction) in COMPARING:
        roles = [each.role for each in found]
        sides = roles.index("operator") + 2 if "operator" in roles else 1
        for at, each in enumerate(found):
            if each.role.isdecimal():
                found[at] = each._replace(role="side" if at < sides else "result")
    return found


def argument(instruction: str, role: str) -> str:
    return next((each.text for each in arguments(instruction) if each.role == role), "")


def wording_in(instruction: str) -> Iterator[Stretch]:
    name = name_of(instruction)
    if name in ("MACROBUTTON", "GOTOBUTTON"):
        if found := _BUTTON_TEXT.match(instruction):
            yield Stretch(*found.span(1), WordingSyntax.BUTTON, "")
        return
    if name == "ADDIN":
        return
    roles = _WORDED.get(name, "").split()
    for role, start, end, is_quoted, _ in arguments(instruction):
        if role in roles:
            syntax = WordingSyntax.ENTRY if (name, role) == ("XE", "1") else WordingSyntax.ARGUMENT
            yield Stretch(start, end, syntax, role, "" if is_quoted else '"')
        elif is_quoted and role == r"\f" and name in ("GREETINGLINE", "ADDRESSBLOCK"):
            for code in _TEMPLATE_CODE.finditer(instruction, start, end):
                yield Stretch(start, code.start(), WordingSyntax.TEMPLATE, role)
                start = code.end()
            yield Stretch(start, end, WordingSyntax.TEMPLATE, role)
        elif is_quoted and role in (r"\@", r"\#"):
            for found in (PICTURE_LITERAL if role == r"\@" else _NUMBER_LITERAL).finditer(instruction, start, end):
                if group := found.lastindex:
                    yield Stretch(*found.span(group), WordingSyntax.PICTURE, role, "'" if group == 2 else "")


def ends_in_wording(instruction: str) -> bool:
    """Tell whether readers see a field that comes next. They do not where it is compared or names a file."""
    return any(stretch.end > len(instruction) for stretch in wording_in(instruction + NESTED))


def escaped(text: str) -> str:
    """Escape a text for use between quotation marks."""
    return re.sub(r'["“”„\\]', r"\\\g<0>", text)


def classify(instruction: str) -> tuple[TagKind | Unshown, str]:
    """Return the kind and label of a field's tag. OPEN stands for a pair around its result."""
    name = name_of(instruction)
    if name in _INVISIBLE:
        return Unshown.SILENT, ""
    if name == "MACROBUTTON":
        return Unshown.BOUNDARY, ""
    if name in _WITH_TEXT and not (name.endswith("REF") and _NUMBER_SWITCH.search(instruction)):
        return TagKind.OPEN, _WITH_TEXT[name]
    return TagKind.CONTENT, _COMPUTED.get(name, "field")


@dataclass
class OpenField:
    """A field that has begun and not yet ended. It may do so many paragraphs later."""

    element: Element  # the one that begins it
    start: int | None  # its place among the paragraph's pieces; None in later paragraphs
    is_hidden: bool = False
    is_shown: bool = True  # what it gives reaches the reader, and is not only used by a field around it
    result: int | None = None  # where its result begins
    instruction: str = ""
    earlier: int = 0  # how much of the instruction lies in earlier paragraphs
    codes: dict[NonText, Words] = field(default_factory=dict)  # the marks that spell the instruction
    nested: set[NonText] = field(default_factory=set)  # those that stand for a field inside it
