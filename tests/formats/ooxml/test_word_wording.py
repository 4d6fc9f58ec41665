"""Wording outside a Word file's runs of text, and text that a style keeps out of the translation."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.formats.ooxml.building import find, paragraph, run, sources, word_file, xml
from tests.formats.ooxml.word_markup import BEGIN, END, SEPARATE, code, delivered, field, spelt, styles

NAME = field("MERGEFIELD Name", result=code("Ada"))


@pytest.mark.parametrize(
    "marked",
    [
        'IF 1 = "one" "«Yes please»" "«No thanks»"',
        'IF 1<>"one" “«Yes»” "" \\* MERGEFORMAT',
        'MERGEFIELD Floor \\f "« floor»" \\b "«On »"',
        'XE "«valve»" \\t "«See taps»" \\f "a" \\r pages',
        'TC "«Annex»" \\f A \\l 1',
        'TA \\l "«The Water Act»" \\s "Act" \\c 2',
        'HYPERLINK "https://example.org/a b" \\l "top" \\o "«Our shop»"',
        'FILLIN "«Your town?»" \\d "«Nowhere»" \\o',
        'ASK town "«Your town?»"',
        'QUOTE "«Signed»"',
        'AUTOTEXTLIST "«Pick one»" \\s "Closing" \\t "«Right-click here»"',
        "GOTOBUTTON top «Back to the top»",
        'GREETINGLINE \\f "<<_BEFORE_ «Dear »>><<_TITLE0_>> <<_LAST0_>><<_AFTER_ ,>>" \\e "«Dear all,»"',
        "DATE \\@ \"d '«of»' MMMM\"",
        "=2 \\# \"0 '«days»';;'«none»'\"",
        'TITLE "«The plan»"',
        'SET key "unseen"',
        'INCLUDEPICTURE "C:\\\\my files\\\\a.png"',
        'TOC \\t "Big heading,1" \\c "Figure"',
    ],
)
def test_an_instruction_offers_its_wording_and_nothing_else(marked):
    parts = marked.replace("»", "«").split("«")
    instruction = "".join(parts)
    expected = "".join(part.upper() if at % 2 else part for at, part in enumerate(parts))
    original = word_file(paragraph(field(instruction[:13], instruction[13:] or " ")))
    assert sources(original) == parts[1::2]
    upper = {part: part.upper() for part in parts[1::2]}
    assert spelt(delivered(original, upper)[0]) == f"{{{expected}}}"

    escaped = instruction.replace('"', "&quot;").replace("<", "&lt;")
    simple = word_file(paragraph(f'<w:fldSimple w:instr="{escaped}"/>'))
    assert find(delivered(simple, upper)[0], "//@w:instr") == [expected]


def test_fields_and_formatting_within_a_condition_are_tags():
    inner = field("IF ", NAME, ' = "" "friend" "', NAME, '"')
    key = field("IF 1 = 1 ", '"paid" "due"')
    original = word_file(
        paragraph(field("IF ", key, ' = "paid" "Thank ', code("you", "<w:b/>"), ", ", inner, '." Pay'))
    )
    assert sources(original) == ["Thank <1>you</1>, <2/>.", "Pay", "friend"]
    targets = {"Thank <1>you</1>, <2/>.": "<2/>, <1>dir</1> Dank.", "Pay": "Bitte zahlen", "friend": "Freund"}
    result, _ = delivered(original, targets)
    assert spelt(result) == (
        '{IF {IF 1 = 1 "paid" "due"} = "paid" '
        '"{IF {MERGEFIELD Name|Ada} = "" "Freund" "{MERGEFIELD Name|Ada}"}, dir Dank." "Bitte zahlen"}'
    )
    assert find(result, "//w:r[w:rPr/w:b]/w:instrText/text()") == ["dir"]


def test_a_condition_may_hold_paragraphs():
    original = word_file(
        paragraph("Note: ", BEGIN, code('IF 1 = 1 "First'), code(" part"))
        + paragraph(code("Dear "), NAME)
        + paragraph(code("Last"), code('" "None"'), SEPARATE, "Shown", END)
    )
    targets = {"First part": "Eins", "Dear <1/>": "<1/>, hallo", "Last": "Ende", "None": "Nichts", "Shown": "Da"}
    assert spelt(delivered(original, targets)[0]) == (
        'Note: {IF 1 = 1 "Eins¶{MERGEFIELD Name|Ada}, hallo¶Ende" "Nichts"|Da}'
    )


def test_two_conditions_keep_their_wording_when_they_change_places():
    original = word_file(paragraph(field('IF 1 = 1 "he" "she"'), " signs ", field('IF 1 = 1 "his" "her"')))
    targets = {"<1/> signs <2/>": "<2/> zeichnet <1/>", "he": "er", "she": "sie", "his": "seins", "her": "ihres"}
    assert spelt(delivered(original, targets)[0]) == '{IF 1 = 1 "seins" "ihres"} zeichnet {IF 1 = 1 "er" "sie"}'


def test_a_merge_field_shows_its_new_words_before_it_is_updated():
    original = word_file(paragraph(field(r'MERGEFIELD Room \b "Room "', result=run("Ro") + run("om «Room»"))))
    assert spelt(delivered(original, {"Room ": "Zimmer "})[0]) == r'{MERGEFIELD Room \b "Zimmer "|Zimmer «Room»}'


@pytest.mark.parametrize(
    ("instruction", "target", "expected"),
    [
        ('IF 1 = 1 "word"', 'Ein "A", „B“, C:\\', r'IF 1 = 1 "Ein \"A\", ‚‚B‘‘, C:\\"'),
        ('XE "word"', "Taste „B“", r'XE "Taste \„B\“"'),
        ('XE "word"', "Maßstab 1:2", r'XE "Maßstab 1\:2"'),
        ('XE "word:part"', "Wort:Teil", 'XE "Wort:Teil"'),
        ("DATE \\@ \"'word' d\"", "l'an", "DATE \\@ \"'l’an' d\""),
        ('=1 \\# "0 word"', "x Tage", "=1 \\# \"0 'x Tage'\""),
    ],
)
def test_a_translation_cannot_break_out_of_its_argument(instruction, target, expected):
    original = word_file(paragraph(field(instruction)))
    assert spelt(delivered(original, {sources(original)[0]: target})[0]) == f"{{{expected}}}"


CROWDED = word_file(
    paragraph(
        field("IF ", NAME, ' = 1 "a ', NAME, '" b'),
        field(r'XE "c" \t "d"'),
        field('XE "e:f"'),
        field("MACROBUTTON None g"),
        field("DATE \\@ \"'h'\""),
        field('GREETINGLINE \\f "<<_BEFORE_ i>>"'),
    )
)


@given(st.lists(st.sampled_from([*"\"“„\\':; \n\t=x", "<<", "\\:", "שלום", "<1/>"])), st.sampled_from(["de", "he"]))
def test_any_wording_reads_back(parts, language):
    result, _ = delivered(CROWDED, dict.fromkeys(sources(CROWDED), "".join(parts) + "z"), language)
    assert len(result.units) == len(CROWDED.units)


def form_field(data):
    return run(f'<w:fldChar w:fldCharType="begin"><w:ffData>{data}</w:ffData></w:fldChar>') + code("FORMTEXT") + END


def control(settings):
    return f"<w:sdt><w:sdtPr>{settings}</w:sdtPr><w:sdtContent/></w:sdt>"


@pytest.mark.parametrize(
    ("markup", "path", "expected"),
    [
        (form_field('<w:textInput><w:default w:val="word"/></w:textInput>'), "//w:default/@*", ["Wort"]),
        (control('<w:alias w:val="word"/><w:tag w:val="word"/>'), "//w:sdtPr/*/@*", ["Wort", "word"]),
        (control('<w:comboBox><w:listItem w:value="word"/></w:comboBox>'), "//w:listItem/@*", ["word", "Wort"]),
        (control("<w:date><w:dateFormat w:val=\"d 'word' MMMM\"/></w:date>"), "//w:dateFormat/@*", ["d 'Wort' MMMM"]),
        (run('<w:drawing><wp:docPr><a:hlinkClick tooltip="word"/></wp:docPr></w:drawing>'), "//@tooltip", ["Wort"]),
        (run('<w:pict><v:shape title="word"/></w:pict>'), "//@title", ["Wort"]),
    ],
)
def test_wording_in_attributes_is_offered(markup, path, expected):
    original = word_file(paragraph(markup))
    assert sources(original) == ["word"]
    assert find(delivered(original, {"word": "Wort"})[0], path) == expected


def test_a_text_too_long_for_word_is_an_error_and_is_not_cut():
    original = word_file(paragraph(control('<w:alias w:val="Name"/>')))
    result, (fault,) = delivered(original, {"Name": "Name " * 20})
    assert (original.units[0].max_length, fault.is_error, sources(result)) == (64, True, ["Name"])


@pytest.mark.parametrize(
    ("markup", "report"),
    [
        (field("CITATION Lee04", result="(Lee, page 4)"), "1 citation"),
        (field('INCLUDETEXT "terms.docx"'), "1 field that an update fills from another file"),
        (field(r"=12 \* CardText", result="twelve"), "1 field whose words Word fills in"),
        (field(r"EQ \f(income,year)"), "1 field whose words Word fills in"),
        (field('DATE \\@ "M/d/yyyy"', result="1/2/2020"), "1 date field's format"),
        (f"<w:del>{run('<w:delText>gone</w:delText>')}</w:del>", "1 tracked deletion"),
    ],
)
def test_other_wording_is_reported(markup, report):
    assert word_file(
        paragraph(markup, field("PAGE", result="iii"), field("MERGEFIELD Town", result="«Town»"))
    ).skipped == [report]


def styled(text, style, more=""):
    return run(text, f'<w:rStyle w:val="{style}"/>{more}')


@pytest.mark.parametrize(
    "name",
    ["DoNotTranslate", "Do Not Translate Char", "do_not_translate", "UI - don't translate", "NOTRANSLATE", "DNT",
     "Non-translatable", "tw4winInternal", "Nicht übersetzen"],
)  # fmt: skip
def test_protected_words_are_a_tag_of_their_sentence(name):
    sheet = styles(("a1", name, ""), ("Button", "Button", "a1"))
    body = paragraph("Press ", styled("Quick", "Button"), styled(" Wash ", "a1", "<w:b/>"), "twice.")
    original = word_file(body, styles=sheet)
    assert (sources(original), original.skipped) == (["Press <1/> twice."], ["1 passage in a do-not-translate style"])
    assert "Quick Wash" in original.units[0].source.tags[0].label
    result, _ = delivered(original, {"Press <1/> twice.": "Zweimal <1/> drücken."})
    assert spelt(result) == "Zweimal Quick Wash drücken."
    assert find(result, "//w:r[w:rPr/w:rStyle]/w:t/text()") == ["Quick", " Wash"]


@pytest.mark.parametrize("name", ["Translation", "Translator's note", "Casino Translate", "No Spacing", "tw4winTerm"])
def test_other_styles_protect_nothing(name):
    assert sources(word_file(paragraph(styled("Text", "a")), styles=styles(("a", name, "")))) == ["Text"]


def test_protected_paragraphs_and_structure_stay_as_they_are():
    listing = paragraph('<w:pPr><w:pStyle w:val="DoNotTranslate"/></w:pPr>', "exit now")
    original = word_file(listing + paragraph(styled("title=", "tw4winExternal"), "Welcome"))
    assert sources(original) == ["Welcome"]
    result, _ = delivered(original, {"Welcome": "مرحبا"}, "ar")
    assert spelt(result) == "exit now¶title=مرحبا"
    assert find(result, "//w:p[1]//w:bidi") == []


def test_protected_words_may_come_side_by_side():
    original = word_file(paragraph(styled("Ctrl", "DNT"), " and ", styled("Alt", "DNT")))
    assert spelt(delivered(original, {"<1/> and <2/>": "Mit <2/><1/>"})[0]) == "Mit AltCtrl"


def test_a_word_as_a_bullet_is_offered():
    levels = "".join(f'<w:lvl><w:numFmt w:val="bullet"/><w:lvlText w:val="{text}"/></w:lvl>' for text in ("o", "Tip:"))
    lists = f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
    numbering = xml("w:numbering", f'{lists}<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>')
    assert sources(word_file(paragraph('<w:pPr><w:numId w:val="1"/></w:pPr>'), numbering=numbering)) == ["Tip:"]
