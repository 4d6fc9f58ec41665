import re

import pytest

from dragoman.formats.archive import Archive
from dragoman.formats.reading import read_bytes, read_file
from dragoman.formats.units import Origin, Remark, Status
from tests.formats.xliff.support import SAMPLES, deliver, find, inner, sample, sides
from tests.support import SHARED, needs_shared


def test_a_memoq_view_gives_the_rows_of_every_file_and_none_of_their_history():
    original = sample("kettle.mqxliff")
    assert sides(original) == [
        ("Press <1><2>Start</2></1> and wait <3/> minutes.", None, Status.NEW),
        (
            "Clean <1>the filter</1> with <2>vinegar</2>.",
            "Mit <2>Essig</2> <1>das Sieb</1> reinigen.",
            Status.CONFIRMED,
        ),
        ("Aqua Boil 300", None, Status.LOCKED),
        ("Keep the box.", None, Status.NEW),
    ]
    first, second = original.units[:2]
    assert (first.max_length, second.max_length, second.match, second.notes[:-1]) == (
        60,
        None,
        95,
        ("Check the term.",),
    )


def test_escaped_markup_in_a_memoq_tag_is_written_as_it_came():
    data = deliver(sample("kettle.mqxliff"), {0: "<3/> Minuten"})
    assert inner(data, "//x:target/x:ph") == inner(data, "//x:source/x:ph")
    assert find(data, "string(//mq:historical-unit/x:target)") == ""


@pytest.mark.parametrize(
    ("details", "status", "percent"),
    [
        ({"origin": Origin.LLM}, "MachineTranslated", None),
        ({"origin": Origin.MEMORY, "match": 101}, "PreTranslated", "101"),
        ({"origin": Origin.PERSON}, "PartiallyEdited", "95"),
        ({"origin": Origin.PERSON, "status": Status.CONFIRMED}, "ManuallyConfirmed", "95"),
    ],
)
def test_memoq_records_status_and_origin(details, status, percent):
    data = deliver(sample("kettle.mqxliff"), {1: "Mit <2>Essig</2> <1>das Sieb</1> spülen."}, **details)
    row = find(data, "//x:trans-unit")[1]
    assert (row.get("{MQXliff}status"), row.get("{MQXliff}percent")) == (status, percent)
    assert find(data, "//x:mrk[@mq:tctype='del']/text()") == ["nur "]


def test_a_memoq_archive_keeps_its_skeleton_and_takes_comments():
    data = deliver(sample("kettle.mqxlz"), {3: "Karton aufheben."}, comments=(Remark("Which box?"),))
    assert Archive(data).read("skeleton.xml") == Archive((SAMPLES / "kettle.mqxlz").read_bytes()).read("skeleton.xml")
    assert find(Archive(data).read("document.mqxliff"), "//mq:comment/text()")[-1] == "Which box?"
    assert read_bytes("renamed.zip", data).units[3].notes == ("Which box?",)


def test_phrases_notation_is_read_as_tags_and_written_back():
    original = sample("kettle.mxliff")
    assert sides(original) == [
        ("Press <1>Start</1> and wait <2/> minutes <3>or so</3>.", None, Status.NEW),
        ("Keep the receipt.", "Bewahren Sie den Beleg auf.", Status.CONFIRMED),
        ("Aqua Boil 300", None, Status.LOCKED),
    ]
    assert (original.units[0].key, original.units[1].match) == ("start", 101)
    data = deliver(original, {0: "<3>Etwa</3> <2/> Minuten nach <1>Start</1>."}, comments=(Remark("Vague."),))
    row = "//*[@id='job:0']"
    assert find(data, f"{row}/x:target/text()") == ["{2>Etwa<2} {1} Minuten nach {b>Start<b}."]
    assert find(data, f"concat({row}/@m:confirmed, {row}/@m:trans-origin, {row}/m:comment)") == "0mtVague."


def test_phrase_confirms_at_the_files_step_of_the_workflow():
    original = read_bytes("a.mxliff", (SAMPLES / "kettle.mxliff").read_bytes().replace(b'level="1"', b'level="2"'))
    assert find(deliver(original, {0: "Los."}, status=Status.CONFIRMED), "//@m:confirmed") == ["2", "1", "0"]


def test_wordfast_drops_the_match_value_of_a_translation_that_a_machine_replaced():
    original = sample("kettle.txlf")
    assert (str(original.units[0].source), original.units[1].match) == ("Press <1>Start</1> and wait.", 78)
    assert find(deliver(original, {1: "Beleg aufheben."}), "//x:target/@*[local-name() != 'seginfo']") == [
        "mt-suggestion",
        "needs-review-translation",
    ]


@needs_shared
@pytest.mark.parametrize(
    ("name", "count"), [("mqxliff/disfr_git.html_jpn.mqxlz", 11), ("mqxliff/okapi_MQ-12-Test01.xlf", 119)]
)
def test_real_memoq_files_are_known_by_their_content(name, count):
    original = read_file(SHARED / "files" / name)
    data = deliver(original, {0: "Neu"})
    assert len(original.units) == count
    assert b'"MachineTranslated"' in (Archive(data).read("document.mqxliff") if name.endswith("z") else data)


@pytest.mark.parametrize("name", ["kettle.sdlxliff", "kettle.mxliff", "kettle.mqxliff", "kettle.txlf"])
def test_xml_comments_change_nothing(name):
    commented = re.sub(rb"(</[\w:-]+>)(?=\s*<)", rb"\1<!-- checked -->", (SAMPLES / name).read_bytes())
    assert sides(read_bytes(name, commented, "de")) == sides(sample(name))


@pytest.mark.parametrize(
    ("declared", "saved"),
    [
        ("utf-16", "utf-16"),
        ("utf-16", "utf-8"),
        ("UTF-16", "utf-8-sig"),
        ("iso-8859-1", "utf-8-sig"),
        ("utf-8", "utf-16"),
    ],
)
def test_a_file_saved_again_in_another_encoding_reads_the_same(declared, saved):
    unit = '<trans-unit id="1"><source>Café&#x1E;bar</source></trans-unit>'
    text = f'<?xml version="1.0" encoding="{declared}"?><xliff version="1.2"><file><body>{unit}</body></file></xliff>'
    original = read_bytes("a.xlf", text.encode(saved))
    assert sides(read_bytes("a.xlf", deliver(original, {0: "Tür"}))) == [("Café\x1ebar", "Tür", Status.DRAFT)]
