"""A reviewer's marks, and the scorecard."""

import json

import pytest
from lxml import html
from openpyxl import load_workbook

from dragoman.library import backups
from dragoman.library.database import Library
from dragoman.projects.edits import editing, split_merge
from dragoman.projects.filtering import Filter, segment_ids
from dragoman.projects.intake.adding import add_file, update_file
from dragoman.projects.purging import plan_client_purge, purge
from dragoman.projects.reports.scorecard import ScorecardScope, scorecard
from dragoman.projects.reports.tables import save_report
from dragoman.projects.review import marking
from dragoman.projects.steps import redo, undo
from dragoman.quality.mqm import CATEGORIES, ErrorMark, MqmSeverity, categories_like, find_category
from dragoman_messages.errors import DragomanError
from tests.projects.jobs import xliff

HUNDRED_WORDS = [" ".join([word] * 50) for word in ("One", "Two")]


def mark(work, at, wording="", severity="minor", category="grammar", note="", in_source=False):
    row = work.rows[at]
    start = (row.source if in_source else row.target).plain.index(wording)
    place = {"in_source": in_source, "wording": wording, "start": start}
    marking.add_mark(work.library, row.id, CATEGORIES[category], MqmSeverity(severity), note, **place)


def underlined(work):
    def shown(row, mark):
        plain = (row.source if mark.in_source else row.target).plain
        return (span := mark.span_in(plain)) and f"{plain[: span[0]]}[{plain[span[0] : span[1]]}]{plain[span[1] :]}"

    return [[shown(row, mark) for mark in row.marks] for row in work.rows]


@pytest.mark.parametrize(
    ("then", "now", "expected"),
    [
        ("die Tür und [die] Ventil", "Jetzt die Tür und die Ventil", "Jetzt die Tür und [die] Ventil"),
        ("die Tür und [die] Ventil", "die Tür und das Ventil", None),
        ("Öffne das [Ventil]", "Öffne das Ventile", None),
        ("Öffne das [Ventil]", "Schließe das Ventil!", "Schließe das [Ventil]!"),
        ("[Das] Ende.", "Das ist gut. Das Ende.", "Das ist gut. [Das] Ende."),
        ("[Ja]. Nein.", "Nein.", None),
        ("打开[阀门]。", "请先打开阀门。", "请先打开[阀门]。"),
        ("打开[阀门]。", "打开闸门。", None),
        ("[Alles]", "", None),
    ],
)
def test_a_mark_follows_its_words_until_they_are_changed(then, now, expected):
    start, end, plain = then.index("["), then.index("]") - 1, then.replace("[", "").replace("]", "")
    made = ErrorMark(1, CATEGORIES["grammar"], MqmSeverity.MINOR, "", "", plain, False, start, end, "", 0)
    assert made.span_in(now) == (expected and (expected.index("["), expected.index("]") - 1))
    assert made.is_changed_in(now) == (expected is None)


def test_categories_are_found_as_people_type_them():
    assert [find_category(typed).key for typed in ("Wrong term", "omi", "STYLE", "accuracy/addition")] == [
        "wrong-term", "omission", "style", "addition",
    ]  # fmt: skip
    assert [categories_like(typed)[0].name for typed in ("mi", "te", "reg", "st")] == [
        "Mistranslation", "Terminology", "Language register", "Style",
    ]  # fmt: skip
    for typed, fault in (("format", "several"), ("tone", "not an MQM")):
        with pytest.raises(DragomanError, match=fault):
            find_category(typed)


def test_marks_are_changed_removed_undone_and_filtered_on(start, library):
    work = start(["Open the valve.", "Wait."])
    work.confirm(0, "Öffne die Ventil.")
    mark(work, 0, "die")
    (made,) = work.rows[0].marks
    marking.change_mark(library, made.id, CATEGORIES["spelling"], MqmSeverity.MAJOR, " das ")
    found = [segment_ids(library, work.project.id, Filter(marked_as=frozenset({it}))) for it in ("major", "minor")]
    assert (found, work.rows[0].marks[0].note, work.statuses[0]) == ([work.ids[:1], []], "das", "confirmed")
    marking.remove_mark(library, made.id)
    assert underlined(work) == [[], []]
    undo(library, work.project.id)
    undo(library, work.project.id)
    assert work.rows[0].marks == (made,)
    undo(library, work.project.id)
    assert underlined(work) == [[], []]
    redo(library, work.project.id)
    work.confirm(0, "Öffne das Ventil.")
    assert (work.rows[0].marks, underlined(work)[0]) == ((made,), [None])
    with pytest.raises(DragomanError, match="changed meanwhile"):
        marking.add_mark(library, work.ids[0], made.category, made.severity, wording="die", start=6)
    with pytest.raises(DragomanError, match="no text"):
        mark(work, 1)


