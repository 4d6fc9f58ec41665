"""A translated message file shows what the translator typed, as judged by the program that will read it."""

import gzip
import json
from xml.sax.saxutils import escape

import polib
import pytest
from lxml import etree

from dragoman.formats.export import translated_bytes, translated_file
from dragoman.formats.units import Status, Translation
from dragoman.pipeline.pseudo import pseudo
from dragoman.text.tagged import Text
from tests.formats.contract import drafts
from tests.formats.formatters import icu_shows, java_shows, msgfmt_errors, needs_icu, needs_java, needs_msgfmt
from tests.formats.in_place import opened, rewritten, sources
from tests.formats.test_contract import FILES, each
from tests.support import SHARED

HEADER = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n'


def catalogue(entries):
    """Of (flag, source)."""
    return HEADER + "".join(
        f'#, {flag}\nmsgctxt "{at}"\nmsgid {json.dumps(source, ensure_ascii=False)}\nmsgstr ""\n\n'
        for at, (flag, source) in enumerate(entries)
    )


def in_order(name, content, targets, language="fr"):
    original = opened(name, content, language)
    translations = {
        unit.address: Translation(Text.parse(target, unit.source), Status.CONFIRMED)
        for unit, target in zip(original.units, targets, strict=True)
    }
    return translated_file(original, translations, "en", language)


def through_po(flag, source, targets):
    result = in_order("a.po", catalogue([(flag, source)] * len(targets)), targets)
    assert result.faults == []
    return [entry.msgstr for entry in polib.pofile(result.data.decode())]


def through_json(source, targets, shape=lambda message: {"defaultMessage": message}, **others):
    content = {f"m{at}": shape(source) for at in range(len(targets))}
    result = json.loads(in_order("a.json", json.dumps(content | others), [*targets, *others.values()]).data)
    return [each if isinstance(each, str) else next(iter(each.values())) for each in map(result.get, content)]


def xliff(source, target=None, origin='datatype="plaintext" original="m"'):
    done = "" if target is None else f'<target state="translated">{escape(target)}</target>'
    return (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2">'
        f'<file {origin} source-language="en" target-language="fr"><body>'
        f'<trans-unit id="1"><source>{source}</source>{done}</trans-unit></body></file></xliff>'
    )


TYPED = ["l'@", "'@' et l'eau", "@ d'un {", "} @ { }", "@ {'} l'", "n° # de @ | 5 %", "qu'@, c'est-à-dire"]


def typed(variable):
    return [each.replace("@", variable) for each in TYPED]


@needs_icu
def test_icu_shows_what_was_typed():
    messages = [
        *through_json("Open {it}", typed("{it}")),
        *through_json("Open {it}", typed("{it}"), str, other="Due {day, date, short}"),
        *through_po("icu-format", "Open {it}", typed("{it}")),
        *through_po("fuzzy", "Open ''{it}''", typed("{it}")),
    ]
    assert icu_shows([(message, "fr", {"it": "A"}) for message in messages]) == typed("A") * 4


@needs_icu
def test_a_choice_inside_po_keeps_its_syntax():
    source = "{n, plural, one {# egg of {it}} other {# eggs of {it}}}"
    (message,) = through_po("fuzzy", source, ["{n, plural, one {l'œuf d'{it}} other {# œufs d'{it}, d'#}}"])
    cases = [(message, "fr", {"it": "A", "n": count}) for count in (1, 3)]
    assert icu_shows(cases) == ["l'œuf d'A", "3 œufs d'A, d'3"]


@needs_icu
@pytest.mark.parametrize("shape", [{}, {"@@locale": "en"}])
def test_where_the_formatter_is_unknown_an_apostrophe_is_right_in_all(shape):
    content = json.dumps({"m": "Open {it}"} | shape)
    message = json.loads(rewritten("a.json", content, {"Open {it}": "l'{it} d'eau"}, target="fr"))["m"]
    assert icu_shows([(message, "fr", {"it": "A"})]) == [message.format(it="A")] == ["l’A d'eau"]


