import pysubs2
import pytest

from dragoman.formats.export import translated_file
from dragoman.formats.segments import joined
from dragoman.formats.units import Origin, Translation
from dragoman.text.spans import Spans
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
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
    ("end", "language", "limit"), [("01,500", "de", 30), ("09,000", "de", 85), ("02,000", "zh", 18)]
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


def delivered(content, *targets, splits=(), name="a.srt", language="de"):
    """The result of a person's targets for the first unit, which is split before each of these words."""
    original = opened(name, content, language)
    unit = original.units[0]
    spans = Spans(unit.source, unit.divisible)
    parts = spans.between(spans.position(spans.whole, unit.source.plain.index(word)) for word in splits)
    segments = [
        (span, target and Translation(Text.parse(target, spans.segment(span)), origin=Origin.PERSON))
        for span, target in zip(parts, targets, strict=True)
    ]
    result = translated_file(original, {unit.address: joined(unit, segments)}, "en", language)
    return result.data.decode(), [(fault.code, fault.is_error) for fault in result.faults]


@pytest.mark.parametrize(
    ("cues", "splits", "targets", "expected"),
    [
        (("And the cup goes to...", "...you!"), ["...you"], ["Sieger...", "...bist in diesem Jahr du!"], None),
        (("And the cup goes to...", "...you!"), ["you"], ["Sieger...", "...bist in diesem Jahr du!"], None),
        (("I had not\nexpected you", "so soon."), ["so"], ["So früh", "habe ich dich\nwirklich nicht erwartet."], None),
        (
            ("I had not", "expected you", "so soon."),
            ["exp", "so "],
            ["a b c", None, "d"],
            ("a b c", "expected you", "d"),
        ),
        (("<i>One two</i>", "<i>three.</i>"), ["three"], ["<1>a</1>", "<1>b c d</1>"], ("<i>a</i>", "<i>b c d</i>")),
        (
            ("Stop. Where are", "you going?"),
            ["Where"],
            ["Nun bleib doch stehen.", "Wo lang?"],
            ("Nun bleib doch stehen. Wo", "lang?"),
        ),
        (("Well, you", "know that", "it is so."), ["it"], ["Tja,", "so ist es."], ("Tja,", "Tja,", "so ist es.")),
        (("水を入れて", "ください。"), ["く"], ["Bitte gießen Sie", "Wasser ein."], None),
        (
            ("I had not expected you", "so soon."),
            [],
            ["So früh\nhabe ich dich nicht erwartet."],
            ("So früh", "habe ich dich nicht erwartet."),
        ),
        (("I had not", "seen you."), [], ["Ich\nhatte dich\nnicht\ngesehen."], ("Ich\nhatte dich", "nicht\ngesehen.")),
        (("One two", "three four", "five six."), [], ["a\nb c d e f"], ("a\nb", "c d", "e f")),
        (
            ("And the cup goes to...", "...you!"),
            [],
            ["Sieger... ...bist in diesem Jahr du!"],
            ("Sieger...", "...bist in diesem Jahr du!"),
        ),
        (("Come here\nat once.",), [], ["\nKomm \r\n\n sofort zu mir her.\n"], ("Komm\nsofort zu mir her.",)),
        (("- Ready?\n- Yes.",), [], ["- Fertig?"], ("- Fertig?\n- Yes.",)),
    ],
)
def test_the_translators_splits_and_line_breaks_are_delivered(cues, splits, targets, expected):
    assert delivered(srt(*cues), *targets, splits=splits) == (srt(*(expected or targets)), [])


@pytest.mark.parametrize(
    "cues",
    [
        ("HARBOUR OFFICE", "I was at home."),
        ("I think that", "HARBOUR OFFICE", "we are lost."),
        ("HARBOUR OFFICE", "NO ENTRY", "Go on."),
        ("HAUPTSTRAßE 5", "Ich war es nicht."),
        ("Lisbon, 1974", "I was at home."),
        ("Ten years later", "The boat was in the dock."),
        ("<i>Ten years later</i>", "I was at home."),
        ("{\\an8}Ten years later", "I was at home."),
        ("*thunder*", "and so it began."),
        ("♪ Row your boat", "I hate that song."),
        ("I only wanted--", "I know."),
        ("I only wanted", "Mary: Be quiet."),
        ('<font color="yellow">I only wanted</font>', '<font color="cyan">to help.</font>'),
        ("Two weeks later", "Nobody had called."),
    ],
)
def test_signs_sounds_songs_and_speakers_stay_apart(cues):
    assert len(sources("a.srt", srt("Look.", *cues))) == len(cues) + 1


@pytest.mark.parametrize(
    "cues",
    [
        ("I work for the", "FBI."),
        ("OK,", "let us go."),
        ("GET OUT OF", "MY HOUSE!"),
        ("♪ Row your boat", "down the stream ♪"),
        ("Ich habe das", "Geld nicht."),
    ],
)
def test_a_sentence_with_capitals_or_notes_is_still_one(cues):
    assert sources("a.srt", srt("Look.", *cues))[1:] == [" ".join(cues)]


def test_a_file_in_capitals_has_sentences_too():
    assert sources("a.srt", srt("WHEN I CAME", "TO THE DOCK", "IT WAS GONE.", "WHY?")) == [
        "WHEN I CAME TO THE DOCK IT WAS GONE.",
        "WHY?",
    ]
    assert sources("a.srt", srt("HARBOUR OFFICE", "WHY?", pause=1)) == ["HARBOUR OFFICE", "WHY?"]


def test_a_sign_above_speech_or_at_the_top_of_the_picture():
    assert sources("a.srt", srt("HARBOUR OFFICE\nI was at home.")) == ["HARBOUR OFFICE", "I was at home."]
    cues = "WEBVTT\n\n00:01.000 --> 00:02.000 line:{}\nThe old mill\n\n00:02.000 --> 00:03.000\nwas shut.\n"
    assert [len(sources("a.vtt", cues.format(line))) for line in ("0", "10%", "85%", "-2")] == [2, 2, 1, 1]


@pytest.mark.parametrize(
    ("content", "targets", "splits", "faults"),
    [
        (
            "1\n00:00:01,000 --> 00:00:02,000\nHurry!\n",
            ["Nun beeil dich doch bitte endlich!"],
            [],
            [("too-fast", False)],
        ),
        (srt("Go."), ["a\nb\nc"], [], [("too-many-lines", True)]),
        (srt("Go."), ["Geh\n" + "weg " * 11], [], [("line-too-long", True)]),
        (srt("Go."), ["weg " * 14], [], []),
        (
            srt("Go. It is late, and the last bus leaves."),
            ["Nun geh doch bitte endlich nach Hause.", "Bus!"],
            ["It"],
            [],
        ),
        (srt("I had not", "seen you."), ["ja " * 25, "so."], ["seen"], [("too-fast", False)]),
        (srt("I had not expected to see you here at all", "today."), ["ja " * 36], [], []),
        (srt("word " * 20), ["Wort " * 19], [], []),
    ],
)
def test_a_cue_is_judged_as_it_is_written(content, targets, splits, faults):
    assert delivered(content, *targets, splits=splits)[1] == faults
