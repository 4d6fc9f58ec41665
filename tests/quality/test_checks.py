import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.glossary.concepts import Concept, Term
from dragoman.glossary.matching import Terminology
from dragoman.glossary.store import create_glossary, save_concept
from dragoman.library.database import Library
from dragoman.quality.checker import Checker
from dragoman.quality.checks import CHECKS, CheckScope
from dragoman.quality.consistency import ComparedSegment, inconsistencies
from dragoman.text.tagged import Tag, TagKind, Text
from tests.support import ROOT


def findings(source, target, languages="de", max_length=None, thorough=False, **options):
    source, target = (text if isinstance(text, Text) else Text.parse(text) for text in (source, target))
    with Checker(*["en", *languages.split()][-2:], **options) as checker:
        return checker.check(source, target, max_length, thorough=thorough)


def found(*arguments, **options):
    return {f"{finding.check} {finding.severity}" for finding in findings(*arguments, **options)}


def table(rows):
    return [tuple(cell.strip() for cell in row.split(" | ")) for row in rows.strip().splitlines()]


RIGHT = """
de | It weighs 1,500.5 kg. | Es wiegt 1.500,5 kg.
fr | It weighs 1,500 kg. | Il pèse 1500 kg.
de | The dose is .5 mg. | Die Dosis ist 0,5 mg.
fr | Total 3.344,61 | Total 3 344,61
de | See section 3.2. | Siehe Abschnitt 3.2.
de | He has 3 dogs. | Er hat drei Hunde.
de | He has three dogs. | Er hat 3 Hunde.
de | Copy 1 file. | Eine Datei kopieren.
de | A 3-year plan | Ein dreijähriger Plan
de | It has 250 pages. | Es hat zweihundertfünfzig Seiten.
de | It takes 1.5 hours. | Es dauert anderthalb Stunden.
fr | She is 97 years old. | Elle a quatre-vingt-dix-sept ans.
fr | It costs 5 million euros. | Cela coûte cinq millions d’euros.
es | There are 35 seats. | Hay treinta y cinco plazas.
ar | He is 34 years old. | هو في الرابعة والثلاثين من عمره.
zh | There are 34 seats. | 有三十四个座位。
de en | Er hat 120 Bücher. | He has one hundred and twenty books.
de | We open at 5:00 p.m. | Wir öffnen um 17 Uhr.
de | We open at 5:30 p.m. | Wir öffnen um 17.30 Uhr.
de | It began on 2024-03-04. | Es begann am 4.3.2024.
de | It began on 03/04/2024. | Es begann am 4. März 2024.
zh | It began on March 4, 2024. | 它始于2024年3月4日。
de | It was in the 1980s. | Es war in den 80ern.
fr | In the 19th century | Au XIXe siècle
de | It costs 3 billion dollars. | Es kostet 3 Milliarden Dollar.
es | It costs 3 billion dollars. | Cuesta 3000 millones de dólares.
cs | It costs 5 million crowns. | Stojí to 5 mil. korun.
de | It costs $5m today. | Es kostet heute 5 Mio. $.
zh | It costs 125 million dollars. | 耗资1.25亿美元。
ja | About 12,500 people came. | 約1万2500人が来た。
de | The wall is 20 feet high. | Die Mauer ist sechs Meter hoch.
de | Heat it to 350 °F. | Auf 175 °C erhitzen.
de | Store it at -20 °C. | Bei minus 20 °C lagern.
de | Put 5 mg in 5 ml. | In 5 ml 5 mg geben.
de | 12.5 mm x 3.25 mm | 12,5 mm x 3,25 mm
de | Copy %s to %d now. | Jetzt nach %2$d kopieren: %1$s.
ja | See https://example.com/a for more. | 詳細はhttps://example.com/aを参照してください。
de | No, no, no, no, no. | Nein, nein, nein, nein, nein.
ja | No, no, no, no, no. | 違う、違う、違う、違う、違う。
de | Microsoft Office | Microsoft Office
ru | The European Space Agency | Agence Spatiale Européenne
de | Those who know the rule | Die, die die Regel kennen
de | a) Press it (twice). | a) Drücken Sie es (zweimal).
de | See Article 9(3). | Siehe Artikel 9 Absatz 3.
de | He said "yes". | Er sagte „ja“.
fr | Did he say "yes"? | A-t-il dit «\u00a0oui\u00a0»\u202f?
fr-CA | Is it here? | Est-ce ici?
de | Cups, plates and so on | Tassen, Teller usw.
de | Made by Kettlux Inc. | Hergestellt von Kettlux
de | Name: {name} | {name} ist der Name
el | Is it here? | Είναι εδώ;
ja | Is it here? | ここにありますか。
th | The house is small. | บ้านหลังนี้เล็ก
sr | The house is very small. | Kuća je veoma mala.
"""

