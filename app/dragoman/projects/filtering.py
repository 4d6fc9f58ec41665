"""Which of a project's segments to show."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from itertools import compress

import regex

from dragoman.formats.units import Origin, Status
from dragoman.library.database import Library
from dragoman.projects.criteria import SORT_KEYS, Criteria, places_by_repeats
from dragoman.quality.mqm import MqmSeverity
from dragoman_messages.errors import DragomanError

_PATTERN_SECONDS = 1  # for one segment; a pattern such as (a+)+$ can take years
# Watching the clock doubles the cost, and only a repeated group or several repetitions can run away.
_MAY_BE_SLOW = regex.compile(r"\)\s*[*+{]|\(\?|[*+{].*[*+{]|(?:[?|].*?){8}", regex.DOTALL)
_SPACES = " \u00a0\u202f"


class SearchSide(StrEnum):
    SOURCE = "source"
    TARGET = "target"
    BOTH = "both"


@dataclass(frozen=True, slots=True)
class Search:
    """Text to find. Tags inside it are passed over, and a space also finds a no-break space."""

    text: str
    match_case: bool = False
    whole_words: bool = False
    is_pattern: bool = False  # a regular expression

    def finder(self) -> Callable[[str], list[regex.Match[str]]]:
        """Return a function that gives the non-empty places where the text occurs in a plain text."""
        pattern = self._compiled()

        def find(plain: str) -> list[regex.Match[str]]:
            with self._explaining_timeouts():
                return [found for found in pattern.finditer(plain, timeout=_PATTERN_SECONDS) if found[0]]

        return find

    def among(self, rows: Iterable[tuple[int, str, str]]) -> list[int]:
        """Return the ids of the rows that have the text on either side. A row is an id and two texts."""
        # Looking for its longest word is many times quicker than the pattern, and settles most segments.
        word = "" if self.is_pattern else max(self.text.split(" "), key=len).lower()
        rows = (row for row in rows if word in row[1].lower() or word in row[2].lower()) if word else rows
        if word == self.text.lower() and not self.match_case and not self.whole_words:
            return [row[0] for row in rows]
        search = self._compiled().search
        if self.is_pattern and _MAY_BE_SLOW.search(self.text):
            search = partial(search, timeout=_PATTERN_SECONDS)
        with self._explaining_timeouts():
            return [segment_id for segment_id, one, other in rows if (one and search(one)) or (other and search(other))]

    def _compiled(self) -> regex.Pattern[str]:
        written = self.text if self.is_pattern else regex.escape(self.text).replace("\\ ", f"[{_SPACES}]")
        try:
            return regex.compile(
                rf"(?<!\w)(?:{written})(?!\w)" if self.whole_words else written,
                0 if self.match_case else regex.IGNORECASE,
            )
        except regex.error as error:
            raise DragomanError("projects.invalid-pattern", text=self.text, error=error) from error

    @contextmanager
    def _explaining_timeouts(self) -> Iterator[None]:
        try:
            yield
        except TimeoutError as error:
            raise DragomanError("projects.slow-pattern", text=self.text) from error


@dataclass(frozen=True, slots=True)
class Filter:
    """Which segments are wanted. A segment must meet every condition that is set."""

    document_id: int | None = None
    statuses: frozenset[Status] = frozenset()
    origins: frozenset[Origin] = frozenset()
    search: Search | None = None
    side: SearchSide = SearchSide.BOTH
    flagged: bool = False
    with_errors: bool = False  # that are not dismissed
    with_findings: bool = False  # errors or warnings
    with_comments: bool = False
    marked_as: frozenset[MqmSeverity] = frozenset()  # by a reviewer
    empty: bool = False
    checkable: bool = False  # as in Row.is_checkable
    unchecked: bool = False  # it has a target whose findings are not known
    repeat: int | None = None  # a Row.repeat, for the segments with that row's source
    criteria: Criteria = field(default_factory=Criteria)


def segment_ids(library: Library, project_id: int, wanted: Filter | None = None) -> list[int]:
    """Return the ids of the segments that pass the filter: in reading order, unless the filter asks for another."""
    wanted = wanted or Filter()
    criteria, key = wanted.criteria, SORT_KEYS.get(wanted.criteria.order)
    if not (key or criteria.needs_repeats):
        return _passing(library, project_id, wanted)[0]
    with library.snapshot():
        expressions = ["repeat"] * criteria.needs_repeats + ([key] if key else [])
        ids, *columns = _passing(library, project_id, wanted, *expressions)
        places: Iterable[int] = range(len(ids))
        if criteria.needs_repeats:
            is_narrowed = wanted.search or wanted.document_id or _conditions(wanted)[0]
            needs_all = is_narrowed and criteria.needs_counts
            everywhere = _passing(library, project_id, Filter(), "repeat")[1] if needs_all else columns[0]
            places = places_by_repeats(columns[0], everywhere, criteria)
    return [ids[at] for at in (sorted(places, key=columns[-1].__getitem__) if key else places)]


def _passing(library: Library, project_id: int, wanted: Filter, *expressions: str) -> list[list[int]]:
    """Return the ids that meet the conditions, in reading order, and each expression's whole number for them."""
    conditions, values = _conditions(wanted)
    search = wanted.search if wanted.search and wanted.search.text else None
    sides = ("source", "target") if wanted.side is SearchSide.BOTH else (wanted.side.value,)
    # LIKE is quick, but knows the cases of ASCII letters only. It lets through all that might match.
    like = "".join(map(_like, search.text[:1000])) if search and not search.is_pattern else ""
    if like.strip("_"):
        conditions.append(f"({' OR '.join(f'{side} LIKE ?' for side in sides)})")
        values += [f"%{like}%"] * len(sides)
    is_plain = not (conditions or search) and not any("is_checked" in each for each in expressions)
    rest = (
        f"FROM {'segments' if is_plain else 'shown_segments'} WHERE {' AND '.join(['document_id = ?', *conditions])} "
    )
    rest += "ORDER BY unit, span_start"
    # One list in JSON is read several times as fast as its rows.
    named = ", ".join(f"{each} AS n{at}" for at, each in enumerate(("id", *expressions)))
    lists = ", ".join(f"json_group_array(n{at})" for at in range(len(expressions) + 1))
    columns: list[list[int]] = [[] for _ in ("id", *expressions)]
    execute = library.connection.execute
    for document_id in document_ids(library, project_id):
        if wanted.document_id not in (None, document_id):
            continue
        found: list[list[int]] = []
        if expressions or not search:
            packed = execute(f"SELECT {lists} FROM (SELECT {named} {rest})", (document_id, *values)).fetchall()[0]
            found = list(map(json.loads, packed))
        if search:
            other_side = "target" if wanted.side is SearchSide.BOTH else "''"
            # A pattern that is refused halfway must not leave the connection reading.
            with closing(execute(f"SELECT id, {sides[0]}, {other_side} {rest}", (document_id, *values))) as texts:
                found = _only(found, search.among(texts))
        for column, more in zip(columns, found, strict=True):
            column += more
    return columns


