import base64

import pytest

from dragoman.formats.archive import Archive
from dragoman.formats.reading import read_bytes, read_file
from dragoman.formats.units import Origin, Remark, Status
from dragoman.formats.xliff.trados_package import TradosPackage, contents_of
from dragoman_messages.errors import DragomanError
from tests.formats.xliff.support import SAMPLES, deliver, find, inner, sample, sides
from tests.support import SHARED, needs_shared

FILE = (SAMPLES / "kettle.sdlxliff").read_bytes()
PACKAGE = (SAMPLES / "kettle.sdlppx").read_bytes()
EDITED = "//x:target//*[@mid='3_x0020_a']"


def test_each_marker_is_a_segment_with_its_own_record():
    original = sample("kettle.sdlxliff")
    assert sides(original) == [
        ("Press <1>Start</1>.", None, Status.NEW),
        ("Wait for the light<1/>.", None, Status.NEW),
        ("Clean the filter every month.", "Reinigen Sie das Sieb monatlich.", Status.CONFIRMED),
        ("Keep the receipt.", "Bewahren Sie den Beleg auf.", Status.LOCKED),
        ("Enjoy your <1/>.", None, Status.NEW),
    ]
    assert [unit.match for unit in original.units] == [None, None, 85, 101, None]
    assert original.units[2].notes == (
        "The client prefers this word.",
        "It has tracked changes, which are shown as accepted.",
    )
    assert [unit.source.tags[0].label for unit in original.units if unit.source.tags] == [
        "bold",
        "footnote",
        "Aqua Boil",
    ]


def test_markers_are_filled_in_place_whatever_the_order_of_their_attributes():
    data = deliver(sample("kettle.sdlxliff"), {0: "<1>Start</1> drücken.", 1: "Warten<1/>."})
    assert inner(data, "//*[@id='p1']/x:target") == (
        '<g id="5"><mrk mid="1" mtype="seg"><g id="8">Start</g> drücken.</mrk>'
        ' <mrk mid="2" mtype="seg">Warten<x id="9"/>.</mrk></g>'
    )


@pytest.mark.parametrize(
    ("details", "attributes"),
    [
        ({"origin": Origin.NMT}, {"conf": "Draft", "origin": "mt", "origin-system": "Dragoman"}),
        ({"origin": Origin.PERSON, "status": Status.CONFIRMED}, {"conf": "Translated", "origin": "interactive"}),
        ({"origin": Origin.MEMORY, "match": 77}, {"conf": "Draft", "origin": "tm", "percent": "77"}),
        (
            {"origin": Origin.MEMORY, "match": 102, "status": Status.REVIEWED},
            {"conf": "ApprovedTranslation", "origin": "tm", "percent": "100", "text-match": "SourceAndTarget"},
        ),
    ],
)
def test_a_new_translation_gets_its_own_origin_and_the_old_one_becomes_history(details, attributes):
    (record,) = find(deliver(sample("kettle.sdlxliff"), {2: "Anders."}, **details), "//sdl:seg[@id='3 a']")
    assert dict(record.attrib) == {"id": "3 a", **attributes}
    assert [dict(each.attrib) for each in record][:1] == [{"origin": "tm", "origin-system": "Kettles", "percent": "85"}]


def test_approving_a_translation_keeps_its_origin_and_its_markup():
    data = deliver(sample("kettle.sdlxliff"), {2: "Reinigen Sie das Sieb monatlich."}, status=Status.REVIEWED)
    assert find(data, "//sdl:seg[@id='3 a']/@*") == ["3 a", "ApprovedTranslation", "tm", "Kettles", "85"]
    assert inner(data, EDITED) == inner(FILE, EDITED)


def test_an_edit_leaves_tracked_changes_and_comments_on_their_words():
    data = deliver(sample("kettle.sdlxliff"), {2: "Spülen Sie das Sieb monatlich!"})
    assert inner(data, EDITED) == (
        'Spülen Sie das <mrk mtype="x-sdl-comment" sdl:cid="c1">Sieb</mrk> '
        '<mrk mtype="x-sdl-deleted" sdl:revid="r1">oft</mrk><mrk mtype="x-sdl-added" sdl:revid="r2">monatlich</mrk>!'
    )


def test_comments_outlive_their_words_and_new_ones_join_them():
    data = deliver(
        sample("kettle.sdlxliff"), {2: "Putzen"}, comments=(Remark("Shorter."), Remark("The client prefers this word."))
    )
    assert read_bytes("a.sdlxliff", data).units[2].notes[:2] == ("Shorter.", "The client prefers this word.")
    assert len(find(data, "//sdl:cmt-def")) == 2


def test_locked_words_in_the_target_get_a_unit_of_their_own():
    data = deliver(sample("kettle.sdlxliff"), {4: "Viel Freude mit <1/>."})
    names = find(data, "//x:x/@xid")
    assert len(set(names)) == 3
    assert find(data, f"string(//x:trans-unit[@id='{names[-1]}'])") == "Aqua Boil"


