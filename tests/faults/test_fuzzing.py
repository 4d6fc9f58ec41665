"""A few seeded rounds of the fuzzer for every reader."""

import random

import pytest

from dragoman.library.database import Library
from tests.faults import readers
from tests.faults.mutations import mutated

READERS = [reader for name, reader in vars(readers).items() if name.startswith("as_")]


@pytest.mark.parametrize("reader", READERS)
def test_a_changed_file_is_read_or_refused_in_one_line(reader):
    chance = random.Random(0)
    with Library() as library:
        library.connection.execute("PRAGMA synchronous=OFF")
        paths = [path for each, path in readers.samples(library) if each is reader]
        assert [readers.feed(reader, library, path.name, path.read_bytes()) for path in paths] == [None] * len(paths)
        refusals = [
            readers.feed(reader, library, path.name, mutated(path.read_bytes(), chance))
            for path in paths * (1 + 25 // len(paths))
        ]
    assert None in refusals
