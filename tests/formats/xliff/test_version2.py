import pytest

from dragoman.formats.reading import read_bytes
from dragoman.formats.units import Origin, Remark, Status
from tests.formats.xliff.support import deliver, find, inner, sample, sides, version2


def segment(source, target="", attributes=""):
    return f"<segment {attributes}><source>{source}</source>{target}</segment>"


def test_segments_are_read_and_ignorable_parts_are_not():
    original = sample("kettle-2.xlf")
    assert sides(original) == [
        ("Electric kettle", None, Status.NEW),
        ("Press <1>Start</1> and wait <2/> minutes.", None, Status.NEW),
        ("Do not open <1/>the <2/> lid.", None, Status.NEW),
        ("Aqua Boil 300", None, Status.LOCKED),
    ]
    assert [tag.label for tag in original.units[1].source.tags] == ["bold", "bold", "{minutes}"]
    assert (original.units[0].key, original.units[0].notes) == ("title", ("Shown on the box.",))


@pytest.mark.parametrize(
    ("details", "attributes"),
    [
        ({"origin": Origin.NMT}, {"state": "initial", "subState": "dragoman:mt-suggestion"}),
        ({"status": Status.CONFIRMED}, {"state": "translated", "subState": "dragoman:mt-suggestion"}),
        ({"origin": Origin.PERSON, "status": Status.REVIEWED}, {"state": "reviewed"}),
    ],
)
def test_status_and_origin_are_recorded_and_the_target_language_is_declared(details, attributes):
    data = deliver(sample("kettle-2.xlf"), {0: "Kocher"}, **details)
    assert dict(find(data, "//x2:segment")[0].attrib) == attributes
    assert find(data, "/*/@trgLang") == ["de"]
    assert read_bytes("a.xlf", data).units[0].status is details.get("status", Status.DRAFT)


def test_comments_go_before_the_original_data():
    data = deliver(sample("kettle-2.xlf"), {1: "Los"}, comments=(Remark("How long?"),))
    assert [each.tag.split("}")[1] for each in find(data, "//*[@id='u2']/*")][:2] == ["notes", "originalData"]


def test_a_second_line_break_gets_an_id_of_its_own():
    data = deliver(sample("kettle-2.xlf"), {2: "Den<1/>Deckel <2/><1/>nicht öffnen."})
    first, second = find(data, "//x2:target/x2:ph")
    assert (first.get("id"), second.get("copyOf")) == ("3", "3")
    assert second.get("id") != "3"


def test_version_2_2_has_a_namespace_of_its_own():
    original = version2(f'<unit id="1">{segment("Tea")}</unit>', "urn:oasis:names:tc:xliff:document:2.2")
    assert len(find(deliver(original, {0: "Tee"}), "//*[contains(namespace-uri(), '2.2')][. = 'Tee']")) == 1


def test_a_code_point_is_a_character():
    original = version2("""<unit id="1"><segment><source>A<cp hex="0001"/>b</source></segment></unit>""")
    assert original.units[0].source.plain == "A\x01b"
    assert inner(deliver(original, {0: "C\x01d"}), "//x2:target") == 'C<cp hex="0001"/>d'


def test_the_order_of_targets_is_kept():
    segments = segment("One. ", '<target order="2">Eins.</target>') + segment(
        "Two.", '<target order="1">Zwei. </target>'
    )
    data = deliver(version2(f'<unit id="1">{segments}</unit>'), {0: "Erstens."})
    assert [(each.get("order"), each.text) for each in find(data, "//x2:target")] == [
        ("2", "Erstens."),
        ("1", "Zwei. "),
    ]


def test_markers_turn_translation_off_within_and_across_segments():
    sources = [
        'Use <sm id="a" translate="no"/>Aqua <ph id="1"/>Boil<em startRef="a"/> daily.<sm id="b" translate="no"/>',
        "Not this.",
        '<em startRef="b"/>But this.',
    ]
    original = version2(f'<unit id="1">{"".join(map(segment, sources))}</unit>')
    assert [(source, status) for source, _, status in sides(original)] == [
        ("Use <1/> daily.<2/>", Status.NEW),
        ("Not this.", Status.LOCKED),
        ("<1/>But this.", Status.NEW),
    ]
    assert (
        find(deliver(original, {0: "<1/> täglich nutzen.<2/>"}), "string(//x2:target)") == "Aqua Boil täglich nutzen."
    )


def test_a_size_restriction_in_characters_is_the_length_limit():
    module = 'xmlns:slr="urn:oasis:names:tc:xliff:sizerestriction:2.0"'
    body = f'<unit id="1" {module} slr:sizeRestriction="2,20">{segment("Tea")}</unit>'
    assert version2(f'<slr:profiles {module} generalProfile="xliff:codepoints"/>{body}').units[0].max_length == 20
    assert version2(body).units[0].max_length is None
