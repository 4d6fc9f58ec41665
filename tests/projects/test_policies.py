"""Text keeps its project's policy wherever it goes. The LLM is a scripted server that records its prompts."""

from dataclasses import replace
from pathlib import Path

import pytest

from dragoman.assistance.completion import Completer
from dragoman.assistance.rewrite_goals import custom_goal
from dragoman.evaluation.holdout import shuffled
from dragoman.glossary.concepts import Term
from dragoman.glossary.editing import accept_terms, add_term
from dragoman.glossary.exporting import export_glossary
from dragoman.glossary.extraction.candidates import TermCandidate, save_candidates
from dragoman.glossary.extraction.translations import TermExample, TermTranslation
from dragoman.glossary.importing import import_glossary
from dragoman.glossary.store import create_glossary
from dragoman.library.policies import Policy
from dragoman.memory.exporting import export_memory
from dragoman.memory.importing import import_memory
from dragoman.memory.store import create_memory
from dragoman.pipeline.files.corpora import read_corpus
from dragoman.pipeline.job import EngineChoice, Job, Neighbour, Preset, Segment
from dragoman.pipeline.pipeline import Pipeline
from dragoman.pipeline.references import references
from dragoman.projects.delivery.exporting import save_job_tmx
from dragoman.projects.drafts import fixing
from dragoman.projects.drafts.pretranslation import open_pipeline, pretranslate
from dragoman.projects.intake.attaching import attach_glossary_file, attach_memory_file
from dragoman.projects.project import save_project
from dragoman.projects.purging import plan_client_purge, purge, remove_project
from dragoman.projects.resources import attach_glossary, attach_memory, attached_memories, open_memories
from dragoman.projects.review.reviewing import project_xliff
from dragoman.projects.terms import add_project_term, project_corpus
from dragoman.text.tagged import Text
from dragoman_engines.llm.server import Server
from dragoman_models.installing import ensure_encoder
from tests.projects.jobs import xliff

SECRET = "Zyxquor"
SOURCE, TARGET = "Open the main valve of the boiler slowly.", f"Das {SECRET} des Kessels langsam öffnen."
LIKE_IT = "Close the main valve of the boiler slowly."
BY_LLM = Job("en", "de", EngineChoice.LLM, Preset.FAST)


@pytest.fixture
def prompts(llm, no_dictionaries):
    llm.says = lambda _: "Das Ventil des Kessels langsam schließen."
    return llm.prompts


@pytest.fixture
def confirmed(start):
    def make(policy=Policy.NO_MACHINE, **options):
        work = start([SOURCE], client="Acme", job=Job("en", "de", policy=policy), **options)
        work.confirm(0, TARGET)
        return work

    return make


def set_policy(work, policy):
    save_project(work.library, replace(work.project, job=replace(work.project.job, policy=policy)))


def drafts(sources, memories=(), glossaries=(), **choices):
    job = replace(BY_LLM, **choices)
    with references(memories, glossaries, ("en", "de")) as found, Pipeline(job, *found, scoring=False) as pipeline:
        return [draft for _, draft in sorted(pipeline.draft([Segment(Text(source)) for source in sources]))]


def is_shown(prompts):
    assert prompts
    return any(SECRET in prompt for prompt in prompts)


@pytest.mark.parametrize("since", ["nothing", "removed", "tightened", "exported", "exported and imported"])
def test_text_under_no_machine_is_a_match_but_no_example(confirmed, library, prompts, tmp_path, since):
    work, memory = confirmed(Policy.LOCAL if since == "tightened" else Policy.NO_MACHINE), "job"
    if since == "removed":
        remove_project(library, work.project)
    elif since == "tightened":
        set_policy(work, Policy.NO_MACHINE)
    elif since.startswith("exported"):
        export_memory(library, attached_memories(library, work.project.id)[0].id, tmx := tmp_path / "job.tmx")
        import_memory(library, create_memory(library, "Again").id, tmx)
        memory = str(tmx) if since == "exported" else "Again"
    exact, fuzzy = drafts([SOURCE, LIKE_IT], [memory])
    assert (exact.target.plain, fuzzy.match > 80, is_shown(prompts)) == (TARGET, True, False)


