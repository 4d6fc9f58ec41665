import io
import zipfile
from pathlib import Path

import pytest
from lxml import etree, html

from dragoman.formats.archive import Archive
from dragoman.pipeline.pseudo import pseudo
from dragoman_messages.errors import DragomanError
from tests.formats.contract import translated
from tests.formats.in_place import opened, rewritten, sources, written
from tests.support import shared_files

BOOK = (Path(__file__).parent.parent / "samples/book.epub").read_bytes()


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<p>One <b>bold</b>\n  word&nbsp;&amp; more<p>Two", ["One <1>bold</1> word\u00a0& more", "Two"]),
        ("<span class=a>aro</span><span class=a>und</span> it", ["<1>around</1> it"]),
        ("<script>a = '<p>x'</script><style>p{}</style><!-- <p>no --><p>Yes", ["Yes"]),
        ("Use <code>ls</code> or <span translate=no>Aqua</span>.", ["Use <1/> or <2/>."]),
        ("<div class='a notranslate'>No <p title=No>no<p translate=yes>Yes</div>", ["Yes"]),
        ("<ul><li translate=no>No<li>Yes</ul><p translate=no>No<p>Too", ["Yes", "Too"]),
        ("<input type=hidden value=No><input type=submit value=Go><a title='a > b'>x</a>", ["Go", "<1>x</1>", "a > b"]),
        ("<meta name=viewport content=No><meta property=og:title content=Yes>", ["Yes"]),
        ("<a href=1>Home</a> <a href=2>Shop</a> <a href=3>Help</a>", ["Home", "Shop", "Help"]),
        ("<p>Go <i class='big material-icons-round'>home</i> now<p><mat-icon>menu</mat-icon>", ["Go <1/> now"]),
        ("<svg><path d=M0 /><text>Label</text></svg>", ["Label"]),
        ("<pre>x = f(1);</pre><pre>Thank you for\nthe nice tea.</pre>", ["Thank you for<1/>the nice tea."]),
        ("1 < 2 <b>and <i>so</b> on", ["1 < 2 <1>and <2/>so</1> on"]),
    ],
)
def test_what_is_offered(markup, expected):
    assert sources("a.html", markup) == expected


def test_all_but_the_text_stays_byte_for_byte():
    layout = "<P  CLASS=a>\r\n  {}\r\n<P>Caf&eacute;&#33;\n  <BR/ >kept<Img SRC = x alt={}>"
    result = rewritten("a.html", layout.format("Tea", "Cup"), {"Tea": "<b> & Tee", "Cup": 'Die "Tasse"'})
    assert result == layout.format("&lt;b&gt; &amp; Tee", '"Die &quot;Tasse&quot;"')


def test_descriptions_follow_their_pictures():
    targets = {"<1/> before <2/>": "<2/> nach <1/>", "One": "Eins", "Two": "Zwei"}
    assert (
        rewritten("a.html", '<img alt="One"> before <img alt="Two">', targets)
        == '<img alt="Zwei"> nach <img alt="Eins">'
    )


def test_code_that_is_never_closed_swallows_no_translation():
    assert (
        rewritten("a.html", "<p>Type <code>ls</p>", {"Type <1/>": "Gib <1/> ein"}) == "<p>Gib <code>ls</code> ein</p>"
    )


def test_an_icon_is_not_formatting_that_may_be_dropped():
    icons = '<i class="star"></i>' * 2
    assert rewritten("a.html", f"Good {icons}", {"Good <1></1><2></2>": "Gut "}) == f"Gut {icons}"


@pytest.mark.parametrize(
    ("source", "target", "before", "after"),
    [
        (
            "en",
            "ar",
            "<html><p lang=en-GB dir=ltr><q lang=fr>",
            '<html lang="ar" dir="rtl"><p lang=ar dir=rtl><q lang=fr>',
        ),
        ("he", "de", "<html dir='rtl' xml:lang='he' lang>", "<html dir='ltr' xml:lang='de' lang=\"de\">"),
        (
            "en",
            "de",
            "<!DOCTYPE html><p translate=no lang=en>",
            '<!DOCTYPE html><html lang="de"><p translate=no lang=en>',
        ),
    ],
)
def test_language_and_direction(source, target, before, after):
    assert rewritten("a.html", before, {}, source, target) == after


