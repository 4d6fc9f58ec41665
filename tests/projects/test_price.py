import pytest

from dragoman.projects.reports.bands import parse_price
from dragoman_messages.errors import DragomanError


@pytest.mark.parametrize(
    ("typed", "quote"),
    [
        ("0.12", "120.06 for 1,000.5 weighted words at 0.12"),
        (" 0,125 € ", "125.06 € for 1,000.5 weighted words at 0.125 €"),
        ("$.09", "90.05 $ for 1,000.5 weighted words at 0.09 $"),
        ("JPY 18", "18,009.00 JPY for 1,000.5 weighted words at 18 JPY"),
    ],
)
def test_a_price_as_it_is_typed_gives_a_quote(typed, quote):
    assert parse_price(typed).quote(1000.5) == quote


@pytest.mark.parametrize("typed", ["", "EUR", "-0.12", "1.000,50", "€ 1 $", "1e5", "1,500 IDR"])
def test_what_is_no_price_is_refused(typed):
    with pytest.raises(DragomanError, match="not a price"):
        parse_price(typed)


def test_the_command_quotes(dragoman, tmp_path):
    (path := tmp_path / "a.txt").write_text("Stop the pump.\n\nStop the pump.\n")
    printed = dragoman("analyze", path, "--from", "en", "--to", "de", "--price", "0.20 EUR").stdout
    assert printed.endswith("0.75 EUR for 3.75 weighted words at 0.20 EUR\n")
