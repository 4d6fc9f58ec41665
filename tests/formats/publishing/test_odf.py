import re
from pathlib import Path

import pytest
from lxml import etree

from dragoman.formats.archive import Archive
from dragoman_messages.errors import DragomanError
from tests.formats.in_place import opened, sources, written
from tests.formats.other_readers import flat_odf, needs_libreoffice, stretches
from tests.support import shared_files

SAMPLES = Path(__file__).parent.parent / "samples"
LEAFLET, PRICES = (SAMPLES / "leaflet.odt").read_bytes(), (SAMPLES / "prices.ods").read_bytes()
FILL = "Fill the kettle with <1>cold <2>fresh</2> water</1><3/> and close the <4>lid</4><5/> firmly."


def with_body(body):
    archive = Archive(LEAFLET)
    content = re.sub("(?<=<office:text>).*(?=</office:text>)", body, archive.read("content.xml").decode())
    return archive.repacked({"content.xml": content.encode()})


def part(data, name="content.xml"):
    return Archive(data).read(name).decode()


def test_a_sentence_is_whole_despite_notes_junk_spans_and_hidden_text():
    original = opened("a.odt", LEAFLET)
    assert [str(unit.source) for unit in original.units][1:4] == [FILL, "Filtered water is best.", "It clicks."]
    assert (original.skipped, original.source_language) == (["1 passage of hidden text"], "en-GB")


@needs_libreoffice
def test_formatting_and_notes_go_where_the_translation_puts_them():
    targets = {FILL: "<4>Deckel</4><5/> zu,  <2>frisch</2> und <1>kalt</1><3/>.", "It clicks.": "Es klickt."}
    result = written("a.odt", LEAFLET, targets | {"Page <1/> of the leaflet": "Seite <1/>"})
    seen = dict(stretches(flat_odf(".odt", result)))
    assert seen["Deckel"] == {"background-color": "#ffff00"}
    assert (seen["frisch"], seen["kalt"]) == ({"font-style": "italic"}, {"font-weight": "bold"})
    assert list(seen).index("Es klickt.") < list(seen).index("frisch") < list(seen).index("Filtered water is best.")
    assert "Seite " in seen
    assert "Check this with the engineers." in part(result)


def test_spaces_written_as_elements_are_read_and_written():
    data = with_body('<text:p>\n  a <text:span> b</text:span><text:s text:c="2"/>c</text:p>')
    result = written("a.odt", data, {"a b  c": " x   y\tz"})
    assert '<text:p><text:s/>x <text:s text:c="2"/>y<text:tab/>z</text:p>' in part(result)


def test_deleted_text_is_kept_and_not_offered():
    deleted = "<text:tracked-changes><text:deletion><text:p>Old</text:p></text:deletion></text:tracked-changes>"
    data = with_body(f"{deleted}<text:p>Now <text:change-start/>new<text:change-end/> here</text:p>")
    assert opened("a.odt", data).skipped == ["1 deleted paragraph"]
    result = part(written("a.odt", data, {"Now <1>new</1> here": "Hier und nun <1>neu</1> da"}))
    assert f"{deleted}<text:p>Hier und nun <text:change-start/>neu<text:change-end/> da</text:p>" in result


def test_a_spreadsheet_offers_no_number_or_formula_and_keeps_text_as_text():
    assert not {"4", "8"} & set(sources("a.ods", PRICES))
    result = part(written("a.ods", PRICES, {"Lime filter": "=1+1"}))
    assert '<table:table-cell office:value-type="string"><text:p>=1+1</text:p>' in result
    assert 'table:formula="of:=[.B2]*2"' in result


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("pt-BR", {"language": "pt", "country": "BR"}),
        ("ja", {"language-asian": "ja", "country-asian": "JP"}),
        ("he", {"language-complex": "he", "writing-mode": "rl-tb", "text-align": "end"}),
    ],
)
def test_language_and_direction(target, expected):
    styles = etree.fromstring(part(written("a.odt", LEAFLET, {}, target=target), "styles.xml").encode())
    default = styles.find(".//{*}default-style")
    assert {
        etree.QName(name).localname: value for each in default for name, value in each.items()
    }.items() >= expected.items()


