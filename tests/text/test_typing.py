import random

import pytest

from dragoman.text.as_you_type import autocorrected, is_code, with_typographic_marks
from dragoman.text.emphasis import ANY_EMPHASIS, Emphasis, emphasised_stretches
from dragoman.text.emphasising import Selected, toggled
from dragoman.text.nesting import is_well_nested
from dragoman.text.tagged import Tag, TagKind, Text

SOURCE = Text.of([Tag(TagKind.OPEN, 1, "bold"), "a", Tag(TagKind.CLOSE, 1, "bold"), Tag(TagKind.OPEN, 2, "link"), "b",
                  Tag(TagKind.CLOSE, 2, "link")])  # fmt: skip


def keyed(keys, change):
    typed = ""
    for key in keys:
        typed = change(typed + key)
    return typed


@pytest.mark.parametrize(
    ("language", "keys", "expected"),
    [
        ("de", 'Er sagt: "Das \'geht\'s\' nicht." ("Ja")', "Er sagt: „Das ‚geht’s‘ nicht.“ („Ja“)"),
        ("de", 'Hans\' 27"-Monitor, "Top 10"', 'Hans’ 27"-Monitor, „Top 10“'),
        ("de", 'so endet es."', "so endet es.“"),
        ("de-CH", "\"Grüezi 'mit'\" 1'000", "«Grüezi ‹mit›» 1'000"),
        ("fr", 'l\'"été" et " oui " : non !', "l’«\u00a0été\u00a0» et «\u00a0oui\u00a0»\u00a0: non\u00a0!"),
        ("en", "\"It's 'the '90s \"", "“It’s ‘the ’90s “"),
        ("en", "\"'Yes,' it's Bob's.\"", "“‘Yes,’ it’s Bob’s.”"),
        ("nl", "'s ochtends", "’s ochtends"),
        ("sv", '"Hej" och "då"', "”Hej” och ”då”"),
        ("pl", '"Tak"', "„Tak”"),
        ("es", '¿"Sí"?', "¿«Sí»?"),
        ("ja", '彼は"はい"と"え"', "彼は「はい」と「え」"),
        ("he", 'צה"ל', 'צה"ל'),
        ("de", 'Mit `a "b"` und x="c" oder f("d") <a b "e">', 'Mit `a "b"` und x="c" oder f("d") <a b "e">'),
    ],
)
def test_marks_become_the_languages_own(language, keys, expected):
    assert keyed(keys, lambda typed: with_typographic_marks(typed, language)) == expected


def test_a_software_string_is_told_by_its_variables_and_code():
    assert is_code("Can't open %s")
    assert is_code('Set mode="fast"')
    assert not is_code('He said "50% off".')


def test_autocorrect_takes_whole_words_and_follows_capitals():
    entries = {"udn": "und", "mfg": "mit freundlichen Grüßen", "(c)": "©", "z.b.": "z.\u00a0B."}
    typed = keyed("udn Udn, UDN. Kudn udn's a.udn Mfg (c) z.b. ", lambda typed: autocorrected(typed, entries))
    assert typed == "und Und, UND. Kudn udn's a.udn Mit freundlichen Grüßen © z.\u00a0B. "


@pytest.mark.parametrize(
    ("before", "start", "end", "emphasis", "after"),
    [
        ("ab cd", 0, 2, Emphasis.ITALIC, "<+i>ab</+i> cd"),
        ("ab cd", 4, 4, Emphasis.ITALIC, "ab <+i>cd</+i>"),
        ("ab cd", 0, 2, Emphasis.BOLD, "<1>ab</1> cd"),
        ("<1>ab</1> cd", 5, 7, Emphasis.BOLD, "<1>ab</1> <+b>cd</+b>"),
        ("<+i>a b c</+i>", 3, 4, Emphasis.ITALIC, "<+i>a </+i>b<+i> c</+i>"),
        ("<+i>a</+i> b", 0, 5, Emphasis.ITALIC, "<+i>a b</+i>"),
        ("a <2>b c</2>", 0, 4, Emphasis.ITALIC, "<+i>a </+i><2><+i>b</+i> c</2>"),
        ("m<+sub>2</+sub>", 2, 3, Emphasis.SUPERSCRIPT, "m<+sup>2</+sup>"),
        ("HO", 1, 1, Emphasis.SUBSCRIPT, "H<+sub></+sub>O"),
        ("H<+sub></+sub>O", 2, 2, Emphasis.SUBSCRIPT, "HO"),
    ],
)
def test_a_key_turns_formatting_on_and_off(before, start, end, emphasis, after):
    assert str(toggled(Selected(Text.parse(before, SOURCE), start, end), emphasis, SOURCE, ANY_EMPHASIS).text) == after


def test_where_nothing_can_be_added_only_the_sources_pairs_serve():
    selected = Selected(Text("ab"), 0, 2)
    assert str(toggled(selected, Emphasis.BOLD, SOURCE, Emphasis.NONE).text) == "<1>ab</1>"
    assert toggled(selected, Emphasis.ITALIC, SOURCE, Emphasis.NONE) is None


def test_no_keys_lose_a_word_or_a_link_or_make_tags_overlap():
    chance, text = random.Random(1), Text.parse("one <2>two three</2> four<3/> five", SOURCE)
    for _ in range(400):
        ends = sorted(chance.randint(0, len(text.plain) + len(text.tags)) for _ in "ab")
        text = toggled(Selected(text, *ends), chance.choice(list(ANY_EMPHASIS)), Text(), ANY_EMPHASIS).text
        assert is_well_nested(text)
        assert str(Text.of(part for part in text.parts() if isinstance(part, str) or not part.is_added)) == (
            "one <2>two three</2> four<3/> five"
        )


def test_labels_say_how_a_stretch_looks():
    outer, inner = Tag(TagKind.OPEN, 1, "bold, italic"), Tag(TagKind.OPEN, 2, "not bold, superscript")
    text = Text.of(["a", outer, "b", inner, "c", inner.as_kind(TagKind.CLOSE), outer.as_kind(TagKind.CLOSE), "d"])
    assert list(emphasised_stretches(text)) == [
        (1, 2, Emphasis.BOLD | Emphasis.ITALIC),
        (2, 3, Emphasis.ITALIC | Emphasis.SUPERSCRIPT),
    ]
