"""The proofing language and the direction of all that lies around the translated runs."""

from collections.abc import Collection
from functools import reduce

from lxml import etree

from dragoman.formats.elements import ensure_child
from dragoman.formats.ooxml.word.styles import COMPLEX_TWINS
from dragoman.formats.ooxml.word.writing import RUN_ORDER, language_attribute
from dragoman.formats.runs.paragraphs import TargetLanguage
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
    """Set a story's language and direction, also in empty paragraphs. Word mirrors alignment and indents itself."""
    w = namespace(root)
    for language in root.iter(w + "lang"):
        if next(language.iterancestors(w + "p"), None) not in untranslated:
            language.set(w + language_attribute(target), target.tag)
    if not target.changes_direction:
        return
    for paragraph in root.iter(w + "p"):
        if paragraph not in untranslated:
            if target.is_right_to_left or paragraph.find(w + "pPr") is not None:
                _set_direction(ensure_child(paragraph, "pPr"), "bidi", _PARAGRAPH_ORDER, target)
            remove(paragraph.find(f"{w}pPr/{w}rPr/{w}rtl"))
    for table in root.iterfind(f".//{w}tbl/{w}tblPr"):
        _set_direction(table, "bidiVisual", _TABLE_ORDER, target)
    for section in root.iter(w + "sectPr"):
        _set_direction(section, "bidi", _SECTION_ORDER, target)


def adapt_styles(root: Element, target: TargetLanguage) -> None:
    w = namespace(root)
    ensure_child(reduce(ensure_child, ("docDefaults", "rPrDefault", "rPr"), root), "lang", RUN_ORDER)
    for language in root.iter(w + "lang"):
        language.set(w + language_attribute(target), target.tag)
    if target.changes_direction and not target.is_right_to_left:
        etree.strip_elements(root, w + "bidi", w + "rtl", w + "bidiVisual")
    # Without their twins, a heading in Arabic or Hindi would be neither bold nor large.
    for properties in root.iter(w + "rPr") if target.is_complex else ():
        for name, twin in COMPLEX_TWINS.items():
            usual = properties.find(w + name)
            if usual is not None and (target.changes_direction or properties.find(w + twin) is None):
                copy = ensure_child(properties, twin, RUN_ORDER)
                copy.attrib.clear()
                copy.attrib.update(usual.attrib)


def adapt_settings(root: Element, target: TargetLanguage) -> None:
    """Set the language by which the theme picks its fonts, and have Word check the spelling again."""
    w = namespace(root)
    for language in root.iterchildren(w + "themeFontLang"):
        language.set(w + language_attribute(target), target.tag)
    remove(root.find(w + "proofState"))


def _set_direction(properties: Element, name: str, order: tuple[str, ...], target: TargetLanguage) -> None:
    remove(properties.find(namespace(properties) + name))
    if target.is_right_to_left:
        ensure_child(properties, name, order)
