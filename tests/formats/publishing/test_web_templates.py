"""What a page computes or sends is the same once it is translated."""

import json

import pytest
from lxml import html

from dragoman.formats.export import translated_bytes, translated_file
from dragoman.formats.units import Translation
from dragoman.text.placeholders import find_variables
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
from tests.formats.contract import drafts
from tests.formats.in_place import opened, rewritten, sources


def shouted(text):
    """In capitals, but for its variables."""
    kept = {at for each in find_variables(text.plain) for at in range(each.start, each.end)}
    return Text("".join(each if at in kept else each.upper() for at, each in enumerate(text.plain)), text.tags)


def translated(name, content):
    original = opened(name, content)
    return translated_bytes(original, drafts(original, shouted), "en", "de").decode()


def test_a_form_sends_what_it_did():
    form = """<form><select name=a><option>Green  "tea" &amp; milk<option value=b>Black</option></select>
    <select name=b><optgroup label=Hot><option selected>
      Mint </option></select><input type=hidden name=c value=Pot><input name=d value=Cup placeholder=Size>
    <textarea name=e title=Note>No sugar</textarea><input type=submit name=f value=Order><input type=submit value=Go>
    <datalist><option>Chai</datalist></form>"""
    before, after = html.fromstring(form), html.fromstring(translated("a.html", form))
    options = ['Green "tea" & milk', "b", "Mint", "Chai"]
    assert [each.get("value") for each in after.iter("option")] == options
    assert [each.text.strip() for each in after.iter("option")] == ['GREEN "TEA" & MILK', "BLACK", "MINT", "CHAI"]
    assert after.form_values()[1:] == before.form_values()[1:]
    assert after.xpath("//@value[../@type='submit']|//@title|//@placeholder") == ["SIZE", "NOTE", "Order", "GO"]
    assert opened("a.html", form).skipped[0] == "2 buttons and fields whose text a form sends"


@pytest.mark.parametrize(
    "page",
    [
        "<p>Tea <?php echo $a->b; ?> tea <? if ($a > 1) { ?>tea<? } ?> <%= a && b %> tea</p>",
        '<img alt="Tea <?php echo "a" . $b->c ?>" <?php if ($a > 1) echo "x"; ?> title=\'<%= t("a") %>\'>',
        '<title>Tea <?= $a->b ?> tea</title><a title="Tea {{ _("cup") }}" {% if a > b %}id="x"{% endif %}>Tea</a>',
        "<p>Tea {{ a<b ? 'cup' : c && d }} {{ user.name }} tea {{{ raw }}} {$a->b} ${a > b}</p>",
        '{% extends "a" %}{% set a = {"b": "cup"} %}<p>{% if a %}Tea{% else %}Tea{% endif %} {% trans "cup" %}</p>',
        '{% schema %}{"name": "cup"}{% endschema %}{% comment %}a <b>cup</b>{% endcomment %}<p>Tea</p>',
        "<p>{{#each cups as |cup|}}Tea {{> part}}{{else}}Tea{{/each}}{{!-- a <b>cup --}}</p>",
        '<p v-if="a > b" :title="cup" @click="a = \'cup\'">Tea {{ a\n  .map(b => b.c) }}</p>',
        "@if (a > b) { Tea {{ c }} } @else if (d) {<p>Tea</p>} @else { Tea }",
        "@extends('a') @section('cup') <p>Tea {!! $a->b !!} @if($a > 1) Tea @endif</p> @endsection",
        '{if $a > 1}Tea {$b|escape:"cup"}{else}Tea{/if}{* a cup *}',
        "{#if a > 1}<p title={cup}>Tea {cups.map(a => a.b)}</p>{:else}Tea{/if}",
        "<#if (a > 1)>Tea<#else>Tea</#if> #if($a > 1) Tea #else Tea #end",
        "---\nlayout: page\n---\n<p>Tea</p>",
        '<html lang="{{ lang }}"><meta charset="<?php info(\'charset\') ?>"><option :value="a">Tea</option>',
        '<p data-no-translate>cup</p><p class="a skiptranslate">cup</p><code translate="yes">Tea</code>',
    ],
)
def test_the_code_of_a_template_stays_as_it_is(page):
    assert translated("a.html", page).replace(" ", "") == page.replace("Tea", "TEA").replace("tea", "TEA").replace(
        " ", ""
    )


def test_what_a_template_writes_is_a_word_of_its_sentence():
    page = "<p>Hello <?= $name ?> and all</p>"
    assert sources("a.html", page) == ["Hello <1/> and all"]
    assert (
        rewritten("a.html", page, {"Hello <1/> and all": "Grüß <1/> und alle"}) == "<p>Grüß <?= $name ?> und alle</p>"
    )


def test_statements_keep_their_order_and_the_translator_is_told():
    original = opened("a.html", "<p>A {% if a %}hot{% else %}cold{% endif %} cup</p>")
    (unit,) = original.units
    target = Translation(Text.parse("Tasse <3/>heiss<1/>kalt<2/>", unit.source))
    result = translated_file(original, {unit.address: target}, "en", "de")
    assert result.data == b"<p>Tasse {% if a %}heiss{% else %}kalt{% endif %}</p>"
    assert [(fault.address, fault.code) for fault in result.faults] == [(unit.address, "code-order")]


def test_text_that_only_looks_like_code_is_translated():
    page = "<p>Ask @tea {now} #if you can</p><pre><code>@model Cup\n@if (a) {</code></pre>"
    assert sources("a.html", page) == ["Ask @tea {now} #if you can"]


def test_razor_is_refused():
    with pytest.raises(DragomanError, match="Razor template"):
        opened("a.html", "@model Shop.Cup\n<p>Tea for @Model.Name</p>")


def test_a_branch_of_angulars_plural_may_begin_with_a_variable():
    message = "{n, plural, one {{{n}}} other {{{n}} cups}}"
    assert sources("a.html", f"<p>{message}</p>") == [message]


def test_wording_that_only_a_script_or_a_field_shows_is_reported():
    page = """<p><a data-bs-title="Hot tea" data-id="cup">Tea</a><input name=a value="Your town"><input value=12>
    <button onclick="return confirm('Pour it?')">Pour</button><a onclick="pour('cup')">Go</a>"""
    assert opened("a.html", page).skipped == ["3 texts that scripts show or fields start with"]


def test_signs_that_only_begin_like_a_template_swallow_no_text():
    assert sources("a.html", "<p>Oran <%5 ise</p><p>Tea</p>") == ["Oran <%5 ise", "Tea"]


def test_code_of_other_languages_in_json_is_not_offered():
    code = ["^[a-z]+ cup$", "color: red; font-size: 2em", "SELECT name FROM cups", "/cups/*", "/cups?size=big"]
    wording = ["Color: red; size: large", "SELECT A CUP FROM THE LIST", "Select tea from the list"]
    assert sources("a.json", json.dumps([*code, *wording])) == wording
