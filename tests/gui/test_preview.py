"""The preview in the real window."""

import io

import docx
from docx.shared import Pt
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import dragoman as api
from dragoman.gui.preview.drawn import DrawnLines
from dragoman.operations import revising
from dragoman.operations.context import JobContext
from dragoman.pipeline.job import Job
from dragoman.projects.intake.adding import add_file
from dragoman.projects.project import find_project
from tests.formats.test_preview import DOT, SAMPLES
from tests.projects.jobs import Work
from tests.revising.test_with_other_features import word_file


def shown(me):
    """The paragraphs in view, with asterisks around what is bold."""
    view = me.panels.preview.view
    me.until(lambda: view.is_complete)
    items = [item for at, _ in view._in_view() for _, item in view._laid[at].drawing.items]
    return [
        "".join(
            ("*{}*" if each.format.font().bold() else "{}").format(item.layout.text()[each.start :][: each.length])
            for each in item.layout.formats()
        )
        for item in items
        if isinstance(item, DrawnLines)
    ]


def follows(me):
    view = me.panels.preview.view
    area = view.is_complete and view.area_of(me.grid.current.id)
    return bool(area) and view.viewport().rect().contains(area.center().toPoint())


def test_it_shows_typing_follows_the_cursor_and_takes_a_click(me):
    document = docx.Document()
    paragraph = document.add_paragraph("Fill it with ")
    paragraph.add_run("cold").bold = True
    paragraph.add_run(" water. Close the lid.")
    document.add_picture(io.BytesIO(DOT), Pt(40), Pt(40))
    for number in range(60):
        document.add_paragraph(f"This is line {number}.")
    document.save(me.folder / "a.docx")
    work = me.open(["Plain text."])
    add_file(me.library, work.project, me.folder / "a.docx")
    me.until(lambda: len(me.grid.segments.all.ids) == 63)
    panel = me.panels.preview
    me.press("Ctrl+Down")
    assert panel.view is None
    assert not me.window.background.running

    me.press("Ctrl+R")
    assert shown(me)[0] == "Fill it with *cold* water. Close the lid."
    me.type("Kaltes <b>Wasser</b>.")
    me.select(me.grid.target, "Kaltes")
    me.press("Ctrl+,")
    assert shown(me)[0] == "*Kaltes* <b>Wasser</b>. Close the lid."

    def has_the_picture():
        image = panel.view.grab().toImage()
        return any(image.pixelColor(x, y).name() == "#ff0000" for x in range(0, 500, 20) for y in range(0, 200, 20))

    me.until(has_the_picture)
    second = panel.view.area_of(work.ids[2]).center().toPoint()
    QTest.mouseClick(panel.view.viewport(), Qt.MouseButton.LeftButton, pos=second)
    assert me.grid.current.source.plain == "Close the lid."
    me.type("Zu.")
    me.press("Ctrl+Up", "Ctrl+J")
    assert len(me.grid.segments.all.ids) == 62
    me.until(lambda: follows(me))
    assert shown(me)[0] == "*Kaltes* <b>Wasser</b>. Zu."

    me.press("Ctrl+End")
    me.until(lambda: follows(me))
    assert "This is line 59." in shown(me)
    assert "This is line 0." not in shown(me)

    me.press("Ctrl+R")
    me.press("Ctrl+Shift+S")
    me.type("!")
    me.press("Ctrl+R")
    assert me.shown in shown(me)
    me.press("Ctrl+Home")
    me.until(lambda: panel.reading.isVisible() and panel.reading.toPlainText().startswith("Plain text."))


def test_each_segment_of_each_format_is_brought_into_view(me):
    work = me.open("# Title\n", file="a.md")
    for name in ("training.pptx", "prices.xlsx", "leaflet.odt", "slides.odp", "prices.ods", "page.html"):
        add_file(me.library, work.project, SAMPLES / name)
    me.until(lambda: me.grid.segments.all.ids == work.ids)
    me.panels.preview._pause.setInterval(0)
    me.press("Ctrl+R")
    for at in range(len(work.ids)):
        me.grid.go(at)
        me.until(lambda: follows(me))
    assert not me.message


def test_a_right_to_left_target_stands_on_the_right(me):
    me.open("- Tea\n", file="a.md", job=Job("en", "ar"))
    me.type("شاي")
    me.press("Ctrl+R")
    me.until(lambda: follows(me))
    view = me.panels.preview.view
    assert 0.7 < view.area_of(me.grid.current.id).center().x() / view.width() < 0.9


def test_a_file_that_cannot_be_laid_out_gets_the_reading_view(me):
    me.open("Hello there.\n", file="a.md")
    with me.library.transaction() as connection:
        connection.execute("UPDATE documents SET format = 'DOCX'")
    me.bench.session._read(me.work.project.id)
    me.press("Ctrl+R")
    me.until(lambda: me.panels.preview.reading.toPlainText() == "Hello there.")


def test_a_word_translation_is_shown_with_its_formatting_and_the_revisers(me):
    source = word_file(me.folder / "manual.docx", "The pump", "print it", "Press Start now.")
    translation = word_file(me.folder / "Handbuch.docx", "Die Pumpe", "print it", "Drücke jetzt ", "Start", ".")
    api.create_project("job", source, source="en", to="de")
    work = Work(me.library, find_project(me.library, "job"), me.folder)
    with JobContext() as context:
        revising.add_translation(context, work.project, work.document, translation)
    me.window.open_project(work.project.id)
    me.until(lambda: me.shown)
    me.grid.jump(work.ids[2])
    me.press("Ctrl+R")
    me.until(lambda: me.panels.preview.view and me.panels.preview.view.preview)
    me.select(me.grid.target, "jetzt")
    me.press("Ctrl+B")
    me.until(lambda: shown(me) == ["*Die Pumpe*", "print it", "Drücke *jetzt* *Start*."])
