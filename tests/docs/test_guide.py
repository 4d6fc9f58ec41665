"""The guide stays short, and needs no terminal."""

from tests.docs.pages import GUIDE, PROGRAMS


def test_it_has_at_most_8000_words():
    assert 0 < sum(len(page.text.split()) for page in GUIDE) <= 8000


def test_it_asks_for_no_command():
    assert [page.name for page in GUIDE if "```" in page.text] == []
    assert [span for page in GUIDE for span in page.spans if " " in span and span.startswith(PROGRAMS)] == []