@needs_icu
def test_a_form_that_also_counts_21_shows_the_number():
    content = json.dumps(["{n, plural, one {One cup} other {# cups}}"])
    targets = ["Одна чашка", "<1/> чашек", "<1/> чашки", "<1/> чашка", "<1/> чашки"]
    (message,) = json.loads(in_order("a.json", content, targets, "ru").data)
    shown = icu_shows([(message, "ru", {"n": count}) for count in (1, 2, 5, 21)])
    assert shown == ["Одна чашка", "2 чашки", "5 чашек", "21 чашка"]


@needs_icu
def test_ordinals_and_nested_choices_gain_their_forms():
    ordinal = json.dumps(["{n, selectordinal, other {Nr. #}}"])
    (place,) = json.loads(in_order("a.json", ordinal, ["<1/>er", "<1/>e"]).data)
    nested = json.dumps(["{n, plural, other {# of {g, select, other {theirs}}}}"])
    (share,) = json.loads(in_order("a.json", nested, ["<1/> <2/> seul", "<1/> <2/> tous", "à eux"]).data)
    cases = [(message, "fr", {"n": count, "g": "x"}) for message in (place, share) for count in (1, 2)]
    assert icu_shows(cases) == ["1er", "2e", "1 à eux seul", "2 à eux tous"]


@needs_java
def test_java_shows_what_was_typed(tmp_path):
    properties = xliff("Open {0}", origin='datatype="javapropertyresourcebundle" original="a"')
    messages = [
        *through_po("java-format", "Open {0}", typed("{0}")),
        *through_po("fuzzy", "Don''t open {0}", typed("{0}")),
        *(
            etree.fromstring(in_order("a.xlf", properties, [each]).data).findtext(".//{*}target")
            for each in typed("{0}")
        ),
        *through_po("java-format", "Open {0}", ["l''{0} '{'"]),
        *through_po("java-format", "{1,choice,0#no egg|1<{1} eggs}", ["{1,choice,0#pas d'œuf|1<{1} d'œufs}"]),
    ]
    assert java_shows(messages, tmp_path) == [*typed("A") * 3, "l'A {", "2 d’œufs"]


def test_python_shows_what_was_typed():
    shown = [*typed("A"), "A {mot}"]
    messages = through_po("python-brace-format", "Open {it}", [*typed("{it}"), "{it} {mot}"])
    assert [message.format(it="A") for message in messages] == shown
    targets = ["50 % de %(it)s", "%(it)s à 50%", "50 %% de %(it)s", "%(it)s: 5 %ige, der %-Satz"]
    messages = through_po("python-format", "Half of %(it)s", targets)
    assert [each % {"it": "A"} for each in messages] == ["50 % de A", "A à 50%", "50 % de A", "A: 5 %ige, der %-Satz"]


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("Open {{it}}", "l'{{it}} à 5 %", "l'{{it}} à 5 %"),
        ("{{n, number}} of {{it}}", "{{n, number}} d'{{it}}", "{{n, number}} d'{{it}}"),
        ("Open {it}\nnow", "{it} 'ici'<1/>vite", "{it} 'ici'\nvite"),
        ("Open '{it}'", "Ouvrir '{it}' d'ici", "Ouvrir '{it}' d'ici"),
        ("50% off %s", "50 % sur %s", "50 % sur %s"),
        ("Half of %1 and %name%", "50 % de %1 et %name%", "50 % de %1 et %name%"),
        ("Half of it", "50 % d'{eau} @ |", "50 % d'{eau} @ |"),
        ("Half of %1$@", "50 % de %1$@", "50 %% de %1$@"),
        ("See @:help", "a@b | @:help", "a{'@'}b {'|'} @:help"),
        ("one cup | {n} cups", "une @ | {n} tasses d'{n}", "une {'@'} | {n} tasses d'{n}"),
    ],
)
def test_only_what_is_syntax_to_the_message_is_escaped(source, target, expected):
    assert through_json(source, [target], str) == [expected]


def test_a_browser_extension_keeps_its_arguments_and_shows_a_dollar():
    messages = through_json("$USER$ paid $1", ["<1/> $ de $USER$"], lambda message: {"message": message})
    assert messages == ["$1 $$ de $USER$"]


