"""Files as blocks for the preview."""

import base64
import io

import docx
import openpyxl
import pytest
from docx.shared import Pt, RGBColor
from openpyxl.styles import PatternFill

from dragoman.formats.archive import Archive
from dragoman.formats.preview.blocks import (
    MISSING,
    Caption,
    Frame,
    PageKind,
    ParagraphBlock,
    StyledText,
    TableBlock,
    UnitTemplate,
    within,
)
from dragoman.formats.preview.building import excerpt_of, preview_of
from dragoman.formats.preview.markers import unmarked
from dragoman.formats.reading import leaving_out, read_bytes
from tests.support import ROOT

SAMPLES = ROOT / "tests/formats/samples"
DOT = base64.b64decode("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC")


class Laid:
    def __init__(self, name, data=None, language="de"):
        self.original = read_bytes(name, (SAMPLES / name).read_bytes() if data is None else data, language)
        self.units = dict(enumerate(self.original.units))
        self.arguments = self.original.format, self.original.data, self.units, ("en", language)
        self.preview = preview_of(*self.arguments)
        self.blocks = [self.preview.strip(at).block for at in range(len(self.preview.packed))]

    def all(self, kind):
        return [each for each in within(self.blocks) if isinstance(each, kind)]

    def number(self, opening):
        return next(at for at, unit in self.units.items() if unit.source.plain.startswith(opening))

    def template(self, opening):
        number = self.number(opening)
        return next(each for each in self.all(UnitTemplate) if each.number == number)

    def paragraph(self, opening):
        template = self.template(opening)
        return next(each for each in self.all(ParagraphBlock) if template in each.items)

    @property
    def unshown(self):
        ends = [at for at, each in enumerate(self.blocks) if each == Caption("Text that the page does not show")]
        return [self.units[at].source.plain for at, strip in self.preview.strip_of.items() if ends and strip > ends[0]]


def saved(document):
    document.save(output := io.BytesIO())
    return output.getvalue()


@pytest.mark.parametrize(
    "name", ["training.pptx", "prices.xlsx", "leaflet.odt", "slides.odp", "prices.ods", "page.html", "guide.md"]
)
def test_every_unit_has_a_place_and_no_marker_is_left(name):
    laid = Laid(name)
    assert laid.preview.strip_of.keys() == laid.units.keys()
    assert len(laid.unshown) < len(laid.units) / 3
    assert all(unmarked(each.text) == each.text for each in laid.all(StyledText))


def test_word_gives_styles_lists_tables_and_pictures():
    document = docx.Document()
    document.add_heading("Care", 1)
    paragraph = document.add_paragraph("Fill it with ")
    run = paragraph.add_run("cold")
    run.bold, run.font.size, run.font.color.rgb = True, Pt(20), RGBColor(255, 0, 0)
    paragraph.add_run(" water, as in ").add_picture(io.BytesIO(DOT), Pt(30), Pt(20))
    paragraph.add_run(" here.")
    for text in ("First step", "Second step"):
        document.add_paragraph(text, "List Number")
    table = document.add_table(2, 2, "Table Grid")
    table.cell(0, 0).merge(table.cell(1, 0)).text = "Part"
    laid = Laid("a.docx", saved(document))

    assert (laid.template("Care").style.bold, laid.template("Care").style.size) == (True, 14)
    assert laid.template("Fill").pairs == {1: {"bold": True, "size": 20, "colour": "#ff0000"}}
    [picture] = laid.template("Fill").contents[2]
    assert (picture.width, picture.height, picture.picture) == (30, 20, "word/media/image1.png")
    assert laid.paragraph("Second").label[0].text == "2."
    [table] = laid.all(TableBlock)
    assert table.rows[0].cells[0].rows == 2
    assert all(table.rows[0].cells[0].borders)
    assert Laid("a.docx", saved(document), "ar").paragraph("Fill").style.is_right_to_left


def test_an_excerpt_has_the_units_and_the_list_numbers_of_the_whole():
    document = docx.Document()
    document.add_table(1, 2).cell(0, 0).text = "In a table"
    style = document.styles["List Number"].style_id
    for number in range(1, 1101):
        document.add_paragraph(f"Step {number}")._p.style = style
    laid = Laid("a.docx", saved(document))
    around = laid.number("Step 700")
    excerpt = excerpt_of(*laid.arguments, around)
    assert not excerpt.is_whole
    assert set(range(around - 90, around + 90)) < excerpt.strip_of.keys() < set(range(around - 110, around + 110))
    assert excerpt.strip(excerpt.strip_of[around]).block == laid.paragraph("Step 700")
    assert laid.paragraph("Step 700").label[0].text == "700."


