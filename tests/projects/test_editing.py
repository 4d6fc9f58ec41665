import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dragoman.formats.units import Origin, Status
from dragoman.library.database import Library
from dragoman.memory.store import delete_memory
from dragoman.pipeline.job import Job
from dragoman.projects import steps
from dragoman.projects.changes import changes_since, revision_of
from dragoman.projects.checks import checking
from dragoman.projects.delivery.problems import Problems, problems
from dragoman.projects.documents import tally
from dragoman.projects.edits import comments, editing
from dragoman.projects.edits.editing import Propagation
from dragoman.projects.edits.replacing import replace_all
from dragoman.projects.edits.split_merge import merge_with_next, split_segment
from dragoman.projects.filtering import Filter, Search, SearchSide, segment_ids
from dragoman.projects.history import history_of
from dragoman.projects.intake.adding import add_file
from dragoman.projects.intake.attaching import attach_glossary_file
from dragoman.projects.resources import attached_memories, detach_glossary, open_memories
from dragoman.projects.steps import next_steps, redo, undo
from dragoman.quality.findings import Finding, Severity
from dragoman.quality.verdict import Verdict
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
from tests.projects.jobs import Work, xliff

REPEATS = ["Open", "First thing", "Open", "Second thing", "Open", "Third thing", "Open"]


def test_typing_is_saved_but_only_confirming_reaches_the_memory(start, library):
    work = start(["Open the door.", "Close it."])
    work.type(0, "Öffnen Sie die Tür.")
    assert (work.statuses, work.remembered) == (["draft", "new"], [])
    with Library() as other:
        assert Work(other, work.project, work.folder).targets[0] == "Öffnen Sie die Tür."
    work.confirm(0)
    (match,) = open_memories(library, work.project).search(Text("Open the door."), before="", after="Close it.")
    assert (match.score, match.target.plain) == (101, "Öffnen Sie die Tür.")


def test_a_correction_replaces_the_entry_and_undo_brings_the_old_one_back(start, library):
    work = start(["Open the door."])
    work.confirm(0, "Tür auf.")
    work.type(0, "Tür öffnen.")
    assert (work.statuses, work.remembered) == (["draft"], [])
    work.confirm(0)
    assert work.remembered == [("Open the door.", "Tür öffnen.")]
    undo(library, work.project.id)
    assert (work.targets, work.remembered) == (["Tür öffnen."], [])
    undo(library, work.project.id)
    assert (work.targets, work.remembered) == (["Tür auf."], [("Open the door.", "Tür auf.")])


def test_undo_gives_back_the_entry_that_another_project_had_confirmed(start, library):
    first = start(["Open the door."], client="Acme")
    first.confirm(0, "Tür auf.")
    second = start(["Open the door."], name="next", memory_id=attached_memories(library, first.project.id)[0].id)
    second.confirm(0, "Oops")
    undo(library, second.project.id)
    assert second.remembered == [("Open the door.", "Tür auf.")]


def test_confirmed_work_reaches_a_memory_even_if_its_own_was_deleted(start, library):
    work = start(["Open the door."])
    delete_memory(library, attached_memories(library, work.project.id)[0].id)
    work.confirm(0, "Tür auf.")
    assert work.remembered == [("Open the door.", "Tür auf.")]


def test_an_empty_or_locked_segment_cannot_be_confirmed(start):
    work = start(["Open the door."])
    with pytest.raises(DragomanError, match="empty"):
        work.confirm(0, " ")
    work.type(0, "Tür auf.")
    work.do(editing.lock)
    with pytest.raises(DragomanError, match="locked"):
        work.type(0, "x")
    work.do(editing.unlock)
    assert (work.statuses, work.targets) == (["draft"], ["Tür auf."])


def test_confirming_fills_untouched_repeats_in_every_document(start, library):
    work = start(REPEATS)
    add_file(library, work.project, work.file("b.txt", ["Open"]))
    work.type(2, "Offen")
    work.do(editing.lock, 4)
    changed = work.confirm(0, "Öffnen")
    assert work.targets == ["Öffnen", "", "Offen", "", "", "", "Öffnen", "Öffnen"]
    assert changed.segments == tuple(work.ids[at] for at in (0, 6, 7))
    assert (work.rows[6].status, work.rows[6].origin) == (Status.DRAFT, Origin.REPEAT)
    assert work.delivered.count("Öffnen") == 2
    assert tally(library, work.project.id).segments == {"confirmed": 1, "draft": 3, "new": 3, "locked": 1}


