"""Text that does not fit, the true pages, and copies for other programs, in the real window."""

from pathlib import Path

import pytest
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication

from dragoman.formats.reading import read_file
from dragoman.projects.changes import revision_of
from dragoman.projects.copies import copies_folder
from dragoman.projects.purging import plan_project_purge, purge
from tests.formats.ooxml.building import SAMPLES, sources
from tests.formats.other_readers import needs_libreoffice
from tests.quality.test_fit import DECK, TARGET, codes, no_models, start  # noqa: F401


def open_deck(me, data, name="deck.pptx"):
    work = me.work = start(me.library, me.folder, data, name)
    me.window.open_project(work.project.id)
    QApplication.processEvents()
    return work


def copies(me):
    return [path for path in copies_folder(me.library).rglob("*") if path.is_file()]


@pytest.fixture
def opened(monkeypatch):
    paths = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: not paths.append(Path(url.toLocalFile())))
    return paths


def test_text_that_runs_off_the_slide_is_told_beside_its_segment_and_in_deliver(me):
    work = open_deck(me, DECK.data)
    me.type(TARGET)
    me.press("Ctrl+Return")
    me.until(lambda: codes(work) == ["fit.slide"])
    me.press("Ctrl+E")
    me.rest()
    assert "1 segment with errors" in me.dialog.summary.text()


def test_copies_open_in_their_program_change_nothing_and_go_with_the_project(me, opened):
    # The name's extension is wrong, and must not choose the program.
    work = open_deck(me, (SAMPLES / "training.pptx").read_bytes(), "deck.docx")
    work.type(0, TARGET)
    me.bench.session.catch_up()
    me.bench.services.close()
    before = work.rows, revision_of(me.library, work.project.id)
    me.press("Ctrl+F9")
    me.rest()
    me.command("Open the original")
    me.rest()
    assert [path.name for path in opened] == ["deck.de.trial.pptx", "deck.original.pptx"]
    assert sources(read_file(opened[0]))[0] == TARGET
    assert opened[1].read_bytes() == (SAMPLES / "training.pptx").read_bytes()
    assert (work.rows, revision_of(me.library, work.project.id)) == before
    me.press("Ctrl+W")
    assert copies(me) == []


def test_a_purge_reaches_the_copies_of_a_window_that_is_open(me, opened):
    open_deck(me, DECK.data)
    me.press("Ctrl+F9")
    me.rest()
    assert copies(me) == opened
    purge(me.library, plan_project_purge(me.library, "job"))
    assert copies(me) == []


@needs_libreoffice
def test_the_true_pages_open_at_the_segment_and_leave_no_file(me):
    open_deck(me, (SAMPLES / "training.pptx").read_bytes())
    me.grid.go(4)
    me.type("Warum unsere Kunden sie wählen")
    me.press("Shift+F9")
    me.until(lambda: me.dialog)
    me.rest()
    source, target = me.dialog.source, me.dialog.target
    assert (source.number, target.document.page, target.caption.text()) == (1, 1, "Translation, page 2 of 3")
    assert not source.image.isNull()
    assert source.image != target.image
    assert copies(me) == []
    me.press("Home", "PgDown", "PgDown", "PgDown")
    assert (source.number, target.number) == (2, 2)
