"""The list of a project's findings, and its report."""

import openpyxl
import pytest
from lxml import html

from dragoman.library.database import Library
from dragoman.projects.checks import checking
from dragoman.projects.checks.listing import FindingsOrder, WantedFindings, list_findings, unpack_listed
from dragoman.projects.checks.profiles import change_profile
from dragoman.projects.edits import editing
from dragoman.quality.profiles import CheckLevel
from tests.projects.jobs import Work

PAIRS = {
    "<b>Add</b> 5 kg of salt.": "<1>Gib</1> 50 kg  Salz dazu.",
    "The pump is running.": '=HYPERLINK("x")  <script>a</script>.',
    "Press the button.": "Den Knopf jetzt jetzt drücken.",
    "Close the valve.": "",
}


@pytest.fixture
def work(tmp_path, monkeypatch):
    monkeypatch.setenv("DRAGOMAN_MODELS", str(tmp_path / "models"))
    with Library() as library:
        content = "".join(f"<p>{source}</p>" for source in [*PAIRS, "Press the button.", "Acme Inc."])
        work = Work.start(library, tmp_path, content, file="a.html")
        for at, target in enumerate(PAIRS.values()):
            work.type(at, target)
        work.confirm(2)
        work.do(editing.lock, 5)
        checking.check_segments(library, work.project, work.ids)
        yield work


@pytest.mark.parametrize("order", FindingsOrder)
def test_the_list_has_just_what_the_segments_show(work, order):
    change_profile(work.library, work.project, {"quotes": CheckLevel.OFF, "doubled": CheckLevel.ERROR})
    checking.dismiss(work.library, work.ids[0], work.rows[0].findings[1])
    for field in ("findings", "dismissed"):
        wanted = WantedFindings(dismissed=field == "dismissed", order=order)
        listed = list_findings(work.library, work.project.id, wanted).listed
        shown = {(row.id, finding) for row in work.rows for finding in getattr(row.as_checked(), field)}
        assert (set(map(unpack_listed, listed)), len(listed)) == (shown, len(shown))


def test_it_is_sorted_either_way_and_counts_what_is_not_checked(work):
    work.type(1, "Sie läuft.")

    def checks(**wanted):
        found = list_findings(work.library, work.project.id, WantedFindings(**wanted))
        assert found.unchecked == 1
        return " ".join(finding.check for _, finding in map(unpack_listed, found.listed))

    assert checks() == "numbers numbers spacing doubled empty doubled"
    assert checks(descending=True) == "doubled empty doubled numbers numbers spacing"
    assert checks(order=FindingsOrder.SEVERITY) == "numbers empty numbers spacing doubled doubled"
    assert checks(order=FindingsOrder.MESSAGE) == "doubled doubled numbers numbers spacing empty"


def test_the_command_saves_a_workbook_and_a_page_in_which_text_stays_text(work, dragoman, tmp_path):
    book, page = tmp_path / "qa.xlsx", tmp_path / "qa.html"
    dragoman("project", "check", "job", "-o", book, expect=3)
    sheet = openpyxl.load_workbook(book)["Findings by segment"]
    texts = "<1>Add</1> 5 kg of salt.", "<1>Gib</1> 50 kg  Salz dazu.", "5"
    assert ("1", "a.html", "error", "numbers", "The number 5 is missing", *texts) in (it[:-1] for it in sheet.values)
    assert {cell.data_type for cell in sheet["G"] if str(cell.value).startswith("=")} == {"s"}
    dragoman("project", "check", "job", "--report", page, "--document", "a.html", expect=3)
    tree = html.parse(page)
    assert (tree.xpath("//script"), tree.xpath("//mark/text()")[:2]) == ([], ["5", "50"])
    assert "exists" in dragoman("project", "check", "job", "-o", page, expect=1).stderr
    dragoman("project", "check", "job", "-o", tmp_path / "qa.pdf", expect=2)
