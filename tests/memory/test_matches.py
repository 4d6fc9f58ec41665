import unicodedata

import pytest

from dragoman.memory.internal import internal_matches
from dragoman.memory.score import differences, similarity
from dragoman.memory.search import Memories
from dragoman.text.tagged import Tag, TagKind, Text
from tests.memory.helpers import Bench, remember, shown


@pytest.mark.parametrize(
    ("one", "other", "language", "score"),
    [
        ("Open the red valve.", "Open the red valve.", "en", 100),
        ("Open the red valve.", "Open the blue valve.", "en", 75),
        ("Open the red valve.", "Open the big red valve.", "en", 80),
        ("Open the red valve.", "open the red valve.", "en", 99),
        ("Open the red valve.", "Open the red valve!", "en", 99),
        ("Open the red valve.", "Open the red valve. ", "en", 99),
        ("Open the red valve.", "Open the\u00a0red valve.", "en", 99),
        ("Open the red valve.", "Open the <1>red</1> valve.", "en", 99),
        ("Open the <1>red</1> valve.", "Open the red <1>valve</1>.", "en", 99),
        ("Open the <1>red</1> valve.", "Open the <7>red</7> valve.", "en", 100),
        ("Open the red valve.", "OPEN THE <1>RED</1> VALVE", "en", 97),
        ("Open valve 3.", "Open valve 1,200.", "en", 99),
        ("Take vitamin B6 daily", "Take vitamin B12 daily", "en", 75),
        ("You may take 2", "You march take 2", "en", 75),
        ("Größe ändern", unicodedata.normalize("NFD", "Größe ändern"), "de", 100),
        ("赤い弁を開けます。", "青い弁を開けます。", "ja", 87),
        ("请打开红色阀门", "请打开蓝色阀门", "zh", 85),
        ("เปิดประตู", "ปิดประตู", "th", 85),
        ("लाल वाल्व खोलें अभी", "नीला वाल्व खोलें अभी", "hi", 75),
        ("***", "***", "en", 100),
        ("***", "---", "en", 0),
    ],
)
def test_score(one, other, language, score):
    assert similarity(Text.parse(one), Text.parse(other), language) == score
    assert similarity(Text.parse(other), Text.parse(one), language) == score


def test_context_decides_between_translations(bench):
    bench.add("Open", "Öffnen", before="File", after="Save")
    bench.add("Open", "Offen", before="Status", after="")
    assert shown(bench.search("Open", before="File", after="Save")) == [
        (101, "Öffnen", "context"),
        (99, "Offen", "conflict"),
    ]
    assert shown(bench.search("Open", before="File", after="Quit")) == [
        (99, "Offen", "conflict"),
        (99, "Öffnen", "conflict"),
    ]


def test_a_key_is_context(bench):
    bench.add("Open", "Öffnen", key="menu.open", before="a", after="b")
    assert bench.search("Open", key="menu.open", before="c", after="d")[0].score == 101
    assert bench.search("Open", key="state.open", before="a", after="b")[0].score == 100


def test_variants_and_the_reverse_direction_score_below_100(bench):
    bench.add("The lift is full.", "Der Aufzug ist voll.", ("en-GB", "de-DE"))
    assert shown(bench.search("The lift is full.")) == [(100, "Der Aufzug ist voll.")]
    assert shown(bench.search("The lift is full.", ("en-US", "de-AT"))) == [(99, "Der Aufzug ist voll.", "variant")]
    assert shown(bench.search("Der Aufzug ist voll.", ("de", "en"))) == [(99, "The lift is full.", "reverse")]
    assert bench.search("The lift is full.", ("en", "fr")) == []


def test_another_script_is_no_variant(bench):
    bench.add("Network", "网络", ("en", "zh-CN"))
    assert bench.search("Network", ("en", "zh-TW")) == []


def test_a_memory_between_two_variants_is_not_read_backwards(bench):
    bench.add("Pick a color", "Pick a colour", ("en-US", "en-GB"))
    assert shown(bench.search("Pick a color", ("en-US", "en-GB"), minimum=50)) == [(100, "Pick a colour")]


def test_a_penalised_memory_does_not_dispute_a_trusted_one(bench):
    other = Bench(bench.library, bench.folder, "aligned")
    bench.add("Stop the pump.", "Pumpe anhalten.")
    other.add("Stop the pump.", "Pumpe stoppen.")
    matches = Memories(bench.library, [(other.id, 5), (bench.id, 0)], "en", "de").search(Text("Stop the pump."))
    assert [(match.score, match.memory) for match in matches] == [(100, "client"), (94, "aligned")]