def _only(columns: list[list[int]], ids: list[int]) -> list[list[int]]:
    """Return these ids, with their values in those columns that follow the first, which is of ids."""
    is_kept = list(map(set(ids).__contains__, columns[0])) if columns else []
    return [ids, *(list(compress(column, is_kept)) for column in columns[1:])]


def document_ids(library: Library, project_id: int) -> list[int]:
    query = "SELECT id FROM documents WHERE project_id = ? AND shown ORDER BY position"
    return [document_id for (document_id,) in library.connection.execute(query, (project_id,))]


def _conditions(wanted: Filter) -> tuple[list[str], list[object]]:
    switches = {
        "is_checked AND (risky OR errors)": wanted.flagged,
        "is_checked AND errors": wanted.with_errors,
        "is_checked AND (errors OR warnings)": wanted.with_findings,
        "+id IN (SELECT segment_id FROM comments)": wanted.with_comments,
        "NOT digest": wanted.empty,
        "digest AND coalesce(unlocked_status, status) != 'locked'": wanted.checkable,
        "digest AND NOT is_checked": wanted.unchecked,
    }
    compared = {
        "status IN (SELECT value FROM json_each(?))": json.dumps(list(wanted.statuses)) if wanted.statuses else None,
        "origin IN (SELECT value FROM json_each(?))": json.dumps(list(wanted.origins)) if wanted.origins else None,
        "+id IN (SELECT segment_id FROM marks WHERE severity IN (SELECT value FROM json_each(?)))": (
            json.dumps(list(wanted.marked_as)) if wanted.marked_as else None
        ),
        "repeat = ?": wanted.repeat,
        **wanted.criteria.conditions(),
    }
    used = {condition: value for condition, value in compared.items() if value is not None}
    return [*(condition for condition, on in switches.items() if on), *used], list(used.values())


def _like(character: str) -> str:
    has_cases = not character.isascii() and character.lower() != character.upper()
    return "_" if has_cases or character in " %" else character
