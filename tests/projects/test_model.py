"""Random working days on the projects of two clients with like names, held against a model of what must stay true.

Every text that a person types is a word of its own. The model notes whose it is and what source it was typed for,
so wherever it turns up, in the grid, a memory, a delivery or a backup, the test can tell whether it belongs there.
"""

import copy
import itertools
import os
import random
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path
from string import ascii_lowercase

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from dragoman.formats.units import Origin, Status
from dragoman.library import backups
from dragoman.library.database import Library
from dragoman.memory.store import browse, list_memories, read_entries
from dragoman.operations.context import JobContext
from dragoman.operations.languages import add_language
from dragoman.pipeline.job import EngineChoice, Job, Policy
from dragoman.projects.drafts.pretranslation import pretranslate
from dragoman.projects.edits import editing
from dragoman.projects.edits.comments import add_comment, comments_on
from dragoman.projects.edits.editing import Propagation
from dragoman.projects.edits.replacing import replace_all
from dragoman.projects.edits.split_merge import merge_with_next, split_segment
from dragoman.projects.filtering import Search
from dragoman.projects.history import history_of
from dragoman.projects.intake.adding import update_file
from dragoman.projects.project import list_projects
from dragoman.projects.purging import plan_client_purge, plan_project_purge, purge, remove_language, remove_project
from dragoman.projects.resources import attached_memories
from dragoman.projects.review.accepting import accept
from dragoman.projects.review.reviewing import read_returned, review_table
from dragoman.projects.review.tracing import first_ids_of
from dragoman.projects.steps import latest_step, redo, undo
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
from tests.projects.jobs import Work
from tests.projects.mangling import mangle

CLIENTS = ("Acme", "Acme Ltd")
NAMES = ("Manual", "manual 2", "Manual ")
SENTENCES = (
    "Pumps hum softly.",
    "Valves leak rarely.",
    "Filters clog daily.",
    "Hoses bend easily.",
    "Tanks rust slowly.",
)
places = st.integers(0, 30)
paragraphs = st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=2).map(" ".join)
documents = st.lists(paragraphs, min_size=2, max_size=5)


@dataclass
class Typed:
    uid: str
    client: str
    policy: Policy
    source_words: set[str]
    language: str


@dataclass
class Notes:
    """What the model knows of one project."""

    client: str
    policy: Policy
    memory_id: int
    is_present: bool = True
    departed: set = field(
        default_factory=set
    )  # confirmed pairs whose segments left with a version, or with the project
    kept_by_repeats: set = field(
        default_factory=set
    )  # wordings that an exception, or a dropped paragraph, left to repeats
    done: list = field(default_factory=list)  # for each step, the work before it and after it
    undone: list = field(default_factory=list)


def words_of(text):
    return set(str(text).replace(".", " ").split())


def own_work(work, row):
    """What a person has done to a segment. Drafts that nobody has touched come and go with the memory."""
    comments = tuple(each.text for each in comments_on(work.library, row.id))
    is_own = row.touched and not row.target.is_blank
    return row.source.plain, (row.target.plain, row.status) if is_own else None, comments


def by_paragraph(work):
    groups = itertools.groupby(work.rows, lambda row: row.unit)
    return [tuple(own_work(work, row) for row in group) for _, group in groups]


def source_of(paragraph):
    return " ".join(source for source, _, _ in paragraph)


def confirmed(work):
    """Pairs that a person has confirmed. A context match that nobody has touched is the memory's own."""
    finished = (Status.CONFIRMED, Status.REVIEWED)
    rows = (row for row in work.rows if row.touched and (row.unlocked_status or row.status) in finished)
    return {(row.source.plain, row.target.plain) for row in rows}


def new_versions(kind, old):
    """Every version that one change of this kind can make of these paragraphs. A new paragraph is a string."""
    for at, paragraph in enumerate(old):
        rest = old[:at] + old[at + 1 :]
        if kind == "delete" and rest:
            yield rest
        elif kind == "move":
            yield from ([*rest[:to], paragraph, *rest[to:]] for to in range(len(old)))
        elif kind == "double":
            yield from ([*old[:to], source_of(paragraph), *old[to:]] for to in range(len(old) + 1))


def texts_of(version):
    return [each if isinstance(each, str) else source_of(each) for each in version]


