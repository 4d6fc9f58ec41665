import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.formats.export import translated_bytes
from dragoman.formats.reading import read_bytes
from dragoman.formats.units import Origin, Remark, Status, Translation
from dragoman.text.tagged import TagKind, Text
from dragoman_messages.errors import DragomanError
from tests.formats.xliff.support import SAMPLES, deliver, find, inner, sample, sides, version1
from tests.support import json_lines


def unit(source, rest="", attributes='id="1"'):
    return f"<trans-unit {attributes}><source>{source}</source>{rest}</trans-unit>"


def test_segments_states_and_locks_are_read_and_alternatives_are_not():
    original = sample("kettle.xlf")
    assert sides(original) == [
        ("Electric kettle", None, Status.NEW),
        ("Press <1>Start</1> and wait <2/> minutes.", None, Status.NEW),
        ("Never fill it above the mark.", "Füllen Sie ihn nie über die Markierung.", Status.REVIEWED),
        ("Aqua Boil 300", None, Status.LOCKED),
        ("Unplug it.", None, Status.NEW),
        ("Let it cool.", None, Status.NEW),
        ("Then rinse it.", None, Status.NEW),
        ("See <1>the care guide</1> for the <2/> <3/>and its filter.", None, Status.NEW),
    ]
    title = original.units[0]
    assert (title.key, title.max_length, title.notes, title.fixed) == ("title", 30, ("Shown on the box.",), True)
    assert [(tag.kind, tag.label) for tag in original.units[-1].source.tags[1:]] == [
        (TagKind.CLOSE, "link"),
        (TagKind.CONTENT, "Aqua Boil"),
        (TagKind.BREAK, "line break"),
    ]


@pytest.mark.parametrize(
    ("details", "state", "qualifier"),
    [
        ({"origin": Origin.NMT}, "needs-review-translation", "mt-suggestion"),
        ({"origin": Origin.REPAIR, "match": 90}, "needs-review-translation", "mt-suggestion"),
        ({"origin": Origin.LLM, "status": Status.CONFIRMED}, "translated", "mt-suggestion"),
        ({"origin": Origin.MEMORY, "match": 85}, "needs-review-translation", "fuzzy-match"),
        ({"origin": Origin.MEMORY, "match": 101, "status": Status.CONFIRMED}, "translated", "exact-match"),
        ({"origin": Origin.PERSON, "status": Status.REVIEWED}, "signed-off", None),
        ({"origin": Origin.NMT, "status": Status.LOCKED}, "needs-review-translation", "mt-suggestion"),
    ],
)
def test_status_and_origin_are_recorded_truthfully(details, state, qualifier):
    (target,) = find(deliver(sample("kettle.xlf"), {0: "Kocher"}, **details), "//*[@id='1']/x:target")
    assert (target.text, target.get("state"), target.get("state-qualifier")) == ("Kocher", state, qualifier)


def test_a_new_target_and_its_comment_stand_where_the_schema_wants_them():
    original = version1(unit("Tea", '<alt-trans><target>Tee</target></alt-trans><y:z xmlns:y="y"/>'))
    data = deliver(original, {0: "Tee"}, comments=(Remark("Which <tea>?"),))
    assert [each.tag.split("}")[1] for each in find(data, "//x:trans-unit/*")] == [
        "source", "target", "note", "alt-trans", "z",
    ]  # fmt: skip
    assert read_bytes("a.xlf", data).units[0].notes == ("Which <tea>?",)


def test_a_draft_takes_away_the_approval_of_the_text_that_it_replaces():
    data = deliver(sample("kettle.xlf"), {2: "Nie überfüllen."})
    assert find(data, "//*[@id='3']/@approved") == ["no"]


def test_a_translation_handed_back_as_it_came_changes_nothing():
    original = sample("kettle.xlf")
    assert deliver(original, {2: str(original.units[2].target)}, status=Status.REVIEWED) == deliver(original, {})


def test_a_locked_segment_refuses_a_new_translation():
    with pytest.raises(DragomanError, match="'Aqua Boil 300' is locked in the file"):
        deliver(sample("kettle.xlf"), {3: "Wasser"})


def test_a_cleared_translation_stays_cleared():
    assert sides(read_bytes("a.xlf", deliver(sample("kettle.xlf"), {2: ""})))[2][1:] == (None, Status.NEW)


def test_the_target_gets_the_tags_and_spaces_around_the_sources_segments():
    data = deliver(sample("kettle.xlf"), {4: "Aus.", 6: "Spülen."}, status=Status.CONFIRMED)
    assert inner(data, "//*[@id='5']/x:target") == (
        '<g id="1" ctype="italic"><mrk mtype="seg" mid="1">Aus.</mrk> <mrk mtype="seg" mid="2"/></g>'
        ' <mrk mtype="seg" mid="3">Spülen.</mrk>'
    )
    assert find(data, "//*[@id='5']/x:target/@state") == ["needs-review-translation"]


