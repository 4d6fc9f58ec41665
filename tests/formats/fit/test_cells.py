"""Text in a sheet's cells, and in the boxes and rows of Word that cannot grow."""

import io
import zipfile

import docx
import openpyxl
import pytest
from docx.enum.table import WD_ROW_HEIGHT_RULE
from docx.shared import Pt
from openpyxl.styles import Alignment

from dragoman.formats.reading import read_bytes
from tests.formats.fit.test_slides import LONG, kinds, place
from tests.formats.ooxml.building import paragraph, word_file


def saved(name, document):
    document.save(output := io.BytesIO())
    return read_bytes(name, output.getvalue())


@pytest.mark.parametrize(
    ("alignment", "neighbour", "height", "merged", "is_cut"),
    [
        ({}, "C1", None, None, True),
        ({}, None, None, None, False),
        ({}, "P1", None, None, False),
        ({}, None, None, "B1:C1", True),
        ({"horizontal": "right"}, None, None, None, True),
        ({"shrink_to_fit": True}, "C1", None, None, False),
        ({"wrap_text": True}, "C1", None, None, False),
        ({"wrap_text": True}, "C1", 30, None, True),
        ({"wrap_text": True}, "C1", 120, None, False),
    ],
)
def test_a_cells_text_is_cut_off_by_a_neighbour_or_a_fixed_row(alignment, neighbour, height, merged, is_cut):
    sheet = (book := openpyxl.Workbook()).active
    sheet["B1"], sheet.column_dimensions["B"].width = "The pump", 20
    sheet["B1"].alignment, sheet.row_dimensions[1].height = Alignment(**alignment), height
    if neighbour:
        sheet[neighbour] = 129
    if merged:
        sheet.merge_cells(merged)
    original = saved("test.xlsx", book)
    assert kinds(original, "Die neue Pumpe") == {}
    assert kinds(original, LONG) == ({"The pump": "cell"} if is_cut else {})


@pytest.mark.parametrize(("beside", "is_cut"), [("<text:p>1</text:p>", True), ("", False)])
def test_an_opendocument_cell_is_cut_off_by_its_neighbour(beside, is_cut):
    names = " ".join(
        f'xmlns:{it}="urn:oasis:names:tc:opendocument:xmlns:{it}:1.0"' for it in ("office", "style", "table", "text")
    )
    with zipfile.ZipFile(output := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr(
            "content.xml",
            f"""<office:document-content {names}><office:automatic-styles>
            <style:style style:name="c" style:family="table-column"><style:table-column-properties
            style:column-width="4cm"/></style:style></office:automatic-styles><office:body><office:spreadsheet>
            <table:table><table:table-column table:style-name="c" table:number-columns-repeated="2"/><table:table-row>
            <table:table-cell><text:p>The pump</text:p></table:table-cell>
            <table:table-cell office:value-type="float">{beside}</table:table-cell>
            </table:table-row></table:table></office:spreadsheet></office:body></office:document-content>""",
        )
    assert kinds(read_bytes("test.ods", output.getvalue()), LONG) == ({"The pump": "cell"} if is_cut else {})


@pytest.mark.parametrize("rule", [WD_ROW_HEIGHT_RULE.EXACTLY, WD_ROW_HEIGHT_RULE.AT_LEAST])
def test_only_a_row_of_an_exact_height_cuts_text_off_in_word(rule):
    row = (document := docx.Document()).add_table(1, 3).rows[0]
    row.height, row.height_rule, row.cells[0].text, row.cells[1].text = Pt(18), rule, "Model", "Price"
    is_exact = rule == WD_ROW_HEIGHT_RULE.EXACTLY
    assert kinds(saved("test.docx", document), "Das Modell", LONG) == ({"Price": "cell"} if is_exact else {})


def drawn_box(fit):
    content = f"<wps:txbx><w:txbxContent>{paragraph('The pump')}</w:txbxContent></wps:txbx>"
    shape = f"<wps:wsp><wps:spPr>{place(0, 0, 120, 24)}</wps:spPr>{content}<wps:bodyPr>{fit}</wps:bodyPr></wps:wsp>"
    return f'<w:drawing><wp:inline><wp:docPr id="1"/><a:graphic>{shape}</a:graphic></wp:inline></w:drawing>'


def old_box(style):
    content = f'<v:textbox style="{style}"><w:txbxContent>{paragraph("The pump")}</w:txbxContent></v:textbox>'
    return f'<w:pict><v:shape id="box" style="width:120pt;height:24pt">{content}</v:shape></w:pict>'


@pytest.mark.parametrize(
    ("box", "is_fixed"),
    [
        (drawn_box(""), True),
        (drawn_box("<a:spAutoFit/>"), False),
        (old_box(""), True),
        (old_box("mso-fit-shape-to-text:t"), False),
    ],
    ids=["fixed", "growing", "old and fixed", "old and growing"],
)
def test_a_text_box_in_word_is_outgrown_unless_it_grows(box, is_fixed):
    original = word_file(paragraph(f"<w:r>{box}</w:r>"))
    assert kinds(original, "Die neue Pumpe") == {}
    assert kinds(original, LONG) == ({"The pump": "shape"} if is_fixed else {})
