"""A purge takes all that is the project's or the client's, in every backup, and nothing of anybody else's."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from dragoman.glossary import store as glossaries
from dragoman.glossary.concepts import Term
from dragoman.glossary.editing import add_term
from dragoman.glossary.store import list_glossaries
from dragoman.library import backups
from dragoman.library.database import Library
from dragoman.library.policies import Policy
from dragoman.library.user_data import REVIEWS
from dragoman.memory.store import create_memory, delete_memory, list_memories, rename_memory
from dragoman.projects.intake.attaching import attach_glossary_file
from dragoman.projects.inventory import Resource, ResourceOwner
from dragoman.projects.project import get_project, keep_folder, list_projects, save_project
from dragoman.projects.purging import plan_client_purge, plan_project_purge, purge, remove_project
from dragoman.projects.resources import attach_glossary, attach_memory, attached_memories
from dragoman.projects.terms import add_project_term
from dragoman.quality.flagging import BUILT_IN, reviews
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
from tests.library.test_formats import frozen
from tests.memory.helpers import remember
from tests.projects.jobs import Work


class Office:
    """A library that can be restored, in which each job has a word of its own."""

    def __init__(self, home, folder):
        self.home, self.folder, self.library = home, folder, Library()

    def job(self, word, name, client, **options):
        work = Work.start(self.library, self.folder, [f"The {word}."], name=name, client=client, **options)
        work.confirm(0, f"Der {word}.")
        attach_glossary_file(self.library, work.project, work.file("terms.csv", f"en,de\n{word},{word}\n"))
        keep_folder(work.project, self.folder / word)
        return work

    def restore(self, backup):
        self.library.close()
        aside = backups.restore(self.home, backup)
        self.library = Library()
        return aside

    def purge(self, name=None, client=None):
        plan = plan_project_purge(self.library, name, client) if name else plan_client_purge(self.library, client)
        assert purge(self.library, plan) == []

    def holding(self, word):
        return {path for path in self.home.rglob("*") if path.is_file() and word.encode() in path.read_bytes()}


@pytest.fixture
def office(home, tmp_path):
    office = Office(home, tmp_path)
    yield office
    office.library.close()


def test_a_name_means_the_present_project_and_its_namesake_stays(office):
    remove_project(office.library, office.job("aardvark", "Manual", "Acme").project)
    earlier = backups.back_up(office.library)
    as_it_was = earlier.read_bytes()
    office.job("bandicoot", "manual", "Acme Ltd")
    later = backups.back_up(office.library)
    assert [each.client for each in plan_project_purge(office.library, "MANUAL").namesakes] == ["Acme"]
    office.purge(" MANUAL")
    assert not office.holding("bandicoot")
    assert office.holding("Der aardvark") == {earlier, later, office.library.path}
    assert earlier.read_bytes() == as_it_was


def test_the_command_asks_which_of_several_removed_projects_is_meant(office, dragoman):
    jobs = []
    for word, client in (("aardvark", "Acme"), ("bandicoot", "Bolt"), ("caracal", "Bolt")):
        jobs.append(office.job(word, "Manual", client))
        remove_project(office.library, jobs[-1].project)
    refusal = dragoman("project", "purge", "Manual", "--yes", expect=1).stderr
    assert f"{jobs[1].project.uid}  Manual (Bolt, removed)" in refusal
    with pytest.raises(DragomanError, match="several"):
        office.purge("Manual", "Bolt")
    dragoman("project", "purge", "Manual", "--client", "acme", "--yes")
    office.purge(jobs[2].project.uid)
    assert [bool(office.holding(word)) for word in ("aardvark", "bandicoot", "caracal")] == [False, True, False]


@pytest.mark.parametrize("target", [{"client": "acme"}, {"name": "Manual", "client": "Acme"}])
def test_what_only_a_backup_knows_is_purged_though_its_ids_and_names_came_again(office, target):
    create_memory(office.library, "General")
    early = backups.back_up(office.library)
    office.job("aardvark", "Manual", "Acme")
    aside = office.restore(early)
    other = office.job("bandicoot", "Manual", "Bolt")
    later = backups.back_up(office.library)
    untouched = {path: path.read_bytes() for path in (early, later)}
    office.purge(**target)
    assert not office.holding("aardvark") | office.holding("Acme")
    assert untouched == {path: path.read_bytes() for path in untouched}
    assert (other.remembered, len(list_glossaries(office.library))) == ([("The bandicoot.", "Der bandicoot.")], 1)
    office.restore(aside)
    assert [memory.name for memory in list_memories(office.library)] == ["General"]


def test_a_project_that_was_renamed_and_handed_over_is_its_new_clients(office):
    handed = office.job("aardvark", "Manual", "Acme")
    office.job("bandicoot", "Other", "Acme")
    backup = backups.back_up(office.library)
    save_project(office.library, replace(handed.project, name="Guide", client="Bolt"))
    with pytest.raises(DragomanError, match="no project"):
        office.purge("Manual")
    office.purge(client="Acme")
    assert (office.holding("bandicoot"), backup in office.holding("Der aardvark")) == (set(), True)
    office.purge(client="Bolt")
    assert not office.holding("aardvark")


def test_a_deleted_memory_is_purged_from_backups_and_another_with_its_name_is_not(office):
    theirs = create_memory(office.library, "Main").id
    remember(office.library, theirs, Text("aardvark"), Text("Erdferkel"), "en", "de")
    backups.back_up(office.library).rename(office.home / "backups" / "renamed by hand.sqlite")
    rename_memory(office.library, theirs, "Main 2")
    office.job("bandicoot", "Manual", "Acme", memory_id=theirs)
    remember(office.library, create_memory(office.library, "Main").id, Text("caracal"), Text("Karakal"), "en", "de")
    backup = backups.back_up(office.library)
    delete_memory(office.library, theirs)
    office.purge(client="Acme")
    assert (office.holding("Erdferkel"), office.holding("Karakal")) == (set(), {backup, office.library.path})


def test_a_memory_stays_in_a_backup_where_another_project_had_come_to_write_to_it(office):
    first = office.job("aardvark", "Manual", "Acme")
    early = backups.back_up(office.library)
    office.job("bandicoot", "Next", "Acme", memory_id=attached_memories(office.library, first.project.id)[0].id)
    aside = office.restore(early)
    office.purge("Manual")
    assert not office.holding("aardvark")
    office.restore(aside)
    (project,) = list_projects(office.library)
    assert Work(office.library, project, office.folder).remembered == [("The bandicoot.", "Der bandicoot.")]


def test_with_the_attached_spares_a_memory_that_a_removed_project_wrote_to(office):
    shared = create_memory(office.library, "All").id
    remove_project(office.library, office.job("aardvark", "Old", "Acme", memory_id=shared, share=True).project)
    attach_memory(office.library, office.job("bandicoot", "Manual", "Bolt").project, shared)
    assert plan_project_purge(office.library, "Manual").attached == ()


def test_a_projects_reviews_go_and_other_projects_prompts_stay(office):
    purged, other = office.job("aardvark", "Manual", "Acme"), office.job("bandicoot", "Other", "Bolt")
    office.library.connection.execute("INSERT INTO drafts VALUES (?, '', '', '', 0, 0, 0, 'Kept')", (other.ids[0],))
    names = [f"{work.project.uid[:8]} 1" for work in (purged, other)]
    REVIEWS.of(f"{BUILT_IN}.en-de").set(dict.fromkeys(names, (0.5, 0.1)))
    office.purge("Manual")
    assert list(reviews(("en", "de"), BUILT_IN)) == names[1:]
    assert office.library.connection.execute("SELECT prompt FROM drafts").fetchall() == [("Kept",)]


@pytest.mark.parametrize("version", [1, 2])
def test_an_old_backup_keeps_its_format_or_every_byte(office, version):
    office.job("aardvark", "job", "Bolt")  # with the ids and names that the old backup has for Acme's
    backups.backup_folder(office.home).mkdir()
    (old := office.home / "backups" / "20260101-000000-000000-manual.sqlite").write_bytes(frozen(version))
    office.purge(client="Bolt")
    assert old.read_bytes() == frozen(version)
    office.purge(client="Acme")
    assert not office.holding("Ventil")
    with closing(sqlite3.connect(old)) as connection:
        assert connection.execute("SELECT * FROM pragma_user_version, pragma_integrity_check").fetchall() == [
            (version, "ok")
        ]


@pytest.mark.parametrize(
    ("table", "change", "is_same"),
    [
        ("memories", {"name": "Renamed", "owner": None}, True),
        ("memories", {"fingerprints": frozenset()}, True),
        ("memories", {"fingerprints": frozenset({2})}, False),
        ("glossaries", {"fingerprints": frozenset({2})}, True),
        ("glossaries", {"owner": ResourceOwner("Bolt", None)}, False),
        ("glossaries", {"uid": "made since"}, False),
    ],
)
def test_resources_of_earlier_formats_are_told_apart_without_a_uid(table, change, is_same):
    one = Resource(table, 1, "Main", None, frozenset({1}), ResourceOwner("Acme", None), frozenset(), frozenset())
    assert one.is_same_as(replace(one, **change)) == is_same


def test_a_purge_takes_the_projects_terms_out_of_a_shared_glossary(office, dragoman):
    library, shared = office.library, glossaries.create_glossary(office.library, "Shared").id
    add_term(library, shared, Term("pump", "en"), Term("Pumpe", "de"))
    first, second = office.job("aardvark", "One", "Acme"), office.job("bandicoot", "Two", "Bolt")
    for work in (first, second):
        attach_glossary(library, work.project, shared, first=True)
    add_project_term(library, first.project, "quokka valve", "quokkaventil")
    add_project_term(library, first.project, "pump", "quokkapumpe")
    add_project_term(library, second.project, "hose", "Schlauch")
    Work.start(
        library, office.folder, ["Open the quokka hatch.", "Close the quokka hatch."], name="Three", client="Acme"
    )
    assert "1 entry added" in dragoman("glossary", "extract", "--project", "Three", "--into", "Shared").stdout
    backups.back_up(library)
    summary = plan_client_purge(library, "Acme").summary("Attached")
    assert "Glossaries that lose the terms taken from them: Shared" in summary
    office.purge(client="Acme")
    assert not office.holding("quokka")
    left = [[term.text for term in concept.terms] for concept in glossaries.all_concepts(library, shared)]
    assert left == [["pump", "Pumpe"], ["hose", "Schlauch"]]


@pytest.mark.parametrize("since", ["nothing", "removed", "an older restore"])
def test_a_restore_loosens_no_policy(office, since):
    def set_policy(work, policy):
        save_project(office.library, replace(work.project, job=replace(work.project.job, policy=policy)))

    empty = backups.back_up(office.library)
    tightened, loosened = office.job("aardvark", "One", "Acme"), office.job("bandicoot", "Two", "Bolt")
    backup = backups.back_up(office.library)
    set_policy(tightened, Policy.NO_MACHINE)
    set_policy(loosened, Policy.SERVER)
    if since == "removed":
        remove_project(office.library, tightened.project)
    elif since == "an older restore":
        office.restore(empty)
    office.restore(backup)
    projects = [get_project(office.library, work.project.id) for work in (tightened, loosened)]
    assert [project.job.policy for project in projects] == [Policy.NO_MACHINE, Policy.LOCAL]
    recorded = office.library.connection.execute("SELECT policy FROM project_policies ORDER BY project_id")
    assert recorded.fetchall() == [("no-machine",), ("local",)]
