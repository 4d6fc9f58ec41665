import io

import openpyxl
import pytest

from dragoman.formats.reading import read_bytes, read_file
from tests.formats.ooxml.building import SAMPLES, find, package, sources, with_targets, xml


def workbook(cells, strings="", after="", pivot=""):
    parts = {
        "main": xml("workbook", '<sheets><sheet name="Sheet1" r:id="sheet"/><sheet state="hidden" r:id="b"/></sheets>'),
        "sheet": xml("worksheet", f"<sheetData><row>{cells}</row></sheetData>{after}"),
        "b": xml("worksheet", f"<sheetData><row>{inline('Secret')}</row></sheetData>"),
        "strings": xml("sst", strings),
        "pivot": xml("pivotCacheDefinition", pivot),
    }
    links = [
        ("worksheet", "sheet"),
        ("worksheet", "b"),
        ("sharedStrings", "strings"),
        ("pivotCacheDefinition", "pivot"),
    ]
    return read_bytes("test.xlsx", package(parts, {"": [("officeDocument", "main")], "main": links}))


def inline(text):
    return f'<c t="inlineStr"><is><t>{text}</t></is></c>'


def prices_with(language="de", **targets):
    """The sample as another reader sees it, with the units translated whose sources begin with these words."""
    original = read_file(SAMPLES / "prices.xlsx")
    result = with_targets(original, *(targets.get(text.split()[0]) for text in sources(original)), target=language)
    return result, openpyxl.load_workbook(io.BytesIO(result.data), rich_text=True).active


def test_cells_come_in_reading_order_and_then_what_lies_around_them():
    assert sources(read_file(SAMPLES / "prices.xlsx")) == [
        "Prices are valid <1>until the end of May</1>.", "Part", "Unit price", "Quantity", "Cost", "Water filter",
        "Rubber seal", "Suction hose", "Total", "Order today<1/>Delivery tomorrow", "How many?",
        "Enter a whole number.", "Spare parts & prices", "Page <1/> of <2/>", "Without tax.", "What the parts cost",
    ]  # fmt: skip


def test_numbers_formulas_and_hidden_sheets_are_not_offered():
    formula = '<c t="str"><f>"a"&amp;"b"</f><v>ab</v></c>'
    original = workbook(f'<c><v>1.5</v></c>{inline("1,500")}{formula}{inline("Inline")}<c t="str"><v>Bare</v></c>')
    assert (sources(original), original.skipped) == (
        ["Inline", "Bare"],
        ["1 formula that holds text", "1 hidden sheet"],
    )
    assert find(with_targets(original, "–", "Bloß"), "//x:v/text()|//x:t/text()", "sheet") == [
        "1.5", "1,500", "ab", "–", "Bloß",
    ]  # fmt: skip


def test_a_translation_that_looks_like_a_formula_stays_text():
    _, sheet = prices_with(Total="=1+1")
    assert (sheet["A8"].value, sheet["A8"].data_type) == ("=1+1", "s")


def test_formatting_within_a_cell_follows_its_tags():
    _, sheet = prices_with(Prices="<1>Bis Ende Mai</1> gelten die Preise.")
    assert [(each.text, bool(each.font.b)) for each in sheet["A1"].value] == [
        ("Bis Ende Mai", True), (" gelten die Preise.", False),
    ]  # fmt: skip


@pytest.mark.parametrize(
    "formula",
    ['IF(A1="open",1,0)', 'COUNTIF(A:A,"Open")', 'SUMIFS(B:B,A:A,"&lt;&gt;Open")', 'MATCH("Op*",A:A,0)', '"Open,Shut"'],
)
def test_text_that_a_formula_tests_for_is_left_and_reported(formula):
    original = workbook(f'{inline("Open")}{inline("Sum")}<c><f>{formula}</f></c><c><f>IF(B1,"Sum","")</f></c>')
    assert sources(original) == ["Sum"]
    assert "1 cell text that a formula or a list of choices depends on" in original.skipped


