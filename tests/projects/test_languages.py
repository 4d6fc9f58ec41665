import json
from dataclasses import replace

import openpyxl
import pytest

import dragoman as api
from dragoman.formats.reading import read_file
from dragoman.library import backups
from dragoman.library.database import Library
from dragoman.library.policies import strictest_held
from dragoman.memory.store import list_memories
from dragoman.operations import delivery, languages, projects
from dragoman.operations.context import JobContext
from dragoman.pipeline.job import EngineChoice, Job, Policy
from dragoman.projects import purging
from dragoman.projects.documents import list_documents
from dragoman.projects.edits.split_merge import merge_with_next, split_segment
from dragoman.projects.intake.outcome import NotAVersionError
from dragoman.projects.inventory import full_inventory
from dragoman.projects.languages import differences, same_place
from dragoman.projects.project import (
    all_languages,
    create_project,
    find_languages,
    find_project,
    list_projects,
    save_project,
)
from dragoman.projects.resources import attached_glossaries, attached_memories, open_terminology
from dragoman.projects.steps import undo
from dragoman_messages.errors import Cancelled, DragomanError
from tests.projects.commanding import project_command  # noqa: F401
from tests.projects.jobs import Work, xliff
from tests.projects.test_packages import package

TEXT = "Open the valve. Wait here.\n\nClose the tap.\n"
TMX = """<tmx version="1.4"><header srclang="en"/><body><tu><tuv xml:lang="en"><seg>Open the valve.</seg></tuv>
<tuv xml:lang="de"><seg>Ventil öffnen.</seg></tuv><tuv xml:lang="fr"><seg>Ouvrez la vanne.</seg></tuv>
<tuv xml:lang="it"><seg>Aprire la valvola.</seg></tuv></tu></body></tmx>"""
TERMS = "English,German,French,Italian\nvalve,Ventil,vanne,valvola\n"


class Agency:
    def __init__(self, context, folder):
        self.context, self.folder, self.notices = context, folder, []
        context.notify = self.notices.append

    @property
    def library(self):
        return self.context.library

    def file(self, name, content):
        (self.folder / name).write_text(content, encoding="utf-8")
        return self.folder / name

    def start(self, *paths, to=("de", "fr"), **options):
        job, *more = (Job("en", tag, EngineChoice.NONE) for tag in to)
        new = projects.NewProject("Job", job, paths or [self.file("a.txt", TEXT)], more_jobs=more, **options)
        self.added = projects.start_project(self.context, new)[1]
        return self.works

    @property
    def languages(self):
        return find_languages(self.library, "Job")

    @property
    def works(self):
        return [Work(self.library, each, self.folder) for each in self.languages]

    def restore(self, backup):
        home = self.library.folder
        self.context.__exit__(None, None, None)
        backups.restore(home, backup)

    def stored(self):
        return b"".join(path.read_bytes() for path in self.library.folder.rglob("*") if path.is_file())


@pytest.fixture(autouse=True)
def no_models(tmp_path, monkeypatch, no_dictionaries):
    """Rule checks are enough here, and start no process."""
    monkeypatch.setenv("DRAGOMAN_MODELS", str(tmp_path / "no models"))


@pytest.fixture
def agency(tmp_path):
    with JobContext() as context:
        yield Agency(context, tmp_path)


def names_of(work):
    return [each.name for each in list_documents(work.library, work.project.id)]


def fail_in(monkeypatch, module, name, language, error):
    real = getattr(module, name)

    def failing(context, project, *arguments, **options):
        if project.job.target_language == language:
            raise error
        return real(context, project, *arguments, **options)

    monkeypatch.setattr(module, name, failing)