def test_marks_outlast_splits_merges_and_a_new_version(start, library):
    work = start(["Open the valve and shut the door. Wait here.", "Go home now, please."])
    for at, target in enumerate(["Öffne die Ventil.", "Warte die Zeit.", "Geh heim."]):
        work.confirm(at, target)
    mark(work, 0, "die")
    mark(work, 0, "the door", in_source=True)
    mark(work, 1, "die")
    mark(work, 2, "heim")
    before = underlined(work)
    split_merge.split_segment(library, work.ids[0], len("Open the valve "))
    assert underlined(work)[:2] == [["Öffne [die] Ventil."], ["and shut [the door]."]]
    undo(library, work.project.id)
    assert underlined(work) == before
    split_merge.merge_with_next(library, work.ids[0])
    merged = [
        "Öffne [die] Ventil. Warte die Zeit.",
        "Open the valve and shut [the door]. Wait here.",
        "Öffne die Ventil. Warte [die] Zeit.",
    ]
    assert underlined(work)[0] == merged
    newer = ["First.", "Open the valve and shut the door. Wait here.", "Go home soon, please."]
    update_file(library, work.project, work.document, work.file("a.txt", newer))
    assert underlined(work) == [[], merged, [None]]
    assert [error.mark.wording for error in scorecard(library, work.project).errors] == [
        "die",
        "the door",
        "die",
        "heim",
    ]
    for _ in range(2):
        undo(library, work.project.id)
    assert underlined(work) == before


def test_marks_come_back_with_a_backup_and_go_with_a_purge(start, library, home):
    work = start(["Open it."], client="Acme")
    work.confirm(0, "Xylophon auf.")
    mark(work, 0, "Xylophon", note="Quokka")
    backup = backups.back_up(library)
    marking.remove_mark(library, work.rows[0].marks[0].id)
    library.close()
    backups.restore(home, backup)
    with Library() as work.library:
        assert work.rows[0].marks[0].note == "Quokka"
        assert purge(work.library, plan_client_purge(work.library, "Acme")) == []
    left = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert b"Quokka" not in left
    assert b"Xylophon" not in left


@pytest.mark.parametrize(
    ("severities", "pass_mark", "score", "passed"),
    [
        (["neutral"], 99, 100, True),
        (["minor"], 99, 99, True),
        (["minor", "minor"], 99, 98, False),
        (["major", "minor"], 90, 94, True),
        (["critical"], 50, 75, False),
    ],
)
def test_the_score_is_mqms_raw_one(start, library, severities, pass_mark, score, passed):
    work = start(HUNDRED_WORDS)
    work.do(editing.copy_source)
    for severity in severities:
        mark(work, 0, severity=severity)
    card = scorecard(library, work.project, pass_mark=pass_mark)
    assert (card.words, card.score, card.passed) == (100, score, passed)


def test_only_what_was_reviewed_here_counts_as_evaluated(start, library):
    work = start(["One two three.", "Four five.", "Six.", "Left empty."])
    signed = xliff(("", "Signed off before", '<target state="signed-off">Fertig</target>'))
    add_file(library, work.project, work.file("b.xlf", signed))
    for at in range(3):
        work.confirm(at, f"Ziel {at}")

    def evaluated(**options):
        card = scorecard(library, work.project, **options)
        return card.scope, card.words

    assert scorecard(library, work.project).passed is None
    mark(work, 1)
    assert evaluated() == ("all", 9)
    work.confirm(0, reviewed=True)
    work.do(editing.lock, 0)
    assert [evaluated(), evaluated(scope=ScorecardScope.ALL, document_id=work.document.id)] == [
        ("reviewed", 5),
        ("all", 6),
    ]


def test_a_saved_scorecard_keeps_text_as_text(start, library, tmp_path):
    work = start(["Add <script> now."], name="=A1 <i>")
    work.confirm(0, "=SUM(1) <script>x</script>")
    mark(work, 0, "<script>", note="=cmd|\x01", severity="major")
    for name in ("card.html", "card.xlsx"):
        save_report(scorecard(library, work.project).report(), tmp_path / name)
    page = html.fromstring((tmp_path / "card.html").read_bytes())
    assert (page.xpath("//mark/text()"), page.xpath("//script | //i")) == (["<script>"], [])
    book = load_workbook(tmp_path / "card.xlsx")
    assert book.sheetnames == ["Scorecard", "Errors"]
    cells = [cell for sheet in book for line in sheet for cell in line if cell.value is not None]
    assert {cell.data_type for cell in cells} == {"s", "n"}
    assert {"=SUM(1) <script>x</script>", "Linguistic conventions: Grammar", 5} <= {cell.value for cell in cells}


def test_a_review_on_the_command_line(start, dragoman, tmp_path):
    work = start("<p>Open the door and <b>the valve</b>.</p>", file="a.html")
    work.confirm(0, "Öffne die Tür und <1>die Ventil</1>.")

    def run(command, *more, **options):
        return dragoman("project", command, "job", *more, **options)

    assert "--occurrence" in run("mark", work.ids[0], "grammar", "die", expect=1).stderr
    run("mark", work.ids[0], "grammar", "<1>die", "--occurrence", 2, "--note", "das")
    run("change-mark", 1, "--severity", "major")
    card = json.loads(run("scorecard", "--json", "-o", tmp_path / "card.html").stdout)
    assert (card["words"], card["score"], card["passed"], card["categories"]) == (6, 16.66, False, {"grammar": 1})
    assert card["errors"] == [json.loads(run("marks", "--category", "linguistic conventions", "--json").stdout)]
    assert [card["errors"][0][key] for key in ("start", "marked", "note")] == [18, "die", "das"]
    assert "Fail" in (tmp_path / "card.html").read_text(encoding="utf-8")
    run("unmark", 1)
    assert work.rows[0].marks == ()


def test_the_scorecard_numbers_segments_as_the_window_does(start, library):
    work = start(["Open the valve and wait.", "Close it."])
    split_merge.split_segment(library, work.ids[0], len("Open the valve "))
    for at in (1, 2):
        mark(work, at, in_source=True)
    assert [error.cells()[1] for error in scorecard(library, work.project).errors] == ["1a", 2]
