"""Whom a learnt model serves, what it is made from, and what erases it."""

from dataclasses import replace

import pytest

from dragoman.learning.keeping import training_folder
from dragoman.learning.pairs import PairReader
from dragoman.memory import store
from dragoman.memory.learnt import learnt_from, new_learnt
from dragoman.memory.search import Memories
from dragoman.operations.learning import learning_choices
from dragoman.pipeline.job import Job, Policy
from dragoman.pipeline.pipeline import Pipeline
from dragoman.projects.project import save_project
from dragoman.projects.purging import plan_client_purge, plan_project_purge, purge, remove_project
from dragoman.projects.resources import attach_memory, open_memories
from dragoman_engines.contract import Request
from dragoman_messages.errors import DragomanError
from dragoman_messages.progress import no_progress
from tests.learning.client import NEWS, PAIRS, add_pairs, as_if_learnt
from tests.projects.jobs import Work
from tests.support import T5_SMALL

SECRET = "The merger is signed in May.", "Die Fusion wird im Mai unterzeichnet."


@pytest.fixture
def memory_id(tmp_path):
    return add_pairs(tmp_path)


@pytest.fixture
def start(library, memory_id, tmp_path):
    def project(name, client, policy=Policy.LOCAL, **use):
        job = Job("en", "de", policy=policy, models=(T5_SMALL,))
        work = Work.start(library, tmp_path, [SECRET[0]], name=name, job=job, client=client)
        attach_memory(library, work.project, memory_id, **use)
        return work

    return project


def sources_read(library, memory_id, client):
    reader = PairReader(Memories(library, [(memory_id, 0)], "en", "de"), client, no_progress)
    return {pair.source.plain for pair in reader.read(set())}, +reader.left_out


def test_no_machine_text_is_not_learnt(library, memory_id, start):
    start("closed", "Acme", Policy.NO_MACHINE, write=True).confirm(0, SECRET[1])
    assert sources_read(library, memory_id, "Acme") == (set(dict(PAIRS)), {"learning.left-out-closed": 1})


def test_a_clients_text_in_a_shared_memory_is_learnt_only_for_that_client(library, memory_id, start):
    start("first", "Acme", write=True, share=True).confirm(0, SECRET[1])
    assert SECRET[0] in sources_read(library, memory_id, "acme")[0]
    for client in ("", "Bolt"):
        assert sources_read(library, memory_id, client) == (set(dict(PAIRS)), {"learning.left-out-others": 1})


def test_it_serves_no_other_client_even_when_its_memory_is_shared(library, memory_id, start, t5_small):
    own = start("first", "Acme", write=True)
    learnt = as_if_learnt(library, memory_id, t5_small, client="Acme")
    others = start("second", "Bolt", share=True), start("third", "")
    assert open_memories(library, own.project).learnt() == [learnt]
    assert [open_memories(library, each.project).learnt() for each in others] == [[], []]


def test_it_follows_a_later_change_of_client_or_policy(library, memory_id, start, t5_small):
    first, second = start("first", "", write=True, share=True), start("second", "Bolt")
    as_if_learnt(library, memory_id, t5_small, projects=(first.project.uid,))
    assert open_memories(library, second.project).learnt()
    save_project(library, named := replace(first.project, client="Acme"))
    assert open_memories(library, named).learnt()
    assert not open_memories(library, second.project).learnt()
    save_project(library, replace(named, job=replace(named.job, policy=Policy.NO_MACHINE)))
    assert not Memories(library, [(memory_id, 0)], "en", "de").learnt()


@pytest.mark.parametrize("what", ["project", "removed project", "client", "memory"])
def test_it_goes_with_any_of_its_text(library, memory_id, start, t5_small, tmp_path, what):
    work = start("first", "Acme", write=True, share=what != "client")
    projects = () if what in ("client", "memory") else (work.project.uid,)
    learnt = as_if_learnt(library, memory_id, t5_small, projects=projects)
    unrelated = as_if_learnt(library, add_pairs(tmp_path, name="other"), t5_small)
    if what == "removed project":
        remove_project(library, work.project)
    if what == "memory":
        store.delete_memory(library, memory_id)
    else:
        purge(library, plan_client_purge(library, "Acme") if what == "client" else plan_project_purge(library, "first"))
    assert not learnt.folder.exists()
    assert unrelated.folder.exists()


def test_it_can_be_forgotten_where_it_is_no_longer_used(library, memory_id, start, t5_small):
    work = start("first", "Acme", Policy.NO_MACHINE)
    as_if_learnt(library, memory_id, t5_small, base_checksum="another model's")
    store.delete_entries(library, store.browse(library, memory_id))
    for project in (work.project, None):
        assert [(each.can_forget, each.is_worth_offering) for each in learning_choices(library, project)] == [
            (True, False)
        ]


def test_it_goes_once_a_restore_has_taken_its_memory(library, memory_id, t5_small, dragoman, tmp_path):
    dragoman("library", "backup")
    kept = as_if_learnt(library, memory_id, t5_small)
    later = as_if_learnt(library, add_pairs(tmp_path, name="later"), t5_small)
    library.close()
    dragoman("library", "restore")
    dragoman("tm", "import", "unrelated", tmp_path / "pairs.tsv")
    assert (kept.folder.exists(), later.folder.exists()) == (True, False)


def test_a_purge_during_learning_leaves_nothing(library, memory_id, start, t5_small):
    start("first", "Acme", write=True, share=True).confirm(0, SECRET[1])
    memories = Memories(library, [(memory_id, 0)], "en", "de")
    with training_folder(new_learnt(library, memory_id, ("en", "de"), t5_small), memories) as folder:
        pairs = PairReader(memories, "Acme", no_progress).read(set())
        purge(library, plan_project_purge(library, "first"))
        folder.claim(pairs)
        with pytest.raises(DragomanError, match="erased meanwhile"):
            folder.save_checkpoint(None)
    assert not learnt_from(library, [memory_id])


def test_an_open_job_takes_up_a_model_for_like_text_and_lets_go_of_it(library, memory_id, start, t5_small):
    work, notices = start("first", "Acme"), []
    requests = [Request(text, "en", "de") for text in ("Clean the valve of the pump.", NEWS)]
    with Pipeline(work.project.job, open_memories(library, work.project), notify=notices.append) as pipeline:
        engine = pipeline.models.nmt[0].completing

        def folders():
            return [each.model.folder for each, _ in engine._shared_out(requests)]

        assert folders() == [t5_small.folder]
        learnt = as_if_learnt(library, memory_id, t5_small)
        assert folders() == [learnt.weights, t5_small.folder]
        assert ["Präsident" in found[0].text for _, found in sorted(engine.translate(requests))] == [False, True]
        learnt.erase()
        assert folders() == [t5_small.folder]
    assert not [each for each in notices if each.code.startswith("learning")]


@pytest.mark.parametrize("name", ["model.bin", "words.json", "source.spm"])
def test_a_damaged_model_is_done_without(library, memory_id, t5_small, dragoman, tmp_path, name):
    learnt = as_if_learnt(library, memory_id, t5_small)
    (learnt.weights / name).write_bytes(b"[]")
    (path := tmp_path / "a.txt").write_text("Clean the valve of the pump with water.")
    done = dragoman("translate", path, "--from", "en", "--to", "de", "--tm", "client", "--model", T5_SMALL, expect=None)
    assert "is damaged, and is not used" in done.stderr
    assert "Wasser" in (tmp_path / "a.de.txt").read_text(encoding="utf-8")