def test_table_columns_and_the_formulas_that_name_them_follow_their_headings():
    result, sheet = prices_with(Unit="Preis [€]", Quantity="Menge", Cost="menge")
    headings = ["Part", "Preis [€]", "Menge", "menge "]
    assert [cell.value for cell in sheet[3]] == sheet.tables["Parts"].column_names == headings
    product = "Parts[[#This Row],[Preis '[€']]]*Parts[[#This Row],[Menge]]"
    assert (sheet["D4"].value, sheet["D8"].value) == (f"={product}", "=SUM(Parts[[menge ]])")
    assert find(result, "//x:calculatedColumnFormula/text()", "xl/tables/.*") == [product]


def test_a_chart_shows_the_translated_cells():
    result, _ = prices_with(Water="Wasserfilter", Unit="Preis")
    assert find(result, "//c:strCache//c:v/text()", "xl/charts/.*")[:3] == ["Preis", "Wasserfilter", "Rubber seal"]


def test_a_formula_that_repeats_a_cell_shows_its_translation():
    result = with_targets(workbook(inline("Red") + '<c t="str"><f>A1</f><v>Red</v></c>'), "Rot")
    assert find(result, "//x:f/text()|//x:v/text()", "sheet") == ["A1", "Rot"]
    assert find(result, "//x:calcPr/@fullCalcOnLoad") == ["1"]


def test_a_pivot_table_keeps_finding_its_columns():
    fields = '<cacheField name="Colour"/><cacheField name="Net price"/><cacheField formula="\'Net price\'*2"/>'
    cache = f"<cacheSource><worksheetSource/></cacheSource><cacheFields>{fields}</cacheFields>"
    original = workbook(inline("Colour") + inline("Net price"), pivot=cache)
    assert sources(original) == ["Colour"]
    assert find(with_targets(original, "Farbe"), "//x:cacheField/@name", "pivot") == ["Farbe", "Net price"]


def test_a_filter_keeps_selecting_its_rows():
    original = workbook(inline("Red"), after='<autoFilter><filters><filter val="Red"/></filters></autoFilter>')
    assert find(with_targets(original, "Rot"), "//x:filter/@val", "sheet") == ["Rot"]


def test_the_codes_of_a_page_header_are_kept_apart_from_its_text():
    result, _ = prices_with(Spare="Teile &P", Page="Von <2/>: <1/>")
    assert find(result, "//x:oddHeader/text()", "xl/worksheets/.*") == ["&LTeile &&P&RVon &N: &P"]


def test_a_digit_does_not_run_into_the_font_size_of_a_page_header():
    original = workbook("", after="<headerFooter><oddFooter>&amp;9Year &amp;P</oddFooter></headerFooter>")
    assert find(with_targets(original, "2. Jahr <1/>3"), "//x:oddFooter/text()", "sheet") == ["&9 2. Jahr &P3"]


def test_a_title_is_cut_to_the_length_that_excel_accepts():
    result, _ = prices_with(How="Wie viele Teile möchten Sie heute bestellen?")
    assert [unit.max_length for unit in result.units if unit.max_length] == [32, 255]
    assert find(result, "//@promptTitle", "xl/worksheets/.*") == ["Wie viele Teile möchten Sie heu…"]


def test_furigana_are_no_part_of_the_text():
    original = workbook('<c t="s"><v>0</v></c>', '<si><t>東京</t><rPh sb="0" eb="2"><t>トウキョウ</t></rPh></si>')
    assert sources(original) == ["東京"]
    assert find(with_targets(original, "Tokyo"), "//x:t/text()", "strings") == ["Tokyo"]


def test_excels_escapes_are_undone_and_made():
    original = workbook(inline("One_x000D_\nTwo _x005F_x0041_"))
    assert sources(original) == ["One<1/>Two _x0041_"]
    assert find(with_targets(original, "Eins<1/>_x0041_"), "//x:t/text()", "sheet") == ["Eins\n_x005F_x0041_"]


def test_a_sheet_turns_for_a_right_to_left_target():
    assert prices_with("he", Total="סך הכול")[1].sheet_view.rightToLeft


def test_an_escaped_emoji_is_one_character():
    original = workbook(inline("Well done _xD83D__xDE00__x005F_x0041_"))
    assert sources(original) == ["Well done 😀_x0041_"]
    assert find(with_targets(original, "Gut 😀"), "//x:t/text()", "sheet") == ["Gut 😀"]
