"""The conditions that can be added to any filter, and the orders in which segments can be sorted."""

import itertools
import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from enum import StrEnum

from dragoman.formats.places import PlaceKind
from dragoman.formats.units import Origin
from dragoman.library.database import Library
from dragoman.projects.segments import select_in_project
from dragoman_messages.errors import DragomanError

ANY_MATCH = (0, 101)
_KIND = "coalesce(json_extract(place, '$.kind'), 'text')"  # an earlier release stored no places
_IS_AT_PLACE = f"""
    (SELECT {_KIND} FROM units AS u WHERE u.document_id = shown_segments.document_id AND u.number = unit)
    IN (SELECT value FROM json_each(?))
"""
_AGO = re.compile(r"(\d{1,4}) ?([hd])")


class Repetitions(StrEnum):
    ANY = "any"
    REPEATED = "repeated"  # every segment whose source occurs more than once in the project
    FIRST = "first"  # the first of each such source
    ONCE = "once"  # the first of every source, so that nothing is shown twice


class SortOrder(StrEnum):
    READING = "reading"
    LONGEST = "longest"
    SHORTEST = "shortest"
    FREQUENT = "frequent"
    RISKY = "risky"


@dataclass(frozen=True, slots=True)
class Criteria:
    """Further conditions, and an order. The fields hold only strings and numbers, as saved filters store them."""

    repetitions: Repetitions = Repetitions.ANY
    match: tuple[int, int] = ANY_MATCH  # the lowest and the highest; no match counts as 0
    origins: tuple[Origin, ...] = ()
    author: str = ""
    changed_since: str = ""  # as `moment_of` reads it, so that a saved "today" stays today
    order: SortOrder = SortOrder.READING
    places: tuple[PlaceKind, ...] = ()

    def conditions(self) -> dict[str, object]:
        """Return each condition on `shown_segments` with its value, which is None where it is not set."""
        lowest, highest = self.match
        return {
            "iif(digest, coalesce(match, 0), 0) >= ?": lowest if lowest > ANY_MATCH[0] else None,
            "iif(digest, coalesce(match, 0), 0) <= ?": highest if highest < ANY_MATCH[1] else None,
            "digest AND origin IN (SELECT value FROM json_each(?))": json.dumps(self.origins) if self.origins else None,
            _IS_AT_PLACE: json.dumps(self.places) if self.places else None,
            "author = ? COLLATE NOCASE": self.author or None,
            "edited >= ?": moment_of(self.changed_since).timestamp() if self.changed_since else None,
        }

    @property
    def needs_repeats(self) -> bool:
        return self.repetitions is not Repetitions.ANY or self.order is SortOrder.FREQUENT

    @property
    def needs_counts(self) -> bool:
        return self.repetitions in (Repetitions.REPEATED, Repetitions.FIRST) or self.order is SortOrder.FREQUENT


# What each order sorts by, the lowest first. Flagged segments come before the others, and unchecked ones last.
SORT_KEYS = {
    SortOrder.LONGEST: "-length(source)",
    SortOrder.SHORTEST: "length(source)",
    SortOrder.RISKY: "iif(is_checked, -CAST(1000 * (4 * (errors > 0) + 2 * risky + coalesce(risk, 0)) AS INT), 1)",
}


def places_by_repeats(repeats: list[int], everywhere: list[int], criteria: Criteria) -> Sequence[int]:
    """Return which of some segments to show, by their places. Both lists are of `Row.repeat`, one of the project's."""
    places: Sequence[int] = range(len(repeats))
    counts = Counter(everywhere if criteria.needs_counts else ())
    repeated = {repeat: count for repeat, count in counts.items() if count > 1}
    if criteria.repetitions in (Repetitions.FIRST, Repetitions.ONCE):
        # It is the first among those that pass, so that no source is lost with a first one that does not.
        places = sorted(dict(zip(reversed(repeats), reversed(places), strict=True)).values())
    if criteria.repetitions in (Repetitions.REPEATED, Repetitions.FIRST):
        places = [at for at in places if repeats[at] in repeated]
    if criteria.order is SortOrder.FREQUENT:
        ranks = {repeat: rank for rank, repeat in enumerate(sorted(repeated, key=repeated.__getitem__, reverse=True))}
        places = sorted(places, key=list(map(ranks.get, repeats, itertools.repeat(len(ranks)))).__getitem__)
    return places


def moment_of(typed: str) -> datetime:
    """Read today, yesterday, hours or days ago as 2h or 7d, or a local date with or without a time."""
    typed, now = typed.strip(), datetime.now()
    if typed in ("today", "yesterday"):
        return datetime.combine(now.date() - timedelta(typed == "yesterday"), time())
    if ago := _AGO.fullmatch(typed):
        return now - timedelta(hours=int(ago[1]) * (24 if ago[2] == "d" else 1))
    try:
        return datetime.fromisoformat(typed).astimezone()
    except (ValueError, OverflowError, OSError) as error:
        raise DragomanError("filters.not-a-time", text=typed) from error


def match_range(typed: str) -> tuple[int, int]:
    """Read a range of percentages such as 75-99, or a single one."""
    found = re.fullmatch(r"(\d{1,3})%?(?:[-–](\d{1,3})%?)?", typed.replace(" ", ""))
    if not found or not int(found[1]) <= int(found[2] or found[1]) <= ANY_MATCH[1]:
        raise DragomanError("filters.not-a-range", text=typed)
    return int(found[1]), int(found[2] or found[1])


def authors_of(library: Library, project_id: int) -> list[str]:
    """Return the people who have last changed or confirmed a segment of the project."""
    found = select_in_project(library, project_id, "DISTINCT author", "author != ''", table="segments")
    return sorted((author for (author,) in found), key=str.casefold)


def kinds_of_places(library: Library, project_id: int) -> list[PlaceKind]:
    """Return the kinds of place that the project's documents have."""
    shown = "SELECT id FROM documents WHERE project_id = ? AND shown"
    query = f"SELECT DISTINCT {_KIND} FROM units WHERE document_id IN ({shown})"
    found = {kind for (kind,) in library.connection.execute(query, (project_id,))}
    return [kind for kind in PlaceKind if kind in found]
