from dragoman_models.installing import ensure_encoder


def test_a_wrong_weekday_is_flagged_as_one_types_and_one_key_mends_it(me, t5_small):
    ensure_encoder()
    work = me.open(["The office is closed on Monday."])
    me.type("Die Firma ist am Freitag geschlossen.")
    me.until(lambda: any(finding.code == "meaning.changed" for finding in me.grid.current.findings))
    assert work.rows[0].flagged
    me.press("Alt+C")
    assert me.shown == "Die Firma ist am Montag geschlossen."
