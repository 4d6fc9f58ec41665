import pytest

from dragoman.gui.application import open_window
from dragoman.library.settings import set_setting
from tests.gui.translator import Translator


@pytest.fixture
def me(qapp, qtbot, tmp_path, monkeypatch):
    """A translator at a real window. Models stay out of it unless a test asks for them."""
    set_setting("live drafts", False)
    set_setting("examples by meaning", False)
    set_setting("pre-translate", False)
    set_setting("completion", False)
    set_setting("aligned words", False)
    translator = Translator(open_window(qapp), qtbot, tmp_path, monkeypatch)
    yield translator
    translator.leave()