WRONG = """
numbers error | de | It weighs 1,500 kg. | Es wiegt 1,500 kg.
numbers error | de | It weighs 15 kg. | Es wiegt 51 kg.
numbers error | de | The dose is .5 mg. | Die Dosis ist 5 mg.
numbers error | de | He has 3 dogs. | Er hat dreizehn Hunde.
numbers error | de | He made 8 cakes. | Er machte Kuchen.
numbers error | de | Take 1 pill with a drink. | 2 Pillen mit einem Getränk nehmen.
numbers error | de | Two men have 2 dogs. | Zwei Männer haben Hunde.
numbers error | zh | There are 3 seats. | 有三十个座位。
numbers error | de | See section 3.2. | Siehe Abschnitt 2.3.
numbers error | de | Install version 1.2.3. | Version 1.3.2 installieren.
numbers error | de | It costs 3 billion dollars. | Es kostet 3 Billionen Dollar.
numbers error | de | It costs 3 million dollars. | Es kostet 3 Milliarden Dollar.
numbers error | de | It costs 3 million dollars. | Es kostet 3 Dollar.
numbers error | de | Store it at -20 °C. | Bei 20 °C lagern.
numbers error | de | Take 5 mg a day. | Täglich 5 g nehmen.
numbers error | de | It costs $20. | Es kostet 20 €.
numbers error | de | It is 20 miles away. | Es ist 20 km entfernt.
numbers error | de | It is 20 miles away. | Es ist 50 km entfernt.
numbers warning | de | He has three dogs. | Er hat vier Hunde.
numbers warning | de | It weighs 1,500.5 kg. | Es wiegt 1,500.5 kg.
tags error | de | Press <1>Save</1>. | Drücken Sie Speichern.
tags error | de | Press <1/>. | Drücken Sie <1/><2/>.
tags error | de | <1>Press <2>it</2></1>. | <1>Drücken <2>Sie</1></2>.
tags warning | de | Press <1>Save</1>. | Drücken Sie <1></1>Speichern.
placeholders error | de | Hello {name}! | Hallo {Name}!
placeholders error | de | Copy %s to %d. | Nach %d kopieren: %s.
placeholders error | de | See https://example.com/a. | Siehe https://example.com/a2.
placeholders error | de | Press <b>Save</b>. | Drücken Sie Speichern.
codes warning | de | Order XR-200B now. | Jetzt XR-200C bestellen.
empty error | de | The house is small. | .
untranslated error | de | The house is small. | The house is small.
script error | ru | The house is small. | Das Haus ist klein.
script warning | zh-TW | This is a question. | 这是一个问题。
repetition error | de | The house is small. | Das Haus ist ist ist ist klein.
length error | de | The borrower shall repay the loan to the lender before the end of the year. | Der Kredit.
brackets warning | de | Press it (twice). | Drücken Sie es (zweimal.
brackets warning | de | Press it (twice). | Drücken Sie es.
quotes warning | de | He said "yes". | Er sagte „ja.
quotes note | de | He said "yes". | Er sagte “ja”.
spacing warning | de | It is small. | Es ist  klein.
spacing warning | de | It is small, too. | Es ist klein , auch.
spacing warning | fr en | Est-ce ici ? | Is it here ?
spacing note | fr | Is it here? | Est-ce ici?
punctuation warning | de | It is small. | Es ist klein
punctuation warning | de | Is it small? | Ist es klein.
punctuation warning | es | Is it small? | Es pequeño?
punctuation note | zh | Yes, it is. | 是的,没错。
doubled warning | de | It is small. | Es ist ist klein.
variant warning | pt-BR | Save the file. | Guarde o ficheiro.
"""


@pytest.mark.parametrize(("languages", "source", "target"), table(RIGHT))
def test_a_right_translation_raises_nothing(languages, source, target):
    assert findings(source, target, languages) == []


@pytest.mark.parametrize(("expected", "languages", "source", "target"), table(WRONG))
def test_a_fault_is_found_by_its_own_check_alone(expected, languages, source, target):
    names = found(source, target, languages)
    assert expected in names
    assert {name.split()[0] for name in names} == {expected.split()[0]}


