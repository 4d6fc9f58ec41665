"""Word's fields: which of them show text that is to be translated, and what the others are called."""

import re
from dataclasses import dataclass, field

from dragoman.formats.ooxml.word.instructions import name_of
from dragoman.formats.runs.passages import NonText, Unshown, Words
from dragoman.text.markup import Element
from dragoman.text.tagged import TagKind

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
