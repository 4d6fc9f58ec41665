from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from dragoman.text.nesting import is_well_nested, well_nested, with_required_tags
from dragoman.text.tagged import Tag, TagKind, Text
from tests.text.strategies import units


@st.composite
def mangled(draw):
    """A source, and a target with its tags in any order, some missing, some repeated and some made up."""
    source, divisible = draw(units())
    parts = st.sampled_from(["a", " b", Tag(TagKind.OPEN, 99), Tag(TagKind.CONTENT, 98), *source.tags])
    return source, divisible, Text.of(draw(st.lists(parts, max_size=30)))


@settings(max_examples=200)
@given(mangled())
def test_any_target_becomes_writable_and_keeps_its_words(case):
    source, divisible, target = case
    result = with_required_tags(well_nested(target, source.tags, divisible), source, divisible)
    assert result.plain == target.plain
    assert is_well_nested(result)
    once = [
        Counter(str(tag) for tag in text.tags if tag.number not in divisible and tag.kind is not TagKind.BREAK)
        for text in (source, result)
    ]
    assert once[0] == once[1]
    assert well_nested(result, source.tags, divisible) == result


@given(units())
def test_a_good_target_is_left_alone(unit):
    text, divisible = unit
    assert with_required_tags(well_nested(text, text.tags, divisible), text, divisible) == text


def test_overlapping_formatting_begins_again_and_an_overlapping_link_ends():
    source, target = Text.parse("<1>a</1> <2>b</2>"), Text.parse("<1>a <2>b</1> c</2>")
    assert str(well_nested(target, source.tags, {1, 2})) == "<1>a <2>b</2></1><2> c</2>"
    assert str(well_nested(target, source.tags, {1})) == "<1>a <2>b</2></1> c"
