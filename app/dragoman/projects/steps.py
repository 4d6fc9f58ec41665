"""An edit is one transaction and one step to undo and redo. Steps are stored, so they outlive the window."""

import json
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from dragoman.formats.units import Origin, Status
from dragoman.library.database import Library
from dragoman.library.preferences import author
from dragoman.library.rows import delete, insert, named_rows, pack_message, read_row, unpack_message, update
from dragoman.memory.entries import to_json
from dragoman.projects import memory_sync, repeats, substituted_drafts
from dragoman.projects.changes import Changed, log_change, revision_of
from dragoman.projects.checks.counts import recount
from dragoman.projects.history import record_history
from dragoman.projects.offers import OfferedText, offers_of, pack_offers
from dragoman.projects.segments import Row, digest, row
from dragoman.text.storage import pack_tags, unpack_text
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

STEPS_KEPT = 200


class Step:
    """Changes rows and keeps what they were. At its end, the memory and the repeats are brought in line with them.

    `changed` is there once the step has ended.
    """

    changed: Changed

    def __init__(self, library: Library, project_id: int, label: Message, typed_in: int | None, joining: bool) -> None:
        self.library, self.project_id, self.label = library, project_id, label
        self.segments: dict[int, None] = {}
        self.repeats: set[int] = set()
        self.layout = False
        self._confirmed: list[int] = []
        self._before: dict[str, dict[int, dict[str, Any] | None]] = defaultdict(dict)  # by table and row id
        self._typed_in = typed_in
        self._revision = revision_of(library, project_id) + 1
        self._earlier: tuple[list[int], list[int]] = [], []  # the segments and repeats of its earlier batches
        self._continued_id = None
        if typed_in and joining:
            query = "SELECT id, typed_in FROM steps WHERE id = (SELECT max(id) FROM steps WHERE project_id = ?)"
            last = library.connection.execute(query, (project_id,)).fetchone()
            self._continued_id = last[0] if last and last[1] == typed_in else None

    @cached_property
    def author(self) -> str:
        return author()

    @cached_property
    def _id(self) -> int:
        if self._continued_id:
            return int(self._continued_id)
        values = {"project_id": self.project_id, "label": pack_message(self.label), "typed_in": self._typed_in}
        return insert(self.library, "steps", values)

    def go_on_from(self, earlier: "Step") -> None:
        """Join the step of the batch before, unless something was done or undone in between."""
        query = "SELECT id, state FROM steps WHERE project_id = ? ORDER BY id DESC LIMIT 1"
        if self.library.connection.execute(query, (self.project_id,)).fetchone() == (earlier._id, "done"):
            self._id, self._earlier = earlier._id, earlier._all_touched()

    def keep(self, table: str, row_id: int) -> None:
        """Save a row for undo. Call it before the row is changed, deleted, or made under a known id."""
        self._keep(table, row_id, read_row(self.library, table, row_id))

    def insert(self, table: str, values: Mapping[str, object]) -> int:
        row_id = insert(self.library, table, values)
        self._keep(table, row_id, None)
        if table == "segments":
            self.report(row_id)
        return row_id

    def update(self, table: str, row_id: int, **values: object) -> None:
        self.keep(table, row_id)
        if isinstance(reason := values.get("reason"), str):
            values["reason"] = pack_message(reason)
        update(self.library, table, row_id, values)
        if table == "segments":
            self.report(row_id)

    def delete(self, table: str, row_id: int) -> None:
        self.keep(table, row_id)
        delete(self.library, table, row_id)

    def report(self, segment_id: int) -> None:
        """List a segment among the changed ones, so that windows read it again."""
        self.segments[segment_id] = None

    def set(self, segment: Row, **values: object) -> None:
        """Store what the segment shows, with these changes, as a person's work, which nothing automatic may change."""
        shown = {name: getattr(segment, name) for name in ("status", "origin", "match", "reason")}
        shown["offered"] = segment.offered or pack_offers(offers_of(segment))
        stamp = {"touched": True, "revision": self._revision, "author": self.author, "edited": time.time()}
        self.update("segments", segment.id, **target_columns(segment.target) | shown | stamp | values)

    def offer(self, segment: Row, target: Text, origin: Origin, match: int | None, **values: object) -> None:
        """Write a suggestion as the text from which effort is measured anew. Any other writing counts as an edit."""
        offered = pack_offers([OfferedText(target.plain, origin, match, segment.words)])
        self.write(segment, target, origin, match=match, offered=offered, **values)

    def write(self, segment: Row, target: Text, origin: Origin = Origin.PERSON, **values: object) -> None:
        """Give the segment another target, as a draft. The old one goes into its history."""
        # A sentence being typed is not history, unless most of it is about to go.
        if not self._continued_id or len(target.plain) * 2 < len(segment.target.plain):
            record_history(self.library, segment)
        status = Status.NEW if target.is_blank else Status.DRAFT
        self.set(segment, **target_columns(target) | {"status": status, "origin": origin, "reason": ""} | values)

    def remember(self, ids: Sequence[int]) -> None:
        """Have the memory take these segments, which the step has just confirmed."""
        memory_sync.mark_remembered(self.library, ids)
        self._confirmed += ids

    def drop_draft(self, segment_id: int, reason: str = "") -> None:
        """Empty a segment that nobody has touched. It still counts as untouched."""
        empty = {"status": Status.NEW, "origin": Origin.NONE, "match": None, "reason": reason}
        self.update("segments", segment_id, **target_columns(Text()), **empty, revision=self._revision)

    def leave_to_repeats(self, repeat: int) -> None:
        """Copy a propagated translation into each repeat that shows it, as that segment's own draft."""
        given = read_row(self.library, "propagated", repeat) or {}
        own = {name: given[name] for name in ("target", "target_tags", "digest")}
        for follower in repeats.followers(self.library, repeat):
            self.update("segments", follower, **own, status=Status.DRAFT, origin=Origin.REPEAT, match=100, reason="")

    def _keep(self, table: str, row_id: int, content: dict[str, Any] | None) -> None:
        self._before[table].setdefault(row_id, content)
        values = self._id, table, row_id, to_json(content) if content else None
        self.library.connection.execute("INSERT OR IGNORE INTO step_rows VALUES (?, ?, ?, ?)", values)

    def finish(self) -> None:
        """Bring the memory and the repeats in line with the changes, and log them."""
        if not (self.segments or self.repeats or self.layout):
            self.changed = Changed(self._revision - 1)
            return
        self._update_memory()
        self._update_repeats()
        segments, sources = map(json.dumps, self._all_touched())
        update(self.library, "steps", self._id, {"segments": segments, "repeats": sources, "layout": self.layout})
        self.changed = log_change(self.library, self.project_id, self.segments, self.repeats, layout=self.layout)
        if not self._continued_id:
            self._expire_old_steps()

    def _update_memory(self) -> None:
        library, before = self.library, self._before["segments"]
        memory_sync.unmark_outdated(library, "id", before)
        had_given = {segment_id: old for segment_id, old in before.items() if old and old["remembered"]}
        now = {segment_id: read_row(library, "segments", segment_id) for segment_id in had_given}
        withdrawn = [old for each, old in had_given.items() if (now[each] or {}).get("remembered") != old["remembered"]]
        memory_sync.withdraw_from_memory(library, self.project_id, withdrawn)
        memory_sync.withdraw_overruled(library, self.project_id, self._confirmed)
        memory_sync.give_to_memory(library, self.project_id, self._confirmed)
        # A match that was merely confirmed is still in the memory that it came from.
        for repeat, wording in {(old["repeat"], old["digest"]) for old in withdrawn if old["origin"] != Origin.MEMORY}:
            for copy in repeats.copies_from_memory(library, repeat, wording):
                self.drop_draft(copy)
        self._update_substituted(withdrawn)
        if documents := self._before["documents"]:
            hidden = [each for each, old in documents.items() if old and old["shown"]]
            shown = [each for each in documents if (read_row(library, "documents", each) or {}).get("shown")]
            memory_sync.unmark_outdated(library, "document_id", shown)
            memory_sync.follow_versions(library, self.project_id, hidden, shown)

    def _update_substituted(self, withdrawn: Sequence[memory_sync.Columns]) -> None:
        """Empty the drafts that were made from a withdrawn wording, and fill them when a new one is confirmed."""
        changed = [
            (unpack_text(old["source"], old["source_tags"]), unpack_text(*json.loads(old["remembered"])))
            for old in withdrawn
        ]
        changed += substituted_drafts.confirmed_again(self.library, self._confirmed)
        for segment, target, score in substituted_drafts.outdated_drafts(self.library, self.project_id, changed):
            if target.is_blank:
                self.drop_draft(segment.id, Message(substituted_drafts.WITHDRAWN))
            else:
                reason = Message("projects.fuzzy-match", score=score)
                draft = {"status": Status.DRAFT, "origin": Origin.MEMORY, "match": score, "reason": reason}
                self.update("segments", segment.id, **target_columns(target), **draft, revision=self._revision)

    def _update_repeats(self) -> None:
        before = [old for old in self._before["segments"].values() if old]
        sources = {old["repeat"] for old in before}
        if self._before["documents"]:
            sources.update(repeats.propagated_repeats(self.library, self.project_id))
        leaders = {old["repeat"]: old["id"] for old in before if old["remembered"] and not old["exception"]}
        for repeat, suspended_by, successor in repeats.outdated_translations(self.library, sources):
            leader = read_row(self.library, "segments", suspended_by or leaders.get(repeat, 0))
            if successor:
                self.update("propagated", repeat, **successor, suspended_by=None)
            elif leader and leader["repeat"] == repeat and (leader["status"] == Status.DRAFT or self._typed_in):
                if suspended_by:
                    continue
                self.update("propagated", repeat, suspended_by=leader["id"])
            else:
                # A translation that left with its document was not withdrawn.
                if self._before["documents"] and not suspended_by:
                    self.leave_to_repeats(repeat)
                self.delete("propagated", repeat)
            self.repeats.add(repeat)

    def _all_touched(self) -> tuple[list[int], list[int]]:
        return [*self._earlier[0], *self.segments], [*self._earlier[1], *self.repeats]

    def _expire_old_steps(self) -> None:
        """Delete expired steps a little at a time, so that a large one never holds up a keystroke."""
        execute = self.library.connection.execute
        steps = "SELECT id FROM steps WHERE project_id = :project AND state ="
        values = {"project": self.project_id, "kept": STEPS_KEPT, "rows": 100 + 2 * len(self.segments)}
        too_old = f"{steps} 'done' ORDER BY id DESC LIMIT -1 OFFSET :kept"
        execute(f"UPDATE steps SET state = 'expired' WHERE id IN ({steps} 'undone') OR id IN ({too_old})", values)
        expired_rows = f"SELECT rowid FROM step_rows WHERE step_id IN ({steps} 'expired') LIMIT :rows"
        execute(f"DELETE FROM step_rows WHERE rowid IN ({expired_rows})", values)
        emptied = "NOT EXISTS (SELECT 1 FROM step_rows WHERE step_id = steps.id)"
        execute(f"DELETE FROM steps WHERE id IN ({steps} 'expired') AND {emptied}", values)


