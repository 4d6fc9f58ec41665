"""A file of any size in each format, made from one list of paragraphs and the project's samples."""

import io
import json
import random
import re
import textwrap
from copy import deepcopy
from functools import partial
from html import escape

import openpyxl
from lxml import etree

from dragoman.formats.archive import Archive
from dragoman.formats.reading import read_file
from tests.support import ROOT

SAMPLES = ROOT / "tests/formats/samples"
MANUAL = ROOT / "examples/manual.docx"


def paragraphs(words):
    """Of one to three sentences in the manual's words, each as (before, two bold words, after)."""
    chance = random.Random(words)
    vocabulary = [word for unit in read_file(MANUAL).units for word in re.findall(r"\b[a-z]+\b", unit.source.plain)]
    found = []
    while words > 0:
        sentences = (chance.choices(vocabulary, k=chance.randint(6, 22)) for _ in range(chance.randint(1, 3)))
        text = " ".join(" ".join(sentence).capitalize() + "." for sentence in sentences).split()
        found.append((" ".join(text[:2]) + " ", " ".join(text[2:4]), " " + " ".join(text[4:])))
        words -= len(text)
    return found


def filled(template, texts):
    return "".join(template.format(*map(escape, parts), n=n) for n, parts in enumerate(texts, 1))


def spliced(sample, part, inside, content):
    """The sample with this content in place of what the pattern's group matches in one of its parts."""
    archive = Archive((SAMPLES / sample).read_bytes())
    text = archive.read(part).decode()
    found = re.search(inside, text, re.DOTALL)
    return archive.repacked({part: (text[: found.start(1)] + content + text[found.end(1) :]).encode()})


def docx(texts):
    """With the split runs, revision ids and proofing marks that Word leaves."""
    run = '<w:r w:rsidR="00A1B2C3"><w:rPr>%s<w:lang w:val="en-GB"/></w:rPr><w:t xml:space="preserve">%s</w:t></w:r>'
    runs = [run % pair for pair in (("", "{0}"), ("<w:b/><w:bCs/>", "{1}"), ("", "{2}"), ("<w:noProof/>", " "))]
    body = filled("<w:p>{}</w:p>".format('<w:proofErr w:type="gramEnd"/>'.join(runs)), texts)
    return spliced(MANUAL, "word/document.xml", "<w:body>(.*)<w:sectPr", body)


def pptx(texts):
    """Three paragraphs a slide."""
    archive = Archive((SAMPLES / "training.pptx").read_bytes())
    run = '<a:r><a:rPr lang="en-GB"%s/><a:t>%s</a:t></a:r>'
    paragraph = "<a:p>" + run % ("", "{0}") + run % (' b="1"', "{1}") + run % ("", "{2}") + "</a:p>"
    head, tail = re.split("<a:p>.*</a:p>", archive.read("ppt/slides/slide2.xml").decode())
    names = ("ppt/presentation.xml", "ppt/_rels/presentation.xml.rels", "[Content_Types].xml")
    main, links, types = (etree.fromstring(archive.read(name)) for name in names)
    listed = main.find("{*}sldIdLst")
    link = next(each for each in links if each.get("Target").endswith("slide2.xml"))
    kind = next(each for each in types if each.get("PartName", "").endswith("slide2.xml"))
    parts = {}
    for start in range(0, len(texts), 3):
        name = f"s{start}"
        parts[f"ppt/slides/{name}.xml"] = (head + filled(paragraph, texts[start : start + 3]) + tail).encode()
        parts[f"ppt/slides/_rels/{name}.xml.rels"] = archive.read("ppt/slides/_rels/slide2.xml.rels")
        etree.SubElement(links, link.tag, link.attrib, Id=name, Target=f"slides/{name}.xml")
        etree.SubElement(types, kind.tag, kind.attrib, PartName=f"/ppt/slides/{name}.xml")
        listed.append(deepcopy(listed[0]))
        listed[-1].attrib.update({key: str(1000 + start) if key == "id" else name for key in listed[0].attrib})
    return archive.repacked(parts | dict(zip(names, map(etree.tostring, (main, links, types)), strict=True)))


def xlsx(texts):
    """A row has a short cell, a long one and three numbers."""
    book, output = openpyxl.Workbook(), io.BytesIO()
    for number, (before, bold, after) in enumerate(texts):
        book.active.append([before + bold, after.strip(), number, number * 2.5, number % 7])
    book.save(output)
    return output.getvalue()


def odf(sample, root, outer, row, texts):
    content = outer.format(
        filled(row % '<text:p>{0}<text:span text:style-name="T1">{1}</text:span>{2}</text:p>', texts)
    )
    return spliced(sample, "content.xml", f"<office:{root}[^>]*>(.*)</office:{root}>", content)