SEGMENTED = '<seg-source><mrk mtype="seg" mid="1">One.</mrk> <mrk mtype="seg" mid="2">Two.</mrk></seg-source>'


def test_a_marker_that_the_target_lacks_is_added_in_its_place():
    original = version1(unit("One. Two.", SEGMENTED + '<target><mrk mtype="seg" mid="2">Zwei.</mrk></target>'))
    assert find(deliver(original, {0: "Eins."}), "string(//x:target)") == "Eins. Zwei."


def test_a_translation_that_ignores_the_segments_is_kept_whole():
    original = version1(unit("One. Two.", SEGMENTED + "<target>Eins und zwei.</target>"))
    assert sides(original) == [("One. Two.", "Eins und zwei.", Status.DRAFT)]


def test_sentences_from_japanese_get_a_space_between_them():
    segments = '<seg-source><mrk mtype="seg" mid="1">一。</mrk><mrk mtype="seg" mid="2">二。</mrk></seg-source>'
    data = deliver(version1(unit("一。二。", segments)), {0: "Eins.", 1: "Zwei."})
    assert find(data, "string(//x:target)") == "Eins. Zwei."


def test_tags_that_only_the_target_has_survive_an_edit():
    source = "".join(f'w <x id="{number}"/> ' for number in range(1, 5))
    target = "".join(f'W <x id="{number}"/> ' for number in (2, 1, 5, 3, 4, 6))
    original = version1(unit(source, f"<target>{target}</target>"))
    assert str(original.units[0].target) == "W <2/> W <1/> W <5/> W <3/> W <4/> W <6/> "
    data = deliver(original, {0: "Neu <6/><5/><4/><3/><2/><1/>"})
    assert find(data, "//x:target/x:x/@id") == ["6", "5", "4", "3", "2", "1"]


def test_overlapping_pairs_never_end_before_they_begin():
    original = version1(unit('<bx id="1"/>a <bx id="2"/>b<ex id="1"/> c<ex id="2"/>'))
    assert str(original.units[0].source) == "<1/>a <2>b<3/> c</2>"
    assert inner(deliver(original, {0: "<3/>x <2>y</2><1/>"}), "//x:target") == (
        '<bx id="1"/>x <bx id="2"/>y<ex id="2"/><ex id="1"/>'
    )


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        ('Hello <x id="1"/>, welcome', TagKind.CONTENT),
        ('Hello<x id="1"/> there', TagKind.ANCHOR),
        ('Street<x id="1"/>Town', TagKind.BREAK),
        ('Save<ph id="1">%s</ph>', TagKind.CONTENT),
        ('a <x id="1" ctype="lb"/> b', TagKind.BREAK),
        ('a <it id="1" pos="open">&lt;b></it> b', TagKind.ANCHOR),
    ],
)
def test_a_lone_code_is_a_word_a_break_or_neither(source, kind):
    assert version1(unit(source)).units[0].source.tags[0].kind is kind


def test_copies_that_only_fill_the_targets_are_not_translations():
    copy = unit("Good morning", "<target>Good morning</target>")
    assert sides(version1(copy))[0][1:] == (None, Status.NEW)
    assert sides(version1(unit("Tea", '<target state="needs-translation">Tea</target>')))[0][1:] == (None, Status.NEW)
    among_translations = version1(copy + unit("Tea", "<target>Tee</target>", 'id="2"'))
    assert sides(among_translations)[0][1:] == ("Good morning", Status.DRAFT)
    assert find(deliver(among_translations, {1: "Schwarztee"}), "//x:target/text()") == ["Good morning", "Schwarztee"]


def test_the_xmls_indentation_is_not_text_unless_it_is_preserved():
    indented = "Two\n\t\t\tlines\nhere"
    original = version1(unit(indented) + unit(indented, attributes='id="2" xml:space="preserve"'))
    assert [each.source.plain for each in original.units] == ["Two lines\nhere", indented]
    assert find(deliver(original, {0: "Two lines\nhere"}), "//x:target/text()") == [indented]


def test_units_that_share_an_id_keep_their_own_translations():
    data = deliver(version1(unit("One") + unit("Two")), {0: "Eins", 1: "Zwei"})
    assert find(data, "//x:target/text()") == ["Eins", "Zwei"]


def test_what_is_passed_over_is_named():
    body = unit('A <ph id="1">&lt;img alt="<sub>cup</sub>"></ph>') + '<bin-unit id="2" mime-type="image/png"/>'
    assert version1(body).skipped == ["1 embedded object", "1 text inside a tag"]


