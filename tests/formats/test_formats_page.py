from dragoman.formats.table import FORMATS
from tests.support import ROOT


def test_the_manual_lists_every_format_with_its_extensions():
    page = (ROOT / "docs/reference/formats.md").read_text("utf-8")
    rows = [f"| {row.name} | {' '.join(f'`{each}`' for each in row.extensions)} |" for row in FORMATS]
    assert [row for row in rows if row not in page] == []
