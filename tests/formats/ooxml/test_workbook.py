import io
from pathlib import Path

import openpyxl
import pytest

from dragoman.formats.archive import Archive
from dragoman.formats.export import translated_file
from dragoman.formats.ooxml.excel.headings import with_columns_renamed
from dragoman.formats.reading import read_bytes, read_file
from dragoman.formats.units import Translation
from dragoman.text.tagged import Text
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
    ['IF(A1="open",1,0)', 'COUNTIF(A:A,"Open")', 'SUMIFS(B:B,A:A,"&lt;&gt;Open")', 'MATCH("Op*",A:A,0)'],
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
    chosen = '<autoFilter><filterColumn colId="0"><filters><filter val="Red"/></filters></filterColumn></autoFilter>'
    original = workbook(inline("Red"), after=chosen)
    assert find(with_targets(original, "Rot"), "//x:filter/@val", "sheet") == ["Rot"]


def test_the_codes_of_a_page_header_are_kept_apart_from_its_text():
    result, _ = prices_with(Spare="Teile &P", Page="Von <2/>: <1/>")
    assert find(result, "//x:oddHeader/text()", "xl/worksheets/.*") == ["&LTeile &&P&RVon &N: &P"]


def test_a_digit_does_not_run_into_the_font_size_of_a_page_header():
    original = workbook("", after="<headerFooter><oddFooter>&amp;9Year &amp;P</oddFooter></headerFooter>")
    assert find(with_targets(original, "2. Jahr <1/>3"), "//x:oddFooter/text()", "sheet") == ["&9 2. Jahr &P3"]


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


def faults_of(original, *targets):
    """The result, and the sources of the units whose translations were refused."""
    pairs = [(unit, text) for unit, text in zip(original.units, targets, strict=False) if text]
    translations = {unit.address: Translation(Text.parse(text, unit.source)) for unit, text in pairs}
    data, faults = translated_file(original, translations, "en", "de")
    units = {unit.address: unit.source.plain for unit in original.units}
    return read_bytes(original.name, data), [units[fault.address] for fault in faults if fault.is_error]


@pytest.mark.parametrize(
    ("source", "limit"), [("Unit price", 255), ("How many?", 32), ("Enter a whole number.", 255), ("Total", 32_767)]
)
def test_a_translation_beyond_a_limit_of_excel_is_refused_and_not_cut(source, limit):
    original = read_file(SAMPLES / "prices.xlsx")
    at = sources(original).index(source)
    assert original.units[at].max_length == (limit if limit < 1000 else None)
    result, faults = faults_of(original, *[None] * at, "x" * limit)
    assert (sources(result)[at], faults) == ("x" * limit, [])
    result, faults = faults_of(original, *[None] * at, "x" * (limit - 1) + "😀")
    assert (sources(result)[at], faults) == (source, [source])


def test_the_sections_and_codes_of_a_page_header_share_its_limit():
    original = workbook("", after="<headerFooter><oddFooter>&amp;LLeft&amp;RRight &amp;P</oddFooter></headerFooter>")
    assert [unit.max_length for unit in original.units] == [243, 245]
    assert faults_of(original, "l" * 100, "r" * 148 + " <1/>")[1] == []
    assert faults_of(original, "l" * 100, "r" * 147 + "& <1/>")[1] == ["Right "]


def test_a_rule_for_length_is_a_limit_and_keeps_nothing_from_being_translated():
    rule = '<dataValidation type="textLength" operator="lessThan" sqref="A1"><formula1>9</formula1></dataValidation>'
    warning = '<conditionalFormatting sqref="B1"><cfRule><formula>LEN(B1)>9</formula></cfRule></conditionalFormatting>'
    original = workbook(inline("Save") + inline("Quit"), after=rule + warning)
    assert [unit.max_length for unit in original.units] == [8, None]
    assert faults_of(original, "Speichern", "Beenden")[1] == ["Save"]