def test_repeats_never_cross_projects_or_plural_forms(start):
    catalogue = 'msgid "%d file"\nmsgid_plural "%d files"\nmsgstr[0] ""\nmsgstr[1] ""\n'
    work = start(catalogue, file="a.po", job=Job("en", "ru"))
    other = start(catalogue, file="a.po", job=Job("en", "ru"), name="other")
    assert work.sources[1] == work.sources[2]
    work.confirm(1, "%d файла")
    assert (work.targets[2], other.targets) == ("", ["", "", ""])


def test_an_exception_stays_one(start, library):
    work = start(REPEATS)
    work.confirm(0, "Öffnen")
    work.confirm(2, "Offen", propagation=Propagation.NONE)
    work.confirm(2, "Geöffnet")
    assert work.targets[::2] == ["Öffnen", "Geöffnet", "Öffnen", "Öffnen"]
    work.confirm(4, "Aufmachen")
    assert work.targets[::2] == ["Öffnen", "Geöffnet", "Aufmachen", "Aufmachen"]
    assert editing.differing_repeats(library, work.rows[4]) == work.ids[:1]
    work.confirm(4, propagation=Propagation.ALL)
    assert work.targets[::2] == ["Aufmachen", "Geöffnet", "Aufmachen", "Aufmachen"]
    assert {target for _, target in work.remembered} == {"Aufmachen", "Geöffnet"}


def test_confirming_a_much_repeated_source_writes_no_more_than_a_rare_one(start, library):
    def rows_written(work):
        before = library.connection.total_changes
        work.confirm(0, "Ja")
        return library.connection.total_changes - before

    assert rows_written(start(["Yes"] * 2)) == rows_written(start(["Yes"] * 500, name="many"))


def test_a_cleared_target_stays_cleared(start, library):
    work = start(xliff(("", "Open", '<target state="translated">Offen</target>'), ("", "Open", "")), file="a.xlf")
    work.confirm(1, "Öffnen")
    work.type(0, "")
    work.confirm(1, "Aufmachen")
    assert work.targets == ["", "Aufmachen"]
    assert "Offen" not in work.delivered


def test_typing_on_is_one_step_and_history_keeps_what_was_thrown_away(start, library):
    work = start(["Open the door."])
    for typed in ("Ö", "Öffnen", "Öffnen Sie die Tür.", "T", "Tür auf."):
        work.type(0, typed)
    assert [each.target.plain for each in history_of(library, work.ids[0])] == ["Öffnen Sie die Tür."]
    undo(library, work.project.id)
    assert (work.targets, next_steps(library, work.project.id)) == ([""], (None, "Typing"))
    work.type(0, "Neu")
    with pytest.raises(DragomanError, match="nothing to redo"):
        redo(library, work.project.id)


@pytest.mark.parametrize(
    ("search", "found"),
    [
        (Search("TÜR"), [0, 1]),
        (Search("tür", match_case=True), [1]),
        (Search("tür", whole_words=True), [0]),
        (Search("дверь"), [2]),
        (Search("5 %"), [1]),
        (Search("%"), [1]),
        (Search("_"), []),
        (Search("the d"), [0]),
        (Search("' OR 1 --"), []),
        (Search(r"^\p{Cyrillic}", is_pattern=True), [2]),
    ],
)
def test_searching(start, library, search, found):
    work = start(["Open the door.", "Two", "Three"])
    for at, target in enumerate(["Tür auf.", "Haustür 5\u00a0%", "Дверь"]):
        work.type(at, target)
    assert segment_ids(library, work.project.id, Filter(search=search)) == [work.ids[at] for at in found]


def test_a_search_keeps_to_its_side_and_a_bad_pattern_is_named(start, library):
    work = start(["Open"])
    assert segment_ids(library, work.project.id, Filter(search=Search("open"), side=SearchSide.TARGET)) == []
    with pytest.raises(DragomanError, match="not a valid pattern"):
        segment_ids(library, work.project.id, Filter(search=Search("(", is_pattern=True)))


