"""Wording that an OpenDocument file keeps in fields, controls and styles, and not in its paragraphs."""

import re
from collections.abc import Iterator

from dragoman.formats.document import Skipped
from dragoman.formats.elements import TextHolder
from dragoman.formats.publishing.odf.names import CHART, DRAW, FORM, NUMBER, OFFICE, PRESENTATION, STYLE, TABLE, TEXT
from dragoman.formats.runs.paragraphs import Value
from dragoman.formats.spreadsheets.syntax import has_words
from dragoman.text.markup import Element, local, text_of
from dragoman.text.words import has_letters

_AFFIXES = f"{STYLE}num-prefix", f"{STYLE}num-suffix"
_VALUE = f"{OFFICE}string-value"
_CONTROLS = "text textarea formatted-text number date time password file combobox listbox image image-frame grid"
# The attributes to translate, by their element. None is the element's own text.
OTHER_PLACES: dict[str, tuple[str | None, ...]] = {
    f"{TEXT}conditional-text": (f"{TEXT}string-value-if-true", f"{TEXT}string-value-if-false"),
    f"{TEXT}label": (f"{TEXT}value",),
    f"{TEXT}user-field-decl": (_VALUE,),
    f"{TEXT}index-entry-span": (None,),
    f"{FORM}column": (f"{FORM}label",),
    f"{STYLE}chart-properties": (f"{CHART}regression-name",),
    f"{PRESENTATION}date-time-decl": (None,),
    **{TEXT + name: (f"{TEXT}string-value",) for name in ("hidden-text", "page-continuation", "user-index-mark")},
    **{TEXT + name: _AFFIXES for name in ("list-level-style-number", "outline-level-style", "notes-configuration")},
    **dict.fromkeys((f"{TEXT}a", f"{DRAW}a"), (f"{OFFICE}title",)),
    **{FORM + name: (f"{FORM}title",) for name in (*_CONTROLS.split(), "value-range")},
    **{TEXT + name: (f"{TEXT}description",) for name in ("placeholder", "text-input", "variable-input")},
}
_STORED_FIELDS = [TEXT + name for name in ("variable-set", "variable-input", "user-defined", "bibliography-mark")]
_DEFAULT_SLIDE = re.compile(r"(?:page|slide) ?\d+", re.IGNORECASE)


def other_places(root: Element) -> Iterator[TextHolder]:
    for element in root.iter(*OTHER_PLACES):
        yield from ((element, name) for name in OTHER_PLACES[element.tag])


def names_in_conditions(root: Element) -> set[str]:
    """Return the words of a text's conditions and formulas, among which are the fields that they test."""
    formulas = (each.get(name) for each in root.iter(f"{TEXT}*") for name in (f"{TEXT}condition", f"{TEXT}formula"))
    return {name for formula in formulas if formula for name in re.findall(r"\w+", formula.casefold())}


def update_copies(values: list[Value], roots: list[Element]) -> None:
    """Update the wording that each field last showed, and the whole label that a list level also holds."""
    fields: dict[str | None, Value] = {}
    for value in values:
        element = value.element
        shown = next(element.iterancestors()) if element.tag == f"{TEXT}label" else element
        if shown.tag == f"{TEXT}drop-down":
            for item in shown:
                item.tail = value.target if (item.tail or "").strip() == value.source.strip() else item.tail
        elif element.tag == f"{TEXT}user-field-decl":
            fields[element.get(f"{TEXT}name")] = value
        elif value.name in _AFFIXES:
            for name, label in element.items():
                if local(name) == "num-list-format":
                    element.set(name, _with_affix(str(label), value))
        elif local(value.name).startswith("string-value") and element.text == value.source:
            element.text = value.target
    for root in roots if fields else ():
        for field in root.iter(f"{TEXT}user-field-get", f"{TEXT}user-field-input"):
            if field.text and (declared := fields.get(field.get(f"{TEXT}name"))):
                field.text = declared.target


def _with_affix(label: str, affix: Value) -> str:
    if affix.name == _AFFIXES[0]:
        return affix.target + label.removeprefix(affix.source) if label.startswith(affix.source) else label
    return label.removesuffix(affix.source) + affix.target if label.endswith(affix.source) else label


def count_unoffered(root: Element, skipped: Skipped) -> None:
    """Report the wording that is left as it is."""
    fields = [each for each in root.iter(*_STORED_FIELDS) if each.get(f"{OFFICE}value-type", "string") == "string"]
    # A condition that came from Word shows a text that is none of its own values.
    fields += [each for each in root.iter(f"{TEXT}conditional-text") if each.text not in each.values()]
    skipped.count("publishing.stored-fields", sum(has_letters(text_of(each)) for each in fields))
    # A date's format is the language's own affair.
    styles = (each for each in root.iter(f"{NUMBER}*") if each.tag.endswith("-style"))
    formats = (each for each in styles if "date" not in local(each.tag))
    wordings = {"".join(map(text_of, each.iter(f"{NUMBER}text", f"{NUMBER}embedded-text"))) for each in formats}
    skipped.count("office.number-formats", sum(map(has_letters, wordings)))
    conditions = (each.get(f"{TABLE}condition", "") for each in root.iter(f"{TABLE}content-validation"))
    lists = sum("is-in-list" in condition and has_words(condition) for condition in conditions)
    for control in root.iter(f"{FORM}listbox", f"{FORM}combobox"):
        lists += any(has_letters(each.get(f"{FORM}label", "")) for each in control)
    skipped.count("office.typed-lists", lists)
    boxes = root.iter(f"{FORM}text", f"{FORM}textarea", f"{FORM}combobox")
    entries = sum(has_letters(each.get(f"{FORM}current-value") or each.get(f"{FORM}value", "")) for each in boxes)
    skipped.count("publishing.form-entries", entries)
    slides = (each.get(f"{DRAW}name", "") for each in root.iter(f"{DRAW}page"))
    named = sum(has_letters(name) and not _DEFAULT_SLIDE.fullmatch(name) for name in slides)
    skipped.count("publishing.slide-names", named)
