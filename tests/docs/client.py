"""The files that the manual's examples name, and what each page takes for granted."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import docx
import openpyxl

from tests import llms
from tests.formats.publishing.test_pdf import lines, pdf
from tests.installation.kits import dictionary, write_kit
from tests.memory.helpers import tmx, unit
from tests.support import ROOT

PAIRS = {
    "This manual explains how to install, use and clean the pump.": (
        "Diese Anleitung beschreibt, wie Sie die Pumpe installieren, benutzen und reinigen."
    ),
    "If you sell the pump, give the manual to the new owner.": (
        "Wenn Sie die Pumpe verkaufen, geben Sie die Anleitung dem neuen Besitzer."
    ),
    "Never use it for fuel or drinking water.": "Verwenden Sie sie nie für Kraftstoff oder Trinkwasser.",
    "The water must not be warmer than 30 °C.": "Das Wasser darf nicht wärmer als 30 °C sein.",
    "Tighten the nut to 5 Nm.": "Ziehen Sie die Mutter mit 5 Nm an.",
    "Use a torque wrench.": "Verwenden Sie einen Drehmomentschlüssel.",
}
TERMS = [("English", "German", "French"), ("pump", "Pumpe", "pompe"), ("housing", "Gehäuse", "boîtier")]

_PROJECT = ["project new Manual manual.docx --to de --client Acme"]
_EDITED = [*_PROJECT, "project edit Manual 12 'Tragen Sie das Pumpe nicht am Kabel.' --confirm"]
_ACME = ["tm import Acme acme.tmx", "glossary import Acme terms.xlsx"]
# Run before a page's own examples.
GIVEN = {
    "reference/checks": _EDITED,
    "reference/evaluation": _ACME,
    "reference/glossaries": ["project new 'Acme manual' job.xlf"],
    "reference/library": [*_PROJECT, "project new Leaflet leaflet.docx --to de --client Acme"],
    "reference/llm": [
        "models add any-model.gguf",
        *_EDITED,
        "project edit Manual 10 'Das Wasser darf nicht wärmer als 53 °C sein.'",
    ],
    "reference/memories": ["project new Pumps manual.docx --to de"],
    "reference/projects": _ACME[:1],
    "reference/review": [*_EDITED, "project edit Manual 14 'Lassen Sie das Kabel ersetzen.'"],
    "reference/risk": ["project new Manual letter.docx --from en --to de", "project translate Manual"],
}


def _short_manual(path):
    """Up to its second chapter, so that models are soon done."""
    document = docx.Document(ROOT / "examples/manual.docx")
    chapter = next(each for each in document.paragraphs if "Contents of the box" in each.text)._element
    for element in [chapter, *chapter.itersiblings()][:-1]:
        element.getparent().remove(element)
    document.save(path)


def _letter(path):
    document = docx.Document()
    document.add_paragraph("The pump is broken, and we would like a new one.")
    document.save(path)


def _corrected(path):
    table = docx.Document(next(Path().glob("*review*.docx")))
    table.tables[0].rows[2].cells[2].paragraphs[0].add_run(" Bitte lesen.")
    table.save(path)


def _sample(name):
    return lambda path: shutil.copy(ROOT / "tests/formats/samples" / name, path)


def _text(*rows):
    return lambda path: path.write_text("\n".join(rows) + "\n", "utf-8")


def _folder(name, make):
    return lambda path: (path.mkdir(), make(path / name))


def _workbook(rows):
    def make(path):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)

    return make


def _german_pdf(path):
    # In the standard encoding of a PDF's fonts, which has no umlauts.
    sentences = [text.translate(str.maketrans({"ä": "ae", "ü": "ue", "°": ""})) for text in PAIRS.values()]
    path.write_bytes(pdf("".join(lines([text], top=700 - 40 * at)[0] for at, text in enumerate(sentences))))


def _memory(path):
    path.write_text(tmx(*(unit(*pair) for pair in PAIRS.items())), "utf-8")


def _trados_memory(path):
    segment = "<Segment><Elements><Text><Value>{}</Value></Text></Elements></Segment>".format
    values = "translation_unit_id, attribute_id, value"
    with closing(sqlite3.connect(path)) as database:
        database.executescript(f"""
            CREATE TABLE translation_memories AS SELECT 1 id, 'en' source_language, 'de' target_language;
            CREATE TABLE translation_units AS SELECT 1 id, 1 translation_memory_id, '{segment("Stop")}' source_segment,
                '{segment("Halt")}' target_segment, '' creation_user, '' creation_date, '' change_user, '' change_date;
            CREATE TABLE attributes (id, name); CREATE TABLE picklist_values (id, attribute_id, value);
            CREATE TABLE picklist_attributes (translation_unit_id, picklist_value_id);
            CREATE TABLE string_attributes ({values}); CREATE TABLE numeric_attributes ({values});
            CREATE TABLE date_attributes ({values});
        """)


def _termbase(path):
    term = '<langSet xml:lang="{}"><tig><term>{}</term><termNote type="status">{}</termNote></tig></langSet>'.format
    entry = f"<termEntry>{term('en', 'filter', 'gold')}{term('de', 'Sieb', 'in review')}</termEntry>"
    path.write_text(f'<martif type="TBX" xml:lang="en"><text><body>{entry}</body></text></martif>', "utf-8")


_MAKERS = {
    "examples/manual.docx": lambda path: shutil.copytree(ROOT / "examples", path.parent),
    "manual.docx leaflet.docx": _short_manual,
    "letter.docx a.docx": _letter,
    "corrected.docx": _corrected,
    "b.pptx": _sample("training.pptx"),
    "job.sdlxliff": _sample("kettle.sdlxliff"),
    "job.sdlppx": _sample("kettle.sdlppx"),
    "job.xlf": _sample("kettle.xlf"),
    "website": _folder("index.html", _text('<html lang="en"><p>Clean the <b>filter</b> once a month.</p></html>')),
    "chapters/": _folder("guide.md", _sample("guide.md")),
    "tickets.xlsx": _workbook([["I did not recieve the invoice for the pump that I ordered last week."]]),
    "handbuch.pdf manual-2023.de.pdf": _german_pdf,
    "acme.tmx client.tmx legacy.tmx old.tmx": _memory,
    "studio.sdltm": _trados_memory,
    "client.tbx termbase.tbx": _termbase,
    "terms.xlsx new-terms.xlsx": _workbook(TERMS),
    "list.csv": _text("No.,Englisch,Deutsch,Stand,Hinweis", "1,valve,Ventil,preferred,Not for taps"),
    "product-names.txt": _text("Aqua Boil", "WP-200"),
    "approved.de vendor-a.de": _text(*PAIRS.values()),
    "vendor-b.de": _text(*(text.replace("Sie", "wir") for text in PAIRS.values())),
    "any-model.gguf": lambda path: path.symlink_to(llms.gemma()),
    "office.dragomankit": lambda path: write_kit(path.parent, dictionary("de")).rename(path),
}
FILES = {name: make for names, make in _MAKERS.items() for name in names.split()}
