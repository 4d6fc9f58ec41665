"""Keeping in line with the memory the drafts that were made from a match by putting in other numbers or dates."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator

from dragoman.formats.units import Origin
from dragoman.library.database import Library
from dragoman.projects.project import get_project
from dragoman.projects.resources import kept_memories
from dragoman.projects.segments import Row, rows, select_in_project
from dragoman.text.storage import unpack_text
from dragoman.text.tagged import Text

WITHDRAWN = "projects.match-withdrawn"  # the code of the reason on a segment whose draft was emptied

_UNTOUCHED = """
    NOT touched AND (origin = 'memory' AND match < 100 OR instr(reason, ?))
    AND EXISTS (SELECT 1 FROM json_each(?) WHERE instr(s.source, value))
"""


def confirmed_again(library: Library, ids: Collection[int]) -> list[tuple[Text, Text]]:
    """Return the translations of those segments, just confirmed, that may have withdrawn a wording before."""
    query = """
        SELECT source, source_tags, target, target_tags FROM json_each(?) AS wanted
        CROSS JOIN segments AS s ON s.id = wanted.value
        WHERE EXISTS (SELECT 1 FROM history WHERE segment_id = s.id AND status IN ('confirmed', 'reviewed'))
    """
    found = library.connection.execute(query, (json.dumps(list(ids)),)) if ids else ()
    return [(unpack_text(*columns[:2]), unpack_text(*columns[2:])) for columns in found]


def outdated_drafts(
    library: Library, project_id: int, changed: Collection[tuple[Text, Text]]
) -> Iterator[tuple[Row, Text, int | None]]:
    """Yield the untouched segments whose draft was made from one of these translations and is in no memory any more.

    Each comes with the target and the score that the memories now give, or with a blank target. Segments that were
    emptied earlier are among them once there is a match again.
    """
    if not changed:
        return
    from dragoman.memory.score import ComparableSource

    project = get_project(library, project_id)
    languages = project.job.languages
    by_words = defaultdict(list)
    clues = set()  # a word that any source made of the same words has
    for source, target in changed:
        wording = ComparableSource(source, languages[0])
        by_words[tuple(wording.folded)].append((source, target))
        clues.add(max(set(wording.words) - set(wording.values()), key=len, default=""))
    found = select_in_project(
        library, project_id, "s.id", _UNTOUCHED, WITHDRAWN, json.dumps(list(clues)), table="segments"
    )
    for row in list(rows(library, [segment_id for (segment_id,) in found])):
        models = by_words.get(tuple(ComparableSource(row.source, languages[0]).folded), ())
        if row.origin is Origin.REPEAT or not any(_is_made_from(row, *model, languages) for model in models):
            continue
        matches = [match for match in kept_memories(library, project).search(row.source) if match.reusable]
        if any(_letters(match.target) == _letters(row.target) for match in matches):
            continue
        if matches and not matches[0].needs_tags:
            yield row, matches[0].target, matches[0].score
        elif not row.target.is_blank:
            yield row, Text(), None


def _is_made_from(row: Row, source: Text, target: Text, languages: tuple[str, str]) -> bool:
    from dragoman.memory.substitution import substitute

    if row.reason.code == WITHDRAWN:
        return True
    return _letters(substitute(row.source, source, target, *languages).target) == _letters(row.target)


def _letters(text: Text) -> str:
    """Return a text without white space, which a match takes from the new source and not from its wording."""
    return "".join(text.plain.split())
