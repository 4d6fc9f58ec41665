"""Word's fields, ranges and styles as markup, and an independent reading of them in a result."""

import re

from dragoman.formats.export import translated_file
from dragoman.formats.reading import read_bytes
from dragoman.formats.units import Translation
from dragoman.text.tagged import Text
from tests.formats.ooxml.building import NAMESPACES, find, run, xml

W = f"{{{NAMESPACES['w']}}}"
BEGIN, SEPARATE, END = (run(f'<w:fldChar w:fldCharType="{role}"/>') for role in ("begin", "separate", "end"))


def code(text, properties=""):
    escaped = text.replace("&", "&amp;").replace("<", "&lt;")
    return run(f'<w:instrText xml:space="preserve">{escaped}</w:instrText>', properties)


def _runs(children, make):
    return "".join(each if each.startswith("<w:") else make(each) for each in children)


def field(*instruction, result=None):
    return BEGIN + _runs(instruction, code) + ("" if result is None else SEPARATE + _runs([result], run)) + END


def bookmark(name, *content, number=1):
    return f'<w:bookmarkStart w:id="{number}" w:name="{name}"/>{_runs(content, run)}<w:bookmarkEnd w:id="{number}"/>'


def styles(*definitions):
    """Each is an id, a name, and the id that it is based on."""
    markup = '<w:style w:styleId="{}"><w:name w:val="{}"/><w:basedOn w:val="{}"/></w:style>'
    return xml("w:styles", "".join(markup.format(*each) for each in definitions))


def delivered(original, targets, language="de"):
    """The result and its faults, for targets by their sources. All are typed with tags."""
    assert targets.keys() <= {str(unit.source) for unit in original.units}
    translations = {
        unit.address: Translation(Text.parse(targets[str(unit.source)], unit.source))
        for unit in original.units
        if str(unit.source) in targets
    }
    written = translated_file(original, translations, "en", language)
    return read_bytes(original.name, written.data), written.faults


def spelt(original, part="main"):
    """The story as Word shows it with field codes on: {instruction|result}, [a range], and ¶."""
    signs = {"begin": "{", "separate": "|", "end": "}", "p": "¶", "tab": "\t", "br": "\n"}
    text = ""
    for element in find(original, "//*", part):
        name = element.tag.removeprefix(W)
        if name in ("t", "instrText"):
            text += element.text or ""
        elif found := re.fullmatch(r"(?:bookmark|commentRange|perm)(Start|End)", name):
            text += "[" if found[1] == "Start" else "]"
        else:
            text += signs.get(element.get(W + "fldCharType", name), "")
    return text.removeprefix("¶")
