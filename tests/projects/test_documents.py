import sys
from dataclasses import replace

import pytest

from dragoman.formats.reading import read_bytes
from dragoman.formats.textual.plain import PlainText
from dragoman.projects.delivery.exporting import export_project
from dragoman.projects.documents import list_documents, remove_document
from dragoman.projects.edits import comments, editing
from dragoman.projects.edits.split_merge import merge_with_next
from dragoman.projects.history import history_of
from dragoman.projects.intake.adding import add_file, update_file
from dragoman.projects.intake.attaching import set_splitting_rules
from dragoman.projects.intake.starting import add_paths
from dragoman.projects.project import save_project
from dragoman.projects.steps import undo
from dragoman_messages.errors import Cancelled, DragomanError
from tests.projects.jobs import xliff


def update(work, content, progress=lambda *_: None):
    return update_file(
        work.library, work.project, work.document, work.file(f"v2{work.document.name}", content), progress
    )


def test_a_new_version_keeps_the_work_on_what_has_not_changed(start, library):
    work = start(["Intro", "Open the door. Wait here.", "Tighten the four screws.", "Old advice", "One. Two."])
    merge_with_next(library, work.ids[5])
    work.confirm(1, "Tür auf.")
    work.type(2, "Hier warten.")
    work.type(3, "Die vier Schrauben anziehen.")
    work.confirm(5, "Eins, zwei.")
    comments.add_comment(library, work.ids[3], "Which ones?")
    before = work.targets
    done = update(work, ["One. Two.", "Intro", "Open the door. Look up. Wait here.", "Tighten the five screws."])
    assert (done.kept, done.changed, done.added, done.removed) == (4, 1, 1, 1)
    assert work.targets == ["Eins, zwei.", "", "Tür auf.", "", "Hier warten.", ""]
    assert work.statuses == ["confirmed", "new", "confirmed", "new", "draft", "new"]
    assert history_of(library, work.ids[5])[0].target.plain == "Die vier Schrauben anziehen."
    assert work.rows[5].comments == 1
    assert work.delivered.startswith("Eins, zwei.\n\nIntro\n\nTür auf. Look up. Hier warten.")
    work.confirm(2, "Tür öffnen.")
    assert ("Open the door.", "Tür auf.") not in work.remembered
    undo(library, work.project.id)
    undo(library, work.project.id)
    assert work.targets == before


def test_repeats_keep_their_own_translations_by_context(start):
    work = start(["File", "Open", "Edit", "Shop", "Open", "Closed"])
    work.confirm(1, "Öffnen", propagation=editing.Propagation.NONE)
    work.confirm(4, "Geöffnet", propagation=editing.Propagation.NONE)
    update(work, ["Shop", "Open", "Closed", "File", "Open", "Edit"])
    assert work.targets[1::3] == ["Geöffnet", "Öffnen"]


@pytest.mark.parametrize("interruptions", [1, 2])
def test_typing_during_an_update_is_carried_too(start, interruptions):
    work = start(["Open the door.", "Wait."])
    typed = []

    def meanwhile(task, done, total):
        if task == "Importing" and not done and len(typed) < interruptions:
            typed.append(work.type(1, f"Warten {len(typed) + 1}"))

    update(work, ["Open the door.", "Wait.", "Go."], meanwhile)
    assert work.targets == ["", f"Warten {interruptions}", ""]


def test_in_a_new_bilingual_version_only_the_clients_review_outranks_the_translator(start):
    work = start(xliff(("", "One", ""), ("", "Two", ""), ("", "Three", "<target>Alt</target>")), file="a.xlf")
    work.confirm(0, "Eins")
    work.confirm(1, "Zwo")
    targets = ["<target>1</target>", '<target state="signed-off">Zwei</target>', "<target>Drei</target>"]
    update(work, xliff(*(("", source, target) for source, target in zip(work.sources, targets, strict=True))))
    assert work.targets == ["Eins", "Zwei", "Drei"]


def test_work_survives_a_release_that_reads_the_file_differently(start, library):
    work = start(["Open the door.", "Wait."])
    work.confirm(1, "Warten.")
    library.connection.execute("UPDATE units SET address = 'old ' || address")
    assert work.delivered == "Open the door.\n\nWarten.\n"


def test_a_stopped_import_leaves_nothing(start, library):
    work = start(["One"])

    def stop(task, done, total):
        if task == "Importing" and done:
            assert len(work.ids) == 1
            raise Cancelled

    with pytest.raises(Cancelled):
        add_file(library, work.project, work.file("b.txt", [f"Line {number}" for number in range(300)]), stop)
    assert library.connection.execute("SELECT count(*), (SELECT count(*) FROM files) FROM segments").fetchone() == (
        1,
        1,
    )