@pytest.mark.parametrize(
    ("language", "source", "target", "query", "fitted"),
    [
        ("de", "It weighs 2.5 kg.", "Es wiegt 2,5 kg.", "It weighs 1,200.75 kg.", "Es wiegt 1.200,75 kg."),
        ("fr", "It costs 5 euros.", "Il coûte 5 euros.", "It costs 1,200 euros.", "Il coûte 1\u00a0200 euros."),
        ("de", "See section 4.2.", "Siehe Abschnitt 4.2.", "See section 7.10.", "Siehe Abschnitt 7.10."),
        ("ja", "Page 3 of 10", "10ページ中3ページ", "Page 10 of 12", "12ページ中10ページ"),
        ("de", "Due on March 5, 2024.", "Fällig am 5. März 2024.", "Due on May 21, 2025.", "Fällig am 21. Mai 2025."),
        ("de", "Due on March 5, 2024.", "Fällig am 05.03.2024.", "Due on June 1, 2025.", "Fällig am 01.06.2025."),
        ("de", "Due on 03/04/2024.", "Fällig am 04.03.2024.", "Due on 11/12/2025.", "Fällig am 12.11.2025."),
        ("de", "Due on 03/04/2024.", "Fällig am 03.04.2024.", "Due on 11/12/2025.", "Fällig am 11.12.2025."),
        ("fr", "Due on 2024-03-01.", "Dû le 1er mars 2024.", "Due on 2025-08-02.", "Dû le 2 août 2025."),
        ("fr", "Due on 2024-03-05.", "Dû le 5 mars 2024.", "Due on 2025-08-01.", "Dû le 1er août 2025."),
        ("ru", "Due on 5 March 2024.", "Срок 5 марта 2024 г.", "Due on 7 May 2025.", "Срок 7 мая 2025 г."),
        ("zh", "Due on 5 March 2024.", "2024年3月5日到期。", "Due on 17 May 2025.", "2025年5月17日到期。"),
        ("de", "Hello {name}!", "Hallo {name}!", "Hello {user}!", "Hallo {user}!"),
        ("de", "Copy %s to %d", "Nach %d %s kopieren", "Copy %1$s to %u", "Nach %u %1$s kopieren"),
        ("de", "See https://a.org/x.", "Siehe https://a.org/x.", "See https://b.eu.", "Siehe https://b.eu."),
        ("de", "Wait <1>5</1> days", "<1>5</1> Tage warten", "Wait <1>14</1> days", "<1>14</1> Tage warten"),
    ],
)
def test_values_are_substituted(bench, language, source, target, query, fitted):
    bench.add(source, target, ("en", language))
    (match,) = bench.search(query, ("en", language))
    assert shown([match]) == [(99, fitted, "substituted")]
    assert match.reusable
    assert str(match.stored_target) == target


@pytest.mark.parametrize(
    ("source", "target", "query"),
    [
        ("Take 2 tablets.", "Zwei Tabletten nehmen.", "Take 3 tablets."),
        ("Drive 5 miles.", "Fahren Sie 8 km.", "Drive 8 miles."),
        ("Page 2 of 2", "Seite 2 von 2", "Page 1 of 2"),
        ("Take 2 tablets twice.", "2 Tabletten 2 Mal nehmen.", "Take 3 tablets twice."),
        ("Open at 3:00 pm.", "Geöffnet um 15:00 Uhr.", "Open at 4:00 pm."),
        ("Open at 10:30 pm.", "Geöffnet um 22.30 Uhr.", "Open at 10:45 pm."),
        ("Open at 12:30 pm.", "Geöffnet um 12:30 Uhr.", "Open at 1:30 pm."),
        ("Open at 9 am.", "Geöffnet um 9 Uhr.", "Open at 12 am."),
        ("Keep 10 ft away.", "3 m (10 ft) Abstand halten.", "Keep 20 ft away."),
        ("Up to 100 °F", "Bis 100 °F bzw. 38 °C", "Up to 120 °F"),
    ],
)
def test_a_value_in_doubt_is_left_and_labelled(bench, source, target, query):
    bench.add(source, target)
    (match,) = bench.search(query)
    assert shown([match]) == [(95, target, "values differ")]
    assert not match.reusable


def test_each_value_that_is_left_lowers_the_score(bench):
    bench.add("5.06 2.41 2.11", "Nieren Leber Blase")
    assert bench.search("38.6 2.41 549")[0].score == 90


def test_a_number_that_changes_the_grammar_needs_a_look(bench):
    bench.add("Delete 2 files", "Удалить 2 файла", ("en", "ru"))
    assert bench.search("Delete 3 files", ("en", "ru"))[0].reusable
    assert not bench.search("Delete 5 files", ("en", "ru"))[0].reusable


@pytest.mark.parametrize(
    ("source", "target", "query", "language"),
    [
        ("A 1-year warranty applies.", "Es gilt 1 Jahr Garantie.", "A 3-year warranty applies.", "de"),
        ("Delete 1 file(s).", "1 Datei löschen.", "Delete 5 file(s).", "de"),
        ("Due in March 2024.", "À payer au mois de mars 2024.", "Due in April 2024.", "fr"),
        ("Go to 3.", "3'e gidin.", "Go to 6.", "tr"),
        ("Select 1.", "1을 선택하세요.", "Select 2.", "ko"),
    ],
)
def test_a_value_that_changes_the_words_beside_it_is_not_reused(bench, source, target, query, language):
    bench.add(source, target, ("en", language))
    assert not bench.search(query, ("en", language))[0].reusable


