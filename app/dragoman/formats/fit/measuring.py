"""Measuring a translated file against its original."""

from collections.abc import Iterator
from typing import NamedTuple

from dragoman.formats.archive import Archive
from dragoman.formats.document import Document
from dragoman.formats.fit.excel import cell_pairs
from dragoman.formats.fit.fonts import FontMetrics
from dragoman.formats.fit.opendocument import odp_pairs, ods_pairs
from dragoman.formats.fit.overflows import Overflow, overflows_on
from dragoman.formats.fit.pages import PagePair
from dragoman.formats.fit.powerpoint import slide_pairs
from dragoman.formats.fit.word import fixed_pairs, may_have_fixed_frames
from dragoman.formats.ooxml.office import OfficeDocument
from dragoman.formats.ooxml.package import OfficePackage
from dragoman.formats.publishing.packages import XmlPackage
from dragoman.formats.table import FORMATS
from dragoman.text.markup import Element, parse_xml


class UnitOverflow(NamedTuple):
    address: str
    overflow: Overflow
    missing_font: str = ""  # one that this machine lacks, where that bears on the result
    substitute: str = ""  # it overflows only in this font, which this machine shows in place of the missing one


def overflows_in(
    format_name: str, original: bytes, translated: bytes, fonts: FontMetrics | None = None
) -> list[UnitOverflow]:
    """Return the units whose translation outgrows a place that held the source."""
    if format_name == "DOCX":
        package = OfficePackage(original)
        if not may_have_fixed_frames(package, package.related("", "officeDocument")[0]):
            return []
    fonts = fonts or FontMetrics()
    document = next(row for row in FORMATS if row.name == format_name).open(original)
    substituting = fonts.substituting()
    found: dict[Element, tuple[Overflow, str, str]] = {}
    for pair in _pairs(format_name, document, translated, fonts):
        for each in overflows_on(pair, fonts):
            missing = next((family for family in each.families if not fonts.knows(family)), "")
            # A text that stands in several cells is told what the narrowest needs.
            if each.cut >= found.get(each.holder, (each,))[0].cut:
                found[each.holder] = each, missing, ""
        # What a translator sees of the slides on this machine should not come as a surprise either.
        if pair.source.box and any(map(fonts.substitute_for, _families(pair))):
            for each in overflows_on(pair, substituting):
                if missing := next(filter(fonts.substitute_for, each.families), ""):
                    found.setdefault(each.holder, (each, missing, fonts.substitute_for(missing)))
    addresses = _addresses(document) if found else {}
    return [UnitOverflow(address, *it) for it in found.values() for address in addresses.get(it[0].holder, ())]


def _pairs(format_name: str, document: Document, translated: bytes, fonts: FontMetrics) -> Iterator[PagePair]:
    if isinstance(document, OfficeDocument):
        sides = document.package, OfficePackage(translated), document.main
        if format_name == "XLSX":
            return cell_pairs(*sides, fonts)
        return slide_pairs(*sides) if format_name == "PPTX" else fixed_pairs(*sides)
    assert isinstance(document, XmlPackage)
    source, target = document.root("content.xml"), parse_xml(Archive(translated).read("content.xml")).getroot()
    styles = document.root("styles.xml") if "styles.xml" in document.archive else source
    return (odp_pairs if format_name == "ODP" else ods_pairs)(source, target, styles)


def _families(pair: PagePair) -> set[str]:
    frames = (frame for block in pair.source.blocks for frame in block.frames)
    return {run.font.family for frame in frames for paragraph in frame.paragraphs for run in paragraph.runs}


def _addresses(document: Document) -> dict[Element, list[str]]:
    """Return the addresses of the units by the elements that they are read from."""
    assert isinstance(document, OfficeDocument | XmlPackage)
    found: dict[Element, list[str]] = {}
    for slot in document.slots(None):
        # A slot is of the paragraph that was read last.
        if (element := getattr(document.paragraphs[-1], "element", None)) is not None:
            found.setdefault(element, []).append(slot.unit.address)
    return found
