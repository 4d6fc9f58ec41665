from pathlib import Path

import pytest
from lxml import etree

from dragoman.formats.archive import Archive
from dragoman.formats.publishing.idml_styles import language_of, name_of
from tests.formats.in_place import opened, sources, written
from tests.support import shared_files

LEAFLET = (Path(__file__).parent.parent / "samples/leaflet.idml").read_bytes()
FILL = "Fill the kettle with <1>cold water</1><2/> and read the <3>safety guide</3> on page <4/> first."


def test_a_paragraph_is_one_unit_despite_kerning_and_special_characters():
    assert sources("a.idml", LEAFLET)[1:] == [FILL, "<1/>Filtered water is best.", "Lime filter", "A steaming kettle"]
    assert opened("a.idml", LEAFLET).skipped == ["1 tracked deletion"]


def test_a_translation_is_written_as_indesign_writes_text():
    targets = {FILL: "Seite <4/>: <3>Anleitung</3>, <1>kalt</1><2/>.", "<1/>Filtered water is best.": "<1/>Filtern."}
    story = Archive(written("a.idml", LEAFLET, targets)).read("Stories/Story_u1.xml")
    root = etree.fromstring(story)
    assert b"<Content>Seite <?ACE 18?>: </Content>" in story
    assert b"<Content><?ACE 4?>\tFiltern.</Content>" in story
    assert root.xpath("//CharacterStyleRange/HyperlinkTextSource[@Self='u9']/Content/text()") == ["Anleitung"]
    assert root.xpath("//CharacterStyleRange[@FontStyle='Bold']/Content/text()") == ["kalt"]
    assert root.xpath("//CharacterStyleRange[@Position='Superscript']/Footnote")
    assert root.xpath("//Change/Content/text()") == [" Be quick."]
    assert len(root.xpath("//CharacterStyleRange/Br")) == 2


def test_language_and_direction():
    styles = Archive(written("a.idml", LEAFLET, {}, target="ar")).read("Resources/Styles.xml")
    style = etree.fromstring(styles).find(".//ParagraphStyle")
    assert style.values()[1:] == ["$ID/Arabic", "HL Composer Optyca", "RightAlign", "RightToLeftDirection"]


@pytest.mark.parametrize("language", ["de", "de-CH", "en-US", "fr", "pt-BR", "ja"])
def test_language_names_go_both_ways(language):
    assert language_of(name_of(language)) == language


@pytest.mark.parametrize("path", shared_files("idml/*tracked-changes.idml"))
def test_an_insertion_that_ends_its_paragraph_does_not_cut_the_sentence(path):
    assert "New text." in [unit.source.plain for unit in opened(path.name, path.read_bytes()).units]


def leaflet_with(story, design="", styles=""):
    archive = Archive(LEAFLET)
    additions = {
        "Stories/Story_u1.xml": ("</Story>", story),
        "designmap.xml": ("</Document>", design),
        "Resources/Styles.xml": ("</idPkg:Styles>", styles),
    }
    return archive.repacked(
        {part: archive.read(part).decode().replace(end, new + end).encode() for part, (end, new) in additions.items()}
    )


def characters(text, style="$ID/[No character style]"):
    applied = f'AppliedCharacterStyle="CharacterStyle/{style}"'
    return f"<CharacterStyleRange {applied}><Content>{text}</Content></CharacterStyleRange>"


def test_text_in_a_protecting_style_is_not_translated():
    data = leaflet_with(
        f"<ParagraphStyleRange>{characters('Press ')}{characters('Keep Warm', 'Key')}{characters(' once.')}"
        '</ParagraphStyleRange><ParagraphStyleRange AppliedParagraphStyle="ParagraphStyle/Legal%3aDo not translate">'
        f"{characters('Made in Wales')}</ParagraphStyleRange>",
        styles='<CharacterStyle Self="CharacterStyle/Key"><Properties><BasedOn>CharacterStyle/DNT</BasedOn>'
        "</Properties></CharacterStyle>",
    )
    assert set(sources("a.idml", data)) - set(sources("a.idml", LEAFLET)) == {"Press <1/> once."}
    assert "2 passages in a do-not-translate style" in opened("a.idml", data).skipped
    story = Archive(written("a.idml", data, {"Press <1/> once.": "Einmal <1/> drücken."})).read("Stories/Story_u1.xml")
    root = etree.fromstring(story)
    assert root.xpath("//Content/text()")[-4:] == ["Einmal ", "Keep Warm", " drücken.", "Made in Wales"]
    assert root.xpath("//*[@AppliedCharacterStyle='CharacterStyle/Key']/Content/text()") == ["Keep Warm"]


def test_wording_that_indesign_puts_in_is_offered_where_it_is_used():
    variable = '<TextVariable Self="{}"><CustomTextVariablePreference><Properties><Contents>{}</Contents></Properties>'
    variable += "</CustomTextVariablePreference></TextVariable>"
    data = leaflet_with(
        '<ParagraphStyleRange AppliedParagraphStyle="ParagraphStyle/Step">'
        '<TextVariableInstance AssociatedTextVariable="a"/></ParagraphStyleRange>',
        variable.format("a", "Edition") + variable.format("b", "Unused") + '<Index><Topic Name="Scale"/></Index>',
        '<ParagraphStyle Self="ParagraphStyle/Step" NumberingExpression="Step ^#.^t"/>',
    )
    targets = {"Edition": "Ausgabe", "Scale": "Kalk", "Step <1/>.": "<1/>. Schritt^"}
    assert set(sources("a.idml", data)) - set(sources("a.idml", LEAFLET)) == targets.keys()
    result = Archive(written("a.idml", data, targets))
    assert b'NumberingExpression="^#. Schritt^^^t"' in result.read("Resources/Styles.xml")
    assert b"<Contents>Ausgabe</Contents>" in result.read("designmap.xml")


@pytest.mark.parametrize(
    ("language", "script"), [("zh", "Simplified"), ("zh-SG", "Simplified"), ("zh-HK", "Traditional")]
)
def test_chinese_is_named_by_its_script(language, script):
    assert name_of(language) == f"$ID/{script} Chinese"