def test_an_old_line_break_is_not_carried_over(bench):
    bench.add("Close the\ndoor.", "Schließen Sie\ndie Tür.")
    assert str(bench.search("Close the door.")[0].target) == "Schließen Sie die Tür."


def test_codes_are_substituted_but_count_as_words(bench):
    bench.add("Fit the XR-200B as shown in setup.pdf today", "XR-200B heute wie in setup.pdf einbauen")
    (match,) = bench.search("Fit the XS-300B as shown in setup.pdf today")
    assert (match.score, str(match.target)) == (90, "XS-300B heute wie in setup.pdf einbauen")
    assert match.labels == ("substituted",)
    assert match.reusable


def test_a_fuzzy_match_takes_the_numbers_but_is_not_reusable(bench):
    bench.add("Tighten the screw to 5 Nm.", "Schraube mit 5 Nm anziehen.")
    (match,) = bench.search("Tighten the nut to 7.5 Nm.")
    assert (match.score, str(match.target), match.reusable) == (83, "Schraube mit 7,5 Nm anziehen.", False)


def test_the_querys_own_tags_replace_the_stored_ones(bench):
    bench.add("The <1>black</1> <2>cat</2>", "Le <2>chat</2> <1>noir</1>")
    like = Text("", tuple(Tag(kind, 5, "link") for kind in (TagKind.OPEN, TagKind.CLOSE)))
    (match,) = bench.memories().search(Text.parse("The <5>black</5> <6>cat</6>", like))
    assert shown([match]) == [(100, "Le <6>chat</6> <5>noir</5>")]
    assert [tag.label for tag in match.target.tags] == ["", "", "link", "link"]


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("The black cat", "Le chat noir"),
        ("The black <1>cat</1>", "Le <1>chat</1> noir"),
        ("The <1>black</1> cat", "Le chat noir"),
    ],
)
def test_tags_that_the_entry_cannot_place_are_left_to_alignment(bench, source, target):
    bench.add(source, target)
    (match,) = bench.search("The <1>black</1> cat")
    assert shown([match]) == [(99, "Le chat noir", "tags")]
    assert match.needs_tags
    assert match.reusable


def test_a_dropped_break_leaves_a_space(bench):
    like = Text("", (Tag(TagKind.BREAK, 1),))
    source, target = Text.parse("Main<1/>switch", like), Text.parse("Der<1/>Schalter", like)
    remember(bench.library, bench.id, source, target, "en", "de")
    assert shown(bench.search("Main switch")) == [(99, "Der Schalter", "tags")]


def test_outer_spaces_follow_the_query(bench):
    bench.add("Name: ", "Bezeichnung: ")
    assert shown(bench.search("Name:")) == [(99, "Bezeichnung:", "punctuation")]


def test_differences_are_whole_words():
    stored, query = "Open the big red valve.", "Open the small blue valve now!"
    changes = [(stored[a:b], query[c:d]) for a, b, c, d in differences(stored, query)]
    assert changes == [("big red", "small blue"), (".", " now!")]


def test_internal_matches_look_only_backwards():
    sources = [
        "Open the red valve.",
        "Close the door.",
        "Open the blue valve.",
        "Close the door.",
        "Open the red valve",
    ]
    assert internal_matches(list(map(Text, sources)), "en", 75) == [False, False, True, True, True]
    assert internal_matches([], "en", 75) == []


def test_concordance_on_either_side(bench):
    bench.add("Replace the toner cartridge on 5 March.", "Die Tonerkartusche am 5. März ersetzen.")
    bench.add("Toner <1>cartridge</1>", "Tonerkartusche")
    bench.add("A cartridge of toner, error 404", "Eine Kartusche Toner, Fehler 404")
    memories = bench.memories()
    found = memories.concordance("TONER cartridge")
    assert [(each.source.plain[slice(*each.spans()[0])], each.memory) for each in found] == [
        ("Toner cartridge", "client"),
        ("toner cartridge", "client"),
    ]
    counts = {"kartusche": 1, "*kartusche": 3, "märz": 1, "Fehler 404": 1, "Fehler 500": 0, "...": 0, "*": 0}
    assert {phrase: len(memories.concordance(phrase, in_target=True)) for phrase in counts} == counts
    assert memories.concordance("ton*he", in_target=True)[0].spans() == [(4, 18)]
    assert len(bench.memories(("de", "en")).concordance("Tonerkartusche")) == 2


def test_tags_alone_are_no_translation(bench):
    bench.add("Close the door.<1/>", "<1/>")
    assert bench.search("Close the door.<1/>") == []
