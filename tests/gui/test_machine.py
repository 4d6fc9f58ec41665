from PySide6.QtWidgets import QApplication

from dragoman_models.installed import find_installed
from tests.installation.kits import dictionary, model, write_kit


def test_a_dropped_kit_is_installed_and_the_doctor_reports_on_it(me, tmp_path, monkeypatch):
    monkeypatch.setenv("DRAGOMAN_MODELS", str(tmp_path / "models"))
    me.drop(write_kit(tmp_path, model("a/b"), dictionary("de")))
    assert not find_installed("a/b")
    me.click("Install")
    me.rest()
    assert "2 of its 2 parts are installed" in me.message
    me.command("check this machine")
    me.until(lambda: me.dialog)
    assert me.dialog.copy.isEnabled() == bool(me.dialog.report)
    me.until(lambda: me.dialog.report)
    # The kit's model is whole, and no model.
    assert "a/b is whole" in me.dialog.shown.toPlainText()
    me.click("Copy")
    assert "FAULT  CTranslate2" in QApplication.clipboard().text()


def test_a_file_that_is_no_kit_is_refused(me, tmp_path):
    (tmp_path / "cut.dragomankit").write_bytes(b"PK")
    me.will_choose(tmp_path / "cut.dragomankit")
    me.command("install a kit")
    me.until(lambda: "damaged or incomplete" in me.message)
