"""Word's fields: which of them show text that is to be translated, and what the others are called."""

import re
from dataclasses import dataclass, field
from typing import Self

from dragoman.formats.runs.formatting import UNSTYLED
from dragoman.formats.runs.languages import TargetLanguage
from dragoman.formats.runs.paragraphs import Paragraph
from dragoman.formats.runs.passages import Unshown, Words
from dragoman.text.markup import XML_SPACE, Element, text_of
from dragoman.text.tagged import TagKind

PROPERTY = "document property"

_WITH_TEXT = (
    {"HYPERLINK": "link", "REF": "cross-reference", "STYLEREF": "cross-reference", "FORMTEXT": "form field"}
    | dict.fromkeys(("COMMENTS", "DOCPROPERTY", "KEYWORDS", "SUBJECT", "TITLE"), PROPERTY)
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
# Text within an instruction that readers get to see: an entry of the index or the contents, a prompt to click on.
_SHOWN_TEXT = re.compile(
    r'\s*(?:(?:XE|TC)\s+"(?P<quoted>(?:[^"\\]|\\.)*)"|MACROBUTTON\s+\S+\s+(?P<bare>.*\S))', re.IGNORECASE | re.DOTALL
)


def classify(instruction: str) -> tuple[TagKind | Unshown, str]:
    """The kind and label of a field's tag. OPEN stands for a pair around its result."""
    name = next(iter(instruction.upper().split(maxsplit=1)), "")
    if name in _INVISIBLE:
        return Unshown.SILENT, ""
    if name == "MACROBUTTON":
        return Unshown.WALL, ""
    if name in _WITH_TEXT and not (name.endswith("REF") and _NUMBER_SWITCH.search(instruction)):
        return TagKind.OPEN, _WITH_TEXT[name]
    return TagKind.CONTENT, _COMPUTED.get(name, "field")


@dataclass
class Field:
    """A field that has begun and not yet ended. It may do so many paragraphs later."""

    start: int | None  # its place among the paragraph's pieces; None in later paragraphs
    is_hidden: bool
    result: int | None = None  # where its result begins
    holds_fields: bool = False
    codes: list[Element] = field(default_factory=list)

    @property
    def instruction(self) -> str:
        return "".join(map(text_of, self.codes))


class InstructionText(Paragraph):
    def __init__(self, part: str, codes: list[Element], found: re.Match[str]) -> None:
        self.is_quoted = found.lastgroup == "quoted"
        self._codes = codes
        start, end = found.span(found.lastgroup or 0)
        self._around = found.string[:start], found.string[end:]
        text = found.string[start:end]
        super().__init__(part, [Words(re.sub(r'\\(["\\])', r"\1", text) if self.is_quoted else text, UNSTYLED)])

    @classmethod
    def within(cls, part: str, codes: list[Element]) -> Self | None:
        found = _SHOWN_TEXT.match("".join(map(text_of, codes)))
        return cls(part, codes, found) if found else None

    def rebuild(self, target: TargetLanguage) -> None:
        # A backslash before a colon is Word's own way of keeping the colon from starting a sub-entry.
        text = re.sub(r'"|\\(?!:)', r"\\\g<0>", self.target) if self.is_quoted else self.target
        for code in self._codes:
            code.text = ""
        self._codes[0].text = text.join(self._around)
        self._codes[0].set(XML_SPACE, "preserve")
