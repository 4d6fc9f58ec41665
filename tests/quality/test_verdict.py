"""Every way of checking says the same of the same pair, and a delivery is called fine only when it is."""

import json

import pytest

from dragoman.library.database import Library
from dragoman.pipeline.job import EngineChoice, Job
from dragoman.projects.checks import checking, comparing
from dragoman.projects.delivery.exporting import export_project
from dragoman.projects.delivery.problems import problems
from dragoman.projects.documents import list_documents
from dragoman.projects.drafts.pretranslation import pretranslate
from dragoman.projects.edits import editing
from dragoman.projects.edits.comments import add_comment
from dragoman.projects.intake.adding import add_file
from dragoman.quality.checker import Checker
from dragoman.quality.checks import is_flagging
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
from tests.projects.jobs import Work, xliff
from tests.support import T5_SMALL, json_lines

PAIRS = [
    ("Save the file in this folder.", "Salve o ficheiro nesta pasta."),
    ("Tighten the 4 screws on the cover.", "Aperte os 5 parafusos da tampa."),
    (
        "The pump must be vented before it is started for the first time after the winter.",
        "La pompe doit être purgée avant sa première mise en marche après la fin de l'hiver prochain.",
    ),
    ("Close the lid now.", "Feche a tampa agora."),
    ("Close the lid now.", "Feche a cobertura agora."),
    ("Our lawyers rejected the contract.", "A chaleira está em cima da mesa."),
    ("Wait here.", "Espere aqui."),
    ("Nobody translated this.", ""),
]


@pytest.fixture
def library():
    with Library() as opened:
        yield opened


def said(records):
    return {(each["source"], each["target"]): (each["flagged"], each["findings"], each.get("risk")) for each in records}


def test_every_front_gives_the_same_verdict(library, tmp_path, dragoman):
    from dragoman_models.installing import ensure_encoder

    ensure_encoder()
    units = [("", source, f"<target>{target}</target>") for source, target in PAIRS]
    work = Work.start(library, tmp_path, xliff(*units, target="pt-BR"), file="a.xlf", job=Job("en", "pt-BR"))
    path, report = tmp_path / "a.xlf", tmp_path / "report.jsonl"
    expected = said(json_lines(dragoman("check", path, "--json", expect=3).stdout))
    codes = [{found["code"].partition(".")[0] for found in expected[pair][1]} for pair in PAIRS]
    assert [expected[pair][0] for pair in PAIRS] == [True, True, True, False, False, True, False, True]
    for found, check in zip(
        codes, ["variant", "numbers", "language", "consistency", "consistency", "risk"], strict=False
    ):
        assert check in found

    dragoman("translate", path, "--engine", "none", "--report", report, expect=3)
    assert said(json_lines(report.read_text(encoding="utf-8"))) == expected
    with checking.checker_of(library, work.project) as checker:
        checking.check_segments(library, work.project, work.ids, checker=checker)
    comparing.check_consistency(library, work.project)
    assert said(json.loads(json.dumps(row.as_checked().record())) for row in work.rows) == expected
    for command in ("project", "quality", "project"):
        assert said(json_lines(dragoman(command, "check", "job", "--json", expect=3).stdout)) == expected


def test_a_draft_keeps_its_verdict_when_its_file_is_checked(tmp_path, dragoman, t5_small):
    sources = ["The kettle is on the table.", 'She said "never again" and left.', "Power on hold, bar none, 4 you."]
    (tmp_path / "a.xlf").write_text(xliff(*(("", source, "") for source in sources)), encoding="utf-8")
    report = tmp_path / "report.jsonl"
    dragoman("translate", tmp_path / "a.xlf", "--model", T5_SMALL, "--report", report, expect=None)
    drafted = json_lines(report.read_text(encoding="utf-8"))
    checked = dragoman("check", tmp_path / "a.de.xlf", "--json", "--model", T5_SMALL, expect=None)
    assert said(json_lines(checked.stdout)) == said(drafted)
    assert "not an installed NMT model" in dragoman("check", tmp_path / "a.de.xlf", "--model", "x", expect=1).stderr


