"""Comments for the client, as Word's own."""

import io

import docx

from dragoman.formats.export import translated_bytes
from dragoman.formats.reading import read_bytes, read_file
from dragoman.formats.units import Remark, Translation
from tests.formats.ooxml.building import SAMPLES, find, paragraph, run, word_file, xml
from tests.formats.ooxml.word_markup import W, field, spelt
from tests.formats.other_readers import flat_odf, needs_libreoffice

REMARK = Remark("Is <this> right?\nPlease check.", "Mia Roth", 86400)


def commented(original, *sources):
    translations = {
        unit.address: Translation(unit.source, comments=(REMARK,))
        for unit in original.units
        if unit.source.plain in sources
    }
    return read_bytes("result.docx", translated_bytes(original, translations, "en", "de"))


def anchored(result):
    """The first line of each comment, with the text of the paragraph that it is on."""
    found = {}
    for comment in find(result, "//w:comment[@w:author='Mia Roth']", r"comments(\.xml)?"):
        path = f"//w:p[w:r/w:commentReference/@w:id='{comment.get(W + 'id')}']/w:r/w:t/text()"
        found["".join(comment[0].itertext())] = "".join(find(result, path, "main|footnotes"))
    return found


def test_a_comment_lies_around_its_paragraph_beside_those_that_are_there():
    theirs = xml("w:comments", f'<w:comment w:id="1" w:author="Client">{paragraph("Theirs")}</w:comment>')
    body = paragraph("One", run('<w:commentReference w:id="1"/>')) + paragraph("<w:pPr/>", "Two")
    result = commented(word_file(body, comments=theirs), "Two", "Theirs")
    assert spelt(result) == "[One]¶[Two]"
    assert anchored(result) == {"Is <this> right?": "Two", "About “Theirs” in a comment: Is <this> right?": "One"}
    assert len(set(find(result, "//w:comment/@w:id", "comments"))) == 3
    assert find(result, "//w:comment/@w:date", "comments") == ["1970-01-02T00:00:00Z"] * 2


def test_where_word_allows_no_comment_it_goes_to_the_nearest_place_and_names_its_own():
    box = run(f"<w:pict><v:shape><w:txbxContent>{paragraph('Boxed')}</w:txbxContent></v:shape></w:pict>")
    picture = run('<w:drawing><wp:docPr id="1" descr="A tap"/></w:drawing>')
    plain = f"<w:sdt><w:sdtPr><w:text/></w:sdtPr><w:sdtContent>{paragraph('Plain')}</w:sdtContent></w:sdt>"
    original = word_file(
        paragraph("<w:pPr><w:sectPr/></w:pPr>", "A")
        + paragraph("B")
        + paragraph("C", box)
        + plain
        + paragraph("D", picture, field('XE "Entry"'))
        + '<w:sectPr><w:headerReference r:id="header"/></w:sectPr>',
        header=xml("w:hdr", paragraph("Top")),
        footnotes=xml("w:footnotes", f"<w:footnote>{paragraph('Note')}</w:footnote>"),
    )
    result = commented(original, "Top", "Boxed", "A tap", "Note", "Plain", "Entry")
    assert {about.removesuffix("Is <this> right?"): text for about, text in anchored(result).items()} == {
        "About “Top” in the header: ": "B",
        "About “Boxed” in a text box: ": "C",
        "About “Plain”: ": "D",
        "About “A tap” in alternative text: ": "D",
        "About “Entry” in a field: ": "D",
        "": "Note",
    }


@needs_libreoffice
def test_other_readers_find_a_comment_in_a_file_that_had_none():
    original = read_file(SAMPLES / "newsletter.pdf")
    result = commented(original, original.units[1].source.plain)
    (annotation,) = flat_odf(".docx", result.data).iter("{*}annotation")
    assert annotation.findtext("{*}creator") == "Mia Roth"
    (comment,) = docx.Document(io.BytesIO(result.data)).comments
    assert (comment.text, comment.author, comment.timestamp.timestamp()) == REMARK
