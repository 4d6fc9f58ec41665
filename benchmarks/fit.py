"""The check of fit, judged by LibreOffice's rendering of the real decks.

Each deck is lengthened by several ratios with German words, and once written in Japanese. Each shape and its text get
colours of their own, by which they are found in LibreOffice's PDF, so the judge uses none of our geometry. Links are
taken off first, as they would have another colour. A shape overflows if, unlike in the source, its letters pass its
outline or the page by 2 points, or run into other text or a picture; if LibreOffice shrinks its type; or if a word is
broken. Every other deck was used for tuning, and the rest are held out. Renderings are cached by the machine's fonts.

The arguments `tuning` or `held-out` and `pptx` or `odp` narrow it. `details` lists the disagreements.
"""

import ctypes
import hashlib
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from statistics import median

import pypdfium2
import pypdfium2.raw as pdfium
from lxml import etree

from benchmarks.figures import Figure, show
from dragoman.formats.archive import Archive
from dragoman.formats.export import translated_bytes
from dragoman.formats.fit.fonts import FontMetrics
from dragoman.formats.fit.measuring import overflows_in
from dragoman.formats.reading import read_bytes
from dragoman.formats.units import Translation
from dragoman.text.tagged import Text
from tests.support import CACHE, SHARED

RATIOS = (1.3, 1.7, 2.5, 4)
JAPANESE = 0.9  # characters for each of the source's
WORDS = """der die und für mit von auf nicht wird eine Bericht Kunden Lieferung Übersicht zusätzlich Verwaltung müssen
Ergebnisse Jahr neue Qualität Entwicklung Einstellungen werden über Zusammenarbeit im zu können Preis""".split()
KANA = "この資料では新しい製品の品質と開発について、お客様にご説明します。"
TEXT, FILL, MARK = 1, 2, 77  # a colour is the shape's number, one of the first two, and the mark
UNSEEN = 2
FOLDER = CACHE / "fit"
A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
FILLS = ("{*}noFill", "{*}solidFill", "{*}gradFill", "{*}blipFill", "{*}pattFill", "{*}grpFill")


def paint(holder, number, kind, after):
    for each in list(holder.iterchildren(*FILLS, "{*}hlinkClick")):
        holder.remove(each)
    fill = etree.Element(A + "solidFill")
    etree.SubElement(fill, A + "srgbClr", val=bytes([number, kind, MARK]).hex())
    holder.insert(len(list(holder.iterchildren(*after))), fill)


def painted(data):
    archive, changed, number = Archive(data), {}, 0
    for name in filter(re.compile(r"ppt/slides/[^/]*\.xml").fullmatch, archive.names):
        root = etree.fromstring(archive.read(name))
        root.attrib.pop("show", None)
        for shape in root.iter("{*}sp", "{*}graphicFrame"):
            if runs := list(shape.iter(A + "r")):
                number += 1
                shape.find("*/{*}cNvPr").set("name", f"fit-{number}")
                for run in runs:
                    if run.find(A + "rPr") is None:
                        run.insert(0, etree.Element(A + "rPr"))
                    paint(run[0], number, TEXT, ["{*}ln"])
                for holder in shape.iter("{*}spPr", "{*}tcPr"):
                    paint(
                        holder, number, FILL, ["{*}xfrm", "{*}prstGeom", "{*}custGeom", *(A + f"ln{s}" for s in "LRTB")]
                    )
        changed[name] = etree.tostring(root)
    return archive.repacked(changed)


def lengthened(name, data, ratio):
    original, translations, chance = read_bytes(name, data), {}, random.Random(f"{name} {ratio}")
    for unit in original.units:
        if ratio == JAPANESE:
            parts = [(KANA * 99)[: round(len(it) * ratio)] if isinstance(it, str) else it for it in unit.source.parts()]
        else:
            added, wanted = "", len(unit.source.plain) * (ratio - 1)
            while len(added) + len(word := chance.choice(WORDS)) / 2 < wanted:
                added += " " + word
            parts = list(unit.source.parts())
            last = max(at for at, part in enumerate(parts) if isinstance(part, str))
            parts[last] += added
        translations[unit.address] = Translation(Text.of(parts))
    return translated_bytes(original, translations, "en", "ja" if ratio == JAPANESE else "de")


