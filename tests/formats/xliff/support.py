from pathlib import Path

from lxml import etree

from dragoman.formats.export import translated_bytes, translated_file
from dragoman.formats.reading import read_bytes
from dragoman.formats.units import Origin, Translation
from dragoman.text.tagged import Text

SAMPLES = Path(__file__).parent.parent / "samples"
NAMESPACES = {
    "x": "urn:oasis:names:tc:xliff:document:1.2",
    "x2": "urn:oasis:names:tc:xliff:document:2.0",
    "sdl": "http://sdl.com/FileTypes/SdlXliff/1.0",
    "mq": "MQXliff",
    "m": "http://www.memsource.com/mxlf/2.0",
    "gs4tr": "http://www.gs4tr.org/schema/xliff-ext",
}


def sample(name, language="de"):
    return read_bytes(name, (SAMPLES / name).read_bytes(), language)


def version1(body, root=""):
    file = f'<file original="a" datatype="html" source-language="en" target-language="de"><body>{body}</body></file>'
    return read_bytes("a.xlf", f'<xliff version="1.2" xmlns="{NAMESPACES["x"]}" {root}>{file}</xliff>'.encode())


def version2(body, namespace=NAMESPACES["x2"]):
    root = f'<xliff version="2.0" xmlns="{namespace}" srcLang="en" trgLang="de"><file id="f">{body}</file></xliff>'
    return read_bytes("a.xlf", root.encode())


def sides(original):
    return [(str(unit.source), unit.target and str(unit.target), unit.status) for unit in original.units]


def deliver(original, targets, **details):
    """The file with these targets, typed with their tags and keyed by the unit's place in the file."""
    return translated_bytes(original, typed_into(original, targets, **details), "en", original.target_language or "de")


def typed_into(original, targets, **details):
    translations = {}
    for index, typed in targets.items():
        unit = original.units[index]
        known = Text("", (*unit.source.tags, *(unit.target.tags if unit.target else ())))
        translations[unit.address] = Translation(Text.parse(typed, known), **{"origin": Origin.NMT, **details})
    return translations


def find(data, path):
    return etree.fromstring(data, etree.XMLParser(huge_tree=True)).xpath(path, namespaces=NAMESPACES)


def inner(data, path):
    """The markup inside the one element at this path, without namespace declarations."""
    (element,) = find(data, path)
    markup = etree.tostring(element, encoding="unicode", with_tail=False)
    return markup.partition(">")[2].rpartition("</")[0]


def vendor(name, body, head=""):
    """A file of one vendor's dialect, by its prefix in NAMESPACES. `head` stands before the file's body."""
    root = f'xmlns="{NAMESPACES["x"]}" xmlns:{name}="{NAMESPACES[name]}"' + ' sdl:version="1.0"' * (name == "sdl")
    file = f'<file original="a" datatype="html" source-language="en" target-language="de">{head}<body>{body}</body>'
    return read_bytes("a.xlf", f'<xliff version="1.2" {root}>{file}</file></xliff>'.encode())


def faults(original, targets=None, **details):
    """The code and the unit's place of each fault that delivering these targets gives."""
    found = translated_file(original, typed_into(original, targets or {}, **details), "en", "de").faults
    places = {unit.address: at for at, unit in enumerate(original.units)}
    return [(places[fault.address], fault.code) for fault in found]
