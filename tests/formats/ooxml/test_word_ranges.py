"""Bookmarks, comments and other ranges stay around their words, and what reads them says the translation."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.formats.segments import cut
from tests.formats.ooxml.building import find, paragraph, run, sources, word_file, xml
from tests.formats.ooxml.word_markup import END, SEPARATE, bookmark, code, delivered, field, spelt

SENTENCE = "Hand the <1>key</1> to the porter at noon."
GERMAN = "Geben Sie mittags dem Pförtner den <1>Schlüssel</1>."
MARKED = paragraph("Hand the ", bookmark("Thing", "key"), " to the porter at noon.")


@pytest.mark.parametrize(
    "reader",
    [
        field(r" REF thing \h "),
        field("Thing"),
        field("PAGEREF Thing"),
        field("=Thing*2"),
        field('IF Thing = "" 1 2'),
        field(r'HYPERLINK \l "Thing"'),
        field("IF ", field("REF Thing"), " = 1 1 2"),
        '<w:fldSimple w:instr="REF Thing"/>',
        '<w:hyperlink w:anchor="Thing"/>',
    ],
)
def test_a_bookmark_that_is_read_follows_its_words(reader):
    result, _ = delivered(word_file(MARKED, footer=xml("w:ftr", paragraph(reader))), {SENTENCE: GERMAN})
    assert spelt(result) == "Geben Sie mittags dem Pförtner den [Schlüssel]."


def test_a_bookmark_has_a_tag_only_where_it_needs_one():
    heading = paragraph(" ", bookmark("Head", "Keys and locks", number=2), " ")
    original = word_file(MARKED + heading + paragraph(field("REF Head"), field('QUOTE "Thing"')))
    assert sources(original)[:2] == ["Hand the key to the porter at noon.", " Keys and locks "]
    assert "[Schlüssel und Schlösser]" in spelt(
        delivered(original, {" Keys and locks ": " Schlüssel und Schlösser "})[0]
    )
    assert sources(word_file(MARKED, vbaProject="")) == [SENTENCE]


@pytest.mark.parametrize(
    ("start", "end"),
    [
        ('<w:permStart w:id="4" w:edGrp="everyone"/>', '<w:permEnd w:id="4"/>'),
        ('<w:commentRangeStart w:id="4"/>', '<w:commentRangeEnd w:id="4"/>' + run('<w:commentReference w:id="4"/>')),
    ],
)
def test_comments_and_editable_text_follow_their_words(start, end):
    body = paragraph("Hand the ", start, "key", end, " to the porter at noon.")
    result, _ = delivered(word_file(body, comments=xml("w:comments", '<w:comment w:id="4"/>')), {SENTENCE: GERMAN})
    assert spelt(result) == "Geben Sie mittags dem Pförtner den [Schlüssel]."
    assert find(result, "//w:commentReference/following::w:commentRangeEnd") == []


def bold(text):
    return run(text, "<w:b/>")


@pytest.mark.parametrize(
    ("children", "source", "target", "expected"),
    [
        (
            ["The ", bookmark("a", bold("Buyer")), " pays."],
            "The <1>Buyer</1> pays.", "Es zahlt der <1>Käufer</1>.", "Es zahlt der [Käufer].",
        ),
        (
            [bookmark("a", "Table ", field("SEQ Table", result="2")), ": Fees"],
            "<1>Table <2/></1>: Fees", "<1><2/>. táblázat</1>: Díjak", "[{SEQ Table|2}. táblázat]: Díjak",
        ),
        (
            ["Take a ", bold("very "), bookmark("a", bold("old"), " key"), " now."],
            "Take a <1>very <2>old</2></1><3> key</3> now.", "Nimm nun einen <1>sehr <2>alten</2></1><3> Bart</3>.",
            "Nimm nun einen sehr [alten Bart].",
        ),
        (
            ["See the ", f"<w:hyperlink>{bookmark('a', 'map')}</w:hyperlink>", " for the way."],
            "See the <1>map</1> for the way.", "Den Weg zeigt die <1>Karte</1>.", "Den Weg zeigt die [Karte].",
        ),
    ],
)  # fmt: skip
def test_a_bookmark_among_other_tags(children, source, target, expected):
    result, _ = delivered(word_file(paragraph(*children) + paragraph(field("REF a"))), {source: target})
    assert spelt(result) == expected + "¶{REF a}"


def test_a_bookmark_over_sentences_and_paragraphs_does_not_join_them():
    start, end = bookmark("a", "|").split(run("|"))
    original = word_file(
        paragraph("Note: ", start, "Lock up. Go home.")
        + paragraph("Sleep", end, " at once.")
        + paragraph(field("REF a"))
    )
    assert [text.plain for _, text in cut(original.units[0], "en")] == ["Note: Lock up.", "Go home."]
    targets = {"Note: <1>Lock up. Go home.</1>": "Wichtiger Hinweis: <1>Zu. Heim.</1>"}
    result, _ = delivered(original, targets | {"<1>Sleep</1> at once.": "Sofort <1>schlafen</1>."})
    assert spelt(result) == "Wichtiger Hinweis: [Zu. Heim.¶Sofort schlafen].¶{REF a}"


def test_a_reference_that_an_update_would_reword_is_reported():
    original = word_file(MARKED + paragraph("Keep the ", field("REF Thing", result="key")))
    assert delivered(original, {SENTENCE: GERMAN, "Keep the <1>key</1>": "<1>Schlüssel</1> behalten"})[1] == []
    (fault,) = delivered(original, {SENTENCE: GERMAN, "Keep the <1>key</1>": "<1>Taste</1> behalten"})[1]
    assert (fault.address, fault.is_error) == (original.units[1].address, False)
    assert "“Schlüssel”" in fault.message


def test_a_bookmark_without_its_tags_goes_around_the_words_of_its_reference():
    original = word_file(MARKED + paragraph("Keep the ", field("REF Thing", result="key")))
    plain = "Geben Sie mittags dem Pförtner den Schlüssel."
    result, faults = delivered(original, {SENTENCE: plain, "Keep the <1>key</1>": "<1>Schlüssel</1> behalten"})
    assert (spelt(result).partition("¶")[0], faults) == ("Geben Sie mittags dem Pförtner den [Schlüssel].", [])


def test_results_that_are_tags_follow_what_they_repeat():
    levels = '<w:abstractNum w:abstractNumId="0"><w:lvl><w:lvlText w:val="Clause %1."/></w:lvl></w:abstractNum>'
    numbering = xml("w:numbering", f'{levels}<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>')
    listed = '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>'
    references = paragraph(listed, field("Thing", result="key"), field(r"REF b \r", result="Clause 12"))
    original = word_file(MARKED + references, numbering=numbering)
    result, _ = delivered(original, {SENTENCE: GERMAN, "Clause <1/>.": "<1/>. Klausel"})
    assert spelt(result).endswith(r"{Thing|Schlüssel}{REF b \r|12. Klausel}")


PROPERTIES = {
    "links": {"": [("officeDocument", "main"), ("custom-properties", "custom")]},
    "custom": "<Properties><property name='Stage'><lpwstr>Draft</lpwstr></property>"
    "<property name='Folder'><lpwstr>Draft</lpwstr></property></Properties>",
    "settings": xml("w:settings", '<w:docVars><w:docVar w:name="Stage" w:val="Draft"/></w:docVars>'),
}


@pytest.mark.parametrize("shown", ["Draft", "DRAFT", "Out of date"])
@pytest.mark.parametrize(
    ("name", "part", "path"), [("DOCPROPERTY", "custom", "//lpwstr/text()"), ("DOCVARIABLE", "settings", "//@w:val")]
)
def test_a_property_or_variable_is_translated_whatever_its_field_last_showed(name, part, path, shown):
    original = word_file(paragraph(field(f'{name} "stage"', result=shown)), **PROPERTIES)
    result, _ = delivered(original, {shown: "Alt", "Draft": "Entwurf"})
    assert find(result, path, part) == ["Entwurf", "Draft"][: 1 + (part == "custom")]


CHOICE = run(
    '<w:fldChar w:fldCharType="begin"><w:ffData><w:name w:val="Stage"/><w:ddList><w:listEntry w:val="Final"/>'
    '<w:listEntry w:val="Draft"/></w:ddList></w:ffData></w:fldChar>'
)


@pytest.mark.parametrize(
    ("shown", "compared"),
    [
        (bookmark("Stage", "Draft"), field("REF Stage")),
        (bookmark("Stage", "Draft"), "Stage"),
        ("Draft", field("STYLEREF Title")),
        (field("DOCPROPERTY Stage", result="Draft"), field("DOCPROPERTY Stage")),
        (field('SET Stage "Draft"') + field("REF Stage"), field("REF Stage")),
        (CHOICE + bookmark("Stage", code("FORMDROPDOWN"), SEPARATE, END), field("REF Stage")),
    ],
)
def test_a_condition_on_translated_text_keeps_its_outcome(shown, compared):
    condition = field("IF ", compared, ' = "Dr', 'aft" 1 0') + field("IF ", field("MERGEFIELD Stage"), ' = "Draft" 1 0')
    result, _ = delivered(word_file(paragraph(shown) + paragraph(condition), **PROPERTIES), {"Draft": "Entwurf"})
    assert spelt(result).endswith(' = "Entwurf" 1 0}{IF {MERGEFIELD Stage} = "Draft" 1 0}')


def test_a_bound_control_that_is_out_of_date_does_not_overwrite_its_store():
    def control(name, text, kind):
        binding = f'<w:dataBinding w:xpath="/data/{name}" w:storeItemID="{{A}}"/>'
        return f"<w:sdt><w:sdtPr>{binding}{kind}</w:sdtPr><w:sdtContent>{paragraph(text)}</w:sdtContent></w:sdt>"

    original = word_file(
        control("a", "Old", "<w:text/>") + control("b", "Typed", "<w:comboBox/>"),
        links={"customXml": [("customXmlProps", "store")]},
        customXml="<data><a>New</a><b>Typed</b></data>",
        store='<item itemID="{A}"/>',
    )
    result, _ = delivered(original, {"Old": "Alt", "New": "Neu", "Typed": "Getippt"})
    assert find(result, "//text()", "customXml") == ["Neu", "Getippt"]


OVERLAPPING = word_file(
    paragraph(
        "A ", '<w:bookmarkStart w:id="1" w:name="a"/>', bold("b "), '<w:permStart w:id="2"/>', bold("c"),
        f"<w:hyperlink>{run(' d')}", '<w:bookmarkEnd w:id="1"/>', run(" e") + "</w:hyperlink>",
        field("REF a", result="f"),
        '<w:permEnd w:id="2"/>', run("g", '<w:rStyle w:val="DNT"/>'), " h",
    )
)  # fmt: skip


@given(st.permutations([*map(str, OVERLAPPING.units[0].source.tags), "x", " y", "z "]), st.integers(0, 4))
def test_ranges_start_before_they_end_whatever_becomes_of_their_tags(parts, left_out):
    result, _ = delivered(OVERLAPPING, {sources(OVERLAPPING)[0]: "".join(["w", *parts[left_out:]])})
    assert len(find(result, "//w:bookmarkStart/following::w:bookmarkEnd|//w:permStart/following::w:permEnd")) == 2
