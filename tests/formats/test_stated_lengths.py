"""A limit that the client's file states is the translator's to meet."""

import pytest

from dragoman.formats.export import translated_file
from dragoman.formats.units import Translation
from dragoman.text.tagged import Text
from tests.formats.in_place import opened

XLIFF = """<xliff version="1.2"><file source-language="en" target-language="de"><body>
<trans-unit id="1" maxwidth="6" size-unit="char"><source>Pour</source>{}</trans-unit></body></file></xliff>"""
FILES = {
    "a.xlf": XLIFF.format(""),
    "a.po": '#, max-length:6\nmsgid "Pour"\nmsgstr ""\n',
    "a.json": '{"pour": {"string": "Pour", "character_limit": 6}}',
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(("target", "faults"), [("Gießen", []), ("Eingießen", [("too-long", True)])])
def test_a_longer_translation_is_an_error(name, target, faults):
    original = opened(name, FILES[name])
    written = translated_file(original, {original.units[0].address: Translation(Text(target))}, "en", "de")
    assert [(each.code, each.is_error) for each in written.faults] == faults


def test_so_is_one_that_came_with_the_file():
    original = opened("a.xlf", XLIFF.format("<target>Eingießen</target>"))
    assert [each.code for each in translated_file(original, {}, "en", "de").faults] == ["too-long"]
