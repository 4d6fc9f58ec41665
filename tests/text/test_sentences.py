import json
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.text.sentences import sentence_starts, split
from dragoman.text.spans import Spans
from dragoman.text.tagged import Tag, TagKind, Text
from dragoman_models.languages import parse_language
from tests.support import SHARED, needs_shared
from tests.text.strategies import PIECES, appearance, units

# A bar marks the start of each later sentence.
CASES = {
    "en": [
        "Really?! |Émile said so. |Über-fans agreed.",
        "Ask Ms. Okafor, e.g. The Times did. |See Fig. 3 and No. 7. |He said no. |Peter left.",
        "It costs 5 ms. |Nobody minds. |Open the App. |Peter did.",
        'He said "Stop." |"Why?" she asked. |"It is late. |We must go."',
        "J. R. R. Tolkien lived in the U.K. |He wrote of Acme Inc. Holdings.",
        "The fee (see Annex. It has rates.) is due. |(It rises. |It never falls.)",
        "1.2. Scope of the Act. |Members comply.",
        "1. This is subject to paragraph 2. |The rest is not.",
        "Tighten to 7.5 Nm. |Replace the cover. |Use 230 V. |Check for 50 Hz. |Later, in 1990 A. Miller left.",
        "a) Flour |b) Sugar",
        "It is proven.[12] |Nobody doubts it.³ |Great! 😀 |iPhones sell. |%s is ready.",
        "Open config.Settings or www.example.com. |DR. SMITH AGREES.",
        "Wait... |What? ... !!!",
        "A sentence about\nLondon, broken twice\nover.",
        "Our history\n|The firm began in 1901.",
        "Acme Ltd\n|12 High Street\n|Leeds",
        "Annual Report of the\nEuropean Commission",
        "You need:\n|- flour\n|- sugar",
        "One paragraph\n\n|and another",
    ],
    "de-AT": [
        "Am 3. Oktober kam z. B. Dr. Abel, ca. 5 Min. später. |Er ging am 24. 12. 2025.",
        "Das steht in Abs. 2 bzw. Nr. 4 der Hauptstr. 5. |Dann sagte er: „Gut.“ |»Ja.« |Das ist Max. |Er lacht.",
    ],
    "fr": ["M. Durand a dit : « C’est fini. » |« Vraiment ? » demanda-t-elle. |Voir l’art. 5 p. 3. |À demain !"],
    "es": ["La Sra. Ruiz vive en EE. UU. desde 2001. |¿Y tú? |¡Aquí!"],
    "ru": ["А. С. Пушкин жил на ул. Мойке, т. е. В Петербурге, до 1837 г. |Он писал. |«Что?» — спросил он."],
    "ja": [
        "「えっ……そうなの？　知らなかった……！」と彼は言った。|「行こう。」|彼女は３．５キロ歩いた。",
        "それは……たぶん……違う。|本当!?|うん。",
    ],
    "zh-Hant": ['他說：“好。”|“走吧！”|他說："行。"|"是的。"|3個人走了。'],
    "ko": ["네. |알겠습니다."],
    "ar": ["قال د. أحمد ذلك. |هل أنت متأكد؟ |نعم."],
    "hi": ["डॉ. शर्मा आए। |वे बैठे।"],
    "el": ["Πού είσαι; |Εδώ."],
    "ka": ["ეს სახლია. |ის დიდია."],
    "th": ["วันนี้อากาศดีมากและท้องฟ้าแจ่มใสตลอดทั้งวัน |พวกเราจึงออกไปเดินเล่นที่สวนสาธารณะใกล้บ้าน ด้วยกัน"],
}


def sentences(plain, language):
    return [plain[start:end] for start, end in pairwise([0, *sentence_starts(plain, language), len(plain)])]


@pytest.mark.parametrize(("language", "marked"), [(language, case) for language in CASES for case in CASES[language]])
def test_sentences_begin_at_the_bars(language, marked):
    assert "|".join(sentences(marked.replace("|", ""), language)) == marked


KINDS = Text(
    "",
    (
        Tag(TagKind.BREAK, 5, "tab"),
        Tag(TagKind.BREAK, 6, "line break"),
        Tag(TagKind.ANCHOR, 7, "footnote"),
        Tag(TagKind.CONTENT, 8, "field"),
    ),
)


@pytest.mark.parametrize(
    ("source", "segments"),
    [
        ("<1>One. Two</1> three.", ["One.", "<1>Two</1> three."]),
        ("It <1>ends. Now</1> go.", ["It <1>ends.</1>", "<1>Now</1> go."]),
        ("A <2>link. It</2> stays. Whole.", ["A <1>link. It</1> stays.", "Whole."]),
        ("<2>One. Two.</2>", ["One.", "Two."]),
        ("A note<7/> Inside. Ends.<7/> Next.", ["A note<1/> Inside.", "Ends.", "Next."]),
        ("See Mr.<7/> Hall. Now.", ["See Mr.<1/> Hall.", "Now."]),
        ("Done. <8/> is ready.", ["Done.", "<1/> is ready."]),
        ("See Fig. <8/>. It fits.", ["See Fig. <1/>.", "It fits."]),
        ("1.2<5/>Safety<5/>14", ["1.2", "Safety", "14"]),
        ("The tenant shall<5/>pay. Now.", ["The tenant shall<1/>pay.", "Now."]),
        ("A line that<6/>goes on.<6/>Another.", ["A line that<1/>goes on.", "Another."]),
    ],
)
def test_tags_at_and_across_sentence_ends(source, segments):
    spans = Spans(Text.parse(source, KINDS), {1})
    assert [str(spans.segment(span)) for span in split(spans, "en")] == segments


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40), st.sampled_from(list(CASES)))
def test_no_sentence_is_empty_or_begins_with_a_space(pieces, language):
    _, *later = sentences("".join(pieces), language)
    assert all(sentence[:1].strip() for sentence in later)


@given(units(), st.sampled_from(list(CASES)))
def test_splitting_loses_no_character_and_no_tag(unit, language):
    text, divisible = unit
    spans = Spans(text, divisible)
    result = spans.assemble({span: spans.segment(span) for span in split(spans, language)})
    assert appearance(result, divisible) == appearance(text, divisible)


@needs_shared
def test_the_golden_rules_of_pragmatic_segmenter():
    rules = json.loads((SHARED / "files/segmentation/pragmatic_golden_rules.json").read_bytes())
    passed = [
        rule
        for rule in rules
        if [each.strip() for each in sentences(rule["text"], parse_language(rule["language"]))] == rule["sentences"]
    ]
    english = [[rule for rule in each if rule["language"] == "English"] for each in (passed, rules)]
    assert len(passed) / len(rules) >= 0.90
    assert len(english[0]) / len(english[1]) >= 0.95