@pytest.mark.parametrize(
    "head",
    ["", "<meta charset=windows-1252>", '<meta http-equiv="Content-Type" content="text/html; charset=iso-8859-1">'],
)
def test_a_page_in_a_code_page_declares_what_it_becomes(head):
    page = f"<html><head>{head}</head><body><p>Größe für alle</p><p>Schöne Grüße</p></body></html>".encode("cp1252")
    result = written("a.html", page, {"Größe für alle": "आकार"}, "de", "hi")
    assert html.fromstring(result).xpath("//p/text()") == ["आकार", "Schöne Grüße"]


def test_xhtml_stays_well_formed_when_a_link_holds_a_block():
    page = '<?xml version="1.0"?><html><body><p>One <a>two <b>x</b><div>three</div></a></p></body></html>'
    result = written("a.xhtml", page, {"two <1>x</1>": "<1>y</1>\u00a0zwei"})
    assert "".join(etree.fromstring(result).itertext()) == "One y\u00a0zweithree"


def test_switching_translation_off_and_on_has_a_limit():
    assert sources("a.html", "<div>" * 5000 + "Deep") == ["Deep"]
    with pytest.raises(DragomanError, match="more than 50 levels"):
        opened("a.html", "<div translate=no><div translate=yes>" * 60)


@pytest.mark.parametrize("path", shared_files("html/*"))
def test_a_real_page_keeps_its_elements_and_addresses(path):
    def outline(data):
        page = html.fromstring(data)
        return [
            (each.tag, each.get("href"), each.get("src")) for each in page.iter("p", "a", "img", "td", "li", "script")
        ]

    original = opened(path.name, path.read_bytes())
    assert outline(translated(original, pseudo).data) == outline(translated(original, lambda text: text).data)


def test_a_book_is_translated_throughout_and_stays_a_book():
    result = zipfile.ZipFile(io.BytesIO(written("a.epub", BOOK, {"The first cup": "الكوب & الأول"}, target="ar")))
    first = result.infolist()[0]
    assert (first.filename, first.compress_type) == ("mimetype", zipfile.ZIP_STORED)
    package, contents, page = (
        etree.fromstring(result.read(f"book/{name}")) for name in ("package.opf", "toc.ncx", "first cup.xhtml")
    )
    assert package.findtext(".//{*}language") == "ar"
    assert package.find("{*}spine").get("page-progression-direction") == page.get("dir") == "rtl"
    assert contents.findtext(".//{*}text") == page.findtext(".//{*}h1") == "الكوب & الأول"


def test_a_note_mark_does_not_split_a_sentence_in_a_book():
    assert "Warm the <1>pot</1><2/> and add<3/> the leaves." in sources("a.epub", BOOK)


def test_a_drawn_page_is_translated_and_stays_svg():
    archive = Archive(BOOK)
    package = archive.read("book/package.opf").replace(
        b'cup.xhtml" media-type="application/xhtml', b'cup.xhtml" media-type="image/svg'
    )
    drawing = '<svg xmlns="http://www.w3.org/2000/svg"><text x="1">{}</text></svg>'
    book = archive.repacked({"book/package.opf": package, "book/first cup.xhtml": drawing.format("Tea").encode()})
    result = Archive(written("a.epub", book, {"Tea": "شاي"}, target="ar"))
    assert result.read("book/first cup.xhtml").decode() == drawing.format("شاي")


def test_a_book_with_drm_is_refused():
    encryption = b'<encryption><CipherReference URI="book/first%20cup.xhtml"/></encryption>'
    with pytest.raises(DragomanError, match="DRM"):
        opened("a.epub", Archive(BOOK).repacked({"META-INF/encryption.xml": encryption}))