def test_an_encrypted_file_is_refused():
    archive = Archive(LEAFLET)
    manifest = archive.read("META-INF/manifest.xml").replace(b"/>", b"/><manifest:encryption-data/>")
    with pytest.raises(DragomanError, match="encrypted"):
        opened("a.odt", archive.repacked({"META-INF/manifest.xml": manifest, "content.xml": b"\x93\x01"}))


@pytest.mark.parametrize("path", shared_files("odt/odftk_text-extract.odt"))
def test_a_real_footnote_is_not_glued_to_its_sentence(path):
    assert {"ODFDOM in paragraph<1/>", "ODFDOM in a footnote"} <= set(sources(path.name, path.read_bytes()))


def test_a_new_style_takes_no_name_that_the_text_uses_without_defining_it():
    unknown = "".join(f'<text:p>a <text:span text:style-name="T{at}">b{at}</text:span></text:p>' for at in range(2, 20))
    data = with_body(f'<text:p>The <text:span text:style-name="T1">red</text:span> lid</text:p>{unknown}')
    result = written("a.odt", data, {"The <1>red</1> lid": "Der <1>rote</1> Deckel"})
    assert [unit.source for unit in opened("a.odt", result).units][1:] == [
        unit.source for unit in opened("a.odt", data).units
    ][1:]


@pytest.mark.parametrize(("source", "target", "size"), [("en", "ja", "9pt"), ("en", "ar", "9pt"), ("ja", "en", "12pt")])
def test_a_size_that_differs_by_script_follows_the_source_script(source, target, size):
    sizes = 'fo:font-size="9pt" style:font-size-asian="12pt" style:font-size-complex="14pt"'
    style = f'<style:style style:name="S" style:family="text"><style:text-properties {sizes}/></style:style>'
    data = with_body('<text:p>Mind the <text:span text:style-name="S">small</text:span> print</text:p>')
    content = part(data).replace("</office:automatic-styles>", f"{style}</office:automatic-styles>")
    data = Archive(data).repacked({"content.xml": content.encode()})
    result = part(written("a.odt", data, {"Mind the <1>small</1> print": "A <1>b</1>"}, source, target))
    name = {"en": "fo:font-size", "ja": "style:font-size-asian", "ar": "style:font-size-complex"}[target]
    assert re.findall(f'{name}="([^"]*)"', result)[-1] == size


def bookmark(name, words, kind="bookmark"):
    return f'<text:{kind}-start text:name="{name}"/>{words}<text:{kind}-end text:name="{name}"/>'


def reference(name, kind="bookmark"):
    return f'<text:p>1 <text:{kind}-ref text:reference-format="text" text:ref-name="{name}"/></text:p>'


@pytest.mark.parametrize(("mark", "kind"), [("bookmark", "bookmark"), ("reference-mark", "reference")])
def test_a_mark_that_a_reference_shows_goes_around_the_right_words(mark, kind):
    words = f"Send the {bookmark('a', 'inventory', mark)} within {bookmark('b', 'ten days')}."
    data = with_body(f"<text:p>{words}</text:p>{reference('a', kind)}")
    target = "Innerhalb von zehn Tagen ist das <1>Inventar</1> fällig."
    result = written("a.odt", data, {"Send the <1>inventory</1> within ten days.": target})
    assert f"ist das {bookmark('a', 'Inventar', mark)} fällig." in re.sub('<[^>]*name="b"/>', "", part(result))


def test_a_mark_around_all_needs_no_tags_and_one_that_goes_on_has_a_pair_in_each_paragraph():
    long = bookmark("b", "two</text:p><text:p>three")
    data = with_body(
        f"<text:p>{bookmark('a', 'All')}</text:p><text:p>One {long} four</text:p>{reference('a')}{reference('b')}"
    )
    assert sources("a.odt", data)[:3] == ["All", "One <1>two</1>", "<1>three</1> four"]
    result = written("a.odt", data, {"One <1>two</1>": "Eins und <1>zwei</1>"})
    assert 'Eins und <text:bookmark-start text:name="b"/>zwei' in part(result)


