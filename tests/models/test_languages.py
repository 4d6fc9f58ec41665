import pytest

from dragoman_messages.errors import DragomanError
from dragoman_models.languages import is_right_to_left, parse_language, same_language, with_region


@pytest.mark.parametrize(
    ("spellings", "tag"),
    [
        (["de", "DE", "deu", "ger", "German", " german ", "Deutsch", "allemand"], "de"),
        (["DE_de", "de-DE", "de_DE.UTF-8", "German (Germany)"], "de-DE"),
        (["pt_br", "Brazilian Portuguese", "Portuguese (Brazil)"], "pt-BR"),
        (["zh-hant", "Traditional Chinese", "Chinese (Traditional)"], "zh-Hant"),
        (["nld", "dut"], "nl"),
        (["en-UK", "English (UK)"], "en-GB"),
    ],
)
def test_any_usual_spelling(spellings, tag):
    assert {parse_language(spelling) for spelling in spellings} == {tag}


@pytest.mark.parametrize("spelling", ["", "xx", "Klingonese", "und", "de-"])
def test_what_is_no_language_is_refused(spelling):
    with pytest.raises(DragomanError, match="not a language"):
        parse_language(spelling)


def test_regions_and_scripts():
    assert same_language("en-GB", "en")
    assert not same_language("zh-CN", "zh-TW")
    assert [with_region(tag) for tag in ("de", "zh-Hant", "pt-PT")] == ["de-DE", "zh-TW", "pt-PT"]
    assert [is_right_to_left(tag) for tag in ("ar", "he", "fa", "az")] == [True, True, True, False]
