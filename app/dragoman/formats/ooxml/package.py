"""The parts of an Office file, found by their relationships and never by their names."""

import posixpath
from typing import NamedTuple
from urllib.parse import unquote

from dragoman.formats.archive import Archive
from dragoman.text.markup import Element, local, parse_xml, serialised
from dragoman_models.errors import DragomanError


class Relationship(NamedTuple):
    kind: str  # the last word of its type: header, chart, slide
    part: str


class Package:
    def __init__(self, data: bytes) -> None:
        self.archive = Archive(data)
        self.edited: set[str] = set()  # parts whose trees are to be saved; all others are copied as they are
        self.replaced: dict[str, bytes] = {}
        self._names = {_comparable(name): name for name in self.archive.names}
        self._roots: dict[str, Element] = {}
        self._relationships: dict[str, dict[str, Relationship]] = {}

    def main_part(self, root_name: str, program: str) -> str:
        for part in self.related("", "officeDocument"):
            if local(self.root(part).tag) == root_name:
                return part
        raise DragomanError(f"it is damaged, or not a {program} file: its main part is missing")

    def root(self, part: str) -> Element:
        if part not in self._roots:
            tree = parse_xml(self.archive.read(part), f"it is damaged: its part {part}")
            if tree.docinfo.doctype:  # type: ignore[attr-defined]
                raise DragomanError(f"its part {part} has a document type declaration, which Office forbids")
            self._roots[part] = tree.getroot()
        return self._roots[part]

    def relationships(self, part: str) -> dict[str, Relationship]:
        """By id, and only those that lead to a part which is there."""
        if part not in self._relationships:
            folder, name = posixpath.split(part)
            listing = self._names.get(_comparable(posixpath.join(folder, "_rels", f"{name}.rels")))
            found = self._relationships[part] = {}
            for entry in self.root(listing).iter("{*}Relationship") if listing else ():
                path = posixpath.join("/", folder, entry.get("Target", "").replace("\\", "/"))
                target = self._names.get(_comparable(posixpath.normpath(path)))
                if target and entry.get("TargetMode") != "External":
                    found[entry.get("Id", "")] = Relationship(entry.get("Type", "").rpartition("/")[2], target)
        return self._relationships[part]

    def related(self, part: str, *kinds: str) -> list[str]:
        """Kind by kind, with header2 before header10."""
        found = sorted(set(self.relationships(part).values()), key=lambda each: (len(each.part), each.part))
        return [each.part for kind in kinds for each in found if each.kind == kind]

    def saved(self) -> bytes:
        return self.archive.repacked({part: serialised(self.root(part)) for part in self.edited} | self.replaced)


def _comparable(name: str) -> str:
    return unquote(name).replace("\\", "/").lstrip("/").lower()
