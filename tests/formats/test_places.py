"""Where units stand, the formatting that a translator adds, and what a job leaves out, in each format."""

import io
import random
import zipfile
from pathlib import Path

import docx
import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText
from openpyxl.comments import Comment
from openpyxl.styles import Font

from dragoman.formats.export import translated_file
from dragoman.formats.leaving_out import checked_omissions
from dragoman.formats.places import PlaceKind, UnitPlace, column_letters, pack_place, unpack_place
from dragoman.formats.reading import leaving_out, read_bytes, read_file
from dragoman.formats.units import Status, Translation
from dragoman.text.emphasis import ANY_EMPHASIS, Emphasis, added_tag
from dragoman.text.emphasising import switched
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
from tests.formats.ooxml.building import find, package, xml

SAMPLES = Path(__file__).with_name("samples")
ALL_FIVE = "<+b>a</+b> <+i>b</+i> <+u>c</+u> m<+sup>2</+sup> H<+sub>3</+sub>"


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def report():
    document = docx.Document()
    document.add_heading("Annual report", 0)
    document.add_heading("Results", 2)
    document.add_paragraph("Sales rose. Costs fell.")
    document.add_paragraph("First point", "List Bullet")
    document.styles.add_style("Chapter", 1).base_style = document.styles["Heading 1"]
    document.add_paragraph("Outlook", "Chapter")
    document.add_table(2, 3).cell(1, 2).text = "Total"
    document.add_paragraph("print(total)", "macro")
    document.sections[0].footer.paragraphs[0].text = "Confidential"
    document.add_comment(document.paragraphs[2].runs, "Check this")
    return saved(document)


def shape(text, placeholder, description=""):
    names = f'<p:nvSpPr><p:cNvPr descr="{description}"/><p:nvPr><p:ph {placeholder}/></p:nvPr></p:nvSpPr>'
    return f"<p:sp>{names}<p:txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></p:txBody></p:sp>"


def deck(*more):
    """The parts' names run against the order of the slides, and only the master says that there are bullets."""
    titles = {f"s{9 - at}": title for at, title in enumerate(("Welcome", "Backup", "Prices", *more))}
    listed = "".join(f'<p:sldId r:id="{part}"/>' for part in titles)
    bullets = '<p:txStyles><p:bodyStyle><a:lvl1pPr><a:buChar char="-"/></a:lvl1pPr></p:bodyStyle></p:txStyles>'
    parts = {
        "main": xml("p:presentation", f"<p:sldIdLst>{listed}</p:sldIdLst>"),
        "notes": xml("p:notes", shape("Speak slowly", 'type="body"')),
        "layout": xml("p:sldLayout", ""),
        "master": xml("p:sldMaster", bullets),
    }
    links = {"": [("officeDocument", "main")], "main": [("slide", part) for part in titles]}
    for part, title in titles.items():
        shapes = shape(title, 'type="title"', "A price tag" * (title == "Prices")) + shape(f"About {title}", 'idx="1"')
        parts[part] = xml("p:sld", f"<p:cSld>{shapes}</p:cSld>", 'show="0"' * (title == "Backup"))
        links[part] = [("slideLayout", "layout"), *[("notesSlide", "notes")] * (title == "Prices")]
    return package(parts, links | {"layout": [("slideMaster", "master")]})


def workbook(*rows):
    book = openpyxl.Workbook()
    book.active.title = "Price list"
    for row in rows:
        book.active.append(row)
    return book


def places(original):
    return {unit.source.plain: str(unit.place) for unit in original.units}


def written(original, **targets):
    units = (unit for unit in original.units if unit.source.plain in targets)
    translations = {unit.address: Translation(Text.parse(targets[unit.source.plain])) for unit in units}
    return translated_file(original, translations, "en", "de")


def test_word_places_follow_styles_tables_and_stories():
    assert places(read_bytes("a.docx", report())) == {
        "Annual report": "Title", "Results": "Heading 2", "Sales rose. Costs fell.": "", "First point": "List item",
        "Outlook": "Heading 1", "Total": "Table row 2, column 3", "print(total)": "", "Confidential": "Footer",
        "Check this": "Comment",
    }  # fmt: skip


def test_slides_are_numbered_as_powerpoint_numbers_them():
    assert places(read_bytes("a.pptx", deck())) == {
        "Welcome": "Slide 1, title", "About Welcome": "Slide 1, list item", "Backup": "Hidden slide 2, title",
        "About Backup": "Hidden slide 2, list item", "Prices": "Slide 3, title", "A price tag": "Slide 3, alt text",
        "About Prices": "Slide 3, list item", "Speak slowly": "Slide 3, note",
    }  # fmt: skip


