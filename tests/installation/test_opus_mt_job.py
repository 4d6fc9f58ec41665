"""The workflow's judge of real models, tried on the small one."""

from tests import opus_mt
from tests.support import T5_SMALL


def test_a_sound_model_passes(t5_small, tmp_path):
    assert list(opus_mt.judge(tmp_path, T5_SMALL, "en", "de")) == []


def test_unknown_tokens_lost_numbers_and_the_source_itself_do_not():
    page = [text.replace("25 €", "⁇") for text in opus_mt.PAGE["de"]]
    assert list(opus_mt.faults(page, [], "de")) == ["25 is lost", "⁇ is in the text"]
    for language in "de", "fr", "zh":
        assert [fault.split()[0] for fault in opus_mt.faults(opus_mt.PAGE["en"], [], language)] == ["chrF"]