def test_a_label_is_translated_although_a_cell_that_must_stay_shares_its_string():
    cells = '<c t="s"><v>0</v></c>' * 2 + "<c><f>LEN(A1)</f></c>"
    result = with_targets(workbook(cells, "<si><t>Open</t></si>"), "Offen")
    assert (find(result, "//x:v/text()", "sheet"), find(result, "//x:t/text()", "strings")) == (
        ["1", "0"],
        ["Offen", "Open"],
    )


def test_a_shared_formula_is_followed_from_each_of_its_cells():
    formulas = '<c><f t="shared" si="0" ref="D1:E1">LEN(A1)</f></c><c><f t="shared" si="0"/></c>'
    assert sources(workbook(inline("One") + inline("Two") + inline("Three") + formulas)) == ["Three"]


@pytest.mark.parametrize(
    ("formula", "last", "shown"),
    [('A1&amp;" (1)"', "Red (1)", ["Rot (1)"]), ("UPPER(A1)", "RED", []), ('IF(1,"Red",A1)', "Red", [])],
)
def test_a_last_result_never_shows_what_is_outdated(formula, last, shown):
    result = with_targets(workbook(inline("Red") + f'<c t="str"><f>{formula}</f><v>{last}</v></c>'), "Rot")
    assert find(result, "//x:v/text()", "sheet") == shown


@pytest.mark.parametrize(
    ("formula", "renamed"),
    [("[@Net]*2", "[@[Netto (€)]]*2"), ("T[@[Net]]", "T[@[Netto (€)]]"), ('U[Net]&"[Net]"&[1]S!A1', None)],
)
def test_the_short_forms_of_a_column_are_renamed(formula, renamed):
    columns = {"net": "Netto (€)", "1": "Eins"}
    assert with_columns_renamed(formula, {"t": columns, "": columns}) == (renamed or formula)


def with_parts(cells, after="", **parts):
    """Further parts of the sheet, named by their relationship to it."""
    main = xml("workbook", '<sheets><sheet name="Sheet1" r:id="sheet"/></sheets>')
    sheet = xml("worksheet", f"<sheetData>{cells}</sheetData>{after}")
    links = {"": [("officeDocument", "main")], "main": [("worksheet", "sheet")], "sheet": [(at, at) for at in parts]}
    links["pivotTable"] = [("pivotCacheDefinition", "pivotCacheDefinition")]
    return read_bytes("test.xlsx", package({"main": main, "sheet": sheet, **parts}, links))


def with_pivot(order="manual", formula="1"):
    rows = [("Region", "Sales", "Region", "Sum of Sales"), ("East", "", "East"), ("North", "", "North")]
    cells = "".join(f"<row>{''.join(map(inline, row))}</row>" for row in rows) + f"<row><c><f>{formula}</f></c></row>"
    cache = (
        '<cacheSource><worksheetSource ref="A1:B3" sheet="Sheet1"/></cacheSource><cacheFields>'
        '<cacheField name="Region">'
        '<sharedItems><s v="East"/><s v="North"/></sharedItems></cacheField><cacheField name="Sales"/></cacheFields>'
    )
    table = (
        f'<location ref="C1:D3"/><pivotFields><pivotField axis="axisRow" sortType="{order}"/><pivotField/>'
        '</pivotFields><dataFields><dataField name="Sum of Sales"/></dataFields>'
    )
    return with_parts(
        cells, pivotTable=xml("pivotTableDefinition", table), pivotCacheDefinition=xml("pivotCacheDefinition", cache)
    )


def test_a_pivot_table_follows_its_cells_and_keeps_its_items_apart():
    result, faults = faults_of(with_pivot(), "Gebiet", "Umsatz", "Summe", "Ost", "ost")
    assert faults == ["North"]
    assert find(result, "//@name|//@v", "pivot.*") == ["Summe", "Gebiet", "Ost", "North", "Umsatz"]
    assert find(result, "//x:row[2]//x:t/text()", "sheet") == ["Ost", "Ost"]


