"""The parts of a Word file, the copies that it keeps of a text, and its language and direction."""

import pytest
from lxml import etree

from dragoman.formats.archive import Archive
from dragoman.formats.reading import read_bytes, read_file
from dragoman_messages.errors import DragomanError
from tests.formats.ooxml.building import NAMESPACES, find, names, paragraph, run, sources, with_targets, word_file, xml
from tests.support import ROOT

MANUAL = ROOT / "examples/manual.docx"


def test_every_story_is_translated():
    original = word_file(
        f"<w:tbl><w:tr><w:tc>{paragraph('Cell')}</w:tc></w:tr></w:tbl>",
        footnotes=xml("w:footnotes", f"<w:footnote>{paragraph(run('<w:footnoteRef/>'), 'Footnote')}</w:footnote>"),
        endnotes=xml("w:endnotes", f"<w:endnote>{paragraph('Endnote')}</w:endnote>"),
        header=xml("w:hdr", paragraph(run('<w:pict><v:shape id="a"><v:textpath string="Draft"/></v:shape></w:pict>'))),
        footer=xml("w:ftr", paragraph("Footer")),
        comments=xml("w:comments", f"<w:comment>{paragraph('Comment')}</w:comment>"),
    )
    assert sources(original) == ["Cell", "Footnote", "Endnote", "Draft", "Footer", "Comment"]
    assert sources(with_targets(original, *"ABCDEF")) == [*"ABCDEF"]


def test_a_text_box_is_shown_once_and_written_twice():
    box = f"<w:txbxContent>{paragraph('In the box')}</w:txbxContent>"
    shape = (
        '<mc:AlternateContent><mc:Choice Requires="wps">'
        f"<w:drawing><wp:anchor>{box}</wp:anchor></w:drawing></mc:Choice>"
        f"<mc:Fallback><w:pict><v:shape>{box}</v:shape></w:pict></mc:Fallback></mc:AlternateContent>"
    )
    original = word_file(paragraph("Around ", run(shape), "it"))
    assert sources(original) == ["Around <1/>it", "In the box"]
    result = with_targets(original, "<1/>Herum", "Im Kasten")
    assert find(result, "//w:txbxContent//w:t/text()") == ["Im Kasten", "Im Kasten"]
    assert {"wps", "w14"} <= find(result, "//mc:Choice")[0].nsmap.keys()


def bound(text, path, settings="<w:text/>"):
    binding = f"""<w:dataBinding w:prefixMappings="xmlns:n='urn:a'" w:xpath="{path}" w:storeItemID="{{ab}}"/>"""
    return f"<w:sdt><w:sdtPr>{binding}{settings}</w:sdtPr><w:sdtContent>{paragraph(text)}</w:sdtContent></w:sdt>"


def test_a_bound_control_is_translated_in_its_store_unless_that_holds_a_key():
    choices = '<w:dropDownList><w:listItem w:displayText="Red" w:value="r"/></w:dropDownList>'
    original = word_file(
        bound("Title", "/n:data[1]/n:title[1]")
        + bound("Note", "/n:data/@note")
        + bound("Red", "/n:data/n:key", choices),
        links={"customXml": [("customXmlProps", "store")]},
        customXml='<data xmlns="urn:a" note="Note"><title>Title</title><key>r</key></data>',
        store='<item itemID="{AB}"/>',
    )
    result = with_targets(original, "Titel", "Notiz", "Rot", "Rot")
    assert find(result, "//@note|//text()", "customXml") == ["Notiz", "Titel", "r"]
    assert find(result, "//w:listItem/@*") == ["Rot", "r"]


def test_smartart_is_shown_once_and_written_twice():
    text = xml("root", "<a:p><a:r><a:t>Plan</a:t></a:r></a:p>")
    original = word_file("", diagramData=text, diagramDrawing=text)
    assert sources(original) == ["Plan"]
    assert find(with_targets(original, "Planen"), "//a:t/text()", "diagram.*") == ["Planen", "Planen"]


def test_the_words_of_a_list_label_are_translated():
    levels = "".join(f'<w:lvl><w:lvlText w:val="{label}"/></w:lvl>' for label in ("Article %1", "%1.%2"))
    lists = f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
    numbering = xml("w:numbering", f'{lists}<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>')
    original = word_file(paragraph('<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>'), numbering=numbering)
    assert sources(original) == ["Article <1/>"]
    assert find(with_targets(original, "§ <1/>"), "//w:lvlText/@w:val", "numbering") == ["§ %1", "%1.%2"]


def test_embedded_objects_are_reported():
    assert word_file("<w:altChunk/>", oleObject="").skipped == ["1 embedded document", "1 embedded object"]


