from dataclasses import replace

import pytest

from dragoman.formats.units import Origin
from dragoman.glossary.concepts import Term
from dragoman.glossary.editing import add_term
from dragoman.glossary.store import create_glossary
from dragoman.pipeline.job import EngineChoice, Job, Policy
from dragoman.projects.drafts.pretranslation import open_pipeline, pretranslate, redraft
from dragoman.projects.drafts.refreshing import drafts_against_term, drafts_with_better_match
from dragoman.projects.edits import editing
from dragoman.projects.history import first_draft
from dragoman.projects.resources import attach_glossary, attach_memory, attached_memories, open_terminology
from dragoman_messages.errors import Cancelled
from tests.projects.jobs import xliff
from tests.support import T5_SMALL

PSEUDO = Job("en", "de", EngineChoice.PSEUDO)


def test_it_saves_as_it_goes_and_goes_on_after_a_stop(start, library):
    work = start([f"Line number {number}" for number in range(20)], job=PSEUDO)

    def stop(task, done, total):
        if done > total / 2:
            raise Cancelled

    with pytest.raises(Cancelled):
        pretranslate(library, work.project, stop)
    left = work.targets.count("")
    assert 0 < left < 12
    assert pretranslate(library, work.project).origins == {Origin.PSEUDO: left}
    assert pretranslate(library, work.project).origins == {}


def test_it_begins_where_the_translator_waits_and_leaves_nothing_out(start, library):
    work = start([f"Line number {number}" for number in range(40)], job=PSEUDO)

    def stop(task, done, total):
        if done > total / 4:
            raise Cancelled

    with pytest.raises(Cancelled):
        pretranslate(library, work.project, stop, first=work.ids[20])
    assert all(work.targets[20:30])
    assert not any(work.targets[:20])
    pretranslate(library, work.project, first=work.ids[35])
    assert all(work.targets)


def test_it_never_writes_over_a_person_or_the_file(start, library):
    units = [("", source, "") for source in ("One", "Two", "Three", "Four")] + [("", "Five", "<target>Fünf</target>")]
    work = start(xliff(*units), file="a.xlf", job=PSEUDO)
    work.type(0, "Eins")
    work.do(editing.lock, 1)

    def meanwhile(task, done, total):
        if done:
            work.type(3, "Vier")

    pretranslate(library, work.project, meanwhile)
    assert work.targets == ["Eins", "", "Ţĥŕéé", "Vier", "Fünf"]
    pretranslate(library, work.project, job=replace(PSEUDO, engine=EngineChoice.COPY), redo=True)
    assert work.targets == ["Eins", "", "Three", "Vier", "Fünf"]


def test_the_first_draft_outlives_the_edit_and_never_enters_the_memory(start, library):
    work = start(["One"], job=PSEUDO)
    pretranslate(library, work.project)
    assert work.remembered == []
    work.confirm(0, "Eins")
    draft = first_draft(library, work.ids[0])
    assert (draft.target.plain, draft.origin, work.rows[0].origin) == ("Óñé", Origin.PSEUDO, Origin.PERSON)


def test_memories_fill_by_context_and_penalty_and_the_policy_outranks_the_engine(start, library):
    old = start(["Open the door.", "Wait here.", "Go home."], client="Acme")
    for at, target in enumerate(["Tür auf.", "Hier warten.", "Geh heim."]):
        old.confirm(at, target)
    memory = attached_memories(library, old.project.id)[0].id
    text = ["Open the door.", "Wait here.", "Something new."]
    job = Job("en", "de", policy=Policy.NO_MACHINE)
    same = start(text, name="same", memory_id=memory, job=job)
    pretranslate(library, same.project, job=Job("en", "de", EngineChoice.NMT))
    assert [(row.status, row.match) for row in same.rows] == [("confirmed", 101), ("draft", 100), ("new", None)]
    doubted = start(text, name="doubted", client="acme", job=job)
    pretranslate(library, doubted.project)
    assert doubted.targets == ["", "", ""]
    attach_memory(library, doubted.project, memory, penalty=3)
    pretranslate(library, doubted.project)
    assert [(row.status, row.match) for row in doubted.rows[:2]] == [("draft", 97), ("draft", 97)]


def test_a_confirmation_refreshes_the_untouched_drafts_further_down(start, library):
    lines = [f"Tighten the {number} screws on the cover." for number in (2, 4, 6, 8)]
    work = start([*lines, "Nothing like it."], job=PSEUDO)
    pretranslate(library, work.project)
    work.type(3, "Mein Text")
    work.confirm(1, "Die 4 Schrauben am Deckel anziehen.")
    outdated = drafts_with_better_match(library, work.project, work.rows[1])
    assert outdated == [work.ids[2]]
    before = work.targets
    with open_pipeline(library, work.project, job=Job("en", "de", EngineChoice.NONE)) as pipeline:
        redraft(library, work.project, pipeline, work.ids[2:])
    assert work.targets == [*before[:2], "Die 6 Schrauben am Deckel anziehen.", before[3], ""]


def test_a_new_term_finds_the_drafts_that_lack_it(start, library):
    work = start(["Open the valve.", "Check both valves.", "A valid valve.", "A valid point.", "Set the timer."])
    pretranslate(library, work.project, job=Job("en", "de", EngineChoice.COPY))
    work.type(2, "Ein gültiger Hahn.")
    glossary = create_glossary(library, "Terms").id
    attach_glossary(library, work.project, glossary)
    add_term(library, glossary, Term("valve", "en"), Term("Ventil", "de"))
    add_term(library, glossary, Term("timer", "en"), Term("Timer", "de"))
    terminology = open_terminology(library, work.project)
    assert drafts_against_term(library, work.project, terminology, "valve") == work.ids[:2]
    assert drafts_against_term(library, work.project, terminology, "valve", work.rows[0]) == work.ids[1:2]
    assert drafts_against_term(library, work.project, terminology, "timer") == []


def test_a_real_model_drafts_a_project(start, library):
    work = start(
        ["The house is wonderful.", "I have 3 books."], job=Job("en", "de", EngineChoice.NMT, models=(T5_SMALL,))
    )
    pretranslate(library, work.project)
    assert [(row.origin, row.checked) for row in work.rows] == [(Origin.NMT, True)] * 2
    assert "Haus" in work.delivered
    assert "Bücher" in work.delivered
