from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from dragoman.bitext.correcting import Corrections, as_lines
from dragoman.bitext.pairs import AlignedPair, PairState
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError


def corrections(shown):
    """From rows such as AB-a, where a letter is a sentence."""
    return Corrections([AlignedPair(*(tuple(map(Text, cell)) for cell in row.split("-"))) for row in shown.split()])


def shown(steps):
    return " ".join("-".join("".join(text.plain for text in cell) for cell in pair.cells) for pair in steps.pairs)


def test_each_step():
    steps = corrections("A-a B-bc C- D-d -e")
    assert (steps.move_down(1, 1), shown(steps)) == (2, "A-a B-b C-c D-d -e")
    assert (steps.move_up(4, 1), shown(steps)) == (3, "A-a B-b C-c D-de")
    assert (steps.join([0]), shown(steps)) == (0, "AB-ab C-c D-de")
    assert (steps.split(2), shown(steps)) == (2, "AB-ab C-c D-d -e")
    assert (steps.unpair([1]), shown(steps)) == (1, "AB-ab C- -c D-d -e")
    assert (steps.join([1, 4]), shown(steps)) == (1, "AB-ab C-e -c D-d")


def test_a_rearranged_pair_is_doubtful_until_it_is_confirmed():
    steps = corrections("A-a B-bc C-d")
    steps.confirm([0, 1, 2])
    steps.move_down(1, 1)
    assert [pair.state for pair in steps.pairs] == [PairState.CONFIRMED, PairState.DOUBTFUL, PairState.DOUBTFUL]
    steps.confirm([2])
    assert steps.next_in(PairState.DOUBTFUL, 2) == 1


def test_a_missing_section_is_one_stop():
    steps = corrections("A-a B- C- D-d -e")
    assert [steps.next_in(PairState.UNPAIRED, at) for at in (0, 1, 4)] == [1, 4, 1]


def test_an_edit_keeps_tags_and_cuts_at_new_lines():
    cell = Text.parse("<1>One</1> two."), Text.parse("<1>Three</1>.")
    steps = Corrections([AlignedPair(cell, (Text("Typed <7> as text.\nMore."),))])
    assert as_lines(cell) == "<1>One</1> two.\n<2>Three</2>."
    steps.edit(0, ["<1>One</1>.\nTwo.\n\n<2>Three</2>!", as_lines(steps.pairs[0].targets) + "!"])
    [pair] = steps.pairs
    assert list(map(str, pair.sources)) == ["<1>One</1>.", "Two.", "<2>Three</2>!"]
    assert (pair.targets, pair.state) == ((Text("Typed <7> as text.\nMore.!"),), PairState.CONFIRMED)


@given(st.lists(st.tuples(st.sampled_from(range(6)), st.integers(0, 20), st.integers(0, 1)), max_size=12))
def test_no_sentence_is_lost_or_reordered_and_all_can_be_undone(moves):
    steps = corrections(start := "A-a BC-b D- -cd E-e")
    for kind, place, side in moves:
        at = place % len(steps.pairs)
        step = [steps.join, steps.unpair, steps.confirm, steps.split, steps.move_up, steps.move_down][kind]
        with suppress(DragomanError):
            assert 0 <= step(*([[at]] if kind < 3 else [at] if kind == 3 else [at, side])) < len(steps.pairs)
        assert all(pair.sources or pair.targets for pair in steps.pairs)
        assert "".join(filter(str.isupper, shown(steps))) + "".join(filter(str.islower, shown(steps))) == "ABCDEabcde"
    while steps.latest:
        steps.undo()
    assert shown(steps) == start