def test_replacing_keeps_tags_spares_locked_segments_and_is_one_step(start, library):
    work = start("<p>Press <b>Start</b> now.</p><p>Two</p><p>Three</p>", file="a.html")
    work.confirm(0, "Taste <1>Start</1> drücken, Taste!")
    work.type(1, "Taste")
    work.type(2, "Tastenfeld")
    work.do(editing.lock, 1)
    before = work.targets
    replace_all(library, work.project.id, Search("taste", whole_words=True), r"Knopf\1")
    assert work.targets == [r"Knopf\1 <1>Start</1> drücken, Knopf\1!", "Taste", "Tastenfeld"]
    assert work.statuses[0] == "draft"
    undo(library, work.project.id)
    assert (work.targets, work.statuses[0]) == (before, "confirmed")
    replace_all(library, work.project.id, Search(r"(\w+)feld", is_pattern=True), r"\1block")
    assert work.targets[2] == "Tastenblock"


def test_merging_joins_targets_and_renumbers_their_tags(start, library):
    work = start("<p>Press <b>Start</b> now. Then <i>wait. Do not</i> touch <a href='x'>it</a>.</p>", file="a.html")
    for at, target in enumerate(
        ["Jetzt <1>Start</1> drücken.", "Dann <1>warten.</1>", "<2>Es</2> <1>nicht</1> berühren."]
    ):
        work.type(at, target)
    comments.add_comment(library, work.ids[1], "Sure?")
    before = work.delivered
    merge_with_next(library, work.ids[0])
    merge_with_next(library, work.ids[0])
    assert work.sources == ["Press <1>Start</1> now. Then <2>wait. Do not</2> touch <3>it</3>."]
    assert work.targets[0].startswith("Jetzt <1>Start</1> drücken. Dann <2>warten.")
    assert work.delivered == before
    assert [each.text for each in comments.comments_on(library, work.ids[0])] == ["Sure?"]


def test_splitting_keeps_the_target_with_the_first_part(start, library):
    work = start("<p>Press <b>Start</b>; see <a href='x'>the long guide</a></p><p>Next</p>", file="a.html")
    work.type(0, "<1>Start</1> drücken")
    with pytest.raises(DragomanError, match="cannot be split"):
        split_segment(library, work.ids[0], work.rows[0].source.plain.index("long"))
    assert split_segment(library, work.ids[0], work.rows[0].source.plain.index("see")).layout
    assert work.sources == ["Press <1>Start</1>;", "see <1>the long guide</1>", "Next"]
    assert work.targets == ["<1>Start</1> drücken", "", ""]
    with pytest.raises(DragomanError, match="one paragraph"):
        merge_with_next(library, work.ids[1])


def test_merging_gives_back_the_tags_that_a_split_took_from_the_target(start, library):
    work = start("<p>Join the <b>inlet</b> and the <i>outlet</i>.</p>", file="a.html")
    work.type(0, "Den <1>Einlass</1> und den <2>Auslass</2> verbinden.")
    split_segment(library, work.ids[0], work.rows[0].source.plain.index("and"))
    assert work.targets == ["Den <1>Einlass</1> und den Auslass verbinden.", ""]
    merge_with_next(library, work.ids[0])
    assert work.targets == ["Den <1>Einlass</1> und den <2>Auslass</2> verbinden."]


def test_a_dismissed_finding_stays_dismissed_and_a_new_one_shows(start, library, monkeypatch, tmp_path):
    # Only the rules judge here, whatever models other tests have installed.
    monkeypatch.setenv("DRAGOMAN_MODELS", str(tmp_path / "no models"))
    work = start(["Tighten the 4 screws on the cover.", "Two", "Three"])
    work.confirm(0, "Ziehen Sie die Schrauben am Deckel fest.")
    work.type(1, "Zwei")
    ids = work.ids
    assert problems(library, work.project) == Problems(ids[2:], ids[1:2], ids[:1])
    checking.dismiss(library, ids[0], work.rows[0].findings[0])
    assert not work.rows[0].flagged
    work.type(0, "Ziehen Sie nun die Schrauben am Deckel fest.")
    assert problems(library, work.project).faulty == []
    work.type(0, "Ziehen Sie die 7 Schrauben am Deckel fest.")
    checking.check_segments(library, work.project, ids)
    assert [finding.message for finding in work.rows[0].findings] == ["The number 7 is not in the source"]