def test_the_rest_of_a_shared_memory_is_still_shown(confirmed, library, prompts, tmp_path):
    general = create_memory(library, "General").id
    (table := tmp_path / "old.csv").write_text("en,de\nClose the main valve of the boiler.,Hauptventil zudrehen.\n")
    import_memory(library, general, table)
    work = confirmed(memory_id=general)
    drafts([LIKE_IT], ["General"])
    assert ("zudrehen" in prompts[0], is_shown(prompts)) == (True, False)
    memories = open_memories(library, work.project)
    assert [target.plain for _, target in shuffled([memories], memories.policy_of, 0)] == ["Hauptventil zudrehen."]
    set_policy(work, Policy.LOCAL)
    drafts([LIKE_IT], ["General"])
    assert is_shown(prompts)


@pytest.mark.parametrize(
    ("policy", "is_remote", "shown"),
    [(Policy.LOCAL, True, False), (Policy.LOCAL, False, True), (Policy.SERVER, True, True)],
)
def test_local_text_stays_off_another_machine(confirmed, prompts, monkeypatch, policy, is_remote, shown):
    monkeypatch.setattr(Server, "is_on_this_machine", not is_remote)
    confirmed(policy)
    drafts([LIKE_IT], ["job"], policy=Policy.SERVER)
    assert is_shown(prompts) == shown


def test_the_next_project_shows_it_neither_as_example_nor_context_nor_for_rewriting(confirmed, start, library, prompts):
    memory = attached_memories(library, confirmed().project.id)[0].id
    work = start([f"{SOURCE} {LIKE_IT}"], name="next", job=BY_LLM, memory_id=memory)
    pretranslate(library, work.project)
    pretranslate(library, work.project, redo=True)
    assert work.targets[0] == TARGET
    with fixing.open_reviser(library, work.project) as reviser:
        ((_, outcome),) = reviser.rewrites([fixing.translation_to_change(work.rows[0])], custom_goal("shorter"))
    assert "policy" in outcome
    work.confirm(0)
    with open_pipeline(library, work.project) as pipeline:
        source = Text(LIKE_IT)
        matches = open_memories(library, work.project).search(source)
        assert list(Completer(pipeline.models, [pipeline.models.llm], source, matches).complete(Text("Das ")))
    assert not is_shown(prompts)


@pytest.mark.parametrize("policy", [Policy.NO_MACHINE, Policy.LOCAL])
def test_the_context_of_a_label_keeps_to_the_policy(confirmed, llm, prompts, policy):
    confirmed(policy)
    llm.says = lambda prompt: "Ventil" if prompt.endswith("Valve\nGerman:") else "Das Ventil langsam schließen."
    segments = [Segment(Text("Valve"), following=(Neighbour(Text(SOURCE)),)), Segment(Text(SOURCE))]
    job = replace(BY_LLM, preset=Preset.BALANCED)
    with references(["job"], [], ("en", "de")) as found, Pipeline(job, *found, scoring=False, alone=True) as pipeline:
        list(pipeline.draft(segments))
    assert is_shown(prompts) == (policy is Policy.LOCAL)


@pytest.mark.parametrize("policy", [Policy.NO_MACHINE, Policy.LOCAL])
def test_examples_by_meaning_keep_to_the_policy(confirmed, prompts, policy):
    ensure_encoder()
    confirmed(policy)
    (draft,) = drafts(["Slowly, the boiler's main valve must be opened by you."], ["job"], preset=Preset.BALANCED)
    assert (draft.match, is_shown(prompts)) == (None, policy is Policy.LOCAL)


