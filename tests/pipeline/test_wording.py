import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.formats.segments import cut
from dragoman.formats.textual.strings import tagged_string
from dragoman.formats.units import Unit
from dragoman.pipeline.sentences.model_input import ModelInput
from dragoman.pipeline.sentences.pieces import pieces_of
from dragoman.pipeline.sentences.tidying import tidied, with_margins
from dragoman.quality.comparison import Comparison
from dragoman.text.tagged import Tag, TagKind, Text


def raised(shown):
    text = Text.parse(shown)
    return Text(text.plain, tuple(tag._replace(label="superscript") for tag in text.tags))


@pytest.mark.parametrize(
    ("source", "seen"),
    [
        ("It came in 1998.<1>12</1>", "It came in 1998."),
        ("Several studies<1>1–3</1> agree.[4][5]", "Several studies agree."),
        ("It has 25 m<1>2</1> or 30 m².", "It has 25 m2 or 30 m²."),
        ("Read argv[1] and [2].", "Read argv[1] and [2]."),
        ("R&D at Black&Decker uses _init", "R&D at Black&Decker uses _init"),
        ("Use &amp; at www.a.org/?a=b&cd", "Use &amp; at www.a.org/?a=b&cd"),
    ],
)
def test_a_model_sees_no_marks_of_notes_and_all_else(source, seen):
    wording = ModelInput(raised(source))
    assert wording.plain == seen
    assert wording.restored(wording.text) == raised(source)


def test_a_raised_note_number_joins_no_sentences():
    unit = Unit("1", raised("It came in 1998.<1>12</1> It is safe.<2>3,4</2> Use it."), divisible=frozenset({1, 2}))
    assert [str(text) for _, text in cut(unit, "en")] == [
        "It came in 1998.<1>12</1>",
        "It is safe.<1>3,4</1>",
        "Use it.",
    ]


@pytest.mark.parametrize(
    ("source", "seen", "draft", "target"),
    [
        ("Save &As…", "Save As…", "Speichern als…", "Speichern &als…"),
        ("E&xit %s", "Exit %s", "%s beenden", "%s &beenden"),
        ("_Open...", "Open...", "開く...", "開く(_O)..."),
        ("On the 1<1>st</1> of May", "On the 1st of May", "Le 1er mai", "Le 1<1>er</1> mai"),
        ("On the 21<1>st</1> of May", "On the 21st of May", "Am 21. Mai", "Am 21<1></1>. Mai"),
        ("The 3<1>rd</1> day", "The 3rd day", "Der dritte Tag", "Der dritte Tag<1></1>"),
    ],
)
def test_access_keys_and_raised_endings_are_put_on_the_translation(source, seen, draft, target):
    wording = ModelInput(raised(source))
    assert (wording.plain, str(wording.restored(Text(draft)))) == (seen, target)


def test_breaks_that_a_model_lost_are_left_to_alignment():
    source = tagged_string("Name\nCity")
    assert ModelInput(source).to_place("Name und Stadt") == source


SCRAPS = [
    "The cat. ",
    "word",
    " ",
    "\n",
    "\t",
    "<p>",
    "</p>",
    "{n, plural, one {",
    "} other {",
    "}",
    "[1]",
    "....",
    "5",
]


@given(st.lists(st.sampled_from(SCRAPS), max_size=12).map("".join))
def test_wording_and_pieces_lose_no_character(string):
    assert "".join(map("".join, pieces_of(string, "en"))) == string
    for source in (tagged_string(string), Text(string)):
        wording = ModelInput(source)
        assert wording.restored(wording.text) == source


def test_spaces_between_the_outer_tags_and_the_words_are_kept():
    anchor, field = Tag(TagKind.ANCHOR, 1), Tag(TagKind.CONTENT, 1)
    assert str(with_margins(Text.of(["Note: ", anchor]), Text.of(["Hinweis:", anchor]))) == "Hinweis: <1/>"
    assert str(with_margins(Text.parse("<1> Red</1> "), Text.parse("<1>Rot</1>"))) == "<1> Rot</1> "
    assert str(with_margins(Text.of([field, " files "]), Text.of([field, "-Dateien"]))) == "<1/>-Dateien "


@pytest.mark.parametrize(("source", "target"), [("Monday the 3rd", "Montag, der 3."), ("Room 3", "Raum 3")])
def test_an_added_stop_goes_unless_it_makes_an_ordinal(source, target):
    assert tidied(Comparison.of_strings(source, f"{target.rstrip('.')}.", "en", "de")) == target
