import json
from pathlib import Path

import pytest

from dragoman.formats.export import translated_bytes
from dragoman.formats.units import Status
from dragoman.pipeline.pseudo import pseudo
from dragoman_messages.errors import DragomanError
from tests.formats.contract import drafts
from tests.formats.in_place import opened, rewritten
from tests.support import SHARED

SAMPLE = Path(__file__).parents[1] / "samples/kettle.xcstrings"
TEXT = SAMPLE.read_text("utf-8")


def unit(value, state="needs_review"):
    return {"stringUnit": {"state": state, "value": value}}


def language(result, key, code):
    return json.loads(result)["strings"][key]["localizations"][code]


def test_units_have_the_targets_forms_with_their_comments():
    original = opened("a.json", TEXT, "ru")
    assert [(each.key, each.source.plain) for each in original.units[:5]] == [
        ("Boil %@", "Boil %@"),
        *((f"cups.plural.{form}", "%lld cups") for form in ("one", "few", "many", "other")),
    ]
    assert original.units[0].notes == ("A button",)
    assert (original.source_language, original.skipped) == ("en", ["1 string marked as not to be translated"])


def test_translations_that_it_has_are_read_with_their_states():
    found = {
        each.target.plain: each.status
        for code in ("fr-FR", "it")
        for each in opened("a.xcstrings", TEXT, code).units
        if each.target
    }
    assert found == {"%lld tasse": Status.CONFIRMED, "%lld tasses": Status.CONFIRMED, "Tocca": Status.DRAFT}


@pytest.mark.parametrize("path", [SAMPLE, *SHARED.glob("more-files/strings/*.xcstrings")], ids=lambda path: path.name)
def test_the_target_is_added_and_all_else_stays(path):
    original = opened(path.name, path.read_bytes(), "hr")
    result = translated_bytes(original, drafts(original, pseudo), "en", "hr").decode()
    assert not drafts(opened(path.name, result, "hr"), pseudo)
    content = json.loads(result)
    assert json.dumps(content, ensure_ascii=False, indent=2, separators=(",", " : ")) == result.rstrip()
    for entry in content["strings"].values():
        assert list(entry["localizations"]) == sorted(entry["localizations"])
        assert ("hr" in entry["localizations"]) == entry.get("shouldTranslate", True)
        entry["localizations"].pop("hr", None)
        if not entry["localizations"]:
            del entry["localizations"]
    assert content == json.loads(path.read_bytes())


def test_a_half_translated_entry_is_still_whole():
    result = rewritten("a.xcstrings", TEXT, {"%arg guest": "%arg Gast", "Tap to start": "Tippen"})
    forms = {"one": unit("%arg Gast"), "other": unit("%arg guests", "new")}
    assert language(result, "left", "de") == unit("There is tea for %#@guests@.", "new") | {
        "substitutions": {"guests": {"argNum": 1, "formatSpecifier": "lld", "variations": {"plural": forms}}}
    }
    assert language(result, "start", "de") == {"variations": {"device": {"other": unit("Tippen")}}}


def test_a_confirmed_string_is_translated_and_chinese_goes_by_its_script():
    result = rewritten("a.xcstrings", TEXT, {"Boil %@": "煮 %@ 50%"}, target="zh-CN", status=Status.CONFIRMED)
    assert language(result, "Boil %@", "zh-Hans") == unit("煮 %@ 50%%", "translated")


def test_phrases_for_siri():
    phrases = {"en": {"stringSet": {"state": "new", "values": ["Boil water", "Make tea"]}}}
    content = json.dumps({"sourceLanguage": "en", "strings": {"a": {"localizations": phrases}}, "version": "1.0"})
    result = rewritten("a.xcstrings", content, {"Boil water": "Koche Wasser", "Make tea": "Mach Tee"})
    assert language(result, "a", "de") == {
        "stringSet": {"state": "needs_review", "values": ["Koche Wasser", "Mach Tee"]}
    }


def test_its_source_is_never_the_target():
    with pytest.raises(DragomanError, match="source language is en already"):
        opened("a.xcstrings", TEXT, "en")
