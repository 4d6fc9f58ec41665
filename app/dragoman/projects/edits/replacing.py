"""Find and replace in targets."""

from collections.abc import Sequence

import regex

from dragoman.formats.units import Status
from dragoman.library.database import Library
from dragoman.projects.changes import Changed
from dragoman.projects.edits.editing import edit_each
from dragoman.projects.filtering import Filter, Search, SearchSide, segment_ids
from dragoman.projects.segments import Row
from dragoman.projects.steps import Step
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message


def replace_all(
    library: Library, project_id: int, search: Search, new: str, within: Sequence[int] | None = None
) -> Changed:
    """Replace text in all targets, or in those `within`. What changes becomes a draft. Locked segments stay."""
    found = segment_ids(library, project_id, Filter(search=search, side=SearchSide.TARGET)) if search.text else []
    chosen = set(found if within is None else within)

    def act(edit: Step, segment: Row) -> None:
        target = replaced(segment.target, search, new)
        if segment.status is not Status.LOCKED and target != segment.target:
            edit.write(segment, target)

    ids = [each for each in found if each in chosen]
    return edit_each(library, project_id, ids, Message("projects.step.replace"), act)


def replaced(target: Text, search: Search, new: str) -> Text:
    r"""Return the target with the text replaced and its tags in place. Only for a pattern does \1 stand for a group."""
    for found in reversed(search.finder()(target.plain)):
        target = target.replaced(*found.span(), replacement(found, search, new))
    return target


def replacement(found: regex.Match[str], search: Search, new: str) -> str:
    try:
        return found.expand(new) if search.is_pattern else new
    except (regex.error, IndexError) as error:
        raise DragomanError("projects.invalid-replacement", new=new, error=error) from error
