"""A Word file says the translation after its fields are updated, and all its wording is offered or reported."""

import hashlib
import io
import re
import shutil
import zipfile
from functools import cache

import docx
import pytest
from docx.oxml import parse_xml
from filelock import FileLock
from lxml import etree

from dragoman.formats.reading import read_bytes
from dragoman.pipeline.pseudo import pseudo
from dragoman.text.placeholders import find_placeholders
from tests.formats.contract import translated
from tests.formats.ooxml.building import paragraph, xml
from tests.formats.ooxml.word_markup import bookmark, delivered, field
from tests.formats.other_readers import needs_libreoffice, run_macro, stretches
from tests.support import CACHE, ROOT, SHARED

_UPDATED = CACHE / "libreoffice-updated"
# LibreOffice has no option that updates a table of contents, so a macro in a profile of our own does.
_MACRO = """
Sub Update(folder)
    Dim hidden(0) As New com.sun.star.beans.PropertyValue, flat(0) As New com.sun.star.beans.PropertyValue
    hidden(0).Name = "Hidden" : hidden(0).Value = True
    flat(0).Name = "FilterName" : flat(0).Value = "OpenDocument Text Flat XML"
    On Error Resume Next
    For Each path In createUnoService("com.sun.star.ucb.SimpleFileAccess").getFolderContents(folder, False)
        document = StarDesktop.loadComponentFromURL(path, "_blank", 0, hidden())
        document.TextFields.refresh()
        For at = 0 To document.DocumentIndexes.Count - 1
            document.DocumentIndexes.getByIndex(at).update()
        Next
        document.storeToURL(path & ".fodt", flat())
        document.close(True)
    Next
    StarDesktop.terminate()
End Sub
"""


def _result_file(data):
    return _UPDATED / f"{hashlib.sha256(data).hexdigest()}.docx.fodt"


def update_fields(files, folder):
    """Have LibreOffice update the fields and indexes of these files, and save each as flat ODF."""
    _UPDATED.mkdir(parents=True, exist_ok=True)
    with FileLock(_UPDATED / "lock"):
        if not (missing := [data for data in files if not _result_file(data).exists()]):
            return
        for data in missing:
            (folder / _result_file(data).stem).write_bytes(data)
        run_macro(_UPDATED / "profile", _MACRO, "Update", folder)
        for result in folder.glob("*.fodt"):
            shutil.move(result, _UPDATED)


def updated_text(data):
    root = etree.parse(_result_file(data), etree.XMLParser(huge_tree=True)).getroot()
    return "".join(text for text, _ in stretches(root))


def agreement():
    """Every result is out of date, so that only an update can give the right words."""
    stale = "Stale"
    body = (
        paragraph(field(r'TOC \o "1-1"', result=stale))
        + paragraph('<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>', bookmark("_Ref1", "Handing over", number=2))
        + paragraph("The guest leaves the ", bookmark("item", "towel"), " on the bed before noon.")
        + paragraph(
            "Wash the ", field(r"REF item \h", result=stale), " as ", field("REF _Ref1", result=stale), " says."
        )
        + paragraph(field("TITLE", result=stale))
        + paragraph(field('IF 1 = 1 "Welcome back" "Welcome"', result=stale))
        + paragraph(field(r'MERGEFIELD Room \b "Suite "'), field(r'XE "linen" \t "See towels"'))
    )
    document = docx.Document()
    document.core_properties.title = "House rules"
    document.element.body[:0] = parse_xml(xml("w:body", body))
    document.save(output := io.BytesIO())
    # The same bytes at every run, so that LibreOffice's result is found again.
    source, timeless = zipfile.ZipFile(output), io.BytesIO()
    with zipfile.ZipFile(timeless, "w") as archive:
        for name in source.namelist():
            archive.writestr(zipfile.ZipInfo(name), source.read(name))
    return timeless.getvalue()


FILES = {path.name: path for path in [ROOT / "examples/manual.docx", *sorted(SHARED.glob("files/docx/*.docx"))]}
FILES["agreement.docx"] = None
GERMAN = {
    "Handing over": "Übergabe",
    "The guest leaves the <1>towel</1> on the bed before noon.": "Der Gast legt bis Mittag aufs Bett das <1>Tuch</1>.",
    "Wash the <1>Stale</1> as <2>Stale</2> says.": "Gemäß <2>Alt</2> das <1>Alt</1> waschen.",
    "House rules": "Hausordnung",
}