def test_a_cell_has_its_sheet_and_its_name():
    book = workbook([1], [2, "Kettle"])
    book.active["B2"].comment = Comment("New model", "Ann")
    book.active.oddFooter.center.text = "Internal"
    assert places(read_bytes("a.xlsx", saved(book))) == {
        "Kettle": "Sheet Price list, cell B2", "New model": "Sheet Price list, comment on B2",
        "Internal": "Sheet Price list, footer",
    }  # fmt: skip
    assert [column_letters(number) for number in (1, 26, 27, 703)] == ["A", "Z", "AA", "AAA"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "## Head\n\nBody\n\n- Item\n\n> Said\n\n|1|2|\n|-|-|\n|3|Cell|\n\n![Cat](c.png)\n"),
        (
            "a.html",
            "<h2>Head</h2><p>Body<ul><li><p>Item</ul><blockquote>Said</blockquote>"
            "<table><tr><td>1<tr><td><table><tr><tr><tr><td>2</table><td>Cell</table><img alt=Cat>",
        ),
    ],
)
def test_html_and_markdown_have_the_same_places(name, content):
    found = places(read_bytes(name, content.encode()))
    assert {text: place for text, place in found.items() if text.isalpha()} == {
        "Head": "Heading 2", "Body": "", "Item": "List item", "Said": "Quotation", "Cell": "Table row 2, column 2",
        "Cat": "Alt text",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("name", "some"),
    [
        ("leaflet.odt", {"Heading 1", "Footnote"}),
        ("slides.odp", {"Slide 1, title", "Slide 1, note"}),
        ("book.epub", {"Title", "List item", "File property"}),
    ],
)
def test_other_formats_give_places(name, some):
    assert some <= set(places(read_file(SAMPLES / name)).values())


def test_a_place_is_stored_whole():
    place = UnitPlace(PlaceKind.CELL, 1, 2, "Größen", 3, 4, "Code", True, Emphasis.BOLD)
    assert unpack_place(pack_place(place)) == place
    assert unpack_place(None) == unpack_place(pack_place(UnitPlace())) == UnitPlace()


def test_word_gets_runs_with_the_added_formatting():
    result = docx.Document(io.BytesIO(written(read_bytes("a.docx", report()), Results=ALL_FIVE).data))
    fonts = {run.text: run.font for run in result.paragraphs[1].runs}
    assert all((fonts["a"].bold, fonts["b"].italic, fonts["c"].underline, fonts["2"].superscript, fonts["3"].subscript))
    assert not fonts[" H"].subscript


def test_powerpoint_gets_runs_with_the_added_formatting():
    result = written(read_bytes("a.pptx", deck()), Welcome=ALL_FIVE)
    runs = {run[-1].text: run[0].attrib for run in find(result, "//a:r", "s9")}
    assert (runs["a"]["b"], runs["b"]["i"], runs["c"]["u"]) == ("1", "1", "sng")
    assert int(runs["2"]["baseline"]) > 0 > int(runs["3"]["baseline"])


def test_a_plain_cell_keeps_its_font_under_added_formatting():
    book = workbook(["Area"])
    book.active["A1"].font = Font(name="Arial", size=14, color="FF0000")
    result = written(read_bytes("a.xlsx", saved(book)), Area="m<+sup>2</+sup> netto").data
    value = openpyxl.load_workbook(io.BytesIO(result), rich_text=True).active["A1"].value
    assert isinstance(value, CellRichText)
    assert [(run.text, run.font.vertAlign, run.font.rFont, run.font.sz) for run in value[1:]] == [
        ("2", "superscript", "Arial", 14),
        (" netto", None, "Arial", 14),
    ]


