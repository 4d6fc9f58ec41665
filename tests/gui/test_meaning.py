from dragoman_models.installing import ensure_encoder
from tests.quality.test_usage import SENTENCES


def test_a_wrong_weekday_is_flagged_as_one_types_and_one_key_mends_it(me, t5_small):
    ensure_encoder()
    work = me.open(["The office is closed on Monday."])
    me.type("Die Firma ist am Freitag geschlossen.")
    me.until(lambda: any(finding.code == "meaning.changed" for finding in me.grid.current.findings))
    assert work.rows[0].flagged
    me.press("Alt+C")
    assert me.shown == "Die Firma ist am Montag geschlossen."


def test_a_heading_is_compared_with_the_other_segments_as_one_types(me):
    ensure_encoder()
    work = me.open(["Resolution", *(source for source, _ in SENTENCES[:2])])
    for at, (_, target) in enumerate(SENTENCES[:2], 1):
        work.type(at, target)
    me.type("Entschließung")
    me.until(lambda: any(finding.code == "usage.job" for finding in me.grid.current.findings))
    assert work.rows[0].flagged
