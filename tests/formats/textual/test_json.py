import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.formats.export import translated_bytes
from dragoman.formats.units import Translation
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
from tests.formats.in_place import opened, rewritten, sources

FILES = json.dumps({"n": "{user} has {n, plural, offset:1 =0 {no files} one {# file} other {# files}}."})


def test_keys_numbers_comments_and_layout_stay():
    layout = '{ // Tea\n\t"Tea" :[ 1.50, "%s", null, {"id": "tea", "b": "\\u0041 cup"}, ],\n}'
    assert rewritten("a.json", layout % "Tea", {"Tea": 'Süß"'}) == layout % 'Süß\\"'
    assert [unit.key for unit in opened("a.json", layout % "Tea").units] == ["Tea.1", "Tea.3.b"]


def test_identifiers_are_left_and_reported():
    values = ["https://a.org/b", "#fa0", "snake_case", "org.example.Tool", "/a/b.png", "save", "iPhone", "Sign-in"]
    original = opened("a.json", json.dumps(values))
    assert [unit.source.plain for unit in original.units] == ["save", "iPhone", "Sign-in"]
    assert original.skipped == ["5 identifiers and addresses"]


def test_icu_branches_are_translated_and_its_syntax_stays():
    targets = {"<1/> has <2/>.": "<2/> d'<1/>.", "no files": "{rien} #", "<1/> file": "<1/> fichier d'eau"}
    assert json.loads(rewritten("a.json", FILES, targets, target="fr"))["n"] == (
        "{n, plural, offset:1 =0 {'{'rien'}' '#'} one {# fichier d'eau} other {# files}} d''{user}."
    )


def test_icu_plurals_gain_the_forms_of_the_target():
    assert sources("a.json", FILES, "pl").count("<1/> files") == 3
    result = rewritten("a.json", FILES, {"<1/> files": "<1/> pliki"}, target="pl")
    assert "one {# file} many {# pliki} few {# pliki} other {# pliki}}" in result


def test_nested_choices():
    message = "{g, select, she {Her {n, plural, one {cup} other {# cups}}} other {Their # cups}}"
    assert sources("a.json", json.dumps([message])) == ["Her <1/>", "cup", "<1/> cups", "Their # cups"]


def test_a_broken_icu_message_is_left_and_named():
    original = opened("a.json", '{"cups": "{n, plural, one {cup}"}')
    assert (original.units, original.skipped) == ([], ["the message 'cups', in which a choice is never closed"])


def test_html_in_a_string_is_read_as_html():
    text = '["<p>A <b>cup<\\/b><\\/p>\\n<p>Kept<\\/p>"]'
    result = rewritten("a.json", text, {"A <1>cup</1>": "<1>Tasse</1> & Tee"})
    assert result == '["<p><b>Tasse<\\/b> &amp; Tee<\\/p>\\n<p>Kept<\\/p>"]'


@pytest.mark.parametrize(
    "content",
    [
        {"@@locale": "en", "hi": "Hello", "@hi": {"description": "A greeting"}},
        {"hi": {"message": "Hello", "description": "A greeting", "placeholders": {"a": {"example": "Ann Lee"}}}},
    ],
)
def test_descriptions_for_the_translator_are_notes(content):
    (unit,) = opened("a.json", json.dumps(content)).units
    assert (unit.source.plain, unit.notes) == ("Hello", ("A greeting",))
    assert json.loads(rewritten("a.json", json.dumps(content), {})).get("@@locale", "de") == "de"