def test_a_job_in_two_languages_on_the_command_line(project_command, tmp_path):  # noqa: F811
    run = project_command
    (tmp_path / "a.txt").write_text(TEXT)
    (tmp_path / "old.tmx").write_text(TMX, encoding="utf-8")
    made = run("new", "Job", "a.txt", "old.tmx", "--from", "en", "--to", "German", "--to", "fr")
    assert made.stdout.endswith("Job: en to de, fr\n")
    (listed,) = map(json.loads, run("list", "--json").stdout.splitlines())
    assert (listed["name"], listed["target_languages"], listed["segments"]) == ("Job", ["de", "fr"], 6)
    quoted = run("analyze", "Job", "--price", "0.125 EUR", "-o", "quote.xlsx").stdout.splitlines()[-3:]
    # Each language's 0.71875 is rounded, and the total is the sum of what is shown.
    assert [line.split(" EUR")[0] for line in quoted] == ["1.44", "German: 0.72", "French: 0.72"]
    assert [line[0] for line in openpyxl.load_workbook(tmp_path / "quote.xlsx").active.values][1:4] == quoted

    assert run("translate", "Job", "--engine", "copy").stdout.count("3 segments drafted") == 2
    assert "(de, fr); say which, as in --to de" in run("segments", "Job", expect=2).stderr
    assert "no target language it; it has de, fr" in run("segments", "Job", "--to", "it", expect=1).stderr
    run("replace", "Job", "Close the tap", "Fermez le robinet", "--to", "French")
    (tmp_path / "a.txt").write_text(TEXT + "\nStop.\n")
    assert run("update", "Job", "a.txt").stdout.count("3 kept") == 2

    (tmp_path / "out").mkdir()
    (tmp_path / "out/de").write_text("This is in the way.")
    exported = run("export", "Job", "-o", "out", expect=1)
    assert exported.stderr.endswith("Not done for German\n")
    assert "Fermez le robinet" in (tmp_path / exported.stdout.strip()).read_text()
    run("remove", "Job", "--to", "de", "--yes")
    assert run("status", "Job").stdout.startswith("Job: en to fr\n")