@pytest.mark.parametrize("way", ["added", "project", "memory", "tmx file", "imported tmx"])
@pytest.mark.parametrize("policy", [Policy.NO_MACHINE, Policy.LOCAL])
def test_a_term_keeps_its_policy_in_a_shared_glossary(confirmed, library, llm, prompts, tmp_path, way, policy):
    llm.says = lambda prompt: f"Das {SECRET if SECRET in prompt else 'Ventil'} am Heizkessel langsam schließen."
    work, shared = confirmed(policy), create_glossary(library, "Shared").id
    add_term(library, shared, Term("boiler", "en"), Term("Heizkessel", "de"))
    attach_glossary(library, work.project, shared)
    memory, again = attached_memories(library, work.project.id)[0].id, create_memory(library, "Again").id
    export_memory(library, memory, tmx := tmp_path / "job.tmx")
    import_memory(library, again, tmx)
    if way == "added":
        add_project_term(library, work.project, "valve", SECRET)
    else:
        texts = {"memory": memory, "tmx file": tmx, "imported tmx": again}
        corpus = read_corpus(library, [texts[way]]) if way in texts else project_corpus(library, work.project)
        accept_terms(library, shared, [("valve", SECRET, corpus.segments[0].provenance)], "en", "de")
    # An import writes the entry anew.
    import_glossary(library, shared, work.file("noted.csv", f"en,de,note\nvalve,{SECRET},Not a tap\n"))
    remove_project(library, work.project)
    for glossaries in (["Shared"], ["Shared", str(work.file("more.csv", "en,de\npipe,Rohr\n"))]):
        prompts.clear()
        (draft,) = drafts([LIKE_IT], glossaries=glossaries)
        assert ("Heizkessel" in prompts[0], is_shown(prompts)) == (True, policy is Policy.LOCAL)
        assert SECRET in draft.target.plain or any(SECRET in finding.message for finding in draft.findings)


def test_what_came_with_a_project_has_its_policy(confirmed, start, library, prompts):
    first = confirmed()
    glossary = attach_glossary_file(library, first.project, first.file("terms.csv", f"en,de\nvalve,{SECRET}\n"))
    memory = attach_memory_file(library, first.project, first.file("old.csv", f"en,de\n{SOURCE},{TARGET}\n"))
    work = start([LIKE_IT], name="next", client="Acme", job=BY_LLM)
    attach_glossary(library, work.project, glossary)
    attach_memory(library, work.project, memory)
    remove_project(library, first.project)
    pretranslate(library, work.project)
    (fault,) = [finding for finding in work.rows[0].findings if finding.check == "terms"]
    with fixing.open_reviser(library, work.project) as reviser:
        ((_, outcome),) = reviser.fixes([(fixing.translation_to_change(work.rows[0]), fault)])
    assert "policy" in outcome
    drafts([LIKE_IT], glossaries=["job: terms", str(work.file("more.csv", "en,de\nboiler,Heizkessel\n"))])
    assert ("Heizkessel" in prompts[-1], is_shown(prompts)) == (True, False)


@pytest.mark.parametrize("name", ["terms.tbx", "terms.xml", "terms.csv", "extracted.csv"])
def test_terms_under_no_machine_keep_that_through_a_file(confirmed, library, prompts, tmp_path, name):
    work, path = confirmed(), tmp_path / name
    if name == "extracted.csv":
        corpus = project_corpus(library, work.project)
        candidate = TermCandidate(
            "valve",
            1,
            1,
            [TermTranslation(SECRET, uses=1, examples=[], confidence=1)],
            [TermExample(corpus.segments[0], (14, 19))],
        )
        save_candidates(library, [candidate], [corpus.source_language, corpus.target_language], path)
    else:
        export_glossary(library, add_project_term(library, work.project, "valve", SECRET).glossary_id, path)
    (draft,) = drafts([LIKE_IT], glossaries=[str(path)])
    assert not is_shown(prompts)
    assert any(SECRET in finding.message for finding in draft.findings)


@pytest.mark.parametrize(("policy", "shown"), [(Policy.NO_MACHINE, False), (Policy.LOCAL, True)])
def test_a_projects_xliff_keeps_its_policy_as_a_memory(confirmed, library, prompts, tmp_path, policy, shown):
    (path := tmp_path / "job.xlf").write_bytes(project_xliff(library, confirmed(policy).project))
    same, _ = drafts([SOURCE, LIKE_IT], [str(path)])
    assert (same.target.plain, is_shown(prompts)) == (TARGET, shown)


@pytest.mark.parametrize(("policy", "shown"), [(Policy.NO_MACHINE, False), (Policy.LOCAL, True)])
def test_a_wording_keeps_its_policy_in_the_memory_of_the_next_job(confirmed, start, library, prompts, policy, shown):
    first, second = confirmed(policy), start([SOURCE], name="next", client="Acme")
    attach_memory(library, second.project, attached_memories(library, first.project.id)[0].id)
    second.confirm(0, TARGET)
    drafts([LIKE_IT], ["next"])
    assert is_shown(prompts) == shown


