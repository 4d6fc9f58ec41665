"""A target's code is the source's tag only if it holds the same thing."""

from xml.sax.saxutils import escape

import pytest

from dragoman.formats.reading import read_bytes
from tests.formats.xliff.support import deliver, faults, find, inner, sides, vendor, version1, version2


def ph(markup, name="1"):
    return f'<ph id="{name}">{escape(markup)}</ph>'


def link(address, name="1"):
    return f'<bpt id="{name}">&lt;a href="{address}"&gt;</bpt>X<ept id="{name}">&lt;/a&gt;</ept>'


def pair(source, target):
    return version1(f'<trans-unit id="1"><source>See {source}.</source><target>Siehe {target}.</target></trans-unit>')


@pytest.mark.parametrize(
    ("source", "target"),
    [
        (link("/new"), link("/old")),
        (link("/Prices"), link("/prices")),
        (ph("{sum}"), ph("{fee}")),
        (ph("%1$s"), ph("%2$s")),
        (ph("%d"), ph("%s")),
        (ph('<img src="new.png" alt="A">'), ph('<img src="old.png" alt="A">')),
        (ph('<mq:rxt displaytext="v" val="{sum}"/>'), ph('<mq:rxt displaytext="v" val="{fee}"/>')),
        (ph("<br>"), ph("<hr>")),
        ('<it id="1" pos="open">&lt;b&gt;</it>', '<it id="1" pos="open">&lt;i&gt;</it>'),
        ('<bpt id="1">[</bpt>X<ept id="1">](new)</ept>', '<bpt id="1">[</bpt>X<ept id="1">](old)</ept>'),
        ('<x id="1" equiv-text="{sum}"/>', '<x id="1" equiv-text="{fee}"/>'),
        ('<g id="1" ctype="bold">X</g>', '<g id="1" ctype="link">X</g>'),
        ('<g id="1" ctype="link">X</g>', '<g id="7" ctype="link">X</g>'),
        ('<a href="/new">X</a>', '<a href="/old">X</a>'),
        ('<mrk mtype="protected">K-300</mrk>', '<mrk mtype="protected">K-200</mrk>'),
    ],
)
def test_a_code_with_other_content_is_another_tag_and_retyping_delivers_the_sources(source, target):
    original = pair(source, target)
    (unit,) = original.units
    assert [{tag.number for tag in side.tags} for side in (unit.source, unit.target)] == [{1}, {2}]
    data = deliver(original, {0: str(unit.source).replace("See", "Vgl.")})
    assert inner(data, "//x:target") == inner(data, "//x:source").replace("See", "Vgl.")
    kept = deliver(original, {0: str(unit.target).replace("Siehe", "Vgl.")})
    assert inner(kept, "//x:target") == inner(original.data, "//x:target").replace("Siehe", "Vgl.")


@pytest.mark.parametrize(
    ("source", "target"),
    [
        (ph("<br>"), ph("<BR />")),
        (ph("{{ sum }}"), ph("{{sum}}")),
        (ph("&nbsp;"), ph("&#160;")),
        (ph("%s"), ph("%2$s")),
        (ph('<img src="a.png" alt="Lid">'), ph("<img alt='Deckel' src='a.png'/>")),
        (ph('<mq:rxt displaytext="1" val="{sum}"/>'), ph('<mq:rxt val="{sum}" displaytext="sum" />')),
        ('<ph id="1">{note <sub>Hot</sub>}</ph>', '<ph id="1">{note <sub>Heiß</sub>}</ph>'),
        (ph("{sum}"), '<ph id="1"/>'),
        ('<g id="1" ctype="bold">X</g>', '<g id="1">X</g>'),
        ('<x id="INTERPOLATION" equiv-text="{{ sum }}"/>', '<x id="INTERPOLATION" equiv-text="{{ sum() }}"/>'),
    ],
)
def test_a_code_that_is_only_spelled_or_translated_otherwise_is_the_same_tag_and_survives_an_edit(source, target):
    original = pair(source, target)
    (unit,) = original.units
    assert {tag.number for tag in unit.target.tags} == {1}
    data = deliver(original, {0: str(unit.target).replace("Siehe", "Vgl.")})
    assert inner(data, "//x:target") == inner(original.data, "//x:target").replace("Siehe", "Vgl.")


def test_an_extra_tag_keeps_its_number_whatever_else_is_stale():
    original = pair(ph("{sum}"), ph("{fee}") + ph("<br>", "2"))
    assert str(original.units[0].target) == "Siehe <3/><2/>."


def test_a_copy_of_the_source_has_its_codes_where_the_target_had_translated_and_renumbered_them():
    data = deliver(pair(ph('<img src="a" alt="Lid">'), ph('<img src="a" alt="Deckel">', "4")), {0: "See <1/>."})
    assert inner(data, "//x:target") == inner(data, "//x:source")


def test_xliff_2_compares_the_original_data_and_never_gets_two_codes_with_one_id():
    markups = {"a": "{sum}", "b": "{fee}", "c": "&lt;br&gt;", "d": "&lt;br/&gt;"}
    data = "".join(f'<data id="{name}">{markup}</data>' for name, markup in markups.items())
    source, target = ('<ph id="1" dataRef="{}"/> x <ph id="2" dataRef="{}"/>'.format(*names) for names in ("ac", "bd"))
    segment = f"<segment><source>Pay {source}</source><target>Zahle {target}</target></segment>"
    original = version2(f'<unit id="u"><originalData>{data}</originalData>{segment}</unit>')
    assert str(original.units[0].target) == "Zahle <3/> x <2/>"
    assert find(deliver(original, {0: "Gib <1/> x <2/>"}), "//x2:target/*/@dataRef") == ["a", "d"]
    assert faults(original, {0: "Gib <1/> <3/>"}) == [(0, "unwritten")]


def test_phrase_compares_the_descriptions_of_its_codes_and_brings_the_targets_up_to_date():
    marks = '<m:{0}><m:mark id="1"><m:content>{1}</m:content></m:mark></m:{0}>'
    described = marks.format("tunit-metadata", "%sum%") + marks.format("tunit-target-metadata", "%fee%")
    texts = "<source>Pay {1} now.</source><target>Zahle {1} jetzt.</target>"
    original = vendor("m", f'<trans-unit id="1">{texts}{described}</trans-unit>')
    assert str(original.units[0].target) == "Zahle <2/> jetzt."
    data = deliver(original, {0: "Zahle <1/> jetzt."})
    assert find(data, "//m:tunit-target-metadata//m:content/text()") == ["%sum%"]
    assert sides(read_bytes("a.mxliff", data))[0][1] == "Zahle <1/> jetzt."
    assert faults(original, {0: "<1/> <2/>"}) == [(0, "unwritten")]


def test_trados_compares_locked_words():
    locked = '<trans-unit id="lockTU_{}" translate="no"><source>{}</source></trans-unit>'
    source, target = (f'<mrk mtype="seg" mid="1">Use <x id="locked1" xid="lockTU_{name}"/></mrk>' for name in "ab")
    texts = f"<source>Use</source><seg-source>{source}</seg-source><target>{target.replace('Use', 'Nimm')}</target>"
    body = locked.format("a", "K-300") + locked.format("b", "K-200") + f'<trans-unit id="1">{texts}</trans-unit>'
    original = vendor("sdl", body)
    assert str(original.units[0].target) == "Nimm <2/>"
    assert read_bytes("a.xlf", deliver(original, {0: "Nimm <1/>"})).units[0].target.tags[0].label == "K-300"
