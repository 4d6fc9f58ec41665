import io
from pathlib import Path

import docx
import pypdfium2
import pytest

from dragoman_messages.errors import DragomanError
from tests.formats.in_place import opened, sources, written
from tests.support import shared_files

NEWSLETTER = (Path(__file__).parent.parent / "samples/newsletter.pdf").read_bytes()
PICTURE = "q {0} 0 0 {0} {1} {2} cm BI /W 1 /H 1 /BPC 8 /CS /G ID a EI Q "
LEFT = [
    "The first column tells how the tea",
    "is picked by hand in the hills and",
    "then dried in the sun for two long",
    "days.",
]
RIGHT = [
    "The second column tells how it is",
    "packed in chests and then sent by",
    "ship to the ports of the far north",
    "coast.",
]


def pdf(*pages, rotate=0):
    """Each page is its drawing commands. Readers rebuild the missing table of offsets."""
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for page in pages:
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Rotate {rotate}{font}/Contents {len(objects) + 2} 0 R>>"
        )
        objects.append(f"<</Length {len(page)}>>stream\n{page}\nendstream")
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


def lines(texts, left=70, top=700):
    return [f"BT /F 1 Tf 10 0 0 10 {left} {top - 12 * n} Tm ({text}) Tj ET " for n, text in enumerate(texts)]


def test_headings_columns_lists_tables_and_running_heads():
    result = docx.Document(io.BytesIO(written("a.pdf", NEWSLETTER, {"What you need": "Was Sie brauchen"})))
    found = [(each.style.name, each.text[:16], each.text[-12:]) for each in result.paragraphs if each.text]
    assert found[:7] == [
        ("Heading 1", "How to descale a", "ttle at home"),
        ("Normal", "The kettle shoul", "yond repair."),
        ("Normal", "Mix one part of ", "do its work."),
        ("Normal", "Afterwards pour ", "oil the tea."),
        ("Normal", "The filter in th", "iginal part."),
        ("Heading 2", "Was Sie brauchen", "Sie brauchen"),
        ("List Bullet", "White vinegar", "hite vinegar"),
    ]
    assert [run.text for run in result.paragraphs[1].runs if run.bold] == ["once a month"]
    assert [cell.text for cell in result.tables[0].rows[2].cells] == ["Soft", "Twice a year"]
    assert result.sections[0].header.paragraphs[0].text == "Kitchen news"


@pytest.mark.parametrize("order", ["down", "across", "backwards"])
def test_columns_are_read_in_order_however_they_are_drawn(order):
    left, right = lines(LEFT), lines(RIGHT, 320)
    drawn = {"down": left + right, "across": map(str.__add__, left, right), "backwards": right + left}[order]
    assert sources("a.pdf", pdf("".join(drawn))) == [" ".join(LEFT), " ".join(RIGHT)]


def test_a_sentence_runs_on_past_a_page_number_and_a_hyphen():
    first = lines(
        [
            "A well-known tea is picked by hand in the hills, and after that it is care-",
            "fully dried in the sun for two long days, as the growers of this well-",
        ]
    )
    pages = [*first, *lines(["1"], 300, 40)], [*lines(["known kind prefer."]), *lines(["2"], 300, 40)]
    assert sources("a.pdf", pdf(*map("".join, pages))) == [
        "A well-known tea is picked by hand in the hills, and after that it is carefully dried in the sun for two long "
        "days, as the growers of this well-known kind prefer."
    ]


def test_a_page_on_its_side():
    assert sources("a.pdf", pdf(f"0 1 -1 0 800 0 cm {''.join(lines(LEFT, top=600))}", rotate=90)) == [" ".join(LEFT)]


def test_a_picture_keeps_its_place():
    page = "".join([*lines(["Above."]), PICTURE.format(100, 70, 550), *lines(["Below."], top=500)])
    paragraphs = docx.Document(io.BytesIO(written("a.pdf", pdf(page), {}))).paragraphs
    assert [each.text or len(each._p.xpath(".//pic:pic")) for each in paragraphs[:3]] == ["Above.", 1, "Below."]


@pytest.mark.parametrize("stamp", [[], ["Scanned by Office"]])
def test_a_scan_is_refused_as_one(stamp):
    with pytest.raises(DragomanError, match="it is a scan"):
        opened("a.pdf", pdf(PICTURE.format(700, 0, 0) + "".join(lines(stamp))))


def test_scanned_pages_among_others_are_named():
    assert "scanned page 2" in opened("a.pdf", pdf("".join(lines(LEFT)), PICTURE.format(700, 0, 0))).skipped


def test_comments_are_reported():
    document = pypdfium2.PdfDocument(pdf("".join(lines(LEFT))))
    for subtype in (pypdfium2.raw.FPDF_ANNOT_TEXT, pypdfium2.raw.FPDF_ANNOT_LINK):
        pypdfium2.raw.FPDFPage_CloseAnnot(pypdfium2.raw.FPDFPage_CreateAnnot(page := document[0], subtype))
        page.close()
    document.save(output := io.BytesIO())
    assert opened("a.pdf", output.getvalue()).skipped == ["1 comment"]


def test_a_damaged_file_is_refused():
    with pytest.raises(DragomanError, match="damaged"):
        opened("a.pdf", NEWSLETTER[:300])


@pytest.mark.parametrize("path", shared_files("pdf/*[!i].pdf"))
def test_no_letter_of_a_real_file_is_lost(path):
    def letters(text):
        return sorted(filter(str.isalpha, text))

    pages = "".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path))
    assert letters("".join(unit.source.plain for unit in opened(path.name, path.read_bytes()).units)) == letters(pages)


def test_page_numbers_may_change_from_arabic_to_roman():
    pages = [[*lines(["Tea is good."]), *lines([number], 300, 40)] for number in ("1", "2", "i", "ii")]
    assert sources("a.pdf", pdf(*map("".join, pages))) == ["Tea is good."] * 4
