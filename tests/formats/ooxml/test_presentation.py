import io
import re

import openpyxl
import pytest

from dragoman.formats.archive import Archive
from dragoman.formats.reading import read_bytes, read_file
from dragoman.text.tagged import Text
from tests.formats.contract import translated
from tests.formats.ooxml.building import SAMPLES, find, sources, with_targets

SLIDES = r"ppt/slides/slide\d\.xml"


@pytest.fixture(scope="module")
def training():
    return read_file(SAMPLES / "training.pptx")


def capitals(text):
    return Text(text.plain.upper(), text.tags)


def test_slides_come_in_order_with_notes_tables_and_charts_and_without_the_masters_prompts(training):
    assert sources(training) == [
        "The new garden pump", "Training for dealers", "Welcome the guests. Show them the pump before you start.",
        "Why customers choose it", "It is <1>very quiet</1> and uses little power.",
        "Spare parts are listed on <1>our website</1>.", "Order today<1/>Delivery tomorrow", "A blue pump",
        "Sales by season", "Model", "Price", "Small pump", "129", "Large pump", "189",
        "Most pumps are sold in summer", "Pumps sold", "Spring", "Summer", "Autumn",
    ]  # fmt: skip


def test_bold_may_be_left_out_and_a_link_may_not(training):
    bold, link = training.units[4:6]
    assert (bold.divisible, link.divisible, link.source.tags[0].label) == ({1}, set(), "link")
    result = with_targets(training, *[None] * 4, "<1>Sehr leise</1> ist sie.", "<1>Unsere Seite</1> nennt Teile.")
    assert find(result, "//a:r[a:rPr/@b='1' or a:rPr/a:hlinkClick]/a:t/text()", SLIDES) == [
        "Sehr leise",
        "Unsere Seite",
    ]
    assert set(find(result, "//a:rPr/@lang", SLIDES)) == {"de-DE"}


def test_the_workbook_behind_a_chart_gets_its_labels(training):
    archive = Archive(translated(training, capitals).data)
    (name,) = (name for name in archive.names if name.endswith(".xlsx"))
    rows = list(openpyxl.load_workbook(io.BytesIO(archive.read(name))).active.values)
    assert rows[:2] == [(None, "PUMPS SOLD"), ("SPRING", 120)]


def test_into_arabic_and_back(training):
    def layout(result, text):
        (properties,) = find(result, f"//a:p[starts-with(a:r/a:t, '{text}')]/a:pPr", SLIDES)
        return properties.get("rtl"), properties.get("algn")

    arabic = translated(training, capitals, target="ar")
    # The master centres titles, and aligns the body to the left.
    assert [layout(arabic, text) for text in ("WHY", "IT IS", "ORDER", "MODEL")] == [("1", None), *[("1", "r")] * 3]
    assert find(arabic, "//a:tblPr/@rtl", SLIDES) == ["1"]
    english = translated(arabic, capitals, source="ar", target="en")
    assert layout(english, "IT IS") == ("0", "l")
    assert find(english, "//a:tblPr/@rtl", SLIDES) == ["0"]


def changed(original, part, old, new):
    archive = Archive(original.data)
    (name,) = (name for name in archive.names if re.fullmatch(part, name))
    markup, times = re.subn(old, new, archive.read(name).decode(), count=1)
    assert times
    return read_bytes(original.name, archive.repacked({name: markup.encode()}))


def test_wording_outside_paragraphs_is_offered_or_reported(training):
    tip = r'<p:cNvPr \1><a:hlinkClick r:id="" tooltip="Next slide"/></p:cNvPr>'
    trend = '<c:trendline><c:name>Growth</c:name><c:numFmt formatCode="0 &quot;pumps&quot;"/></c:trendline><c:cat>'
    show = '<p:custShowLst><p:custShow name="Short tour" id="0"/></p:custShowLst></p:presentation>'
    deck = changed(training, "ppt/slides/slide1.xml", r'<p:cNvPr (id="2"[^>]*)/>', tip)
    deck = changed(deck, r"ppt/charts/chart\d+.xml", "<c:cat>", trend)
    deck = changed(deck, "ppt/presentation.xml", "</p:presentation>", show)
    assert [unit for unit in deck.units if unit in training.units] == training.units
    assert set(deck.skipped) - set(training.skipped) == {"1 number format that holds wording"}
    shown = "//@tooltip|//c:name/text()|//p:custShow/@name"
    assert sorted(find(translated(deck, capitals), shown, r"ppt/.*\.xml")) == ["GROWTH", "NEXT SLIDE", "SHORT TOUR"]


def test_a_chart_in_a_workbook_offers_only_the_labels_that_no_cell_gives():
    prices = read_file(SAMPLES / "prices.xlsx")
    foreign = changed(prices, r"xl/charts/chart\d+.xml", r"<((?:c:)?f)>", r"<\1>[1]")
    assert [unit.source.plain for unit in foreign.units if unit not in prices.units] == ["Unit price"]