def test_markup_characters():
    assert through_po("c-format", "<b>%s</b> and more", ["<b>%s</b> & co < 5 &amp; 6"]) == [
        "<b>%s</b> &amp; co &lt; 5 &amp; 6"
    ]
    assert through_json("<b>Tea</b> {it}", ["l'<1>eau</1> & d'{it}\u00a0!"]) == ["l''<b>eau</b> & d''{it}\u00a0!"]


@pytest.mark.parametrize(
    ("origin", "source", "target", "expected"),
    [
        ('original="m"', "Open {it}", "l'{it}", "l’{it}"),
        ('original="m"', 'Open <x id="1" equiv-text="{it}"/>', "l'<1/>", "l’"),
        ('original="m"', "Half of %s", "50 % de %s", "50 %% de %s"),
        ('original="a.resx"', "Open {0}", "l'{0} {", "l'{0} {{"),
        ('original="a.properties"', "Open it", "l'eau", "l'eau"),
        ('original="manual.docx"', "Half of %s {0}", "50 % de %s l'{0}", "50 % de %s l'{0}"),
    ],
)
def test_messages_inside_xliff(origin, source, target, expected):
    result = in_order("a.xlf", xliff(source, origin=origin), [target])
    assert (etree.fromstring(result.data).findtext(".//{*}target"), result.faults) == (expected, [])


@pytest.mark.parametrize(
    ("source", "target", "is_error"),
    [("Half of %s", "50 % de %s", True), ("{it} on {d, date}", "l'{it} {d, date}", True), ("Open {a}", "l'{a}", False)],
)
def test_a_translation_that_came_with_the_file_is_reported(source, target, is_error):
    (fault,) = translated_file(opened("a.xlf", xliff(source, target), "fr"), {}, "en", "fr").faults
    assert (fault.code, fault.is_error) == ("unescaped", is_error)


@pytest.mark.parametrize(
    ("flag", "targets", "codes"),
    [
        ("c-format", ["%d чашка", "%d чашки", "%d чашек"], []),
        ("c-format", ["Одна чашка", "%d чашки", "%d чашек"], ["count-missing"]),
        ("python-format", ["%1$d чашка", "%d чашки", "%d чашек"], ["not-formattable"]),
    ],
)
def test_what_only_the_translator_can_mend_is_a_fault(flag, targets, codes):
    content = f'{HEADER}#, {flag}\nmsgid "One cup"\nmsgid_plural "%d cups"\nmsgstr[0] ""\nmsgstr[1] ""\n'
    result = in_order("a.po", content, targets, "ru")
    assert [fault.code for fault in result.faults] == codes


def test_i18next_gains_the_keys_that_the_target_needs():
    layout = '{\n  "cup_one": "%s",\n  %s"cup_other": "%s",\n  "sex_other": "%s"\n}'
    content = layout % ("One cup", "", "{{count}} cups", "Other")
    targets = ["Одна чашка", "{{count}} чашки", "{{count}} чашек", "{{count}} cups", "Иной"]
    result = in_order("a.json", content, targets, "ru")
    added = '"cup_few": "{{count}} чашки",\n  "cup_many": "{{count}} чашек",\n  '
    assert result.data.decode() == layout % ("Одна чашка", added, "{{count}} cups", "Иной")
    assert [(fault.address, fault.code) for fault in result.faults] == [("1", "count-missing")]


def test_other_ways_of_keying_plural_forms():
    assert len(sources("a.json", '{"cup": "A cup", "cup_plural": "{{count}} cups"}', "pl")) == 5
    content = json.dumps({"en": {"cups": {"one": "A cup", "other": "%{count} cups"}, "tea": "Tea"}})
    result = in_order("a.json", content, ["1", "%{count} m", "%{count} f", "%{count} o", "Herbata"], "pl")
    cups = {"one": "1", "many": "%{count} m", "few": "%{count} f", "other": "%{count} o"}
    assert json.loads(result.data) == {"pl": {"cups": cups, "tea": "Herbata"}}
    assert json.loads(rewritten("a.json", content, {"Tea": "Herbata"}, target="pl"))["pl"]["tea"] == "Herbata"


