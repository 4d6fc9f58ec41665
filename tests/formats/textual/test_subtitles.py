import pysubs2
import pytest

from dragoman_models.errors import DragomanError
from tests.formats.in_place import opened, rewritten, sources


def srt(*texts, pause=0):
    times = [f"00:00:{n * (3 + pause):02},000 --> 00:00:{n * (3 + pause) + 3:02},000" for n in range(len(texts))]
    return "".join(f"{n + 1}\n{times[n]}\n{text}\n\n" for n, text in enumerate(texts))


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r\r\n"])
def test_a_sentence_across_cues_is_spread_back_at_its_comma(line_end):
    source = srt("When it has\nboiled, pour", "it on the leaves.", "Wait.").replace("\n", line_end)
    targets = {"When it has boiled, pour it on the leaves.": "Wenn es gekocht hat, gieß es auf den Tee."}
    assert rewritten("a.srt", source, targets) == srt("Wenn es\ngekocht hat,", "gieß es auf den Tee.", "Wait.").replace(
        "\n", line_end
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (srt("- Ready?\n- Yes, and", "so am I."), ["Ready?", "Yes, and so am I."]),
        (srt("I think", "- No."), ["I think", "No."]),
        (srt("I think", "so.", pause=5), ["I think", "so."]),
        (srt("I saw...", "...a cat."), ["I saw... ...a cat."]),
        (srt("I went to", "London."), ["I went to London."]),
        (srt("[door slams]", "and then"), ["[door slams]", "and then"]),
        (srt("First title", "Second title"), ["First title", "Second title"]),
        (srt("It costs", "", "42"), ["It costs", "42"]),
        (srt("水を入れて", "ください。"), ["水を入れてください。"]),
    ],
)
def test_where_a_unit_ends(text, expected):
    assert sources("a.srt", text) == expected


def test_italics_across_cues_are_one_pair_that_each_cue_closes():
    result = rewritten(
        "a.srt", srt("<i>one two</i>", "<i>three four.</i>"), {"<1>one two three four.</1>": "<1>a b c d</1>"}
    )
    assert result == srt("<i>a b</i>", "<i>c d</i>")


def test_no_cue_is_left_empty():
    assert rewritten("a.srt", srt("Well, you", "know."), {"Well, you know.": "Tja."}) == srt("Tja.", "Tja.")


def test_a_long_line_becomes_two():
    target = "Das ist eine ziemlich lange Zeile, die so nicht auf den Schirm passt."
    assert rewritten("a.srt", srt("Long."), {"Long.": target}) == srt(target.replace(", ", ",\n"))


@pytest.mark.parametrize(
    ("end", "language", "limit"), [("01,500", "de", 30), ("09,000", "de", 84), ("02,000", "zh", 18)]
)
def test_the_limit_follows_line_length_and_reading_speed(end, language, limit):
    (unit,) = opened("a.srt", f"1\n00:00:00,000 --> 00:00:{end}\nHello.\n", language).units
    assert unit.max_length == limit


def test_webvtt_keeps_all_but_its_text():
    layout = "WEBVTT\nLanguage: {}\n\nNOTE Kept\n\nname\n00:01.000 --> 00:04.000 line:0\n<v Ann>{}</v>\n"
    result = rewritten("a.vtt", layout.format("en", "Tea &amp; milk"), {"Tea & milk": "<b> --> & Tee"})
    assert result == layout.format("de", "&lt;b&gt; --&gt; &amp; Tee")


def test_times_inside_a_cue_stay_in_order():
    layout = "WEBVTT\n\n00:01.000 --> 00:04.000\n{} <00:02.000>{} <00:03.000>{}\n"
    result = rewritten("a.vtt", layout.format(*"abc"), {"a <1/>b <2/>c": "x <2/>y <1/>z"})
    assert result == layout.format(*"xyz")


def test_text_never_becomes_a_tag_or_a_cue_in_srt():
    result = rewritten("a.srt", srt("Hello."), {"Hello.": "<i>a\n\n00:00:07,000 --> 00:00:08,000"})
    (cue,) = pysubs2.SSAFile.from_string(result.replace("00:00:07", "7"))
    assert cue.plaintext.replace("\u2060", "").startswith("<i>a")
    assert result.count("-->") == 1


def test_a_file_without_times_is_refused():
    with pytest.raises(DragomanError, match="holds no subtitles"):
        opened("a.srt", "Just a note.")