@contextmanager
def step(
    library: Library, project_id: int, label: Message, typed_in: int | None = None, *, joining: bool = False
) -> Iterator[Step]:
    """Make the block's changes one step to undo. One that changes nothing leaves no trace."""
    with library.transaction():
        current = Step(library, project_id, label, typed_in, joining)
        yield current
        current.finish()


@contextmanager
def segment_step(library: Library, segment_id: int, label: Message) -> Iterator[tuple[Step, Row]]:
    """Begin a step in a segment's project, and give the segment as no other process can change it any more."""
    with library.transaction():
        segment = row(library, segment_id)
        with step(library, segment.project_id, label) as edit:
            yield edit, segment


def target_columns(target: Text) -> dict[str, object]:
    """Return the columns of `segments` or `propagated` that hold a target."""
    return {"target": target.plain, "target_tags": pack_tags(target), "digest": digest(target)}


def next_steps(library: Library, project_id: int) -> tuple[Message | None, Message | None]:
    """Return the names of the steps that undo and redo would take."""
    found = (_next(library, project_id, undone) for undone in (False, True))
    to_undo, to_redo = (unpack_message(each["label"]) if each else None for each in found)
    return to_undo, to_redo


def latest_step(library: Library, project_id: int) -> int | None:
    """Return the id of the step that undo would take."""
    found = _next(library, project_id, undone=False)
    return found["id"] if found else None