@given(st.text(st.characters(exclude_categories=["Cs", "Cc", "Cn"]) | st.sampled_from('"\\{}\n<>')))
def test_any_text_reads_back_with_another_parser(target):
    result = translated_bytes(opened("a.json", '{"a": "Tea"}'), {"1": Translation(Text(target))}, "en", "de")
    assert json.loads(result) == {"a": target}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"a": b}', "not valid JSON at line 2, column 6"),
        ("[" * 5000, "more than 200 levels"),
        (json.dumps(["{n, select, other {" * 30]), "more than 20 levels"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(DragomanError, match=message):
        opened("a.json", text)


def test_a_last_comma_may_have_a_comment_after_it():
    layout = '{"a": ["%s", /* more to come */], // the menu\n}'
    assert rewritten("a.json", layout % "Tea", {"Tea": "Tee"}) == layout % "Tee"


@pytest.mark.parametrize(("source", "target"), [("files", "шт."), ("users' files", "шт."), ("files", "шт. на 100%")])
def test_an_added_plural_form_may_be_left_untranslated(source, target):
    message = "{n, plural, one {# file} other {# WORDS}}"
    original = opened("a.json", json.dumps({"n": message.replace("WORDS", source)}), "ru")
    general = original.units[-1]
    translation = Translation(Text.parse(f"<1/> {target}", general.source))
    result = translated_bytes(original, {general.address: translation}, "en", "ru")
    assert json.loads(result) == {"n": message.replace("WORDS", target)}


@pytest.mark.parametrize(
    ("content", "offered"),
    [
        ({"name": "kettle", "version": "1.0.0", "description": "Boils", "scripts": {"a": "run it"}}, ["Boils"]),
        ({"manifest_version": 3, "name": "Kettle", "permissions": ["tabs"]}, ["Kettle"]),
        ({"name": "Kettle", "start_url": "/", "display": "standalone", "icons": [{"purpose": "any"}]}, ["Kettle"]),
        ({"type": "object", "properties": {"a": {"title": "Size", "enum": ["Big"], "default": "Big"}}}, ["Size"]),
        ({"compilerOptions": {"module": "commonjs"}}, []),
        (
            {"openapi": "3.0.0", "a": {"summary": "Boil", "in": "query", "example": {"title": "Tea"}, "enum": ["Hot"]}},
            ["Boil"],
        ),
        ({"@context": "https://schema.org", "@type": "Product", "name": "Kettle"}, ["Kettle"]),
        ({"type": "Feature", "geometry": {"type": "Point"}, "properties": {"name": "Well"}}, ["Well"]),
        ([{"id": "Tea time", "defaultMessage": "Tea", "description": "A drink", "file": "A b"}], ["Tea"]),
        ({"a": {"string": "Tea", "developer_comment": "A drink", "character_limit": 9}}, ["Tea"]),
        ({"a": "Tea", "_a.comment": "A drink", "b": '{"inner": "Tea"}', "kind": {"type": "TextBlock"}}, ["Tea"]),
        (
            {"options": [{"value": "Red", "label": "Red wine"}], "value": "Value", "label": "Label"},
            ["Red wine", "Value", "Label"],
        ),
        # These only look like a dialect.
        ({"name": "Name", "version": "Version", "scripts": {"a": "Run it"}}, ["Name", "Version", "Run it"]),
        ({"a": {"title": "Oops", "message": "Try again"}}, ["Oops", "Try again"]),
        ({"menu": {"en": "English", "fr": "Français"}, "no": "No", "it": "It"}, ["English", "Français", "No", "It"]),
        ({"sourceLanguage": "Source", "strings": {"a": {"b": "Tea"}}}, ["Source", "Tea"]),
        ({"places": {"de": "Germany", "fr": "France"}}, ["Germany", "France"]),
        (
            {"languages": [{"locale": "en", "name": "English"}, {"locale": "fr", "name": "French"}]},
            ["English", "French"],
        ),
    ],
)
def test_a_dialect_offers_only_what_people_read(content, offered):
    assert sources("a.json", json.dumps(content)) == offered


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"en": {"a": "Tea"}, "fr": {"a": "Thé"}}, r"several languages side by side \(en, fr\)"),
        ({"a": {"en-US": "Tea", "pt_BR": "Chá"}}, "several languages"),
        ([{"title_en": "Tea", "title_de": "Tee"}], "several languages"),
        ({"a": [{"lang": "de", "text": "Tee"}, {"lang": "fr", "text": "Thé"}]}, "several languages"),
        ({"a": {"message": "Tea", "translation": "", "origin": [["a.js", 3]]}}, "Lingui"),
        ({"cells": [{"cell_type": "code", "source": ["print(tea)"]}], "nbformat": 4}, "Jupyter notebook"),
        ({"a": [{"type": 0, "value": "Hello "}, {"type": 1, "value": "name"}]}, "compiled by FormatJS"),
    ],
)
def test_a_dialect_that_cannot_be_translated_in_place_is_refused(content, cause):
    with pytest.raises(DragomanError, match=cause):
        opened("a.json", json.dumps(content))
