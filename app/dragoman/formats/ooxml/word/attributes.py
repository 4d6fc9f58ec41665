"""Wording that Word keeps in attributes: tips, titles, the choices of forms, the labels of lists."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from dragoman.formats.elements import attribute, is_inside
from dragoman.formats.ooxml.word.wording import fitted_to_picture
from dragoman.formats.runs.paragraphs import Value, split_at_codes
from dragoman.formats.runs.passages import Piece
from dragoman.text.markup import Element, local, namespace
from dragoman.text.tagged import Text

VML = "{urn:schemas-microsoft-com:vml}"

# These are numbered with the paragraphs around them, and stored projects know them by those numbers.
_NUMBERED = {
    "docPr": ("title", "descr"), "hyperlink": ("tooltip",), "tblCaption": ("val",), "tblDescription": ("val",),
    "listItem": ("displayText",), "listEntry": ("val",), "statusText": ("val",), "helpText": ("val",),
}  # fmt: skip
_OTHERS = {
    "alias": ("val",), "hlinkClick": ("tooltip",), "hlinkHover": ("tooltip",), "description": ("val",),
    "mailSubject": ("val",), "signatureline": ("suggestedsigner2", "signinginstructions"),
}  # fmt: skip
# The most characters that Word accepts.
_LIMITS = {
    "hyperlink": 255, "listEntry": 50, "statusText": 138, "helpText": 255, "alias": 64, "default": 255,
    "listItem": 255,
}  # fmt: skip
_LEVEL = re.compile(r"(?P<number>%[1-9])")


class ListLabel(Value):
    """The label of a list's level, such as "Article %1"."""

    def change(self) -> tuple[re.Pattern[str], str]:
        """Return how a reference to this label changes, as a pattern and a template. A reference has no full stop."""
        old = "".join(str(getattr(piece, "markup", piece.text)) for piece in self.original).rstrip(". \t")
        levels = {level: at for at, level in enumerate(_LEVEL.findall(old), 1)}
        new = (self.element.get(self.name or "") or "").rstrip(". \t").replace("\\", r"\\")
        pattern = _LEVEL.sub(r"(\\w+)", re.escape(old))
        template = _LEVEL.sub(lambda level: rf"\g<{levels[level[0]]}>" if level[0] in levels else "", new)
        return re.compile(pattern), template

    def _read(self, text: str) -> list[Piece]:
        return split_at_codes(text, _LEVEL)


class _DateFormat(Value):
    """A date's format, such as "d 'of' MMMM", whose quoted words are wording."""

    _CODES = re.compile(r"(?P<escaped>(?<=')[^']+(?='[^']*(?:'[^']*'[^']*)*$))|'|[^']+")

    def _read(self, text: str) -> list[Piece]:
        return split_at_codes(text, self._CODES)

    def _fitted(self, text: Text) -> Text:
        return fitted_to_picture(text)


def values_of(part: str, element: Element) -> Iterator[tuple[Value, bool]]:
    """Yield the element's attributes that people read, each with whether it is numbered with the paragraphs."""
    name = local(element.tag)
    numbered, others = _NUMBERED.get(name, ()), _OTHERS.get(name, ())
    if element.tag.startswith(VML):
        numbered, others = ("alt", "string"), ("title",) if name != "imagedata" and name != "fill" else ()
    elif name == "cNvPr" and is_inside(element, "{*}wgp", "{*}wpc"):
        numbered = _NUMBERED["docPr"]
    elif name == "default" and (form := element.getparent()) is not None and local(form.tag) == "textInput":
        others = ("val",) if attribute(form.find("{*}type"), "val") in ("", "regular") else ()
    elif name == "dateFormat" and len(attribute(element, "val")) < 256:
        yield _DateFormat(part, element, namespace(element) + "val"), False
    elif name == "listItem" and not attribute(element, "displayText"):
        # Word shows the value then, which must stay as it is.
        element.set(namespace(element) + "displayText", attribute(element, "value"))
    names_building_block = name in ("statusText", "helpText") and attribute(element, "type") == "autoText"
    if names_building_block or not (numbered or others):
        return
    for key in element.keys():  # noqa: SIM118
        if local(key) in numbered or local(key) in others:
            yield Value(part, element, str(key), _LIMITS.get(name)), local(key) in numbered


def list_labels(part: str, root: Element, users: Iterable[Element]) -> Iterator[tuple[ListLabel, bool]]:
    """Yield the labels of the lists that these parts use, each with whether it is a bullet."""
    w = namespace(root)
    used = {each.get(w + "val") for user in users for each in user.iter(w + "numId")}
    lists = [each for each in root.iterchildren(w + "num") if each.get(w + "numId") in used]
    kinds = {attribute(each.find(w + "abstractNumId"), "val") for each in lists}
    lists += [each for each in root.iterchildren(w + "abstractNum") if each.get(w + "abstractNumId") in kinds]
    for level in chain.from_iterable(each.iter(w + "lvl") for each in lists):
        if (label := level.find(w + "lvlText")) is not None:
            is_bullet = attribute(level.find(w + "numFmt"), "val") == "bullet"
            # A bullet of one character is a sign, though it may be the letter o.
            if not is_bullet or len(attribute(label, "val").strip()) > 1:
                yield ListLabel(part, label, w + "val"), is_bullet


def repeat_description(value: Value) -> None:
    """Copy a picture's translated alternative text to the other places where Word stores it."""
    run = next(value.element.iterancestors("{*}r"), value.element)
    for element in run.iter("{*}cNvPr", VML + "*"):
        for name in ("descr", "alt"):
            if element.get(name) == value.source:
                element.set(name, value.target)
