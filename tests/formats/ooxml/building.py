"""Small Office files made from the markup under test, and a way to translate them."""

import io
import re
import zipfile
from pathlib import Path

from lxml import etree

from dragoman.formats.archive import Archive
from dragoman.formats.export import translated_bytes
from dragoman.formats.reading import read_bytes
from dragoman.formats.units import Translation
from dragoman.text.tagged import Text

SAMPLES = Path(__file__).parent.parent / "samples"
RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
NAMESPACES = {
    "w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "x": "http://schemas.openxmlformats.org/spreadsheetml/2006/main",
    "p": "http://schemas.openxmlformats.org/presentationml/2006/main",
    "a": "http://schemas.openxmlformats.org/drawingml/2006/main",
    "c": "http://schemas.openxmlformats.org/drawingml/2006/chart",
    "wp": "http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing",
    "mc": "http://schemas.openxmlformats.org/markup-compatibility/2006",
    "wps": "http://schemas.microsoft.com/office/word/2010/wordprocessingShape",
    "w14": "http://schemas.microsoft.com/office/word/2010/wordml",
    "v": "urn:schemas-microsoft-com:vml",
    "r": RELATIONSHIPS,
}


def xml(root, content, attributes=""):
    declarations = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in NAMESPACES.items())
    return f'<{root} xmlns="{NAMESPACES["x"]}" {declarations} {attributes}>{content}</{root}>'


def package(parts, relationships):
    """Relationships are (type, target) by owner. The id of each is its target."""
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
        for owner, targets in relationships.items():
            entries = "".join(
                f'<Relationship Id="{target}" Type="{RELATIONSHIPS}/{kind}" Target="/{target}"/>'
                for kind, target in targets
            )
            archive.writestr(f"_rels/{owner}.rels", f"<Relationships>{entries}</Relationships>")
    return output.getvalue()


def word_file(body, links=None, **parts):
    """Further parts are named by their relationship to the main one, unless `links` gives another."""
    main = xml("w:document", f"<w:body>{body}</w:body>", 'mc:Ignorable="w14"')
    own = {"": [("officeDocument", "main")], "main": [(kind, kind) for kind in parts]}
    return read_bytes("test.docx", package({"main": main, **parts}, own | (links or {})))


def run(content, properties=""):
    content = content if content.startswith("<") else f'<w:t xml:space="preserve">{content}</w:t>'
    return f"<w:r>{properties and f'<w:rPr>{properties}</w:rPr>'}{content}</w:r>"


def paragraph(*children):
    return f"<w:p>{''.join(each if each.startswith('<') else run(each) for each in children)}</w:p>"


def sources(original):
    return [str(unit.source) for unit in original.units]


def with_targets(original, *targets, source="en", target="de"):
    """The result for these targets, typed with tags, one a unit. None leaves a unit untranslated."""
    translations = {
        unit.address: Translation(Text.parse(text, unit.source))
        for unit, text in zip(original.units, targets, strict=False)
        if text is not None
    }
    return read_bytes(original.name, translated_bytes(original, translations, source, target))


def find(original, path, part="main"):
    """XPath over the parts whose names match."""
    archive = Archive(original.data)
    roots = [etree.fromstring(archive.read(name)) for name in archive.names if re.fullmatch(part, name)]
    assert roots
    return [found for root in roots for found in root.xpath(path, namespaces=NAMESPACES)]


def names(elements):
    return [etree.QName(element).localname for element in elements]