def test_the_strict_namespaces_are_read_and_kept():
    strict = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
    archive = Archive(word_file(paragraph("A ", run("bold", "<w:b/>"), " word")).data)
    data = archive.repacked({"main": archive.read("main").replace(NAMESPACES["w"].encode(), strict)})
    result = with_targets(read_bytes("strict.docx", data), "Ein <1>fettes</1> Wort", target="ar")
    assert sources(result) == ["Ein <1>fettes</1> Wort"]
    assert NAMESPACES["w"].encode() not in Archive(result.data).read("main")


@pytest.mark.parametrize("name", ["manual.DOCX", "manual.dotx", "manual.docm", "manual.xlsx", "manual.doc", "manual"])
def test_the_content_outranks_the_extension(name):
    assert read_bytes(name, MANUAL.read_bytes()).format.name == "DOCX"


def test_a_document_type_is_refused():
    archive = Archive(word_file(paragraph("Text")).data)
    data = archive.repacked({"main": b'<!DOCTYPE d [<!ENTITY e "x">]>' + archive.read("main")})
    with pytest.raises(DragomanError, match="document type declaration"):
        read_bytes("test.docx", data)


def test_without_translations_every_part_stays_byte_for_byte():
    original = read_file(MANUAL)
    before, after = Archive(original.data), Archive(with_targets(original).data)
    assert [*map(before.read, before.names)] == [*map(after.read, after.names)]


def test_the_source_language_is_that_of_most_of_the_text():
    languages = '<w:lang w:val="en-GB" w:eastAsia="ja-JP"/>'
    assert word_file(paragraph(run("Hi", languages), run("これは日本語です", languages))).source_language == "ja-JP"


@pytest.mark.parametrize(
    ("target", "attribute", "tag"), [("de", "val", "de-DE"), ("zh-Hant", "eastAsia", "zh-TW"), ("hi", "bidi", "hi-IN")]
)
def test_the_proofing_language_is_set_for_translated_paragraphs_alone(target, attribute, tag):
    english = paragraph(run("Text", '<w:lang w:val="en-US"/>'))
    original = word_file(english * 3, styles=xml("w:styles", ""))
    result = with_targets(original, "Neu", "Text", None, target=target)
    assert find(result, f"//w:p[position() < 3]//w:lang/@w:{attribute}") == [tag, tag]
    assert find(result, f"//w:rPrDefault//w:lang/@w:{attribute}", "styles") == [tag]
    assert etree.tostring(find(result, "//w:p")[2]) == etree.tostring(find(original, "//w:p")[2])


def test_into_arabic_and_back():
    layout = '<w:pPr><w:pStyle w:val="A"/><w:jc w:val="left"/></w:pPr>'
    table = '<w:tbl><w:tblPr><w:tblStyle w:val="T"/><w:tblW/></w:tblPr></w:tbl>'
    original = word_file(
        paragraph(layout, "Open ", run("the tap", "<w:b/>"), " now.")
        + table
        + "<w:sectPr><w:pgSz/><w:docGrid/></w:sectPr>",
        styles=xml("w:styles", '<w:style><w:rPr><w:sz w:val="40"/></w:rPr></w:style>'),
    )
    arabic = with_targets(original, "افتح <1>الصنبور</1> Aqua Pro (WP-200) الآن.", target="ar")
    assert [names(each) for each in find(arabic, "//w:pPr|//w:tblPr|//w:sectPr")] == [
        ["pStyle", "bidi", "jc"], ["tblStyle", "bidiVisual", "tblW"], ["pgSz", "bidi", "docGrid"],
    ]  # fmt: skip
    assert find(arabic, "//w:r[not(w:rPr/w:rtl)]/w:t/text()") == ["Aqua Pro (WP-200)"]
    assert find(arabic, "//w:r[w:rPr/w:bCs]/w:t/text()") == ["الصنبور"]
    assert find(arabic, "//w:szCs/@w:val", "styles") == ["40"]
    assert arabic.source_language == "ar-EG"

    english = with_targets(arabic, "Open <1>the tap</1> now.", source="ar", target="en")
    assert find(english, "//w:bidi|//w:bidiVisual|//w:rtl") == []
    assert find(english, "//w:r[w:rPr/w:b]/w:t/text()") == ["the tap"]


def test_bold_that_only_the_complex_script_has_reaches_the_target():
    original = word_file(paragraph(run("זה ", "<w:rtl/>"), run("חשוב", "<w:bCs/><w:rtl/>"), run(" מאוד", "<w:rtl/>")))
    result = with_targets(original, "It is very <1>important</1>", source="he", target="en")
    assert find(result, "//w:r[w:rPr/w:b]/w:t/text()") == ["important"]
