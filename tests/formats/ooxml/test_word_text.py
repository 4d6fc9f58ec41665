"""What a translator is shown of a Word paragraph, and what becomes of its markup."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.formats.segments import cut
from dragoman.text.tagged import TagKind
from dragoman_messages.errors import DragomanError
from tests.formats.ooxml.building import find, names, paragraph, run, sources, with_targets, word_file, xml

BOLD, ITALIC = "<w:b/>", "<w:i/>"
TRACKED = 'w:id="1" w:author="Editor" w:date="2020-01-01T00:00:00Z"'
FOOTNOTE = run('<w:footnoteReference w:id="2"/>')
BEGIN, SEPARATE, END = (run(f'<w:fldChar w:fldCharType="{role}"/>') for role in ("begin", "separate", "end"))


def opening(instruction):
    return BEGIN + run(f"<w:instrText>{instruction}</w:instrText>") + SEPARATE


def field(instruction, result):
    return opening(instruction) + run(result) + END


def link(*runs):
    return f'<w:hyperlink w:anchor="there">{"".join(runs)}</w:hyperlink>'


def picture(number, description, placing="inline"):
    return run(f'<w:drawing><wp:{placing}><wp:docPr id="{number}" descr="{description}"/></wp:{placing}></w:drawing>')


def bookmarked(content, number=1):
    return f'<w:bookmarkStart w:id="{number}" w:name="mark{number}"/>{content}<w:bookmarkEnd w:id="{number}"/>'


def segments(original):
    return [str(text) for unit in original.units for _, text in cut(unit, "en")]


@pytest.mark.parametrize(
    "junk",
    [
        '<w:proofErr w:type="spellStart"/>' + run("und"),
        bookmarked("") + run("und"),
        '<w:r w:rsidR="00AB"><w:lastRenderedPageBreak/><w:softHyphen/><w:t>und</w:t></w:r>',
        run("und", '<w:noProof/><w:lang w:val="fr-FR"/>'),
        run("und", '<w:rFonts w:hint="eastAsia" w:cs="Arial"/><w:bCs/><w:szCs w:val="30"/>'),
        run("und", '<w:spacing w:val="-3"/><w:w w:val="103"/><w:kern w:val="2"/>'),
        run("und", '<w:rFonts w:ascii="Calibri"/><w:b w:val="0"/><w:color w:val="000000"/><w:sz w:val="22"/>'),
        f"<w:smartTag>{run('und')}</w:smartTag>",
        f'<w:commentRangeStart w:id="1"/>{run("und")}<w:commentRangeEnd w:id="1"/>',
        f"<w:del {TRACKED}>{run('<w:delText>und and</w:delText>')}</w:del>{run('und')}",
    ],
)
def test_a_sentence_arrives_whole_whatever_splits_its_runs(junk):
    usual = '<w:rPrDefault><w:rPr><w:rFonts w:ascii="Calibri"/><w:sz w:val="22"/></w:rPr></w:rPrDefault>'
    styles = xml("w:styles", f"<w:docDefaults>{usual}</w:docDefaults>")
    original = word_file(paragraph("Look aro", junk, run(" ", BOLD), "the house."), styles=styles)
    assert sources(original) == ["Look around the house."]
    assert sources(with_targets(original, "Sieh dich um.")) == ["Sieh dich um."]


@pytest.mark.parametrize(
    ("children", "shown", "labels"),
    [
        (["Press the ", run("red", BOLD), " button."], "Press the <1>red</1> button.", ["bold"]),
        (["Click ", run("Save all changes", BOLD), "."], "Click <1>Save all changes</1>.", ["bold"]),
        ([run("All of it ", BOLD), run("is bold.", BOLD)], "All of it is bold.", []),
        ([run("Most of ", BOLD), "it", run(" is bold.", BOLD)], "Most of <1>it</1> is bold.", ["not bold"]),
        (["A ", run("b ", BOLD), run("c", BOLD + ITALIC), " d"], "A <1>b <2>c</2></1> d", ["bold", "italic"]),
        (["One ", run("word", '<w:highlight w:val="yellow"/>'), " only"], "One <1>word</1> only", ["highlight"]),
        (["See ", link(run("this", BOLD), run(" page", BOLD)), "."], "See <1>this page</1>.", ["link"]),
        (["See ", field('HYPERLINK "x"', "this page"), "."], "See <1>this page</1>.", ["link"]),
        (["A", *[run(" ", BOLD), link(run("b", ITALIC))] * 2], "A <1>b</1> <2>b</2>", ["link", "link"]),
        (["Page ", field("PAGE", "3"), " only"], "Page <1/> only", ["page number"]),
        (["In ", field(r"REF a \r", "2.1")], "In <1/>", ["number"]),
        (["In ", field("REF a", "Safety")], "In <1>Safety</1>", ["cross-reference"]),
        (["A", run("<w:tab/><w:t>B</w:t><w:br/>"), "C"], "A<1/>B<2/>C", ["tab", "line break"]),
        (["A", run("<w:noBreakHyphen/>"), "B"], "A\u2011B", []),
        (["An ", f"<w:ins {TRACKED}>{run('added')}</w:ins>", " word"], "An <1>added</1> word", ["inserted"]),
    ],
)  # fmt: skip
def test_tags_are_few_and_named(children, shown, labels):
    (unit,) = word_file(paragraph(*children)).units
    assert str(unit.source) == shown
    assert [tag.label for tag in unit.source.tags if tag.kind is not TagKind.CLOSE] == labels


def test_formatting_follows_its_tags_and_may_be_repeated_or_nested():
    original = word_file(paragraph("Turn ", run("off", BOLD), " the ", run("pump", ITALIC), " now."))
    result = with_targets(original, "<1>Schalte</1> die <2>Pumpe <1>aus</1></2>.")
    assert find(result, "//w:r[w:rPr/w:b]/w:t/text()") == ["Schalte", "aus"]
    assert find(result, "//w:r[w:rPr/w:i]/w:t/text()") == ["Pumpe ", "aus"]


def test_the_space_between_two_links_does_not_take_their_underline():
    styles = xml("w:styles", '<w:style w:styleId="Link"><w:rPr><w:u w:val="single"/></w:rPr></w:style>')
    one = link(run("one", '<w:rStyle w:val="Link"/>'))
    result = with_targets(word_file(paragraph("See ", one, " ", one), styles=styles), "Siehe <1>a</1> <2>b</2>")
    assert find(result, "//w:r[w:rPr/w:rStyle]/w:t/text()") == ["a", "b"]


def test_a_note_mark_or_a_floating_shape_does_not_split_a_sentence():
    original = word_file(
        paragraph("The pump", FOOTNOTE, " is", picture(1, "", "anchor"), " here ", picture(2, ""), ".")
    )
    assert segments(original) == ["The pump<1/> is<2/> here <3/>."]
    assert [tag.kind for tag in original.units[0].source.tags] == [TagKind.ANCHOR, TagKind.ANCHOR, TagKind.CONTENT]


def test_a_link_a_note_or_a_field_is_not_lost_with_its_tag():
    original = word_file(paragraph("See ", link(run("here")), FOOTNOTE, " on page ", field("PAGEREF a", "2")))
    result = with_targets(original, "Siehe oben")
    assert names(find(result, "//w:hyperlink|//w:footnoteReference|//w:instrText")) == [
        "hyperlink", "footnoteReference", "instrText",
    ]  # fmt: skip


def test_a_page_break_stays_between_the_texts_around_it():
    original = word_file(paragraph("Before", run('<w:br w:type="page"/>'), "After"))
    assert sources(original) == ["Before", "After"]
    assert names(find(with_targets(original, "Vor", "Nach"), "//w:t|//w:br[@w:type]")) == ["t", "br", "t"]


def test_hidden_text_is_kept_reported_and_not_offered():
    styles = xml("w:styles", '<w:style w:styleId="Note"><w:rPr><w:vanish/></w:rPr></w:style>')
    body = paragraph("Shown ", run("secret ", "<w:vanish/>"), "text") + paragraph(
        run("Aside", '<w:rStyle w:val="Note"/>')
    )
    original = word_file(body, styles=styles)
    assert (sources(original), original.skipped) == (["Shown text"], ["2 paragraphs with hidden text"])
    assert find(with_targets(original, "Sichtbarer Text"), "//w:r[w:rPr/w:vanish]/w:t/text()") == ["secret "]


def test_a_table_of_contents_shows_its_headings_without_tags():
    def entry(heading):
        return link(run(heading), run("<w:tab/>"), field("PAGEREF a", "2"))

    original = word_file(paragraph(opening(r"TOC \h"), entry("Safety")) + paragraph(entry("Use")) + paragraph(END))
    assert segments(original) == ["Safety", "Use"]
    result = with_targets(original, "Sicherheit<1/><2/>", "Betrieb<1/><2/>")
    assert find(result, "//w:hyperlink//w:t/text()") == ["Sicherheit", "2", "Betrieb", "2"]
    assert find(result, "//@w:fldCharType") == find(original, "//@w:fldCharType")


def test_an_instruction_is_never_text_even_with_a_field_inside_it():
    inner = run("<w:instrText>IF </w:instrText>") + field("REF a", "code")
    original = word_file(
        paragraph("Dear ", BEGIN, inner) + paragraph(run("<w:instrText>= 1</w:instrText>"), SEPARATE, "Sir", END)
    )
    assert sources(original) == ["Dear ", "Sir"]


def test_a_field_that_never_ends_does_not_swallow_the_document():
    original = word_file(paragraph("One", BEGIN, run("<w:instrText>PAGE</w:instrText>")) + paragraph("Two"))
    assert sources(with_targets(original, "Eins", "Zwei")) == ["Eins", "Zwei"]


def test_a_property_that_a_field_shows_gets_its_translation():
    original = word_file(
        paragraph("Part of ", field("TITLE", "The plan")),
        links={"": [("officeDocument", "main"), ("core-properties", "core")]},
        core="<properties><title>The plan</title></properties>",
    )
    assert find(with_targets(original, "<1>Der Plan</1>, ein Teil"), "//title/text()", "core") == ["Der Plan"]


def test_fields_nested_beyond_reason_are_refused():
    with pytest.raises(DragomanError, match="nested more than 256 deep"):
        word_file(paragraph(BEGIN * 300))


def test_index_entries_and_prompts_inside_instructions_are_translated():
    entry = BEGIN + run('<w:instrText>XE "</w:instrText>') + run('<w:instrText>pump" \\b</w:instrText>') + END
    prompt = BEGIN + run("<w:instrText>MACROBUTTON None Your name</w:instrText>") + END
    original = word_file(paragraph("The pump", entry, " runs.") + paragraph(prompt))
    assert sources(original) == ["The pump runs.", "pump", "Your name"]
    result = with_targets(original, "Die Pumpe läuft.", 'die "Pumpe"', "Ihr Name")
    assert find(result, "//w:instrText/text()") == ['XE "die \\"Pumpe\\"" \\b', "MACROBUTTON None Ihr Name"]


def test_a_bookmark_keeps_to_the_caption_label_that_references_repeat():
    original = word_file(paragraph(bookmarked(run("Figure ") + field("SEQ Figure", "1")), ": A pump seen from above"))
    result = with_targets(original, "Abbildung <1/>: Pumpe")
    inside = "//w:r[preceding-sibling::w:bookmarkStart and following-sibling::w:bookmarkEnd]/w:t/text()"
    assert find(result, inside) == ["Abbildung ", "1"]


def test_tracked_changes_stay_tracked_and_moved_text_comes_once():
    moved = f"<w:moveFrom {TRACKED}>{run('Moved text.')}</w:moveFrom>"
    changes = f"<w:del {TRACKED}>{run('<w:delText>old</w:delText>')}</w:del><w:ins {TRACKED}>{run('new')}</w:ins>"
    arrived = f"<w:moveTo {TRACKED}>{run('Moved text.')}</w:moveTo>"
    original = word_file(paragraph(moved) + paragraph("A ", changes, " pump") + paragraph(arrived))
    assert sources(original) == ["A <1>new</1> pump", "Moved text."]
    result = with_targets(original, "Eine <1>neue</1> Pumpe <1>da</1>", "Verschoben.")
    assert find(result, "//w:ins[@w:author='Editor']//w:t/text()") == ["neue", "da"]
    assert find(result, "//w:delText/text()|//w:moveTo//w:t/text()") == ["old", "Verschoben."]
    assert len({"1", *find(result, "//w:ins/@w:id|//w:moveTo/@w:id")}) == 4


def test_alternative_text_stays_with_its_picture_when_pictures_change_places():
    original = word_file(paragraph("Press ", picture(1, "Start"), " after ", picture(2, "Stop")))
    result = with_targets(original, "Nach <2/> <1/> drücken", "Los", "Halt")
    assert find(result, "//wp:docPr/@id|//wp:docPr/@descr") == ["2", "Halt", "1", "Los"]


def test_furigana_go_with_the_characters_that_they_spell():
    ruby = run(f"<w:ruby><w:rt>{run('かん')}</w:rt><w:rubyBase>{run('漢')}</w:rubyBase></w:ruby>")
    original = word_file(paragraph(ruby, "字です。"))
    assert sources(original) == ["漢字です。"]
    assert find(with_targets(original, "A kanji.", source="ja", target="en"), "//w:t/text()") == ["A kanji."]


def test_the_control_around_a_whole_paragraph_does_not_keep_its_sentences_together():
    control = f"<w:sdt><w:sdtPr/><w:sdtContent>{run('Open the tap. Then wait.')}</w:sdtContent></w:sdt>"
    original = word_file(paragraph(control))
    assert segments(original) == ["Open the tap.", "Then wait."]
    assert find(with_targets(original, "Auf. Warten."), "//w:sdtContent//w:t/text()") == ["Auf. Warten."]


CROWDED = word_file(
    paragraph(
        "A ", run("b", BOLD), bookmarked(field('HYPERLINK "x"', "c")), link(run(" d", ITALIC), field("PAGE", "1")),
        FOOTNOTE, f'<w:ins w:id="7" w:author="Editor">{run("e")}{run("<w:tab/>")}{picture(1, "")}</w:ins>',
        bookmarked(run(" f", '<w:u w:val="single"/><w14:glow/><w:rPrChange w:id="8"><w:rPr/></w:rPrChange>'), 2), " g",
    )
)  # fmt: skip


@given(
    st.permutations([*map(str, CROWDED.units[0].source.tags * 2), "x", " y", "שלום ", "<&>", "\n", "\u00ad"]),
    st.sampled_from(["de", "he"]),
)
def test_any_order_of_tags_gives_markup_that_word_accepts(parts, language):
    result = with_targets(CROWDED, "".join(parts), target=language)
    depth = 0
    for role in find(result, "//@w:fldCharType"):
        depth += {"begin": 1, "separate": 0, "end": -1}[role]
        assert depth >= (role != "end")
    assert depth == 0
    ids = find(result, "//w:ins/@w:id|//w:rPrChange/@w:id|//w:bookmarkStart/@w:id")
    assert len(set(ids)) == len(ids)
    assert len(find(result, "//w:bookmarkEnd[@w:id = preceding::w:bookmarkStart/@w:id]")) == 2
    order = ["b", "bCs", "i", "iCs", "u", "rtl", "lang", "glow", "rPrChange"]
    assert all(names(each) == sorted(names(each), key=order.index) for each in find(result, "//w:rPr"))


@pytest.mark.parametrize(
    ("target", "texts"),
    [("Das Wasser", ["D", "as Wasser"]), ("„Wasser“", ["„W", "asser“"]), ("The water", ["T", "he water"])],
)
def test_a_drop_cap_is_read_with_its_word_and_takes_the_new_initial(target, texts):
    original = word_file(paragraph('<w:pPr><w:framePr w:dropCap="drop"/></w:pPr>', "T") + paragraph("he water"))
    assert sources(original) == ["The water"]
    assert find(with_targets(original, target), "//w:t/text()") == texts
