"""The effort report: what each segment is put down to, and how far it moved."""

import json
from types import SimpleNamespace

import pytest
from openpyxl import load_workbook

from dragoman.formats.units import Origin
from dragoman.pipeline.job import EngineChoice, Job
from dragoman.projects.drafts import fixing
from dragoman.projects.drafts.pretranslation import pretranslate
from dragoman.projects.edits import editing, split_merge
from dragoman.projects.intake.adding import add_file, update_file
from dragoman.projects.intake.attaching import attach_memory_file
from dragoman.projects.reports.effort import measure_effort
from dragoman.projects.resources import written_memory
from dragoman.projects.steps import undo
from dragoman.text.tagged import Text
from tests.projects.jobs import xliff
from tests.support import T5_SMALL


def apply(work, at, target, origin=Origin.NMT, match=None):
    editing.save_target(work.library, work.ids[at], Text(target), origin, match)


def measured(work):
    """Segments, words, unchanged words, character edits and word edits."""
    origins = measure_effort(work.library, work.project)[0].origins
    return {
        origin: (it.segments, it.words, it.unchanged_words, it.character_edits, it.word_edits)
        for origin, it in origins.items()
    }


def test_each_segment_is_put_down_to_the_text_that_it_began_as(start, library):
    work = start(["One two.", "Three.", "Four.", "Five.", "Six.", "Seven.", "Eight.", "Not yet."])
    apply(work, 0, "Eins zwo.")
    work.type(0, "Eins zw.")
    work.confirm(0, "Eins zwei.")
    apply(work, 1, "Verworfen.")
    apply(work, 1, "Dreizehn.", Origin.MEMORY, 88)
    work.confirm(1, "Drei.")
    apply(work, 2, "Vier.", Origin.MEMORY, 100)
    work.type(2, "Fier.")
    work.confirm(2, "Vier.")
    work.do(editing.copy_source, 3)
    work.confirm(3, "Fünf.")
    apply(work, 4, "Sex.", Origin.LLM)
    work.do(editing.clear_targets, 4)
    work.confirm(4, "Sechs.")
    apply(work, 5, "Siben.", Origin.REPAIR, 80)
    fix = SimpleNamespace(target=Text("Sieben."), reason="fixed")
    fixing.accept(library, work.project.id, [(work.rows[5], fix)])
    work.confirm(5)
    apply(work, 6, "Acht.")
    apply(work, 6, "Achtzig.", Origin.MEMORY, 76)
    undo(library, work.project.id)
    work.confirm(6)
    work.do(editing.lock, 6)
    apply(work, 7, "Noch nicht.")
    assert measured(work) == {
        "nmt": (2, 3, 1, 2, 1), "llm": (1, 1, 0, 3, 1), "repair": (1, 1, 0, 1, 1), "100": (1, 1, 1, 0, 0),
        "85-94": (1, 1, 0, 4, 1), "person": (1, 1, 0, 5, 1),
    }  # fmt: skip
    (effort,) = measure_effort(library, work.project)
    assert (effort.unconfirmed, effort.total.unchanged_segments, effort.origins["nmt"].character_share) == (
        1,
        2,
        2 / 15,
    )


def test_repeats_count_from_the_propagated_text(start):
    work = start(["Stop.", "Stop.", "Stop."], job=Job("en", "de", EngineChoice.COPY))
    pretranslate(work.library, work.project)
    work.confirm(0, "Stopp.")
    work.confirm(1)
    work.confirm(2, "Stopp!")
    assert measured(work) == {"repeat": (2, 2, 1, 1, 1), "copy": (1, 1, 0, 1, 1)}
    work.confirm(2, propagation=editing.Propagation.ALL)
    assert measured(work) == {"repeat": (2, 2, 1, 1, 1), "copy": (1, 1, 0, 2, 1)}


def test_a_segments_own_translation_from_the_memory_is_no_match(start):
    work = start(["Stop."])
    work.confirm(0, "Halt.")
    work.type(0, "Ha")
    apply(work, 0, "Halt.", Origin.MEMORY, 101)
    work.confirm(0)
    assert measured(work) == {"person": (1, 1, 0, 5, 1)}


def test_a_redraft_replaces_what_was_cleared(start):
    work = start(["Stop."], job=Job("en", "de", EngineChoice.COPY))
    apply(work, 0, "Halt.")
    work.do(editing.clear_targets)
    pretranslate(work.library, work.project)
    work.confirm(0)
    assert measured(work) == {"copy": (1, 1, 1, 0, 0)}


