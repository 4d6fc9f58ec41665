import pytest

from dragoman.text import detection
from dragoman.text.detection import language_of

ENGLISH = (
    "If you have any doubt, please ask for help before you start, as the pump is heavy and it can tip over. "
    "Our staff are here for that, but they do not work on a Sunday, so this must be done during the week."
)


@pytest.mark.parametrize(
    ("text", "declared", "language"),
    [
        ("Hello", None, "en"),
        ("Open file…", None, "en"),
        ("Merci beaucoup", None, "fr"),
        ("Der Hund bellt.", None, "de"),
        ("Het huis is klein.", None, "nl"),
        ("La casa es grande.", None, "es"),
        ("Привет, мир", None, "ru"),
        ("123 456", None, None),
        ("Microsoft Office", "de-CH", "de-CH"),
        ("你好，世界", "en-US", "zh"),
        ("Das Haus ist klein und der Garten ist groß.", "en-US", "de"),
        ("Huset er lite, og jeg bor ikke der lenger.", "nb-NO", "nb-NO"),
        (ENGLISH, "nb-NO", "en"),
        (ENGLISH, "de-DE", "en"),
    ],
)
def test_the_text_decides_only_where_it_is_clear(text, declared, language):
    assert language_of([text], declared) == language


def test_prose_in_the_expected_language_loads_no_identifier(monkeypatch):
    monkeypatch.delattr(detection, "_identifier")
    assert [language_of([ENGLISH], declared) for declared in (None, "en-GB")] == ["en", "en-GB"]
