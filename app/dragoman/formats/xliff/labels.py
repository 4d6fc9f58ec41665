"""What an inline code stands for, from the little that a file says about it."""

import re

from dragoman.formats.xliff.codes import ALONE, Code
from dragoman.text.tagged import TagKind

OWN_TYPE = "x-dragoman-"  # followed by the kind, in files that Dragoman made; the label is the equiv-text

_LONGEST_LABEL = 30
_MEANINGS = {
    name: (kind, label)
    for kind, label, names in (
        (TagKind.ANCHOR, "bold", "b bold strong"),
        (TagKind.ANCHOR, "italic", "i em italic"),
        (TagKind.ANCHOR, "underline", "u underline underlined"),
        (TagKind.ANCHOR, "superscript", "sup superscript ^"),
        (TagKind.ANCHOR, "subscript", "sub subscript _"),
        (TagKind.ANCHOR, "link", "a link hlnk hyperlink"),
        (TagKind.ANCHOR, "formatting", "cf rpr font span fmt"),
        (TagKind.ANCHOR, "footnote", "fn footnote footnoteref footnotereference endnote endnotereference"),
        (TagKind.ANCHOR, "bookmark", "bookmark bookmarkstart bookmarkend"),
        (TagKind.ANCHOR, "comment", "comment commentreference"),
        (TagKind.ANCHOR, "term", "term"),
        (TagKind.BREAK, "line break", "lb br"),
        (TagKind.BREAK, "page break", "pb"),
        (TagKind.BREAK, "tab", "tab"),
        (TagKind.CONTENT, "picture", "img image picture drawing"),
    )
    for name in names.split()
}
_SPACES = {"\n": "line break", "\t": "tab", "nbsp": "no-break space", "\xa0": "no-break space"}
_ELEMENT = re.compile(r"</?(?:\w+:)?([A-Za-z][\w.-]*)")
_SWITCH = re.compile(r'<cf [^>]*?\b(bold|italic|underline|superscript|subscript)="?(?!false|off|none)', re.IGNORECASE)
_MEMOQ_VALUE = re.compile(r'<mq:(ch|rxt|rxt-req)\b[^<]*?\b(?:displaytext|val)="([^"]*)"')


def describe(code: Code, before: str, after: str) -> tuple[TagKind, str]:
    """Return the code's kind when unpaired, and its label. `before` and `after` are the characters beside it."""
    declared = code.get("ctype") or code.get("subType") or code.get("mtype") or code.get("type")
    if declared.startswith(OWN_TYPE) and declared.removeprefix(OWN_TYPE) in list(TagKind):
        own = TagKind(declared.removeprefix(OWN_TYPE))
        return own if code.edge is ALONE else TagKind.ANCHOR, code.get("equiv-text")
    native = code.native or code.get("equiv-text") or code.get("disp") or code.get("dispStart") or code.get("equiv")
    if value := _MEMOQ_VALUE.match(native):
        native = value[2].replace("&lt;", "<").replace("&gt;", ">")
    if code.is_protected:
        return TagKind.CONTENT, _shortened(native)
    if native in _SPACES:
        return TagKind.BREAK, _SPACES[native]
    element = _SWITCH.match(native.lstrip()) or _ELEMENT.match(native.lstrip())
    names = declared.rpartition(":")[2].removeprefix("x-"), element[1] if element else "", "" if code.nodes else code.id
    meanings = [_MEANINGS[name.lower()] for name in names if name.lower() in _MEANINGS]
    kind, label = min(meanings, key=lambda meaning: meaning[1] == "formatting", default=(None, ""))
    if not label and element:
        label = element[1]
    elif not label and code.nodes and native != "{}":
        label = _shortened(native)
    if code.edge is not ALONE or code.family == "it":
        return TagKind.ANCHOR, label
    if kind is None and code.nodes and native and not element:
        kind = TagKind.CONTENT  # a variable, such as %s
    return kind or _by_position(before, after), label


def _by_position(before: str, after: str) -> TagKind:
    """Guess an unknown code's kind from its neighbours. One that stands as a word does is taken for one."""
    if not _is_spaced_letter(before) and not _is_spaced_letter(after):
        return TagKind.CONTENT
    return TagKind.BREAK if before.strip() and before not in "([\"'“‘«" and after.isupper() else TagKind.ANCHOR


def _is_spaced_letter(character: str) -> bool:
    return character.isupper() or character.islower()


def _shortened(native: str) -> str:
    words = " ".join(native.split())
    return words if len(words) <= _LONGEST_LABEL else words[: _LONGEST_LABEL - 1] + "…"