def test_a_source_in_the_target_language_is_kept_and_flagged(tmp_path, dragoman, t5_small):
    german = "Die Pumpe muss vor dem Start entlüftet werden."
    (tmp_path / "a.txt").write_text(f"The kettle is on the table.\n\n{german}\n", encoding="utf-8")
    report = tmp_path / "report.jsonl"
    dragoman("translate", tmp_path / "a.txt", "--from", "en", "--to", "de", "--model", T5_SMALL, "--report", report)
    first, second = json_lines(report.read_text(encoding="utf-8"))
    assert (first["origin"], second["target"], second["flagged"]) == ("nmt", german, True)
    assert [found["code"] for found in second["findings"]] == ["source.translated"]


@pytest.mark.parametrize(
    ("source", "target", "codes"),
    [
        ("Close the door before you leave.", "Fermez la porte avant de partir.", ["language.other"]),
        ("The filter is dirty.", "Le filtre est sale.", ["language.other"]),
        ("Order à la carte today.", "Heute à la carte bestellen.", []),
        ("Der Druck ist niedrig.", "Der Druck ist niedrig.", ["source.translated"]),
        ("4.1 Start der Pumpe", "4.1 Start der Pumpe", ["source.translated"]),
        ('It says "Die Pumpe muss entlüftet werden" there.', "Dort steht „Die Pumpe muss entlüftet werden“.", []),
        ("Read Die Leiden des jungen Werthers at home.", "Lies daheim Die Leiden des jungen Werthers.", []),
    ],
)
def test_the_language_of_short_texts_is_told_by_their_words(source, target, codes):
    with Checker("en", "de") as checker:
        findings = checker.check(Text(source), Text(target), thorough=True)
    assert [finding.code for finding in findings if is_flagging(finding)] == codes


def test_languages_that_cannot_be_meant_are_named(tmp_path, dragoman):
    path = tmp_path / "a.txt"
    path.write_text("Die Pumpe muss vor dem Start entlüftet werden, sonst läuft sie trocken.\n", encoding="utf-8")
    done = dragoman("translate", path, "--from", "en", "--to", "fr", "--engine", "none", expect=3)
    assert "looks like German" in done.stderr
    assert "both English" in dragoman("translate", path, "--from", "en", "--to", "en", expect=2).stderr


