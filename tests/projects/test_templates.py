from dataclasses import replace

import pytest

import dragoman as api
from dragoman.memory.store import create_memory
from dragoman.operations import projects
from dragoman.operations.context import JobContext
from dragoman.pipeline.job import EngineChoice, Formality, Job, Policy, Preset, TranslationBrief
from dragoman.projects.project import create_project, find_languages, find_project
from dragoman.projects.purging import plan_client_purge, purge, remove_project
from dragoman.projects.resources import attached_glossaries, attached_memories
from dragoman.projects.templates import client_template
from tests.projects.commanding import project_command  # noqa: F401
from tests.projects.jobs import Work

BRIEF = TranslationBrief(Formality.FORMAL, "Plumbers", "No anglicisms.")
GERMAN = Job("en", "de", EngineChoice.NMT, Preset.BEST, ("opus-en-de",), BRIEF)


@pytest.fixture
def earlier(library, tmp_path):
    """Acme's first job, with all that a template can hold."""
    for name, content in {
        "a.txt": "Open the valve. Wait here.\n",
        "terms.csv": "English,German\nvalve,Ventil\n",
        "rules.txt": "valve.\n",
    }.items():
        (tmp_path / name).write_text(content)
    create_memory(library, "Acme main")
    paths, rules = [tmp_path / "a.txt", tmp_path / "terms.csv"], tmp_path / "rules.txt"
    new = projects.NewProject("First", GERMAN, paths, "Acme", written_memory="Acme main", rules=rules)
    with JobContext() as context:
        return projects.start_project(context, new)[0]


def test_a_template_is_shown_and_taken_only_when_asked_for(earlier, library, project_command, tmp_path):  # noqa: F811
    def new(name, *options):
        return project_command("new", name, tmp_path / "a.txt", "--from", "en", "--to", "de", *options).stderr

    shown = project_command("template", "acme", "--from", "en", "--to", "de", "--to", "fr").stdout
    assert all(words in shown for words in ("formal address", "First: terms", "confirming into Acme main", "rules.txt"))
    assert shown in new("Second", "--to", "fr", "--client", "ACME", "--template")
    german, french = find_languages(library, "Second")
    assert german.job == GERMAN
    assert french.job == Job("en", "fr", EngineChoice.NMT, Preset.BEST, (), TranslationBrief(audience="Plumbers"))
    memories = [[each.name for each in attached_memories(library, it.id)] for it in (german, french)]
    assert memories == [["Acme main"], ["Second (fr)"]]
    assert [len(attached_glossaries(library, each.id)) for each in (german, french)] == [1, 0]
    assert Work(library, french, tmp_path).sources == ["Open the valve. Wait here."]

    assert "but for --template" in new("Third", "--client", "Acme")
    third = find_project(library, "Third")
    assert (third.job, attached_glossaries(library, third.id)) == (Job("en", "de"), [])


def test_what_a_program_gives_outranks_the_template(earlier, library):
    api.create_project("Second", source="en", to="de", client="Acme", template=True, engine="auto", brief="Short.")
    expected = replace(GERMAN, engine=EngineChoice.AUTO, brief=replace(BRIEF, style="Short."))
    assert find_project(library, "Second").job == expected


def test_nothing_comes_from_another_client_or_a_purged_one(earlier, library):
    create_project(library, "Nobody's", GERMAN)
    for client in ("Acme Ltd", "", " "):
        template = client_template(library, client, "en", "de")
        assert (template.job, template.settings, template.resources) == (Job("en", "de"), [], [])
    purge(library, plan_client_purge(library, "Acme"))
    template = client_template(library, "Acme", "en", "de")
    assert template.settings == template.resources == []


def test_a_shared_memory_is_not_confirmed_into_unasked(earlier, library):
    shared = attached_memories(library, earlier.id)[0].id
    create_project(library, "Bolt's", Job("en", "de"), client="Bolt", memory_id=shared, share=True)
    assert [client_template(library, client, "en", "de").written for client in ("Acme", "Bolt")] == [None, None]


def test_a_ban_on_machines_is_passed_on_and_neither_a_server_nor_a_trial_is(library):
    def next_job(name, job):
        project = create_project(library, name, job, client="Acme")
        return project, client_template(library, "Acme", "en", "de").job

    assert next_job("1", Job("en", "de", EngineChoice.LLM, policy=Policy.SERVER))[1] == Job("en", "de")
    assert next_job("2", Job("en", "de", EngineChoice.PSEUDO))[1] == Job("en", "de")
    project, job = next_job("3", Job("fr", "it", policy=Policy.NO_MACHINE))
    remove_project(library, project)
    assert job.policy is client_template(library, "Acme", "en", "de").job.policy is Policy.NO_MACHINE


def test_a_template_leaves_out_what_the_last_job_did_but_for_its_columns(library, project_command):  # noqa: F811
    def new(name, *options):
        said = project_command("new", name, "--from", "en", "--to", "fr", "--client", "Acme", *options).stderr
        return "leaving out: speaker notes" in said, find_project(library, name).job.leave_out

    api.create_project("First", source="en", to="de", client="Acme", leave_out=["notes", "style:Code", "column:B"])
    assert new("Second", "--template") == (True, ("notes", "style:Code"))
    assert new("Third", "--template", "--leave-out", "comments")[1] == ("comments",)
    assert new("Fourth", "--template", "--leave-out", "nothing")[1] == ()