@pytest.mark.parametrize(
    ("language", "parts"),
    [
        ("de", ["Öffne das Ventil,", "warte eine Minute", "und geh heim."]),
        ("zh", ["打开阀门，", "等一分钟", "然后回家。"]),
    ],
)
def test_moving_text_after_a_split_is_no_edit(start, library, language, parts):
    work = start(["Open the valve, wait a minute and go home."], job=Job("en", language))
    space = " " * (language == "de")
    apply(work, 0, space.join(parts))
    split_merge.split_segment(library, work.ids[0], len("Open the valve, "))
    split_merge.split_segment(library, work.ids[1], len("wait a minute "))
    for at, part in enumerate(parts):
        work.confirm(at, part)
    assert measured(work) == {"nmt": (3, 9, 9, 0, 0)}
    work.confirm(1, f"{parts[1][:2]}x{parts[1][3:]}")
    assert measured(work) == {"nmt": (3, 9, 6, 1, 1)}
    for _ in range(2):
        split_merge.merge_with_next(library, work.ids[0])
    work.confirm(0, work.targets[0].replace(" ", space))
    assert measured(work) == {"nmt": (1, 9, 0, 1, 1)}


def test_the_parts_of_a_merged_segment_keep_their_origins(start, library):
    work = start(["Go on. Open the red valve. Wait here. Stop."])
    apply(work, 1, "Öffne das rote Ventil.")
    apply(work, 2, "Warte dort.", Origin.MEMORY, 80)
    for _ in range(3):
        split_merge.merge_with_next(library, work.ids[0])
    work.confirm(0, "Nur zu. Öffne das rote Ventil. Warte hort. Halt.")
    expected = {"nmt": (1, 4, 4, 0, 0), "75-84": (0, 2, 0, 1, 1), "person": (0, 3, 0, 12, 3)}
    assert measured(work) == expected
    update_file(library, work.project, work.document, work.file("a.txt", ["New.", work.sources[0]]))
    assert measured(work) == expected


def test_a_files_targets_are_the_clients_whatever_it_says_of_them(start):
    claimed = '<target state="needs-review-translation" state-qualifier="mt-suggestion">Zwo</target>'
    units = [("", "One", '<target state="translated">Eins</target>'), ("", "Two", claimed)]
    work = start(xliff(*units, ('translate="no"', "Three", "<target>Drei</target>")), file="a.xlf")
    work.confirm(1, "Zwei")
    assert measured(work) == {"file": (2, 2, 1, 2, 1)}


def test_real_drafts_are_reported_by_project_and_document(start, library, dragoman, tmp_path, t5_small):
    job = Job("en", "de", EngineChoice.NMT, models=(T5_SMALL,))
    work = start(["The house is small.", "The garden is very large."], job=job)
    add_file(library, work.project, work.file("b.txt", ["Go home."]))
    attach_memory_file(library, work.project, work.file("old.csv", "en,de\nGo home.,Geh heim.\n"))
    pretranslate(library, work.project)
    work.confirm(1, f"{work.targets[1]} Ja")
    work.do(editing.confirm_segments)
    printed = dragoman("project", "effort", "job", "--json", "-o", str(tmp_path / "effort.xlsx")).stdout
    whole, first, second = map(json.loads, printed.splitlines())
    assert (whole["document"], whole["words"], whole["unchanged_words"], whole["character_edits"]) == (None, 11, 6, 3)
    assert (list(first["origins"]), list(second["origins"])) == (["nmt"], ["100"])
    lines = [line[:6] for line in load_workbook(tmp_path / "effort.xlsx").active.values]
    assert ("NMT", 2, 9, 1, 4, 3) in lines


def test_a_context_match_that_fills_a_cleared_segment_is_what_it_began_as(start, library):
    earlier = start(["One.", "Two."], name="earlier")
    earlier.confirm(0, "Eins.")
    work = start(
        ["One.", "Two."], memory_id=written_memory(library, earlier.project), job=Job("en", "de", EngineChoice.NONE)
    )
    work.type(0, "Verworfen.")
    work.do(editing.clear_targets, 0)
    pretranslate(library, work.project)
    assert measured(work) == {"context": (1, 1, 1, 0, 0)}
