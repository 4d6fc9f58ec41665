from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.bitext.documents import Sentence
from dragoman.bitext.evidence import EncodedSide
from dragoman.bitext.lattice import SHAPES, Bead, band, heaviest_chain, likely_beads
from dragoman.bitext.pairing import find_pairs
from dragoman.text.tagged import Text
from dragoman_engines.encoded_text import unit

runs = st.builds(lambda start, size: range(start, start + size), st.integers(0, 8), st.integers(1, 3))


def is_chain(beads):
    return all(a.sources.stop <= b.sources.start and a.targets.stop <= b.targets.start for a, b in pairwise(beads))


@given(st.lists(st.builds(Bead, runs, runs, st.integers(1, 9)), max_size=8))
def test_no_chain_is_heavier(beads):
    ordered = sorted(beads, key=lambda bead: bead.sources.start)
    chains = (some for size in range(len(beads) + 1) for some in combinations(ordered, size) if is_chain(some))
    best = heaviest_chain(beads)
    assert is_chain(best)
    assert sum(bead.weight for bead in best) == max(sum(bead.weight for bead in chain) for chain in chains)


def test_a_beads_chance_is_its_share_of_all_paths():
    def scores_of(strip):
        return np.zeros((len(SHAPES), len(strip.rows), len(strip.columns)))

    # One sentence and two: a bead of all three, two ways with one gap, and three with three gaps.
    chances = {bead.targets: bead.weight for bead in likely_beads(band([], 1, 2), scores_of, np.log(0.5))}
    total = 1 + 2 * 0.5 + 3 * 0.5**3
    expected = {range(2): 1 / total, range(1): 0.5 / total, range(1, 2): 0.5 / total}
    assert chances == pytest.approx(expected, abs=1e-3)


def test_the_band_grows_in_step_with_the_length():
    def cells(size):
        return sum(len(strip.rows) * len(strip.columns) for strip in band([], size, size))

    assert cells(50_000) < 11 * cells(5_000)


@pytest.mark.parametrize("is_turned", [False, True])
def test_a_long_missing_section_among_repeats(is_turned):
    dice = np.random.default_rng(0)
    meanings = unit(dice.normal(size=(1600, 64)).astype(np.float32))
    meanings[::4] = meanings[0]
    lengths = dice.integers(10, 100, len(meanings))
    sentences = [Sentence(Text(chr(0x4E00 + at) * size + "."), False) for at, size in enumerate(lengths)]
    kept = [*range(302), *range(1302, 1600)]

    def encode(texts):
        return unit(np.array([sum(meanings[ord(it) - 0x4E00] for it in set(text) - {".", " "}) for text in texts]))

    sides = [EncodedSide(sentences, encode), EncodedSide([sentences[at] for at in kept], encode)]
    order = slice(None, None, -1 if is_turned else 1)
    found = [(pair.sources, pair.targets)[order] for pair in find_pairs(*sides[order], ("en", "de"))]
    assert found == [((at,), (there,)) for there, at in enumerate(kept)]