def test_an_excerpt_of_an_opendocument_text_counts_the_notes_before_it():
    archive = Archive((SAMPLES / "leaflet.odt").read_bytes())
    note = "<text:note><text:note-body><text:p>A note</text:p></text:note-body></text:note>"
    steps = "".join(f"<text:p>Step {number}{note * (number == 5)}</text:p>" for number in range(1, 1101))
    content = archive.read("content.xml").replace(b"</office:text>", f"{steps}</office:text>".encode())
    laid = Laid("a.odt", archive.repacked({"content.xml": content}))
    around = laid.number("Step 700")
    excerpt = excerpt_of(*laid.arguments, around)
    assert set(range(around - 90, around + 90)) < excerpt.strip_of.keys()
    assert laid.number("Step 400") not in excerpt.strip_of
    assert excerpt.strip(excerpt.strip_of[around]).block == laid.paragraph("Step 700")


@pytest.mark.parametrize("name", ["training.pptx", "slides.odp"])
def test_a_slide_has_its_shapes_in_their_places(name):
    laid = Laid(name)
    slide = next(each for each in laid.blocks if isinstance(each, Frame) and each.children)
    title = next(each for each in slide.children if any(isinstance(it, UnitTemplate) for it in within([each])))
    assert laid.preview.kind is PageKind.SLIDES
    assert (slide.width, slide.height) == (laid.preview.width, laid.preview.height)
    assert 0 < title.x < title.x + title.width <= slide.width
    assert 0 < title.y < title.y + title.height <= slide.height


def test_a_sheet_has_its_merged_cells_fills_and_numbers():
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append(["Spare parts"])
    sheet.append(["Lid", 1234.5])
    sheet.merge_cells("A1:C1")
    sheet["A1"].fill, sheet["B2"].number_format = PatternFill("solid", fgColor="FFFF00"), "#,##0.00"
    laid = Laid("a.xlsx", saved(book))
    heading = laid.all(TableBlock)[1].rows[0].cells[1]
    assert (heading.columns, heading.fill) == (3, "#ffff00")
    assert "1,234.50" in [each.text for each in laid.all(StyledText)]
    assert not laid.unshown


def test_a_page_follows_its_own_styles_and_points_to_nothing_outside():
    page = """<html><head><link rel="stylesheet" href="site.css"><style>div.note p {color: #f00}
    @media print {p {font-weight: bold}}</style></head><body><div class="note"><p>Mind the <i>steam</i> now.</p></div>
    <p><img src="photo.png" alt="A kettle"></p><p style="display: none">Thank you</p><script>x = "Code"</script>"""
    laid = Laid("a.html", page.encode())
    assert (laid.template("Mind").style.colour, laid.template("Mind").style.bold) == ("#f00", False)
    assert laid.template("Mind").pairs == {1: {"italic": True}}
    assert {each.picture for each in laid.all(Frame)} == {"", MISSING}
    assert laid.unshown == ["Thank you"]


def test_a_unit_that_was_stored_with_other_words_is_not_shown_in_the_place_of_these():
    laid = Laid("a.md", b"One\n\nTwo\n")
    units = dict(enumerate(read_bytes("a.md", b"One\n\nThree\n").units))
    preview = preview_of(laid.original.format, laid.original.data, units, ("en", "de"))
    blocks = [preview.strip(at).block for at in range(preview.strip_of[1])]
    assert [each.text for each in within(blocks) if isinstance(each, StyledText)] == ["Two"]


def test_a_column_that_is_left_out_keeps_its_text_beside_the_one_that_shares_it():
    book = openpyxl.Workbook()
    book.active.append(["Open the valve", "Open the valve"])
    original = leaving_out(read_bytes("a.xlsx", saved(book)), ["column:A"])
    units = dict(enumerate(original.units))
    preview = preview_of(original.format, original.data, units, ("en", "de"), original.omissions)
    items = within([preview.strip(at).block for at in range(len(preview.packed))])
    shown = [
        each.text if isinstance(each, StyledText) else each.number
        for each in items
        if isinstance(each, StyledText | UnitTemplate)
    ]
    assert shown[-2:] == ["Open the valve", 0]
