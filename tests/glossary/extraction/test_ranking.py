import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.glossary.extraction.candidates import find_candidates
from dragoman.glossary.extraction.corpus import Corpus, CorpusSegment, sampled
from dragoman.glossary.extraction.vocabulary import Lexicon
from dragoman.glossary.extraction.words import words_of
from tests.glossary.extraction.texts import SOURCES


def candidates(language, texts, **options):
    return find_candidates(Corpus(language, None, [CorpusSegment(text) for text in texts]), **options)


def terms(language, texts, **options):
    return [each.term for each in candidates(language, texts, **options)]


def test_phrases_come_whole_in_the_singular_and_without_their_parts():
    assert [(each.term, each.uses) for each in candidates("en-GB", SOURCES)] == [
        ("brake fluid", 4), ("spark plug", 3), ("gearbox", 3),
    ]  # fmt: skip


def test_an_example_points_at_its_term():
    examples = candidates("en", SOURCES)[1].examples
    assert [each.segment.source[slice(*each.source_span)] for each in examples] == ["spark plugs"] * 3


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "Open the sales order. Sales Orders. Print both sales orders.", ["sales order"]),
        ("en", "The valve is quickly removed. You can remove the valves, which are quickly removed.", ["valve"]),
        ("en", "See http://acme.com/gasket and %(gasket)s. See http://acme.com/gasket and %(gasket)s.", []),
        ("en", "People said that it was a good day. People said that it was a good year.", []),
        ("de", "Prüfen Sie die Bremsschläuche. Der Zustand des Bremsschlauchs ist gut.", ["Bremsschlauch"]),
        ("de", "Wir schützen die personenbezogenen Daten. Mit personenbezogenen Daten.", ["personenbezogene Daten"]),
        ("de", "Drehen Sie das thermostatische Ventil. Mit dem thermostatischen Ventil.", ["thermostatisches Ventil"]),
        ("de", "Ein neues Ventil. Mit dem externen Ablassventil. Am externen Ablassventil.", ["externes Ablassventil"]),
        ("de", "Prüfen Sie die Pumpe. Es liegt an der Pumpe.", ["Pumpe"]),
        ("de", "Prüfen Sie die Stütze. Es liegt an der Stütze.", ["Stütze"]),
        ("de", "Prüfen Sie die Ventile. Es sind zwei Ventile.", ["Ventil"]),
        ("de", "Mit thermischer Sicherung. Bei thermischer Sicherung.", ["thermische Sicherung"]),
        ("fr", "Ouvrez les pièces jointes. Il y a deux pièces jointes.", ["pièce jointe"]),
        ("fr", "Ouvrez les bases de données. Il lit dans les bases de données.", ["base de données"]),
        ("fr", "Videz les cuves thermiques. Il y a deux cuves thermiques.", ["cuve thermique"]),
        ("fr", "Refusez l'accès. Il perd l’accès.", ["accès"]),
        ("es", "Revise las válvulas de escape. Cambie la válvula de escape.", ["válvula de escape"]),
        ("it", "Controllare l'olio del motore. Cambiare l'olio del motore.", ["olio del motore"]),
        ("ru", "Откройте учетную запись. Это для учетной записи.", ["учетная запись"]),
        (
            "ja",
            "データベースサーバーを起動します。データベースサーバとデータベースサーバー。",
            ["データベースサーバー"],
        ),
        ("zh", "请重启数据库服务器。数据库服务器已经停止。", ["数据库服务器"]),
        ("ko", "데이터베이스 서버를 시작합니다. 데이터베이스 서버가 없습니다.", ["데이터베이스 서버"]),
        ("en", "Mount the file system. Check the file systems. It is a filesystem.", ["file system"]),
        ("be", "1 каталёг, каталёгу.", ["каталёг"]),
        ("en", "See aGVsbG8gdGhlcmUx. See aGVsbG8gdGhlcmUx.", []),
        ("eu", "Balbula, eta balbula.", ["balbula"]),
    ],
)
def test_terms_are_found_in_their_dictionary_form(language, text, expected):
    assert terms(language, text.replace(". ", ".\n").splitlines()) == expected


def test_a_repeated_footer_does_not_outrank_the_subject():
    ranked = terms("en", [*SOURCES, *["Acme Handbook"] * 6])
    assert ranked.index("brake fluid") < ranked.index("Acme Handbook")


def test_known_terms_make_room_for_others():
    notices = []
    assert terms("en", SOURCES, limit=1, is_known="brake fluid".__eq__, notify=notices.append) == ["spark plug"]
    assert notices == ["Terms that are in the glossary already, and are left out: 1"]


def test_terms_that_occur_once_are_found_on_request():
    assert "wrench" in set(terms("en", SOURCES, least_count=1)) - set(terms("en", SOURCES))


def test_a_huge_segment_gives_short_examples_and_is_not_aligned():
    corpus = Corpus("en", "de", [CorpusSegment("the valve spring and " * 1000, "die Ventilfeder und " * 1000)])
    first = find_candidates(corpus)[0]
    assert (first.term, first.translation) == ("valve spring", "")
    assert all(len(example.segment.source) <= 3000 for example in first.examples)


def test_a_sample_is_even_ordered_and_the_same_each_time():
    chosen, total = sampled(iter(range(10_000)), 100)
    assert (len(chosen), total) == (100, 10_000)
    assert chosen == sorted(chosen) == sampled(range(10_000), 100)[0]
    assert 30 < sum(each < 5000 for each in chosen) < 70


@given(
    st.sampled_from(["en", "de", "fr", "ru", "ja", "zh", "ko"]), st.text("aAsé-'. 1_数据ーサのを서를ßИй\n", max_size=25)
)
def test_any_text_is_cut_into_its_own_words(language, text):
    words = words_of(text, Lexicon(language, [text]))
    assert all(text[word.start : word.end] == word.text or "\ufffc" in word.text for word in words)
    assert all(each.term.strip() for each in candidates(language, [text, text]))