def test_what_a_pivot_table_sorts_or_a_formula_fetches_from_it_stays():
    assert sources(with_pivot("ascending")) == ["Region", "Sales", "Sum of Sales"]
    assert sources(with_pivot(formula='GETPIVOTDATA("Sales",C1,"Region","East")')) == ["Sum of Sales", "North"]


def test_a_thread_keeps_its_mentions_and_its_copy_for_older_programs():
    mention = '<mentions><mention startIndex="4" length="4"/></mentions>'
    thread = xml("ThreadedComments", f'<threadedComment ref="A1"><text>Ask @Kim</text>{mention}</threadedComment>')
    note = xml("comments", '<comment ref="A1"><text><t>[Threaded comment]\n\nComment:\n Ask @Kim</t></text></comment>')
    result = with_targets(with_parts("", comments=note, threadedComment=thread), "Frage @Kim")
    assert find(result, "//@startIndex", "threadedComment") == ["6"]
    assert find(result, "//x:t/text()", "comments") == ["[Threaded comment]\n\nComment:\n Frage @Kim"]


def test_each_mention_finds_a_name_of_its_own():
    mentions = "".join(f'<mention startIndex="{at}" length="{size}"/>' for at, size in ((4, 4), (9, 5), (15, 4)))
    comment = f"<text>Ask @Ann @Anna @Ann</text><mentions>{mentions}</mentions>"
    thread = xml("ThreadedComments", f'<threadedComment ref="A1">{comment}</threadedComment>')
    result = with_targets(with_parts("", threadedComment=thread), "Frag @Anna @Ann @Ann")
    assert find(result, "//@startIndex", "threadedComment") == ["11", "5", "16"]


def test_captions_of_slicers_and_controls_are_offered_once_and_typed_lists_are_reported():
    shapes = "".join(
        f"<v:shape><v:textbox><div><font>{text}</font></div></v:textbox></v:shape>" for text in ("Go", "Up")
    )
    original = with_parts(
        "",
        '<dataValidation type="list" sqref="A1 B2"><formula1>"Low,High"</formula1></dataValidation>',
        slicer=xml("slicers", '<slicer name="Inner" caption="Region"/>'),
        drawing=xml("wsDr", "<a:p><a:r><a:t>Go</a:t></a:r></a:p>"),
        vmlDrawing=xml("xml", shapes),
    )
    assert sources(original) == ["Go", "Region", "Up"]
    assert original.skipped == ["1 list of choices that is typed into its rule"]
    assert find(with_targets(original, "Los", "Gebiet", "Auf"), "//x:font/text()", "vmlDrawing") == ["Los", "Auf"]


def test_two_headings_that_are_translated_alike_get_a_warning():
    original = read_file(SAMPLES / "prices.xlsx")
    units = {unit.source.plain: unit.address for unit in original.units}
    alike = {units[source]: Translation(Text("Menge")) for source in ("Quantity", "Cost")}
    faults = translated_file(original, alike, "en", "de").faults
    assert [(fault.address, fault.code, fault.is_error) for fault in faults] == [(units["Cost"], "same-heading", False)]


@pytest.mark.parametrize(
    ("title", "reported"),
    [("Prices of spare parts", ["the file's properties (title)"]), ("2024", []), ("PowerPoint-Präsentation", [])],
)
def test_properties_that_hold_wording_are_reported(title, reported):
    core = f'<coreProperties xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>{title}</dc:title></coreProperties>'
    for sample in (
        SAMPLES / "prices.xlsx",
        next(SAMPLES.glob("*.pptx")),
        Path(__file__).parents[3] / "examples" / "manual.docx",
    ):
        data = Archive(sample.read_bytes()).repacked({"docProps/core.xml": core.encode()})
        assert [each for each in read_bytes(sample.name, data).skipped if "properties" in each] == reported