DIRECTIVES = {
    "c": "%s %-5.2f %lld %zu %'d %*d %#x %c %hhu %Lg %p %% %<PRIu64> %m", "objc": "%1$@ %2$ld",
    "python": "%(a)s %(b)05.1f %(c)r %%", "python-brace": "{a} {b:>10} {c.d} {e[0]}",
    "java": "{0} {1,number,#.##} {2,date,long} {3,choice,0#no files|1#one file|1<{3} files}",
    "java-printf": "%s %,d %b %tY %S %n", "csharp": "{0} {1,-10:N2} {2:dd MMM yyyy}", "javascript": "%s %d %j",
    "sh": "$name ${other} $x", "php": "%1$s %2$05d %3$b", "perl": "%s %2d", "perl-brace": "{name}", "tcl": "%s %ld",
    "ruby": "%<name>s %<sum>.2f %{other}", "lua": "%s %d", "awk": "%s %i", "qt": "%1 %L2", "qt-plural": "%n",
    "kde": "%1 %2", "boost": "%1% %2%", "lisp": "~A ~S ~D ~10,2F ~%", "scheme": "~a ~s ~d", "elisp": "%s %S",
    "librep": "%s %S", "smalltalk": "%1 %2", "object-pascal": "%0:s %1:d", "ycp": "%1 %2",
    "gcc-internal": "%qs %qD %d", "gfc-internal": "%s %C",
}  # fmt: skip


@needs_msgfmt
def test_msgfmt_accepts_the_pseudo_translation_of_every_format():
    entries = [(f"{name}-format", f"\nTake {each} now\n") for name, each in DIRECTIVES.items()]
    entries.append(("c-format", "See https://example.com/%s/a or /etc/%d"))
    original = opened("a.po", catalogue(entries))
    result = translated_file(original, drafts(original, pseudo), "en", "de")
    assert (msgfmt_errors(result.data), result.faults) == ([], [])
    with_percent = drafts(original, lambda text: Text(f"{text.plain} 50 % de l'eau"))
    assert msgfmt_errors(translated_bytes(original, with_percent, "en", "de")) == []


@needs_msgfmt
@each([path for path in FILES if path.suffix in (".po", ".pot")])
def test_msgfmt_finds_no_new_fault_in_a_translated_file(path):
    original = opened(path.name, path.read_bytes(), None)
    language = original.target_language or "pl"
    original = opened(path.name, path.read_bytes(), language)
    before, after = (translated_bytes(original, each, "en", language) for each in ({}, drafts(original, pseudo)))
    assert len(msgfmt_errors(after)) <= len(msgfmt_errors(before))


@pytest.mark.skipif(not (SHARED / "data/tm-postgres").exists(), reason="the shared data is absent")
def test_messages_that_people_escaped_rightly_are_not_changed():
    with gzip.open(SHARED / "data/tm-postgres/en-fr.train.jsonl.gz", "rt", encoding="utf-8") as lines:
        pairs = [(row["src"], row["ref"]) for row in map(json.loads, lines) if "%" in row["src"]]
    pairs = [(source, target) for source, target in pairs if source.isprintable() and target.isprintable()][:1500]
    result = in_order("a.po", catalogue(("c-format", source) for source, _ in pairs), [each for _, each in pairs])
    assert [entry.msgstr for entry in polib.pofile(result.data.decode())] == [target for _, target in pairs]


@needs_msgfmt
def test_a_translation_that_came_with_the_file_gets_its_sources_line_feeds():
    result = rewritten("a.po", HEADER + 'msgid "Tea\\n"\nmsgstr "\\nTee"\n', {})
    assert (polib.pofile(result)[0].msgstr, msgfmt_errors(result.encode())) == ("Tee\n", [])


def test_a_draft_is_right_for_java_and_for_dot_net_where_the_file_does_not_say_which():
    assert "l’eau de {0}" in rewritten("a.xlf", xliff("Water of {0}"), {"Water of {0}": "l'eau de {0}"}, target="fr")