@pytest.mark.parametrize(
    ("name", "content", "target", "expected"),
    [
        ("a.md", "Word\n", ALL_FIVE, "**a** *b* <u>c</u> m<sup>2</sup> H<sub>3</sub>\n"),
        ("a.md", "Word\n", "<+b>a:</+b>b <+i></+i>", "<strong>a:</strong>b\n"),
        ("a.html", "<p>Word</p>", ALL_FIVE, "<p><b>a</b> <i>b</i> <u>c</u> m<sup>2</sup> H<sub>3</sub></p>"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:03,000\nWord\n", "<+i>Wort</+i>", "\n<i>Wort</i>\n"),
        ("a.html", "<a href=1>Word</a> <a href=2>Two</a>", "<+b>Wort</+b>", "<a href=1><b>Wort</b></a>"),
    ],
)
def test_text_formats_get_their_own_markup(name, content, target, expected):
    data, faults = written(read_bytes(name, content.encode()), Word=target)
    assert expected in data.decode()
    assert faults == []


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.txt", "Word"), ("a.json", '{"a": "Word"}'), ("a.html", "<title>Word</title>"), ("a.md", "![Word](a.png)")],
)
def test_formatting_that_cannot_be_held_is_left_out_with_a_warning(name, content):
    data, faults = written(read_bytes(name, content.encode()), Word="<+b>Wort</+b>")
    assert content.replace("Word", "Wort") in data.decode()
    assert [(fault.code, fault.is_error) for fault in faults] == [("formatting-dropped", False)]


@pytest.mark.parametrize("path", sorted(SAMPLES.iterdir()), ids=lambda path: path.name)
def test_formatting_added_anywhere_reads_back(path):
    original, chance = read_file(path, "de" if path.suffix in (".xcstrings", ".sdlppx") else None), random.Random(1)
    translations = {}
    for unit in (unit for unit in original.units if unit.status is not Status.LOCKED):
        text = unit.source
        for emphasis in chance.sample(list(ANY_EMPHASIS), 2):
            ends = sorted(chance.randint(0, len(text.plain) + len(text.tags)) for _ in "ab")
            text = switched(text, *ends, added_tag(emphasis), on=True).text
        translations[unit.address] = Translation(text)
    faults = translated_file(original, translations, "en", original.target_language or "de").faults
    holding = {unit.address for unit in original.units if unit.place.formatting == ANY_EMPHASIS}
    assert not holding & {fault.address for fault in faults if fault.code == "formatting-dropped"}


def test_a_column_is_left_out_although_the_next_one_shares_its_texts():
    book = workbook(["Kettle", "Kettle", "Own"], ["Lid", "Lid"])
    original = leaving_out(read_bytes("a.xlsx", saved(book)), ["column:A", "column:price list!C"])
    assert [unit.place.cell for unit in original.units] == ["B1", "B2"]
    assert [each.code for each in original.skipped].count("places.left-out") == 2
    result = openpyxl.load_workbook(io.BytesIO(written(original, Kettle="Kessel", Lid="<+b>Deckel</+b>").data))
    assert list(result.active.values) == [("Kettle", "Kessel", "Own"), ("Lid", "Deckel", None)]


def test_a_key_that_is_looked_up_in_a_column_left_out_stays():
    book = workbook(["Kettle", 5, "Kettle", "=VLOOKUP(C1,A1:B2,2,FALSE)", "Price"])
    original = leaving_out(read_bytes("a.xlsx", saved(book)), ["column:A"])
    assert list(places(original)) == ["Price"]


def test_equal_neighbours_that_opendocument_stores_as_one_cell_are_parted():
    with zipfile.ZipFile(SAMPLES / "prices.ods") as sample, zipfile.ZipFile(file := io.BytesIO(), "w") as changed:
        cell = b'<table:table-cell table:number-columns-repeated="3"><text:p>Twin</text:p></table:table-cell>'
        row = b"<table:table-row>" + cell + b"</table:table-row></table:table>"
        for name in sample.namelist():
            changed.writestr(name, sample.read(name).replace(b"</table:table>", row, name == "content.xml"))
    original = leaving_out(read_bytes("a.ods", file.getvalue()), ["column:A", "column:C"])
    result = read_bytes("a.ods", written(original, Twin="Zwilling").data)
    row = {unit.place.column: unit.source.plain for unit in result.units if unit.source.plain in ("Twin", "Zwilling")}
    assert row == {1: "Twin", 2: "Zwilling", 3: "Twin"}


def test_a_style_that_the_file_lacks_gets_a_notice():
    notices = []
    original = leaving_out(read_bytes("a.docx", report()), ["style:Macro", "style:Makro", "notes"], notices.append)
    assert "print(total)" not in places(original)
    assert notices == ["a.docx: it has no text in the style Makro, so that leaves nothing out"]


def test_what_to_leave_out_is_read_as_people_type_it():
    typed = ["Alt text", "columns: b-d", "column:'Price list'!a", "style: Code: inline", "alt_text"]
    assert checked_omissions(typed) == ("alt-text", "column:B:D", "column:Price list!A", "style:Code: inline")
    for wrong in ("note", "style:", "column:2", "column:ZZZ"):
        with pytest.raises(DragomanError, match="cannot be left out"):
            checked_omissions([wrong])
