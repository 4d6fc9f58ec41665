"""A careless reviser, and a reading of tracked changes that shares no code with the product's."""

import io
import random
import zipfile
from datetime import UTC, datetime

from lxml import etree

from dragoman.formats.export import translated_bytes
from dragoman.formats.tracking import finished_file
from dragoman.formats.units import Status, Translation
from dragoman.text.nesting import well_nested
from dragoman.text.tagged import Text
from dragoman.text.tracking import PIECE, ChangeAuthor

ME = ChangeAuthor("Rita <R> & Co", datetime(2026, 3, 4, 5, 6, 7, tzinfo=UTC))
W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
SDL = "{http://sdl.com/FileTypes/SdlXliff/1.0}"


def revised(text, chance, *, moves_tags=True):
    """Return the text with words replaced, dropped, added and moved."""
    pieces = [each for part in text.parts() for each in (PIECE.findall(part) if isinstance(part, str) else [part])]
    for _ in range(chance.randint(1, 3)):
        at, how = chance.randrange(len(pieces)), chance.random()
        if how < 0.3:
            pieces.insert(at, " neu ")
        elif isinstance(pieces[at], str):
            pieces[at] = "anders" if how < 0.7 else ""
        elif moves_tags:
            pieces.insert(chance.randrange(len(pieces)), pieces.pop(at))
    return well_nested(Text.of([*pieces, "!"]), text.tags)


def delivered(original, language, *, most=40, moves_tags=True):
    """Return the file after random edits, as it is delivered without tracking and with it."""
    chance = random.Random(1)
    units = [unit for unit in original.units if unit.status is not Status.LOCKED]
    translations = {
        unit.address: Translation(revised(unit.target or unit.source, chance, moves_tags=moves_tags), Status.REVIEWED)
        for unit in chance.sample(units, min(most, (len(units) + 1) * 2 // 3, len(units)))
    }
    plain = translated_bytes(original, translations, language, language)
    return plain, finished_file(original, plain, language, {}, ME)


def members(data, *endings):
    if not data.startswith(b"PK"):
        return [data]
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return [archive.read(name) for name in sorted(archive.namelist()) if name.endswith(endings)]


def spelt_targets(data, rejecting=None):
    """Return each segment's target as [-deleted-], [+inserted+] and <id>, with one author's changes rejected."""
    targets = []
    for member in members(data, "xliff"):
        root = etree.fromstring(member, etree.XMLParser(recover=True, huge_tree=True))
        authors = {each.get("id"): each.get("author") for each in root.iter(f"{SDL}rev-def")}

        def spelt(element, authors=authors):
            inside = (element.text or "") + "".join(spelt(each) + (each.tail or "") for each in element)
            kind = element.get("{MQXliff}tctype") or element.get("mtype", "").removeprefix("x-sdl-")[:3]
            author = element.get("{MQXliff}tcuser") or authors.get(element.get(f"{SDL}revid"))
            if kind in ("ins", "add", "del"):
                if author == rejecting:
                    return inside if kind == "del" else ""
                return f"[-{inside}-]" if kind == "del" else f"[+{inside}+]"
            if element.get("id"):
                return f"<{element.get('id')}>{inside}</>" if element.tag.endswith("}g") else f"<{element.get('id')}>"
            return inside

        for target in root.iterfind(".//{*}trans-unit/{*}target"):
            markers = [each for each in target.iter("{*}mrk") if each.get("mtype") == "seg"]
            targets += [spelt(each).replace("+][+", "") for each in markers or [target]]
    return targets


def spelt_paragraphs(data, part="main"):
    """Return each paragraph of a Word file as [-deleted-] and [+inserted+], with * before a run in bold."""

    def spelt(element):
        inside = "".join(map(spelt, element))
        name = element.tag.removeprefix(W)
        if name in ("t", "delText"):
            return element.text
        if name == "rPr":
            return "*" * (element.find(f"{W}b") is not None) + "~" * (element.find(f"{W}rPrChange") is not None)
        return {"ins": f"[+{inside}+]", "del": f"[-{inside}-]", "hyperlink": f"<{inside}>"}.get(name, inside)

    return [spelt(each) for member in members(data, part) for each in etree.fromstring(member).iter(f"{W}p")]
