"""Writing simple fields and links as runs, which is the only form in which Word tracks their coming and going."""

import posixpath
from copy import deepcopy

from lxml import etree

from dragoman.formats.elements import attribute, relationship_id
from dragoman.formats.ooxml.package import OfficePackage
from dragoman.text.markup import XML_SPACE, Element, local, namespace, remove

FIELD_CONTAINERS = ("fldSimple", "hyperlink")

_SWITCHES = {"anchor": "l", "tooltip": "o", "tgtFrame": "t"}


def as_complex_field(container: Element, package: OfficePackage, part: str) -> None:
    """Replace a simple field or a link of this part with the runs of a field that means the same."""
    w, is_link = namespace(container), local(container.tag) == "hyperlink"
    # Word gives an updated result the look of the field's own runs.
    look = None if is_link else container.find(f"{w}r/{w}rPr")

    def add_run(name: str, attributes: dict[str, str]) -> Element:
        run = container.makeelement(w + "r")
        container.addprevious(run)
        if look is not None:
            etree.SubElement(run, look.tag).extend(deepcopy(it) for it in look if it.tag != w + "rPrChange")
        return etree.SubElement(run, w + name, attributes)

    states = {w + name: state for name in ("fldLock", "dirty") if (state := attribute(container, name))}
    add_run("fldChar", {w + "fldCharType": "begin", **states}).extend(container.findall(w + "fldData"))
    instruction = _link_instruction(container, package, part) if is_link else attribute(container, "instr")
    add_run("instrText", {XML_SPACE: "preserve"}).text = instruction
    add_run("fldChar", {w + "fldCharType": "separate"})
    for child in list(container):
        container.addprevious(child)
    add_run("fldChar", {w + "fldCharType": "end"})
    remove(container)


def _link_instruction(link: Element, package: OfficePackage, part: str) -> str:
    words = ["HYPERLINK"]
    if name := relationship_id(link):
        folder, file = posixpath.split(part)
        entries = package.root(posixpath.join(folder, "_rels", f"{file}.rels")).iter("{*}Relationship")
        words += (_quoted(entry.get("Target", "")) for entry in entries if entry.get("Id") == name)
    words += (f"\\{switch} {_quoted(text)}" for key, switch in _SWITCHES.items() if (text := attribute(link, key)))
    return f" {' '.join(words)} "


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