def converted(files, suffix, to):
    """Return what LibreOffice makes of each file. It gets all that are not cached in one call."""
    fonts = subprocess.run(["fc-list", ":", "family"], capture_output=True).stdout
    folder = FOLDER / hashlib.sha256(b"".join(sorted(fonts.splitlines()))).hexdigest()[:12]
    folder.mkdir(parents=True, exist_ok=True)
    archives = [Archive(data) for data in files]
    names = [hashlib.sha256(b"".join(map(each.read, each.names))).hexdigest()[:24] for each in archives]
    with tempfile.TemporaryDirectory() as scratch:
        for name, data in zip(names, files, strict=True):
            if not (folder / f"{name}.{to}").exists():
                Path(scratch, name + suffix).write_bytes(data)
        if due := list(Path(scratch).iterdir()):
            profile = f"-env:UserInstallation={(FOLDER / 'profile').as_uri()}"
            command = ["soffice", profile, "--headless", "--convert-to", to, "--outdir", folder, *due]
            subprocess.run(command, capture_output=True, check=True)
    return [(folder / f"{name}.{to}").read_bytes() for name in names]


def union(boxes):
    return [pick(box[side] for box in boxes) for side, pick in enumerate((min, min, max, max))]


def marked(getter, *arguments):
    parts = [ctypes.c_uint() for _ in range(4)]
    getter(*arguments, *parts)
    return (parts[0].value, parts[1].value) if parts[2].value == MARK else None


def states(pdf, words):
    """Return, by each shape's number, the limits that its text passes and the size of its type."""
    found = {}
    for page in pypdfium2.PdfDocument(pdf):
        letters, sizes, outlines, pictures = defaultdict(list), defaultdict(list), defaultdict(list), []
        text, texts = page.get_textpage(), defaultdict(str)
        for each in page.get_objects():
            colour = marked(pdfium.FPDFPageObj_GetFillColor, each.raw)
            if each.type == pdfium.FPDF_PAGEOBJ_PATH and colour and colour[1] == FILL:
                outlines[colour[0]].append(each.get_bounds())
            elif each.type == pdfium.FPDF_PAGEOBJ_IMAGE:
                pictures.append(each.get_bounds())
        last = None
        for at in range(text.count_chars()):
            character = chr(pdfium.FPDFText_GetUnicode(text.raw, at))
            if character.isspace():
                texts[last] += " "
            elif (colour := marked(pdfium.FPDFText_GetFillColor, text.raw, at)) and colour[1] == TEXT:
                letters[last := colour[0]].append(text.get_charbox(at))
                sizes[last].append(pdfium.FPDFText_GetFontSize(text.raw, at))
                texts[last] += character
        inks = {number: union(boxes) for number, boxes in letters.items()}
        for number, ink in inks.items():
            limits = {f"slide {side}" for side in passed(ink, (0, 0, *page.get_size()))}
            if number in outlines:
                limits |= {f"shape {side % 2}" for side in passed(ink, union(outlines[number]))}
            others = {**inks, **{f"picture {at}": box for at, box in enumerate(pictures)}}
            limits |= {f"overlap {name}" for name, box in others.items() if name != number and meet(ink, box)}
            pieces = re.findall(r"[a-zA-Zäöüß]+", texts[number])
            if any(a + b in words and not {a, b} <= words for a, b in pairwise(pieces)):
                limits.add("word")
            found[number] = limits, max(sizes[number]), ink
    return found


def passed(ink, box):
    return [side for side in range(4) if (box[side] - ink[side]) * (1 if side < 2 else -1) > UNSEEN]


def meet(one, other):
    return all(min(one[side + 2], other[side + 2]) - max(one[side], other[side]) > UNSEEN for side in (0, 1))


