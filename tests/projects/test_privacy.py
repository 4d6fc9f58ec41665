from dataclasses import replace

import pytest

from dragoman.glossary.store import list_glossaries
from dragoman.library import backups
from dragoman.library.database import Library
from dragoman.memory.store import create_memory, list_memories, rename_memory
from dragoman.pipeline.job import EngineChoice, Job
from dragoman.projects import purging
from dragoman.projects.drafts.pretranslation import pretranslate
from dragoman.projects.edits import comments
from dragoman.projects.intake.adding import update_file
from dragoman.projects.intake.attaching import attach_glossary_file, attach_memory_file
from dragoman.projects.project import create_project, list_projects, save_project
from dragoman.projects.resources import attach_memory, attached_memories, clients_resources, open_memories
from dragoman.text.tagged import Text
from dragoman_messages.errors import Cancelled, DragomanError
from tests.memory.helpers import remember

SECRET = "zyxquor"
JOB = Job("en", "de", EngineChoice.COPY)


def leaks(home):
    spellings = [SECRET.encode(encoding) for encoding in ("utf-8", "utf-16-le")]
    files = [path for path in home.rglob("*") if path.is_file()]
    return [path.name for path in files if any(spelling in path.read_bytes().lower() for spelling in spellings)]


@pytest.fixture
def secret_job(start, library):
    """The secret is in every place that a project can put text, interleaved with another client's work."""

    def make(**options):
        other = start([f"Public line {number}" for number in range(200)], name="other", client="Globex", job=JOB)
        lines = [f"The {SECRET} merger, part {number % 150}" for number in range(200)]
        work = start(lines, name=f"{SECRET} job", file=f"{SECRET}.txt", client="Acme", job=JOB, **options)
        for each in (work, other):
            pretranslate(library, each.project)
        library.connection.execute("UPDATE drafts SET prompt = ?", (f"Example: {SECRET}",))
        for at in range(8):
            other.confirm(at, "Öffentlich " * at + "x")
            work.confirm(at, f"Die {SECRET} Fusion " * (at + 1))
            work.type(at, f"{SECRET} neu")
        comments.add_comment(library, work.ids[0], f"Who is {SECRET}?")
        table = work.file("terms.csv", f"en,de\n{SECRET},{SECRET}werk\n")
        attach_glossary_file(library, work.project, table)
        attach_memory_file(library, work.project, table)
        assert open_memories(library, work.project).concordance(SECRET)
        backups.back_up(library)
        update_file(library, work.project, work.document, work.file("v2.txt", lines[:100]))
        backups.back_up(library)
        return work, other

    return make


@pytest.mark.parametrize("removed_first", [False, True])
def test_a_purged_project_leaves_no_byte_behind(secret_job, library, home, removed_first):
    shared = create_memory(library, "Everything").id
    remember(library, shared, Text("Imported"), Text("Importiert"), "en", "de")
    work, other = secret_job(memory_id=shared)
    if removed_first:
        purging.remove_project(library, work.project)
        backups.back_up(library)
    assert len(leaks(home)) >= 3
    before = other.targets, other.remembered
    with Library():  # the window is open
        assert purging.purge(library, purging.plan_project_purge(library, work.project.name)) == []
        assert leaks(home) == []
    assert (other.targets, other.remembered) == before
    attach_memory(library, other.project, shared, share=True)
    assert open_memories(library, other.project).search(Text("Imported"))
    library.close()
    backups.restore(home, backups.list_backups(home)[-1].path)
    with Library() as other.library:
        assert (other.targets, other.remembered) == before


def test_a_purged_client_takes_its_memories_and_glossaries_along(secret_job, library, home):
    theirs, general = (create_memory(library, name).id for name in ("Theirs", "General"))
    remember(library, theirs, Text(SECRET), Text(SECRET), "en", "de")
    backups.back_up(library)
    rename_memory(library, theirs, "Acme's")
    work, _ = secret_job(memory_id=theirs)
    attach_memory(library, work.project, general)
    plan = purging.plan_client_purge(library, "ACME")
    assert [each.name for each in plan.attached] == ["General"]
    purging.purge(library, plan)
    assert leaks(home) == []
    assert [project.name for project in list_projects(library)] == ["other"]
    assert ([memory.name for memory in list_memories(library)], list_glossaries(library)) == (["General", "other"], [])


def test_a_purge_that_was_cut_short_can_be_run_again_and_names_what_it_cannot_clean(start, library, home):
    work = start([SECRET], client="Acme")
    broken = backups.back_up(library)
    broken.write_bytes(b"ruined" * 1000)
    backups.back_up(library)

    def stop(task, done, total):
        if done:
            raise Cancelled

    with pytest.raises(Cancelled):
        purging.purge(library, purging.plan_project_purge(library, work.project.name), stop)
    assert purging.purge(library, purging.plan_project_purge(library, work.project.name)) == [broken]
    assert leaks(home) == []


def test_one_clients_memory_never_serves_another_unasked(start, library):
    acme = start(["Open the door."], client="Acme")
    acme.confirm(0, "Tür auf.")
    memory = attached_memories(library, acme.project.id)[0].id
    globex = start(["Open the door."], name="other", client="Globex")
    assert not open_memories(library, globex.project).search(Text("Open the door."))
    with pytest.raises(DragomanError, match="client Acme"):
        attach_memory(library, globex.project, memory)
    with pytest.raises(DragomanError, match="client Acme"):
        create_project(library, "third", JOB, client="Globex", memory_id=memory)
    next_job = create_project(library, "third", JOB, memory_id=memory)
    assert next_job.client == "Acme"
    with pytest.raises(DragomanError, match="client Acme"):
        save_project(library, replace(next_job, client="Globex"))
    attach_memory(library, globex.project, memory, share=True)
    assert open_memories(library, globex.project).search(Text("Open the door."))


def test_a_client_named_later_still_gets_its_memory(start, library):
    first = start(["One"])
    memory = attached_memories(library, first.project.id)[0].id
    second = create_project(library, "second", JOB, memory_id=memory)
    assert purging.plan_project_purge(library, "job").resources == ()
    for project in (first.project, second):
        save_project(library, replace(project, client="Acme"))
    assert [each.id for each in purging.plan_client_purge(library, "Acme").resources] == [memory]


def test_a_memory_that_another_client_reads_is_not_written_to_unasked(start, library):
    general = create_memory(library, "General").id
    attach_memory(library, start(["One"], client="Globex").project, general)
    with pytest.raises(DragomanError, match="client Globex"):
        create_project(library, "secret", JOB, client="Acme", memory_id=general)


@pytest.mark.parametrize("removed", [False, True])
def test_a_clients_resources_are_offered_in_all_their_languages(start, library, removed):
    work = start(["One"], client="Acme")
    trilingual = attach_glossary_file(library, work.project, work.file("terms.csv", "en,de,fr\nvalve,Ventil,vanne\n"))
    german = attach_glossary_file(library, work.project, work.file("german.csv", "en,de\npump,Pumpe\n"))
    memory = attach_memory_file(library, work.project, work.file("old.csv", "en,de,fr\nOne,Eins,Un\n"))
    if removed:
        purging.remove_project(library, work.project)
    for languages in (("en", "fr"), ("fr-CA", "en")):
        assert clients_resources(library, "ACME", Job(*languages)) == ({memory: 0}, [trilingual])
    assert set(clients_resources(library, "Acme", Job("de", "en"))[1]) == {trilingual, german}
    assert clients_resources(library, "Acme", Job("en", "it")) == clients_resources(library, "Acme 2", JOB) == ({}, [])
