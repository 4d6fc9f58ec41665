from pathlib import Path

import pytest
from lxml import etree

from dragoman.formats.archive import Archive
from dragoman.formats.publishing.idml_languages import language_of, name_of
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
