"""A few seeded rounds of the fuzzer for every reader."""

import random

import pytest

from dragoman.library.database import Library
from tests.faults import fuzzing
from tests.faults.mutations import mutated

READERS = [fuzzing.as_document, fuzzing.as_memory, fuzzing.as_glossary, fuzzing.as_rules, fuzzing.as_review]


@pytest.mark.parametrize("reader", READERS)
def test_a_changed_file_is_read_or_refused_in_one_line(reader):
    chance = random.Random(0)
    with Library() as library:
        library.connection.execute("PRAGMA synchronous=OFF")
        paths = [path for each, path in fuzzing.samples(library) if each is reader]
        assert [fuzzing.feed(reader, library, path.name, path.read_bytes()) for path in paths] == [None] * len(paths)
        refusals = [
            fuzzing.feed(reader, library, path.name, mutated(path.read_bytes(), chance))
            for path in paths * (1 + 40 // len(paths))
        ]
    assert None in refusals
    assert any(refusals)
