from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dragoman.text.nesting import is_well_nested
from dragoman.text.spans import Span, Spans
from dragoman.text.tagged import Text
from tests.text.strategies import appearance, units


@st.composite
def cut_units(draw):
    text, divisible = draw(units())
    spans = Spans(text, divisible)
    return text, spans, spans.between(draw(st.lists(st.integers(0, len(spans.atoms)), max_size=6)))


@settings(max_examples=200)
@given(cut_units())
def test_segments_lie_in_order_and_hold_every_character_that_is_not_a_space(unit):
    text, spans, segments = unit
    assert all(first.end <= second.start for first, second in pairwise(segments))
    assert "".join("".join(spans.segment(span).plain.split()) for span in segments) == "".join(text.plain.split())
    for segment in map(spans.segment, segments):
        numbers = list(dict.fromkeys(tag.number for tag in segment.tags))
        assert is_well_nested(segment)
        assert numbers == list(range(1, len(numbers) + 1))


@settings(max_examples=200)
@given(cut_units(), st.randoms(use_true_random=False))
def test_putting_any_segments_back_as_they_were_changes_nothing(unit, chance):
    text, spans, segments = unit
    result = spans.assemble({span: spans.segment(span) for span in segments if chance.random() < 0.7})
    assert is_well_nested(result)
    assert appearance(result, spans.divisible) == appearance(text, spans.divisible)


@given(cut_units())
def test_translations_leave_each_tag_that_cannot_be_divided_in_the_unit_once(unit):
    text, spans, segments = unit
    result = spans.assemble({span: Text.of(["Neu", *spans.segment(span).tags, "."]) for span in segments})
    before, after = (
        Counter(str(tag) for tag in each.tags if tag.number not in spans.divisible) for each in (text, result)
    )
    assert is_well_nested(result)
    assert after == before


def test_a_link_that_reaches_past_a_field_takes_in_only_what_it_must():
    spans = Spans(Text.parse("One. Two <1>three <2/></1> Four."))
    assert [str(spans.segment(span)) for span in spans.between([5, 16, 19])] == [
        "One.",
        "Two <1>three <2/></1>",
        "Four.",
    ]


def test_two_segments_merge_into_one():
    spans = Spans(Text.parse("One. <1>Two.</1> Three."), {1})
    first, second, _ = spans.between([5, 12])
    assert [str(spans.segment(span)) for span in spans.between([], Span(first.start, second.end))] == [
        "One. <1>Two.</1>"
    ]


@pytest.mark.parametrize(
    ("source", "targets", "result"),
    [
        ("A. B.", ["一。", "二。"], "一。二。"),
        ("一。二。", ["A.", "B."], "A. B."),
        ("一!二!", ["A!", "B!"], "A! B!"),
        ("一。\u3000二。", ["A.", "B."], "A. B."),
        ("一。<1>二。</1>", ["A.", "B."], "A. <1>B.</1>"),
        ("A.\nB.", ["一。", "二。"], "一。\n二。"),
    ],
)
def test_the_space_between_sentences_suits_the_targets_script(source, targets, result):
    spans = Spans(Text.parse(source))
    assert str(spans.assemble(dict(zip(spans.between([2]), map(Text, targets), strict=True)))) == result
