"""Editing a target that has tracked changes. Here [-words-] are a pending deletion and [+words+] an insertion."""

import re

import pytest

from tests.formats.xliff.support import deliver, inner, vendor

MARKS = {
    "sdl": {"-": '<mrk mtype="x-sdl-deleted">', "+": '<mrk mtype="x-sdl-added">'},
    "mq": {"-": '<mrk mtype="x-mq-tc" mq:tctype="del">', "+": '<mrk mtype="x-mq-tc" mq:tctype="ins">'},
}


@pytest.mark.parametrize("name", MARKS)
@pytest.mark.parametrize(
    ("old", "typed", "result"),
    [
        ("[-Kapitel -]eins.", "Kapitel eins.", "Kapitel eins."),
        ("Ein [-sehr -]alter Topf.", "Ein sehr alter Topf.", "Ein sehr alter Topf."),
        ("Ein[- sehr-] alter Topf.", "Ein sehr alter Topf.", "Ein sehr alter Topf."),
        ("Ein [-sehr alter -]Topf.", "Ein alter Topf.", "Ein alter Topf."),
        ("Ein [-alter -]Topf.", "Ein altes Topf.", "Ein altes Topf."),
        ("Ja[-,-] gern.", "Ja, gern.", "Ja, gern."),
        ("Spüle [-oft-][+nie+] aus.", "Spüle oft aus.", "Spüle oft aus."),
        ("Spüle [-oft-][+nie+] aus.", "Spüle täglich aus.", "Spüle täglich aus."),
        ("Ein [-alter -]Topf.", "Das Gefäß!", "Das Gefäß!"),
        ("月の[-中に-]人", "月の中に人", "月の中に人"),
        ('[-<g id="1">Neu</g> -]da.', "<1>Neu</1> da.", '<g id="1">Neu</g> da.'),
        ("Ein [-alter -]Topf.", "Ein Kessel.", "Ein [-alter -]Kessel."),
        ("Der [-der -]Topf ist leer.", "Der Topf ist der leer.", "Der [-der -]Topf ist der leer."),
        ("Tür schlie[-ss-][+ß+]en.", "Tor schließen.", "Tor schlie[-ss-][+ß+]en."),
        ("Tür schlie[-ss-][+ß+]en.", "Tür schliessen.", "Tür schliessen."),
        ('Ja[+ <g id="1">so</g>+] gut.', "Nein <1>so</1> gut.", 'Nein[+ <g id="1">so</g>+] gut.'),
    ],
)
def test_a_change_that_is_typed_over_is_settled_and_the_others_stay(name, old, typed, result):
    def marked(text):
        return re.sub(r"\[([-+])(.*?)\1\]", lambda found: f"{MARKS[name][found[1]]}{found[2]}</mrk>", text)

    segment = '<mrk mtype="seg" mid="1">{}</mrk>'.format
    source = 'A <g id="1">pot</g>.'
    texts = (
        f"<source>{source}</source><seg-source>{segment(source)}</seg-source><target>{segment(marked(old))}</target>"
    )
    data = deliver(vendor(name, f'<trans-unit id="1">{texts}</trans-unit>'), {0: typed})
    assert inner(data, "//x:target/x:mrk") == marked(result)