def test_a_regional_variant_needs_no_model(tmp_path, dragoman, monkeypatch):
    monkeypatch.setenv("DRAGOMAN_MODELS", str(tmp_path / "none"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    (tmp_path / "a.txt").write_text("Pick a color.\n", encoding="utf-8")
    done = dragoman("translate", tmp_path / "a.txt", "--from", "en-US", "--to", "en-GB")
    assert "1 copied, 1 flagged" in done.stderr


@pytest.mark.parametrize(
    ("source", "target", "is_pseudo"),
    [
        ("Open the door", "Tür óṕéñ", True),
        ("OK", "ÓĶ", True),
        ("Да", "Д̣а̣", True),
        ("a", "á", False),
        ("the cafe", "il café", False),
        ("No se", "Ñó sé", False),
    ],
)
def test_pseudo_text_is_told_from_accented_words(source, target, is_pseudo):
    checks = {finding.check for finding in Checker("en", "de").check(Text(source), Text(target))}
    assert ("pseudo" in checks) == is_pseudo


@pytest.mark.parametrize("trial", [EngineChoice.PSEUDO, EngineChoice.COPY])
def test_a_trial_is_never_called_fine_and_gives_way_to_drafts(library, tmp_path, dragoman, trial):
    work = Work.start(library, tmp_path, ["Open the big front door.", "Close it again very soon."])
    (tmp_path / "m.csv").write_text("en,de\nOpen the big front door.,Die große Haustür öffnen.\n", encoding="utf-8")
    dragoman("project", "attach", "job", "--tm", tmp_path / "m.csv")
    dragoman("project", "translate", "job", "--engine", trial)
    dragoman("project", "export", "job", "-o", tmp_path / "out", expect=3)
    pretranslate(library, work.project, job=Job("en", "de", EngineChoice.NONE))
    assert work.targets == ["Die große Haustür öffnen.", ""]


def test_pseudo_text_can_be_neither_confirmed_locked_nor_dismissed_away(library, tmp_path):
    work = Work.start(
        library, tmp_path, ["Open the door.", "Close the door."], job=Job("en", "de", EngineChoice.PSEUDO)
    )
    pretranslate(library, work.project)
    work.confirm(0, work.targets[0] + " Bitte.")
    work.do(editing.lock, 1)
    assert problems(library, work.project).pseudo == work.ids
    with pytest.raises(DragomanError, match="cannot be dismissed"):
        checking.dismiss(library, work.ids[0], work.rows[0].findings[0])


@pytest.mark.parametrize("kind", ["delivery", "documents", "xliff", "tmx"])
def test_every_way_of_delivering_exits_3_until_the_text_is_fit(library, tmp_path, dragoman, kind):
    def export(expect):
        return dragoman("project", "export", "job", "--as", kind, "-o", tmp_path / "out", "--force", expect=expect)

    work = Work.start(library, tmp_path, ["Tighten the 4 screws."])
    work.confirm(0, "Die 5 Schrauben anziehen.")
    assert "1 segment with errors" in export(3).stderr
    work.confirm(0, "Die 4 Schrauben anziehen.")
    export(0)


def test_warnings_are_left_to_do_until_they_are_dismissed(library, tmp_path):
    work = Work.start(library, tmp_path, ["Close the lid now.", "Wait.", "Close the lid now."])
    for at, target in enumerate(["Deckel jetzt schließen.", "Warten.", "Klappe jetzt schließen."]):
        work.confirm(at, target)
    found = problems(library, work.project)
    assert (found.is_fit_to_deliver, found.ids) == (True, work.ids[::2])
    for row in work.rows[::2]:
        checking.dismiss(library, row.id, row.findings[0])
    assert problems(library, work.project).ids == []


def test_a_dismissal_outlives_a_change_of_wording(library, tmp_path):
    work = Work.start(library, tmp_path, ["Tighten the 4 screws."])
    work.confirm(0, "Die Schrauben anziehen.")
    problems(library, work.project)
    library.connection.execute("UPDATE segments SET findings = replace(findings, 'is missing', 'was worded otherwise')")
    checking.dismiss(library, work.ids[0], work.rows[0].findings[0])
    assert problems(library, work.project).faulty == []


def test_comments_that_a_file_cannot_hold_go_beside_it(library, tmp_path, dragoman):
    work = Work.start(library, tmp_path, ["Wait here.", "Go on."])
    work.confirm(0, "Hier warten.")
    add_comment(library, work.ids[0], "Only for me")
    add_comment(library, work.ids[1], "Go on to where?", for_client=True)
    dragoman("project", "export", "job", "-o", tmp_path / "out" / "final.txt", expect=3)
    queries = (tmp_path / "out" / "final.comments.txt").read_text(encoding="utf-8-sig")
    assert queries.startswith("a.txt, segment 2\nSource: Go on.\n")
    assert ("Go on to where?" in queries, "Only for me" in queries) == (True, False)


def test_documents_that_are_delivered_one_by_one_keep_their_own_comments(library, tmp_path):
    work = Work.start(library, tmp_path, ["Wait here."])
    add_file(library, work.project, work.file("b.txt", ["Go on."]))
    for segment_id, query in zip(work.ids, ["Where?", "How far?"], strict=True):
        add_comment(library, segment_id, query, for_client=True)
    for document in list_documents(library, work.project.id):
        export_project(library, work.project, tmp_path / "out", documents=[document], replace=True)
    files = sorted((tmp_path / "out").glob("*.comments.txt"))
    assert [path.read_text(encoding="utf-8").split(": ")[-1] for path in files] == ["Where?\n", "How far?\n"]


def test_only_the_files_own_locks_excuse_a_translation(library, tmp_path):
    wrong = "<target>Die 5 Schrauben anziehen.</target>"
    content = xliff(
        ('translate="no"', "Tighten the 4 screws.", wrong),
        ("", "Tighten the 6 screws.", wrong),
        ('maxbytes="4"', "Wait.", "<target>Warten.</target>"),
        ("", "Leave this as it is.", ""),
    )
    work = Work.start(library, tmp_path, content, file="a.xlf")
    work.do(editing.lock)
    found = problems(library, work.project)
    assert (found.faulty, found.empty) == (work.ids[-3:-1], [])


def test_an_export_replaces_neither_the_original_nor_the_library(library, tmp_path, dragoman):
    work = Work.start(library, tmp_path, ["Wait here."])
    work.confirm(0, "Hier warten.")
    for path in (tmp_path / "a.txt", library.path):
        assert "never replaced" in dragoman("project", "export", "job", "-o", path, "--force", expect=1).stderr
    assert (work.targets, (tmp_path / "a.txt").read_text()) == (["Hier warten."], "Wait here.\n")
    assert "will be a .txt file" in dragoman("project", "export", "job", "-o", tmp_path / "a.xlf").stderr