def judged(before, after):
    """Return the shapes that overflow, each with how."""
    found = {}
    for number in before.keys() & after.keys():
        limits = after[number][0] - before[number][0]
        for limit in list(limits):
            # A text that has kept clear of another's place is not at fault when the other grows into its own.
            other = int(limit[8:]) if re.fullmatch(r"overlap \d+", limit) else None
            is_reached = other in before and meet(after[other][2], before[number][2])
            if is_reached and not meet(after[number][2], before[other][2]):
                limits.remove(limit)
        kinds = {limit.split()[0] for limit in limits}
        if kinds := kinds | ({"shrunk"} if after[number][1] < 0.98 * before[number][1] else set()):
            found[number] = kinds
    return found


def flagged(format_name, source, target, fonts):
    found = {}
    for each in overflows_in(format_name, source, target, fonts):
        for shape in each.overflow.holder.iterancestors():
            names = [*shape.values(), *(it.get("name", "") for it in shape.iterfind("*/{*}cNvPr"))]
            if name := next((name for name in names if name.startswith("fit-")), None):
                found[int(name[4:])] = each
                break
    return found


def figures(title, format_name, decks, ratios, metrics, details=False):
    suffix = f".{format_name.lower()}"
    cases = [
        (name, data, ratio, lengthened(name + suffix, data, ratio)) for name, data in decks.items() for ratio in ratios
    ]
    files = [*decks.values(), *(case[3] for case in cases)]
    words = (
        {*re.findall(r"[a-zA-Zäöüß]+", " ".join(unit.source.spaced() for unit in read_bytes(f"x{suffix}", data).units))}
        for data in files
    )
    drawn = dict(zip(files, map(states, converted(files, suffix, "pdf"), words), strict=True))
    for label, fonts in metrics.items():
        counts, seconds = Counter(), []
        for name, source, ratio, target in cases:
            began = time.process_time()
            ours, truth = flagged(format_name, source, target, fonts), judged(drawn[source], drawn[target])
            seconds.append(time.process_time() - began)
            counts.update(shapes=len(drawn[source]), true=len(truth), alarms=len(ours), found=len(ours.keys() & truth))
            for number in sorted(ours.keys() ^ truth.keys()) if details else ():
                said = ours.get(number)
                verdict = f"false alarm: {said.overflow.kind}" if said else f"missed: {' '.join(truth[number])}"
                print(f"    {name}, {ratio} times as long, shape {number}, {verdict}")
        name, false = f"{title}{label}", counts["alarms"] - counts["found"]
        yield Figure(
            f"{name}: found, of {counts['true']} overflows", 100 * counts["found"] / counts["true"], "%", at_least=90
        )
        yield Figure(f"{name}: false, of {counts['alarms']} alarms", 100 * false / counts["alarms"], "%", at_most=5)
        yield Figure(
            f"{name}: alarms on {counts['shapes'] - counts['true']} that fit",
            100 * false / (counts["shapes"] - counts["true"]),
            "%",
        )
        yield Figure(f"{name}: processor time for a deck, median", 1000 * median(seconds), "ms")


def measure(chosen) -> Iterator[Figure]:
    paths = sorted((SHARED / "files" / "pptx").glob("*.pptx"))
    if not (paths and shutil.which("soffice") and shutil.which("fc-list")):
        print("Skipped: it needs LibreOffice, fontconfig and the real decks.")
        return
    metrics = {"": FontMetrics()}
    if FontMetrics().typeface("Calibri", False, False).name == "Carlito":
        metrics[", by the table of widths"] = FontMetrics(folders=[])
    has_japanese = subprocess.run(["fc-list", ":lang=ja"], capture_output=True).stdout
    ratios = (*RATIOS, JAPANESE) if has_japanese else RATIOS
    for half, name in enumerate(("tuning", "held-out")):
        decks = {path.stem: painted(path.read_bytes()) for path in paths[half::2]}
        details = "details" in chosen
        if name in chosen or not chosen & {"tuning", "held-out"}:
            if "odp" not in chosen:
                yield from figures(f"PPTX, {name}", "PPTX", decks, ratios, metrics, details)
            if "pptx" not in chosen:
                saved = dict(zip(decks, converted(list(decks.values()), ".pptx", "odp"), strict=True))
                yield from figures(f"ODP, {name}", "ODP", saved, RATIOS[::2], {"": metrics[""]}, details)


if __name__ == "__main__":
    show(measure(set(sys.argv[1:])))
