import pytest

from dragoman.gui.application import open_window
from dragoman.library import preferences
from tests.gui.translator import Translator


@pytest.fixture
def me(qapp, qtbot, tmp_path, monkeypatch):
    """A translator at a real window. Models stay out of it unless a test asks for them."""
    preferences.LIVE_DRAFTS.set(False)
    preferences.EXAMPLES_BY_MEANING.set(False)
    preferences.PRETRANSLATE.set(False)
    preferences.COMPLETION.set(False)
    preferences.ALIGNED_WORDS.set(False)
    translator = Translator(open_window(qapp), qtbot, tmp_path, monkeypatch)
    yield translator
    translator.leave()
