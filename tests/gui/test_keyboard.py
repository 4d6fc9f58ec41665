import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QInputMethodEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QWidget,
)

from dragoman.formats.units import Status
from dragoman.gui.actions import ACTIONS, PRESETS, keys_of
from dragoman.library import preferences
from dragoman.pipeline.job import Job
from dragoman.projects.edits import editing
from dragoman.text.tagged import Text
from tests.support import ROOT

ALT_GR = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier


def compose(me, pending="", committed=""):
    event = QInputMethodEvent(pending, [])
    event.setCommitString(committed)
    QApplication.sendEvent(me.focused(), event)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_has_no_clash_and_leaves_alt_gr_alone(preset):
    keys = [QKeySequence(key).toString() for key in keys_of(preset, {}).values() if key]
    assert set(PRESETS[preset]) <= set(ACTIONS)
    assert all(keys)
    assert len(set(keys)) == len(keys)
    assert not [key for key in keys if "Ctrl+Alt" in key]


def test_the_manual_gives_every_default_key():
    manual = (ROOT / "docs/reference/editor.md").read_text(encoding="utf-8").replace("Enter", "Return")
    assert not [each.name for each in ACTIONS.values() if each.key and each.number < 2 and each.key not in manual]


def test_every_action_has_its_function_and_a_projects_go_with_it(me):
    def disabled():
        return {name for name, action in me.window.keymap.actions.items() if not action.isEnabled()}

    at_the_start = disabled()
    assert {"close_project", "deliver", "confirm"} <= at_the_start
    me.open(["One."])
    assert disabled() == set(), "Give each its function with Keymap.handle, or name it after its panel"
    me.press("Ctrl+W")
    assert disabled() == at_the_start


@pytest.mark.parametrize(("key", "letter"), [(Qt.Key.Key_A, "ą"), (Qt.Key.Key_A, "á"), (Qt.Key.Key_Q, "@")])
def test_alt_gr_types_its_letter_even_where_a_shortcut_has_the_keys(me, key, letter):
    preferences.SHORTCUTS.set({"clear_target": "Ctrl+Alt+A", "select_all": "Ctrl+Alt+Q"})
    me.window.keymap.bind()
    me.open(["One."])
    me.type("s")
    claim = QKeyEvent(QEvent.Type.ShortcutOverride, key, ALT_GR, letter)
    claim.ignore()
    for event in (claim, QKeyEvent(QEvent.Type.KeyPress, key, ALT_GR, letter)):
        QApplication.sendEvent(me.focused(), event)
    assert claim.isAccepted()
    assert me.shown == f"s{letter}"


def test_an_input_method_is_not_disturbed_and_its_text_is_undone_whole(me):
    work = me.open(["Japan.", "Two."], job=Job("en", "ja"))
    me.type("A")
    compose(me, "にほ")
    editing.save_target(me.library, work.ids[1], Text("二"))
    me.until(lambda: work.targets[0] == "A" and me.grid.segments.row_at(1).target.plain)
    assert (me.grid.target.is_composing, me.shown) == (True, "A")
    compose(me, committed="日本")
    me.until(lambda: work.targets[0] == "A日本")
    me.press("Ctrl+Z")
    assert me.shown in ("A", "")
    me.press("Ctrl+Y")
    assert me.shown == "A日本"


def test_a_right_to_left_target_that_opens_with_latin_letters_runs_from_the_right(me):
    me.open(["WP-200 pump"], job=Job("en", "ar"))
    me.type("WP مضخة")
    target = me.grid.target
    line = target.document().firstBlock().layout().lineAt(0)
    latin, arabic = (line.cursorToX(at)[0] for at in (1, 5))
    assert target.width() / 2 < arabic < latin
    assert me.grid.source.cursorRect().left() < 5


def test_keys_are_changed_in_the_settings_and_enter_confirms_as_in_omegat(me):
    work = me.open(["One.", "Two."])
    me.press("F1")
    shortcuts = me.dialog.shortcuts
    shortcuts.preset.choose("OmegaT")
    shortcuts.search.setText("Lock or")
    for key in ("Ctrl+Alt+L", "F12"):
        shortcuts.key.setFocus()
        me.press(key)
    assert "AltGr" in me.message
    me.click("Save")
    me.type("Eins.")
    me.press("Return", "F12")
    assert work.statuses == [Status.CONFIRMED, Status.LOCKED]


def test_the_palette_runs_a_command_and_the_look_is_remembered(me):
    me.open(["One."])
    light, height = me.grid.grab().toImage().pixelColor(200, 300), me.grid.rowHeight(0)
    me.type("Eins")
    me.command("light dark")
    me.press("Ctrl+=", "Ctrl+=", "Ctrl+R")
    assert me.grid.grab().toImage().pixelColor(200, 200).lightness() < 60 < light.lightness()
    assert me.grid.rowHeight(0) > height
    assert me.shown == "Eins"
    me.press("Ctrl+W")
    me.until(lambda: me.window.start.entries)
    me.press("Return")
    me.until(lambda: me.panels.preview.reading.toPlainText() == "Eins")


def test_every_control_has_a_name_and_every_dialog_opens_from_the_keyboard(me):
    me.open(["One."])
    for words in ("", "pre-translate", "brief", "deliver", "memories", "glossaries", "models", "backups", "settings"):
        if words:
            me.command(words)
            assert me.dialog, words
        controls = [
            each
            for each in (me.dialog or me.window).findChildren(QWidget)
            if isinstance(each, QAbstractButton | QComboBox | QLineEdit | QAbstractItemView) and each.isVisible()
            if not isinstance(each, QHeaderView) and not each.parent().inherits("QLineEdit")
        ]
        unnamed = [
            each
            for each in controls
            if not (each.accessibleName() or each.parent().accessibleName() or getattr(each, "text", str)())
        ]
        assert not unnamed, words
        me.press("Esc")
        assert not me.dialog
    assert me.grid.segments.index(0, 3).data() == "Empty"


def test_typing_in_the_source_goes_to_the_target_and_end_twice_reaches_its_end(me):
    me.open(["One."])
    me.press("Tab")
    me.type("E")
    me.type("ins " * 30)
    me.press("Home", "Home")
    assert (me.grid.target.offset, me.shown[:5], me.grid.source.toPlainText()) == (0, "Eins ", "One.")
    me.press("End", "End")
    assert me.grid.target.offset == len(me.shown)


def test_alt_with_a_letter_opens_its_menu_from_the_target(me):
    me.open(["One."])
    me.press("Alt+S")
    assert (QApplication.activePopupWidget().title(), me.shown) == ("&Segment", "")
    me.press("Esc", "Esc")