def test_a_file_with_several_target_languages_needs_a_choice():
    files = (
        f'<file source-language="en" target-language="{tag}"><body>{unit("Tea")}</body></file>' for tag in ("de", "fr")
    )
    data = f"<xliff>{''.join(files)}</xliff>".encode()
    with pytest.raises(DragomanError, match="several target languages; choose one of de, fr"):
        read_bytes("a.xlf", data)
    original = read_bytes("a.xlf", data, "fr")
    assert original.skipped == ["1 file for other languages"]
    assert find(deliver(original, {0: "Thé"}), "//file[.//target]/@target-language") == ["fr"]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("UTF-8", "UTF-16").encode("utf-16"),
        lambda text: text.replace("UTF-8", "windows-1252").replace("\n", "\r\n").encode("cp1252"),
        lambda text: ("\ufeff\n" + text).encode(),
        lambda text: text.replace(' xmlns="urn:oasis:names:tc:xliff:document:1.2"', "").encode(),
    ],
)
def test_any_encoding_name_or_namespace_reads_alike_and_holds_any_translation(save):
    original = read_bytes("KETTLE.XML", save((SAMPLES / "kettle.xlf").read_text(encoding="utf-8")))
    assert original.units == sample("kettle.xlf").units
    assert "Чайник".encode() in deliver(original, {0: "Чайник"})


def test_an_external_entity_is_not_loaded(tmp_path):
    (tmp_path / "private.txt").write_text("confidential")
    declaration = f'<!DOCTYPE xliff [<!ENTITY e SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'
    original = read_bytes("a.xlf", f"{declaration}<xliff><file><body>{unit('A &e; b')}</body></file></xliff>".encode())
    assert str(original.units[0].source) == "A <1/> b"
    assert b"confidential" not in deliver(original, {0: "Ein <1/> B"})


def test_other_xml_is_refused():
    with pytest.raises(DragomanError, match="not an XLIFF file"):
        read_bytes("a.xlf", b"<resources/>")


LEAVES = st.sampled_from(
    ["word ", "é&amp;", "\n  ", '<x id="1"/>', '<x id="2" ctype="lb"/>', '<bx id="3"/>', '<ex id="3"/>', "<!-- -->",
     '<bpt id="4">b</bpt>', '<ept id="4">/b</ept>', '<bpt id="5" rid="4">i</bpt>', '<ept id="6" rid="4">/i</ept>',
     '<mrk mtype="x-sdl-deleted">old</mrk>', '<mrk mtype="protected">Name</mrk>'],
)  # fmt: skip
WRAPPERS = st.sampled_from(['<g id="7">{}</g>', '<g id="8">{}</g>', '<mrk mtype="x-sdl-added">{}</mrk>', "{}"])
CONTENT = st.recursive(LEAVES, lambda inside: st.builds(str.format, WRAPPERS, st.lists(inside).map("".join)))
MARKUP = st.lists(CONTENT, max_size=6).map("".join)


@given(MARKUP, MARKUP, st.randoms(use_true_random=False))
def test_any_codes_on_either_side_can_be_written_in_any_order(source, target, chance):
    original = version1(unit(f"Text {source}", f'<target state="translated">Alt {target}</target>'))
    (read,) = original.units
    parts = [*read.source.tags, *read.target.tags, "neu", " <&> "]
    chance.shuffle(parts)
    text = Text.of(parts)
    (result,) = read_bytes("a.xlf", translated_bytes(original, {read.address: Translation(text)}, "en", "de")).units
    assert (result.source, result.target.plain) == (read.source, text.plain)


def test_the_command_drafts_only_what_is_open_and_marks_it_for_review(dragoman, tmp_path):
    dragoman("translate", SAMPLES / "kettle.xlf", "--engine", "pseudo", "-o", tmp_path / "out.xlf")
    rows = json_lines(dragoman("extract", tmp_path / "out.xlf", "--json").stdout)
    assert [row["status"] for row in rows] == ["draft", "draft", "reviewed", "locked", *["draft"] * 4]
    assert len(find((tmp_path / "out.xlf").read_bytes(), "//x:target[@state-qualifier='mt-suggestion']")) == 4


def test_an_element_of_the_original_document_may_be_left_empty():
    original = version1('<trans-unit id="1"><source>Press <b>the</b> key</source></trans-unit>')
    assert inner(deliver(original, {0: "Taste<1></1> drücken"}), "//x:target") == "Taste<b/> drücken"


def test_text_inside_the_start_of_a_pair_is_its_markup():
    original = version1('<trans-unit id="1"><source>Press <bx id="1">b</bx>it<ex id="1"/></source></trans-unit>')
    assert inner(deliver(original, {0: "<1>Los</1>!"}), "//x:target") == '<bx id="1">b</bx>Los<ex id="1"/>!'
