"""Qt's real file dialog, which the other tests of the window replace."""

import pytest
from PySide6.QtCore import QSettings, QTimer

from dragoman.gui.dialogs import files


@pytest.mark.parametrize("choose", [files.choose_file, files.choose_files, files.choose_folder])
def test_a_clients_folder_is_not_left_in_the_settings_of_qt(qapp, tmp_path, choose):
    QSettings.setPath(QSettings.Format.NativeFormat, QSettings.Scope.UserScope, str(tmp_path))
    settings = QSettings(QSettings.Scope.UserScope, "QtProject")
    settings.setValue("FileDialog/lastVisited", "file:///of/another/program")
    (tmp_path / "Acme").mkdir()
    files.note_folder(tmp_path / "Acme")
    QTimer.singleShot(0, lambda: qapp.activeModalWidget().reject())
    assert not choose(None, "Choose")
    assert "Acme" not in str([settings.value(key) for key in settings.allKeys()])
    assert settings.value("FileDialog/lastVisited") == "file:///of/another/program"
