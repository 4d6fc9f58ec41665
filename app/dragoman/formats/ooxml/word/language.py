"""The proofing language and the direction of all that lies around the translated runs."""

from collections.abc import Collection
from functools import reduce

from lxml import etree

from dragoman.formats.ooxml.elements import made_child
from dragoman.formats.ooxml.word.styles import COMPLEX_TWINS
from dragoman.formats.ooxml.word.writing import RUN_ORDER, language_attribute
from dragoman.formats.runs.languages import TargetLanguage
from dragoman.text.markup import Element, namespace, remove

# The schema's order, as far as the element that is added.
_PARAGRAPH_ORDER = (
    "pStyle", "keepNext", "keepLines", "pageBreakBefore", "framePr", "widowControl", "numPr", "suppressLineNumbers",
    "pBdr", "shd", "tabs", "suppressAutoHyphens", "kinsoku", "wordWrap", "overflowPunct", "topLinePunct", "autoSpaceDE",
    "autoSpaceDN", "bidi",
)  # fmt: skip
_TABLE_ORDER = ("tblStyle", "tblpPr", "tblOverlap", "bidiVisual")
_SECTION_ORDER = (
    "headerReference", "footerReference", "footnotePr", "endnotePr", "type", "pgSz", "pgMar", "paperSrc", "pgBorders",
    "lnNumType", "pgNumType", "cols", "formProt", "vAlign", "noEndnote", "titlePg", "textDirection", "bidi",
)  # fmt: skip


def adapt_story(root: Element, target: TargetLanguage, untranslated: Collection[Element]) -> None:
    """Empty paragraphs follow too, as someone will type in them. Word mirrors alignment and indents by itself."""
    w = namespace(root)
    for language in root.iter(w + "lang"):
        if next(language.iterancestors(w + "p"), None) not in untranslated:
            language.set(w + language_attribute(target), target.tag)
    if not target.turns:
        return
    for paragraph in root.iter(w + "p"):
        if paragraph not in untranslated:
            if target.is_right_to_left or paragraph.find(w + "pPr") is not None:
                _turn(made_child(paragraph, "pPr"), "bidi", _PARAGRAPH_ORDER, target)
            remove(paragraph.find(f"{w}pPr/{w}rPr/{w}rtl"))
    for table in root.iterfind(f".//{w}tbl/{w}tblPr"):
        _turn(table, "bidiVisual", _TABLE_ORDER, target)
    for section in root.iter(w + "sectPr"):
        _turn(section, "bidi", _SECTION_ORDER, target)


def adapt_styles(root: Element, target: TargetLanguage) -> None:
    w = namespace(root)
    made_child(reduce(made_child, ("docDefaults", "rPrDefault", "rPr"), root), "lang", RUN_ORDER)
    for language in root.iter(w + "lang"):
        language.set(w + language_attribute(target), target.tag)
    if target.turns and not target.is_right_to_left:
        etree.strip_elements(root, w + "bidi", w + "rtl", w + "bidiVisual")
    # Without their twins, a heading in Arabic or Hindi would be neither bold nor large.
    for properties in root.iter(w + "rPr") if target.is_complex else ():
        for name, twin in COMPLEX_TWINS.items():
            if (usual := properties.find(w + name)) is not None and (target.turns or properties.find(w + twin) is None):
                copy = made_child(properties, twin, RUN_ORDER)
                copy.attrib.clear()
                copy.attrib.update(usual.attrib)


def adapt_settings(root: Element, target: TargetLanguage) -> None:
    """The theme picks its fonts by this language, and Word checks no spelling that it believes checked."""
    w = namespace(root)
    for language in root.iterchildren(w + "themeFontLang"):
        language.set(w + language_attribute(target), target.tag)
    remove(root.find(w + "proofState"))


def _turn(properties: Element, name: str, order: tuple[str, ...], target: TargetLanguage) -> None:
    remove(properties.find(namespace(properties) + name))
    if target.is_right_to_left:
        made_child(properties, name, order)
