"""Text on slides, measured by the table of widths so that the machine's fonts do not matter."""

import re

import pytest

from dragoman.formats.archive import Archive
from dragoman.formats.fit.fonts import FontMetrics
from dragoman.formats.fit.measuring import overflows_in
from dragoman.formats.ooxml.package import OfficePackage
from dragoman.formats.ooxml.slide_geometry import SlideGeometry
from dragoman.formats.reading import read_bytes, read_file
from dragoman.formats.text_frames import Autofit, Box, RunFont
from tests.formats.ooxml.building import SAMPLES, package, with_targets, xml

TABLED = FontMetrics(folders=[])
LONG = "Die neue Gartenpumpe ist sehr leise und verbraucht nur wenig Strom. "


def place(left, top, width, height, tag="a:xfrm", more=""):
    x, y, cx, cy = (each * 12700 for each in (left, top, width, height))
    return f'<{tag}><a:off x="{x}" y="{y}"/><a:ext cx="{cx}" cy="{cy}"/>{more}</{tag}>'


def text(*paragraphs):
    return "".join(
        f'<a:p><a:r><a:rPr sz="2000"><a:latin typeface="Arial"/></a:rPr><a:t>{it}</a:t></a:r></a:p>'
        for it in paragraphs
    )


def shape(box, *paragraphs, body="<a:bodyPr/>"):
    return f"<p:sp><p:spPr>{place(*box)}</p:spPr><p:txBody>{body}{text(*paragraphs)}</p:txBody></p:sp>"


def deck(*shapes):
    main = xml("p:presentation", '<p:sldIdLst><p:sldId r:id="slide"/></p:sldIdLst><p:sldSz cx="9144000" cy="6858000"/>')
    slide = xml("p:sld", f"<p:cSld><p:spTree>{''.join(shapes)}</p:spTree></p:cSld>")
    links = {"": [("officeDocument", "main")], "main": [("slide", "slide")]}
    return read_bytes("test.pptx", package({"main": main, "slide": slide}, links))


def found(original, *targets, language="de"):
    result = with_targets(original, *targets, target=language)
    sources = {unit.address: unit.source.plain for unit in original.units}
    overflows = overflows_in(original.format.name, original.data, result.data, TABLED)
    return {sources[each.address]: each.overflow for each in overflows}


def kinds(original, *targets, **options):
    return {source: overflow.kind for source, overflow in found(original, *targets, **options).items()}


GROWS, SHRINKS = (f"<a:bodyPr><a:{name}/></a:bodyPr>" for name in ("spAutoFit", "normAutofit"))


@pytest.mark.parametrize(
    ("box", "body", "target", "kind"),
    [
        ((50, 50, 300, 40), "<a:bodyPr/>", "Die neue Pumpe", None),
        ((50, 50, 300, 40), "<a:bodyPr/>", LONG, "shape"),
        ((50, 490, 300, 40), "<a:bodyPr/>", LONG, "slide"),
        ((50, 10, 300, 40), '<a:bodyPr anchor="b"/>', LONG, "slide"),
        ((50, 50, 300, 40), GROWS, LONG, None),
        ((50, 490, 300, 40), GROWS, LONG, "slide"),
        ((50, 50, 300, 40), SHRINKS, LONG, "shrunk"),
        ((20, 50, 300, 40), '<a:bodyPr wrap="none"/>', LONG, "shape"),
        ((400, 50, 300, 40), '<a:bodyPr wrap="none"><a:spAutoFit/></a:bodyPr>', LONG, "slide"),
        ((50, 50, 120, 200), "<a:bodyPr/>", "Gartenpumpensteuerung", "word"),
        ((300, 50, 40, 300), '<a:bodyPr vert="vert"/>', "Die neue Gartenpumpe", None),
        ((300, 50, 40, 300), '<a:bodyPr vert="vert"/>', LONG, "shape"),
        ((50, 50, 300, 40), '<a:bodyPr><a:prstTxWarp prst="textArchUp"/></a:bodyPr>', LONG, None),
    ],
)
def test_each_kind_of_shape_has_its_own_limit(box, body, target, kind):
    assert kinds(deck(shape(box, "The pump", body=body)), target) == ({"The pump": kind} if kind else {})


def test_what_the_source_outgrew_too_is_not_told():
    assert kinds(deck(shape((50, 50, 100, 20), "The new garden pump")), "Die neue Pumpe für den Garten") == {}


def test_only_the_paragraph_that_took_more_lines_is_told_and_the_cut_is_enough():
    original = deck(shape((50, 50, 300, 80), "Quiet", "Cheap"))
    overflows = found(original, "Sehr leise", LONG * 2)
    assert list(overflows) == ["Cheap"]
    kept = len(LONG * 2) * (100 - overflows["Cheap"].cut) // 100
    assert found(original, "Sehr leise", (LONG * 2)[:kept]) == {}
    assert found(original, "Sehr leise", (LONG * 2)[: kept + 15])