def test_a_term_added_later_is_checked_in_finished_work(start, library):
    work = start(["Open the valve."])
    work.confirm(0, "Öffnen Sie den Hahn.")
    assert problems(library, work.project).faulty == []
    glossary = attach_glossary_file(library, work.project, work.file("terms.csv", "en,de\nvalve,Ventil\n"))
    assert problems(library, work.project).faulty == work.ids
    detach_glossary(library, work.project, glossary)
    assert problems(library, work.project).faulty == []


def test_old_steps_expire(start, library, monkeypatch):
    monkeypatch.setattr(steps, "STEPS_KEPT", 2)
    work = start([f"Line {number}" for number in range(150)])
    work.do(editing.copy_source)
    for at in range(2):
        work.type(at, "Neu")
    for _ in range(2):
        undo(library, work.project.id)
    assert (next_steps(library, work.project.id), work.targets) == ((None, "Typing"), work.sources)
    work.type(0, "Neu")
    assert library.connection.execute("SELECT count(*) FROM step_rows").fetchone() == (1,)


def test_a_verdict_on_an_older_target_is_dropped(start, library):
    work = start(["Open"])
    work.type(0, "Alt")
    older, verdict = work.rows[0], Verdict((Finding("risk.high", Severity.WARNING, "Risky"),), 0.9)
    work.type(0, "Neu")
    checking.record_verdicts(library, work.project.id, [(older, verdict)])
    assert (work.rows[0].risk, work.rows[0].flagged) == (None, False)
    checking.record_verdicts(library, work.project.id, [(work.rows[0], verdict)])
    assert segment_ids(library, work.project.id, Filter(flagged=True)) == work.ids


def test_another_process_sees_what_changed(start, library):
    work = start(REPEATS)
    with Library() as window:
        seen = revision_of(window, work.project.id)
        assert changes_since(window, work.project.id, seen).segments == ()
        work.confirm(0, "Öffnen")
        work.type(1, "Erstens")
        changed = changes_since(window, work.project.id, seen)
        assert (set(changed.segments), changed.layout) == ({*work.ids[::2], work.ids[1]}, False)
        add_file(library, work.project, work.file("b.txt", ["More"]))
        assert changes_since(window, work.project.id, changed.revision).layout


ACTIONS = {
    "type": lambda work, at, word: editing.save_target(work.library, work.ids[at], Text(word), joining=False),
    "confirm": lambda work, at, word: work.confirm(at, word),
    "everywhere": lambda work, at, word: work.confirm(at, word, propagation=Propagation.ALL),
    "confirm all": lambda work, at, word: work.do(editing.confirm_segments),
    "lock": lambda work, at, word: work.do(editing.lock, at),
    "clear": lambda work, at, word: work.do(editing.clear_targets, at),
    "comment": lambda work, at, word: comments.add_comment(work.library, work.ids[at], word),
    "merge": lambda work, at, word: merge_with_next(work.library, work.ids[at]),
    "split": lambda work, at, word: split_segment(work.library, work.ids[at], 5),
    "replace": lambda work, at, word: replace_all(work.library, work.project.id, Search("a"), word),
}


@settings(max_examples=25)
@given(
    st.lists(
        st.tuples(st.sampled_from(sorted(ACTIONS)), st.integers(0, 9), st.sampled_from(["ja", "Tag", "so"])),
        min_size=4,
        max_size=14,
    )
)
def test_undo_and_redo_retrace_any_edits(tmp_path_factory, script):
    def state():
        shown = [(row.id, row.source, row.target, row.status, row.origin, row.comments) for row in work.rows]
        return shown, set(work.remembered), work.delivered

    folder = tmp_path_factory.mktemp("steps")
    with Library(folder) as library:
        work = Work.start(
            library, folder, ["Open it now. Wait here. Open it now.", "Open it now.", "Wait here. Go on."]
        )
        states = [state()]
        for action, at, word in script:
            before = revision_of(library, work.project.id)
            try:
                if ACTIONS[action](work, at % len(work.ids), word).revision != before:
                    states.append(state())
            except DragomanError:
                assert state() == states[-1]
        for expected in reversed(states[:-1]):
            undo(library, work.project.id)
            assert state() == expected
        for expected in states[1:]:
            redo(library, work.project.id)
            assert state() == expected