class Office(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch = tempfile.TemporaryDirectory()
        self.folder, self.home = Path(self.scratch.name), Path(self.scratch.name) / "home"
        self.usual_home, os.environ["DRAGOMAN_HOME"] = os.environ["DRAGOMAN_HOME"], str(self.home)
        self.library = Library()
        self.notes: dict[str, Notes] = {}
        self.typed: dict[str, Typed] = {}
        self.purged: set[str] = set()
        self.groups: dict[str, str] = {}  # for each further language, the uid of its project's first
        self.backups, self.reviews = [], []
        self.fresh = ("zq" + "".join(letters) for letters in itertools.product(ascii_lowercase, repeat=3))

    def teardown(self):
        self.library.close()
        os.environ["DRAGOMAN_HOME"] = self.usual_home
        self.scratch.cleanup()

    @property
    def works(self):
        projects = sorted(list_projects(self.library), key=lambda project: project.id)
        return [Work(self.library, project, self.folder) for project in projects]

    def pick(self, at):
        """Return a project and one of its segments. Most work goes to the first project, so that it gets somewhere."""
        works = self.works
        work = works[1 + at % (len(works) - 1)] if at >= 20 and works[1:] else works[0]
        rows = work.rows
        return work, rows[at % len(rows)]

    def new_word(self, work, *rows, word=None):
        word, project = word or next(self.fresh), work.project
        sources = set().union(*(words_of(row.source) for row in rows))
        self.typed[word] = Typed(project.uid, project.client, project.job.policy, sources, project.job.target_language)
        return word

    def findable(self, work):
        """Return the words that the translator can see in the grid, or find in a history or a comment."""
        texts = []
        for row in work.rows:
            texts += [row.target, *(each.target for each in history_of(self.library, row.id))]
            texts += [each.text for each in comments_on(self.library, row.id)]
        return set().union(*map(words_of, texts))

    def step(self, work, action, *, changes=lambda row: False, lost=lambda outcome: ()):
        """Do an edit. It may change only the segments that it is about, and lose nothing unannounced."""
        before, last = by_paragraph(work), latest_step(self.library, work.project.id)
        others = {each.project.uid: by_paragraph(each) for each in self.works if each.project.id != work.project.id}
        spared = {row.id: own_work(work, row) for row in work.rows if not changes(row)}
        persons = set().union(*(words_of(row.target) for row in work.rows if row.touched))
        try:
            outcome = action()
        except DragomanError:
            assert by_paragraph(work) == before
            return None
        now = {row.id: own_work(work, row) for row in work.rows}
        assert {each: now.get(each) for each in spared} == spared
        assert persons & self.typed.keys() <= self.findable(work).union(*map(words_of, lost(outcome)))
        assert others == {each.project.uid: by_paragraph(each) for each in self.works if each.project.uid in others}
        if latest_step(self.library, work.project.id) != last:
            notes = self.notes[work.project.uid]
            notes.done.append((before, by_paragraph(work)))
            notes.undone.clear()
        return outcome

    @initialize(first=documents, second=documents, policy=st.sampled_from([Policy.LOCAL, Policy.NO_MACHINE]))
    def open_for_business(self, first, second, policy):
        self.start(CLIENTS[0], NAMES[0], first, policy)
        self.start(CLIENTS[1], NAMES[1], second, Policy.LOCAL)

    @precondition(lambda self: len(self.works) < 2)
    @rule(
        client=st.sampled_from(CLIENTS),
        name=st.sampled_from(NAMES),
        text=documents,
        policy=st.sampled_from([Policy.LOCAL, Policy.NO_MACHINE]),
    )
    def start(self, client, name, text, policy):
        """A client's next job writes to the memory of their last."""
        if name.strip() in (work.project.name for work in self.works):
            return
        existing = {memory.id for memory in list_memories(self.library)}
        earlier = [it.memory_id for it in self.notes.values() if it.client == client and it.memory_id in existing]
        job, memory_id = Job("en", "de", EngineChoice.NONE, policy=policy), earlier[-1] if earlier else None
        work = Work.start(self.library, self.folder, text, name=name, job=job, client=client, memory_id=memory_id)
        self.notes[work.project.uid] = Notes(client, policy, attached_memories(self.library, work.project.id)[0].id)

    def languages_of(self, project):
        """Return the uids of all the languages that a project has ever had."""
        return {project.group_uid, *(uid for uid, group in self.groups.items() if group == project.group_uid)}

    @precondition(lambda self: 0 < len(self.works) < 3)
    @rule(at=places)
    def add_a_language(self, at):
        work, _ = self.pick(at)
        others = {each.project.uid: by_paragraph(each) for each in self.works}
        language = next(tag for tag in ("fr", "de", "it") if tag not in work.project.target_languages)
        with JobContext() as context:
            added, _ = add_language(context, work.project, language)
        self.groups[added.uid] = work.project.group_uid
        self.notes[added.uid] = Notes(added.client, added.job.policy, attached_memories(self.library, added.id)[0].id)
        now = {each.project.uid: by_paragraph(each) for each in self.works}
        assert texts_of(now.pop(added.uid)) == texts_of(others[work.project.uid])
        assert now == others

    @precondition(lambda self: self.works)
    @rule(at=places)
    def edit(self, at):
        work, row = self.pick(at)
        target = Text(self.new_word(work, row))
        self.step(work, lambda: editing.save_target(self.library, row.id, target, joining=False), changes=same(row))

    @precondition(lambda self: self.works)
    @rule(at=places, propagation=st.sampled_from([None, None, *Propagation]), retyped=st.booleans())
    def confirm(self, at, propagation, retyped):
        work, row = self.pick(at)
        target = Text(self.new_word(work, row)) if retyped or row.target.is_blank else row.target
        if propagation is Propagation.NONE:
            earlier = (each.target for each in history_of(self.library, row.id))
            self.notes[work.project.uid].kept_by_repeats |= {each.plain for each in (row.target, *earlier)}
        changes = (lambda other: other.repeat == row.repeat) if propagation is Propagation.ALL else same(row)
        done = self.step(
            work, lambda: editing.confirm(self.library, row.id, target, propagation=propagation), changes=changes
        )
        if done and propagation in (Propagation.UNTOUCHED, Propagation.ALL):
            following = (
                it for it in work.rows if it.repeat == row.repeat and not it.touched and (it.match or 0) <= 100
            )
            assert all(each.target == target for each in following)

    @precondition(lambda self: self.works)
    @rule(at=places, action=st.sampled_from([editing.clear_targets, editing.unconfirm, editing.lock, editing.unlock]))
    def change_status(self, at, action):
        work, row = self.pick(at)
        self.step(work, lambda: action(self.library, work.project.id, [row.id]), changes=same(row))

    @precondition(lambda self: self.works)
    @rule(at=places)
    def comment(self, at):
        work, row = self.pick(at)
        self.step(work, lambda: add_comment(self.library, row.id, self.new_word(work, row)), changes=same(row))

    @precondition(lambda self: self.works)
    @rule(at=places)
    def replace_a_word(self, at):
        work, row = self.pick(at)
        if not row.target.is_blank:
            old = min(words_of(row.target))
            having = [each for each in work.rows if old in words_of(each.target)]
            new, ids = self.new_word(work, *having), {each.id for each in having}
            search = Search(old, whole_words=True)
            self.step(
                work, lambda: replace_all(self.library, work.project.id, search, new), changes=lambda it: it.id in ids
            )
            assert all(old not in words_of(each.target) for each in work.rows if each.status is not Status.LOCKED)

    @precondition(lambda self: self.works)
    @rule(at=places)
    def split(self, at):
        """The whole target stays with the first part, for the translator to divide."""
        work, row = self.pick(at)
        offset = row.source.plain.find(" ") + 1
        if self.step(work, lambda: split_segment(self.library, row.id, offset), changes=same(row)):
            comments = (each.text for each in comments_on(self.library, row.id))
            for word in words_of(row.target).union(comments):
                self.typed[word].source_words |= words_of(row.source.plain[:offset])

    @precondition(lambda self: self.works)
    @rule(at=places)
    def merge(self, at):
        work, row = self.pick(at)
        self.step(work, lambda: merge_with_next(self.library, row.id), changes=lambda other: other.unit == row.unit)

    @precondition(lambda self: self.works)
    @rule(at=places)
    def pretranslate(self, at):
        work, _ = self.pick(at)
        before = by_paragraph(work)
        pretranslate(self.library, work.project)
        assert by_paragraph(work) == before

    @precondition(lambda self: self.works)
    @rule(at=places, kind=st.sampled_from(["move", "double", "delete"]), which=places)
    def update(self, at, kind, which):
        work, _ = self.pick(at)
        versions = list(new_versions(kind, by_paragraph(work)))
        if not versions:
            return
        texts, pairs = texts_of(versions[which % len(versions)]), confirmed(work)
        path = work.file("a.txt", texts)
        assert self.step(
            work,
            lambda: update_file(self.library, work.project, work.document, path, force=True),
            changes=lambda row: True,
            lost=lambda updated: [each.target for each in updated.lost],
        )
        notes = self.notes[work.project.uid]
        notes.departed |= pairs - confirmed(work)
        notes.kept_by_repeats |= {target for _, target in pairs - confirmed(work)}

        def is_as_expected(expected, paragraph):
            if isinstance(expected, str):
                return all(own is None and not comments for _, own, comments in paragraph)
            return paragraph == expected

        # Among equal paragraphs, several changes give the same text, and the file does not tell which was made.
        possible = [version for version in versions if texts_of(version) == texts]
        assert any(all(map(is_as_expected, version, by_paragraph(work))) for version in possible)

    @precondition(lambda self: self.works)
    @rule(at=places, again=st.sampled_from([False, False, True]))
    def undo(self, at, again):
        work, _ = self.pick(at)
        notes = self.notes[work.project.uid]
        taken, given = (notes.undone, notes.done) if again else (notes.done, notes.undone)
        if taken:
            (redo if again else undo)(self.library, work.project.id)
            given.append(taken.pop())
            assert by_paragraph(work) == given[-1][again]

    @precondition(lambda self: self.works)
    @rule(at=places, seed=st.integers(0, 1000))
    def send_for_review(self, at, seed):
        """The reviewer mangles the table and types all over it. It comes back at any later time, or twice."""
        work, _ = self.pick(at)
        path = self.folder / f"review {len(self.reviews)}.docx"
        path.write_bytes(review_table(self.library, work.project))
        first_ids = first_ids_of(self.library, work.project.id)
        sent = {first_ids[row.id]: row for row in work.rows}
        done = mangle(path, random.Random(seed), word=next(self.fresh))
        for first_id, text in done.corrections.items():
            self.new_word(work, sent[first_id], word=text.rstrip("."))
        self.reviews.append((work.project.uid, path, done))

    @precondition(lambda self: self.reviews)
    @rule(which=places)
    def take_review(self, which):
        uid, path, done = self.reviews[which % len(self.reviews)]
        if not (work := next((each for each in self.works if each.project.uid == uid), None)):
            return
        try:
            changes = read_returned(self.library, work.project, path).changes
        except DragomanError:
            return  # none of its segments is left, as after a restore
        listed = " ".join(f"{each.target} {[remark.text for remark in each.comments]}" for each in changes)
        known = self.findable(work)
        assert [text for text in done.typed if text not in listed and text.rstrip(".") not in known] == []
        clear = [replace(each, comments=()) for each in changes if each.is_clear and each.target]
        corrected = {each.segment.id: each.target for each in clear}
        shown = {row.id: row.target for row in work.rows if row.touched or row.origin is Origin.REPEAT}
        repeats = {each.segment.repeat for each in clear}
        self.step(
            work,
            lambda: accept(self.library, work.project.id, clear),
            changes=lambda row: row.id in corrected or (row.repeat in repeats and not row.touched),
        )
        now = {row.id: row.target for row in work.rows}
        assert {each: now[each] for each in shown | corrected} == shown | corrected

    @rule()
    def back_up(self):
        state = {work.project.uid: by_paragraph(work) for work in self.works}
        self.backups.append((backups.back_up(self.library), copy.deepcopy(self.notes), state))

    @precondition(lambda self: self.backups)
    @rule(which=places)
    def restore(self, which):
        path, notes, state = self.backups[which % len(self.backups)]
        self.library.close()
        backups.restore(self.home, path)
        self.library = Library()
        self.notes = {uid: copy.deepcopy(each) for uid, each in notes.items() if uid not in self.purged}
        expected = {uid: paragraphs for uid, paragraphs in state.items() if uid not in self.purged}
        assert {work.project.uid: by_paragraph(work) for work in self.works} == expected

    @precondition(lambda self: self.works)
    @rule(at=places, what=st.sampled_from([None, None, None, "project", "language"]))
    def remove(self, at, what):
        project = self.pick(at)[0].project
        if what == "project" or (what and project.has_several_languages):
            uids = self.languages_of(project) if what == "project" else {project.uid}
            staying = {work.project.uid: by_paragraph(work) for work in self.works if work.project.uid not in uids}
            for work in (each for each in self.works if each.project.uid in uids):
                self.notes[work.project.uid].departed |= confirmed(work)
                self.notes[work.project.uid].is_present = False
            (remove_project if what == "project" else remove_language)(self.library, project)
            assert {work.project.uid: by_paragraph(work) for work in self.works} == staying

    @precondition(lambda self: self.works and self.typed)
    @rule(at=places, what=st.sampled_from([None, None, None, "project", "client"]))
    def purge(self, at, what):
        if not what:
            return
        project = self.pick(at)[0].project
        if what == "client":
            plan = plan_client_purge(self.library, project.client.upper())
            everyones = [*(notes for _, notes, _ in self.backups), self.notes]
            uids = {uid for notes in everyones for uid, each in notes.items() if each.client == project.client}
            uids |= {each.uid for each in self.typed.values() if each.client == project.client}
        else:
            plan, uids = plan_project_purge(self.library, project.name.lower()), self.languages_of(project)
        others = {work.project.uid: by_paragraph(work) for work in self.works if work.project.uid not in uids}
        remembered = {pair for pair, owners in self.entries() if not owners & uids and what == "project"}
        foreign = {pair for pair, owners in self.entries() if not owners & uids and what == "client"}
        reused = set().union(*(self.findable(work) for work in self.works if work.project.uid not in uids))
        assert purge(self.library, plan) == []
        self.purged |= uids
        self.notes = {uid: each for uid, each in self.notes.items() if uid not in uids}
        assert {work.project.uid: by_paragraph(work) for work in self.works} == others
        assert remembered | foreign <= {pair for pair, _ in self.entries()}
        # What the client's other jobs have taken as a match is theirs by now.
        is_alone = all(each.uid in uids for each in self.typed.values() if each.client == project.client)
        is_alone &= what == "client" or not reused
        stored = b"".join(path.read_bytes() for path in self.home.rglob("*") if path.is_file())
        if is_alone:
            assert not [word for word, each in self.typed.items() if each.uid in uids and word.encode() in stored]

    def entries(self):
        for memory in list_memories(self.library):
            for entry in read_entries(self.library, browse(self.library, memory.id)):
                yield (
                    (memory.id, entry.source.plain, entry.target.plain),
                    {self.typed[word].uid for word in words_of(entry.target)},
                )

    @invariant()
    def text_is_on_its_segment_and_with_its_client(self):
        for work in self.works:
            for row in work.rows:
                for word in words_of(row.target).union(each.text for each in comments_on(self.library, row.id)):
                    assert self.typed[word].client == work.project.client
                    assert self.typed[word].language == work.project.job.target_language
                    assert self.typed[word].source_words & words_of(row.source)

    @invariant()
    def the_memory_says_what_the_projects_say(self):
        says = {work.project.uid: confirmed(work) for work in self.works}
        for memory in list_memories(self.library):
            writers = {uid: notes for uid, notes in self.notes.items() if notes.memory_id == memory.id}
            standing = set().union(*(says.get(uid, ()) for uid in writers))
            departed = set().union(*(notes.departed for notes in writers.values()))
            entries = read_entries(self.library, browse(self.library, memory.id))
            held = {(entry.source.plain, entry.target.plain) for entry in entries}
            assert held <= standing | departed
            # Of two translations of one source in one context, the memory shows the later.
            assert {source for source, _ in standing} <= {source for source, _ in held}
            translations = [source for source, _ in standing | departed]
            assert {pair for pair in standing if translations.count(pair[0]) == 1} <= held
            for entry in entries:
                for each in map(self.typed.get, words_of(entry.target)):
                    assert {each.client} == {notes.client for notes in writers.values()}
                    assert entry.policy is Policy.NO_MACHINE or each.policy is not Policy.NO_MACHINE

    @invariant()
    def repeats_say_what_the_project_says(self):
        for work in self.works:
            standing, kept = confirmed(work), self.notes[work.project.uid].kept_by_repeats
            for row in work.rows:
                if row.origin is Origin.REPEAT and not row.touched:
                    assert (row.source.plain, row.target.plain) in standing or row.target.plain in kept

    @invariant()
    def the_export_is_what_the_grid_shows(self):
        for work in self.works:
            groups = itertools.groupby(work.rows, lambda row: row.unit)
            shown = [" ".join(row.target.plain or row.source.plain for row in group) for _, group in groups]
            ids = work.ids
            assert work.delivered == "\n\n".join(shown) + "\n"
            assert work.ids == ids


def same(row):
    return lambda other: other.id == row.id


TestOffice = Office.TestCase
TestOffice.settings = settings(max_examples=int(os.environ.get("MODEL_RUNS", 40)), stateful_step_count=40)
