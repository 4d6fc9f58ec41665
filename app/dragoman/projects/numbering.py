"""The numbers by which people name a project's segments, in the window, in review tables and in queries.

Splits and merges change no other segment's number: 12 is split into 12 and 12a, and 14 follows 12 once 13 is merged.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from string import ascii_lowercase

from dragoman.library.database import Library
from dragoman.projects.filtering import segment_ids
from dragoman.projects.segments import select_in_project


class Numbering:
    """The numbers of all of a project's segments. Give their ids in reading order, if they are at hand."""

    def __init__(self, library: Library, project_id: int, ids: Sequence[int] | None = None) -> None:
        self._ids = segment_ids(library, project_id) if ids is None else ids
        recut = select_in_project(library, project_id, "s.id, numbers", "numbers != 1", table="segments")
        self._recut: dict[int, int] = dict(recut)

    def number_of(self, segment_id: int) -> str:
        """Return its number, or an empty string for a segment that is no longer in the project."""
        if (place := self._places.get(segment_id)) is None:
            return ""
        if self._recut.get(segment_id, 1):
            return str(self._used[place] + 1)
        number = self._used[place]
        return f"{number}{_letters(place - bisect_left(self._used, number) + 1)}"

    def find(self, typed: str) -> int | None:
        """Return the id of the segment with this number, or of the one that it was merged into."""
        if not (found := re.search(r"(\d{1,12})\s*([a-z]*)", typed.lower())):
            return None
        number = int(found[1])
        if not 1 <= number <= self._used[-1]:
            return None
        place = bisect_left(self._used, number) - 1
        if not found[2]:
            return self._ids[place]
        parts = self._ids[place + 1 : bisect_left(self._used, number + 1) - 1 if number < self.last else None]
        return next((each for each in parts if self.number_of(each) == f"{number}{found[2]}"), None)

    @property
    def last(self) -> int:
        return self._used[-1]

    @cached_property
    def _places(self) -> dict[int, int]:
        return dict(zip(self._ids, range(len(self._ids)), strict=True))

    @cached_property
    def _used(self) -> Sequence[int]:
        """For each place, how many numbers the segments before it have taken."""
        if not self._recut:
            return range(len(self._ids) + 1)
        return [0, *accumulate(self._recut.get(each, 1) for each in self._ids)]


def _letters(count: int) -> str:
    """Count a, b ... z, aa, ab."""
    before, last = divmod(count - 1, len(ascii_lowercase))
    return (_letters(before) if before else "") + ascii_lowercase[last]
