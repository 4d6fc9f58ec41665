from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.formats.export import translated_file
from dragoman.formats.units import Origin, Translation
from dragoman.pipeline.pseudo import pseudo
from dragoman.text.spreading import spread
from dragoman.text.tagged import Text
from tests.formats.contract import translated
from tests.formats.in_place import opened, rewritten, sources, written
from tests.support import shared_files

SAMPLES = Path(__file__).parent.parent / "samples"
WRAPPED = (
    "  The water supply to the whole building will be turned off on Monday\nmorning while the valve is replaced.\n"
)
SENTENCE = "The water supply to the whole building will be turned off on Monday morning while the valve is replaced."


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n", "\u2028"])
def test_a_wrapped_sentence_is_one_unit_and_keeps_its_lines(line_end):
    text = WRAPPED.replace("\n", line_end)
    target = "Das Wasser wird am Montagmorgen im ganzen Haus abgestellt, während das Ventil ersetzt wird."
    lines = ["  Das Wasser wird am Montagmorgen im ganzen Haus abgestellt,", "während das Ventil ersetzt wird.", ""]
    assert rewritten("a.txt", text, {SENTENCE: target}) == line_end.join(lines)


def test_a_translation_of_one_word_takes_one_line():
    assert rewritten("a.txt", f"{WRAPPED}\nNext\n", {SENTENCE: "Wasser", "Next": "Weiter"}) == "  Wasser\n\nWeiter\n"


@pytest.mark.parametrize(
    "lines",
    [
        ["open file", "close file", "save as"],
        ["The first sentence of this list is about as long as the next.", "The second one of this list is no longer."],
        ["Opening hours of the museum in the summer months", "Prices for groups and for schools in the city"],
        ["cannot open the file for reading or for writing", "disk full", "no such user", "the server is not there"],
        ["1. Switch off the kettle and wait until it is quite cool", "b) empty it"],
        ["https://example.com/a/very/long/address/of/a/page/one", "https://example.com/a/very/long/address/two"],
    ],
)
def test_one_item_a_line_stays_one_for_one(lines):
    assert sources("a.txt", "\n".join(lines)) == lines


def test_a_translation_may_be_a_mere_dash():
    assert rewritten("a.txt", "None\tTea", {"None": "-", "Tea": "Tee"}) == "-\tTee"


def test_messages_of_one_length_without_stops_are_not_taken_for_a_paragraph():
    lines = [
        "could not open the file that holds the settings",
        "the name of a table must not begin with a digit",
        "permission to change this column has been denied",
        "the server closed the connection without a reply",
    ]
    assert sources("a.txt", "\n".join(lines)) == lines


def test_wrapped_japanese_is_joined_without_spaces():
    lines = ["水道の工事のため、月曜日の午前中は建物の全体で", "水が使えなくなりますのでご注意ください。"]
    assert sources("a.txt", "\n".join(lines)) == ["".join(lines)]


def test_bullets_quotation_marks_and_columns_stay_out_of_the_units():
    targets = {"Milk": "Milch", "Tea": "Tee", "Cup": "Tasse", "Pot": "Kanne"}
    assert rewritten("a.txt", " * Milk\n> > Tea\nCup\tPot  \n", targets) == " * Milch\n> > Tee\nTasse\tKanne  \n"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-8-sig", "utf-16", "utf-32"])
def test_any_encoding_gives_one_that_holds_the_translation(encoding):
    source = "El niño comió una manzana después de la reunión."
    result = written("A.TXT", source.encode(encoding), {source: "Мальчик 😀"}, "es", "ru")
    assert result.decode("utf-8" if encoding == "cp1252" else encoding) == "Мальчик 😀"


@pytest.mark.parametrize("path", shared_files("txt/*", "md/*", "srt/*", "json/*"))
def test_copying_a_real_file_gives_the_same_bytes(path):
    assert translated(opened(path.name, path.read_bytes()), lambda text: text).data == path.read_bytes()


@pytest.mark.parametrize("name", ["page.html", "talk.srt", "talk.vtt", "strings.po", "strings.json", "leaflet.odt"])
def test_content_outranks_a_wrong_extension(name):
    data = (SAMPLES / name).read_bytes()
    assert opened("file.txt", data).format is opened(name, data).format


@pytest.mark.parametrize(
    "text",
    ["<b>Note</b> on tags", "[1] A footnote", '{"a": 1} is an object', "WEBVTT is a format", "# msgid", "%PDF files"],
)
def test_text_that_only_looks_like_another_format_is_text(text):
    assert opened("notes.txt", text).format.name == "TXT"


@given(
    st.lists(st.sampled_from(["word", "The", "end.", " ", " ", "\n", "\r\n", "\t", "- ", "long " * 11]), max_size=40)
)
def test_only_letters_change_in_a_pseudo_translation(pieces):
    text = "".join(pieces)
    result = translated(opened("a.txt", text), pseudo).data.decode()
    assert [len(line.split()) for line in result.split("\n")] == [len(line.split()) for line in text.split("\n")]


@given(
    st.text("ab ,水。", max_size=60), st.lists(st.integers(1, 40), min_size=1, max_size=6), st.sampled_from([0, 0.3])
)
def test_spreading_cuts_in_order_and_only_at_spaces(plain, lengths, pull):
    cuts = spread(plain, lengths, pull)
    assert len(cuts) < len(lengths)
    assert cuts == sorted(set(cuts))
    assert not any(plain[start:end].strip() for start, end in cuts)


def test_a_line_break_that_the_translator_typed_stays():
    original = opened("a.txt", "Yours, Ann.\r\n\r\nEnd.\r\n")
    typed = {"1": Translation(Text("Herzlich\nAnn."), origin=Origin.PERSON)}
    assert translated_file(original, typed, "en", "de").data == b"Herzlich\r\nAnn.\r\n\r\nEnd.\r\n"