def test_a_job_in_two_languages_from_a_program(tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    project = api.create_project("Job", tmp_path / "a.txt", source="en", to=["de", "French"], engine="copy")
    project.pretranslate()
    with pytest.raises(DragomanError, match="several target languages"):
        project.segments()
    italian = project.add_language("it")
    project.remove_language("de")
    assert (project.languages, [each.target for each in italian.segments()]) == (["fr", "it"], ["", "", ""])
    assert api.open_project("job", to="fr").segments()[0].target == "Open the valve."
    with pytest.raises(DragomanError, match="name a folder"):
        project.export(tmp_path / "a.docx")
    written = project.export(tmp_path / "out", allow_errors=True)
    assert written == [tmp_path / "out/fr/a.fr.txt", tmp_path / "out/it/a.it.txt"]


def test_one_memory_and_one_glossary_serve_every_language_and_a_later_one(agency):
    files = agency.file("a.txt", TEXT), agency.file("old.tmx", TMX), agency.file("terms.csv", TERMS)
    german, _ = agency.start(*files, rules=agency.file("abbreviations.txt", "valve.\n"))
    german.confirm(1, "Hahn zu.")
    languages.add_language(agency.context, german.project, "it")
    works = agency.works
    assert [work.targets for work in works] == [["", "Hahn zu."], ["", ""], ["", ""]]
    terms = [open_terminology(agency.library, work.project).find("the valve")[0].preferred.text for work in works]
    assert terms == ["Ventil", "vanne", "valvola"]
    memories = [[each.name for each in attached_memories(agency.library, work.project.id)] for work in works]
    assert memories == [[f"Job ({tag})", "Job: old"] for tag in ("de", "fr", "it")]
    assert agency.notices == []
    for tag in ("it", "en"):
        with pytest.raises(DragomanError, match=r"already|source language"):
            languages.add_language(agency.context, german.project, tag)


def test_one_languages_translations_never_go_to_another(agency):
    unit = "", "Open the valve.", "<target>Ventil öffnen.</target>"
    files = [
        agency.file("a.xlf", xliff(unit, target="de-DE")),
        agency.file("b.xlf", xliff(unit, target="it")),
        agency.file("c.po", 'msgid "Stop."\nmsgstr "Halt."\n'),
        agency.file("d.pot", 'msgid "Stop."\nmsgstr ""\n'),
        agency.file("terms.csv", "valve,Ventil\ntap,Hahn\n"),
    ]
    works = agency.start(*files, to=("de-DE", "de-CH", "fr"))
    assert list(map(names_of, works)) == [["a.xlf", "d.pot"], ["d.pot"], ["d.pot"]]
    assert [each.code for each in agency.added.failures] == ["languages.file-for-others", *["languages.unnamed"] * 2]
    assert not projects.add_files(agency.context, works[0].project, files[2::2], for_all=False).failures
    assert [len(attached_glossaries(agency.library, work.project.id)) for work in works] == [1, 0, 0]
    assert differences(agency.library, agency.languages) == []
    spanish, added = languages.add_language(agency.context, works[0].project, "es")
    assert [each.name for each in list_documents(agency.library, spanish.id)] == ["d.pot"]
    assert [each.code for each in added.failures] == ["languages.not-copied"] * 2


@pytest.mark.parametrize("given", [[], ["de", "fr"]])
def test_a_package_becomes_one_project_and_goes_back_by_language(agency, given):
    path = package(agency.folder / "job.sdlppx")
    assert projects.targets_for(agency.context, [path], None, given) == ("en-US", ["de-DE", "fr-FR"])
    (german,) = agency.start(path, to=["de-DE"])
    if given:
        languages.add_language(agency.context, german.project, "fr-FR")
    else:
        purging.purge(agency.library, purging.plan_project_purge(agency.library, "Job"))
        agency.start(path, to=["de-DE", "fr-FR"])
    for work, target in zip(agency.works, ["Ventil öffnen.", "Ouvrez."], strict=True):
        work.confirm(0, target)
    memories = len(list_memories(agency.library))
    languages.update_document(agency.context, agency.languages, package(agency.folder / "v2.sdlppx", "Leave now."))
    assert [work.sources[1] for work in agency.works] == ["Leave now."] * 2
    assert len(list_memories(agency.library)) == memories
    assert agency.languages[1].instructions.count("Use Sie.") == 1
    outcome = languages.export(agency.context, agency.languages, agency.folder / "out")
    returned = {each.outcomes[0].parent.name: read_file(each.outcomes[0]).units[0] for each in outcome.done.values()}
    assert {tag: str(unit.target) for tag, unit in returned.items()} == {"de-DE": "Ventil öffnen.", "fr-FR": "Ouvrez."}


@pytest.mark.parametrize("error", [NotAVersionError("projects.is-translation", document="a.txt"), Cancelled()])
def test_an_update_that_fails_in_one_language_is_taken_back_in_all(agency, monkeypatch, error):
    german, french = agency.start()
    german.confirm(2, "Hahn zu.")
    fail_in(monkeypatch, projects, "update_document", "fr", error)
    with pytest.raises(type(error)) as caught:
        languages.update_document(agency.context, agency.languages, agency.file("b.txt", TEXT.replace("tap", "lid")))
    assert isinstance(error, Cancelled) or str(caught.value).startswith("French: ")
    assert (german.sources, german.targets[2], names_of(german)) == (french.sources, "Hahn zu.", ["a.txt"])


def test_languages_that_have_drifted_apart_are_named_and_can_be_mended(agency):
    german, french = agency.start()
    newer, extra = agency.file("a.txt", TEXT + "\nStop.\n"), agency.file("b.txt", "Go on.\n")
    languages.update_document(agency.context, agency.languages, newer)
    undo(agency.library, french.project.id)
    projects.add_files(agency.context, german.project, [extra], for_all=False)
    languages.export(agency.context, agency.languages, agency.folder / "out")
    told = [each.split(";")[0] for each in agency.notices if each.code.startswith("languages.")]
    assert told == ["a.txt is not the same version in German, French", "b.txt is missing in French"]
    assert not projects.add_files(agency.context, german.project, [extra]).failures
    languages.update_document(agency.context, agency.languages, newer)
    assert differences(agency.library, agency.languages) == []
    languages.remove_documents(agency.library, agency.languages, "b.txt")
    assert names_of(german) == names_of(french) == ["a.txt"]
    languages.bring_documents_back(agency.library, french.project)
    assert names_of(german) == names_of(french) == ["a.txt", "b.txt"]


def test_a_renamed_version_that_one_language_has_undone_can_be_taken_again(agency):
    german, french = agency.start()
    projects.add_files(agency.context, german.project, [german.file("b.txt", ["Another text."])])
    newer = german.file("a v2.txt", [*german.sources[:-1], "One more sentence."])
    languages.update_document(agency.context, agency.languages, newer, "a.txt")
    undo(agency.library, german.project.id)
    assert [each.code for each in differences(agency.library, agency.languages)] == ["languages.differing"]
    languages.update_document(agency.context, agency.languages, newer, "a v2.txt")
    assert names_of(german) == names_of(french) == ["a v2.txt", "b.txt"]


def test_a_failure_in_one_language_is_named_and_spares_the_others(agency, monkeypatch):
    german, french, italian = agency.start(to=("de", "fr", "it"))
    copying = Job("en", "de", EngineChoice.COPY)
    fail_in(monkeypatch, delivery, "pretranslate_with_consent", "fr", DragomanError("system.disk-full"))
    outcome = languages.pretranslate(agency.context, german.project, [], copying)
    assert outcome.failures == ["French: the disk is full"]
    assert [work.targets == work.sources for work in (german, french, italian)] == [True, False, True]
    fail_in(monkeypatch, delivery, "pretranslate_with_consent", "it", Cancelled())
    with pytest.raises(Cancelled):
        languages.pretranslate(agency.context, german.project, [], copying)
    assert agency.notices[-2:] == ["French: the disk is full", "Not done for French, Italian"]


def test_an_intake_that_is_stopped_leaves_nothing(agency):
    def stop_in_french(task, done, total):
        if task.startswith("French"):
            raise Cancelled

    agency.context.progress = stop_in_french
    with pytest.raises(Cancelled):
        agency.start(agency.file("old.tmx", TMX), agency.file("a.txt", TEXT))
    assert list_projects(agency.library) == list_memories(agency.library) == []


def test_the_place_is_kept_across_splits_and_merges(agency):
    german, french = agency.start()
    split_segment(agency.library, german.ids[2], 6)
    merge_with_next(agency.library, french.ids[0])
    assert [french.ids.index(same_place(agency.library, each, french.project)) for each in german.ids] == [0, 0, 1, 1]
    assert [german.ids.index(same_place(agency.library, each, german.project)) for each in french.ids] == [0, 2]


def test_name_client_and_policy_are_the_whole_projects_and_the_brief_each_languages(agency):
    german, french, italian = agency.start(
        agency.file("a.txt", TEXT), agency.file("old.tmx", TMX), to=("de", "fr", "it"), client="Acme"
    )
    purging.remove_language(agency.library, german.project)
    job = replace(french.project.job, policy=Policy.NO_MACHINE, brief=replace(french.project.job.brief, style="Vous."))
    save_project(agency.library, replace(french.project, name="Pumps", client="Bolt", job=job))
    found = [(it.name, it.client, it.job.policy, it.job.brief.style) for it in list_projects(agency.library)]
    assert found == [("Pumps", "Bolt", Policy.NO_MACHINE, style) for style in ("Vous.", "")]
    assert strictest_held(agency.library, german.project.id) is Policy.NO_MACHINE
    with pytest.raises(DragomanError, match="Acme"):
        purging.plan_client_purge(agency.library, "Acme")
    assert len(purging.plan_client_purge(agency.library, "Bolt").names("memories")) == 4
    with pytest.raises(DragomanError, match="pumps"):
        create_project(agency.library, "pumps", Job("en", "es"))
    create_project(agency.library, "Job", Job("en", "es"))
    purging.remove_project(agency.library, italian.project)
    assert [each.name for each in list_projects(agency.library)] == ["Job"]
    assert [each.name for each in full_inventory(agency.library).former()] == ["Pumps"]
    with pytest.raises(DragomanError, match="only target language"):
        purging.remove_language(agency.library, find_project(agency.library, "Job"))


def test_a_purge_takes_every_language_that_the_project_ever_had(agency):
    (german,) = agency.start(agency.file("a.txt", TEXT), agency.file("terms.csv", TERMS), to=["de"])
    german.confirm(0, "Zqgerman.")
    alone = backups.back_up(agency.library)
    languages.add_language(agency.context, german.project, "it")
    agency.works[1].confirm(0, "Zqitalian.")
    agency.restore(alone)
    languages.add_language(agency.context, agency.languages[0], "fr")
    agency.works[1].confirm(0, "Zqfrench.")
    backups.back_up(agency.library)
    purging.remove_language(agency.library, agency.languages[0])

    former = {each.name: each.uid for each in full_inventory(agency.library).former()}
    assert set(former) == {"Job (de)", "Job (it)"}
    purging.purge(agency.library, purging.plan_project_purge(agency.library, former["Job (de)"]))
    assert b"Zqgerman" not in agency.stored()
    (french,) = agency.works
    assert french.targets[0] == "Zqfrench."
    assert open_terminology(agency.library, french.project).find("the valve")[0].preferred.text == "vanne"

    plan = purging.plan_project_purge(agency.library, "job")
    assert (plan.summary("")[0], plan.namesakes) == ("Projects to purge: Job (no client)", ())
    purging.purge(agency.library, plan)
    assert [word for word in (b"Zqitalian", b"Zqfrench", b"valvola", b"Close the") if word in agency.stored()] == []


def test_a_restore_keeps_the_languages_together_under_the_strictest_policy(agency):
    (german,) = agency.start(to=["de"])
    alone = backups.back_up(agency.library)
    languages.add_language(agency.context, german.project, "fr")
    both = backups.back_up(agency.library)
    agency.restore(alone)
    save_project(agency.library, replace(german.project, job=replace(german.project.job, policy=Policy.NO_MACHINE)))
    agency.restore(both)
    with Library() as library:
        jobs = [each.job for each in all_languages(library, german.project.id)]
    assert [(job.target_language, job.policy) for job in jobs] == [(tag, Policy.NO_MACHINE) for tag in ("de", "fr")]
