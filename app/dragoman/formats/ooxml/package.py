"""The parts of an Office file, found by their relationships and never by their names."""

import posixpath
from itertools import count
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from dragoman.formats.archive import Archive
from dragoman.text.markup import Element, local, namespace, parse_xml, serialised
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

_PACKAGE = "http://schemas.openxmlformats.org/package/2006"


class Relationship(NamedTuple):
    kind: str  # the last word of its type: header, chart, slide
    part: str


class OfficePackage:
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
        raise DragomanError("office.no-main-part", program=program)

    def root(self, part: str) -> Element:
        if part not in self._roots:
            tree = parse_xml(self.archive.read(part), Message("office.damaged-part", part=part))
            if tree.docinfo.doctype:  # type: ignore[attr-defined]
                raise DragomanError("office.has-doctype", part=part)
            self._roots[part] = tree.getroot()
        return self._roots[part]

    def relationships(self, part: str) -> dict[str, Relationship]:
        """Return a part's relationships by id, without those that lead to no part of the file."""
        if part not in self._relationships:
            folder, listing = posixpath.dirname(part), self._names.get(_comparable(_listing_of(part)))
            found = self._relationships[part] = {}
            for entry in self.root(listing).iter("{*}Relationship") if listing else ():
                path = posixpath.join("/", folder, entry.get("Target", "").replace("\\", "/"))
                target = self._names.get(_comparable(posixpath.normpath(path)))
                if target and entry.get("TargetMode") != "External":
                    found[entry.get("Id", "")] = Relationship(entry.get("Type", "").rpartition("/")[2], target)
        return self._relationships[part]

    def related(self, part: str, *kinds: str) -> list[str]:
        """Return the parts that a part refers to, kind by kind, with header2 before header10."""
        found = sorted(set(self.relationships(part).values()), key=lambda each: (len(each.part), each.part))
        return [each.part for kind in kinds for each in found if each.kind == kind]

    def add(self, owner: str, kind: str, content_type: str, root: Element) -> str:
        """Add a part beside the one that owns it, and give its name."""
        names = (posixpath.join(posixpath.dirname(owner), f"{kind}{number or ''}.xml") for number in count())
        part = next(name for name in names if _comparable(name) not in self._names)
        self._adopt(part, root)
        listing = self._opened(_listing_of(owner), f'<Relationships xmlns="{_PACKAGE}/relationships"/>')
        taken = {entry.get("Id") for entry in listing}
        free = next(f"rId{number}" for number in count(1) if f"rId{number}" not in taken)
        # The Strict flavour has types of its own, as the type of the main part shows.
        types = (entry.get("Type", "") for entry in self.root(self._names["_rels/.rels"]))
        base = next(each for each in types if each.endswith("/officeDocument")).rpartition("/")[0]
        target = posixpath.basename(part)
        etree.SubElement(listing, namespace(listing) + "Relationship", Id=free, Type=f"{base}/{kind}", Target=target)
        self._relationships.pop(owner, None)
        contents = self._opened("[Content_Types].xml", f'<Types xmlns="{_PACKAGE}/content-types"/>')
        contents[:] = [each for each in contents if _comparable(each.get("PartName", "")) != _comparable(part)]
        etree.SubElement(contents, namespace(contents) + "Override", PartName=f"/{part}", ContentType=content_type)
        return part

    def _opened(self, name: str, empty: str) -> Element:
        """Return the root of a part that is to be edited, making the part if there is none."""
        if _comparable(name) not in self._names:
            self._adopt(name, etree.fromstring(empty))
        self.edited.add(part := self._names[_comparable(name)])
        return self.root(part)

    def _adopt(self, part: str, root: Element) -> None:
        self._names[_comparable(part)], self._roots[part] = part, root
        self.edited.add(part)

    def saved(self) -> bytes:
        return self.archive.repacked({part: serialised(self.root(part)) for part in self.edited} | self.replaced)


def _listing_of(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def _comparable(name: str) -> str:
    return unquote(name).replace("\\", "/").lstrip("/").lower()