@pytest.mark.parametrize("origin", ["tmx", "xliff", "shared memory"])
@pytest.mark.parametrize(
    ("source", "target", "shown"),
    [
        (SOURCE, TARGET, False),
        (SOURCE.replace("slowly", "twice"), TARGET.replace("langsam", "zweimal"), False),
        (SOURCE.replace("slowly", "twice"), f"Zweimal am {SECRET} drehen, bis es offen ist.", True),
    ],
)
def test_a_translation_built_on_a_match_takes_its_policy(
    confirmed, start, library, prompts, tmp_path, origin, source, target, shown
):
    first = confirmed()
    memory = attached_memories(library, first.project.id)[0].id
    if origin != "shared memory":
        save_job_tmx(library, first.project, [first.document], tmp_path / "tmx", replace=False)
        (tmp_path / "xliff").write_bytes(project_xliff(library, first.project))
        purge(library, plan_client_purge(library, "Acme"))
        memory = create_memory(library, "Theirs").id
        import_memory(library, memory, (tmp_path / origin).rename(tmp_path / f"theirs.{origin}"))
    second = start([source], name="next", client="Acme")
    attach_memory(library, second.project, memory, write=origin == "shared memory")
    second.confirm(0, target)
    drafts([LIKE_IT], [attached_memories(library, second.project.id)[0].name])
    assert is_shown(prompts) == shown


def test_a_match_with_other_numbers_takes_its_policy(start, library, prompts):
    first = start([f"{SOURCE[:-1]} by 25 degrees."], job=Job("en", "de", policy=Policy.NO_MACHINE))
    first.confirm(0, f"{TARGET[:-1]}, um 25 Grad.")
    second = start([f"{SOURCE[:-1]} by 30 degrees."], name="next", job=Job("en", "de", EngineChoice.NONE))
    attach_memory(library, second.project, attached_memories(library, first.project.id)[0].id)
    pretranslate(library, second.project)
    second.confirm(0)
    drafts([LIKE_IT], ["next"])
    assert (SECRET in second.targets[0], is_shown(prompts)) == (True, False)


CLIENTS_FILES = {
    "a.xlf": xliff(("", f"{SOURCE} Wait.", "")),
    "a.po": f'msgid ""\nmsgstr "Language: de\\n"\n\nmsgid "{SOURCE} Wait."\nmsgstr ""\n',
}


@pytest.mark.parametrize("name", CLIENTS_FILES)
@pytest.mark.parametrize("since", ["nothing", "imported", "reviewed", "removed"])
@pytest.mark.parametrize(("policy", "shown"), [(Policy.NO_MACHINE, False), (Policy.LOCAL, True)])
def test_a_delivered_file_is_recognised(start, library, prompts, name, since, policy, shown):
    work = start(CLIENTS_FILES[name], file=name, job=Job("en", "de", policy=policy))
    for at, source in enumerate(work.sources):
        work.confirm(at, source.replace(SOURCE, TARGET).replace("Wait.", "Warten."))
    delivered = work.delivered
    assert "dragoman" not in delivered.lower()
    memory = str(work.file(f"back-{name}", delivered.replace("langsam", "sacht") if since == "reviewed" else delivered))
    if since == "removed":
        remove_project(library, work.project)
    elif since == "imported":
        import_memory(library, create_memory(library, "Again").id, Path(memory), source_language="en")
        memory = "Again"
    drafts([LIKE_IT], [memory])
    assert is_shown(prompts) == shown


@pytest.mark.parametrize(
    ("table", "shown"),
    [
        (f"en,de\n{SOURCE},{TARGET}\n", False),
        (f"de,en\n{TARGET},{SOURCE}\n", False),
        (f"en,de\nWait. {SOURCE},Warten. {TARGET}\n", False),
        (f"en,de\n{SOURCE},Sacht am {SECRET} drehen.\n", True),
    ],
)
def test_confirmed_text_is_recognised_in_any_memory_file(confirmed, library, prompts, table, shown):
    path = confirmed().file("theirs.csv", table)
    drafts([LIKE_IT], [str(path)])
    (segment,) = read_corpus(library, [path]).segments
    assert (is_shown(prompts), segment.provenance.allows(library, Policy.LOCAL)) == (shown, shown)
