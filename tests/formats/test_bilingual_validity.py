"""A bilingual file goes back no less valid than it came, on the project's samples and on real files.

The judges are the OASIS core schemas, which Debian ships in php-symfony-translation. The vendors publish none, so
their elements are judged by the order and the references that their own files have.
"""

import re
from functools import cache
from pathlib import Path

import pytest
from lxml import etree

from dragoman.formats.archive import Archive
from dragoman.formats.export import translated_bytes
from dragoman.formats.table import FORMATS
from dragoman.formats.units import Origin, Remark, Status, Translation
from dragoman.formats.xliff.xml_file import XmlFile
from dragoman.pipeline.pseudo import pseudo
from dragoman.text.tagged import Text
from tests.formats.test_contract import FILES, SAMPLES, each, opened
from tests.formats.xliff.support import NAMESPACES

SCHEMAS = Path("/usr/share/php/Symfony/Component/Translation/Resources/schemas")
NAMES = {"XLIFF", "SDLXLIFF", "SDLPPX", "MQXLIFF", "MQXLZ", "MXLIFF", "TXLF"}
EXTENSIONS = {extension for row in FORMATS if row.name in NAMES for extension in row.extensions}
XLIFF_FILES = [path for path in FILES if path.suffix in EXTENSIONS]
TRADOS_ORDER = {
    "doc-info": ["rep-defs", "cmt-defs", "cmt-meta-defs", "rev-defs"],
    "seg": ["rep", "prev-origin", "value"],
}
REFERENCES = {
    "//x:mrk/@sdl:cid": "//sdl:cmt-def/@id",
    "//x:mrk/@sdl:revid": "//sdl:rev-def/@id",
    "//x:x/@xid": "//x:trans-unit/@id",
    "//@m:created-by | //@m:modified-by | //m:comment/@created-by": "//m:user/@id",
    "//x:target/@phase-name": "//x:phase/@phase-name",
    "//@dataRef | //@dataRefStart | //@dataRefEnd": "//x2:data/@id",
}
COMMENTS = (Remark("Is <this> right?", "Jo & Co", 1e9), Remark("Yes."))

pytestmark = pytest.mark.skipif(not SCHEMAS.is_dir(), reason="the XLIFF schemas are not installed")


@cache
def schema(name):
    """With xml.xsd from the same folder, and open to the vendors' own elements and attributes."""
    text = re.sub(rb'schemaLocation="[^"]*xml.xsd"', b'schemaLocation="xml.xsd"', (SCHEMAS / name).read_bytes())
    text = text.replace(b'processContents="strict"', b'processContents="lax"')
    return etree.XMLSchema(etree.fromstring(text, base_url=str(SCHEMAS / name)))


def roots(data):
    if not data.startswith(b"PK"):
        return [XmlFile(data).root]
    archive = Archive(data)
    return [XmlFile(archive.read(name)).root for name in archive.names if name.endswith("xliff")]


def schema_errors(root):
    """XLIFF 1.0, 1.1 and 2.2 are judged as their nearest relatives."""
    is_second = root.get("version", "").startswith("2")
    own, wanted = etree.QName(root).namespace, NAMESPACES["x2" if is_second else "x"]
    for element in root.iter(f"{{{own or ''}}}*"):
        element.tag = f"{{{wanted}}}{etree.QName(element).localname}"
    judge = schema("xliff-core-2.0.xsd" if is_second else "xliff-core-1.2-strict.xsd")
    judge.validate(root)
    return {error.message for error in judge.error_log}


def vendor_errors(root):
    for parent, order in TRADOS_ORDER.items():
        for element in root.xpath(f"//sdl:{parent}", namespaces=NAMESPACES):
            names = [name for child in element if (name := etree.QName(child).localname) in order]
            if names != sorted(names, key=order.index):
                yield f"{parent} has {names}"
    for referring, defining in REFERENCES.items():
        used, defined = (set(root.xpath(path, namespaces=NAMESPACES)) for path in (referring, defining))
        yield from (f"{referring}: {name} is not defined" for name in used - defined)


def errors(data):
    return {error for root in roots(data) for error in (*schema_errors(root), *vendor_errors(root))}


def drafted(unit):
    return Translation(pseudo(unit.source), origin=Origin.NMT)


def confirmed(unit):
    return Translation(pseudo(unit.target or unit.source), Status.CONFIRMED, Origin.PERSON, None, COMMENTS, "Zoë")


def reviewed(unit):
    return Translation(unit.target or unit.source, Status.REVIEWED, Origin.MEMORY, 101, (), "Ida")


def commented(unit):
    return Translation(unit.target or Text(), unit.status, comments=COMMENTS)


@each([path for path in XLIFF_FILES if path in SAMPLES])
def test_our_samples_are_valid(path):
    assert errors(opened(path).data) == set()


def test_the_judges_see_a_misplaced_element():
    data = opened(next(path for path in SAMPLES if path.suffix == ".sdlxliff")).data
    assert errors(data.replace(b"<body>", b"<body><note/>"))
    assert errors(data.replace(b"<cmt-defs>", b"<rev-defs/><cmt-defs>"))


@each(XLIFF_FILES)
@pytest.mark.parametrize("work", [drafted, confirmed, reviewed, commented])
def test_the_result_is_no_less_valid_than_the_file_came(path, work):
    original = opened(path)
    translations = {unit.address: work(unit) for unit in original.units if unit.status is not Status.LOCKED}
    data = translated_bytes(original, translations, original.source_language or "en", original.target_language or "de")
    assert errors(data) - errors(original.data) == set()
