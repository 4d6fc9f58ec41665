"""What machine translation is known to drop or change, on the real model and its doubles."""

import re

from dragoman.alignment import aligner
from dragoman.formats.textual.strings import native_string, tagged_string
from dragoman.formats.units import Origin
from dragoman.text.nesting import is_well_nested
from dragoman.text.tagged import Tag, TagKind, Text
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import verbatim

KEPT = {
    "The pump weighs 1,500 kg and costs $2,499.99.": ["1.500 kg", "2.499,99"],
    "The city has 2,200,112 inhabitants, up 3.5% from 1999.": ["2.200.112", "3,5", "1999"],
    "See section 3.2 and version 2.10 for part AB-1234/X.": ["3.2", "2.10", "AB-1234/X"],
    "Visit https://example.com/a_b?x=1&y=2 or write to help@example.com.": [
        "https://example.com/a_b?x=1&y=2",
        "help@example.com",
    ],
    "Hello {name}, you have %d new messages in %(folder)s.": ["{name}", "%d", "%(folder)s", "neu"],
    "Thank you 👍🏽 for the house 👨‍👩‍👧 and the garden 🎉": ["👍🏽", "👨‍👩‍👧", "🎉", "Haus"],
    "Łukasz from Łódź says привет and 你好 to the children.": ["Łukasz", "Łódź", "привет", "你好", "Kinder"],
    "The room has 25 m² and ½ of it belongs to Acme™.": ["25 m²", "½", "Acme™"],
    r"Copy my_file_name to C:\Users\me\notes.txt today.": ["my_file_name", r"C:\Users\me\notes.txt"],
    "The house is small. The garden is large. The dog sleeps. The water is cold.": ["Haus", "Garten", "Hund", "Wasser"],
    "DO NOT OPEN THE DOOR WHILE THE MOTOR IS RUNNING AT 5 kW.": ["TÜR", "NICHT", "5 kW"],
    "• (a) The water is cold.": ["• (a) ", "Wasser"],
    "The game was released in 1998.[1]": ["1998", ".[1]"],
    "The patients¹ were tired, and the doctors² were glad.": ["Patienten¹ ", "Ärzte² "],
    "The line carries 100 Mbit/s at 2.5 bar.": ["100 Mbit/s", "2,5 bar"],
    "The house ............... 12": ["Haus ............... 12"],
    "I, __________, have a house.": ["__________", "Haus"],
    "<ul><li>The house</li><li>The <b>red</b> door</li></ul>": [
        "<ul><li>",
        "Haus</li><li>",
        "<b>rote</b> Tür</li></ul>",
    ],
    "{n, plural, =0 {no house} other {{n} houses}}": ["{n, plural, =0 {", "Haus} other {{n} Häuser}}"],
    "The house|The garden | The door": ["Haus|", "Garten | ", "Tür"],
    "The house is small\nand the garden is large.\n": ["\nund ", "Garten", ".\n"],
    "See page\u00a012 of the book.": ["Seite\u00a012"],
    "The house:       12.50       The garden": ["Haus:       12,50       ", "Garten"],
    "Open the &house": ["&Haus"],
    "  The house is small. ": ["  D", "Haus", ". "],
}


def test_nothing_is_dropped_or_changed(drafts):
    for (source, wanted), draft in zip(KEPT.items(), drafts(*map(Text, KEPT)), strict=True):
        assert [one for one in wanted if one not in draft.target.plain] == [], (source, draft)
        assert not [finding for finding in draft.findings if finding.is_error], (source, draft)


def test_on_a_machine_with_no_encoder_drafts_come_with_their_tags_reported(t5_drafts, monkeypatch):
    def offline(progress):
        raise DragomanError(verbatim("There is no network."))

    monkeypatch.setattr(aligner, "ensure_encoder", offline)
    plain, tagged = t5_drafts("The house is small.", "The <1>red</1> house has a garden.")
    assert ("Haus" in plain.target.plain, plain.risk, plain.flagged) == (True, None, False)
    assert (len(tagged.target.tags), tagged.flagged) == (2, True)


def test_words_in_capitals_are_translated_and_abbreviations_kept(drafts):
    clause, command = drafts("The SELLER shall deliver the GOODS to the BUYER.", "Press ENTER to start the USB test.")
    assert not re.search("(?i)seller|goods|buyer", clause.target.plain)
    assert re.search(r"\b[A-ZÄÖÜ]{4,}\b", clause.target.plain)
    assert "USB" in command.target.plain


def test_segments_without_words_need_no_model(t5_drafts):
    sources = ["1,234.56", "<1>12.5</1> %", "XR-200B", "4711-0815-02", "2024", "1.1", "1.2", "7.25", "—", "🎉"]
    found = t5_drafts(*sources, models=("no/such-model",))
    targets = ["1.234,56", "<1>12,5</1> %", "XR-200B", "4711-0815-02", "2024", "1.1", "1.2", "7,25", "—", "🎉"]
    assert [str(draft.target) for draft in found] == targets
    assert {draft.origin for draft in found} == {Origin.COPY}


def test_the_lines_of_a_string_are_translated_apart(drafts):
    (draft,) = drafts(tagged_string("The house\nThe garden\n\n  The door\n"))
    assert re.fullmatch(r"(\w+ )?Haus\n(\w+ )?Garten\n\n  (\w+ )?Tür\n", native_string(draft.target))


def test_measures_need_no_model(t5_drafts):
    found = t5_drafts("12.5 mm x 3.25 mm", "100 Mbit/s", "1,500 kg", "10x20", models=("no/such-model",))
    assert [draft.target.plain for draft in found] == ["12,5 mm x 3,25 mm", "100 Mbit/s", "1.500 kg", "10x20"]


def test_a_sentence_of_a_thousand_words_is_translated_to_its_end(t5_drafts):
    things = ["apples", "horses", "books", "houses", "chairs"]
    source = ", and ".join(f"the farmer sold {100 + at} {things[at % 5]} today" for at in range(143)) + "."
    (draft,) = t5_drafts(source)
    assert len(source.split()) >= 1000
    assert re.findall(r"\d+", draft.target.plain) == [str(100 + at) for at in range(143)]
    assert "farmer" not in draft.target.plain


def test_tags_stand_once_around_the_right_words(drafts):
    field, note = Tag(TagKind.CONTENT, 1, "page"), Tag(TagKind.ANCHOR, 2, "footnote")
    sources = [
        Text.parse("The <1>red</1> house has a <2>large garden</2>."),
        Text.parse("<1/><2>The water is cold.</2><3/>"),
        Text.of(["See page ", field, " for the price", note, " of the house."]),
        Text.of(["The house is small", Tag(TagKind.BREAK, 1, "line break"), "and the garden is large."]),
        Text("The <b>red</b> house has {1} doors."),
    ]
    found = [draft.target for draft in drafts(*sources)]
    assert re.fullmatch(r"\w+ <1>[Rr]ote</1> Haus [\w ]+ <2>\w+ Garten</2>\.", str(found[0]))
    assert re.fullmatch(r"<1/> ?<2>[\w ]*Wasser[\w ]*\.</2> ?<3/>", str(found[1]))
    assert re.search(r"Seite <1/>.*Preis<2/>", str(found[2]))
    assert re.search(r"klein,?<1/>und", str(found[3]))
    assert re.fullmatch(r"\w+ <b>[Rr]ote</b> Haus [\w ]+ \{1\} \w+\.", found[4].plain)
    for source, target in zip(sources, found, strict=True):
        assert sorted(map(str, source.tags)) == sorted(map(str, target.tags))
        assert is_well_nested(target)