def test_the_dry_run_warns_at_once(start, library, monkeypatch):
    work = start(["One"])
    monkeypatch.setattr(PlainText, "save", lambda *_: b"Something else\n")
    notices = []
    document = add_file(library, work.project, work.file("b.txt", ["Open the door."]), notify=notices.append)
    assert "trial delivery failed" in document.warnings[0]
    assert notices == [f"b.txt: {document.warnings[0]}"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("A.TXT", "Again", "already has a document"),
        ("b.txt", " \n", "no text"),
        ("b.xlf", xliff(("", "One", ""), target="fr"), "French, not German"),
        ("b.xlf", xliff(("", "Un", ""), source="fr"), "French, not English"),
    ],
)
def test_a_file_that_does_not_belong_is_refused(start, library, name, content, cause):
    work = start(["One"])
    with pytest.raises(DragomanError, match=f"{name}: .*{cause}"):
        add_file(library, work.project, work.file(name, content))
    assert len(list_documents(library, work.project.id)) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows such names")
def test_a_name_in_another_encoding_is_taken_and_broken_text_is_refused(start):
    work = start(["One"], file="caf\udce9.txt")
    assert work.document.name == "caf?.txt"
    with pytest.raises(DragomanError, match="not valid Unicode"):
        work.type(0, "\ud83d")


def test_languages_are_settled_once_there_are_documents(start, library):
    project = start(["One"]).project
    with pytest.raises(DragomanError, match="languages"):
        save_project(library, replace(project, job=replace(project.job, target_language="fr")))


def test_a_removed_document_comes_back_with_undo(start, library):
    work = start(["One"])
    work.type(0, "Eins")
    remove_document(library, work.document)
    assert work.ids == []
    undo(library, work.project.id)
    assert work.targets == ["Eins"]


def test_a_bilingual_file_gets_only_what_the_client_may_see(start, library):
    units = ("", "One", ""), ('translate="no"', "Two", "<target>Zwei</target>"), ("", "Three", "")
    work = start(xliff(*units), file="a.xlf")
    work.confirm(0, "Eins")
    work.do(editing.lock, 0)
    work.do(editing.unlock, 1)
    comments.add_comment(library, work.ids[0], "They pay late")
    comments.add_comment(library, work.ids[0], "Is it a name?", for_client=True)
    comments.add_comment(library, work.ids[2], "What is this?", for_client=True)
    assert "pay late" not in work.delivered
    units = read_bytes("a.xlf", work.delivered.encode()).units
    assert [(unit.status, unit.notes) for unit in units] == [
        ("confirmed", ("Is it a name?",)),
        ("locked", ()),
        ("new", ("What is this?",)),
    ]


def test_a_folder_keeps_its_tree_and_export_replaces_nothing_unasked(start, library, tmp_path, monkeypatch):
    work = start(["One"])
    (tmp_path / "site/help").mkdir(parents=True)
    work.file("site/help/a.txt", ["Two"])
    work.file("site/bad.xlf", "<xliff")
    outcomes = add_paths(library, work.project, [tmp_path / "site"])
    assert [isinstance(outcome, DragomanError) for outcome in outcomes] == [True, False]
    out = tmp_path / "out"
    assert export_project(library, work.project, out).outcomes == [out / "a.de.txt", out / "site.de/help/a.txt"]
    assert all("exists already" in str(outcome) for outcome in export_project(library, work.project, out).outcomes)
    monkeypatch.chdir(out)
    assert export_project(library, work.project).outcomes[0].name == "a.de (2).txt"


def test_a_clients_rules_split_anew_what_nobody_has_begun(start, library):
    text = ["Ask the Geschf. Meier today. Then wait."]
    work = start(text)
    add_file(library, work.project, work.file("b.txt", text))
    work.type(5, "Dann warten.")
    begun = set_splitting_rules(library, work.project, work.file("rules.txt", "Geschf.\n"))
    add_file(library, work.project, work.file("c.txt", text))
    assert [document.name for document in begun] == ["b.txt"]
    assert [len(source.split()) for source in work.sources] == [5, 2, 3, 2, 2, 5, 2]
    assert work.targets[4] == "Dann warten."


def test_srx_rules_replace_the_built_in_ones(start, library):
    work = start(["One; two. Three"])
    rules = """<srx xmlns="http://www.lisa.org/srx20" version="2.0"><header cascade="no"/><body><languagerules>
        <languagerule languagerulename="r"><rule break="yes"><beforebreak>{}</beforebreak></rule></languagerule>
        </languagerules><maprules><languagemap languagepattern=".*" languagerulename="r"/></maprules></body></srx>"""
    set_splitting_rules(library, work.project, work.file("a.srx", rules.format(";")))
    assert work.sources == ["One;", "two. Three"]
    with pytest.raises(DragomanError, match=r"b\.srx"):
        set_splitting_rules(library, work.project, work.file("b.srx", rules.format("(")))
    set_splitting_rules(library, work.project, None)
    assert work.sources == ["One; two.", "Three"]


def test_each_sentence_may_take_all_of_its_units_room(start):
    work = start(["Open it. Shut it."])
    work.library.connection.execute("UPDATE units SET max_length = 34")
    assert [row.max_length for row in work.rows] == [34, 34]