def test_an_index_entry_stays_on_its_words():
    entry = '<text:alphabetical-index-mark-start text:id="i"/>{}<text:alphabetical-index-mark-end text:id="i"/>'
    data = with_body(f"<text:p>Clean the {entry.format('filter')} daily.</text:p>")
    result = written("a.odt", data, {"Clean the <1>filter</1> daily.": "Den <1>Filter</1> täglich reinigen."})
    assert f"Den {entry.format('Filter')} täglich" in part(result)


def test_the_wording_of_fields_is_offered_unless_a_condition_tests_it():
    declared = '<text:user-field-decl office:value-type="string" office:string-value="{}" text:name="{}"/>'
    data = with_body(
        f"{declared.format('Draft', 'state')}{declared.format('female', 'sex')}<text:p>"
        '<text:conditional-text text:condition="ooow:sex == &quot;female&quot;" text:string-value-if-true="Madam" '
        'text:string-value-if-false="Sir">Madam</text:conditional-text>'
        '<text:hidden-text text:string-value="Overdue">Overdue</text:hidden-text>'
        '<text:user-field-get text:name="state">Draft</text:user-field-get>'
        '<text:drop-down><text:label text:value="Small"/><text:label text:value="Large"/>Small</text:drop-down>'
        '<text:variable-set office:value-type="string">Kettle</text:variable-set></text:p>'
    )
    targets = {
        "Draft": "Entwurf",
        "Madam": "Frau",
        "Sir": "Herr",
        "Overdue": "Fällig",
        "Small": "Klein",
        "Large": "Groß",
    }
    assert not re.search("|".join(targets), part(written("a.odt", data, targets)))
    assert opened("a.odt", data).skipped == ["1 field that a condition tests", "1 field that shows stored text"]


def test_a_list_label_is_translated_in_both_of_its_forms():
    level = (
        '<text:list-level-style-number style:num-prefix="Article " style:num-suffix="." style:num-list-format="{}"/>'
    )
    result = part(written("a.odt", with_body(level.format("Article %1%.")), {"Article ": "Artikel "}))
    assert level.format("Article %1%.").replace("Article", "Artikel") in result


def test_text_in_a_style_that_forbids_translation_is_left_and_reported():
    styles = (
        '<style:style style:name="Do_20_Not_20_Translate" style:family="text"/>'
        '<style:style style:name="tw4winExternal" style:family="paragraph"/>'
        '<style:style style:name="Code" style:family="paragraph" style:parent-style-name="tw4winExternal"/>'
    )
    data = with_body(
        '<text:p>Press <text:span text:style-name="Do_20_Not_20_Translate">Start</text:span> now</text:p>'
        '<text:p text:style-name="Code">reset all</text:p>'
    )
    named = part(data, "styles.xml").replace("</office:styles>", f"{styles}</office:styles>")
    data = Archive(data).repacked({"styles.xml": named.encode()})
    assert opened("a.odt", data).skipped == ["2 passages marked as not to be translated"]
    result = part(written("a.odt", data, {"Press <1/> now": "Jetzt <1/> drücken"}))
    assert re.search("Jetzt <text:span[^>]*>Start</text:span>.*drücken.*reset all", result)


@needs_libreoffice
@pytest.mark.parametrize(("formula", "shown"), [("[.A1]", "Ersatzteil"), ("UPPER([.A1])", "ERSATZTEIL")])
def test_a_formula_that_shows_a_cell_shows_its_translation(formula, shown):
    last = "Spare part" if shown.istitle() else "SPARE PART"
    cell = f'table:formula="of:={formula}" office:value-type="string" office:string-value="{last}"><text:p>{last}'
    content = re.sub('table:formula="of:=.*?<text:p>8', cell, part(PRICES))
    result = written("a.ods", Archive(PRICES).repacked({"content.xml": content.encode()}), {"Spare part": "Ersatzteil"})
    assert last not in part(result)
    assert flat_odf(".ods", result).xpath("string(//*[@*[local-name()='formula']]/*)") == shown
