import re
from pathlib import Path

import pytest
from lxml import etree

from dragoman.formats.archive import Archive
from dragoman_models.errors import DragomanError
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
