"""What needs no model: following a suggestion, taking a word, recalling, and finding the sentence in hand."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.assistance.completion import sentence_being_typed
from dragoman.assistance.known_wording import KnownWording
from dragoman.assistance.suggestions import Completion, InlineSuggestion, first_word, rest_of
from dragoman.pipeline.sentences.pieces import pieces_of
from dragoman.text.spans import Spans
from dragoman.text.tagged import Text

T = Text.parse


@pytest.mark.parametrize(
    ("rest", "word"),
    [
        ("ung der Datei", "ung "),
        (" der Datei", " der "),
        ("Datei, die", "Datei"),
        (", die fehlt", ", "),
        ("<1>Speichern</1> unter", "<1>Speichern</1> "),
        ("„Hallo“ sagen", "„Hallo"),
        ("l’écran", "l’"),
        ("1.250,50 Euro", "1.250,50 "),
        ("文件已保存。", "文件"),
        ("ファイルを開く", "ファイル"),
        ("הקובץ נשמר", "הקובץ "),
    ],
)
def test_a_word_is_taken_with_what_belongs_to_it(rest, word):
    assert str(first_word(T(rest))) == word


@given(st.text(min_size=1))
def test_taking_a_word_always_takes_something(plain):
    assert Spans(first_word(Text(plain))).atoms
    assert plain.startswith(first_word(Text(plain)).plain)


@pytest.mark.parametrize(
    ("typed", "rest"),
    [
        ("Auf ", "<1>OK</1> klicken"),
        ("Auf <1>", "OK</1> klicken"),
        ("<1>Auf ", "OK</1> klicken"),
        ("Auf O", "K klicken"),
        ("Auf <1>OK</1>", " klicken"),
        ("Am", "None"),
    ],
)
def test_no_tag_is_offered_twice_or_closed_without_being_opened(typed, rest):
    assert str(rest_of(T("Auf <1>OK</1> klicken"), T(typed))) == rest


def test_a_model_is_asked_only_when_the_typing_leaves_what_is_known_or_on_its_way():
    following = InlineSuggestion()
    following.drafts = [T("Das Haus ist klein.")]
    assert not following.asks(T("Das H"))
    assert following.asks(T("Das G"))
    assert not following.asks(T("Das Ge"))
    following.take(Completion(T("Das Gebäude"), is_whole=False))
    assert (following.rest(T("Das Ge")), following.asks(T("Das Ge"))) == (T("bäude"), False)
    assert not following.asks(T("Das Gebäude w"))
    following.take(Completion(T("Das Gebäude ist"), is_whole=False))
    assert following.asks(T("Das Gebäude w"))


@pytest.mark.parametrize(
    ("typed", "rest"),
    [
        ("Den Not", "ausschalter"),
        ("Bitte die rote ", "Taste drücken."),
        ("Die Hydr", "aulikpumpe"),
        ("Kein Knot", ""),
        ("", ""),
    ],
)
def test_without_a_model_terms_matches_and_nearby_words_complete(typed, rest):
    recall = KnownWording(["Zuerst die rote Taste drücken."], ["Die Hydraulikpumpe läuft."])
    assert recall.continuation(typed, ["Notausschalter"]) == rest


@pytest.mark.parametrize(
    ("typed", "language", "begun", "source"),
    [
        ("Schalten Sie", "de", "Schalten Sie", "Switch"),
        ("Schalten Sie die Maschine aus und ziehen Sie den Stecker. ", "de", "", "Open"),
        ("Ausschalten. Dann den", "de", "Ausschalten. Dann den", "Switch"),
        ("Schalten Sie die Maschine aus, ziehen Sie den Stecker und öffnen Sie die Abdeckung. Re", "de", "Re", "Clean"),
        ("关闭机器并拔下电源插头。打开", "zh", "打开", "Open"),
    ],
)
def test_the_sentence_in_hand_is_found_though_the_translator_splits_and_joins(typed, language, begun, source):
    pieces = pieces_of("Switch the machine off and pull out the plug. Open the cover. Clean the filter.", "en")
    place = sentence_being_typed(typed, pieces, "en", language)
    assert (typed[place.start :], place.source.text.split()[0]) == (begun, source)