def test_the_brief_and_the_files_limit():
    assert found("Can you go?", "Können Sie gehen?", formality="informal") == {"formality warning"}
    assert found("She can go.", "Sie kann gehen.", formality="informal") == set()
    assert [finding.target_span for finding in findings("Save", "Speichern", max_length=6)] == [(6, 9)]


def test_a_plural_form_may_do_without_its_count():
    texts = Text("%s has %d file"), Text("%s hat eine Datei")
    severities = [[it.severity for it in Checker("en", "de").check(*texts, key=key)] for key in ("", "files[0]")]
    assert severities == [["error"], ["warning"]]


def test_tags_keep_numbers_and_words_apart_and_spans_still_hold():
    line = Tag(TagKind.BREAK, 1)
    (_, added) = findings(Text.of(["Row 5", line, "10 boxes"]), Text.of(["Reihe 5", line, "11 Kisten"]))
    assert (added.message, added.target_span) == ("The number 11 is not in the source", (7, 9))
    raised = [Tag(TagKind.OPEN, 1, "superscript"), "12", Tag(TagKind.CLOSE, 1, "superscript")]
    assert findings(Text.of(["It was in 1998.", *raised]), Text.of(["1998 war es so.", *raised])) == []


def test_another_language_is_found_only_by_a_thorough_check():
    source = "The committee will meet again next week to discuss the results of the inquiry."
    french = "Le comité se réunira de nouveau la semaine prochaine pour discuter des résultats de l’enquête."
    assert found(source, french) == set()
    assert found(source, french, thorough=True) == {"language error"}
    assert found(source, french, "fr", thorough=True) == set()


def test_terms_and_their_spelling(french):
    with Library() as library:
        glossary = create_glossary(library, "kettles").id
        save_concept(library, glossary, Concept((Term("descaler", "en"), Term("détartrant", "fr"))))
        options = {"terminology": Terminology(library, [glossary], "en", "fr"), "thorough": True}
        (typo,) = findings("The descaler is on the table.", "Le détartrant est sur la tabel.", "fr", **options)
        assert (typo.check, typo.target_span) == ("spelling", (25, 30))
        assert found("The descaler is hot.", "La table est chaude.", "fr", **options) == {"terms error"}
        assert found("The descaler and the descaler", "Le détartrant et la table", "fr", **options) == {"terms note"}


def test_inconsistency_in_both_directions():
    rows = [
        ("Close the lid.", "Deckel schließen."),
        ("Close  the lid.", "Den Deckel schließen."),
        ("Open the lid.", "Deckel schließen."),
        ("Fill it.", "Füllen."),
        ("fill it", "Füllen."),
        ("Fill it.", ""),
        ("%d files", "%d pliki", "files[1]"),
        ("%d files", "%d plików", "files[2]"),
    ]
    result = inconsistencies(ComparedSegment(number, *row) for number, row in enumerate(rows))
    assert {number: [finding.message for finding in own] for number, own in result.items()} == {
        0: [
            "The same source is also translated as 'Den Deckel schließen.'",
            "The same translation also stands for 'Open the lid.'",
        ],
        1: ["The same source is also translated as 'Deckel schließen.'"],
        2: ["The same translation also stands for 'Close the lid.'"],
    }


PIECES = [
    *'0 1 12 2024 ٣ . , : - ( ) " « ? % $ 万 三 %s <1> </1> <2/> drei two million feet p.m. a é'.split(),
    " ",
    "\n",
]
texts = st.lists(st.sampled_from(PIECES), max_size=14).map("".join).map(Text.parse)


@given(texts, texts, st.sampled_from(["de", "fr", "es", "zh", "ar", "th", "ko", "de en", "ja en", "gsw"]))
def test_spans_lie_within_the_texts(source, target, languages):
    for finding in findings(source, target, languages, max_length=3):
        for span, text in (finding.source_span, source), (finding.target_span, target):
            assert span is None or 0 <= span[0] <= span[1] <= len(text.plain)


def test_every_check_is_documented():
    page = (ROOT / "docs/reference/checks.md").read_text(encoding="utf-8")
    missing = [rule.name for rule in CHECKS if rule.scope is not CheckScope.MODEL and f"| `{rule.name}` |" not in page]
    assert missing == [], "Give each a row in docs/reference/checks.md"
