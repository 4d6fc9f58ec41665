"""What HTML's elements and attributes mean to a translator."""

import re
from collections.abc import Sequence

from dragoman.formats.textual.html_tokens import BLOCKS, Token, names

FORMATTING = {
    "b": "bold", "strong": "bold", "i": "italic", "em": "italic", "u": "underline", "s": "strikethrough",
    "strike": "strikethrough", "sub": "subscript", "sup": "superscript", "mark": "highlight", "small": "small",
    "big": "big", "font": "font", "span": "formatting", "cite": "title", "nobr": "no break",
}  # fmt: skip
LABELS = FORMATTING | {
    "a": "link", "img": "picture", "input": "field", "svg": "picture", "math": "formula", "abbr": "abbreviation",
    "q": "quotation", "kbd": "key", "br": "line break", "rt": "reading", "#other": "comment",
    "#code": "code", "#branch": "code", "#value": "variable",
}  # fmt: skip
CODE = names("code kbd samp var tt math svg")
UNSEEN = names("script style rp")
PREFORMATTED = names("pre listing xmp textarea")
_READ_ATTRIBUTES = names("""
    alt title placeholder label summary abbr aria-label aria-description aria-placeholder aria-roledescription
    aria-valuetext
""")
_READ_META = re.compile(r"(?:og:|twitter:|dc\.)?(?:description|keywords|title|image:alt)")
# An icon font draws a word such as "home" as a picture, and its translation as letters.
_ICONS = names("mat-icon md-icon")
_KEEPING_CLASS = re.compile(r"(?<!\S)(?:notranslate|no-translate|skiptranslate|material-(?:icons|symbols)[\w-]*)(?!\S)")
_KEEPING_ATTRIBUTES = names("notranslate data-notranslate data-no-translate data-no-translation data-wg-notranslate")
# The value of an option, or a framework's way of setting it.
_VALUE_ATTRIBUTE = re.compile(r"(?:.*[:-])?value|\[(?:attr\.|ng)?value\]")
_SHOWN_BY_SCRIPTS = re.compile(r"data-(?:[\w-]+-)?(?:tooltip|tip|title|content|confirm|placeholder|caption|text)")
_MESSAGE_BOX = re.compile(r"\b(?:alert|confirm|prompt)\(\s*(?:['\"]|&quot;)")
_WORDING = re.compile(r"[^\W\d]{2}[^{}<>=@/]*")
_SIGNS_OF_CODE = re.compile(r"[{}=$\\|_]|;$|\w\(", re.MULTILINE)
_SENTENCE_END = re.compile(r"(?:[^\W\d]{2,} ){2}[^\W\d]{2,}[.!?](?:\s|$)|[。！？]")


def is_untranslatable(token: Token) -> bool:
    """Tell whether the page marks this element as not to be translated."""
    if not token.attributes or token.get("translate") == "yes":
        return token.name in _ICONS
    is_told = any(token.get(name) in ("no", "false") for name in ("translate", "its:translate", "data-translate"))
    is_told = is_told or any(name in token.attributes and token.get(name) != "false" for name in _KEEPING_ATTRIBUTES)
    return is_told or token.name in _ICONS or _KEEPING_CLASS.search(token.get("class")) is not None


def is_block(token: Token) -> bool:
    """Tell whether this tag ends a unit, as a paragraph's does."""
    if token.name == "input":
        return token.get("type") in ("button", "checkbox", "radio", "reset", "submit")
    is_custom = "-" in token.name and not is_untranslatable(token)
    return token.name in BLOCKS or is_custom


def sends_its_wording(token: Token) -> bool:
    """Tell whether a form sends the very words that this field shows, with no other place to keep them."""
    is_field = token.name == "textarea" or (token.name == "input" and token.get("type") == "submit")
    return is_field and bool(token.get("name"))


def shows_unoffered_wording(token: Token) -> bool:
    """Tell whether an attribute holds words that people may see, and that a script or a server may depend on."""
    for name, attribute in token.attributes.items():
        if name == "value":
            is_typed = token.name == "input" and token.get("type") in ("", "text", "search")
            is_shown: object = is_typed and _WORDING.fullmatch(attribute.raw)
        elif name.startswith("on"):
            is_shown = _MESSAGE_BOX.search(attribute.raw)
        else:
            is_shown = name == "srcdoc" or (_SHOWN_BY_SCRIPTS.fullmatch(name) and _WORDING.fullmatch(attribute.raw))
        if is_shown:
            return True
    return False


def lacks_value(token: Token) -> bool:
    """Tell whether it is an option that a form sends by its wording."""
    return token.name == "option" and not token.closes and not any(map(_VALUE_ATTRIBUTE.fullmatch, token.attributes))


def read_attributes(token: Token) -> Sequence[str]:
    """Return the names of the attributes that people read."""
    if not token.attributes or token.name in ("link", "style"):
        return ()
    found = [name for name in token.attributes if name in _READ_ATTRIBUTES]
    if token.name == "input" and token.get("type") in ("button", "reset", "submit") and not sends_its_wording(token):
        found.append("value")
    if token.name == "meta" and _READ_META.fullmatch(token.get("name") or token.get("property")):
        found.append("content")
    return [name for name in found if name in token.attributes and token.attributes[name].raw]


def is_prose(element: Sequence[Token], source: str) -> bool:
    """Tell whether preformatted text reads as sentences, as an archived e-mail does. Otherwise it is code."""
    if "class" in element[0].attributes or any(token.name in CODE for token in element):
        return False
    text = "".join(source[token.start : token.end] for token in element if not token.name)
    return len(_SENTENCE_END.findall(text)) > len(_SIGNS_OF_CODE.findall(text)) / 3