def test_a_text_that_grows_into_another_is_told_and_the_other_is_not():
    original = deck(shape((50, 50, 300, 32), "Quiet", body=GROWS), shape((50, 90, 300, 100), "Cheap"))
    assert kinds(original, LONG, "Sehr günstig") == {"Quiet": "overlap"}


def test_a_group_stretches_its_shapes():
    def grouped(width):
        inner = '<a:chOff x="0" y="0"/><a:chExt cx="1270000" cy="508000"/>'
        frame = place(20, 50, width, 40, more=inner)
        return deck(f"<p:grpSp><p:grpSpPr>{frame}</p:grpSpPr>{shape((0, 0, 100, 40), 'Pump')}</p:grpSp>")

    assert (kinds(grouped(690), LONG), kinds(grouped(200), LONG)) == ({}, {"Pump": "shape"})


def test_a_tables_rows_grow_until_it_leaves_the_slide():
    cells = "".join(f"<a:tc><a:txBody><a:bodyPr/>{text(each)}</a:txBody></a:tc>" for each in ("Model", "Price"))
    grid = '<a:tblGrid><a:gridCol w="2540000"/><a:gridCol w="2540000"/></a:tblGrid>'
    table = (
        f'<a:graphic><a:graphicData><a:tbl>{grid}<a:tr h="508000">{cells}</a:tr></a:tbl></a:graphicData></a:graphic>'
    )
    high, low = (
        deck(f"<p:graphicFrame>{place(50, top, 400, 40, 'p:xfrm')}{table}</p:graphicFrame>") for top in (50, 480)
    )
    assert (kinds(high, LONG, "Der Preis"), kinds(low, LONG, "Der Preis")) == ({}, {"Model": "slide"})


def test_chinese_and_japanese_are_square_and_break_between_characters():
    original = deck(shape((50, 50, 216, 56), "The pump"))
    assert kinds(original, "静" * 20, language="ja") == {}
    assert kinds(original, "静" * 21, language="ja") == {"The pump": "shape"}
    # A full stop takes the character before it to the next line.
    assert kinds(original, "静" * 10 + "。" + "静" * 9, language="ja") == {"The pump": "shape"}


def test_the_table_has_the_widths_of_offices_fonts():
    widths = [TABLED.width("0", RunFont(name, 1000)) for name in ("Calibri", "Arial", "Times New Roman", "Courier New")]
    assert widths == pytest.approx([507, 556, 500, 600])
    assert (TABLED.knows("Calibri"), TABLED.knows("Acme Grotesk")) == (True, False)


def test_a_damaged_font_file_is_passed_over(tmp_path):
    (tmp_path / "broken.ttf").write_bytes(b"\0\1\0\0" + b"\xff" * 50)
    (tmp_path / "empty.otf").touch()
    (tmp_path / "gone.ttf").symlink_to(tmp_path / "nowhere")
    assert FontMetrics([tmp_path]).width("0", RunFont("Arial", 1000)) == pytest.approx(556)


def test_a_placeholder_takes_after_its_layout_and_master():
    office = OfficePackage((SAMPLES / "training.pptx").read_bytes())
    geometry = SlideGeometry(office, office.main_part("presentation", "PowerPoint"))
    slide = geometry.slides()[1]
    title, body, *_ = geometry.shapes(slide)
    assert geometry.box(slide, title) == pytest.approx(Box(36, 21.6, 648, 90), abs=0.1)
    assert (geometry.text_area(slide, title).anchor, geometry.text_area(slide, body).autofit) == (
        "middle",
        Autofit.SHRINK,
    )
    layout, runs = geometry.paragraphs(slide, body)[0][1]
    assert (layout.bullet, layout.margin_left, layout.indent) == ("•", 27, -27)
    assert [(run.font.family, run.font.size, run.font.colour, run.font.bold) for run in runs[:2]] == [
        ("Calibri", 32, "#000000", False),
        ("Calibri", 32, "#000000", True),
    ]


def test_an_opendocument_slide_is_measured_too():
    original = read_file(SAMPLES / "slides.odp")
    assert found(original, original.units[0].source.plain + "!") == {}
    assert list(found(original, LONG * 12)) == [original.units[0].source.plain]


@pytest.mark.parametrize("name", ["training.pptx", "slides.odp", "prices.xlsx", "prices.ods"])
@pytest.mark.parametrize("number", [b"0", b"-7", b"nan", b"99999999999", b"x"])
def test_damaged_measures_never_stop_a_delivery(name, number):
    archive = Archive((SAMPLES / name).read_bytes())
    measure = re.compile(rb'(\b(?:c[xy]|[xywh]|sz|val|mar[LR]|width|ht|height|font-size|spcCol|defTabSz)=")[\d.]+')
    parts = {
        part: measure.sub(rb"\g<1>" + number, archive.read(part)) for part in archive.names if part.endswith(".xml")
    }
    original = read_bytes(name, archive.repacked(parts))
    assert found(original, LONG * 3).keys() <= {original.units[0].source.plain}