def idml(texts):
    run = "<CharacterStyleRange %s><Content>%s</Content>%s</CharacterStyleRange>"
    runs = run % ("", "{0}", "") + run % ('FontStyle="Bold"', "{1}", "") + run % ("", "{2}", "<Br/>")
    story = filled(f"<ParagraphStyleRange>{runs}</ParagraphStyleRange>", texts)
    return spliced("leaflet.idml", "Stories/Story_u1.xml", "<Story [^>]*>(.*)</Story>", story)


def body(texts):
    return filled("<p>{0}<b>{1}</b>{2}</p>\n", texts)


def pdf(texts):
    from PySide6.QtCore import QBuffer
    from PySide6.QtGui import QGuiApplication, QPdfWriter, QTextDocument

    application = QGuiApplication.instance() or QGuiApplication(["", "-platform", "offscreen"])
    output, document = QBuffer(application), QTextDocument()
    output.open(QBuffer.OpenModeFlag.WriteOnly)
    document.setHtml(body(texts))
    document.print_(QPdfWriter(output))
    return bytes(output.data())


def subtitles(heading, mark, texts):
    lines = [line for parts in texts for line in textwrap.wrap("".join(parts), 70)]
    times = [f"{n // 1200:02}:{n // 20 % 60:02}:{n % 20 * 3:02}{mark}000" for n in range(len(lines) + 1)]
    cues = (f"{n + 1}\n{times[n]} --> {times[n + 1]}\n{textwrap.fill(line, 42)}\n\n" for n, line in enumerate(lines))
    return heading + "".join(cues)


def catalogue(texts):
    heading = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n'
    return heading + filled('#: main.c:{n}\n#, c-format\nmsgid "{0}%s {1}{2}"\nmsgstr ""\n\n', texts)


def xliff(sample, texts):
    """The vendor's own heading, with new units."""
    text = '{0}<g id="8">{1}</g>{2}'
    unit = f"<source>{text}</source>"
    if sample.endswith("sdlxliff"):
        unit += f'<seg-source><mrk mtype="seg" mid="{{n}}">{text}</mrk></seg-source>'
        unit += '<target><mrk mtype="seg" mid="{n}"/></target><sdl:seg-defs><sdl:seg id="{n}"/></sdl:seg-defs>'
    head, tail = re.split("(?s)(?<=<body>).*(?=</body>)", (SAMPLES / sample).read_text("utf-8"))
    return head + filled(f'<trans-unit id="{{n}}">{unit}</trans-unit>\n', texts) + tail


def packaged(sample, part, inner, texts):
    return spliced(sample, part, "(.*)", xliff(inner, texts))


_CELL = '<table:table-row><table:table-cell office:value-type="string">%s</table:table-cell></table:table-row>'
_PAGE = "<draw:page><draw:frame><draw:text-box>%s</draw:text-box></draw:frame></draw:page>"

# By the names in the table of formats. Each gives text or bytes.
MAKERS = {
    "DOCX": docx,
    "PPTX": pptx,
    "XLSX": xlsx,
    "ODT": partial(odf, "leaflet.odt", "text", "{}", "%s"),
    "ODS": partial(odf, "prices.ods", "spreadsheet", "<table:table>{}</table:table>", _CELL),
    "ODP": partial(odf, "slides.odp", "presentation", "{}", _PAGE),
    "IDML": idml,
    "EPUB": lambda texts: spliced("book.epub", "book/first cup.xhtml", "<body[^>]*>(.*)</body>", body(texts)),
    "PDF": pdf,
    "HTML": lambda texts: f"<!DOCTYPE html>\n<html lang=en><body>\n{body(texts)}</body></html>",
    "TXT": partial(filled, "{0}{1}{2}\n\n"),
    "Markdown": partial(filled, "{0}**{1}**{2}\n\n"),
    "SRT": partial(subtitles, "", ","),
    "WebVTT": partial(subtitles, "WEBVTT\n\n", "."),
    "PO": catalogue,
    "POT": catalogue,
    "JSON": lambda texts: json.dumps({f"key{n}": "{}{{name}} {}{}".format(*t) for n, t in enumerate(texts)}, indent=2),
    "XLIFF": partial(xliff, "kettle.xlf"),
    "SDLXLIFF": partial(xliff, "kettle.sdlxliff"),
    "MQXLIFF": partial(xliff, "kettle.mqxliff"),
    "MXLIFF": partial(xliff, "kettle.mxliff"),
    "TXLF": partial(xliff, "kettle.txlf"),
    "SDLPPX": partial(packaged, "kettle.sdlppx", "de-DE/kettle.docx.sdlxliff", "kettle.sdlxliff"),
    "MQXLZ": partial(packaged, "kettle.mqxlz", "document.mqxliff", "kettle.mqxliff"),
}