def next_size(library: Library, project_id: int, *, undone: bool) -> int:
    """Return how many segments undo would change or, with `undone`, redo."""
    found = _next(library, project_id, undone)
    return len(json.loads(found["segments"])) if found else 0


def undo(library: Library, project_id: int) -> Changed:
    """Take back the latest step, with what it gave to the memory and to repeats."""
    return _swap(library, project_id, undone=False)


def redo(library: Library, project_id: int) -> Changed:
    return _swap(library, project_id, undone=True)


def erase_kept_prompts(library: Library) -> None:
    """Erase the prompts of all the drafts that undo would bring back."""
    statement = "UPDATE step_rows SET content = json_replace(content, '$.prompt', '') WHERE table_name = 'drafts'"
    library.connection.execute(statement)


def _next(library: Library, project_id: int, undone: bool) -> dict[str, Any] | None:
    """Return the step that undo would take or, with `undone`, redo."""
    state, order = ("undone", "ASC") if undone else ("done", "DESC")
    query = f"SELECT * FROM steps WHERE project_id = ? AND state = ? ORDER BY id {order} LIMIT 1"
    return next(named_rows(library.connection.execute(query, (project_id, state))), None)


def _swap(library: Library, project_id: int, *, undone: bool) -> Changed:
    """Exchange the rows that a step has kept with those that are there now."""
    with library.transaction() as connection:
        found = _next(library, project_id, undone)
        if not found:
            raise DragomanError("projects.nothing-to-redo" if undone else "projects.nothing-to-undo")
        step_id, segments, repeats = found["id"], json.loads(found["segments"]), json.loads(found["repeats"])
        connection.execute("PRAGMA defer_foreign_keys=ON")
        kept = connection.execute(
            "SELECT rowid, table_name, row_id, content FROM step_rows WHERE step_id = ? "
            # Deletions come last, as they cascade. The rest retrace the step, forwards or backwards.
            f"ORDER BY content IS NULL, rowid {'ASC' if undone else 'DESC'}",
            (step_id,),
        ).fetchall()
        present = [read_row(library, table, row_id) for _, table, row_id, _ in kept]
        withdrawn: list[dict[str, Any]] = []
        restored, hidden, shown = list[int](), list[int](), list[int]()
        for (place, table, row_id, content), now in zip(kept, present, strict=True):
            then = json.loads(content) if content else None
            _put(library, table, row_id, now, then)
            update(library, "step_rows", place, {"content": to_json(now) if now else None})
            if table == "segments" and (now or {}).get("remembered") != (then or {}).get("remembered"):
                restored.append(row_id)
                if now and now["remembered"]:
                    withdrawn.append(now)
            elif table == "documents" and now and then and now["shown"] != then["shown"]:
                (shown if then["shown"] else hidden).append(row_id)
        memory_sync.withdraw_from_memory(library, project_id, withdrawn)
        memory_sync.give_to_memory(library, project_id, restored)
        memory_sync.follow_versions(library, project_id, hidden, shown)
        recount(library, project_id, segments)  # the client's profile may have changed since the rows were kept
        update(library, "steps", step_id, {"state": "done" if undone else "undone", "typed_in": None})
        return log_change(library, project_id, segments, repeats, layout=bool(found["layout"]))


def _put(library: Library, table: str, row_id: int, now: dict[str, Any] | None, then: dict[str, Any] | None) -> None:
    """Make a row that is `now` what it was `then`. None stands for a row that does not exist."""
    if table == "documents" and then and then["shown"]:
        query = "SELECT 1 FROM documents WHERE project_id = :project_id AND name = :name AND shown"
        if library.connection.execute(query, then).fetchone():
            raise DragomanError("projects.document-in-the-way", name=then["name"])
    if then is None:
        delete(library, table, row_id)
    elif now is None:
        insert(library, table, then)
    else:
        update(library, table, row_id, {name: value for name, value in then.items() if value != now[name]} or then)
