"""Edits of more segments than are written at once."""

import pytest

from dragoman.formats.units import Status
from dragoman.library.database import Library
from dragoman.projects.edits import editing
from dragoman.projects.steps import next_steps, redo, undo
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError

SOURCES = ["One.", "Two.", "Three.", "Four.", "Five.", "One."]


@pytest.fixture
def work(start, monkeypatch):
    monkeypatch.setattr(editing, "BATCH_SIZE", 2)
    return start(SOURCES)


def test_the_lots_are_one_step(work, library):
    work.do(editing.copy_source, 0, 1, 4)
    work.do(editing.confirm_segments)
    confirmed = work.statuses, work.targets, work.remembered
    assert work.statuses.count(Status.CONFIRMED) == 3
    assert work.targets[5] == "One."
    assert set(undo(library, work.project.id).segments) == {work.ids[at] for at in (0, 1, 4, 5)}
    assert (work.targets, work.remembered) == (["One.", "Two.", "", "", "Five.", ""], [])
    assert next_steps(library, work.project.id) == ("Copy source", "Confirm")
    redo(library, work.project.id)
    assert (work.statuses, work.targets, work.remembered) == confirmed


def test_typing_is_saved_between_two_lots_and_undone_in_its_turn(work, library, monkeypatch):
    ids, transaction = work.ids, library.transaction

    def after_typing(**options):
        if not library.connection.in_transaction and work.targets[1] and not work.targets[4]:
            with Library() as window:
                editing.save_target(window, ids[4], Text("Fünf."))
        return transaction(**options)

    monkeypatch.setattr(library, "transaction", after_typing)
    work.do(editing.copy_source)
    monkeypatch.setattr(library, "transaction", transaction)
    assert work.targets == SOURCES
    for targets in (["One.", "Two.", "", "", "Fünf.", "One."], ["One.", "Two.", "", "", "", "One."], [""] * 6):
        undo(library, work.project.id)
        assert work.targets == targets


def test_a_segment_of_another_project_stops_it_before_the_first_lot(work, start, library):
    other = start(["Six."], name="other")
    with pytest.raises(DragomanError, match="another project"):
        editing.copy_source(library, work.project.id, work.ids + other.ids)
    assert work.targets == [""] * 6