@cache
def opened(name):
    return read_bytes(name, FILES[name].read_bytes() if FILES[name] else agreement())


@cache
def pseudo_translated(name):
    return translated(opened(name), pseudo).data


def parts(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    names = [name for name in archive.namelist() if re.fullmatch(r"word/(glossary/)?\w+\.xml", name)]
    return [archive.read(name) for name in names]


def is_refilled(name):
    """Whether it has something that an update fills from another text of the document."""
    data = FILES[name].read_bytes() if FILES[name] else agreement()
    pattern = rb'(instrText[^>]*>|instr=") *(TOC|INDEX|REF|STYLEREF|TITLE) |<w:dataBinding'
    return any(re.search(pattern, part) for part in parts(data))


REFILLED = list(filter(is_refilled, FILES))


@pytest.fixture(scope="module")
def german(tmp_path_factory):
    """The agreement in German. LibreOffice updates it in one batch with the other files."""
    data = delivered(opened("agreement.docx"), GERMAN)[0].data
    update_fields([data, *map(pseudo_translated, REFILLED)], tmp_path_factory.mktemp("fields"))
    return data


@needs_libreoffice
def test_updated_fields_show_the_right_words_of_the_translation(german):
    contents, *lines = updated_text(german).splitlines()
    assert contents.startswith("Übergabe")
    assert {"Gemäß Übergabe das Tuch waschen.", "Hausordnung"} <= set(lines)


def unchanged_words(text):
    for placeholder in reversed(find_placeholders(text)):
        text = f"{text[: placeholder.start]} {text[placeholder.end :]}"
    return set(re.findall(r"\b[A-Za-z]{3,}\b", text))


@needs_libreoffice
@pytest.mark.parametrize("name", REFILLED)
def test_an_update_brings_no_word_of_the_source_back(name, german):
    assert unchanged_words(updated_text(pseudo_translated(name))) == set()


# Where a reader can see wording outside the runs of text, which test_contract.py looks at, and the word of the report
# that may excuse it.
PLACES = {
    "//w:delText/text()": "deletion",
    "//m:t/text()": "equation",
    "//w:rt//w:t/text()": "ruby",
    "//w:sdt[w:sdtPr/w:citation]//w:t/text()": "citation",
    "//w:alias/@w:val | //w:listItem/@w:displayText | //w:listEntry/@w:val | //w:textInput/w:default/@w:val"
    "| //w:helpText/@w:val | //w:statusText/@w:val | //@w:tooltip | //@tooltip | //w:tblCaption/@w:val"
    "| //w:tblDescription/@w:val | //*[local-name()='docPr']/@descr | //*[local-name()='textpath']/@string": None,
}
IN_INSTRUCTIONS = re.compile(
    r'\b(?:XE|TC|FILLIN|QUOTE) +"([^"]*)"|\b(?:XE|MERGEFIELD|HYPERLINK) [^{}]*?\\[bfto] +"([^"]*)"'
    r'|\bIF [^{}]*?"([^"]*)" +"([^"]*)" *(?=[{}])|\bMACROBUTTON +\w+ ([^{}]*)'
)


@pytest.mark.parametrize("name", FILES)
def test_all_wording_is_offered_or_reported(name):
    reported, left = " ".join(opened(name).skipped), set()
    for root in map(etree.fromstring, parts(pseudo_translated(name))):
        namespaces = {"w": etree.QName(root).namespace, "m": root.nsmap.get("m", "-")}
        for path, excuse in PLACES.items():
            if not (excuse and excuse in reported):
                left |= unchanged_words(" ".join(root.xpath(path, namespaces=namespaces)))
        codes = root.xpath("//w:instrText/text() | //@w:instr | //@w:fldCharType", namespaces=namespaces)
        spelt = "".join("{" if code in ("begin", "separate", "end") else code for code in codes)
        left |= unchanged_words(" ".join(" ".join(found) for found in IN_INSTRUCTIONS.findall(spelt)))
    assert left == set()
