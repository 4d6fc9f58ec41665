"""What an update did to a document, and to the work on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from dragoman.projects.documents import ProjectDocument
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

if TYPE_CHECKING:
    from dragoman.projects.intake.versions import EarlierVersion, NewSegment


@dataclass(frozen=True, slots=True)
class LostWork:
    """A person's work that the new version has no place for. Undo brings it back."""

    segment_id: int  # in the old version, like its number
    number: str
    source: Text
    target: Text
    comments: tuple[str, ...] = ()
    marks: tuple[str, ...] = ()
    overruled: bool = False  # the segment is still there, and the file locks it or has reviewed another target

    @property
    def message(self) -> Message:
        if self.overruled:
            return Message("projects.work-overruled", number=self.number, source=self.source, target=self.target)
        work = [] if self.target.is_blank else [Message("projects.lost-translation", text=self.target)]
        work += [Message("projects.lost-comment", text=text) for text in self.comments]
        work += [Message("projects.lost-mark", text=text) for text in self.marks]
        return Message("projects.work-lost", number=self.number, source=self.source, work=work)


@dataclass(frozen=True, slots=True)
class Updated:
    """How a new version's segments compare with the old one's."""

    document: ProjectDocument
    kept: int
    changed: int
    added: int
    removed: int
    lost: tuple[LostWork, ...]

    @property
    def counts(self) -> Message:
        return Message(
            "projects.update-counts", kept=self.kept, changed=self.changed, added=self.added, removed=self.removed
        )


def outcome(document: ProjectDocument, earlier: "EarlierVersion", carried: Sequence["NewSegment"]) -> Updated:
    """Count what an update kept, changed, added and removed, and list the work that it lost."""
    changed = sum(each.changed for each in carried)
    kept = sum(bool(each.earlier) and not each.changed for each in carried)
    staying = {old.id for each in carried for old in each.earlier}
    overruled_ids = {
        old.id
        for each in carried
        if each.displaced and each.columns.get("touched") and not each.columns.get("revision")
        for old in each.earlier
        if old.has_own_text
    }
    gone = [old for old in earlier.segments if old.id not in staying]
    lost = [
        LostWork(old.id, old.number, old.source, old.target, tuple(old.comments), tuple(old.marks))
        for old in gone
        if old.has_own_text or old.comments or old.marks
    ]
    overruled = (old for old in earlier.segments if old.id in overruled_ids)
    lost += [LostWork(old.id, old.number, old.source, old.target, overruled=True) for old in overruled]
    return Updated(document, kept, changed, len(carried) - kept - changed, len(gone), tuple(lost))


class NotAVersionError(DragomanError):
    """A file seems to be no version of the document. The user may know better, so each front has a way to insist."""
