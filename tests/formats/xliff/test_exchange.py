from hypothesis import given
from hypothesis import strategies as st

from dragoman.formats.export import translated_bytes
from dragoman.formats.reading import read_bytes
from dragoman.formats.units import Origin, Remark, Status, Translation
from dragoman.formats.xliff.exchange import ExchangeSegment, new_xliff
from dragoman.text.tagged import Text
from tests.formats.xliff.support import find
from tests.text.strategies import texts


def sent(*rows):
    return read_bytes("job.xlf", new_xliff({"a & b.docx": rows}, "en", "pt-BR"))


def test_ids_states_comments_and_limits_come_back():
    original = sent(
        ExchangeSegment(
            "7-a", Text("Tea"), Translation(Text("Chá"), origin=Origin.NMT, comments=(Remark("Green?"),)), 12
        ),
        ExchangeSegment("8-b", Text("Taxi rank"), Translation(Text("Taxi rank"), Status.CONFIRMED)),
        ExchangeSegment("9-c", Text("Aqua"), Translation(Text("Aqua"), Status.LOCKED)),
        ExchangeSegment("10", Text(" Two\n\t\tlines"), Translation(Text(), Status.NEW)),
    )
    assert [(unit.key, unit.source.plain, unit.target, unit.status) for unit in original.units] == [
        ("7-a", "Tea", Text("Chá"), Status.DRAFT),
        ("8-b", "Taxi rank", Text("Taxi rank"), Status.CONFIRMED),
        ("9-c", "Aqua", Text("Aqua"), Status.LOCKED),
        ("10", " Two\n\t\tlines", None, Status.NEW),
    ]
    assert (original.units[0].notes, original.units[0].max_length, original.target_language) == (
        ("Green?",),
        12,
        "pt-BR",
    )
    assert find(original.data, "//@state-qualifier") == ["mt-suggestion"]


def test_a_pair_used_twice_keeps_its_number_through_another_edit():
    original = sent(ExchangeSegment("1", Text.parse("<1>a b</1> c"), Translation(Text.parse("<1>A</1> C <1>B</1>"))))
    edited = Text.parse("<1>A</1> D <1>B</1>")
    data = translated_bytes(original, {original.units[0].address: Translation(edited)}, "en", "pt-BR")
    assert read_bytes("job.xlf", data).units[0].target == edited


@given(texts(), st.integers(0, 5))
def test_tags_come_back_with_their_numbers_kinds_and_labels(text, dropped):
    source = Text.of(["Text", *text.parts()])
    target = Text.of([*(part for part in text.parts() if isinstance(part, str) or part.number != dropped), "Texto"])
    (unit,) = sent(ExchangeSegment("1", source, Translation(target))).units
    assert (unit.source, unit.target) == (source, target)
