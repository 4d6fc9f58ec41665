import re

from dragoman.formats.table import FORMATS
from tests.support import ROOT


def test_the_manual_lists_every_format_with_its_extensions():
    page = (ROOT / "docs/reference/formats.md").read_text("utf-8")
    table = re.search(r"^\| Format \|.*\n(?:\|.*\n)+", page, re.MULTILINE)[0]
    listed = dict(re.findall(r"^\| (.*?) \| (`.*?`) \|", table, re.MULTILINE))
    for row in FORMATS:
        cells = " ".join(cell for name, cell in listed.items() if row.name in name)
        assert [each for each in row.extensions if f"`{each}`" not in cells] == [], row.name
    assert set(re.findall("`(.*?)`", " ".join(listed.values()))) == {each for row in FORMATS for each in row.extensions}