def test_an_embedded_original_of_any_size_survives():
    embedded = base64.encodebytes(bytes(range(256)) * 32_000).replace(b"\n", b"\r\n")
    original = read_bytes("a.sdlxliff", FILE.replace(b"S2V0dGxl", embedded))
    assert embedded in deliver(original, {0: "Los."})


def test_control_characters_that_trados_writes_are_read_and_written_back():
    original = read_bytes("a.sdlxliff", FILE.replace(b"Wait for", b"Wait&#x1E;for"))
    assert original.units[1].source.plain == "Wait\x1efor the light."
    assert deliver(original, {1: "Ab\x1ewarten<1/>."}).count(b"&#x1E;") == 3


def test_thousands_of_locked_segments_stay_locked_around_the_open_ones():
    units = "".join(
        f'<trans-unit id="u{n}"><source>Go.</source><seg-source><mrk mtype="seg" mid="{n}">Go.</mrk></seg-source>'
        f'<sdl:seg-defs><sdl:seg id="{n}" locked="{"true" if n % 25 else "false"}"/></sdl:seg-defs></trans-unit>'
        for n in range(2000)
    )
    original = read_bytes("a.sdlxliff", FILE.partition(b"<body>")[0] + f"<body>{units}</body></file></xliff>".encode())
    open_ones = [index for index, unit in enumerate(original.units) if unit.status is not Status.LOCKED]
    assert len(open_ones) == len(find(deliver(original, dict.fromkeys(open_ones, "Los.")), "//x:target")) == 80


@pytest.mark.parametrize(
    ("language", "message"),
    [
        (None, "several target languages; choose one of de-DE, fr-FR"),
        ("it", "nothing for Italian; choose one of de-DE"),
    ],
)
def test_a_package_with_several_languages_needs_one_of_them_chosen(language, message):
    with pytest.raises(DragomanError, match=message):
        sample("kettle.sdlppx", language)


def test_a_package_describes_what_comes_with_the_job():
    contents = contents_of(TradosPackage(PACKAGE), "de")
    assert (contents.name, contents.source_language, contents.target_languages) == (
        "Kettle",
        "en-GB",
        ["de-DE", "fr-FR"],
    )
    assert contents.instructions == ["Use the formal address.", "Due 2026-02-03 16:00 UTC"]
    assert contents.references == [("style.txt", b"Short sentences.\n")]
    assert [name for name, _ in contents.memories + contents.termbases] == ["Kettles de.tmx", "Kitchen.tbx"]
    assert [line.partition(":")[0] for line in contents.unusable] == [
        "Kettles.bpm", "logo.psd", "Main.sdltm", "sdltm.https", "Legal",
    ]  # fmt: skip
    assert "secret" not in str(contents.unusable)


def test_the_return_package_holds_this_languages_work_and_no_other():
    original = sample("kettle.sdlppx")
    assert (original.target_language, original.format.delivered_as) == ("de-DE", ".sdlrpx")
    sent, returned = Archive(PACKAGE), Archive(deliver(original, {0: "Los.", 5: "Karton aufheben."}))
    assert returned.names == [name for name in sent.names if "fr-FR" not in name]
    assert all(returned.read(name) == sent.read(name) for name in returned.names if name.startswith(("en-GB", "T")))
    project = returned.read("Kettle.sdlproj")
    assert find(project, "/*/@PackageType") == ["ReturnPackage"]
    assert b"fr-FR" not in project
    # This file came unsegmented, and Studio shows only segments.
    box = returned.read("de-DE/print/box.docx.sdlxliff")
    assert find(project, "//*[@Guid='box-de-DE']//@Size") == [str(len(box))]
    assert find(box, "//x:target/x:mrk[@mid = //sdl:seg[@conf='Draft']/@id]/text()") == ["Karton aufheben."]


def test_a_damaged_file_in_a_package_is_named():
    damaged = Archive(PACKAGE).repacked({"de-DE/kettle.docx.sdlxliff": FILE[:500]})
    with pytest.raises(DragomanError, match=r"its file de-DE/kettle\.docx\.sdlxliff is not well-formed"):
        read_bytes("a.sdlppx", damaged, "de")


def test_the_command_delivers_a_return_package(dragoman, tmp_path):
    (tmp_path / "job.zip").write_bytes(PACKAGE)
    dragoman("translate", tmp_path / "job.zip", "--to", "fr", "--engine", "pseudo")
    (result,) = tmp_path.glob("*.sdlrpx")
    assert [unit.status for unit in read_file(result).units] == [Status.DRAFT] * 2


@needs_shared
def test_a_real_package_gives_each_language_its_segments_once():
    path = SHARED / "files/sdlppx/okapi_ts2017-test01.sdlppx"
    assert contents_of(TradosPackage(path.read_bytes())).instructions == ["Comment for this package"]
    original = read_file(path, "pl")
    assert len(original.units) == 4
    assert [name for name in Archive(deliver(original, {0: "Tekst"})).names if "fr-CA" in name] == []
