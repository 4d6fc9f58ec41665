import random

import pytest

from dragoman.glossary.concordance import find_phrase
from dragoman.glossary.word_forms import forms_of
from dragoman_models.installing import ensure_encoder
from tests.memory.helpers import tmx, unit
from tests.support import json_lines


def found(bench, phrase, *, in_target=False, limit=30):
    hits = find_phrase(bench.memories(), phrase, in_target=in_target, limit=limit)
    return [hit.searched_side.plain[start:end] for hit in hits for start, end in hit.spans()]


def test_other_forms_follow_the_phrase_as_it_was_typed(bench):
    bench.add("It is <1>grayed</1> out.", "Es ist ausgegraut.")
    bench.add("Some programs gray out the button.", "Die Häuser der Stadt.")
    bench.add("Gray is out.", "Zwei Tonerkartuschen.")
    bench.add("She went home to the university.", "Sie ging zum Haus.")
    assert found(bench, "gray out") == ["gray out", "grayed out"]
    assert found(bench, "graying out") == ["grayed out", "gray out"]
    assert found(bench, '"gray out"') == ["gray out"]
    assert "build" in forms_of("building", "en")
    assert "organ" not in forms_of("organization", "en")
    assert found(bench, "goes home") == ["went home"]
    assert found(bench, "universe") == found(bench, "out gray") == found(bench, "?") == []
    assert found(bench, "Haus", in_target=True) == ["Haus", "Häuser"]
    assert found(bench, "Tonerkartusche", in_target=True) == ["Tonerkartuschen"]


def test_a_common_form_leaves_room_for_the_others(bench):
    bench.load(tmx(*(unit(f"Valve {n}", "Ventil") for n in range(40)), unit("All the other valves", "Ventile")))
    assert found(bench, "valve", limit=9) == ["Valve"] * 8 + ["valves"]


def test_the_index_finds_what_reading_every_entry_would(bench):
    chance, words = random.Random(0), ["the", "pump", "pumps", "pumped", "run", "ran", "runs", "5", "May"]
    texts = {" ".join(chance.choices(words, k=chance.randint(1, 7))) for _ in range(300)}
    bench.load(tmx(*(unit(text, "x") for text in sorted(texts))))
    for _ in range(25):
        phrase = chance.choices(words, k=chance.randint(1, 3))
        forms = [set(forms_of(word, "en")) for word in phrase]

        def has(text, forms=forms):
            tokens = text.lower().split()
            runs = (tokens[at : at + len(forms)] for at in range(len(tokens) - len(forms) + 1))
            return any(all(map(set.__contains__, forms, run)) for run in runs)

        hits = find_phrase(bench.memories(), " ".join(phrase), in_target=False, limit=1000)
        assert sorted(hit.source.plain for hit in hits) == sorted(filter(has, texts))


@pytest.mark.parametrize(("word", "language"), [("東", "ja"), ("X5", "en"), ("amanzi", "zu")])
def test_a_word_that_has_no_known_forms_is_itself(word, language):
    assert forms_of(word, language) == [word.lower()]


def test_the_command_names_the_form_and_its_translation(bench, dragoman):
    ensure_encoder()
    bench.add("Open the windows in the morning.", "Öffnen Sie morgens die Fenster.")
    (hit,) = json_lines(dragoman("tm", "concordance", "client", "window", "--json").stdout)
    assert (hit["found"], hit["translation"]) == (["windows"], ["Fenster"])
